//! The swarm in other shapes. Each scene has copies of a few, as a game has.

use std::{f32::consts::TAU, iter::repeat_with, sync::Arc};

use bevy::prelude::*;
use fastrand::Rng;

use super::{Piece, Recipe, Scene, Shape, between, centered_square, standard::SWARM_SPACING};

pub(super) const DESIGNS: usize = 16;

pub const RECIPES: &[Recipe] = &[
    Recipe {
        name: "capsules",
        summary: "Capsules, 8 to 16 wide and 16 to 40 long",
        build: |size, rng| copies(capsule, size, rng),
    },
    Recipe {
        name: "convex",
        summary: "Convex polygons of 5 to 8 vertices, 16 to 32 across",
        build: |size, rng| copies(convex, size, rng),
    },
    Recipe {
        name: "concave",
        summary: "Concave polygons of 20 vertices, up to 32 across",
        build: |size, rng| copies(concave, size, rng),
    },
];

fn copies(design: fn(&mut Rng) -> Shape, size: usize, rng: &mut Rng) -> Scene {
    let arena = centered_square(SWARM_SPACING, size);
    let designs: Vec<_> = repeat_with(|| design(rng)).take(DESIGNS).collect();
    designs.into_iter().cycle().take(size).map(|shape| Piece::moving(shape, arena, rng)).collect()
}

pub(super) fn capsule(rng: &mut Rng) -> Shape {
    Shape::Capsule { half_length: between(4.0, 12.0, rng), radius: between(4.0, 8.0, rng) }
}

pub(super) fn convex(rng: &mut Rng) -> Shape {
    let half_size = Vec2::new(between(8.0, 16.0, rng), between(8.0, 16.0, rng));
    Shape::Polygon { vertices: around(rng.u8(5..=8), rng, |way, _| way * half_size) }
}

pub(super) fn concave(rng: &mut Rng) -> Shape {
    Shape::Polygon { vertices: around(20, rng, |way, rng| way * between(7.0, 16.0, rng)) }
}

pub(super) fn around(
    count: u8,
    rng: &mut Rng,
    vertex: impl Fn(Vec2, &mut Rng) -> Vec2,
) -> Arc<[Vec2]> {
    let vertex = |index| {
        let angle = TAU * (f32::from(index) + between(0.0, 0.6, rng)) / f32::from(count);
        vertex(Vec2::from_angle(angle), rng)
    };
    (0..count).map(vertex).collect()
}
