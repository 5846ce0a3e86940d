//! Notices that something, such as a wall, has kept a body from getting where it was sent.
//!
//! Whatever does that corrects the transform after this crate's systems. So it shows a frame later, in
//! where the body was drawn.

use bevy::{math::DVec2, prelude::*};

use super::Bodies;
use crate::fault::Fault;
use crate::pose::Pose;

/// Placing and propagating a transform moves it by no more than this share of its coordinates.
const ROUNDING: f32 = 1e-5;

/// A held body that falls short by fewer logical pixels than this is not held up. A game may round
/// places to its own, larger pixels.
pub(crate) const LEAST_HOLDUP: f64 = 4.0;

/// A holdup that leaves the group this near to the furthest one, as a share of that, holds it too.
const TIE: f64 = 1e-3;

/// A body's last move, in its parent's space.
#[derive(Clone, Copy)]
pub(crate) struct Errand {
    from: Vec2,
    to: Vec2,
}

impl Errand {
    pub fn none(pose: &Pose) -> Self {
        Self { from: pose.local_origin(), to: pose.local_origin() }
    }

    fn reach(self) -> f32 {
        1.01 * self.from.distance(self.to) + ROUNDING * self.to.length()
    }
}

/// A wall, as far as it is known: the group's leader cannot get beyond a point one way.
#[derive(Clone, Copy)]
pub(crate) struct Holdup {
    body: Entity,
    point: DVec2,
    normal: DVec2,
}

impl Holdup {
    fn depth(&self, origin: DVec2) -> f64 {
        self.normal.dot(self.point - origin)
    }
}

impl Bodies<'_, '_> {
    /// From where a body was drawn to where it is now.
    pub fn errand(&self, body: Entity) -> Errand {
        let to = self.hierarchy.local(body).translation.xy();
        Errand { from: self.hierarchy.drawn_origin(body).unwrap_or(to), to }
    }

    /// From where a body was sent to where it was drawn, in its parent's space. `None` if that is
    /// farther off than it began, so that it has been put somewhere else.
    fn shortfall(&self, body: Entity, errand: Errand) -> Option<Vec2> {
        let shortfall = self.hierarchy.drawn_origin(body)? - errand.to;
        Some(shortfall).filter(|it| it.length() <= errand.reach())
    }

    /// Whether a body is about where it was drawn, and that no more than short of where it was sent.
    pub fn has_only_fallen_short(&self, body: Entity, errand: Errand) -> bool {
        let now = self.hierarchy.local(body).translation.xy();
        self.shortfall(body, errand)
            .is_some_and(|it| now.distance(errand.to + it) <= 0.5 * it.length())
    }

    /// What has held up a leader or any of its group since the last frame, by more than the `least`.
    pub fn holdups(&self, leader: Entity, errand: Errand, least: f64) -> Vec<Holdup> {
        let members =
            self.formations.0.get(&leader).into_iter().flat_map(|formation| &formation.members);
        let members = members.filter(|it| !it.rides).map(|it| (it.body, it.errand, it.offset));
        let holdup = |(body, errand, offset): (Entity, Errand, DVec2)| {
            let (shortfall, pose) =
                (self.shortfall(body, errand)?, self.hierarchy.pose(body).ok()?);
            let drawn = pose.in_world(errand.to + shortfall);
            let (normal, length) = (drawn - pose.in_world(errand.to)).normalize_and_length();
            (length > least).then_some(Holdup { body, point: drawn - offset, normal })
        };
        [(leader, errand, DVec2::ZERO)].into_iter().chain(members).filter_map(holdup).collect()
    }

    /// Sends those that hold the group up on toward the pointer, to learn whether they still do.
    /// The leader is at `reached`, and `wished` to be elsewhere.
    pub fn press_on(
        &mut self,
        holdups: &[Holdup],
        [reached, wished]: [DVec2; 2],
    ) -> Result<(), Fault> {
        let slack = TIE * reached.distance(wished);
        for holdup in
            holdups.iter().filter(|it| it.depth(wished) > 0.0 && it.depth(reached) >= -slack)
        {
            let mut pose = self.hierarchy.pose(holdup.body)?;
            pose.shift(-holdup.normal * holdup.depth(wished));
            self.hierarchy.store(holdup.body, pose)?;
        }
        Ok(())
    }

    /// Notes where a leader's group has been sent.
    pub fn note_errands(&mut self, leader: Entity) {
        let errands: Vec<_> = self.formations.members(leader).map(|it| self.errand(it)).collect();
        let members = self.formations.0.get_mut(&leader).into_iter().flat_map(|it| &mut it.members);
        members.zip(errands).for_each(|(member, errand)| member.errand = errand);
    }
}

/// About the nearest place to `wished` that the holdups leave.
pub(crate) fn reachable(holdups: &[Holdup], wished: DVec2) -> DVec2 {
    let clear = |origin: DVec2, it: &Holdup| origin + it.normal * it.depth(origin).max(0.0);
    holdups.iter().chain(holdups).fold(wished, clear)
}
