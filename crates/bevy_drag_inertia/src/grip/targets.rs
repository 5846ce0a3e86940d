//! The zones that the bodies in hand are over.

use bevy::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub body: Entity,
    pub zone: Entity,
}

/// Each list has all bodies in hand with the held one first, or is empty.
#[derive(Default)]
pub(crate) struct Targets {
    pub by_pointer: Vec<Landing>,
    pub by_origins: Vec<Landing>,
}
