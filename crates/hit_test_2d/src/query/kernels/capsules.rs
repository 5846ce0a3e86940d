//! A capsule against another or a circle, one pair in each vector lane and in `f32`.
//!
//! They meet as the circles at the nearest points of their cores do. Only exactly rounded
//! operations are used, so every instruction set gives the same bits.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use glam::{DVec2, Vec2};

use crate::Part;
use crate::query::convex::Separation;
use crate::query::convex::piece::{Overlap, Verdict};

/// How far a depth may be off, as a share of the size.
const SLACK: f32 = 64.0 * f32::EPSILON;

/// The gap along the normal is the distance to within this share of the size, or one of them is off.
const AGREEMENT: f32 = 2.0 * f32::EPSILON;

/// In the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub center: DVec2,
    pub half: Vec2,
    pub radius: f32,
    pub part: Part,
}

/// Up to `N` pairs, with each number in a column of its own. `N` is a multiple of 8.
#[derive(Debug)]
#[repr(align(32))]
pub(crate) struct CapsuleBatch<const N: usize> {
    /// The offset between the centres, both halves and both radii.
    input: [[f32; N]; 8],
    /// The normal, the point, the depth, and the slack, which is infinite if all is unclear.
    results: [[f32; N]; 6],
    origins: [DVec2; N],
    parts: [[Part; 2]; N],
    len: usize,
}

impl<const N: usize> Default for CapsuleBatch<N> {
    fn default() -> Self {
        Self {
            input: [[0.0; N]; 8],
            results: [[0.0; N]; 6],
            origins: [DVec2::ZERO; N],
            parts: [[Part::CAPSULE; 2]; N],
            len: 0,
        }
    }
}

impl<const N: usize> CapsuleBatch<N> {
    #[inline(always)]
    pub fn push(&mut self, [a, b]: &[Capsule; 2]) {
        let (pair, offset) = (self.len % N, (b.center - a.center).as_vec2());
        let numbers =
            [offset.x, offset.y, a.half.x, a.half.y, b.half.x, b.half.y, a.radius, b.radius];
        self.input.iter_mut().zip(numbers).for_each(|(column, number)| column[pair] = number);
        (self.origins[pair], self.parts[pair], self.len) = (a.center, [a.part, b.part], pair + 1);
    }

    /// Tests the pairs that were pushed, and makes room for more.
    pub fn test(&mut self, level: Level) {
        for start in (0..core::mem::take(&mut self.len)).step_by(8) {
            dispatch!(level, simd => self.test_eight(simd, start));
        }
    }

    /// For a pair of the last test, by its place in the order of pushing.
    #[inline(always)]
    pub(crate) fn verdict(&self, pair: usize, tolerance: f32) -> Verdict {
        let result = |column: usize| self.results[column][pair % N];
        let (depth, slack, origin) = (result(4), result(5), self.origins[pair % N]);
        if depth > tolerance + slack {
            let push =
                Separation { normal: Vec2::new(result(0), result(1)).into(), depth: depth.into() };
            Verdict::Hit(Overlap {
                push,
                point: origin + Vec2::new(result(2), result(3)).as_dvec2(),
                parts: self.parts[pair % N],
            })
        } else if depth < tolerance - slack {
            Verdict::Miss
        } else {
            Verdict::Unclear
        }
    }

    #[inline(always)]
    fn test_eight<S: Simd>(&mut self, simd: S, start: usize) {
        let mut input = [f32x8::splat(simd, 0.0); 8];
        for (lanes, column) in input.iter_mut().zip(&self.input) {
            *lanes = f32x8::from_slice(simd, &column[start..start + 8]);
        }
        let [x, y, ax, ay, bx, by, my_radius, your_radius] = input;
        let radius = my_radius + your_radius;
        let size = ax.abs() + ay.abs() + bx.abs() + by.abs() + radius;
        let a_squared = (ax * ax + ay * ay).max(f32::MIN_POSITIVE);
        let b_squared = (bx * bx + by * by).max(f32::MIN_POSITIVE);

        // From where the lines cross to the second core, and from there to the first.
        let (sine, across_a, across_b) = (ax * by - ay * bx, x * ay - y * ax, x * by - y * bx);
        let s = clamp(across_b / sine.simd_eq(0.0).select(f32x8::splat(simd, 1.0), sine));
        let t = clamp(((ax * s - x) * bx + (ay * s - y) * by) / b_squared);
        let (to_x, to_y) = (x + bx * t, y + by * t);
        let s = clamp((to_x * ax + to_y * ay) / a_squared);
        let (gap_x, gap_y) = (to_x - ax * s, to_y - ay * s);
        let distance = (gap_x * gap_x + gap_y * gap_y).sqrt();

        // Cores that cross part soonest across one of them.
        let (a_length, b_length) = (a_squared.sqrt(), b_squared.sqrt());
        let (by_a, by_b) =
            ((sine.abs() - across_a.abs()) / a_length, (sine.abs() - across_b.abs()) / b_length);
        let crosses = by_a.min(by_b).simd_gt(size * SLACK);

        // On a flank, the core's own direction tells the normal better than the short gap does.
        let on_a = s.abs().simd_lt(1.0) & a_length.simd_gt(size * SLACK);
        let on_b = t.abs().simd_lt(1.0) & b_length.simd_gt(size * SLACK);
        let is_a = crosses & by_a.simd_le(by_b) | !crosses & on_a;
        let (core_x, core_y) = (is_a.select(ax, bx), is_a.select(ay, by));
        let side = crosses.select(x, gap_x) * core_y - crosses.select(y, gap_y) * core_x;
        let (is_flank, length) =
            (crosses | on_a | on_b, is_a.select(a_length, b_length).copysign(side));
        let per_length = is_flank.select(length, distance).recip();
        let normal_x = is_flank.select(core_y, gap_x) * per_length;
        let normal_y = is_flank.select(-core_x, gap_y) * per_length;
        let reach = (normal_x * ax + normal_y * ay).abs() + (normal_x * bx + normal_y * by).abs();
        let core_depth = reach - (normal_x * x + normal_y * y);

        let along =
            (distance - your_radius).max(-my_radius) + (distance + your_radius).min(my_radius);
        let agrees = (core_depth + distance).abs().simd_lt(size * AGREEMENT);
        let is_clear = (crosses | agrees) & size.simd_gt(1e-6);
        let results = [
            normal_x,
            normal_y,
            crosses.select(to_x, ax * s + normal_x * along * 0.5),
            crosses.select(to_y, ay * s + normal_y * along * 0.5),
            radius + core_depth,
            is_clear.select(size * SLACK, f32x8::splat(simd, f32::INFINITY)),
        ];
        for (column, result) in self.results.iter_mut().zip(results) {
            result.store_slice(&mut column[start..start + 8]);
        }
    }
}

#[inline(always)]
fn clamp<S: Simd>(share: f32x8<S>) -> f32x8<S> {
    share.max(-1.0).min(1.0)
}
