//! Worlds that are hardly more work than an ordinary neighbour, and could easily cost far more.

use std::f32::consts::FRAC_1_SQRT_2;

use bevy::prelude::*;
use fastrand::Rng;

use super::lattices::pictures;
use super::motion::Motion;
use super::standard::{PILE, STILL, SWARM_SPACING, swarm, swarm_in};
use super::{Piece, Recipe, Role, Scene, Shape, Twist, centered_square};

pub struct Cliff {
    pub recipe: Recipe,
    pub size: usize,
    /// What it is held against, and how that is built.
    pub against: &'static str,
    pub neighbour: fn(usize, &mut Rng) -> Scene,
}

pub const ALL: &[Cliff] = &[
    Cliff {
        recipe: Recipe {
            name: "shots",
            summary: "The swarm, crossed by a diagonal shot of 2,800 units for every sixteen",
            build: |size, rng| shots(Vec2::splat(FRAC_1_SQRT_2), size, rng),
        },
        size: 8000,
        against: "level shots",
        neighbour: |size, rng| shots(Vec2::X, size, rng),
    },
    Cliff {
        recipe: Recipe {
            name: "convoy",
            summary: "Swept shapes that all move by (800, 800)",
            build: |size, rng| convoy(800.0, size, rng),
        },
        size: 6000,
        against: "by (1, 1)",
        neighbour: |size, rng| convoy(1.0, size, rng),
    },
    Cliff {
        recipe: Recipe {
            name: "statues",
            summary: "Fitted sprites, apart and at rest",
            build: |size, rng| apart(pictures(rng).swap_remove(0), size).with(Twist::Sprites),
        },
        size: 100_000,
        against: "rectangles",
        neighbour: |size, _| apart(Shape::rectangle(32.0, 32.0), size),
    },
    Cliff {
        recipe: Recipe {
            name: "overload",
            summary: "Shapes at rest on one spot, with more pairs than the limit",
            build: |size, _| {
                vec![Piece::at(Vec2::ZERO, Shape::rectangle(32.0, 32.0)); size]
                    .into_iter()
                    .collect()
            },
        },
        size: 100_000,
        against: "apart",
        neighbour: |size, _| apart(Shape::rectangle(32.0, 32.0), size),
    },
    Cliff {
        recipe: Recipe {
            name: "throng",
            summary: "Movers that are walls to each other, all put on one spot in each frame",
            build: |size, _| respawning(apart(ball(), size), |_| Vec2::ZERO),
        },
        size: 1000,
        against: "apart",
        neighbour: |size, _| respawning(apart(ball(), size), |at| at),
    },
    Cliff {
        recipe: Recipe {
            name: "buried",
            summary: "Movers that are put 500 pixels deep in a mask in each frame",
            build: |size, _| in_a_mask(500.0, size),
        },
        size: 10,
        against: "1 deep",
        neighbour: |size, _| in_a_mask(1.0, size),
    },
    Cliff {
        recipe: PILE,
        size: 100_000,
        against: "opted out",
        neighbour: |size, rng| (PILE.build)(size, rng).with(Twist::OptedOut),
    },
    Cliff {
        recipe: STILL,
        size: 100_000,
        against: "opted out",
        neighbour: |size, rng| (STILL.build)(size, rng).with(Twist::OptedOut),
    },
];

/// It is swept there and back again.
fn shuttle(piece: Piece, velocity: Vec2) -> Piece {
    let arena = Rect::from_corners(piece.position, piece.position + velocity).inflate(0.25);
    Piece { motion: Some(Motion { velocity, spin: 0.0, arena }), is_swept: true, ..piece }
}

fn shots(direction: Vec2, size: usize, rng: &mut Rng) -> Scene {
    let (arena, mut scene) = (centered_square(SWARM_SPACING, size), swarm(size, rng));
    for _ in 0..size.div_ceil(16) {
        let way = 2800.0 * if rng.bool() { direction } else { -direction };
        let mut shot = Piece::resting(Shape::rectangle(8.0, 3.0), arena, rng);
        (shot.position, shot.angle) = (shot.position - way / 2.0, way.to_angle());
        scene.pieces.push(shuttle(shot, way));
    }
    scene
}

fn convoy(speed: f32, size: usize, rng: &mut Rng) -> Scene {
    let swarm = swarm_in(centered_square(SWARM_SPACING, size), size, rng);
    swarm.pieces.into_iter().map(|piece| shuttle(piece, Vec2::splat(speed))).collect()
}

fn ball() -> Shape {
    Shape::Circles { centers: [Vec2::ZERO].into(), radius: 6.0 }
}

fn respawning(scene: Scene, place: impl Fn(Vec2) -> Vec2) -> Scene {
    let mover = |it: Piece| Piece { position: place(it.position), ..it }.with_role(Role::Walker);
    scene.pieces.into_iter().map(mover).collect::<Scene>().with(Twist::Respawning)
}

fn in_a_mask(depth: f32, size: usize) -> Scene {
    let place = |index: usize| Piece::at(vec2(16.0 * (index % 10) as f32, 606.0 - depth), ball());
    let mut scene = respawning((0..size).map(place).collect(), |at| at);
    scene.pieces.push(Piece::at(Vec2::ZERO, Shape::Level { side: 1200 }));
    scene
}

fn apart(shape: Shape, size: usize) -> Scene {
    let columns = size.isqrt();
    let place = |index: usize| 80.0 * vec2((index % columns) as f32, (index / columns) as f32);
    (0..size).map(|index| Piece::at(place(index), shape.clone())).collect()
}
