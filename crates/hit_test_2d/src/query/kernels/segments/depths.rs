//! How deep a proxy overlaps each segment by itself.
//!
//! That is the least over a few axes: the segment's normal, the proxy's faces, and where anything is
//! round, the line between their nearest vertices. Each depth is measured along its own normal, so
//! rounding never sets the two apart. For an oval against a bare side, these axes tell whether the two
//! overlap, but the depth at a vertex is too great by up to the oval's length over its width.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch, f32x8, prelude::*};
use glam::Vec2;

use super::gathered::{Gathered, Loaded, MOST_EIGHTS};
use super::lanes::{Vec2x8, lane};
use super::proxy::{Face, Proxy};
use crate::query::kernels::best::Best;

/// Moving the proxy by `normal * depth` takes it beyond something. The depth is negative for a gap.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Vec2,
    pub depth: f32,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct EightDepths {
    /// The shortest way clear.
    pub normal: [[f32; 8]; 2],
    pub depth: [f32; 8],
    /// How far it is straight out in front, and straight out behind.
    pub front: [f32; 8],
    pub back: [f32; 8],
}

#[derive(Default)]
pub(super) struct Depths(pub ArrayVec<EightDepths, MOST_EIGHTS>);

impl Depths {
    /// Returns the greatest, and its segment. With none, that is minus infinity.
    #[inline]
    pub fn measure(&mut self, segments: &Gathered, proxy: &Proxy) -> (f32, usize) {
        self.0.clear();
        dispatch!(segments.level, simd => self.measure_with(simd, segments, proxy))
    }

    #[inline(always)]
    fn measure_with<S: Simd>(
        &mut self,
        simd: S,
        segments: &Gathered,
        proxy: &Proxy,
    ) -> (f32, usize) {
        let is_round = proxy.radius > 0.0 || proxy.faces.len() < 3 || !segments.source.is_bare();
        let mut deepest = Best::new(simd);
        for (number, eight) in segments.eights.iter().enumerate() {
            let found = measure_eight(simd, &eight.load(simd), proxy, is_round);
            deepest.offer(f32x8::load_array(simd, found.depth), 8 * number);
            self.0.push(found);
        }
        deepest.get()
    }

    #[inline(always)]
    pub fn own(&self, index: usize) -> Plane {
        let eight = &self.0[index / 8];
        Plane { normal: lane(&eight.normal, index), depth: eight.depth[index % 8] }
    }

    /// Straight out from a segment. A line is left by the nearer side.
    #[inline(always)]
    pub fn face(&self, segments: &Gathered, index: usize) -> Plane {
        let (eight, normal) = (&self.0[index / 8], segments.outward(index));
        let (front, back) = (eight.front[index % 8], eight.back[index % 8]);
        if segments.source.has_inside() || front <= back {
            Plane { normal, depth: front }
        } else {
            Plane { normal: -normal, depth: back }
        }
    }
}

#[inline(always)]
fn measure_eight<S: Simd>(
    simd: S,
    eight: &Loaded<S>,
    proxy: &Proxy,
    is_round: bool,
) -> EightDepths {
    let &Loaded { from, to, radius, outward } = eight;
    let (base, [low, high]) = (outward.dot(from), span(simd, proxy, outward));
    let (front, back) = (base - low, high - base);
    let mut best = Shallowest { normal: outward, depth: front };
    best.offer(-outward, back);
    for &Face { normal, height } in &proxy.faces {
        let lowest = from.along(normal).min(to.along(normal));
        best.offer(Vec2x8::splat(simd, -normal), -lowest + (height + proxy.rounding(normal)));
    }
    if is_round {
        let mut nearest = Shallowest { normal: outward, depth: f32x8::splat(simd, f32::INFINITY) };
        for &vertex in &proxy.vertices {
            for end in [from, to] {
                let mut gap = Vec2x8::splat(simd, vertex) - end;
                if let Some(oval) = &proxy.oval {
                    gap = gap.transformed(oval.inverse, Vec2::ZERO);
                }
                nearest.offer(gap, gap.dot(gap));
            }
        }
        if let Some(oval) = &proxy.oval {
            nearest.normal = nearest.normal.transformed(oval.inverse.transpose(), Vec2::ZERO);
        }
        let normal = nearest.normal.direction();
        best.offer(normal, normal.dot(from).max(normal.dot(to)) - span(simd, proxy, normal)[0]);
    }
    EightDepths {
        normal: best.normal.to_arrays(),
        depth: (best.depth + radius).to_array(),
        front: (front + radius).to_array(),
        back: (back + radius).to_array(),
    }
}

/// Its lowest and highest along each of eight normals.
#[inline(always)]
pub(super) fn span<S: Simd>(simd: S, proxy: &Proxy, normal: Vec2x8<S>) -> [f32x8<S>; 2] {
    let mut low = f32x8::splat(simd, f32::INFINITY);
    let mut high = -low;
    for &vertex in &proxy.vertices {
        let height = normal.along(vertex);
        (low, high) = (low.min(height), high.max(height));
    }
    let mut rounding = f32x8::splat(simd, proxy.radius);
    if let Some(oval) = &proxy.oval {
        let local = normal.transformed(oval.axes.transpose(), Vec2::ZERO);
        rounding *= local.dot(local).sqrt();
    }
    [low - rounding, high + rounding]
}

struct Shallowest<S: Simd> {
    normal: Vec2x8<S>,
    depth: f32x8<S>,
}

impl<S: Simd> Shallowest<S> {
    #[inline(always)]
    fn offer(&mut self, normal: Vec2x8<S>, depth: f32x8<S>) {
        let is_less = depth.simd_lt(self.depth);
        self.normal = Vec2x8::select(is_less, normal, self.normal);
        self.depth = is_less.select(depth, self.depth);
    }
}

impl Gathered<'_> {
    /// How far a point is from the nearest, which is negative within its radius, and which that is.
    #[inline]
    pub fn nearest(&self, point: Vec2) -> (f32, usize) {
        dispatch!(self.level, simd => self.nearest_with(simd, point))
    }

    #[inline(always)]
    fn nearest_with<S: Simd>(&self, simd: S, point: Vec2) -> (f32, usize) {
        let (point, mut deepest) = (Vec2x8::splat(simd, point), Best::new(simd));
        for (number, eight) in self.eights.iter().enumerate() {
            let Loaded { from, to, radius, outward } = eight.load(simd);
            let (way, offset) = (Vec2x8 { x: -outward.y, y: outward.x }, point - from);
            let beyond = (-way.dot(offset)).max(way.dot(point - to)).max(0.0);
            let aside = outward.dot(offset);
            deepest.offer(radius - (beyond * beyond + aside * aside).sqrt(), 8 * number);
        }
        let (depth, index) = deepest.get();
        (-depth, index)
    }
}
