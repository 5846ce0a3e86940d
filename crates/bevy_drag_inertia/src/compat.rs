//! The names that differ between Bevy versions, for 0.19.

use bevy::{picking::pointer::PointerId, prelude::*};

/// Picking's event for a button going down on an entity.
pub(crate) type PressEvent = Pointer<Press>;

/// The component that tells which of a pointer's buttons are down.
pub(crate) type ButtonsDown = bevy::picking::pointer::PointerPress;

/// The pointer that pressed, and where it was in logical pixels.
pub(crate) fn pointer_of(press: &PressEvent) -> (PointerId, Vec2) {
    (press.pointer_id, press.pointer_location.position)
}
