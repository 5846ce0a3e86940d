//! The app without a plugin, whose time is subtracted from everyone else's.

use bevy::prelude::*;

use super::Contender;
use crate::scene::{Piece, Twist};

pub struct Bare;

impl Contender for Bare {
    fn name(&self) -> &'static str {
        "bare"
    }

    fn install(&self, _: &mut App, _: Twist) {}

    fn equip(&self, _: &mut EntityWorldMut, _: &Piece, _: Twist) {}

    fn pairs(&self, _: &mut World) -> Option<Vec<[Entity; 2]>> {
        None
    }
}
