//! Scenes that look for cliffs: each breaks an assumption that a fast design might make.

use std::f32::consts::{FRAC_PI_4, TAU};

use bevy::prelude::*;
use fastrand::Rng;

use super::{
    Piece, Recipe, Role, Scene, Shape, Twist, between, centered_square,
    standard::{SWARM_SPACING, swarm, swarm_in},
};

pub const RECIPES: &[Recipe] = &[
    Recipe {
        name: "row",
        summary: "The swarm in one row",
        build: |size, rng| line(Vec2::X, size, rng),
    },
    Recipe {
        name: "column",
        summary: "The swarm in one column",
        build: |size, rng| line(Vec2::Y, size, rng),
    },
    Recipe { name: "crowds", summary: "Sixteen swarms, 100,000 units apart", build: crowds },
    Recipe {
        name: "outlier",
        summary: "The swarm, with one shape a billion units away",
        build: outlier,
    },
    Recipe {
        name: "giants",
        summary: "The swarm, with four moving shapes nearly as large as the level",
        build: giants,
    },
    Recipe { name: "rods", summary: "Parallel diagonal rods, 400 by 2", build: rods },
    Recipe {
        name: "tiles",
        summary: "Flush resting tiles under movers: 300 by 300, and 1,000, at size 10,000",
        build: tiles,
    },
    Recipe {
        name: "churn",
        summary: "The swarm, with a tenth despawned and spawned each frame",
        build: |size, rng| {
            swarm(size, rng).with(Twist::Churn(centered_square(SWARM_SPACING, size)))
        },
    },
    Recipe {
        name: "waking",
        summary: "The one frame in which the whole swarm moves after a second of rest",
        build: |size, rng| swarm(size, rng).with(Twist::Waking),
    },
    Recipe {
        name: "hierarchy",
        summary: "Chains of children, 20 deep, carried by their roots",
        build: hierarchy,
    },
    Recipe {
        name: "rings",
        summary: "The swarm, with one shape in a hundred a ring of 1,000 points",
        build: rings,
    },
    Recipe {
        name: "observers",
        summary: "The swarm, with an observer on every entity",
        build: |size, rng| swarm(size, rng).with(Twist::Observers),
    },
    Recipe {
        name: "fixed",
        summary: "The swarm in the fixed schedule, one step a frame",
        build: |size, rng| swarm(size, rng).with(Twist::FixedSchedule),
    },
];

fn line(axis: Vec2, size: usize, rng: &mut Rng) -> Scene {
    let arena = Rect::from_center_size(Vec2::ZERO, axis * SWARM_SPACING * size as f32);
    let mut scene = swarm_in(arena, size, rng);
    for motion in scene.pieces.iter_mut().flat_map(|piece| &mut piece.motion) {
        motion.velocity *= axis;
    }
    scene
}

fn crowds(size: usize, rng: &mut Rng) -> Scene {
    let extent = centered_square(SWARM_SPACING, size.div_ceil(16)).size();
    let piece = |index: usize| {
        let cell = Vec2::new((index % 4) as f32, (index / 4 % 4) as f32);
        let arena = Rect::from_center_size((cell - 1.5) * 100_000.0, extent);
        Piece::swarming(arena, rng)
    };
    (0..size).map(piece).collect()
}

fn outlier(size: usize, rng: &mut Rng) -> Scene {
    let mut scene = swarm(size, rng);
    let far_away = Rect::from_center_size(Vec2::splat(1e9), Vec2::splat(1000.0));
    scene.pieces[0] = Piece::swarming(far_away, rng);
    scene
}

fn giants(size: usize, rng: &mut Rng) -> Scene {
    let arena = centered_square(SWARM_SPACING, size);
    let mut scene = swarm(size, rng);
    for piece in scene.pieces.iter_mut().take(4) {
        piece.shape = Shape::with_sides_between(arena.width() / 2.0, arena.width(), rng);
        // At a small shape's spin, the corners would jump a hundred units a frame.
        if let Some(motion) = &mut piece.motion {
            motion.spin /= 100.0;
        }
    }
    scene
}

/// Each rod's upright bounds meet those of about forty others, and it hits hardly any.
fn rods(size: usize, rng: &mut Rng) -> Scene {
    let mut scene = swarm_in(centered_square(90.0, size), size, rng);
    for piece in &mut scene.pieces {
        piece.shape = Shape::rectangle(400.0, 2.0);
        piece.angle = FRAC_PI_4;
        if let Some(motion) = &mut piece.motion {
            motion.spin = 0.0;
        }
    }
    scene
}

fn tiles(size: usize, rng: &mut Rng) -> Scene {
    const SIDE: f32 = 32.0;
    let columns = (9 * size).isqrt();
    let arena = centered_square(SIDE, columns * columns);
    let tile = |index: usize| {
        let cell = Vec2::new((index % columns) as f32, (index / columns) as f32);
        let center = arena.min + (cell + 0.5) * SIDE;
        Piece::at(center, Shape::rectangle(SIDE, SIDE)).with_role(Role::Tile)
    };
    let movers = swarm_in(arena, size.div_ceil(10), rng).pieces;
    (0..columns * columns).map(tile).chain(movers).collect()
}

fn hierarchy(size: usize, rng: &mut Rng) -> Scene {
    const DEPTH: usize = 20;
    let arena = centered_square(SWARM_SPACING, size);
    let piece = |index: usize| {
        if index.is_multiple_of(DEPTH) {
            return Piece::swarming(arena, rng);
        }
        Piece {
            angle: between(-1.5, 1.5, rng),
            parent: Some(index - 1),
            ..Piece::at(Vec2::X * 30.0, Shape::small(rng))
        }
    };
    (0..size).map(piece).collect()
}

fn rings(size: usize, rng: &mut Rng) -> Scene {
    const POINTS: u16 = 1000;
    let center = |index| Vec2::from_angle(TAU * f32::from(index) / f32::from(POINTS)) * 150.0;
    let ring = Shape::Circles { centers: (0..POINTS).map(center).collect(), radius: 1.0 };
    let mut scene = swarm(size, rng);
    for piece in scene.pieces.iter_mut().step_by(100) {
        piece.shape = ring.clone();
    }
    scene
}
