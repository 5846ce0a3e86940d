//! Where each collider was in the last step, and how it has come from there.
//!
//! One swept shape makes every move count, but it comes near few of them. So a move is only jotted
//! down, and is worked out when somebody asks.

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

use super::pace::Paces;
use crate::bvh::{Flags, Item};
use crate::math::buffers::{resize, take, trim};
use crate::query::time_of_impact::motion::{Motion, length};
use crate::world::colliders::Colliders;
use crate::world::colliders::record::PackedPose;

#[derive(Clone, Copy, Debug, Default)]
struct Previous {
    /// The pose that the last step saw.
    before: PackedPose,
    since: Move,
}

#[derive(Clone, Copy, Debug, Default)]
enum Move {
    /// A single move, from there to where the shape is.
    Jotted {
        pivot: Vec2,
    },
    WorkedOut(Motion),
    Jump,
    #[default]
    None,
}

/// By id.
#[derive(Debug, Default)]
pub(crate) struct PreviousPoses {
    /// No point of the shape has come farther than this along either axis. Only a shape that has
    /// changed its pose has a previous pose. The drifts are kept apart, as building a tree reads them in scattered order.
    drifts: Vec<f32>,
    all: Vec<Previous>,
    pub paces: Paces,
    /// If not, no shape has a previous pose.
    pub are_in_use: bool,
}

impl Previous {
    #[inline(always)]
    fn new(before: Affine2, since: Move) -> Self {
        Self { before: PackedPose::new(before), since }
    }

    #[inline(always)]
    fn before(&self) -> Affine2 {
        self.before.get()
    }
}

impl PreviousPoses {
    #[inline(always)]
    pub fn drift(&self, id: u32) -> f32 {
        self.drifts.get(id as usize).copied().unwrap_or(0.0)
    }

    #[inline(always)]
    fn get(&self, id: u32) -> Option<&Previous> {
        (self.drift(id) > 0.0).then(|| &self.all[id as usize])
    }

    /// The pose that the last step saw, if that is another.
    #[inline]
    pub fn before(&self, id: u32) -> Option<Affine2> {
        self.get(id).map(Previous::before)
    }

    #[inline]
    pub fn motion(&self, id: u32, colliders: &Colliders) -> Option<Motion> {
        if let Move::WorkedOut(motion) = self.worked_out(id, colliders) {
            Some(motion)
        } else {
            None
        }
    }

    pub fn has_jumped(&self, id: u32, colliders: &Colliders) -> bool {
        matches!(self.worked_out(id, colliders), Move::Jump)
    }

    /// It is never jotted.
    #[inline]
    fn worked_out(&self, id: u32, colliders: &Colliders) -> Move {
        match self.get(id).map(|it| (it, it.since)) {
            Some((previous, Move::Jotted { pivot })) => {
                let motion = colliders
                    .pose(id)
                    .and_then(|now| Motion::between(previous.before(), now, pivot));
                self.judged(colliders.item(id), motion)
            }
            other => other.map_or(Move::None, |it| it.1),
        }
    }

    fn judged(&self, item: &Item, motion: Option<Motion>) -> Move {
        match motion {
            Some(motion) if self.is_jump(item, motion.stride(&item.obb.quad)) => Move::Jump,
            _ => motion.map_or(Move::None, Move::WorkedOut),
        }
    }

    /// A shape that is not swept is followed too, or a swept one could slip through it as it moves.
    /// Only a move that is longer than the shape, and out of keeping with its pace, is a teleport.
    #[inline]
    pub fn is_jump(&self, item: &Item, stride: Vec2) -> bool {
        !item.flags().has(Flags::SWEPT)
            && stride.length() > length(&item.obb.quad)
            && !self.paces.is_in_keeping(item.id(), stride)
    }

    /// This must come before any change to a shape that may have a previous pose.
    #[inline(always)]
    pub fn work_out(&mut self, id: u32, colliders: &Colliders) {
        if self.get(id).is_some() {
            self.set(colliders.item(id), self.worked_out(id, colliders));
        }
    }

    /// Adds a leg to the motion of a shape that has just been placed.
    #[inline(always)]
    pub fn extend(&mut self, id: u32, colliders: &Colliders, poses: [Affine2; 2], pivot: Vec2) {
        if self.get(id).is_some() {
            return self.add_later_leg(id, colliders, poses, pivot);
        }
        self.make_room(id);
        self.rows().jot_down(id as usize, colliders.item(id), poses, pivot);
    }

    #[cold]
    fn add_later_leg(
        &mut self,
        id: u32,
        colliders: &Colliders,
        [from, to]: [Affine2; 2],
        pivot: Vec2,
    ) {
        let whole = match self.motion(id, colliders) {
            Some(earlier) => {
                Some(Motion::between(from, to, pivot).map_or(earlier, |it| earlier.then(&it)))
            }
            None => Motion::between(self.all[id as usize].before(), to, pivot),
        };
        self.set(colliders.item(id), self.judged(colliders.item(id), whole));
    }

