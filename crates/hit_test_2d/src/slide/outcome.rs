//! What came of a slide.

use alloc::vec::Vec;

use glam::Vec2;

use super::bounce::Bounce;
use crate::{Part, Quad};

/// Where a mover got to, and what it met.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// How far it moves. If nothing was in the way, this is exactly its wish.
    pub offset: Vec2,
    /// In the order in which it met them.
    pub touches: Vec<Touch>,
    /// Whether walls leave it no room. It then overlaps them.
    pub is_crushed: bool,
    pub(super) floor: Option<Touch>,
    pub(super) dropping: Option<Dropping>,
    pub(super) up: Option<Vec2>,
    pub(super) past: Option<Past>,
    pub(super) bounces: Vec<Bounce>,
    /// Where it bent or changed its pace. With none, it went straight.
    pub(crate) path: Vec<Waypoint>,
}

/// How far a mover had come at some share of the step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Waypoint {
    pub time: f32,
    pub offset: Vec2,
}

/// How a step left a mover. The next tells by this how it has changed, and which side it is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Past {
    /// A box around it, which turns with it.
    pub cover: Quad,
    pub anchor: Vec2,
    pub fingerprint: u64,
    /// How far its floor goes on straight, against and along the normal's `perp`.
    pub run: [f32; 2],
    /// Whether its only floor is that it cannot fall. No step is measured from that.
    pub is_wedged: bool,
    /// Whether it has found no place among other movers yet.
    pub is_heaped: bool,
}

/// A drop through a one-way floor lasts until the mover is past it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dropping {
    /// If that moves, it may catch up with the mover, and is passed until the mover lands or jumps.
    pub wall: u32,
    /// For this much more of the fall no one-way wall holds, since a slope goes on in others.
    pub fall: f32,
}

/// A wall that a mover met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// Its index or id.
    pub wall: u32,
    /// Its part.
    pub part: Part,
    /// Where they met.
    pub point: Vec2,
    /// Unit length, out of the wall.
    pub normal: Vec2,
    /// What it is to the mover.
    pub surface: Surface,
    /// Whether the mover could drop through it.
    pub is_one_way: bool,
    /// How fast the wall moves at that point. See [`Step::duration`](super::Step::duration).
    pub velocity: Vec2,
    /// The same for each step.
    pub(super) pace: Vec2,
    pub(super) met: Met,
}

/// What a [`Touch`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Met {
    Wall,
    /// One that takes turns with this mover.
    Mover,
    /// One that was pushed out of its way, and so blocks nothing.
    PushedMover,
}

/// What a surface is to a mover. Without an up direction, all are walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    /// No steeper than the steepest floor.
    Floor,
    /// Neither of the others.
    Wall,
    /// A floor upside down.
    Ceiling,
}

impl Touch {
    /// Whether they are of one surface.
    pub(super) fn is_alike(&self, other: &Self) -> bool {
        self.wall == other.wall && self.normal.dot(other.normal) > 0.999
    }
}

impl Slide {
    /// Becomes what the next step needs of another, in the memory that it has.
    pub fn remember(&mut self, other: &Self) {
        let Self { mut touches, mut bounces, .. } = core::mem::take(self);
        touches.clone_from(&other.touches);
        bounces.clone_from(&other.bounces);
        *self = Self { touches, bounces, path: Vec::new(), ..*other };
    }

    /// What it stands on at the end.
    pub fn floor(&self) -> Option<Touch> {
        self.floor
    }

    /// A velocity without the part that what it met would block. A floor takes away only falling,
    /// so walking keeps its speed on a slope, and a steep one neither lifts nor slows a fall.
    ///
    /// If it has bounced, this is the velocity after that.
    pub fn clip_velocity(&self, velocity: Vec2) -> Vec2 {
        if !self.bounces.is_empty() {
            return self.bounces.iter().fold(velocity.into(), |it, by| by.turn(it)).as_vec2();
        }
        let touches = || self.touches.iter().filter(|it| it.met != Met::PushedMover);
        let up = self.up.unwrap_or_default();
        let normal =
            |touch: &Touch| if touch.surface == Surface::Floor { up } else { touch.normal };
        let is_free =
            |way: Vec2| touches().all(|it| way.dot(normal(it)) >= -1e-5 * velocity.length());
        let along = |touch: &Touch| {
            let way = velocity.reject_from_normalized(normal(touch));
            let (rise, is_steep) =
                (velocity.dot(up), touch.surface == Surface::Wall && touch.normal.dot(up) > 0.0);
            if !is_steep || way.dot(up) <= rise {
                return way;
            }
            let tangent = touch.normal.perp();
            if rise > 0.0 { up * rise } else { tangent * rise / tangent.dot(up) }
        };
        let blocking = touches().filter(|it| velocity.dot(normal(it)) < 0.0);
        let ways = [velocity].into_iter().chain(blocking.map(along)).filter(|&way| is_free(way));
        ways.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    }
}
