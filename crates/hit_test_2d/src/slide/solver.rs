//! One mover's step: how far it has got, and how its time is spent.

use alloc::vec::Vec;

use glam::DVec2;

use super::Slide;
use super::footing::Tread;
use super::hit::Hit;
use super::mover::Mover;
use super::outcome::{Past, Waypoint};
use super::walls::{WallSearch, Walls};
use crate::order::Rank;
use crate::query::Impact;

/// A wall within this many gaps is right beside it.
pub(super) const REACH: f64 = 3.0;

/// Bounds the time of any move. The last few legs are made as long as it takes.
const MOST_LEGS: u32 = 512;
const LONG_LEGS: u32 = 64;

/// One that is crushed to less than this share of its size cannot move, or it would get through any crack.
pub(super) const LEAST_MOVING_SCALE: f64 = 0.5;

/// How far a mover's step has got.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    pub offset: DVec2,
    /// Where there is too little room, it is taken to be smaller, about its anchor.
    pub scale: f64,
    /// The part of the offset that pushes made, as against being carried.
    pub pushed: DVec2,
    /// Whether it has had to give way to anything.
    pub is_disturbed: bool,
    /// Whether a wall has closed right over it. It is crushed then, though it may have room again.
    pub is_run_over: bool,
    /// Whether another mover has pushed it along the ground, and whether it has slipped past a corner.
    pub is_shoved: bool,
    pub has_slipped: bool,
    /// For its [`Past`].
    pub run: [f32; 2],
    pub is_wedged: bool,
    pub slide: Slide,
}

impl Default for Progress {
    fn default() -> Self {
        let (offset, slide) = (DVec2::ZERO, Slide::default());
        Self {
            offset,
            scale: 1.0,
            pushed: offset,
            is_disturbed: false,
            is_run_over: false,
            is_shoved: false,
            has_slipped: false,
            run: [0.0; 2],
            is_wedged: false,
            slide,
        }
    }
}

impl Progress {
    #[inline]
    pub fn finish(self, mover: &Mover, is_heaped: bool) -> Slide {
        let past = Past {
            run: self.run,
            is_wedged: self.is_wedged,
            is_heaped,
            ..mover.past_at(self.offset)
        };
        Slide {
            offset: self.offset.as_vec2(),
            up: mover.up.map(|up| up.as_vec2()),
            past: (!mover.parts.is_empty()).then_some(past),
            is_crushed: self.slide.is_crushed || is_heaped,
            ..self.slide
        }
    }
}

pub(super) struct Solver<'s, 'a> {
    pub mover: &'s Mover<'s>,
    pub walls: Walls<'s, 'a>,
    /// Settles ties between walls, so that the order in which they are found does not matter.
    pub rank: &'s dyn Fn(u32) -> Rank,
    pub now: Progress,
    /// The share of its own move that is still to be made.
    pub time_left: f64,
    legs_left: u32,
    /// What it stood on last, unless it has been in the air since.
    pub tread: Option<Tread>,
}

pub(crate) fn solve(mover: &Mover, rank: &dyn Fn(u32) -> Rank, search: WallSearch) -> Slide {
    let mut solver = Solver::new(mover, rank, search, Progress::default());
    solver.give_way(&mover.change());
    solver.make_own_move();
    solver.now.finish(mover, false)
}

impl<'s, 'a> Solver<'s, 'a> {
    #[inline]
    pub fn new(
        mover: &'s Mover<'s>,
        rank: &'s dyn Fn(u32) -> Rank,
        search: WallSearch<'s, 'a>,
        now: Progress,
    ) -> Self {
        let (way, start) = (mover.wish.clamp_length_max(2.0 * mover.size), now.offset);
        let [from, to] = [start, start + way].map(|it| mover.bounds.moved(it.as_vec2()));
        // On the ground it may go up or down as far as across.
        let climb = if mover.step.floor.is_some() { way.abs().max_element() as f32 } else { 0.0 };
        let walls = Walls::new(search, from.union(to).grown(1.5 * mover.nearness() + climb));
        Self { mover, walls, rank, now, time_left: 1.0, legs_left: MOST_LEGS, tread: None }
    }

