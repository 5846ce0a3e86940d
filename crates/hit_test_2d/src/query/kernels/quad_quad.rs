//! Rectangle against rectangle, one pair in each vector lane.
//!
//! Both rectangles are projected onto the normals of all four sides. Two normals of one rectangle
//! make the frame in which it is upright, so those few numbers answer everything: the separating
//! axes, which corners are inside, and how much of each side is.
//!
//! Only exactly rounded operations are used, so every instruction set gives the same bits.

use fearless_simd::{Level, Simd, dispatch, f32x4, prelude::*};
use glam::Vec2;

use super::best_level;
use crate::math::tolerance::MIN_LENGTH;
use crate::{Contact, Corner, Corners, Part, Quad, ROUNDING};

/// Up to `N` pairs, with each number in a column of its own.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Batch<const N: usize> {
    pub(crate) first: [[f32; N]; 6],
    pub(crate) second: [[f32; N]; 6],
    pub(crate) tolerance: [f32; N],
    /// Normal x and y, depth, point x and y, and the bits of both sets of corners.
    pub(crate) results: [[f32; N]; 6],
}

impl<const N: usize> Default for Batch<N> {
    fn default() -> Self {
        let zeros = [[0.0; N]; 6];
        Self { first: zeros, second: zeros, tolerance: [0.0; N], results: zeros }
    }
}

impl<const N: usize> Batch<N> {
    #[inline(always)]
    pub fn set(&mut self, pair: usize, first: &Quad, second: &Quad, tolerance: f32) {
        for (columns, quad) in [(&mut self.first, first), (&mut self.second, second)] {
            for (i, vector) in [quad.center, quad.half_x, quad.half_y].into_iter().enumerate() {
                columns[2 * i][pair] = vector.x;
                columns[2 * i + 1][pair] = vector.y;
            }
        }
        self.tolerance[pair] = tolerance;
    }

    /// Tests the `pairs` whose bits are set, and returns a bit for each that overlaps. Those that
    /// are `wanted` get a contact too.
    pub fn test(&mut self, level: Level, pairs: u64, wanted: u64) -> u64 {
        dispatch!(level, simd => self.test_widest(simd, pairs, wanted & pairs))
    }

    #[inline(always)]
    fn test_widest<S: Simd>(&mut self, simd: S, pairs: u64, wanted: u64) -> u64 {
        self.test_with::<S, S::f32s>(simd, pairs, wanted)
    }

    #[inline(always)]
    fn test_with<S: Simd, V: SimdFloat<S, Element = f32>>(
        &mut self,
        simd: S,
        pairs: u64,
        wanted: u64,
    ) -> u64 {
        let mut hits = 0;
        for start in vectors_with(pairs, V::LEN) {
            let a = Quads::<V>::load(simd, &self.first, start);
            let b = Quads::<V>::load(simd, &self.second, start);
            let tolerance = V::from_slice(simd, &self.tolerance[start..start + V::LEN]);
            let (bits, results) = test(simd, &a, &b, tolerance, wanted >> start);
            hits |= bits << start;
            if let Some(results) = results {
                for (column, result) in self.results.iter_mut().zip(results) {
                    result.store_slice(&mut column[start..start + V::LEN]);
                }
            }
        }
        hits & pairs
    }

    /// The contact of a pair that [`Self::test`] found to overlap.
    #[inline(always)]
    pub fn contact(&self, pair: usize) -> Contact {
        let result = |column: usize| self.results[column][pair];
        let corners = (result(5).to_bits() & 0xFF) as u8;
        Contact {
            normal: Vec2::new(result(0), result(1)),
            depth: result(2),
            point: Vec2::new(result(3), result(4)),
            time_of_impact: 1.0,
            part: Part::rect(Corners(corners & 0xF)),
            other_part: Part::rect(Corners(corners >> 4)),
        }
    }
}

/// Tests one pair.
pub(crate) fn contact(a: &Quad, b: &Quad, tolerance: f32) -> Option<Contact> {
    #[inline(always)]
    fn test_narrowest<S: Simd>(simd: S, batch: &mut Batch<4>) -> u64 {
        batch.test_with::<S, f32x4<S>>(simd, 1, 1)
    }
    let mut batch = Batch::<4>::default();
    // Filling every lane keeps the pair in registers.
    (0..4).for_each(|lane| batch.set(lane, a, b, tolerance));
    let hits = dispatch!(best_level(), simd => test_narrowest(simd, &mut batch));
    (hits != 0).then(|| batch.contact(0))
}

