//! Each shape's way in the world since the last step.
//!
//! One swept shape makes every move count, but it comes near few of them. So a move is only jotted
//! down, and is worked out when somebody asks.

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

use super::pace::Paces;
use super::shapes::{Shapes, take};
use crate::bvh::{Flags, Item};
use crate::math::buffers::{resize, trim};
use crate::query::time_of_impact::motion::{Motion, length};

#[derive(Clone, Copy, Debug, Default)]
struct Trail {
    /// The columns of the frame that the last step saw.
    before: [Vec2; 3],
    way: Way,
}

#[derive(Clone, Copy, Debug, Default)]
enum Way {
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
pub(super) struct Trails {
    /// No point of the shape has come farther than this along either axis. Only a shape that has
    /// changed its frame has a trail. They are apart as building a tree reads them in scattered order.
    drifts: Vec<f32>,
    trails: Vec<Trail>,
    pub paces: Paces,
    /// If not, no shape has a trail.
    pub are_in_use: bool,
}

impl Trail {
    #[inline(always)]
    fn new(before: Affine2, way: Way) -> Self {
        Self { before: [before.matrix2.x_axis, before.matrix2.y_axis, before.translation], way }
    }

    #[inline(always)]
    fn before(&self) -> Affine2 {
        Affine2::from_cols(self.before[0], self.before[1], self.before[2])
    }
}

impl Trails {
    #[inline(always)]
    pub fn drift(&self, id: u32) -> f32 {
        self.drifts.get(id as usize).copied().unwrap_or(0.0)
    }

    #[inline(always)]
    fn trail(&self, id: u32) -> Option<&Trail> {
        (self.drift(id) > 0.0).then(|| &self.trails[id as usize])
    }

    /// The frame that the last step saw, if that is another.
    #[inline]
    pub fn before(&self, id: u32) -> Option<Affine2> {
        self.trail(id).map(Trail::before)
    }

    #[inline]
    pub fn motion(&self, id: u32, shapes: &Shapes) -> Option<Motion> {
        if let Way::WorkedOut(motion) = self.way(id, shapes) { Some(motion) } else { None }
    }

    pub fn has_jumped(&self, id: u32, shapes: &Shapes) -> bool {
        matches!(self.way(id, shapes), Way::Jump)
    }

    /// It is never jotted.
    #[inline]
    fn way(&self, id: u32, shapes: &Shapes) -> Way {
        match self.trail(id).map(|it| (it, it.way)) {
            Some((trail, Way::Jotted { pivot })) => {
                let motion =
                    shapes.frame(id).and_then(|now| Motion::between(trail.before(), now, pivot));
                self.judged(shapes.item(id), motion)
            }
            other => other.map_or(Way::None, |it| it.1),
        }
    }

