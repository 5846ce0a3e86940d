//! A convex ring and a capsule or circle, by separating axes.
//!
//! The shortest way apart is along the normal of a side or of the capsule's core, or else along the
//! line between their nearest vertices.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use glam::Vec2;

use super::{Eight, SLACK, Sides, SmallPolygon, Verdict};
use crate::query::convex::Separation;
use crate::query::convex::piece::Overlap;
use crate::query::kernels::best::Best;
use crate::query::kernels::capsules::Capsule;
use crate::shape::{EightSides, MOST_EIGHTS};
use crate::{Corners, Part};

/// The segment within a capsule, from the ring's centre.
#[derive(Clone, Copy)]
struct Core {
    center: Vec2,
    half: Vec2,
}

impl SmallPolygon<'_> {
    #[inline(always)]
    pub(crate) fn test_round(&self, round: &Capsule, level: Level, tolerance: f32) -> Verdict {
        if self.local.eights.len() == 1 {
            dispatch!(level, simd => self.test_round_with::<_, 1>(simd, round, tolerance))
        } else {
            dispatch!(level, simd => self.test_round_with::<_, MOST_EIGHTS>(simd, round, tolerance))
        }
    }

    #[inline(always)]
    fn test_round_with<S: Simd, const N: usize>(
        &self,
        simd: S,
        round: &Capsule,
        tolerance: f32,
    ) -> Verdict {
        let core = Core { center: (round.center - self.center).as_vec2(), half: round.half };
        let slack = SLACK * (self.reach + round.radius + core.half.abs().element_sum());
        let mut room = [EightSides::default(); N];
        let ring = self.place(simd, Vec2::ZERO, &mut room);
        let (normal, gap) = widest_gap(simd, &ring, core);
        let depth = round.radius - gap;
        if depth < tolerance - slack {
            return Verdict::Miss;
        } else if depth < tolerance + slack {
            return Verdict::Unclear;
        }

        let (mut highest, mut facing) = (Best::new(simd), Best::new(simd));
        for (number, eight) in ring.eights.iter().enumerate() {
            let eight = Eight::load(simd, eight);
            highest.offer(eight.x * normal.x + eight.y * normal.y, 8 * number);
            let sine = (eight.way_y * normal.x - eight.way_x * normal.y) * ring.handedness;
            facing.offer(sine / eight.length_squared().sqrt(), 8 * number);
        }
        let side = facing.get().1;
        // The ring's point that is nearest to the core, unless that is deep within.
        let (from, way) = (ring.start(side), ring.way(side));
        let tip = core.center - core.half * core.half.dot(normal).signum();
        let on_side = from + way * share_along(way, tip - from).clamp(0.0, 1.0);
        let is_within = |&point: &Vec2| core.distance_squared(point) <= round.radius * round.radius;
        let point = (Some(on_side).filter(is_within))
            .or_else(|| Some(ring.start(highest.get().1)).filter(is_within));
        let Some(point) = (if point.is_some() { point } else { clip(simd, &ring, core) }) else {
            return Verdict::Unclear;
        };

        let mut part = ring.local.parts[side];
        if part.is_rect() {
            let reach = (round.radius - tolerance).max(0.0);
            let bit = |it| u8::from(core.distance_squared(ring.start(it)) < reach * reach) << it;
            part = Part::rect(Corners(bit(0) | bit(1) | bit(2) | bit(3)));
        }
        Verdict::Hit(Overlap {
            push: Separation { normal: normal.into(), depth: depth.into() },
            point: self.center + point.as_dvec2(),
            parts: [part, round.part],
        })
    }
}

impl Core {
    #[inline(always)]
    fn distance_squared(self, point: Vec2) -> f32 {
        let offset = point - self.center;
        offset.distance_squared(self.half * share_along(self.half, offset).clamp(-1.0, 1.0))
    }

    /// Its lowest along a unit vector.
    #[inline(always)]
    fn rear(self, way: Vec2) -> f32 {
        self.center.dot(way) - self.half.dot(way).abs()
    }
}

#[inline(always)]
fn share_along(way: Vec2, offset: Vec2) -> f32 {
    offset.dot(way) / way.length_squared().max(f32::MIN_POSITIVE)
}

/// The unit normal out of the ring along which the core is farthest beyond it, and how far.
#[inline(always)]
fn widest_gap<S: Simd>(simd: S, ring: &Sides, core: Core) -> (Vec2, f32) {
    let (mut widest, mut nearest) = (Best::new(simd), Best::new(simd));
    for (number, eight) in ring.eights.iter().enumerate() {
        let eight = Eight::load(simd, eight);
        let slant = (eight.way_x * core.half.y - eight.way_y * core.half.x).abs();
        let gap = eight.left(core.center) * -ring.handedness - slant;
        widest.offer(gap / eight.length_squared().sqrt(), 8 * number);
        // From each vertex to the nearer end.
        let (x, y) = (eight.x - core.center.x, eight.y - core.center.y);
        let is_ahead = (x * core.half.x + y * core.half.y).simd_gt(0.0);
        let x = is_ahead.select(x - core.half.x, x + core.half.x);
        let y = is_ahead.select(y - core.half.y, y + core.half.y);
        nearest.offer(-(x * x + y * y), 8 * number);
    }
    let (gap, side) = widest.get();
    let way = ring.way(side);
    let mut best = (way.perp() / (way.length() * -ring.handedness), gap);

    let offset = core.center - ring.start(nearest.get().1);
    let to_end = offset - core.half * core.half.dot(offset).signum();
    let across = core.half.perp();
    for way in [to_end, across, -across] {
        let length = way.length();
        if length > 1e-15 {
            let (normal, mut highest) = (way / length, f32x8::splat(simd, f32::NEG_INFINITY));
            for eight in ring.eights {
                let Eight { x, y, .. } = Eight::load(simd, eight);
                highest = highest.max(x * normal.x + y * normal.y);
            }
            let gap = core.rear(normal) - highest.reduce_max();
            best = core::hint::select_unpredictable(gap > best.1, (normal, gap), best);
        }
    }
    best
}

/// The middle of the core's stretch within the ring, if it has one.
#[inline(always)]
fn clip<S: Simd>(simd: S, ring: &Sides, core: Core) -> Option<Vec2> {
    let (mut enter, mut exit) = (f32x8::splat(simd, -1.0), f32x8::splat(simd, 1.0));
    for eight in ring.eights {
        let eight = Eight::load(simd, eight);
        let rate = (eight.way_x * core.half.y - eight.way_y * core.half.x) * ring.handedness;
        // Along a parallel side this is infinite, which rules out all or nothing, or else NaN.
        let at =
            eight.left(core.center) * -ring.handedness / rate.simd_eq(0.0).select(rate.abs(), rate);
        enter = (rate.simd_ge(0.0) & at.simd_gt(enter)).select(at, enter);
        exit = (rate.simd_lt(0.0) & at.simd_lt(exit)).select(at, exit);
    }
    let (enter, exit) = (enter.reduce_max(), exit.reduce_min());
    (enter <= exit).then(|| core.center + core.half * (0.5 * (enter + exit)))
}
