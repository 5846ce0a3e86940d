//! Two small sets of points, of which one at least is stretched.
//!
//! The true depth of two ellipses is dear, but the depth along any one direction is cheap and no
//! less. So that along the line of centres is worked out for all pairs, eight at a time, and only
//! those that could still be the deepest get the true one.

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use glam::{Mat2, Vec2, Vec4};

use super::best::Best;
use super::few_circles::{ESTIMATE_SLACK, FewCircles};
use crate::math::bits::set_bits;
use crate::query::convex::Separation;
use crate::query::convex::common_point::common_point;
use crate::query::convex::piece::Overlap;
use crate::query::convex::separation::separation;
use crate::shape::FEW_POINTS;

const EIGHTS: usize = FEW_POINTS / 8;

/// Points in the world. A lane without one has a negative radius.
struct Ovals {
    x: [f32; FEW_POINTS],
    y: [f32; FEW_POINTS],
    radius: [f32; FEW_POINTS],
    len: usize,
    /// What their radii are stretched by.
    axes: Mat2,
}

impl Ovals {
    #[inline(always)]
    fn new(set: &FewCircles, offset: Vec2) -> Self {
        let (mut x, mut y, mut radius) = ([0.0; FEW_POINTS], [0.0; FEW_POINTS], [-1.0; FEW_POINTS]);
        let mut len = 0;
        for (four, first) in set.fours.iter().zip((0..FEW_POINTS).step_by(4)) {
            let four = set.place(four, offset);
            four.x.write_to_slice(&mut x[first..]);
            four.y.write_to_slice(&mut y[first..]);
            four.radius.write_to_slice(&mut radius[first..]);
            len += four.radius.cmpge(Vec4::ZERO).bitmask().count_ones() as usize;
        }
        Self {
            x,
            y,
            radius,
            len,
            axes: if set.are_round() { Mat2::IDENTITY } else { set.transform.matrix2 },
        }
    }

    #[inline(always)]
    fn eight<S: Simd>(&self, simd: S, number: usize) -> [f32x8<S>; 3] {
        let lanes = 8 * number..8 * number + 8;
        [
            f32x8::from_slice(simd, &self.x[lanes.clone()]),
            f32x8::from_slice(simd, &self.y[lanes.clone()]),
            f32x8::from_slice(simd, &self.radius[lanes]),
        ]
    }

    /// How far an oval of radius 1 reaches along a vector, times that's length.
    #[inline(always)]
    fn reach<S: Simd>(&self, x: f32x8<S>, y: f32x8<S>) -> f32x8<S> {
        let (first, second) = (self.axes.x_axis, self.axes.y_axis);
        let (u, v) = (x * first.x + y * first.y, x * second.x + y * second.y);
        (u * u + v * v).sqrt()
    }
}

#[inline(never)]
pub(crate) fn overlap(
    a: &FewCircles,
    b: &FewCircles,
    level: Level,
    tolerance: f32,
) -> Option<Overlap> {
    let (push, [i, j]) = dispatch!(level, simd => deepest_pair(simd, a, b, tolerance))?;
    let (mine, yours) = (a.piece(i as u32), b.piece(j as u32));
    (push.depth > tolerance.into()).then(|| Overlap {
        push,
        point: common_point(&mine.convex, &yours.convex, push),
        parts: [mine.part, yours.part],
    })
}

#[inline(always)]
fn deepest_pair<S: Simd>(
    simd: S,
    a: &FewCircles,
    b: &FewCircles,
    tolerance: f32,
) -> Option<(Separation, [usize; 2])> {
    let offset = b.transform.translation - a.transform.translation;
    let (mine, yours) = (Ovals::new(a, Vec2::ZERO), Ovals::new(b, offset));
    let eights = yours.len.div_ceil(8);

    // For each eight of your points and each of mine, the most that their depths can be.
    let (mut most, mut likeliest) = ([[[0.0; 8]; FEW_POINTS]; EIGHTS], Best::new(simd));
    for (number, most) in most[..eights].iter_mut().enumerate() {
        let [x, y, radius] = yours.eight(simd, number);
        for (row, most) in most[..mine.len].iter_mut().enumerate() {
            let (x, y) = (x - mine.x[row], y - mine.y[row]);
            let distance = (x * x + y * y).sqrt();
            let depth = (mine.reach(x, y) * mine.radius[row] + yours.reach(x, y) * radius)
                / distance
                - distance;
            // Centres that coincide give no direction, and so no bound.
            let depth = distance.simd_gt(tolerance).select(depth, f32x8::splat(simd, f32::MAX));
            let depth = radius.simd_ge(0.0).select(depth, f32x8::splat(simd, f32::NEG_INFINITY));
            depth.store_array(most);
            likeliest.offer(depth, row * FEW_POINTS + 8 * number);
        }
    }
    let ((bound, number), may_hit) = (likeliest.get(), (1.0 - ESTIMATE_SLACK) * tolerance);
    let first = (bound > may_hit).then_some([number / FEW_POINTS, number % FEW_POINTS])?;

    let solve =
        |[i, j]: [usize; 2]| separation(&a.piece(i as u32).convex, &b.piece(j as u32).convex);
    let mut deepest = (solve(first), first);
    // Ties are not worth a look, but whether there is a hit at all is.
    let to_beat = |found: Separation| {
        if found.depth > tolerance.into() { found.depth as f32 + tolerance } else { may_hit }
    };
    // The first pair's normal suits the others too, and often bounds them more tightly.
    let normal = deepest.0.normal.as_vec2();
    let reach = |ovals: &Ovals| (ovals.axes.transpose() * normal).length();
    let (my_reach, your_reach) = (reach(&mine), reach(&yours));
    for (number, most) in most[..eights].iter_mut().enumerate() {
        let [x, y, radius] = yours.eight(simd, number);
        let mut rows = 0;
        for (row, most) in most[..mine.len].iter_mut().enumerate() {
            let apart = ((x - mine.x[row]) * normal.x + (y - mine.y[row]) * normal.y).abs();
            let (along, before) = (
                radius * your_reach + mine.radius[row] * my_reach - apart,
                f32x8::load_array_ref(simd, most),
            );
            let bound = along.simd_lt(before).select(along, before);
            bound.store_array(most);
            rows |= u64::from(bound.simd_gt(to_beat(deepest.0)).any_true()) << row;
        }
        for (row, lane) in set_bits(rows).flat_map(|row| (0..8).map(move |lane| (row, lane))) {
            let pair = [row, 8 * number + lane];
            if most[row][lane] > to_beat(deepest.0) && pair != first {
                let found = solve(pair);
                deepest = if found.depth > deepest.0.depth { (found, pair) } else { deepest };
            }
        }
    }
    Some(deepest)
}
