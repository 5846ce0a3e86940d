//! Asks the world what is where. Move the pointer, and each query draws its answer.

use bevy::color::palettes::tailwind::{AMBER_300, FUCHSIA_400, LIME_400, SKY_400};
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

/// Where the ray starts.
const LAMP: Vec2 = Vec2::new(-560.0, 0.0);

/// The pointer's place in the world.
#[derive(Resource, Default)]
struct Aim(Vec2);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HitTestPlugin::default(), HitTestDebugPlugin))
        .init_resource::<Aim>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (aim, (name_what_is_here, shine_ray, drop_box, find_nearest)).chain())
        .run();
}

fn spawn(mut commands: Commands) {
    let at = |x, y| Transform::from_xyz(x, y, 0.0);
    let caterpillar = HitPoints::new([-55.0, 0.0, 55.0].map(|x| Vec2::new(x, x.abs() / 2.0)), 35.0);
    commands.spawn(Camera2d);
    commands.spawn((Name::new("ball"), HitPoints::circle(70.0), at(-250.0, 140.0)));
    commands.spawn((Name::new("caterpillar"), caterpillar, at(320.0, 120.0)));
    commands.spawn((Name::new("crate"), OrientedRect::new(130.0, 130.0), at(-200.0, -130.0)));
    let ramp = OrientedRect::new(420.0, 30.0).with_angle(0.35);
    commands.spawn((Name::new("ramp"), ramp, at(200.0, -150.0)));
    commands.spawn((Name::new("floor"), OrientedRect::new(1200.0, 30.0), at(0.0, -320.0)));
}

fn aim(window: Single<&Window>, camera: Single<(&Camera, &GlobalTransform)>, mut aim: ResMut<Aim>) {
    let (camera, transform) = *camera;
    if let Some(cursor) = window.cursor_position()
        && let Ok(point) = camera.viewport_to_world_2d(transform, cursor)
    {
        aim.0 = point;
    }
}

/// Everything at a point.
fn name_what_is_here(aim: Res<Aim>, hits: HitQuery, names: Query<&Name>, mut gizmos: Gizmos) {
    let found = hits.at_point(aim.0, HitFilter::default());
    for name in found.iter().filter_map(|hit| names.get(hit.entity).ok()) {
        gizmos.text_2d(aim.0 + Vec2::Y * 50.0, name, 20.0, Vec2::ZERO, Color::WHITE);
    }
}

/// The first hit of a ray, and the normal there.
fn shine_ray(aim: Res<Aim>, hits: HitQuery, mut gizmos: Gizmos) {
    const RANGE: f32 = 1500.0;
    let Ok(direction) = Dir2::new(aim.0 - LAMP) else { return };
    let ray = Ray2d::new(LAMP, direction);
    let hit = hits.cast_ray(ray, RANGE, HitFilter::default());
    gizmos.line_2d(LAMP, ray.get_point(hit.map_or(RANGE, |hit| hit.distance)), AMBER_300);
    if let Some(hit) = hit {
        gizmos.arrow_2d(hit.point, hit.point + hit.normal * 40.0, AMBER_300);
    }
}

/// What a box at the pointer overlaps, or else where it would land if it fell.
fn drop_box(aim: Res<Aim>, hits: HitQuery, mut gizmos: Gizmos) {
    let shape = OrientedRect::new(60.0, 40.0);
    let place = Transform::from_translation(aim.0.extend(0.0));
    gizmos.rect_2d(aim.0, shape.size, SKY_400);
    if let Some(deepest) = hits.overlapping(&shape, place, HitFilter::default()).first() {
        gizmos.arrow_2d(aim.0, aim.0 + deepest.normal * deepest.depth, FUCHSIA_400);
    } else if let Some(hit) =
        hits.cast_shape(&shape, place, Dir2::NEG_Y, f32::INFINITY, HitFilter::default())
    {
        gizmos.rect_2d(aim.0 - Vec2::Y * hit.distance, shape.size, SKY_400.with_alpha(0.4));
    }
}

/// The nearest shape that a filter lets through: here, the nearest round one.
fn find_nearest(
    aim: Res<Aim>,
    hits: HitQuery,
    round: Query<(), With<HitPoints>>,
    mut gizmos: Gizmos,
) {
    if let Some(nearest) = hits.nearest(aim.0, HitFilter::default().only(&round)) {
        gizmos.line_2d(aim.0, nearest.point, LIME_400);
    }
}
