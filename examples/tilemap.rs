//! A `HitGrid` that is kept in step with Bevy's `TilemapChunk`. The whole map is one shape.
//!
//! The left button digs. The right button lays a slope, and goes through its eight orientations.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    sprite_render::{AlphaMode2d, TileData, TileOrientation, TilemapChunk, TilemapChunkTileData},
};
use bevy_hit_test::prelude::*;

const MAP: UVec2 = uvec2(30, 16);
const TILE: u32 = 40;

/// How high each picture of the tileset is on its left and its right.
const TILESET: [(f32, f32); 4] = [(1.0, 1.0), (0.0, 1.0), (0.0, 0.5), (0.5, 0.5)];
const LOW_SLOPE: u16 = 2;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HitTestPlugin::default(), HitTestDebugPlugin))
        .insert_resource(Shapes(TILESET.map(|(left, right)| HitCell::slope(left, right)).into()))
        .add_systems(Startup, spawn)
        .add_systems(Update, (follow_pointer, dig, lay_slope, follow_tiles).chain())
        .run();
}

/// What each picture of the tileset is to hit testing.
#[derive(Resource)]
struct Shapes(Vec<HitCell>);

#[derive(Component)]
struct Spade;

/// The tiles and the grid have the same centre and the same order of cells.
fn follow_tiles(
    mut maps: Query<
        (&TilemapChunk, &TilemapChunkTileData, &mut HitGrid),
        Changed<TilemapChunkTileData>,
    >,
    shapes: Res<Shapes>,
) {
    for (chunk, tiles, mut grid) in &mut maps {
        *grid = HitGrid::from_fn(chunk.chunk_size, chunk.tile_display_size.as_vec2(), |cell| {
            let tile =
                tiles.tile_data_from_tile_pos(chunk.chunk_size, cell).filter(|it| it.visible);
            tile.map_or(HitCell::EMPTY, |tile| {
                shapes.0[usize::from(tile.tileset_index)].oriented(tile.orientation as u8)
            })
        });
    }
}

fn dig(
    spade: Single<(&HitPoints, &Transform), With<Spade>>,
    mut maps: Query<&mut TilemapChunkTileData>,
    hits: HitQuery,
    buttons: Res<ButtonInput<MouseButton>>,
) {
    if buttons.pressed(MouseButton::Left) {
        for hit in hits.overlapping_cells(spade.0, *spade.1, HitFilter::default()) {
            if let Ok(mut tiles) = maps.get_mut(hit.shape) {
                tiles[index(hit.cell)] = None;
            }
        }
    }
}

fn lay_slope(
    spade: Single<&Transform, With<Spade>>,
    map: Single<(&HitGrid, &mut TilemapChunkTileData)>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut laid: Local<u8>,
) {
    let (grid, mut tiles) = map.into_inner();
    // The map is at the origin, so its own space is the world's.
    if buttons.just_pressed(MouseButton::Right)
        && let Some(cell) = grid.cell_at(spade.translation.xy())
    {
        let orientation =
            TileOrientation::from_bools(*laid & 4 != 0, *laid & 2 != 0, *laid & 1 != 0);
        tiles[index(cell)] =
            Some(TileData { orientation, ..TileData::from_tileset_index(LOW_SLOPE) });
        *laid = laid.wrapping_add(1);
    }
}

fn index(cell: UVec2) -> usize {
    (cell.y * MAP.x + cell.x) as usize
}

fn follow_pointer(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut spade: Single<&mut Transform, With<Spade>>,
) {
    let pointer = window.cursor_position();
    if let Some(at) = pointer.and_then(|it| camera.0.viewport_to_world_2d(camera.1, it).ok()) {
        spade.translation = at.extend(1.0);
    }
}

fn spawn(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let ground = |x: u32| 4 + (x % 15).saturating_sub(3).min(11_u32.saturating_sub(x % 15)).min(3);
    let tile = |x: u32, y: u32| {
        let picture = TileData::from_tileset_index;
        match [ground(x), ground(x + 1)].map(|height| y < height) {
            [true, true] => Some(picture(0)),
            [false, true] => Some(picture(1)),
            [true, false] => Some(TileData { orientation: TileOrientation::MirrorH, ..picture(1) }),
            [false, false] => (y == 10 && (11..18).contains(&x)).then(|| picture(3)),
        }
    };
    let chunk = TilemapChunk {
        chunk_size: MAP,
        tile_display_size: UVec2::splat(TILE),
        tileset: images.add(tileset()),
        alpha_mode: AlphaMode2d::Blend,
    };
    let tiles = (0..MAP.y).flat_map(|y| (0..MAP.x).map(move |x| tile(x, y))).collect();
    commands.spawn((chunk, TilemapChunkTileData(tiles), HitGrid::default()));
    commands.spawn((Spade, HitPoints::circle(26.0)));
    commands.spawn(Camera2d);
}

/// A layer for each picture.
fn tileset() -> Image {
    let pixels = TILESET.into_iter().flat_map(|(left, right)| {
        (0..TILE * TILE).flat_map(move |pixel| {
            let at = (uvec2(pixel % TILE, pixel / TILE).as_vec2() + 0.5) / TILE as f32;
            let shade = if at.min_element() < 0.05 { 60 } else { 80 };
            [shade, shade, shade + 40, if 1.0 - at.y < left.lerp(right, at.x) { 255 } else { 0 }]
        })
    });
    let size = Extent3d { width: TILE, height: TILE, depth_or_array_layers: TILESET.len() as u32 };
    let format = TextureFormat::Rgba8UnormSrgb;
    Image::new(size, TextureDimension::D2, pixels.collect(), format, RenderAssetUsages::default())
}
