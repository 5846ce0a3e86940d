//! Many small matches on one server.

use bevy::{math::USizeVec2, prelude::*};
use fastrand::Rng;

use super::{Piece, Recipe, Scene, centered_square, standard};

const ROOM_SIZE: usize = 50;

pub const RECIPES: &[Recipe] =
    &[Recipe { name: "rooms", summary: "Swarms of 50, side by side", build: rooms }];

fn rooms(size: usize, rng: &mut Rng) -> Scene {
    let room = centered_square(standard::SWARM_SPACING, ROOM_SIZE);
    let columns = size.div_ceil(ROOM_SIZE).isqrt();
    let piece = |index: usize| {
        let place = USizeVec2::new(index / ROOM_SIZE % columns, index / ROOM_SIZE / columns);
        let center = place.as_vec2() * room.size() * 1.25;
        Piece::swarming(Rect::from_center_size(center, room.size()), rng)
    };
    (0..size).map(piece).collect()
}

impl Scene {
    /// With all rooms on one spot, each in a space of its own.
    pub fn overlaid(mut self) -> Self {
        for (index, piece) in self.pieces.iter_mut().enumerate() {
            piece.space = Some((index / ROOM_SIZE) as u32);
            if let Some(motion) = &mut piece.motion {
                piece.position -= motion.arena.center();
                motion.arena = Rect::from_center_size(Vec2::ZERO, motion.arena.size());
            }
        }
        self
    }
}
