//! Each shape's way in the world since the last step.
//!
//! One swept shape makes every move count, but it comes near few of them. So a move is only jotted
//! down, and is worked out when somebody asks.

use alloc::vec::Vec;

use glam::{Affine2, Vec2};

use super::motion::Motion;
use super::shapes::{Shapes, take};
use crate::buffers::{resize, trim};
use crate::index::Item;

#[derive(Clone, Copy, Debug)]
enum Trail {
    /// A single move, from the frame with these columns to where the shape is.
    Jotted {
        before: [Vec2; 3],
        pivot: Vec2,
    },
    WorkedOut(Motion),
}

impl Default for Trail {
    fn default() -> Self {
        Self::Jotted { before: [Vec2::ZERO; 3], pivot: Vec2::ZERO }
    }
}

/// By id.
#[derive(Debug, Default)]
pub(super) struct Trails {
    /// No point of the shape has come farther than this along either axis. Only a shape that has
    /// come some way has a trail. They are apart as building a tree reads them in scattered order.
    drifts: Vec<f32>,
    trails: Vec<Trail>,
    /// If not, no shape has a trail.
    pub are_in_use: bool,
}

impl Trails {
    #[inline(always)]
    pub fn drift(&self, id: u32) -> f32 {
        self.drifts.get(id as usize).copied().unwrap_or(0.0)
    }

    #[inline(always)]
    pub fn has_trail(&self, id: u32) -> bool {
        self.drift(id) > 0.0
    }

    #[inline]
    pub fn motion(&self, item: &Item, shapes: &Shapes) -> Option<Motion> {
        match *self.has_trail(item.id()).then(|| &self.trails[item.id() as usize])? {
            Trail::Jotted { before: [x, y, origin], pivot } => {
                let before = Affine2::from_cols(x, y, origin);
                Motion::between(before, shapes.frame(item.id())?, pivot)?.if_followed(item)
            }
            Trail::WorkedOut(motion) => Some(motion),
        }
    }

    /// This must come before any change to a shape that may have a trail.
    #[inline(always)]
    pub fn work_out(&mut self, id: u32, shapes: &Shapes) {
        if self.has_trail(id) {
            let item = &shapes.items()[id as usize];
            self.set(item, self.motion(item, shapes));
        }
    }

    /// Adds a leg to the way of a shape that has just been placed.
    #[inline(always)]
    pub fn extend(&mut self, id: u32, shapes: &Shapes, frames: [Affine2; 2], pivot: Vec2) {
        let item = &shapes.items()[id as usize];
        if self.has_trail(id) {
            return self.add_later_leg(item, shapes, frames, pivot);
        }
        if id as usize >= self.drifts.len() {
            resize(&mut self.drifts, id as usize + 1);
            resize(&mut self.trails, id as usize + 1);
        }
        self.are_in_use = true;
        self.rows().jot_down(id as usize, item, frames, pivot);
    }

    #[cold]
    fn add_later_leg(&mut self, item: &Item, shapes: &Shapes, frames: [Affine2; 2], pivot: Vec2) {
        let (earlier, leg) =
            (self.motion(item, shapes), Motion::between(frames[0], frames[1], pivot));
        let whole = earlier.zip(leg).map(|(earlier, leg)| earlier.then(&leg).if_followed(item));
        self.set(item, whole.unwrap_or(earlier));
    }

    /// For a shape that has a trail.
    fn set(&mut self, item: &Item, motion: Option<Motion>) {
        let Some(motion) = motion else { return self.forget(item.id()) };
        self.drifts[item.id() as usize] = motion.drift(&item.obb);
        self.trails[item.id() as usize] = Trail::WorkedOut(motion);
    }

    #[inline]
    pub fn forget(&mut self, id: u32) {
        if let Some(drift) = self.drifts.get_mut(id as usize) {
            *drift = 0.0;
        }
    }

    /// No shape but these has a trail.
    pub fn forget_all(&mut self, moving: &[u32]) {
        if core::mem::take(&mut self.are_in_use) {
            moving.iter().for_each(|&id| self.forget(id));
        }
    }

    /// Whoever jots down a move there must set [`Self::are_in_use`].
    #[inline(always)]
    pub fn rows(&mut self) -> TrailRows<'_> {
        TrailRows { drifts: &mut self.drifts, trails: &mut self.trails }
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
}

impl TrailRows<'_> {
    /// Splits off the first `len` ids.
    pub fn take(&mut self, len: usize) -> Self {
        Self { drifts: take(&mut self.drifts, len), trails: take(&mut self.trails, len) }
    }

    #[inline(always)]
    pub fn is_blank(&self, index: usize) -> bool {
        self.drifts.get(index) == Some(&0.0)
    }

    /// The row must be blank.
    #[inline(always)]
    pub fn jot_down(&mut self, index: usize, item: &Item, frames: [Affine2; 2], pivot: Vec2) {
        let Affine2 { matrix2, translation } = frames[0];
        self.drifts[index] = Motion::drift_between(frames, pivot, &item.obb);
        self.trails[index] =
            Trail::Jotted { before: [matrix2.x_axis, matrix2.y_axis, translation], pivot };
    }
}
