use glam::Affine2;

use crate::obb::Obb;
use crate::{Bounds, Invalid, PointSet, Quad};

/// A rectangle, a set of points, or the union of both, placed in the world.
///
/// A shape that is empty, not finite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE) hits nothing.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a> {
    /// In the shape's own space, as are the points.
    pub(crate) quad: Option<Quad>,
    pub(crate) points: Option<&'a PointSet>,
    pub(crate) transform: Affine2,
}

impl<'a> Shape<'a> {
    /// The union of a rectangle and points, either of which may be absent.
    #[inline]
    pub fn new(quad: Option<Quad>, points: Option<&'a PointSet>) -> Self {
        Self { quad, points: points.filter(|set| !set.is_empty()), transform: Affine2::IDENTITY }
    }

    /// Placed by `transform`, which replaces any earlier one. Unequal scale makes each point's
    /// circle an ellipse.
    #[inline]
    #[must_use]
    pub fn at(self, transform: Affine2) -> Self {
        Self { transform, ..self }
    }

    /// An upright box around the shape, unless it hits nothing.
    pub fn bounds(&self) -> Option<Bounds> {
        self.obb().map(|obb| obb.quad.bounds())
    }

    /// `None` if the shape hits nothing.
    #[inline]
    pub(crate) fn obb(&self) -> Option<Obb> {
        Some(Obb::new(self.local_obb()?, self.transform, 0.0)).filter(Obb::is_valid)
    }

    /// A rectangle around the shape in its own space, or `None` if it is empty.
    #[inline(always)]
    pub(crate) fn local_obb(&self) -> Option<Quad> {
        match (self.quad, self.points) {
            (None, points) => points.map(PointSet::obb),
            // A union of bounds would hide a NaN.
            (Some(quad), Some(points)) if is_finite(quad) => {
                Some(Quad::filling(quad.bounds().union(points.obb().bounds())))
            }
            (quad, _) => quad,
        }
    }

    /// Why its box is not valid.
    #[cold]
    pub(crate) fn fault(self) -> Invalid {
        if !self.transform.is_finite() {
            Invalid::TransformNotFinite
        } else if !self.quad.is_none_or(is_finite) {
            Invalid::ShapeNotFinite
        } else {
            Invalid::OutOfRange
        }
    }
}

fn is_finite(quad: Quad) -> bool {
    quad.center.is_finite() && quad.half_x.is_finite() && quad.half_y.is_finite()
}

impl From<Quad> for Shape<'_> {
    fn from(quad: Quad) -> Self {
        Self::new(Some(quad), None)
    }
}

impl<'a> From<&'a PointSet> for Shape<'a> {
    fn from(points: &'a PointSet) -> Self {
        Self::new(None, Some(points))
    }
}