    fn judged(&self, item: &Item, motion: Option<Motion>) -> Way {
        match motion {
            Some(motion) if self.is_jump(item, motion.stride(&item.obb.quad)) => Way::Jump,
            _ => motion.map_or(Way::None, Way::WorkedOut),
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

    /// This must come before any change to a shape that may have a trail.
    #[inline(always)]
    pub fn work_out(&mut self, id: u32, shapes: &Shapes) {
        if self.trail(id).is_some() {
            self.set(shapes.item(id), self.way(id, shapes));
        }
    }

    /// Adds a leg to the way of a shape that has just been placed.
    #[inline(always)]
    pub fn extend(&mut self, id: u32, shapes: &Shapes, frames: [Affine2; 2], pivot: Vec2) {
        if self.trail(id).is_some() {
            return self.add_later_leg(id, shapes, frames, pivot);
        }
        self.make_room(id);
        self.rows().jot_down(id as usize, shapes.item(id), frames, pivot);
    }

    #[cold]
    fn add_later_leg(&mut self, id: u32, shapes: &Shapes, [from, to]: [Affine2; 2], pivot: Vec2) {
        let whole = match self.motion(id, shapes) {
            Some(earlier) => {
                Some(Motion::between(from, to, pivot).map_or(earlier, |it| earlier.then(&it)))
            }
            None => Motion::between(self.trails[id as usize].before(), to, pivot),
        };
        self.set(shapes.item(id), self.judged(shapes.item(id), whole));
    }

    /// Gives a shape another way than its frames tell. Movers still go by those, so its drift stays.
    pub fn replace(&mut self, item: &Item, motion: Option<Motion>, shapes: &Shapes) {
        let (id, drift) = (item.id(), self.drift(item.id()));
        if drift > 0.0 && !self.has_jumped(id, shapes) {
            self.set(item, self.judged(item, motion));
            self.drifts[id as usize] = self.drift(id).max(drift);
        }
    }

    /// For a shape that has slid from one frame to another. Its way so far goes along, and must have
    /// been worked out.
    pub fn shift(&mut self, item: &Item, [from, to]: [Affine2; 2]) {
        let id = item.id();
        match self.trail(id).map(|it| it.way) {
            Some(Way::WorkedOut(motion)) => {
                self.set(item, Way::WorkedOut(motion.moved(to.translation - from.translation)));
            }
            Some(_) => {}
            None => {
                self.make_room(id);
                self.trails[id as usize] = Trail::new(from, Way::None);
                self.set(item, Way::None);
            }
        }
    }

    #[inline(always)]
    fn make_room(&mut self, id: u32) {
        if id as usize >= self.drifts.len() {
            resize(&mut self.drifts, id as usize + 1);
            resize(&mut self.trails, id as usize + 1);
        }
        self.are_in_use = true;
    }

    /// For a shape that has a trail.
    fn set(&mut self, item: &Item, way: Way) {
        let drift =
            if let Way::WorkedOut(it) = way { it.drift(&item.obb) } else { f32::MIN_POSITIVE };
        (self.drifts[item.id() as usize], self.trails[item.id() as usize].way) = (drift, way);
    }

    #[inline]
    pub fn forget(&mut self, id: u32) {
        if let Some(drift) = self.drifts.get_mut(id as usize) {
            *drift = 0.0;
        }
    }

    /// Of each trail, only its pace is left. No shape but the `moving` ones has one.
    pub fn end_step(&mut self, moving: &[u32], shapes: &Shapes) {
        for &id in if core::mem::take(&mut self.are_in_use) { moving } else { &[] } {
            if let Some((before, now)) = self.before(id).zip(shapes.frame(id)) {
                let item = shapes.item(id);
                let stride = Motion::stride_between(before, now, &item.obb.quad);
                self.paces.note(id, stride, self.is_jump(item, stride));
            }
            self.forget(id);
        }
        self.paces.clock.tick();
    }

    /// Whoever jots down a move there must set [`Self::are_in_use`].
    #[inline(always)]
    pub fn rows(&mut self) -> TrailRows<'_> {
        TrailRows { drifts: &mut self.drifts, trails: &mut self.trails, paces: Some(&self.paces) }
    }

    /// Keeps room for this many ids at most. No shape may have a trail.
    pub fn trim(&mut self, ids: usize) {
        self.drifts.truncate(ids);
        self.trails.truncate(ids);
        trim(&mut self.drifts);
        trim(&mut self.trails);
    }
}

/// The trails of a range of ids, for a thread. It may end early.
#[derive(Default)]
pub(super) struct TrailRows<'a> {
    drifts: &'a mut [f32],
    trails: &'a mut [Trail],
    /// These are whole.
    paces: Option<&'a Paces>,
}

impl TrailRows<'_> {
    /// Splits off the first `len` ids.
    pub fn take(&mut self, len: usize) -> Self {
        let (drifts, trails) = (take(&mut self.drifts, len), take(&mut self.trails, len));
        Self { drifts, trails, paces: self.paces }
    }

    #[inline(always)]
    pub fn is_blank(&self, index: usize) -> bool {
        self.drifts.get(index) == Some(&0.0)
    }

    /// The row must be blank.
    #[inline(always)]
    pub fn jot_down(&mut self, index: usize, item: &Item, frames: [Affine2; 2], pivot: Vec2) {
        let longest = || self.paces.map_or(0.0, |it| it.longest_move(item.id()));
        self.drifts[index] = Motion::drift_between(frames, pivot, &item.obb, longest);
        self.trails[index] = Trail::new(frames[0], Way::Jotted { pivot });
    }
}
