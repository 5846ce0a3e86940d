//! A lone circle against another or a rectangle, one pair in each vector lane and in `f32`.
//!
//! A circle's oriented box tells all about it, so this runs on the batch that tests boxes. What is
//! stretched, sheared or too close to call is passed on. Only exactly rounded operations are used,
//! so every instruction set gives the same bits.

use fearless_simd::{Level, Simd, dispatch, f32x4, prelude::*};

use super::best_level;
use super::quad_quad::{Batch, Quads, WHOLE_NUMBER_BIAS, dot, vectors_with};
use crate::math::tolerance::MIN_LENGTH;
use crate::query::frame::DRIFT;
use crate::{Contact, Corner, Part, Quad, ROUNDING};

/// How far a depth may be off, as a share of the sizes.
const SLACK: f32 = 8.0 * ROUNDING;

/// A bit for each pair that needs no other test, and for each of those that overlaps.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settled {
    pub all: u64,
    pub hits: u64,
}

impl<const N: usize> Batch<N> {
    /// `discs` has a bit for each first shape that is one, and for each second. The other shape of
    /// such a pair must be one too, or a rectangle.
    pub fn test_discs(&mut self, level: Level, discs: [u64; 2]) -> Settled {
        dispatch!(level, simd => self.test_discs_widest(simd, discs))
    }

    #[inline(always)]
    fn test_discs_widest<S: Simd>(&mut self, simd: S, discs: [u64; 2]) -> Settled {
        self.test_discs_with::<S, S::f32s>(simd, discs)
    }

    #[inline(always)]
    fn test_discs_with<S: Simd, V: SimdFloat<S, Element = f32>>(
        &mut self,
        simd: S,
        [firsts, seconds]: [u64; 2],
    ) -> Settled {
        let mut settled = Settled::default();
        for start in vectors_with(firsts | seconds, V::LEN) {
            let a = Quads::<V>::load(simd, &self.first, start);
            let b = Quads::<V>::load(simd, &self.second, start);
            let tolerance = V::from_slice(simd, &self.tolerance[start..start + V::LEN]).abs();
            let lanes = u64::MAX >> (64 - V::LEN);
            let (both, one) = ((firsts & seconds) >> start, (firsts ^ seconds) >> start);
            let mut keep = Keep { results: &mut self.results, start, settled: &mut settled };
            if both & lanes != 0 {
                keep.add(simd, both & lanes, two_discs(&a, &b), tolerance);
            }
            if one & lanes != 0 {
                let disc_is_first = V::Mask::from_bitmask(simd, firsts >> start);
                let found = disc_and_rect(simd, &a, &b, disc_is_first, tolerance);
                keep.add(simd, one & lanes, found, tolerance);
            }
        }
        settled
    }

    /// The contact of a pair that [`Self::test_discs`] found to overlap.
    #[inline(always)]
    pub fn disc_contact(&self, pair: usize, discs: [u64; 2]) -> Contact {
        let contact = self.contact(pair);
        let part = |discs: u64, as_rect| {
            core::hint::select_unpredictable(discs >> pair & 1 != 0, Part::of_point(0), as_rect)
        };
        let [part, other_part] = [part(discs[0], contact.part), part(discs[1], contact.other_part)];
        Contact { part, other_part, ..contact }
    }
}

/// Tests one pair, unless it is passed on.
pub(crate) fn contact(
    [a, b]: [&Quad; 2],
    are_discs: [bool; 2],
    tolerance: f32,
) -> Option<Option<Contact>> {
    #[inline(always)]
    fn test_narrowest<S: Simd>(simd: S, batch: &mut Batch<4>, discs: [u64; 2]) -> Settled {
        batch.test_discs_with::<S, f32x4<S>>(simd, discs)
    }
    let (mut batch, discs) = (Batch::<4>::default(), are_discs.map(u64::from));
    (0..4).for_each(|lane| batch.set(lane, a, b, tolerance));
    let settled = dispatch!(best_level(), simd => test_narrowest(simd, &mut batch, discs));
    (settled.all != 0).then(|| (settled.hits != 0).then(|| batch.disc_contact(0, discs)))
}

struct Found<V> {
    /// As a [`Batch`] holds them.
    results: [V; 6],
    size: V,
    /// The lanes that the kernel suits.
    suited: u64,
}

/// Where the findings for one vector go.
struct Keep<'a, const N: usize> {
    results: &'a mut [[f32; N]; 6],
    start: usize,
    settled: &'a mut Settled,
}

impl<const N: usize> Keep<'_, N> {
    #[inline(always)]
    fn add<S: Simd, V: SimdFloat<S, Element = f32>>(
        &mut self,
        simd: S,
        lanes: u64,
        Found { results, size, suited }: Found<V>,
        tolerance: V,
    ) {
        let excess = results[2] - tolerance;
        let clear = lanes & suited & excess.abs().simd_gt(size * SLACK).to_bitmask();
        self.settled.all |= clear << self.start;
        self.settled.hits |= (clear & excess.simd_gt(0.0).to_bitmask()) << self.start;
        let lanes = V::Mask::from_bitmask(simd, lanes);
        for (column, result) in self.results.iter_mut().zip(results) {
            let stored = &mut column[self.start..self.start + V::LEN];
            lanes.select(result, V::from_slice(simd, stored)).store_slice(stored);
        }
    }
}

