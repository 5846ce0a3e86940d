//! Round shapes, which a transform may turn into ellipses.

use std::f32::consts::PI;

use bevy::prelude::*;
use fastrand::Rng;

use super::everyday::{CIRCLES, DOTS, dotted};
use super::{Recipe, Scene, Twist, between, centered_square, motion::Motion};

pub const RECIPES: &[Recipe] = &[
    CIRCLES,
    DOTS,
    Recipe {
        name: "speckles",
        summary: "Shapes of 64 points, which are too many to try all pairs",
        build: |size, rng| dotted(64, centered_square(70.0, size), size, rng),
    },
    Recipe {
        name: "heap",
        summary: "A fiftieth as many shapes of 14 points, all on one spot",
        build: |size, rng| dotted(14, centered_square(10.0, 1), size.div_ceil(50), rng),
    },
];

impl Scene {
    /// With each moving piece's `scale.x` from 0.7 to 1.4.
    pub fn stretched(mut self) -> Self {
        let mut rng = Rng::with_seed(2);
        let moving = self.pieces.iter_mut().filter(|piece| piece.moves());
        moving.for_each(|piece| piece.scale.x = between(0.7, 1.4, &mut rng));
        self
    }

    pub fn mirrored(self) -> Self {
        self.with(Twist::Mirrored)
    }
}

/// Turns each moving piece over and then a dozen times around, with the rounding that this leaves.
pub fn mirror_pieces(mut pieces: Query<&mut Transform, With<Motion>>) {
    let mirror =
        (0..12).fold(Quat::from_rotation_y(PI), |all, _| Quat::from_rotation_z(0.37) * all);
    pieces.iter_mut().for_each(|mut transform| transform.rotation *= mirror);
}
