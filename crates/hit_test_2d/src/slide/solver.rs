//! One mover's step: its stages, and the casts that they share.

use alloc::vec::Vec;

use glam::{Affine2, DVec2, Vec2};

use super::{Slide, Step, Surface, Touch};
use crate::detector::Rank;
use crate::narrow::{Approach, Blocked, Body, Path, Placed};
use crate::{Bounds, MAX_COORDINATE};

/// The gap that a mover keeps from a wall, as a share of its size. It lets the mover pass over the
/// seams between walls that are not quite flush.
const GAP: f64 = 1e-3;

/// How deep a mover may get, as a share of the tolerance. The rest is left for rounding its place.
pub(super) const LEEWAY: f32 = 0.5;

const STEEPEST: f32 = 89_f32.to_radians();

/// A floor may be this much steeper than the limit, in radians, so that one right at it counts.
const SLOPE_SLACK: f64 = 1e-3;

/// A wall, as it is found near the mover.
pub(crate) struct Obstacle<'a> {
    pub id: u32,
    pub placed: Placed<'a>,
    /// Around its whole way.
    pub bounds: Bounds,
    /// The unit vector toward its solid side.
    pub one_way: Option<DVec2>,
    pub path: Option<Path>,
    /// Whether it has the mover's drift too. Its path is then as seen from the mover.
    pub drifts_along: bool,
    pub pushes: bool,
}

impl Obstacle<'_> {
    /// The normal of the side that faces one way in a shape's own space.
    pub fn facing(transform: Affine2, way: Vec2) -> DVec2 {
        let (axes, way) = (transform.as_daffine2().matrix2, way.as_dvec2());
        let across = (axes * way.perp()).perp();
        (across * across.dot(axes * way).signum()).normalize_or((axes * way).normalize_or(DVec2::Y))
    }
}

/// Visits at least the walls that are in a region, or have passed through it.
pub(crate) type Search<'s, 'a> = &'s dyn Fn(Bounds, &mut dyn FnMut(Obstacle<'a>));

/// Most casts of a step stay within one small region, whose walls are found once.
pub(super) struct Walls<'s, 'a> {
    search: Search<'s, 'a>,
    region: Bounds,
    near: Vec<Obstacle<'a>>,
}

impl<'s, 'a> Walls<'s, 'a> {
    fn new(search: Search<'s, 'a>, region: Bounds) -> Self {
        let mut near = Vec::new();
        search(region, &mut |wall| near.push(wall));
        Self { search, region, near }
    }

    #[inline]
    pub fn for_each(&self, region: Bounds, mut visit: impl FnMut(&Obstacle)) {
        // What else a search offers depends on the index, and results must not.
        let mut offer = |wall: &Obstacle| {
            if wall.bounds.overlaps(region) {
                visit(wall);
            }
        };
        if self.region.union(region) == self.region {
            self.near.iter().for_each(offer);
        } else {
            (self.search)(region, &mut |wall| offer(&wall));
        }
    }

    /// What `ask` says of one wall, if that is in the region.
    pub fn ask<T>(
        &self,
        id: u32,
        region: Bounds,
        ask: impl Fn(&Obstacle) -> Option<T>,
    ) -> Option<T> {
        let mut answer = None;
        self.for_each(region, |wall| {
            if wall.id == id {
                answer = ask(wall);
            }
        });
        answer
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub wall: u32,
    pub blocked: Blocked,
    /// The gap that is kept from this wall.
    pub gap: f64,
}

pub(super) struct Solver<'s, 'a> {
    pub parts: &'s [Body<'s>],
    pub step: &'s Step,
    pub walls: Walls<'s, 'a>,
    /// Settles ties between walls, so that the order in which they are found does not matter.
    pub rank: &'s dyn Fn(u32) -> Rank,
    /// Around the parts, where they were placed.
    pub bounds: Bounds,
    pub offset: DVec2,
    pub up: Option<DVec2>,
    /// The least upward share of a floor's normal.
    pub flatness: f64,
    pub leeway: f32,
    pub gap: f64,
    pub slide: Slide,
}

pub(crate) fn solve(
    parts: &[Body],
    step: &Step,
    rank: &dyn Fn(u32) -> Rank,
    search: Search,
) -> Slide {
    let or_none = |way: Vec2| if way.is_finite() { way.as_dvec2() } else { DVec2::ZERO };
    // No farther than leaves the mover valid.
    let wish = or_none(step.wish).clamp_length_max(f64::from(MAX_COORDINATE) / 4.0);
    let up = step.up.and_then(|up| up.as_dvec2().try_normalize());
    let slide = Slide { up: up.map(|up| up.as_vec2()), ..Slide::default() };
    if parts.is_empty() {
        return Slide { offset: wish.as_vec2(), ..slide };
    }
    let bounds =
        parts.iter().map(|it| it.placed.obb.quad.bounds()).fold(Bounds::EMPTY, Bounds::union);
    let width = |Body { placed: it, .. }: &Body| {
        2.0 * it.obb.quad.half_x.length().min(it.obb.quad.half_y.length())
    };
    let max_slope = if step.max_slope > 0.0 { step.max_slope.min(STEEPEST) } else { 0.0 };
    let size = bounds.size().max_element();
    let reach = (wish.as_vec2().abs().max_element() + 0.1 * size).min(2.0 * size);
    let walls = Walls::new(search, bounds.grown(reach));
    let mut solver = Solver {
        parts,
        step: &Step { drift: or_none(step.drift).as_vec2(), ..*step },
        walls,
        rank,
        bounds,
        offset: DVec2::ZERO,
        up,
        flatness: up.map_or(1.0, |_| libm::cos(f64::from(max_slope) + SLOPE_SLACK)),
        leeway: LEEWAY,
        gap: GAP * f64::from(parts.iter().map(width).fold(0.0, f32::max)),
        slide,
    };
    solver.take_step(wish);
    Slide { offset: solver.offset.as_vec2(), ..solver.slide }
}

