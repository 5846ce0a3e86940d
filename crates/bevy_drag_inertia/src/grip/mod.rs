//! The record of one pointer, or two, holding one body.
//!
//! Grips begin and end in `PreUpdate`: `unblock` → `input` → `handover`.

pub(crate) mod commands;
pub(crate) mod follow;
pub(crate) mod handover;
pub(crate) mod input;
pub(crate) mod swing;
pub(crate) mod targets;
pub(crate) mod twist;
pub(crate) mod unblock;

use core::iter;

use bevy::{picking::pointer::PointerId, prelude::*};

use crate::Inertia;
use crate::bodies::holdup::Errand;
use crate::bodies::start::Start;
use crate::pointer::finger::Finger;
use crate::pointer::throw::Frame;
use follow::Follower;
use targets::{Landing, Targets};
use twist::Twist;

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
    pub finger: Finger,
    /// The other finger of a pinch. The grip lasts until both have lifted.
    pub second: Option<Finger>,
    pub camera: Entity,
    /// Where the backend says the body was hit, in the world.
    pub hit_position: Option<Vec3>,
    /// The latest frame in which the pointers were read.
    pub frame: Frame,
    /// Whether the window had focus in the last frame, if there was one.
    pub window_focused: Option<bool>,
    /// Whether the pointer is so new to this spot that an overlay may yet claim the press.
    pub provisional: bool,
    /// The pointer that `Held` names, once that was added and `Grabbed` triggered.
    pub announced: Option<PointerId>,
    /// Present once the body has been caught.
    pub caught: Option<Caught>,
    pub targets: Targets,
    /// Whether something keeps the body or its group from following the pointer.
    pub is_held_up: bool,
    /// What a release would throw the body with, even one that has no `Inertia`.
    pub throw: Inertia,
    pub end: Option<End>,
}

pub(crate) struct Caught {
    pub start: Start,
    pub follower: Follower,
    pub errand: Errand,
    /// Present while two fingers are followed.
    pub twist: Option<Twist>,
    /// The real time at which a pinch last lost a finger.
    pub parted_at: Option<f64>,
}

impl Grip {
    pub fn new(body: Entity, finger: Finger, camera: Entity, frame: Frame) -> Self {
        Self {
            body,
            finger,
            second: None,
            camera,
            hit_position: None,
            frame,
            window_focused: None,
            provisional: false,
            announced: None,
            caught: None,
            targets: Targets::default(),
            is_held_up: false,
            throw: Inertia::default(),
            end: None,
        }
    }

    pub fn fingers(&self) -> impl Iterator<Item = &Finger> {
        iter::once(&self.finger).chain(&self.second)
    }

    pub fn fingers_mut(&mut self) -> impl Iterator<Item = &mut Finger> {
        iter::once(&mut self.finger).chain(&mut self.second)
    }

    /// The finger of `pointer`, if it is still down.
    pub fn finger_of(&mut self, pointer: PointerId) -> Option<&mut Finger> {
        self.fingers_mut().find(|finger| finger.pointer == pointer && !finger.lifted)
    }

    /// Lifts the finger of `pointer`. If it is the last, the grip ends.
    pub fn lift(&mut self, pointer: PointerId, end: End) {
        if let Some(finger) = self.finger_of(pointer) {
            finger.lifted = true;
            if self.fingers().all(|finger| finger.lifted) {
                self.end = Some(end);
            }
        }
    }

    /// Takes `pointer` away, even if it has only just let go.
    pub fn lose(&mut self, pointer: PointerId) {
        match self.end {
            None => self.lift(pointer, End::Cancelled),
            Some(End::Released) if self.finger.pointer == pointer => {
                self.end = Some(End::Cancelled)
            }
            Some(_) => {}
        }
    }

    /// Where a release would drop each body in hand. The held one is first.
    pub fn drops(&self) -> &[Landing] {
        let Targets { by_pointer, by_origins } = &self.targets;
        match self.is_dragging() {
            true if self.is_held_up || by_pointer.is_empty() => by_origins,
            true => by_pointer,
            false => &[],
        }
    }

    pub fn is_dragging(&self) -> bool {
        self.caught.as_ref().is_some_and(|caught| caught.follower.is_dragging())
    }
}
