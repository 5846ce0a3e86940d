//! The six evenly filled scenes on which the headline figures are measured.

use std::{iter::repeat_with, sync::Arc};

use bevy::prelude::*;
use fastrand::Rng;

use super::{Piece, Recipe, Role, Scene, Shape, between, centered_square};

pub const SWARM_SPACING: f32 = 45.0;

pub const SWARM: Recipe =
    Recipe { name: "swarm", summary: "Rectangles with sides of 8 to 32, all moving", build: swarm };

pub const STILL: Recipe =
    Recipe { name: "still", summary: "The swarm with 1% moving", build: still };

pub const PILE: Recipe =
    Recipe { name: "pile", summary: "The swarm, ten times as dense", build: pile };

pub const RECIPES: &[Recipe] = &[
    SWARM,
    STILL,
    Recipe { name: "mixed", summary: "Sides of 2 to 512", build: mixed },
    Recipe {
        name: "bullets",
        summary: "99% bullets, whose layers let them hit only the 1% of targets",
        build: bullets,
    },
    PILE,
    Recipe { name: "blocks", summary: "L blocks of four circles", build: blocks },
];

pub(super) fn swarm(size: usize, rng: &mut Rng) -> Scene {
    swarm_in(centered_square(SWARM_SPACING, size), size, rng)
}

pub(super) fn swarm_in(arena: Rect, size: usize, rng: &mut Rng) -> Scene {
    repeat_with(|| Piece::swarming(arena, rng)).take(size).collect()
}

fn still(size: usize, rng: &mut Rng) -> Scene {
    let mut scene = swarm(size, rng);
    for (index, piece) in scene.pieces.iter_mut().enumerate() {
        if !index.is_multiple_of(100) {
            piece.motion = None;
        }
    }
    scene
}

fn mixed(size: usize, rng: &mut Rng) -> Scene {
    let arena = centered_square(160.0, size);
    let side = |rng: &mut Rng| between(1.0, 9.0, rng).exp2();
    repeat_with(|| Piece::moving(Shape::rectangle(side(rng), side(rng)), arena, rng))
        .take(size)
        .collect()
}

fn bullets(size: usize, rng: &mut Rng) -> Scene {
    let arena = centered_square(12.0, size);
    let piece = |index: usize| {
        let (shape, role) = if index.is_multiple_of(100) {
            (Shape::with_sides_between(24.0, 64.0, rng), Role::Target)
        } else {
            (Shape::rectangle(8.0, 3.0), Role::Bullet)
        };
        Piece::moving(shape, arena, rng).with_role(role)
    };
    (0..size).map(piece).collect()
}

fn pile(size: usize, rng: &mut Rng) -> Scene {
    swarm_in(centered_square(14.0, size), size, rng)
}

fn blocks(size: usize, rng: &mut Rng) -> Scene {
    let arena = centered_square(90.0, size);
    let cells = [(-8.0, 16.0), (-8.0, 0.0), (-8.0, -16.0), (8.0, -16.0)];
    let block = Shape::Circles { centers: Arc::new(cells.map(Vec2::from)), radius: 8.0 };
    repeat_with(|| Piece::moving(block.clone(), arena, rng)).take(size).collect()
}
