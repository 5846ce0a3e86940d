//! The names that differ between versions of Bevy, for 0.19.

use bevy::prelude::*;

pub type ClickEvent = Pointer<Click>;
pub type DragEvent = Pointer<Drag>;
pub type OutEvent = Pointer<Out>;
pub type OverEvent = Pointer<Over>;