    /// Gives a shape another motion than its poses tell. Movers still go by those, so its drift stays.
    pub fn replace(&mut self, item: &Item, motion: Option<Motion>, colliders: &Colliders) {
        let (id, drift) = (item.id(), self.drift(item.id()));
        if drift > 0.0 && !self.has_jumped(id, colliders) {
            self.set(item, self.judged(item, motion));
            self.drifts[id as usize] = self.drift(id).max(drift);
        }
    }

    /// For a shape that has slid from one pose to another. Its motion so far goes along, and must have
    /// been worked out.
    pub fn shift(&mut self, item: &Item, [from, to]: [Affine2; 2]) {
        let id = item.id();
        match self.get(id).map(|it| it.since) {
            Some(Move::WorkedOut(motion)) => {
                self.set(item, Move::WorkedOut(motion.moved(to.translation - from.translation)));
            }
            Some(_) => {}
            None => {
                self.make_room(id);
                self.all[id as usize] = Previous::new(from, Move::None);
                self.set(item, Move::None);
            }
        }
    }

    #[inline(always)]
    fn make_room(&mut self, id: u32) {
        if id as usize >= self.drifts.len() {
            resize(&mut self.drifts, id as usize + 1);
            resize(&mut self.all, id as usize + 1);
        }
        self.are_in_use = true;
    }

    /// For a shape that has a previous pose.
    fn set(&mut self, item: &Item, since: Move) {
        let drift =
            if let Move::WorkedOut(it) = since { it.drift(&item.obb) } else { f32::MIN_POSITIVE };
        (self.drifts[item.id() as usize], self.all[item.id() as usize].since) = (drift, since);
    }

    #[inline]
    pub fn forget(&mut self, id: u32) {
        if let Some(drift) = self.drifts.get_mut(id as usize) {
            *drift = 0.0;
        }
    }

    /// Of each previous pose, only its pace is left. No shape but the `moving` ones has one.
    pub fn end_step(&mut self, moving: &[u32], colliders: &Colliders) {
        for &id in if core::mem::take(&mut self.are_in_use) { moving } else { &[] } {
            if let Some((before, now)) = self.before(id).zip(colliders.pose(id)) {
                let item = colliders.item(id);
                let stride = Motion::stride_between(before, now, &item.obb.quad);
                self.paces.note(id, stride, self.is_jump(item, stride));
            }
            self.forget(id);
        }
        self.paces.clock.tick();
    }

    /// Whoever jots down a move there must set [`Self::are_in_use`].
    #[inline(always)]
    pub fn rows(&mut self) -> PreviousRows<'_> {
        PreviousRows { drifts: &mut self.drifts, all: &mut self.all, paces: Some(&self.paces) }
    }

    /// Keeps room for this many ids at most. No shape may have a previous pose.
    pub fn trim(&mut self, ids: usize) {
        self.drifts.truncate(ids);
        self.all.truncate(ids);
        trim(&mut self.drifts);
        trim(&mut self.all);
    }
}

/// The previous poses of a range of ids, for a thread. It may end early.
#[derive(Default)]
pub(crate) struct PreviousRows<'a> {
    drifts: &'a mut [f32],
    all: &'a mut [Previous],
    /// These are whole.
    paces: Option<&'a Paces>,
}

impl PreviousRows<'_> {
    /// Splits off the first `len` ids.
    pub fn take(&mut self, len: usize) -> Self {
        let (drifts, all) = (take(&mut self.drifts, len), take(&mut self.all, len));
        Self { drifts, all, paces: self.paces }
    }

    #[inline(always)]
    pub fn is_blank(&self, index: usize) -> bool {
        self.drifts.get(index) == Some(&0.0)
    }

    /// The row must be blank.
    #[inline(always)]
    pub fn jot_down(&mut self, index: usize, item: &Item, poses: [Affine2; 2], pivot: Vec2) {
        if item.flags().has(Flags::SWEPT) {
            // The index is about to ask.
            let motion = Motion::between(poses[0], poses[1], pivot);
            self.drifts[index] = motion.map_or(f32::MIN_POSITIVE, |it| it.drift(&item.obb));
            self.all[index] = Previous::new(poses[0], motion.map_or(Move::None, Move::WorkedOut));
            return;
        }
        let longest = || self.paces.map_or(0.0, |it| it.longest_move(item.id()));
        self.drifts[index] = Motion::drift_between(poses, pivot, &item.obb, longest);
        self.all[index] = Previous::new(poses[0], Move::Jotted { pivot });
    }
}
