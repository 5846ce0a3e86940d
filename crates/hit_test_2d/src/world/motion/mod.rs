//! How shapes have moved since the last step. It is kept only while any shape is swept or slides.

pub(super) mod formers;
pub(super) mod frames;
pub(super) mod pace;
pub(super) mod previous;
pub(super) mod routes;

use glam::Vec2;

use super::colliders::Colliders;
use crate::bvh::{Flags, Item, SweptBounds};
use crate::query::Sweep;
use crate::query::time_of_impact::motion::{Motion, is_mirrored};
use crate::{Bounds, ROUNDING};
use formers::Formers;
use frames::{FrameMotion, Frames, ReferenceFrame};
use previous::PreviousPoses;
use routes::Routes;

/// Those of two colliders, of which at least one has moved.
pub(super) struct PairMotions {
    pub each: [Option<Motion>; 2],
    /// If the two share a reference frame, their motions are as seen from it, and this is its own.
    pub frame: Option<Motion>,
    /// If not, they are tested on the way only because one has slid.
    pub is_swept: bool,
}

impl PairMotions {
    #[inline]
    pub fn sweeps(&self) -> [Sweep; 2] {
        let sweep = |index: usize| self.each[index].as_ref().map(Motion::sweep).unwrap_or_default();
        [sweep(0), sweep(1)]
    }
}

#[derive(Debug, Default)]
pub(super) struct Motions {
    pub previous: PreviousPoses,
    pub routes: Routes,
    pub formers: Formers,
    pub frames: Frames,
    swept_count: usize,
    /// Whether a swept shape may yet be inserted before the next step.
    expects_sweeps: bool,
    /// Whether any step was, since the last trim.
    was_followed: bool,
}

impl Motions {
    /// Whether moves are noted down.
    #[inline(always)]
    pub fn are_followed(&self) -> bool {
        self.has_swept() || self.expects_sweeps || self.previous.are_in_use
    }

    #[inline(always)]
    pub fn has_swept(&self) -> bool {
        self.swept_count > 0
    }

    /// If not, no shape has moved.
    pub fn may_have_any(&self) -> bool {
        self.previous.are_in_use || !self.frames.is_empty() || self.formers.walls != 0
    }

    pub fn expect_sweeps(&mut self) {
        self.expects_sweeps = true;
    }

    pub fn count_swept(&mut self, was_swept: bool, is_swept: bool) {
        self.swept_count = self.swept_count + usize::from(is_swept) - usize::from(was_swept);
    }

    pub fn forget(&mut self, id: u32) {
        self.forget_motion(id);
        self.previous.paces.set(id, None);
        self.frames.attach(id, None);
    }

    pub fn forget_motion(&mut self, id: u32) {
        self.previous.forget(id);
        self.routes.forget(id);
        self.formers.forget(id);
    }

    #[inline]
    pub fn attach(&mut self, id: u32, frame: ReferenceFrame, colliders: &Colliders) {
        self.frames.attach(id, Some(frame));
        if self.frames.get(frame).is_some_and(FrameMotion::is_mirrored) {
            self.follow_flip(id, colliders);
        }
    }

    /// A flip takes no time, so what it throws to the other side has only come along with what flipped.
    /// That is not so for one that has itself come from farther away than it now is from the flip.
    #[cold]
    fn follow_flip(&mut self, id: u32, colliders: &Colliders) -> Option<()> {
        let (item, own_before) = (colliders.item(id), self.previous.before(id)?);
        let flip @ &FrameMotion { before, now, .. } = self.frames.flipped(id)?;
        let [thrown, there] =
            [now * before.inverse() * own_before, colliders.pose(id)?].map(|it| it.translation);
        (thrown.distance(there) <= there.distance(now.translation))
            .then(|| self.previous.replace(item, flip.motion(), colliders))
    }

    /// A box around a shape's motion in the world, and as seen from each of its reference frames.
    #[inline]
    pub fn bounds(&self, id: u32, colliders: &Colliders) -> Bounds {
        let item = colliders.item(id);
        let obb = &item.obb.quad;
        let motions = self.previous.motion(id, colliders).into_iter().chain(self.on_frames(item));
        let all = motions.fold(obb.bounds(), |all, it| all.union(it.bounds(obb)));
        let all = all.grown(self.formers.excess(id, colliders).unwrap_or(0.0));
        self.routes
            .extent(id)
            .map_or(all, |(offset, detour)| all.union(all.moved(-offset)).grown(detour))
    }

