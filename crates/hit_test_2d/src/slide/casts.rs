//! Casting a mover, or a ray, at the walls near it.

use glam::{DAffine2, DMat2, DVec2};

use super::hit::Hit;
use super::solver::{REACH, Solver};
use super::walls::Obstacle;
use crate::Bounds;
use crate::order::Rank;
use crate::query::{Body, Ledges, MoverCast, Wanted};

/// How deep a mover may get, as a share of the tolerance. The rest is left for rounding its place.
pub(super) const LEEWAY: f64 = 0.5;

impl Solver<'_, '_> {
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
            |it: &Hit| Some(it.impact.free).filter(|free| free * motion.length() > 0.25 * it.gap);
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
        let rank = |hit: &Hit| (hit.impact.time, (self.rank)(hit.wall));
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
        self.meet(wall, |part| MoverCast {
            warp: warp.as_ref(),
            start,
            motion,
            ..self.cast_for(part, wall, wanted, &cast_ray)
        })
    }

    /// The first meeting of any part with a wall.
    #[inline]
    pub fn meet<'w>(&self, wall: &Obstacle, cast: impl Fn(&Body) -> MoverCast<'w>) -> Option<Hit> {
        let mut first = None::<Hit>;
        for body in self.mover.parts {
            let (cast, before) =
                (cast(body), first.as_ref().map_or(f64::INFINITY, |it| it.impact.time));
            if let Some((impact, part)) = body.cast_at(&wall.placed, &cast, before) {
                first = Some(Hit::new(wall, part, impact, &cast));
            }
        }
        first
    }

    /// With no move yet.
    #[inline]
    pub fn cast_for<'w>(
        &self,
        part: &Body,
        wall: &Obstacle,
        wanted: Wanted,
        cast_ray: &'w dyn Fn(DVec2, DVec2, f64) -> Option<f64>,
    ) -> MoverCast<'w> {
        let tolerance = f64::from(part.tolerance(&wall.placed));
        let gap = self.mover.gap.max(tolerance);
        let ledges = Ledges { lip: self.mover.lip + REACH * gap, cast_ray };
        MoverCast {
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
}

pub(super) fn scaling(center: DVec2, scale: f64) -> DAffine2 {
    DAffine2::from_mat2_translation(DMat2::IDENTITY * scale, center * (1.0 - scale))
}
