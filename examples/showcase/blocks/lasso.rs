//! A loop drawn on the floor, which asks what lies in it. It may cross itself.

use bevy::prelude::*;
use bevy_egui::egui::Stroke;
use bevy_hit_test::prelude::*;

use crate::{
    canvas::Canvas,
    palette,
    scene::Prop,
    stage::{STAGE, pose},
};

/// On an invisible sprite beneath the pieces, which takes the drags that miss them.
#[derive(Component)]
pub struct Lasso(Vec<Vec2>);

pub fn spawn(mut commands: Commands) {
    let first = (0..40_u8).map(|step| {
        let way = Vec2::from_angle((f32::from(step) * 9.0).to_radians());
        vec2(-335.0, 215.0) + way * vec2(105.0, 135.0) * (1.0 + 0.2 * way.x * way.y)
    });
    commands
        .spawn((Lasso(first.collect()), Prop, Pickable::default()))
        .insert((Sprite::from_color(Color::NONE, STAGE.size()), pose(Vec2::ZERO, 0.0, -5.0)))
        .observe(|_: On<Pointer<Press>>, mut lasso: Single<&mut Lasso>| lasso.0.clear())
        .observe(extend);
}

fn extend(
    drag: On<Pointer<Drag>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut lasso: Single<&mut Lasso>,
) {
    let (camera, transform) = *camera;
    lasso.0.extend(camera.viewport_to_world_2d(transform, drag.pointer_location.position));
}

pub fn draw(
    lasso: Single<&Lasso>,
    places: Query<&GlobalTransform>,
    hits: HitQuery,
    canvas: Res<Canvas>,
) {
    let caught = hits.overlapping(
        &HitPolygon::new(lasso.0.iter().copied()),
        Transform::IDENTITY,
        HitFilter::default(),
    );

    let Some(&first) = lasso.0.first() else { return };
    canvas.dashes(&[&lasso.0[..], &[first]].concat(), Stroke::new(2.0, palette::SKY));
    for place in places.iter_many(caught.iter().map(|hit| hit.entity)) {
        canvas.tag(place.translation().xy() - Vec2::Y * 24.0, "caught", palette::SKY);
    }
}
