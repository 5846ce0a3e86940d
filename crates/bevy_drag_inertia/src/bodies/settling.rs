//! Bodies on their way to a place: a point of their grid, the centre of a zone, or where they came from.

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use super::Bodies;
use super::formation::Confines;
use super::holdup::Errand;
use crate::DragSnap;
use crate::pose::{ANGLE_TOLERANCE, Pose, wrap};

/// Reparenting in place moves a body by no more than this share of its coordinates.
const ROUNDING: f64 = 1e-5;

#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// In the world.
    pub point: DVec2,
    pub angle: f64,
    /// The factor that the body is yet to be scaled by, to undo a pinch.
    pub scale: f64,
    /// The entity that the point moves with while that lasts, and the point in its space.
    pub anchor: Option<(Entity, Vec3)>,
}

impl Place {
    pub fn new(point: DVec2, angle: f64) -> Self {
        Self { point, angle, scale: 1.0, anchor: None }
    }

    /// The nearest place that `snap` allows.
    pub fn snapped(pose: &Pose, snap: &DragSnap, confines: Confines) -> Self {
        let mut turned = *pose;
        turned.turn(snap.turn_from(pose.angle()));
        let walls = confines.walls(&turned);
        let inside = walls.map_or(pose.origin(), |walls| walls.confine(pose.origin()));
        Self::new(snap.nearest_point(inside, walls), turned.angle())
    }

    /// Takes the body `share` of the way here.
    pub fn approach(&mut self, pose: &mut Pose, share: f64) {
        let growth = 1.0 + (self.scale - 1.0) * share;
        if growth > 0.0 {
            pose.scale(growth);
            self.scale /= growth;
        }
        let turn = wrap(self.angle - pose.angle());
        if turn.abs() > ANGLE_TOLERANCE {
            pose.turn(turn * share);
        }
        pose.shift((self.point - pose.origin()) * share);
    }

    /// The body once it is here.
    pub fn reached_by(mut self, mut pose: Pose) -> Pose {
        self.approach(&mut pose, 1.0);
        pose
    }
}

#[derive(Resource, Default)]
pub(crate) struct Settlings(pub EntityHashMap<Settling>);

impl Settlings {
    /// Does nothing for a body that is there already.
    pub fn start(&mut self, body: Entity, settling: Settling) {
        if settling.place.reached_by(settling.left_at).finish() != settling.left_at.finish() {
            self.insert(body, settling);
        }
    }

    pub fn insert(&mut self, body: Entity, settling: Settling) {
        self.0.insert(body, settling);
    }

    pub fn stop(&mut self, body: Entity) -> Option<Settling> {
        self.0.remove(&body)
    }

    pub fn contains(&self, body: Entity) -> bool {
        self.0.contains_key(&body)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Settling {
    pub place: Place,
    seconds_left: f64,
    /// The body as the last step left it.
    left_at: Pose,
    pub errand: Errand,
}

impl Settling {
    /// The seconds that a snap or a centring takes: enough to be seen, and too few to wait for.
    pub const SHORT: f64 = 0.2;

    pub fn new(pose: &Pose, place: Place, seconds: f64) -> Self {
        Self { place, seconds_left: seconds, left_at: *pose, errand: Errand::none(pose) }
    }

    pub fn after(self, errand: Errand) -> Self {
        Self { errand, ..self }
    }

    /// Eases the body on, and says whether it has further to go. It gives way to an app that has
    /// put the body somewhere else, or turned it.
    pub fn advance(&mut self, pose: &mut Pose, seconds: f64, is_held_up: bool) -> bool {
        let (now, before) = (pose.origin(), self.left_at.origin());
        let same_in_world = now.distance(before) <= ROUNDING * before.length();
        if pose.local_origin() != self.left_at.local_origin() && !same_in_world && !is_held_up {
            return false;
        }
        if pose.angle() != self.left_at.angle() {
            self.place.angle = pose.angle();
        }
        let left = (self.seconds_left - seconds).max(0.0);
        let share_left = if left > 0.0 { (left / self.seconds_left).powi(2) } else { 0.0 };
        self.place.approach(pose, 1.0 - share_left);
        (self.seconds_left, self.left_at) = (left, *pose);
        left > 0.0
    }
}

impl Bodies<'_, '_> {
    /// Moves `place` to where its anchor is now.
    pub fn track(&self, place: &mut Place) {
        let point = place.anchor.and_then(|(anchor, point)| self.hierarchy.locate(anchor, point));
        place.point = point.unwrap_or(place.point);
    }
}
