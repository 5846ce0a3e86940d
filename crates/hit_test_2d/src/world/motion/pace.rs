//! Tells a long move from a teleport, by how the shape has moved of late.

use alloc::vec::Vec;

use glam::Vec2;

use crate::math::buffers::{resize, trim};

/// A move may be this many times as long as the last, in a step that is no longer.
const MOST_SPURT: f32 = 4.0;

/// For how many steps a pace is remembered. Things that move at a fixed rate rest in between, where
/// there is a step in every pose.
const MEMORY: u64 = 8;

/// A jump that is repeated within this angle's cosine is a pace.
const SAME_WAY: f32 = 0.5;

/// A step that is shorter than this, in seconds, says nothing of how long the next should be.
const SHORTEST_STEP: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pace {
    /// The step in which it last moved, or 0.
    step: u32,
    /// The length of its last move that was no jump, and any jump since.
    steady: f32,
    jump: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    steps: u64,
    /// Of the last step and the coming one, in seconds.
    durations: [f32; 2],
}

/// By id.
#[derive(Debug, Default)]
pub(crate) struct Paces {
    all: Vec<Pace>,
    pub clock: Clock,
}

impl Clock {
    pub fn set_duration(&mut self, seconds: f32) {
        self.durations[1] = if seconds.is_finite() { seconds } else { 0.0 };
    }

    pub fn tick(&mut self) {
        (self.steps, self.durations[0]) = (self.steps + 1, self.durations[1]);
    }

    /// It is never 0.
    fn stamp(&self) -> u32 {
        (self.steps % u64::from(u32::MAX)) as u32 + 1
    }

    fn spurt(&self) -> f32 {
        MOST_SPURT * (self.durations[1] / self.durations[0].max(SHORTEST_STEP)).max(1.0)
    }
}

impl Paces {
    pub fn get(&self, id: u32) -> Option<Pace> {
        self.all.get(id as usize).copied().filter(|it| it.step != 0)
    }

    pub fn set(&mut self, id: u32, pace: Option<Pace>) {
        if pace.is_some() && id as usize >= self.all.len() {
            resize(&mut self.all, id as usize + 1);
        }
        if let Some(own) = self.all.get_mut(id as usize) {
            *own = pace.unwrap_or_default();
        }
    }

    /// No longer move is in keeping with the shape's pace.
    #[cold]
    pub fn longest_move(&self, id: u32) -> f32 {
        let Pace { steady, jump, .. } = self.recent(id);
        self.clock.spurt() * steady.max(jump.length())
    }

    pub fn is_in_keeping(&self, id: u32, stride: Vec2) -> bool {
        let (Pace { steady, jump, .. }, spurt) = (self.recent(id), self.clock.spurt());
        let (length, jumped) = (stride.length(), jump.length());
        length <= spurt * steady
            || length <= spurt * jumped && stride.dot(jump) >= SAME_WAY * length * jumped
    }

    #[inline]
    pub fn note(&mut self, id: u32, stride: Vec2, is_jump: bool) {
        let (steady, jump) = match is_jump {
            true => (self.recent(id).steady, stride),
            false => (stride.length(), Vec2::ZERO),
        };
        self.set(id, Some(Pace { step: self.clock.stamp(), steady, jump }));
    }

    /// Keeps room for this many ids at most, and tells of each that loses its pace.
    pub fn trim(&mut self, ids: usize, lost: impl FnMut(u32)) {
        (ids as u32..self.all.len() as u32).filter(|&id| self.get(id).is_some()).for_each(lost);
        self.all.truncate(ids);
        trim(&mut self.all);
    }

    fn recent(&self, id: u32) -> Pace {
        let is_recent = |it: &Pace| u64::from(self.clock.stamp().wrapping_sub(it.step)) <= MEMORY;
        self.get(id).filter(is_recent).unwrap_or_default()
    }
}
