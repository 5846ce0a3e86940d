//! One pointer's part in a grip. It may be a mouse.

use bevy::{
    camera::NormalizedRenderTarget,
    picking::pointer::{Location, PointerId},
    prelude::*,
};

use super::throw::{Frame, ThrowTracker};

/// Positions are in logical pixels.
pub(crate) struct Finger {
    pub pointer: PointerId,
    pub button: PointerButton,
    pub target: NormalizedRenderTarget,
    pub position: Vec2,
    /// Where the body last followed it to, or else where it pressed.
    pub followed: Vec2,
    pub tracker: ThrowTracker,
    pub lifted: bool,
}

impl Finger {
    pub fn new(pointer: PointerId, button: PointerButton, at: &Location, frame: Frame) -> Self {
        Self {
            pointer,
            button,
            target: at.target.clone(),
            position: at.position,
            followed: at.position,
            tracker: ThrowTracker::new(at.position, frame),
            lifted: false,
        }
    }

    /// Follows the pointer, except into another window, whose pixels mean nothing to the camera.
    pub fn move_to(&mut self, location: &Location) {
        if location.target == self.target && location.position.is_finite() {
            self.position = location.position;
        }
    }

    pub fn window(&self) -> Option<Entity> {
        match self.target {
            NormalizedRenderTarget::Window(window) => Some(window.entity()),
            _ => None,
        }
    }
}