impl Solver<'_, '_> {
    fn take_step(&mut self, wish: DVec2) {
        self.settle();
        if self.stroll(wish) {
            return;
        }
        let start = self.offset;
        let sinking = self.sinking();
        self.travel(wish + sinking, true, &|_| true);
        self.set_down(wish, self.offset - start);
        self.slide.dropping = self.dropping_after(wish, self.offset - start);
    }

    /// Around the mover on a move from where it is, and all that it may stand on there.
    pub fn near(&self, motion: DVec2) -> Bounds {
        self.region(self.offset, motion).grown(0.05 * self.bounds.size().max_element())
    }

    /// Around the mover on a move.
    pub fn region(&self, start: DVec2, motion: DVec2) -> Bounds {
        let [from, to] = [start, start + motion].map(|it| it.as_vec2());
        let bounds =
            Bounds { min: self.bounds.min + from.min(to), max: self.bounds.max + from.max(to) };
        let tolerance = self.parts.iter().map(|it| it.placed.obb.tolerance).fold(0.0, f32::max);
        bounds.grown(16.0 * tolerance)
    }

    /// The first of the `chosen` walls that blocks a move.
    pub fn cast(&self, motion: DVec2, chosen: &impl Fn(&Obstacle) -> bool) -> Option<Hit> {
        self.cast_from(self.offset, motion, chosen)
    }

    pub fn cast_from(
        &self,
        start: DVec2,
        motion: DVec2,
        chosen: &impl Fn(&Obstacle) -> bool,
    ) -> Option<Hit> {
        let mut first = None::<Hit>;
        self.walls.for_each(self.region(start, motion), |wall| {
            let hit = chosen(wall).then(|| self.cast_at(wall, start, motion, 0.0)).flatten();
            let rank = |hit: &Hit| (hit.blocked.time, (self.rank)(hit.wall));
            first = hit.filter(|hit| first.is_none_or(|first| rank(hit) < rank(&first))).or(first);
        });
        first
    }

    /// See [`Approach::squareness`].
    pub fn cast_at(
        &self,
        wall: &Obstacle,
        start: DVec2,
        motion: DVec2,
        squareness: f64,
    ) -> Option<Hit> {
        self.parts.iter().fold(None, |first: Option<Hit>, part| {
            let tolerance = part.tolerance(&wall.placed);
            let approach = Approach {
                start,
                motion,
                depth: (self.leeway * tolerance).into(),
                gap: self.gap.max(tolerance.into()),
                squareness,
                one_way: wall.one_way,
                drops_through: self.drops_through(wall),
            };
            let before = first.map_or(f64::INFINITY, |it| it.blocked.time);
            let blocked = part.approach(&wall.placed, &approach, before);
            blocked.map(|blocked| Hit { wall: wall.id, blocked, gap: approach.gap }).or(first)
        })
    }

    pub fn surface(&self, normal: DVec2) -> Surface {
        match self.up.map(|up| up.dot(normal)) {
            Some(rise) if rise >= self.flatness => Surface::Floor,
            Some(rise) if rise <= -self.flatness => Surface::Ceiling,
            _ => Surface::Wall,
        }
    }

    /// Lists a hit, in place of an earlier one of the same surface.
    pub fn note(&mut self, hit: &Hit) -> Touch {
        let Blocked { part, point, normal, is_one_way, .. } = hit.blocked;
        let surface = self.surface(normal);
        let touch = Touch {
            wall: hit.wall,
            part,
            point: point.as_vec2(),
            normal: normal.as_vec2(),
            surface,
            is_one_way,
        };
        let is_same =
            |it: &&mut Touch| it.wall == touch.wall && it.normal.dot(touch.normal) > 0.999;
        match self.slide.touches.iter_mut().find(is_same) {
            Some(known) => *known = touch,
            None => self.slide.touches.push(touch),
        }
        touch
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Quad, Shape};

    #[test]
    fn walls_that_a_search_offers_needlessly_are_left_out() {
        let square = |x: u32| Quad::new(Vec2::ONE).moved(Vec2::X * 10.0 * x as f32);
        let offer_all = |_, visit: &mut dyn FnMut(Obstacle<'static>)| {
            for id in 0..3 {
                visit(Obstacle {
                    id,
                    placed: Placed::of(&Shape::new(Some(square(id)), None)).unwrap(),
                    bounds: square(id).bounds(),
                    one_way: None,
                    path: None,
                    drifts_along: false,
                    pushes: true,
                });
            }
        };
        let walls = Walls::new(&offer_all, square(0).bounds());
        for id in 0..3 {
            let mut found = Vec::new();
            walls.for_each(square(id).bounds(), |wall| found.push(wall.id));
            assert_eq!(found, [id]);
        }
    }
}
