//! Two small sets of round points, by trying all pairs four at a time.
//!
//! Choosing the pair and making its contact are apart, as each is one long chain of arithmetic. In
//! a loop of its own, the processor can work on several at once.

use glam::{Affine2, Vec2, Vec4};

use super::convex::{Convex, Form};
use super::separation::{common_point, separation};
use super::stretch::Stretch;
use crate::point_set::{FEW_POINTS, FourPoints};
use crate::{Contact, Part, PointSet};

/// How many times the tolerance a depth in `f32` may be off.
const ESTIMATE_SLACK: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FewCircles<'a> {
    fours: &'a [FourPoints],
    transform: Affine2,
    scale: f64,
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
    /// `None` if the points are many, or do not stay round.
    #[inline(always)]
    pub fn new(set: &'a PointSet, transform: Affine2) -> Option<Self> {
        let (fours, (stretch, scale)) = (set.fours(), Stretch::of(transform.matrix2.as_dmat2()));
        (stretch == Stretch::Circle && !fours.is_empty()).then_some(Self {
            fours,
            transform,
            scale,
        })
    }

    /// The pair that overlaps most, or comes nearest to it. Of equals, that with the lowest indices.
    #[inline(always)]
    pub fn deepest_pair(&self, other: &Self) -> Choice {
        // Measured from one of the two, `f32` is precise enough to choose.
        let offset = other.transform.translation - self.transform.translation;
        // Each lane keeps its own best.
        let (mut depths, mut pairs) = (Vec4::NEG_INFINITY, Vec4::ZERO);
        let mut first_of_row = Vec4::new(0.0, 1.0, 2.0, 3.0);
        for four in self.fours {
            let (mine, mut first) = (self.place(four, Vec2::ZERO), first_of_row);
            for four in other.fours {
                let yours = other.place(four, offset);
                for lane in 0..4 {
                    let (x, y) = (yours.x - mine.x[lane], yours.y - mine.y[lane]);
                    let depth = yours.radius + mine.radius[lane] - (x * x + y * y).sqrt();
                    let pair = first + (lane * FEW_POINTS) as f32;
                    let deeper = depth.cmpgt(depths) | depth.cmpeq(depths) & pair.cmplt(pairs);
                    depths = Vec4::select(deeper, depth, depths);
                    pairs = Vec4::select(deeper, pair, pairs);
                }
                first += 4.0;
            }
            first_of_row += (4 * FEW_POINTS) as f32;
        }
        let estimate = depths.max_element();
        let deepest = depths.cmpeq(Vec4::splat(estimate));
        Choice { pair: Vec4::select(deepest, pairs, Vec4::INFINITY).min_element() as u32, estimate }
    }

    #[inline(always)]
    pub fn contact(&self, other: &Self, choice: Choice, tolerance: f32) -> Option<Contact> {
        let [mine, yours] = [choice.pair / FEW_POINTS as u32, choice.pair % FEW_POINTS as u32];
        let (a, b) = (self.circle(mine as usize), other.circle(yours as usize));
        let found = separation(&a, &b);
        (found.depth > tolerance.into()).then(|| Contact {
            normal: found.normal.as_vec2(),
            depth: found.depth as f32,
            point: common_point(&a, &b, found).as_vec2(),
            time_of_impact: 1.0,
            part: Part::of_point(mine),
            other_part: Part::of_point(yours),
        })
    }

    #[inline(always)]
    fn place(&self, four: &FourPoints, offset: Vec2) -> FourPoints {
        let (x_axis, y_axis) = (self.transform.matrix2.x_axis, self.transform.matrix2.y_axis);
        FourPoints {
            x: four.x * x_axis.x + four.y * y_axis.x + offset.x,
            y: four.x * x_axis.y + four.y * y_axis.y + offset.y,
            // At scale 0 an empty lane becomes NaN, which is never deeper either.
            radius: four.radius * self.scale as f32,
        }
    }

    #[inline(always)]
    fn circle(&self, index: usize) -> Convex {
        let (four, lane) = (&self.fours[index / 4], index % 4);
        let local = Vec2::new(four.x[lane], four.y[lane]).as_dvec2();
        Convex {
            center: self.transform.as_daffine2().transform_point2(local),
            form: Form::Circle(f64::from(four.radius[lane]) * self.scale),
        }
    }
}