/// Where each vector of `width` lanes starts that has any of these lanes.
#[inline(always)]
pub(crate) fn vectors_with(lanes: u64, width: usize) -> impl Iterator<Item = usize> {
    let end = (u64::BITS - lanes.leading_zeros()) as usize;
    (0..end).step_by(width).filter(move |start| lanes >> start << (64 - width) != 0)
}

/// Adding this to a small whole number leaves that number in the float's lowest bits.
pub(crate) const WHOLE_NUMBER_BIAS: f32 = 8_388_608.0;

pub(crate) struct Quads<V> {
    pub center: [V; 2],
    pub half_x: [V; 2],
    pub half_y: [V; 2],
}

impl<V> Quads<V> {
    #[inline(always)]
    pub fn load<S: Simd, const N: usize>(simd: S, columns: &[[f32; N]; 6], start: usize) -> Self
    where
        V: SimdFloat<S, Element = f32>,
    {
        let lanes = start..start + V::LEN;
        let [cx, cy, xx, xy, yx, yy] = columns;
        Self {
            center: [
                V::from_slice(simd, &cx[lanes.clone()]),
                V::from_slice(simd, &cy[lanes.clone()]),
            ],
            half_x: [
                V::from_slice(simd, &xx[lanes.clone()]),
                V::from_slice(simd, &xy[lanes.clone()]),
            ],
            half_y: [V::from_slice(simd, &yx[lanes.clone()]), V::from_slice(simd, &yy[lanes])],
        }
    }
}

/// A visiting rectangle, projected onto the normal of one side of its host.
struct Axis<V> {
    normal: [V; 2],
    /// The length of the half side that the normal belongs to.
    half_side: V,
    /// How far the host reaches along the normal.
    reach: V,
    /// The visitor's centre, measured from the host's, and its two half sides.
    center: V,
    half_x: V,
    half_y: V,
    depth: V,
}

/// The host's own frame: its x axis, then its y axis.
type Axes<V> = [Axis<V>; 2];

#[inline(always)]
fn test<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    a: &Quads<V>,
    b: &Quads<V>,
    tolerance: V,
    wanted: u64,
) -> (u64, Option<[V; 6]>) {
    let offset = [b.center[0] - a.center[0], b.center[1] - a.center[1]];
    let in_a = frame(simd, a, b, offset);
    let in_b = frame(simd, b, a, [-offset[0], -offset[1]]);

    let (mut depth, mut normal) = (in_a[0].depth, in_a[0].normal);
    for axis in [&in_a[1], &in_b[0], &in_b[1]] {
        let shallower = axis.depth.simd_lt(depth);
        depth = shallower.select(axis.depth, depth);
        normal = [
            shallower.select(axis.normal[0], normal[0]),
            shallower.select(axis.normal[1], normal[1]),
        ];
    }
    let hits = depth.simd_gt(tolerance).to_bitmask();
    if hits & wanted == 0 {
        return (hits, None);
    }
    let backward = dot(normal, offset).simd_lt(0.0);
    let normal = [backward.select(-normal[0], normal[0]), backward.select(-normal[1], normal[1])];

    // The contact point is the middle of the overlap's outline, which is inside both.
    let of_a = outline_inside(simd, &in_b, &in_a, tolerance.abs());
    let of_b = outline_inside(simd, &in_a, &in_b, tolerance.abs());
    let share = V::splat(simd, 1.0) / (of_a.weight + of_b.weight).max(f32::MIN_POSITIVE);
    let mut point = a.center;
    for i in 0..2 {
        let from_a = a.half_x[i] * of_a.along_x + a.half_y[i] * of_a.along_y;
        let from_b = b.half_x[i] * of_b.along_x + b.half_y[i] * of_b.along_y;
        point[i] += (from_a + from_b + offset[i] * of_b.weight) * share;
    }

    let corners =
        corners_inside(simd, &in_b, tolerance) + corners_inside(simd, &in_a, tolerance) * 16.0;
    (hits, Some([normal[0], normal[1], depth, point[0], point[1], corners + WHOLE_NUMBER_BIAS]))
}

#[inline(always)]
pub(crate) fn dot<S: Simd, V: SimdFloat<S>>(a: [V; 2], b: [V; 2]) -> V {
    a[0] * b[0] + a[1] * b[1]
}

#[inline(always)]
fn frame<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    host: &Quads<V>,
    visitor: &Quads<V>,
    offset: [V; 2],
) -> Axes<V> {
    let (mut x, height) = unit(simd, [host.half_y[1], -host.half_y[0]], Vec2::X);
    let (mut y, width) = unit(simd, [-host.half_x[1], host.half_x[0]], Vec2::Y);

    // A segment has only one true normal. Its direction serves as the other.
    let parallel = (x[0] * y[1] - x[1] * y[0]).abs().simd_le(2.0 * ROUNDING);
    let flat = parallel | width.min(height).simd_le(MIN_LENGTH);
    if flat.any_true() {
        let wide = width.simd_gt(height);
        let (new_x, new_y) = (flat & wide, flat & !wide);
        x = [new_x.select(y[1], x[0]), new_x.select(-y[0], x[1])];
        y = [new_y.select(-x[1], y[0]), new_y.select(x[0], y[1])];
    }
    [axis(x, height, host, visitor, offset), axis(y, width, host, visitor, offset)]
}

