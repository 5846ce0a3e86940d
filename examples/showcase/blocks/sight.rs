//! A lamp that asks what lies in its view cone.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_egui::egui::Stroke;
use bevy_hit_test::prelude::*;

use super::Settings;
use crate::{
    canvas::Canvas,
    palette,
    scene::Prop,
    stage::{STAGE, pose},
    turning::Turnable,
};

const RANGE: f32 = 260.0;
const LAMP_RADIUS: f32 = 14.0;

#[derive(Component)]
pub struct Lamp;

pub fn spawn(mut commands: Commands) {
    commands.spawn((
        (Name::new("Lamp"), Lamp, Prop, Turnable::default(), Pickable::default()),
        // Large enough for a finger.
        Sprite::from_color(Color::NONE, Vec2::splat(6.0 * LAMP_RADIUS)),
        pose(vec2(410.0, 30.0), -108.0, 20.0),
        (Draggable::default(), DragBounds::new(STAGE)),
    ));
}

pub fn draw(
    lamp: Single<&GlobalTransform, With<Lamp>>,
    places: Query<&GlobalTransform>,
    settings: Res<Settings>,
    hits: HitQuery,
    canvas: Res<Canvas>,
) {
    let cone = HitPolygon::sector(Dir2::X, settings.cone_degrees.to_radians(), RANGE);
    let seen = hits.overlapping(&cone, **lamp, HitFilter::default());

    let rim = cone.rings().flatten().map(|vertex| lamp.transform_point(vertex.extend(0.0)).xy());
    let rim: Vec<_> = rim.collect();
    canvas.fan(&rim, palette::AMBER.gamma_multiply(0.12));
    canvas.ring(&rim, Stroke::new(1.5, palette::AMBER.gamma_multiply(0.7)));
    canvas.circle(
        lamp.translation().xy(),
        LAMP_RADIUS,
        palette::AMBER,
        Stroke::new(2.0, palette::CREAM),
    );
    for place in places.iter_many(seen.iter().map(|hit| hit.entity)) {
        canvas.tag(place.translation().xy(), "seen", palette::AMBER);
    }
}
