//! The level, and its looks.

use bevy::{asset::RenderAssetUsages, prelude::*};
use bevy_hit_test::{geometry::Shape, prelude::*};
use image::{Rgba, RgbaImage};

pub const WALLS: u32 = 0b10;
const CELL: f32 = 32.0;

/// `#` is solid, `/` and `\` are slopes, `=` is a one-way ledge and `o` a coin.
const MAP: [&str; 16] = [
    r"##############################",
    r"#                            #",
    r"#                            #",
    r"#                            #",
    r"#                          o #",
    r"#                       ######",
    r"#                       ######",
    r"#              o          ####",
    r"#             ===         ####",
    r"#                         ####",
    r"#       o                 ####",
    r"#      /#\   =====        ####",
    r"#     /###\               ####",
    r"#    /#####\            o ####",
    r"##############################",
    r"##############################",
];
const SIZE: UVec2 = uvec2(MAP[0].len() as u32, MAP.len() as u32);

#[derive(Component)]
pub struct Coin;

#[derive(Component)]
pub struct Lift;

pub fn spawn(mut commands: Commands) {
    // The map's rows go down, and a grid's go up.
    let letter = |cell: UVec2| MAP[(SIZE.y - 1 - cell.y) as usize].as_bytes()[cell.x as usize];
    let grid = HitGrid::from_fn(SIZE, Vec2::splat(CELL), |cell| match letter(cell) {
        b'/' => HitCell::slope(0.0, 1.0),
        b'\\' => HitCell::slope(1.0, 0.0),
        b'=' => HitCell::slope(0.25, 0.25).flipped_y().one_way(),
        letter => (letter == b'#').into(),
    });
    let cells = (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| uvec2(x, y)));
    for cell in cells.filter(|&cell| letter(cell) == b'o') {
        let place = Transform::from_translation(grid.cell_center(cell).extend(0.0));
        commands.spawn((Coin, HitPoints::circle(8.0), place));
    }
    let walls = HitLayers::new(WALLS, HitLayers::NONE);
    commands.spawn((grid, walls));
    let lift = (OrientedRect::new(3.0 * CELL, 10.0), OneWay::default(), walls);
    commands.spawn((Lift, lift, Transform::from_xyz(7.5 * CELL, 0.0, 0.0)));
}

pub fn work_lift(mut lift: Single<&mut Transform, With<Lift>>, time: Res<Time>) {
    lift.translation.y = -48.0 - 144.0 * (0.8 * time.elapsed_secs()).cos();
}

/// Gives everything a picture of its shape.
pub fn paint(
    mut commands: Commands,
    level: Single<(Entity, &HitGrid)>,
    things: Query<(Entity, AnyOf<(&HitCapsule, &HitPoints, &OrientedRect)>)>,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) -> Result {
    let (entity, grid) = *level;
    let (geometry, size) = (grid.geometry()?, SIZE.as_vec2() * CELL);
    let picture = RgbaImage::from_fn(size.x as u32, size.y as u32, |x, y| {
        let at = (vec2(x as f32, y as f32) + 0.5 - size / 2.0) * vec2(1.0, -1.0);
        let is_ledge = grid.cell_at(at).is_some_and(|cell| grid.get(cell).is_one_way());
        Rgba(match Shape::from(&geometry).contains(at) {
            true if is_ledge => [72, 201, 186, 255],
            true => [62, 70, 102, 255],
            false => [21, 24, 36, 255],
        })
    });
    let image = Image::from_dynamic(picture.into(), true, RenderAssetUsages::default());
    commands
        .entity(entity)
        .insert((Sprite::from_image(images.add(image)), Transform::from_xyz(0.0, 0.0, -1.0)));

    for (entity, shapes) in &things {
        let (mesh, color) = match shapes {
            (Some(it), ..) => (
                Capsule2d::new(it.radius, it.a.distance(it.b)).into(),
                Color::srgb_u8(255, 115, 95),
            ),
            (_, _, Some(it)) => {
                (Rectangle::from_size(it.size).into(), Color::srgb_u8(72, 201, 186))
            }
            _ => (Mesh::from(Circle::new(8.0)), Color::srgb_u8(244, 182, 71)),
        };
        commands
            .entity(entity)
            .insert((Mesh2d(meshes.add(mesh)), MeshMaterial2d(materials.add(color))));
    }
    commands.spawn(Camera2d);
    Ok(())
}
