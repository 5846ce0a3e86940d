use glam::Affine2;

use super::{Class, Compiled, Kind};
use crate::math::obb::Obb;
use crate::{Bounds, Geometry, Invalid, PointSet, Quad};

/// A rectangle, some other geometry, or the union of both, placed in the world.
///
/// A shape that is empty, not finite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE) hits
/// nothing.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a> {
    /// In the shape's own space, as is the rest.
    pub(crate) quad: Option<Quad>,
    pub(crate) rest: Option<Rest<'a>>,
    pub(crate) transform: Affine2,
}

/// What a shape is besides its rectangle. It is not empty.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rest<'a> {
    Points(&'a PointSet),
    Compiled(&'a Compiled),
}

impl<'a> Rest<'a> {
    #[inline(always)]
    fn bounds(self) -> Option<Quad> {
        match self {
            Self::Points(points) => points.bounds().map(Quad::filling),
            Self::Compiled(compiled) => Some(compiled.bounds),
        }
    }

    /// The points, if that is all it is.
    #[inline(always)]
    pub fn points(self) -> Option<&'a PointSet> {
        match self {
            Self::Points(points) => Some(points),
            Self::Compiled(compiled) => compiled.points(),
        }
    }

    #[inline]
    pub fn for_each_kind(self, mut visit: impl FnMut(&'a dyn Kind)) {
        match self {
            Self::Points(points) => visit(points),
            Self::Compiled(compiled) => compiled.for_each_kind(&mut visit),
        }
    }
}

impl<'a> Shape<'a> {
    /// The union of a rectangle and points, either of which may be absent.
    #[inline]
    pub fn new(quad: Option<Quad>, points: Option<&'a PointSet>) -> Self {
        let rest = points.filter(|set| !set.is_empty()).map(Rest::Points);
        Self { quad, rest, transform: Affine2::IDENTITY }
    }

    /// The union of a rectangle, if any, and other geometry.
    #[inline]
    pub fn of(quad: Option<Quad>, geometry: &'a Geometry) -> Self {
        Self { quad, rest: geometry.compiled().map(Rest::Compiled), transform: Affine2::IDENTITY }
    }

    /// Placed by `transform`, which replaces any earlier one. Unequal scale makes each circle
    /// an ellipse.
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
        match (self.quad, self.rest.and_then(Rest::bounds)) {
            (None, rest) => rest,
            // A union of bounds would hide a NaN.
            (Some(quad), Some(rest)) if is_finite(quad) => {
                Some(Quad::filling(quad.bounds().union(rest.bounds())))
            }
            (quad, _) => quad,
        }
    }

    #[inline(always)]
    pub(crate) fn class(&self) -> Class {
        match (self.quad.is_some(), self.rest) {
            (_, None) => Class::Rect,
            (true, _) => Class::Other,
            (false, Some(Rest::Points(points))) => points.class(),
            (false, Some(Rest::Compiled(compiled))) => compiled.class,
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
    #[inline(always)]
    fn from(quad: Quad) -> Self {
        Self::new(Some(quad), None)
    }
}

impl<'a> From<&'a PointSet> for Shape<'a> {
    fn from(points: &'a PointSet) -> Self {
        Self::new(None, Some(points))
    }
}

impl<'a> From<&'a Geometry> for Shape<'a> {
    fn from(geometry: &'a Geometry) -> Self {
        Self::of(None, geometry)
    }
}