/// The radius of the circle within a box, and the lanes in which that is square but for rounding.
#[inline(always)]
fn radius<S: Simd, V: SimdFloat<S, Element = f32>>(x: [V; 2], y: [V; 2]) -> (V, u64) {
    // Any matrix is a scaled turn plus a scaled reflection.
    let (turn, reflection) = ([x[0] + y[1], x[1] - y[0]], [x[0] - y[1], x[1] + y[0]]);
    let (turn, reflection) = (dot(turn, turn), dot(reflection, reflection));
    let (major, minor) = (turn.max(reflection), turn.min(reflection));
    let mut diameter = major.sqrt();
    if minor.simd_gt(0.0).any_true() {
        diameter -= minor.sqrt();
    }
    (diameter * 0.5, minor.simd_le(major * (DRIFT * DRIFT)).to_bitmask())
}

#[inline(always)]
fn two_discs<S: Simd, V: SimdFloat<S, Element = f32>>(a: &Quads<V>, b: &Quads<V>) -> Found<V> {
    let ((mine, a_is_round), (yours, b_is_round)) =
        (radius(a.half_x, a.half_y), radius(b.half_x, b.half_y));
    let offset = [b.center[0] - a.center[0], b.center[1] - a.center[1]];
    let distance = dot(offset, offset).sqrt();
    let normal = [offset[0] / distance, offset[1] / distance];
    let along = ((distance - yours).max(-mine) + (distance + yours).min(mine)) * 0.5;
    let point = [a.center[0] + normal[0] * along, a.center[1] + normal[1] * along];
    let size = mine + yours;
    Found {
        // Circles have no corners, so the last can be anything.
        results: [normal[0], normal[1], size - distance, point[0], point[1], size],
        size,
        suited: a_is_round & b_is_round & distance.simd_gt(MIN_LENGTH).to_bitmask(),
    }
}

#[inline(always)]
fn disc_and_rect<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    a: &Quads<V>,
    b: &Quads<V>,
    disc_is_first: V::Mask,
    tolerance: V,
) -> Found<V> {
    let (disc, rect) = (either(disc_is_first, a, b), either(disc_is_first, b, a));
    let (radius, is_round) = radius(disc.half_x, disc.half_y);
    let (width, height) =
        (dot(rect.half_x, rect.half_x).sqrt(), dot(rect.half_y, rect.half_y).sqrt());
    let is_square_cornered = dot(rect.half_x, rect.half_y).abs().simd_le(width * height * ROUNDING)
        & width.min(height).simd_gt(MIN_LENGTH);

    // True divisions, so that an upright side's normal is exact.
    let x_axis = [rect.half_y[1] / height, -rect.half_y[0] / height];
    let y_axis = [-rect.half_x[1] / width, rect.half_x[0] / width];
    let offset = [disc.center[0] - rect.center[0], disc.center[1] - rect.center[1]];
    let (x, y) = (dot(x_axis, offset), dot(y_axis, offset));
    let (past_x, past_y) = (x.abs() - width, y.abs() - height);
    let outside = [past_x.max(0.0), past_y.max(0.0)];
    let distance = dot(outside, outside).sqrt();

    // From inside, the way out is through the nearer side.
    let (zero, one) = (V::splat(simd, 0.0), V::splat(simd, 1.0));
    let (is_outside, by_y) = (distance.simd_gt(MIN_LENGTH), past_y.simd_gt(past_x));
    let depth = radius - is_outside.select(distance, past_x.max(past_y));
    let along_x = is_outside.select(outside[0] / distance, by_y.select(zero, one));
    let along_y = is_outside.select(outside[1] / distance, by_y.select(one, zero));
    let along =
        [x.simd_lt(0.0).select(-along_x, along_x), y.simd_lt(0.0).select(-along_y, along_y)];
    let outward = [dot([x_axis[0], y_axis[0]], along), dot([x_axis[1], y_axis[1]], along)];

    let (mut corners, reach) = (zero, (radius - tolerance).max(0.0));
    for corner in Corner::ALL {
        let [right, up] = corner.signs();
        let way = [
            rect.half_x[0] * right + rect.half_y[0] * up - offset[0],
            rect.half_x[1] * right + rect.half_y[1] * up - offset[1],
        ];
        // Into both shapes' bits, as the circle's are not read.
        let bits = V::splat(simd, f32::from(corner.bit() * 0x11));
        corners += dot(way, way).simd_lt(reach * reach).select(bits, zero);
    }
    Found {
        results: [
            disc_is_first.select(-outward[0], outward[0]),
            disc_is_first.select(-outward[1], outward[1]),
            depth,
            disc.center[0] - outward[0] * distance,
            disc.center[1] - outward[1] * distance,
            corners + WHOLE_NUMBER_BIAS,
        ],
        size: radius + width + height,
        suited: is_round & is_square_cornered.to_bitmask(),
    }
}

#[inline(always)]
fn either<S: Simd, V: SimdFloat<S>>(first: V::Mask, a: &Quads<V>, b: &Quads<V>) -> Quads<V> {
    Quads {
        center: [first.select(a.center[0], b.center[0]), first.select(a.center[1], b.center[1])],
        half_x: [first.select(a.half_x[0], b.half_x[0]), first.select(a.half_x[1], b.half_x[1])],
        half_y: [first.select(a.half_y[0], b.half_y[0]), first.select(a.half_y[1], b.half_y[1])],
    }
}
