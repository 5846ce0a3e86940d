//! The level, and its looks.

use bevy::{asset::RenderAssetUsages, prelude::*};
use bevy_hit_test::{geometry::Shape, prelude::*};
use image::{Rgba, RgbaImage};

use crate::Velocity;

pub const WALLS: u32 = 0b10;
pub const CRATES: u32 = 0b100;
const CELL: f32 = 32.0;

/// `#` is solid, `/` and `\` are slopes, `=` is a one-way ledge, `o` a coin and `x` a crate.
const MAP: [&str; 16] = [
    r"##############################",
    r"#    ##                      #",
    r"#    ##          o           #",
    r"#    ##                      #",
    r"#     o x                  o #",
    r"#  #######              ######",
    r"#  #                    ######",
    r"#  #           o          ####",
    r"#  #          ===         ####",
    r"#  #                      ####",
    r"#  #    o                 ####",
    r"#  #   /#\   =====        ####",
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

#[derive(Component)]
pub struct Ferry;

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
    for cell in cells {
        let place = Transform::from_translation(grid.cell_center(cell).extend(0.0));
        let crate_ = (OrientedRect::new(26.0, 26.0), HitLayers::new(CRATES, HitLayers::NONE));
        match letter(cell) {
            b'o' => commands.spawn((Coin, HitPoints::circle(8.0), place)),
            b'x' => commands.spawn((
                crate_,
                HitMover::new(WALLS | CRATES).with_up(Dir2::Y),
                Velocity::default(),
                place,
            )),
            _ => continue,
        };
    }
    let walls = HitLayers::new(WALLS, HitLayers::NONE);
    commands.spawn((grid, walls));
    let lift = (OrientedRect::new(3.0 * CELL, 10.0), OneWay::default(), walls);
    commands.spawn((Lift, lift, Transform::from_xyz(7.5 * CELL, 0.0, 0.0)));
    commands.spawn((Ferry, lift, Transform::from_xyz(0.0, 3.0 * CELL - 5.0, 0.0)));
}

pub fn work_lift(mut lift: Single<&mut Transform, With<Lift>>, time: Res<Time>) {
    lift.translation.y = -48.0 - 144.0 * (0.8 * time.elapsed_secs()).cos();
}

pub fn work_ferry(mut ferry: Single<&mut Transform, With<Ferry>>, time: Res<Time>) {
    ferry.translation.x = -100.0 * time.elapsed_secs().cos() - 10.0;
}

pub fn paint(
    mut commands: Commands,
    level: Single<(Entity, &HitGrid)>,
    mut images: ResMut<Assets<Image>>,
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
    commands.spawn(Camera2d);
    Ok(())
}

/// Gives all else a picture of its shape.
pub fn dress(
    mut commands: Commands,
    things: Query<
        (Entity, AnyOf<(&HitCapsule, &OrientedRect, &HitPoints)>, Has<HitMover>),
        Or<(Changed<HitCapsule>, Without<Mesh2d>)>,
    >,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for (entity, shapes, is_mover) in &things {
        let (mesh, [r, g, b]) = match shapes {
            (Some(it), ..) => {
                let mesh = Mesh::from(Capsule2d::new(it.radius, it.a.distance(it.b)));
                (mesh.translated_by(it.a.midpoint(it.b).extend(0.0)), [255, 115, 95])
            }
            (_, Some(it), _) => (
                Rectangle::from_size(it.size).into(),
                if is_mover { [176, 128, 92] } else { [72, 201, 186] },
            ),
            _ => (Circle::new(8.0).into(), [244, 182, 71]),
        };
        let material = materials.add(Color::srgb_u8(r, g, b));
        commands.entity(entity).insert((Mesh2d(meshes.add(mesh)), MeshMaterial2d(material)));
    }
}
