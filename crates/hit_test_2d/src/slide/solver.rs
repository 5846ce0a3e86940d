//! One mover's step: its stages, and the casts that they share.

use glam::{DAffine2, DMat2, DVec2};

use super::footing::Tread;
use super::mover::Mover;
use super::outcome::{Past, Waypoint};
use super::walls::{Obstacle, Search, Walls};
use super::{Slide, Surface, Touch};
use crate::detector::Rank;
use crate::narrow::{Approach, Blocked, Body, Ledges, Wanted};
use crate::{Bounds, Part};

/// How deep a mover may get, as a share of the tolerance. The rest is left for rounding its place.
pub(super) const LEEWAY: f64 = 0.5;

/// A wall within this many gaps is right beside it.
pub(super) const REACH: f64 = 3.0;

/// How many pixels a mover rises off a mask to get over its stair steps.
pub(super) const HOP: f64 = 2.5;

/// Bounds the time of any move. The last few legs are made as long as it takes.
const MOST_LEGS: u32 = 512;
const LONG_LEGS: u32 = 64;

/// One that is crushed to less than this share of its size cannot move, or it would get through any crack.
const LEAST_MOVING_SCALE: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub wall: u32,
    pub part: Part,
    pub blocked: Blocked,
    /// That of the surface as the mover takes it: smoothed on a mask, and the top at a step's edge.
    pub normal: DVec2,
    /// How far it must rise off that surface to go along it. On most, 0.
    pub roughness: f64,
    /// The gap that is kept from this wall, and how deep the mover may get.
    pub gap: f64,
    pub leeway: f64,
}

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

