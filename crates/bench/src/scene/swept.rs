//! Bullets fast enough to jump over the walls in their way.

use bevy::prelude::*;
use fastrand::Rng;

use super::{Piece, Recipe, Role, Scene, Shape, Twist, between, centered_square, motion::Motion};

pub const RECIPES: &[Recipe] = &[Recipe {
    name: "walls",
    summary: "Bullets at 40 to 80 units a frame, and a thin resting wall for every twenty",
    build: walls,
}];

fn walls(size: usize, rng: &mut Rng) -> Scene {
    let arena = centered_square(45.0, size);
    let piece = |index: usize| {
        if index >= size {
            let wall = Shape::rectangle(2.0, 100.0);
            return Piece::resting(wall, arena, rng).with_role(Role::Target);
        }
        let mut bullet = Piece::resting(Shape::rectangle(8.0, 3.0), arena, rng);
        bullet.motion = Some(Motion {
            velocity: Vec2::from_angle(bullet.angle) * between(40.0, 80.0, rng),
            spin: 0.0,
            arena,
        });
        bullet.with_role(Role::Bullet)
    };
    let scene: Scene = (0..size + size.div_ceil(20)).map(piece).collect();
    scene.with(Twist::Swept)
}
