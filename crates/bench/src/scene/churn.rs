//! Replaces some pieces each frame.

use bevy::prelude::*;
use fastrand::Rng;

use super::Piece;
use crate::simulation::Spawner;

/// The system that replaces a random one in `every` of the `alive` entities.
pub fn replace(
    mut alive: Vec<Entity>,
    every: usize,
    mut spawner: Spawner,
    new_piece: impl Fn(&mut Rng) -> Piece,
) -> impl FnMut(&mut World) {
    let mut rng = Rng::with_seed(2);
    move |world| {
        let count = alive.len() / every;
        for _ in 0..count {
            world.despawn(alive.swap_remove(rng.usize(..alive.len())));
        }
        for _ in 0..count {
            alive.push(spawner.spawn(world, &new_piece(&mut rng), None));
        }
    }
}
