//! The swarm, each time with one change that most games make.

use std::iter::repeat_with;

use bevy::prelude::*;
use fastrand::Rng;

use super::standard::{SWARM_SPACING, swarm};
use super::{Piece, Recipe, Scene, Shape, Twist, between, centered_square, point_in};

pub const CIRCLES: Recipe = Recipe {
    name: "circles",
    summary: "Circles with radii of 4 to 16",
    build: |size, rng| with_circles(1, size, rng),
};

pub const DOTS: Recipe = Recipe {
    name: "dots",
    summary: "Shapes of 16 points, as fitted sprites have",
    build: |size, rng| dotted(16, centered_square(70.0, size), size, rng),
};

pub const RECIPES: &[Recipe] = &[
    CIRCLES,
    Recipe {
        name: "medley",
        summary: "Half circles, half rectangles",
        build: |size, rng| with_circles(2, size, rng),
    },
    DOTS,
    Recipe { name: "arrow", summary: "The swarm, with one swept shape", build: arrow },
    Recipe {
        name: "carried",
        summary: "The swarm, with each shape the child of a mover",
        build: |size, rng| swarm(size, rng).with(Twist::Carried { is_fixed: false }),
    },
    Recipe {
        name: "carried-fixed",
        summary: "The same, in the fixed schedule",
        build: |size, rng| swarm(size, rng).with(Twist::Carried { is_fixed: true }),
    },
];

fn with_circles(every: usize, size: usize, rng: &mut Rng) -> Scene {
    let arena = centered_square(SWARM_SPACING, size);
    let piece = |index: usize| {
        if !index.is_multiple_of(every) {
            return Piece::swarming(arena, rng);
        }
        let radius = between(4.0, 16.0, rng);
        Piece::moving(Shape::Circles { centers: [Vec2::ZERO].into(), radius }, arena, rng)
    };
    (0..size).map(piece).collect()
}

pub(super) fn dotted(points: u8, arena: Rect, size: usize, rng: &mut Rng) -> Scene {
    let centers =
        repeat_with(|| point_in(centered_square(32.0, 1), rng)).take(points.into()).collect();
    let shape = Shape::Circles { centers, radius: 20.0 / f32::from(points).sqrt() };
    repeat_with(|| Piece::moving(shape.clone(), arena, rng)).take(size).collect()
}

fn arrow(size: usize, rng: &mut Rng) -> Scene {
    let mut scene = swarm(size, rng);
    scene.pieces[0] = Piece::shot(centered_square(SWARM_SPACING, size), rng);
    scene
}
