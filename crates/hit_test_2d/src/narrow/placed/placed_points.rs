use glam::{Affine2, DAffine2, DMat2, DVec2};

use crate::PointSet;
use crate::narrow::convex::{Convex, Form};
use crate::narrow::stretch::Stretch;
use crate::point_set::{Circle, Holds};

/// A point set under a transform. Points are brought into the world only as a test visits them.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlacedPoints<'a> {
    pub set: &'a PointSet,
    pub transform: DAffine2,
    /// The most that the transform lengthens anything.
    scale: f64,
    stretch: Stretch,
    /// If not, a heap stands for its largest point.
    pub opens_heaps: bool,
}

impl<'a> PlacedPoints<'a> {
    #[inline(always)]
    pub fn new(points: &'a PointSet, transform: Affine2) -> Self {
        let transform = transform.as_daffine2();
        let (stretch, scale) = Stretch::of(transform.matrix2);
        Self { set: points, transform, scale, stretch, opens_heaps: false }
    }

    /// One circle of the set's tree, in world space.
    #[inline]
    pub fn get(&self, index: u32) -> (Convex, Holds) {
        let Circle { center, radius, holds } = self.set.circles()[index as usize];
        let holds = match holds {
            Holds::Heap { second_half, .. } if self.opens_heaps => Holds::Group { second_half },
            Holds::Heap { index, .. } => Holds::Point { index },
            _ => holds,
        };
        let (radius, matrix) = (f64::from(radius), self.transform.matrix2);
        let is_disc = matches!(holds, Holds::Point { .. }) && radius > 0.0;
        let form = match self.stretch {
            Stretch::Ellipse if is_disc => Form::Ellipse(matrix * radius),
            Stretch::Segment if is_disc => {
                let DMat2 { x_axis: x, y_axis: y } = matrix;
                let line = (x + y * x.dot(y).signum()).normalize_or_zero();
                Form::Quad(DMat2::from_cols(line * self.scale * radius, DVec2::ZERO))
            }
            _ => Form::Circle(radius * self.scale),
        };
        (Convex { center: self.transform.transform_point2(center.as_dvec2()), form }, holds)
    }
}