    pub fn make_own_move(&mut self) {
        let (start, wish) = (self.now.offset, self.unmet_wish());
        match self.mover.step.bounce {
            _ if self.mover.parts.is_empty() => self.now.offset += wish,
            Some(keeps) => self.bounce(wish, keeps),
            None => self.go(wish),
        }
        let Progress { offset, slide, .. } = &mut self.now;
        // What had moved it before is spread over the whole step.
        slide.path.iter_mut().for_each(|it| it.offset -= start.as_vec2() * (1.0 - it.time));
        let (end, gap) = (offset.as_vec2(), self.mover.least_gap() as f32);
        if slide.path.iter().all(|it| it.offset.abs_diff_eq(end * it.time, gap)) {
            slide.path = Vec::new();
        }
    }

    /// Slides or walks.
    #[inline]
    pub fn go(&mut self, wish: DVec2) {
        match self.mover.up {
            Some(up) => self.move_with_up(wish, up),
            None => _ = self.glide(wish, false),
        }
    }

    /// A push toward where it wishes to be has done that much of its move.
    fn unmet_wish(&self) -> DVec2 {
        let (wish, (way, length)) = (self.mover.wish, self.now.pushed.normalize_and_length());
        let ahead = wish.dot(way);
        if self.now.scale < LEAST_MOVING_SCALE {
            DVec2::ZERO
        } else if length == 0.0 || ahead <= 0.0 {
            wish
        } else {
            wish - way
                * if ahead < length + REACH * self.mover.least_gap() { ahead } else { length }
        }
    }

    /// How far a move would take it.
    pub fn try_glide(&mut self, wish: DVec2) -> DVec2 {
        let before = (self.now.clone(), self.time_left, self.legs_left);
        (self.time_left, self.legs_left) = (1.0, LONG_LEGS);
        self.glide(wish, false);
        let moved = self.now.offset - before.0.offset;
        (self.now, self.time_left, self.legs_left) = before;
        moved
    }

    /// Whether it has time for another leg of its move.
    pub fn begin_leg(&mut self) -> bool {
        self.legs_left = self.legs_left.saturating_sub(1);
        self.time_left > 0.0 && self.legs_left > 0
    }

    pub fn spend(&mut self, time: f64) {
        self.time_left = (self.time_left - time).max(0.0);
        if self.time_left > 0.0 && time > 0.0 {
            let (time, offset) = ((1.0 - self.time_left) as f32, self.now.offset.as_vec2());
            self.now.slide.path.push(Waypoint { time, offset });
        }
    }

    /// How far it goes along a surface before it looks again: as far as that is known to be straight,
    /// and then a little more. On a mask that is one `hop`. `way` is that of the whole step.
    pub fn stride(&self, guide: &Hit, way: DVec2, hop: f64) -> [f64; 2] {
        let Impact { normal, run, radius, .. } = guide.impact;
        let (at, size) = (self.now.offset.dot(normal.perp()), self.mover.size);
        // Met head on, a curve turns the move aside ever faster.
        let slant = way.length() / self.mover.wish.length().max(way.length());
        let curve = (radius * (slant / 8.0).max(1.0 / 256.0)).min(self.mover.girth / 6.0);
        let [straight, more] = match way.dot(normal.perp()) > 0.0 {
            _ if guide.roughness > 0.0 => [0.0, hop.max(size / 32.0)],
            true => [run[1] - at, curve],
            false => [at - run[0], curve],
        };
        let hurry = match self.legs_left < LONG_LEGS {
            true => 4.0 * self.time_left * way.length() / f64::from(self.legs_left),
            false => 0.0,
        };
        [straight.max(0.0), more.max(2.0 * guide.gap).max(hurry)]
    }

    /// The height of the mover's lowest point, for any way up.
    pub fn foot(&self, up: DVec2) -> f64 {
        let lowest = self.mover.parts.iter().map(|it| it.lowest(up)).fold(f64::INFINITY, f64::min);
        let anchor = self.mover.anchor.dot(up);
        anchor + (lowest - anchor) * self.now.scale + self.now.offset.dot(up)
    }
}
