//! Two small sets of round points, by trying all pairs a vector at a time.
//!
//! Choosing the pair and making its contact are apart, as each is one long chain of arithmetic. In
//! a loop of its own, the processor can work on several at once.

use fearless_simd::{Level, Simd, dispatch, f32x4, f32x8, prelude::*};
use glam::{Affine2, Vec2};

use crate::math::obb::Obb;
use crate::query::convex::piece::{Overlap, Piece};
use crate::query::convex::{Convex, Form};
use crate::query::frame::{Frame, Stretch};
use crate::shape::{FEW_POINTS, FourPoints};
use crate::{Contact, Part, PointSet};

/// How many times the tolerance a depth in `f32` may be off.
pub(crate) const ESTIMATE_SLACK: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FewCircles<'a> {
    pub(crate) fours: &'a [FourPoints],
    pub(crate) transform: Affine2,
    /// What becomes of a radius, if they stay round.
    scale: Option<f64>,
}

/// A point of each of two sets.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choice {
    /// Both indices in one number.
    pair: u32,
    estimate: f32,
}

impl Choice {
    /// If not, no pair overlaps.
    #[inline(always)]
    pub fn may_overlap(self, tolerance: f32) -> bool {
        self.estimate > -ESTIMATE_SLACK * tolerance
    }
}

impl<'a> FewCircles<'a> {
    /// `None` if the points are many, or squashed flat.
    #[inline(always)]
    pub(crate) fn new(set: &'a PointSet, transform: Affine2, obb: &Obb) -> Option<Self> {
        let (fours, Frame { stretch, scale, .. }) = (set.fours(), Frame::new(transform, obb));
        let scale = (stretch == Stretch::Circle).then_some(scale);
        (stretch != Stretch::Segment && !fours.is_empty()).then_some(Self {
            fours,
            transform,
            scale,
        })
    }

    #[inline(always)]
    pub(crate) fn are_round(&self) -> bool {
        self.scale.is_some()
    }

    #[inline(always)]
    pub(crate) fn is_single(&self) -> bool {
        self.fours[0].radius.y < 0.0
    }

    /// The pair that overlaps most, or comes nearest to it. Of equals, that with the lowest indices.
    #[inline(always)]
    pub fn deepest_pair(&self, other: &Self, level: Level) -> Choice {
        if other.fours.len() == 1 {
            dispatch!(Level::baseline(), simd => self.deepest_with::<_, f32x4<_>>(simd, other))
        } else {
            dispatch!(level, simd => self.deepest_with::<_, f32x8<_>>(simd, other))
        }
    }

    #[inline(always)]
    fn deepest_with<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        simd: S,
        other: &Self,
    ) -> Choice {
        // Measured from one of the two, `f32` is precise enough to choose.
        let offset = other.transform.translation - self.transform.translation;
        // Each lane keeps its own best.
        let (mut depths, mut pairs) = (V::splat(simd, f32::NEG_INFINITY), V::splat(simd, 0.0));
        let mut first = V::from_slice(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0][..V::LEN]);
        for fours in other.fours.chunks(V::LEN / 4) {
            let [xs, ys, radii]: [V; 3] = other.columns(simd, fours, offset);
            let (mut row_depths, mut row_pairs) = (V::splat(simd, f32::NEG_INFINITY), first);
            let mut pair = first;
            for four in self.fours {
                let mine = self.place(four, Vec2::ZERO);
                for lane in 0..4 {
                    let (x, y) = (xs - mine.x[lane], ys - mine.y[lane]);
                    let depth = radii + mine.radius[lane] - (x * x + y * y).sqrt();
                    let deeper = depth.simd_gt(row_depths);
                    row_depths = deeper.select(depth, row_depths);
                    row_pairs = deeper.select(pair, row_pairs);
                    pair += FEW_POINTS as f32;
                }
            }
            let deeper =
                row_depths.simd_gt(depths) | row_depths.simd_eq(depths) & row_pairs.simd_lt(pairs);
            (depths, pairs) = (deeper.select(row_depths, depths), deeper.select(row_pairs, pairs));
            first += V::LEN as f32;
        }
        let estimate = depths.reduce_max();
        let deepest = depths.simd_eq(estimate).select(pairs, V::splat(simd, f32::INFINITY));
        Choice { pair: deepest.reduce_min() as u32, estimate }
    }

    /// The x, y and radius of as many placed points as a vector holds.
    #[inline(always)]
    fn columns<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        simd: S,
        fours: &[FourPoints],
        offset: Vec2,
    ) -> [V; 3] {
        let low = self.place(&fours[0], offset);
        let high = fours.get(1).map_or(FourPoints::NONE, |four| self.place(four, offset));
        [[low.x, high.x], [low.y, high.y], [low.radius, high.radius]].map(|[low, high]| {
            V::from_slice(simd, &[low.to_array(), high.to_array()].as_flattened()[..V::LEN])
        })
    }

    #[inline(always)]
    pub fn contact(&self, other: &Self, choice: Choice, tolerance: f32) -> Option<Contact> {
        let [mine, yours] = [choice.pair / FEW_POINTS as u32, choice.pair % FEW_POINTS as u32];
        let (a, b) = (self.piece(mine), other.piece(yours));
        // This lets the compiler drop every other kernel.
        let (Form::Circle(_), Form::Circle(_)) = (a.convex.form, b.convex.form) else {
            return None;
        };
        a.overlap(&b, tolerance.into()).map(Overlap::contact)
    }

    #[inline(always)]
    pub(crate) fn place(&self, four: &FourPoints, offset: Vec2) -> FourPoints {
        let (x_axis, y_axis) = (self.transform.matrix2.x_axis, self.transform.matrix2.y_axis);
        FourPoints {
            x: four.x * x_axis.x + four.y * y_axis.x + offset.x,
            y: four.x * x_axis.y + four.y * y_axis.y + offset.y,
            // At scale 0 an empty lane becomes NaN, which is never deeper either.
            radius: four.radius * self.scale.unwrap_or(1.0) as f32,
        }
    }

    #[inline(always)]
    pub(crate) fn piece(&self, index: u32) -> Piece<'static> {
        let (four, lane) = (&self.fours[index as usize / 4], index as usize % 4);
        let (transform, radius) = (self.transform.as_daffine2(), f64::from(four.radius[lane]));
        let form = match self.scale {
            None if radius > 0.0 => Form::Ellipse(transform.matrix2 * radius),
            scale => Form::Circle(radius * scale.unwrap_or(1.0)),
        };
        let center = transform.transform_point2(Vec2::new(four.x[lane], four.y[lane]).as_dvec2());
        Piece { convex: Convex { center, form }, part: Part::of_point(index), number: 0 }
    }
}
