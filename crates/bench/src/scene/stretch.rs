//! Round shapes, which a transform may turn into ellipses.

use std::{f32::consts::PI, iter::repeat_with};

use bevy::prelude::*;
use fastrand::Rng;

use super::{
    Piece, Recipe, Scene, Shape, Twist, between, centered_square, point_in, standard::SWARM_SPACING,
};

pub const RECIPES: &[Recipe] = &[
    Recipe { name: "circles", summary: "Circles with radii of 4 to 16", build: circles },
    Recipe {
        name: "dots",
        summary: "Shapes of 14 points, as fitted sprites have",
        build: |size, rng| dotted(14, centered_square(70.0, size), size, rng),
    },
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

fn circles(size: usize, rng: &mut Rng) -> Scene {
    let arena = centered_square(SWARM_SPACING, size);
    let circle = |rng: &mut Rng| Shape::Circles {
        centers: [Vec2::ZERO].into(),
        radius: between(4.0, 16.0, rng),
    };
    repeat_with(|| Piece::moving(circle(rng), arena, rng)).take(size).collect()
}

fn dotted(points: u8, arena: Rect, size: usize, rng: &mut Rng) -> Scene {
    let centers =
        repeat_with(|| point_in(centered_square(32.0, 1), rng)).take(points.into()).collect();
    let shape = Shape::Circles { centers, radius: 20.0 / f32::from(points).sqrt() };
    repeat_with(|| Piece::moving(shape.clone(), arena, rng)).take(size).collect()
}

impl Scene {
    /// With each `scale.x` from 0.7 to 1.4.
    pub fn stretched(mut self) -> Self {
        let mut rng = Rng::with_seed(2);
        self.pieces.iter_mut().for_each(|piece| piece.scale.x = between(0.7, 1.4, &mut rng));
        self
    }

    pub fn mirrored(self) -> Self {
        self.with(Twist::Mirrored)
    }
}

/// Turns each piece over and then a dozen times around, with the rounding that this leaves.
pub fn mirror_pieces(mut pieces: Query<&mut Transform>) {
    let mirror =
        (0..12).fold(Quat::from_rotation_y(PI), |all, _| Quat::from_rotation_z(0.37) * all);
    pieces.iter_mut().for_each(|mut transform| transform.rotation *= mirror);
}
