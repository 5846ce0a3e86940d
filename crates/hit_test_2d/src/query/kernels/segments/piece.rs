//! A proxy against the segments around it.

use fearless_simd::{Simd, dispatch, f32x8, prelude::*};
use glam::Vec2;

use super::depths::{Depths, Plane, span};
use super::gathered::{Gathered, Loaded};
use super::proxy::Proxy;
use super::way_out::Escape;
use super::{SLACK, SMALLEST};
use crate::query::kernels::best::Best;
use crate::{Corner, Corners, Part};

/// The way out of a wedge of 10° is this many times its depth. Any narrower is a dead end.
const LONGEST_DETOUR: f32 = 12.0;

/// What the proxy is to be taken out of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    DeepestSegment,
    ConvexRing,
    Outline,
}

/// Measured from the origin of the segments.
pub(super) enum Finding {
    Hit {
        push: Plane,
        point: Vec2,
        part: Part,
    },
    Miss,
    Unclear,
    /// It overlaps, and the way out is likely to be this long. Not all sides that near are at hand.
    NeedsRoom(f32),
}

pub(super) struct Probe<'s> {
    pub segments: &'s Gathered<'s>,
    pub proxy: &'s Proxy,
    pub tolerance: f32,
    /// How far a depth may be off.
    pub slack: f32,
    /// How far the proxy may move, and meet none but these segments.
    pub room: f32,
}

impl<'s> Probe<'s> {
    #[inline(always)]
    pub fn new(segments: &'s Gathered<'s>, proxy: &'s Proxy, tolerance: f32, room: f32) -> Self {
        let own = proxy.bounds();
        let size = segments.size + (-own.min).max(own.max).max_element();
        let slack = if size > SMALLEST { SLACK * size } else { f32::INFINITY };
        Self { segments, proxy, tolerance, slack, room }
    }

    #[inline]
    pub fn test(&self, goal: Goal) -> Finding {
        let &Self { segments, proxy, tolerance, slack, .. } = self;
        if proxy.oval.is_some() && !(goal == Goal::Outline && segments.source.is_bare()) {
            return Finding::Unclear;
        }
        let mut depths = Depths::default();
        let (depth, deepest) = depths.measure(segments, proxy);
        let overlaps = depth * proxy.roundness() > tolerance + slack;
        // Something thin can get through an outline at a joint, and overlap neither side.
        let width = proxy.inradius
            + if goal == Goal::Outline && segments.len > 0 { segments.radius(0) } else { 0.0 };
        let is_thin = width < 4.0 * tolerance + 2.0 * slack;
        let is_clear = depth < if is_thin { -2.0 * tolerance } else { tolerance } - slack;
        // And having been moved onto a joint, it can be as deep in as before.
        if !(overlaps || is_clear) || overlaps && is_thin && goal == Goal::Outline {
            return Finding::Unclear;
        }
        let is_buried = (goal == Goal::Outline || is_clear) && segments.encloses(proxy.center);
        if is_clear && !is_buried {
            return Finding::Miss;
        }
        let escape =
            Escape { segments, proxy, depths: &depths, is_buried, tolerance: 0.5 * tolerance };
        let push = match goal {
            Goal::DeepestSegment => Ok(depths.own(deepest)),
            Goal::ConvexRing => self.out_of_convex(depths.own(deepest)).ok_or(Finding::Unclear),
            Goal::Outline => self.out_of_outline(&escape, depth, deepest),
        };
        let push = match push {
            Ok(push) => push,
            Err(finding) => return finding,
        };
        let (point, part) = if overlaps {
            let index = if goal == Goal::Outline { escape.most_owed(push.normal) } else { deepest };
            let (along, point) = self.common_point(index, depths.own(index).depth);
            (point, segments.part(index, along))
        } else {
            let nearest = || segments.part(segments.nearest(proxy.center).1, 0.5);
            (proxy.center, segments.part_holding(proxy.center).unwrap_or_else(nearest))
        };
        Finding::Hit { push, point, part }
    }

    fn out_of_outline(
        &self,
        escape: &Escape,
        depth: f32,
        deepest: usize,
    ) -> Result<Plane, Finding> {
        let &Self { segments, proxy, room, .. } = self;
        let (mut least, mut index) = (depth, deepest);
        if escape.is_buried {
            let distance;
            (distance, index) = segments.nearest(proxy.center);
            least = least.max(distance + proxy.inradius);
        }
        if least > room {
            return Err(Finding::NeedsRoom(least));
        }
        let first = match escape.is_buried {
            true => self.past_a_hollow(index).unwrap_or(escape.depths.face(segments, index)),
            false => escape.depths.own(index),
        };
        let push = self.along_a_smooth_normal(escape, index, first, least);
        let mut push = push.or_else(|| escape.shortest(first, least)).ok_or(Finding::Unclear)?;
        // A long flat side is taken straight off, though the outline there may face all other ways.
        if let Some(normal) = proxy.flat_way_near(push.normal) {
            let grain = if normal.dot(push.normal) < 0.995 { segments.source.grain() } else { 0.0 };
            let flat = (push.depth > 1.25 * least + grain).then(|| escape.toward(normal, least));
            push = flat.filter(|it| it.depth < push.depth - grain).unwrap_or(push);
        }
        if push.depth > LONGEST_DETOUR * least {
            Err(Finding::Unclear)
        } else if push.depth > room {
            Err(Finding::NeedsRoom(push.depth))
        } else if segments.encloses(proxy.center + push.normal * push.depth) {
            Err(Finding::Unclear)
        } else {
            Ok(push)
        }
    }

