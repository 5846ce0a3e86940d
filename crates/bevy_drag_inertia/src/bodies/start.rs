//! Remembers where a body was taken from.

use bevy::{
    math::{DMat2, DVec2},
    prelude::*,
};

use super::Bodies;
use super::settling::Place;
use crate::pose::{Pose, angle_between, turn_between};

/// How a body was found when it was grabbed or joined a held group.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    /// In the world.
    pub origin: DVec2,
    pub motion: Motion,
    /// Where it belongs: where it was, or where it was gliding to.
    home: Place,
    /// Its parent and its axes there.
    parent: Option<Entity>,
    axes: DMat2,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Motion {
    Still,
    Sliding,
    Settling,
}

impl Start {
    pub fn note_growth(&mut self, factor: f64) {
        self.home.scale /= factor;
    }

    /// The home's angle holds only under the same parent and with the same face up.
    pub fn home(&self, pose: &Pose, parent: Option<Entity>) -> Place {
        let (now, then) = (pose.axes(), self.axes);
        let turn = match turn_between(now, then) {
            Some(_) if parent == self.parent => return self.home,
            Some(turn) => turn,
            // It was flipped about whichever axis is nearer to where it was.
            None => {
                let [x, y] = [0, 1].map(|axis| angle_between(now.col(axis), then.col(axis)));
                if x.abs() < y.abs() { x } else { y }
            }
        };
        Place { angle: pose.angle() + turn, ..self.home }
    }
}

impl Bodies<'_, '_> {
    /// Notes what a body is doing as it is taken, and ends its glide.
    pub fn interrupt(&mut self, body: Entity, pose: &Pose) -> Start {
        let (origin, parent) = (pose.origin(), self.hierarchy.parent(body));
        let anchor = parent.map(|parent| (parent, self.hierarchy.local(body).translation));
        let here = Place { anchor, ..Place::new(origin, pose.angle()) };

        let leader = self.carried.get(body).map_or(body, |carried| carried.by);
        let (home, motion) = match self.settlings.stop(body) {
            Some(settling) => (settling.place, Motion::Settling),
            None if self.is_moving(leader) || self.settlings.contains(leader) => {
                (here, Motion::Sliding)
            }
            None => (here, Motion::Still),
        };
        Start { origin, motion, home, parent, axes: home.reached_by(*pose).axes() }
    }
}
