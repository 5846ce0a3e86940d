//! The app without a plugin, whose time is subtracted from everyone else's.

use bevy::prelude::*;

use super::Contender;
use crate::scene::{Piece, Twist, walkers::move_by_wish};

pub struct Bare;

impl Contender for Bare {
    fn name(&self) -> &'static str {
        "bare"
    }

    fn install(&self, app: &mut App, twist: Twist) {
        if twist.has_walkers() {
            app.add_systems(twist.update(), move_by_wish);
        }
    }

    fn equip(&self, _: &mut EntityWorldMut, _: &Piece, _: Twist) {}

    fn pairs(&self, _: &mut World) -> Option<Vec<[Entity; 2]>> {
        None
    }
}