/// The direction and the length of a vector.
#[inline(always)]
fn unit<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    vector: [V; 2],
    fallback: Vec2,
) -> ([V; 2], V) {
    let length = dot(vector, vector).sqrt();
    let has_length = length.simd_gt(MIN_LENGTH);
    // True divisions, so that an upright side's normal is exact.
    let x = has_length.select(vector[0] / length, V::splat(simd, fallback.x));
    let y = has_length.select(vector[1] / length, V::splat(simd, fallback.y));
    ([x, y], length)
}

#[inline(always)]
fn axis<S: Simd, V: SimdFloat<S, Element = f32>>(
    normal: [V; 2],
    half_side: V,
    host: &Quads<V>,
    visitor: &Quads<V>,
    offset: [V; 2],
) -> Axis<V> {
    let reach = dot(normal, host.half_x).abs() + dot(normal, host.half_y).abs();
    let (center, half_x, half_y) =
        (dot(normal, offset), dot(normal, visitor.half_x), dot(normal, visitor.half_y));
    let depth = reach + (half_x.abs() + half_y.abs()) - center.abs();
    Axis { normal, half_side, reach, center, half_x, half_y, depth }
}

/// The bits of the visitor's corners that are inside the host.
#[inline(always)]
fn corners_inside<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    [x, y]: &Axes<V>,
    tolerance: V,
) -> V {
    let zero = V::splat(simd, 0.0);
    let mut bits = zero;
    for corner in Corner::ALL {
        let [right, up] = corner.signs();
        let at_x = x.center + (x.half_x * right + x.half_y * up);
        let at_y = y.center + (y.half_x * right + y.half_y * up);
        let inside =
            at_x.abs().simd_lt(x.reach - tolerance) & at_y.abs().simd_lt(y.reach - tolerance);
        bits += inside.select(V::splat(simd, f32::from(corner.bit())), zero);
    }
    bits
}

/// The stretches of a rectangle's sides that are inside another: their length, and the sum of
/// their middles, weighted by length, in units of the rectangle's half sides.
struct Clipped<V> {
    weight: V,
    along_x: V,
    along_y: V,
}

#[inline(always)]
fn outline_inside<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    [x, y]: &Axes<V>,
    own: &Axes<V>,
    tolerance: V,
) -> Clipped<V> {
    let (center, reach) = ([x.center, y.center], [x.reach + tolerance, y.reach + tolerance]);
    let (half_x, half_y) = ([x.half_x, y.half_x], [x.half_y, y.half_y]);
    let level = sides_inside(simd, center, half_x, half_y, reach, own[1].half_side, tolerance);
    let upright = sides_inside(simd, center, half_y, half_x, reach, own[0].half_side, tolerance);
    Clipped {
        weight: level.weight + upright.weight,
        along_x: level.along_x + upright.along_y,
        along_y: level.along_y + upright.along_x,
    }
}

/// Clips the two sides `center ± across + t * along` to `±reach`. In the result, x is `along`.
#[inline(always)]
fn sides_inside<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    center: [V; 2],
    along: [V; 2],
    across: [V; 2],
    reach: [V; 2],
    half_side: V,
    tolerance: V,
) -> Clipped<V> {
    let (zero, one) = (V::splat(simd, 0.0), V::splat(simd, 1.0));
    // The floor keeps a side that is parallel to the host's from making infinities.
    let per_unit = [one / along[0].abs().max(1e-20), one / along[1].abs().max(1e-20)];
    let mut outline = Clipped { weight: zero, along_x: zero, along_y: zero };
    for side in [-1.0, 1.0] {
        let (mut from, mut to) = (-one, one);
        for i in 0..2 {
            let middle = (center[i] + across[i] * side) * one.copysign(along[i]);
            from = from.max((-reach[i] - middle) * per_unit[i]);
            to = to.min((reach[i] - middle) * per_unit[i]);
        }
        // The tolerance gives a side of no length a weight too.
        let weight = from.simd_le(to).select((to - from) * half_side + tolerance, zero);
        outline.weight += weight;
        outline.along_x += weight * ((from + to) * 0.5);
        outline.along_y += weight * side;
    }
    outline
}
