//! The record of one pointer holding one body.

use bevy::{
    camera::NormalizedRenderTarget,
    picking::pointer::{Location, PointerId},
    prelude::*,
};

use crate::{
    Inertia,
    follow::Follower,
    press::BodyPress,
    throw::{Frame, ThrowTracker},
};

/// Every grip. They are kept apart from the bodies, so that they are not saved or cloned with
/// them, and can be ended properly once a body is disabled or despawned.
#[derive(Resource, Default)]
pub(crate) struct Grips(pub Vec<Grip>);

impl Grips {
    /// Whether `body` is held, or is being let go in this frame.
    pub fn holds(&self, body: Entity) -> bool {
        self.0.iter().any(|grip| grip.body == body)
    }

    /// The grips that have not ended.
    pub fn live(&mut self) -> impl Iterator<Item = &mut Grip> {
        self.0.iter_mut().filter(|grip| grip.end.is_none())
    }
}

/// How a grip ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Released,
    Cancelled,
    /// An overlay turned out to cover the spot, so the press never reached the body.
    Blocked,
}

pub(crate) struct Grip {
    pub body: Entity,
    pub pointer: PointerId,
    pub button: PointerButton,
    pub camera: Entity,
    pub target: NormalizedRenderTarget,
    /// Where the backend says the body was hit, in the world.
    pub hit_position: Option<Vec3>,
    /// Where the press was, in logical pixels.
    pub pressed_at: Vec2,
    /// Where the pointer is, in logical pixels.
    pub position: Vec2,
    pub tracker: ThrowTracker,
    /// Whether the window had focus in the last frame, if there was one.
    pub window_focused: Option<bool>,
    /// Whether the pointer is so new to this spot that an overlay may yet claim the press.
    pub provisional: bool,
    /// Whether `Held` was added and `Grabbed` triggered.
    pub announced: bool,
    /// Present once the body has been caught.
    pub follower: Option<Follower>,
    /// What a release would throw the body with, even one that has no `Inertia`.
    pub throw: Inertia,
    pub end: Option<End>,
}

impl Grip {
    pub fn new(
        press: &BodyPress,
        pointer: PointerId,
        button: PointerButton,
        location: &Location,
        frame: Frame,
    ) -> Self {
        Self {
            body: press.body,
            pointer,
            button,
            camera: press.hit.camera,
            target: location.target.clone(),
            hit_position: press.hit.position,
            pressed_at: location.position,
            position: location.position,
            tracker: ThrowTracker::new(location.position, frame),
            window_focused: None,
            provisional: false,
            announced: false,
            follower: None,
            throw: Inertia::default(),
            end: None,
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

    pub fn is_dragging(&self) -> bool {
        self.follower.as_ref().is_some_and(Follower::is_dragging)
    }
}
