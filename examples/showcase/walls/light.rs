//! The lure's light: all that can be seen from it, and who is in that.

use std::f32::consts::TAU;

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_hit_test::prelude::*;

use super::{RUNNERS, Settings, WALLS, crowd::Lure};
use crate::{canvas::Canvas, palette};

const RANGE: f32 = 420.0;

/// The runners that the light falls on.
#[derive(Resource, Default)]
pub struct Lit(pub EntityHashSet);

pub fn draw(
    lure: Single<&Transform, With<Lure>>,
    settings: Res<Settings>,
    hits: HitQuery,
    mut lit: ResMut<Lit>,
    canvas: Res<Canvas>,
) {
    lit.0.clear();
    if !settings.shines {
        return;
    }
    let eye = lure.translation.xy();
    let view = hits.field_of_view(eye, Dir2::X, TAU, RANGE, HitFilter::in_layers(WALLS));
    let fan = Vec::from_iter([eye].iter().chain(&view).chain(view.first()).copied());
    canvas.fan(&fan, palette::AMBER.gamma_multiply(0.2));
    let seen = hits.overlapping(
        &HitPolygon::new(view),
        Transform::IDENTITY,
        HitFilter::in_layers(RUNNERS),
    );
    lit.0.extend(seen.iter().map(|hit| hit.entity));
}
