//! What the command line or the page's address asks for.

use bevy::prelude::*;

use crate::scene::Scene;

#[derive(Resource, Clone, Copy, Default)]
pub struct Options {
    pub scene: Scene,
    /// Whether the event log is printed too.
    pub log: bool,
    /// Whether the hints are for a finger, and not a mouse.
    pub by_touch: bool,
}
