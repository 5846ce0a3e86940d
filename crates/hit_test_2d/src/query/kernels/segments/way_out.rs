//! One short move that takes a proxy clear of an outline.
//!
//! Each segment is in the way over one stretch of a straight move, so the first free place in any
//! direction is found in one pass. A few likely directions are tried: out of the deepest segment,
//! into the corner that it makes with the next in the way, and where the shared area shrinks fastest.
//! The centre is never taken into a wall, or through one.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch, f32x8, prelude::*};
use glam::Vec2;

use super::depths::{Depths, Plane};
use super::gathered::{Gathered, Loaded, MOST_EIGHTS};
use super::lanes::Vec2x8;
use super::proxy::Proxy;
use crate::query::kernels::best::Best;

/// How often a direction is corrected by the segment that was in its way.
const MOST_CORNERS: usize = 2;

/// A move this nearly along a plane gets no nearer to clearing it.
const PARALLEL: f32 = 1e-9;

/// A cosine below which a segment's own way out leads along it or behind it.
const OUTWARD: f32 = 0.1;

pub(super) struct Escape<'s> {
    pub segments: &'s Gathered<'s>,
    pub proxy: &'s Proxy,
    pub depths: &'s Depths,
    /// Whether the proxy's centre is inside.
    pub is_buried: bool,
    /// An overlap of no more than this is not in the way.
    pub tolerance: f32,
}

/// Where a move in one direction ends.
struct Landing {
    /// Infinite if that is no way out.
    distance: f32,
    /// A segment that made it longer than was hoped.
    hindrance: Option<usize>,
}

