use core::fmt;

use glam::{Affine2, Vec2};

use crate::narrow::Solid;
use crate::tolerance::MIN_LENGTH;
use crate::{Bounds, MAX_COORDINATE, PointSet, Quad, ROUNDING};

/// A rectangle, a set of points, or the union of both, placed in the world.
///
/// A shape that is empty, not finite or beyond [`MAX_COORDINATE`] hits nothing.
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
        self.hull().map(|hull| hull.quad.bounds())
    }

    /// Whether `point` is strictly inside.
    pub fn contains(&self, point: Vec2) -> bool {
        Solid::of(self).is_some_and(|solid| solid.part_at(point.as_dvec2()).is_some())
    }

    /// `None` if the shape hits nothing.
    #[inline]
    pub(crate) fn hull(&self) -> Option<Hull> {
        Some(Hull::new(self.local_hull()?, self.transform, 0.0)).filter(Hull::is_valid)
    }

    /// A rectangle around the shape in its own space, or `None` if it is empty.
    #[inline(always)]
    pub(crate) fn local_hull(&self) -> Option<Quad> {
        match (self.quad, self.points) {
            (None, points) => points.map(PointSet::hull),
            // A union of bounds would hide a NaN.
            (Some(quad), Some(points)) if is_finite(quad) => {
                Some(Quad::filling(quad.bounds().union(points.hull().bounds())))
            }
            (quad, _) => quad,
        }
    }

    /// Why its hull is not valid.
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

/// A rectangle in world space that holds a whole shape. A lone rectangle is its own hull.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hull {
    pub quad: Quad,
    /// The shape's share of the tolerance. See [`ROUNDING`].
    pub noise: f32,
}

impl Hull {
    /// `lineage` is the largest coordinate that went into the transform without showing in it.
    #[inline(always)]
    pub fn new(local: Quad, transform: Affine2, lineage: f32) -> Self {
        let quad = local.transformed(transform);
        let largest = quad.center.abs().max(transform.translation.abs()).max(Vec2::splat(lineage));
        let size = quad.extents().element_sum();
        Self { quad, noise: ROUNDING * (largest.max_element() + size) + MIN_LENGTH }
    }

    /// Returns whether that is a change.
    #[inline(always)]
    pub fn replace(&mut self, new: Self) -> bool {
        let Self { quad: Quad { center, half_x, half_y }, noise } = new;
        let Self { quad, noise: own_noise } = self;
        let changes =
            (quad.center, quad.half_x, quad.half_y, *own_noise) != (center, half_x, half_y, noise);
        if changes {
            // Field by field: copying the whole goes through the stack, and stalls there.
            (quad.center, quad.half_x, quad.half_y, *own_noise) = (center, half_x, half_y, noise);
        }
        changes
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        // NaN and infinity spread to this sum, so one comparison finds every kind of bad number.
        self.quad.center.abs().element_sum() + self.quad.extents().element_sum() <= MAX_COORDINATE
    }
}

/// Why a shape cannot be tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Invalid {
    /// The transform holds NaN or infinity.
    TransformNotFinite,
    /// A size, offset, angle, position or radius is NaN or infinite.
    ShapeNotFinite,
    /// A point's radius is negative.
    NegativeRadius,
    /// The shape reaches beyond [`MAX_COORDINATE`].
    OutOfRange,
    /// A [`Detector`](crate::detector::Detector) was given an id of 2²⁸ or more, or 2²⁴ on a 32-bit
    /// target.
    IdTooLarge,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TransformNotFinite => f.write_str("its transform holds NaN or infinity"),
            Self::ShapeNotFinite => f.write_str("its shape holds NaN or infinity"),
            Self::NegativeRadius => f.write_str("one of its points has a negative radius"),
            Self::IdTooLarge => f.write_str("its id is too large to index an array with"),
            Self::OutOfRange => {
                write!(f, "it reaches more than {MAX_COORDINATE:e} units from the origin")
            }
        }
    }
}

impl core::error::Error for Invalid {}