    /// Out of a mask's surface at a side. `None` if that is much longer than the `exact` way, as it is
    /// in a hollow.
    #[inline]
    fn along_a_smooth_normal(
        &self,
        escape: &Escape,
        index: usize,
        exact: Plane,
        least: f32,
    ) -> Option<Plane> {
        let Self { segments, proxy, .. } = self;
        segments.source.lattice().filter(|it| it.is_mask)?;
        let along = match escape.depths.own(index).depth {
            depth @ 0.0.. => self.common_point(index, depth).0,
            _ => proxy.nearest_to(segments.ends(index)).0,
        };
        let normal = segments.smooth_normal(index, along, exact.normal)?;
        let limit = 1.25 * exact.depth + segments.source.grain();
        Some(escape.toward(normal, least)).filter(|it| it.depth <= limit)
    }

    /// For a centre that is nearest to an end of a side: straight at that end, and beyond it.
    fn past_a_hollow(&self, index: usize) -> Option<Plane> {
        let ([from, to], center) = (self.segments.ends(index), self.proxy.center);
        let along = (center - from).dot(to - from);
        let end = if along < 0.0 {
            Some(from)
        } else {
            (along > from.distance_squared(to)).then_some(to)
        }?;
        let normal = (end - center).try_normalize()?;
        Some(Plane { normal, depth: normal.dot(end) - self.proxy.span(normal)[0] })
    }

    /// The shortest way is along a face of either, or else that from the nearest side. `None` if the
    /// side that seems best is so short that rounding has turned it into the ring.
    fn out_of_convex(&self, nearest: Plane) -> Option<Plane> {
        dispatch!(self.segments.level, simd => self.out_of_convex_with(simd, nearest))
    }

    #[inline(always)]
    fn out_of_convex_with<S: Simd>(&self, simd: S, nearest: Plane) -> Option<Plane> {
        let (segments, proxy) = (self.segments, self.proxy);
        let (mut widest, none) = (Best::new(simd), f32x8::splat(simd, f32::NEG_INFINITY));
        for (number, eight) in segments.eights.iter().enumerate() {
            let Loaded { from, radius, outward, .. } = eight.load(simd);
            let gap = span(simd, proxy, outward)[0] - outward.dot(from);
            widest.offer(radius.simd_lt(0.0).select(none, gap), 8 * number);
        }
        let (gap, index) = widest.get();
        let normal = segments.outward(index);
        let mut best = self.beyond_ring(simd, normal, proxy.span(normal)[0]);
        if best.depth > self.slack - gap {
            return None;
        }
        let round = (proxy.radius > 0.0).then(|| (nearest.normal, proxy.span(nearest.normal)[0]));
        let faces = proxy.faces.iter().map(|it| (-it.normal, -it.height - proxy.radius));
        for (normal, rear) in faces.chain(round) {
            let other = self.beyond_ring(simd, normal, rear);
            best = core::hint::select_unpredictable(other.depth < best.depth, other, best);
        }
        Some(best)
    }

    /// `rear` is the proxy's lowest along the normal.
    #[inline(always)]
    fn beyond_ring<S: Simd>(&self, simd: S, normal: Vec2, rear: f32) -> Plane {
        let mut highest = f32x8::splat(simd, f32::NEG_INFINITY);
        for eight in &self.segments.eights {
            let Loaded { from, radius, .. } = eight.load(simd);
            highest = highest.max(from.along(normal) + radius);
        }
        Plane { normal, depth: highest.reduce_max() - rear }
    }

    /// A point in both the proxy and a segment that it overlaps this deep, and how far along that it is.
    fn common_point(&self, index: usize, depth: f32) -> (f32, Vec2) {
        let (ends @ [from, to], own) = (self.segments.ends(index), self.segments.radius(index));
        let radii = own + self.proxy.radius;
        // An oval's depth does not tell whether the cores cross.
        let cores_cross = radii == 0.0 || self.proxy.oval.is_none() && depth > radii + self.slack;
        let nearest = (!cores_cross).then(|| self.proxy.nearest_to(ends));
        let is_near = |(_, gap): &(f32, Vec2)| self.proxy.oval.is_none() || gap.length() < radii;
        let Some((along, gap)) = nearest.filter(is_near) else {
            let along = self.proxy.amid(ends);
            return (along, from.lerp(to, along));
        };
        let distance = gap.length().max(f32::MIN_POSITIVE);
        let share = 0.5 * ((distance - self.proxy.radius).max(0.0) + own.min(distance)) / distance;
        (along, from.lerp(to, along) + gap * share)
    }

    /// For a proxy of a quad.
    pub fn corners_inside(&self) -> Corners {
        let is_inside = |&(_, &vertex): &(Corner, &Vec2)| {
            let distance = || self.segments.nearest(vertex).0;
            if self.segments.source.has_inside() {
                self.segments.encloses(vertex) && distance() > self.tolerance
            } else {
                distance() < -self.tolerance
            }
        };
        Corner::ALL.into_iter().zip(&self.proxy.vertices).filter(is_inside).map(|it| it.0).collect()
    }
}