impl Escape<'_> {
    /// No way out is shorter than `least`.
    pub fn shortest(&self, first: Plane, least: f32) -> Option<Plane> {
        let mut best = Plane { normal: Vec2::X, depth: f32::INFINITY };
        let (mut hope, mut kept) = (first, first);
        for _ in 0..=MOST_CORNERS {
            let hindrance = self.improve(&mut best, hope, least);
            if best.depth <= hope.depth + self.tolerance {
                return Some(best);
            }
            let Some(new) = hindrance.map(|index| self.plane(index)) else { break };
            let Some(corner) = beyond_both(kept, new).filter(|it| it.depth < best.depth) else {
                break;
            };
            (hope, kept) = (corner, if corner.depth > new.depth { kept } else { new });
        }
        let shrinking = dispatch!(self.segments.level, simd => self.shrinking(simd));
        if let Some(normal) = shrinking.try_normalize() {
            self.improve(&mut best, Plane { normal, depth: least }, least);
        }
        if best.depth == f32::INFINITY {
            let diagonal = first.normal.rotate(Vec2::splat(core::f32::consts::FRAC_1_SQRT_2));
            let around = [first.normal, diagonal].map(|it| [it.perp(), -it, -it.perp()]);
            for normal in around.into_iter().flatten().chain([diagonal]) {
                self.improve(&mut best, Plane { normal, depth: least }, least);
            }
        }
        best.depth.is_finite().then_some(best)
    }

    /// The way out in one direction. Its depth is infinite if there is none.
    pub fn toward(&self, normal: Vec2, least: f32) -> Plane {
        let mut found = Plane { normal, depth: f32::INFINITY };
        self.improve(&mut found, Plane { normal, depth: least }, least);
        found
    }

    /// The plane to get beyond, for a segment that must not be passed through.
    pub fn plane(&self, index: usize) -> Plane {
        let (own, face) = (self.depths.own(index), self.depths.face(self.segments, index));
        if own.normal.dot(face.normal) > OUTWARD { own } else { face }
    }

    #[inline]
    fn improve(&self, best: &mut Plane, hope: Plane, least: f32) -> Option<usize> {
        let Landing { distance, hindrance } =
            dispatch!(self.segments.level, simd => self.land(simd, hope, least));
        if distance < best.depth {
            *best = Plane { normal: hope.normal, depth: distance };
        }
        hindrance
    }

    /// The first free place along a normal, from a depth on.
    #[inline(always)]
    fn land<S: Simd>(&self, simd: S, hope: Plane, least: f32) -> Landing {
        let &Self { segments, proxy, depths, tolerance, .. } = self;
        let (way, across) = (hope.normal, hope.normal.perp());
        let ([rear, nose], [right, left]) = (proxy.span(way), proxy.span(across));
        let (center, has_inside) = (proxy.center, segments.source.has_inside());
        let far = f32x8::splat(simd, f32::INFINITY);

        // For each segment: from where to where it is in the way, and where the proxy is wholly clear.
        let mut stretches = ArrayVec::<[f32x8<S>; 3], MOST_EIGHTS>::new();
        // Where the centre first gets out, and where it first gets in.
        let (mut out_at, mut in_at) = (far, far);
        for (eight, found) in segments.eights.iter().zip(&depths.0) {
            let Loaded { from, to, radius, outward } = eight.load(simd);
            let (ahead, aside) =
                ([from.along(way), to.along(way)], [from.along(across), to.along(across)]);
            let is_in_lane = (aside[0].max(aside[1]) + radius).simd_gt(right + tolerance)
                & (aside[0].min(aside[1]) - radius).simd_lt(left - tolerance);
            let mut clear = ahead[0].max(ahead[1]) + radius - rear;
            let mut start = ahead[0].min(ahead[1]) - radius - (nose - tolerance);
            let mut end = clear - tolerance;

            let facing = outward.along(way);
            let (is_leaving, per_rate) = (facing.simd_gt(0.0), facing.abs().max(PARALLEL).recip());
            let [front, back] =
                [f32x8::load_array(simd, found.front), f32x8::load_array(simd, found.back)];
            let (onward, backward) =
                (is_leaving.select(front, back), is_leaving.select(back, front));
            clear = clear.min(onward * per_rate);
            end = end.min((onward - tolerance) * per_rate);
            start = start.max((-backward + tolerance) * per_rate);

            let (rate, own) = (
                Vec2x8::load(simd, &found.normal).along(way),
                f32x8::load_array(simd, found.depth),
            );
            let (is_away, per_own) = (rate.simd_gt(0.0), rate.abs().max(PARALLEL).recip());
            let limit = (own - tolerance) * per_own;
            clear = is_away.select(clear.min(own * per_own), clear);
            end = is_away.select(end.min(limit), end);
            start = is_away.select(start, start.max(-limit));
            stretches.push([is_in_lane.select(start, far), end, clear]);

            let middle = center.dot(across);
            let at = (outward.dot(from) - outward.along(center)) * per_rate;
            // Along a side, where its line is crossed is only rounding.
            let at = (is_leaving.select(at, -at) + center.dot(way))
                .max(ahead[0].min(ahead[1]))
                .min(ahead[0].max(ahead[1]))
                - center.dot(way);
            let is_crossed =
                (aside[0].simd_gt(middle) ^ aside[1].simd_gt(middle)) & at.simd_gt(-tolerance);
            let at = is_crossed.select(at, far);
            out_at = out_at.min(is_leaving.select(at, far));
            in_at = in_at.min(is_leaving.select(far, at));
        }
        let (out_at, in_at) = (out_at.reduce_min(), in_at.reduce_min());
        let mut distance = if self.is_buried { hope.depth.max(out_at) } else { hope.depth };
        let wall = if has_inside { in_at } else { in_at.min(out_at) }.max(least + tolerance);

        let mut hindrance = None;
        while distance < f32::INFINITY {
            let mut last = Best::new(simd);
            for (number, &[start, end, clear]) in stretches.iter().enumerate() {
                let is_in_the_way = start.simd_lt(distance) & end.simd_gt(distance);
                last.offer(is_in_the_way.select(clear, -far), 8 * number);
            }
            let (clear, index) = last.get();
            if clear <= distance {
                break;
            }
            hindrance = hindrance.or(Some(index));
            distance = if clear <= wall { clear } else { f32::INFINITY };
        }
        Landing { distance: if distance <= wall { distance } else { f32::INFINITY }, hindrance }
    }

    /// The outward normals of the segments that it overlaps, each as long as about its share within.
    #[inline(always)]
    fn shrinking<S: Simd>(&self, simd: S) -> Vec2 {
        let (mut sum, zero) = (Vec2x8::splat(simd, Vec2::ZERO), f32x8::splat(simd, 0.0));
        for (eight, found) in self.segments.eights.iter().zip(&self.depths.0) {
            let Loaded { from, to, outward, .. } = eight.load(simd);
            let length = outward.x * (to.y - from.y) - outward.y * (to.x - from.x);
            let depth = f32x8::load_array(simd, found.depth);
            let mut weight = depth.simd_gt(0.0).select(length.min(depth * 2.0), zero);
            if !self.segments.source.has_inside() {
                let is_behind = f32x8::load_array(simd, found.back)
                    .simd_lt(f32x8::load_array(simd, found.front));
                weight = is_behind.select(-weight, weight);
            }
            sum = sum + outward * weight;
        }
        // Lane by lane, as the order of a vector's own sum depends on the processor.
        Vec2::from(sum.to_arrays().map(|lanes| lanes.into_iter().sum::<f32>()))
    }

    /// Of the segments that it overlaps, that which a move owes most to.
    #[inline]
    pub fn most_owed(&self, way: Vec2) -> usize {
        dispatch!(self.segments.level, simd => self.most_owed_with(simd, way))
    }

    #[inline(always)]
    fn most_owed_with<S: Simd>(&self, simd: S, way: Vec2) -> usize {
        let mut most = Best::new(simd);
        for (number, (eight, found)) in self.segments.eights.iter().zip(&self.depths.0).enumerate()
        {
            let facing = Vec2x8::load(simd, &eight.outward).along(way);
            let facing = if self.segments.source.has_inside() { facing } else { facing.abs() };
            let excess = f32x8::load_array(simd, found.depth) - 2.0 * self.tolerance;
            most.offer(excess * (facing + 1.5), 8 * number);
        }
        most.get().1
    }
}

/// The shortest move that gets beyond two planes and ends on the second.
fn beyond_both(kept: Plane, new: Plane) -> Option<Plane> {
    if new.depth > 0.0 && new.depth * new.normal.dot(kept.normal) >= kept.depth {
        return Some(new);
    }
    let shift = (kept.normal.perp() * new.depth - new.normal.perp() * kept.depth)
        / kept.normal.perp_dot(new.normal);
    shift.try_normalize().map(|normal| Plane { normal, depth: shift.length() })
}