pub(crate) fn solve(mover: &Mover, rank: &dyn Fn(u32) -> Rank, search: Search) -> Slide {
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
        search: Search<'s, 'a>,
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
        match self.mover.up {
            _ if self.mover.parts.is_empty() => self.now.offset += wish,
            Some(up) => self.move_with_up(wish, up),
            None => _ = self.glide(wish, false),
        }
        let Progress { offset, slide, .. } = &mut self.now;
        // What had moved it before is spread over the whole step.
        slide.path.iter_mut().for_each(|it| it.offset -= start.as_vec2() * (1.0 - it.time));
        let (end, gap) = (offset.as_vec2(), self.mover.least_gap() as f32);
        if slide.path.iter().all(|it| it.offset.abs_diff_eq(end * it.time, gap)) {
            slide.path.clear();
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
    /// and then a little more. `way` is that of the whole step.
    pub fn stride(&self, guide: &Hit, way: DVec2) -> [f64; 2] {
        let Blocked { normal, run, radius, grain, .. } = guide.blocked;
        let (at, size) = (self.now.offset.dot(normal.perp()), self.mover.size);
        // Met head on, a curve turns the move aside ever faster.
        let slant = way.length() / self.mover.wish.length().max(way.length());
        let curve = (radius * (slant / 8.0).max(1.0 / 256.0)).min(size / 4.0);
        let [straight, more] = match way.dot(normal.perp()) > 0.0 {
            _ if guide.roughness > 0.0 => [0.0, curve.max(4.0 * grain).max(size / 32.0)],
            true => [run[1] - at, curve],
            false => [at - run[0], curve],
        };
        let hurry = match self.legs_left < LONG_LEGS {
            true => 4.0 * self.time_left * way.length() / f64::from(self.legs_left),
            false => 0.0,
        };
        [straight.max(0.0), more.max(2.0 * guide.gap).max(hurry)]
    }

    /// Around the mover on a move.
    pub fn swept_bounds(&self, start: DVec2, motion: DVec2) -> Bounds {
        let [from, to] = [start, start + motion].map(|it| self.mover.bounds.moved(it.as_vec2()));
        from.union(to)
    }

    /// The same, with room for rounding.
    pub fn region(&self, start: DVec2, motion: DVec2) -> Bounds {
        self.swept_bounds(start, motion).grown(16.0 * self.mover.own_tolerance)
    }

    /// Goes as far as is free, and returns that share with what is in the way.
    #[inline]
    pub fn advance(&mut self, motion: DVec2) -> (f64, Option<Hit>) {
        let hit = self.cast(motion);
        // Creeping by less than the gap would never come to rest.
        let worthwhile =
            |it: &Hit| Some(it.blocked.free).filter(|free| free * motion.length() > 0.25 * it.gap);
        let share = hit.as_ref().map_or(1.0, |it| worthwhile(it).unwrap_or(0.0));
        self.now.offset += motion * share;
        (share, hit)
    }

    /// The first wall that blocks a move.
    #[inline]
    pub fn cast(&self, motion: DVec2) -> Option<Hit> {
        self.cast_from(self.now.offset, motion, Wanted::Facing(0.0))
    }

    pub fn cast_from(&self, start: DVec2, motion: DVec2, wanted: Wanted) -> Option<Hit> {
        let (mut first, swept) = (None, self.swept_bounds(start, motion));
        self.walls.for_each(self.region(start, motion), |wall| {
            if self.mover.may_meet(wall, swept) {
                self.keep_first(&mut first, self.cast_at(wall, start, motion, wanted));
            }
        });
        first
    }

    #[inline]
    pub fn keep_first(&self, first: &mut Option<Hit>, hit: Option<Hit>) {
        let rank = |hit: &Hit| (hit.blocked.time, (self.rank)(hit.wall));
        if hit.as_ref().is_some_and(|hit| first.as_ref().is_none_or(|it| rank(hit) < rank(it))) {
            *first = hit;
        }
    }

    pub fn cast_at(
        &self,
        wall: &Obstacle,
        start: DVec2,
        motion: DVec2,
        wanted: Wanted,
    ) -> Option<Hit> {
        let (warp, cast_ray) =
            (self.shrinking(), |from, way, most| self.ray_length(from, way, most));
        self.meet(wall, |part| Approach {
            warp: warp.as_ref(),
            start,
            motion,
            ..self.approach(part, wall, wanted, &cast_ray)
        })
    }

    /// The first meeting of any part with a wall.
    #[inline]
    pub fn meet<'w>(
        &self,
        wall: &Obstacle,
        approach: impl Fn(&Body) -> Approach<'w>,
    ) -> Option<Hit> {
        let mut first = None::<Hit>;
        for body in self.mover.parts {
            let (approach, before) =
                (approach(body), first.as_ref().map_or(f64::INFINITY, |it| it.blocked.time));
            if let Some((blocked, part)) = body.approach(&wall.placed, &approach, before) {
                first = Some(Hit::new(wall, part, blocked, &approach));
            }
        }
        first
    }

    /// With no move yet.
    #[inline]
    pub fn approach<'w>(
        &self,
        part: &Body,
        wall: &Obstacle,
        wanted: Wanted,
        cast_ray: &'w dyn Fn(DVec2, DVec2, f64) -> Option<f64>,
    ) -> Approach<'w> {
        let tolerance = f64::from(part.tolerance(&wall.placed));
        let gap = self.mover.gap.max(tolerance);
        let ledges = Ledges { lip: self.mover.lip + REACH * gap, cast_ray };
        Approach {
            warp: None,
            start: DVec2::ZERO,
            motion: DVec2::ZERO,
            wanted,
            depth: LEEWAY * tolerance,
            gap,
            one_way: wall.one_way,
            ledges: (!self.drops_through(wall)).then_some(ledges),
        }
    }

    #[inline]
    pub fn shrinking(&self) -> Option<[DAffine2; 2]> {
        (self.now.scale < 1.0).then(|| [scaling(self.mover.anchor, self.now.scale); 2])
    }

    /// The distance along a ray to the first wall, and its normal.
    pub fn cast_ray(&self, origin: DVec2, direction: DVec2, length: f64) -> Option<(f64, DVec2)> {
        let ends = [origin, origin + direction * length].map(|it| it.as_vec2());
        let mut first = None::<((f64, Rank), DVec2)>;
        self.walls.for_each(Bounds::of(ends).grown(16.0 * self.mover.own_tolerance), |wall| {
            let hit = wall.placed.cast_ray(origin, direction, length);
            let hit = hit.map(|it| ((it.distance, (self.rank)(wall.id)), it.normal));
            first = hit.filter(|hit| first.is_none_or(|first| hit.0 < first.0)).or(first);
        });
        first.map(|((distance, _), normal)| (distance, normal))
    }

    pub fn ray_length(&self, origin: DVec2, direction: DVec2, length: f64) -> Option<f64> {
        self.cast_ray(origin, direction, length).map(|it| it.0)
    }

    /// The height of the mover's lowest point, for any way up.
    pub fn foot(&self, up: DVec2) -> f64 {
        let lowest = self.mover.parts.iter().map(|it| it.lowest(up)).fold(f64::INFINITY, f64::min);
        let anchor = self.mover.anchor.dot(up);
        anchor + (lowest - anchor) * self.now.scale + self.now.offset.dot(up)
    }

    pub fn surface(&self, hit: &Hit) -> Surface {
        self.surface_facing(hit.normal, hit.blocked.grain)
    }

    pub fn surface_facing(&self, normal: DVec2, grain: f64) -> Surface {
        let flatness = self.mover.flatness;
        // The slope of a mask is told from a few pixels, and is off by up to two degrees.
        let blur = if grain > 0.0 { 0.04 * libm::sqrt(1.0 - flatness * flatness) } else { 0.0 };
        let least = (flatness - blur).max(0.5 * flatness);
        match self.mover.up.map(|up| up.dot(normal)) {
            Some(rise) if rise >= least => Surface::Floor,
            Some(rise) if rise <= -least => Surface::Ceiling,
            _ => Surface::Wall,
        }
    }

    pub fn touch(&self, hit: &Hit) -> Touch {
        Touch {
            wall: hit.wall,
            part: hit.part,
            point: hit.blocked.point.as_vec2(),
            normal: hit.normal.as_vec2(),
            surface: self.surface(hit),
            is_one_way: hit.blocked.is_one_way,
        }
    }

    /// Lists a hit, in place of an earlier one of the same surface.
    pub fn note(&mut self, hit: &Hit) -> Touch {
        let touch = self.touch(hit);
        let touches = &mut self.now.slide.touches;
        match touches.iter_mut().find(|it| it.is_alike(&touch)) {
            Some(known) => *known = touch,
            None => touches.push(touch),
        }
        touch
    }
}

impl Hit {
    #[inline]
    pub fn new(wall: &Obstacle, part: Part, blocked: Blocked, approach: &Approach) -> Self {
        Self {
            wall: wall.id,
            part,
            blocked,
            normal: blocked.smooth.unwrap_or(blocked.normal),
            roughness: blocked.smooth.map_or(0.0, |_| HOP * blocked.grain),
            gap: approach.gap,
            leeway: approach.depth,
        }
    }

    /// Whether it has met a corner or a curve, and no side.
    pub fn is_at_corner(&self) -> bool {
        self.blocked.face[0] == self.blocked.face[1]
    }

    /// The end of the side that it has met which lies farther one way.
    pub fn end_toward(&self, way: DVec2) -> DVec2 {
        let [first, second] = self.blocked.face;
        if (second - first).dot(way) > 0.0 { second } else { first }
    }
}

pub(super) fn scaling(center: DVec2, scale: f64) -> DAffine2 {
    DAffine2::from_mat2_translation(DMat2::IDENTITY * scale, center * (1.0 - scale))
}