    /// It holds the same motions, and is tight for a swept shape.
    #[inline(always)]
    pub fn swept_bounds(&self, item: &Item, colliders: &Colliders) -> SweptBounds {
        let (id, end) = (item.id(), item.obb.quad.bounds());
        let mut all = SweptBounds { start: end.grown(self.previous.drift(id)), end };
        if item.flags().has(Flags::SWEPT) {
            all = self.previous.motion(id, colliders).map_or(all, |it| it.swept_bounds(&item.obb));
        }
        if !self.frames.is_empty() && self.frames.of(id).next().is_some() {
            // Seen from its own reference frame, it rests.
            all.start = all.start.union(end);
            all = self
                .on_frames(colliders.item(id))
                .fold(all, |all, it| all.union(it.swept_bounds(&item.obb)));
        }
        all.start = self
            .formers
            .excess(id, colliders)
            .map_or(all.start, |it| all.start.union(end).grown(it));
        if self.routes.any_is_sought
            && let Some((offset, detour)) = self.routes.extent(id)
        {
            let margin =
                detour + 4.0 * (item.obb.tolerance + ROUNDING * offset.abs().max_element());
            all = SweptBounds {
                start: all.start.moved(-offset).grown(margin),
                end: all.end.grown(margin),
            };
        }
        all
    }

    /// `None` if they are to be tested only where they end: neither has moved but for being carried
    /// together, or one has slid among walls of which the other is one.
    #[inline]
    pub fn of_pair(&self, ids @ [a, b]: [u32; 2], colliders: &Colliders) -> Option<PairMotions> {
        let (items, routes) = (ids.map(|id| colliders.item(id)), ids.map(|id| self.routes.of(id)));
        let is_swept = (items[0].flags() | items[1].flags()).has(Flags::SWEPT);
        let is_wall_of =
            |wall, mover| colliders.layers(wall).memberships & self.routes.walls(mover) != 0;
        if !is_swept && routes[0] == routes[1] || is_wall_of(a, b) || is_wall_of(b, a) {
            return None;
        }
        let shared = self.frames.shared_by(ids);
        let motion = |item: &Item| match shared {
            _ if !is_swept && self.is_mirrored(item.id(), colliders) => None,
            Some(frame) => self.seen_from(frame, item),
            None => self.previous.motion(item.id(), colliders),
        };
        let motions = [motion(items[0]), motion(items[1])];
        (motions.iter().any(Option::is_some) || routes[0] != routes[1]).then(|| {
            let frame = shared.and_then(|it| self.frames.get(it)?.motion());
            PairMotions { each: motions, frame, is_swept }
        })
    }

    fn is_mirrored(&self, id: u32, colliders: &Colliders) -> bool {
        let poses = self.previous.before(id).zip(colliders.pose(id));
        poses.is_some_and(|(before, now)| is_mirrored(&before, &now))
    }

    /// Ends the step. No shape but the `moving` ones has moved.
    pub fn end(&mut self, moving: &[u32], colliders: &Colliders) {
        self.previous.end_step(moving, colliders);
        self.routes.clear(moving);
        self.formers.clear();
        self.frames.clear(moving);
        self.was_followed |= self.are_followed();
        self.expects_sweeps = false;
    }

    /// Tells of each shape that loses its pace.
    pub fn trim(&mut self, ids: usize, lost_pace: impl FnMut(u32)) {
        let followed = if core::mem::take(&mut self.was_followed) { ids } else { 0 };
        self.previous.trim(followed);
        self.previous.paces.trim(followed, lost_pace);
        self.routes.trim();
        self.formers.trim();
        self.frames.trim();
    }

    #[inline]
    fn on_frames(&self, item: &Item) -> impl Iterator<Item = Motion> {
        self.frames.of(item.id()).skip(1).filter_map(|frame| self.seen_from(frame, item))
    }

    fn seen_from(&self, frame: ReferenceFrame, item: &Item) -> Option<Motion> {
        let slid = self.routes.extent(item.id()).map_or(Vec2::ZERO, |it| it.0);
        let motion = self.frames.seen_from(frame, item.id())?.moved(slid);
        (!self.previous.is_jump(item, motion.stride(&item.obb.quad))).then_some(motion)
    }
}
