//! Replaces a random tenth of the pieces each frame.

use bevy::prelude::*;
use fastrand::Rng;

use super::Piece;
use crate::simulation::Spawner;

/// The system that does so, starting from the `alive` entities.
pub fn replace_a_tenth(
    mut alive: Vec<Entity>,
    arena: Rect,
    mut spawner: Spawner,
) -> impl FnMut(&mut World) {
    let mut rng = Rng::with_seed(2);
    move |world| {
        let count = alive.len() / 10;
        for _ in 0..count {
            world.despawn(alive.swap_remove(rng.usize(..alive.len())));
        }
        for _ in 0..count {
            alive.push(spawner.spawn(world, &Piece::swarming(arena, &mut rng), None));
        }
    }
}
