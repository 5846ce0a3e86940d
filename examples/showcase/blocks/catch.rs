//! Tags whatever lies in the lasso.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::{canvas::Canvas, lasso::Lasso, palette};

pub fn spawn(mut commands: Commands) {
    let first = (0..40_u8).map(|step| {
        let way = Vec2::from_angle((f32::from(step) * 9.0).to_radians());
        vec2(-335.0, 215.0) + way * vec2(105.0, 135.0) * (1.0 + 0.2 * way.x * way.y)
    });
    Lasso(first.collect()).spawn(&mut commands);
}

pub fn draw(
    lasso: Single<&Lasso>,
    places: Query<&GlobalTransform>,
    hits: HitQuery,
    canvas: Res<Canvas>,
) {
    for place in places.iter_many(lasso.catch(&hits)) {
        canvas.tag(place.translation().xy() - Vec2::Y * 24.0, "caught", palette::SKY);
    }
}
