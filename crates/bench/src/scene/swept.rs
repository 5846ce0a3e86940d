//! Bullets fast enough to jump over the walls in their way.

use fastrand::Rng;

use super::{Piece, Recipe, Role, Scene, Shape, Twist, centered_square};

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
        // The twist has everyone sweep it.
        Piece { is_swept: false, ..Piece::shot(arena, rng).with_role(Role::Bullet) }
    };
    let scene: Scene = (0..size + size.div_ceil(20)).map(piece).collect();
    scene.with(Twist::Swept)
}
