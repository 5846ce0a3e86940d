//! A whole shape, ready for exact tests.

mod placed_points;
mod search;

use glam::DVec2;

use super::separation::{common_point, separation};
use super::{Convex, FewCircles, quad_quad};
use crate::obb::Obb;
use crate::{Contact, Corner, Corners, Part, Quad, Shape};
use placed_points::PlacedPoints;
use search::Found;
pub(super) use search::Piece;

/// A valid, non-empty shape in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub obb: Obb,
    quad: Option<Quad>,
    points: Option<PlacedPoints<'a>>,
}

impl<'a> Placed<'a> {
    pub fn of(shape: &Shape<'a>) -> Option<Self> {
        Some(Self::new(shape, shape.obb()?))
    }

    #[inline(always)]
    pub fn new(shape: &Shape<'a>, obb: Obb) -> Self {
        Self {
            obb,
            quad: shape.quad.map(|quad| quad.transformed(shape.transform)),
            points: shape.points.map(|points| PlacedPoints::new(points, shape.transform)),
        }
    }

    /// A lone rectangle.
    #[inline]
    pub fn filling(obb: Obb) -> Self {
        Self { obb, quad: Some(obb.quad), points: None }
    }

    pub fn tolerance(&self, other: &Self) -> f32 {
        self.obb.tolerance + other.obb.tolerance
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let is_quick = self.points.is_none() && other.points.is_none()
            || self.few_circles().and(other.few_circles()).is_some();
        if is_quick {
            return self.contact(other).is_some();
        }
        let mut any = false;
        self.search(other, -f64::from(self.tolerance(other)), gap, |_| {
            any = true;
            f64::NEG_INFINITY
        });
        any
    }

    pub fn for_each_overlap(&self, other: &Self, mut visit: impl FnMut(Part, Part)) {
        let limit = -f64::from(self.tolerance(other));
        let [mine, yours] = [*self, *other].map(|mut placed| {
            placed.points.iter_mut().for_each(|points| points.opens_heaps = true);
            placed
        });
        mine.search(&yours, limit, gap, |found| {
            visit(found.mine.part, found.yours.part);
            limit
        });
    }

    pub fn contact(&self, other: &Self) -> Option<Contact> {
        let tolerance = self.tolerance(other);
        if self.points.is_none() && other.points.is_none() {
            return quad_quad::contact(&self.obb.quad, &other.obb.quad, tolerance);
        }
        if let Some((mine, yours)) = self.few_circles().zip(other.few_circles()) {
            return mine.contact(&yours, mine.deepest_pair(&yours), tolerance);
        }
        let Found { mine, yours, .. } = self.lowest(other, -f64::from(tolerance), gap)?;
        let found = separation(&mine.convex, &yours.convex);
        (found.depth > tolerance.into()).then(|| Contact {
            normal: found.normal.as_vec2(),
            depth: found.depth as f32,
            point: common_point(&mine.convex, &yours.convex, found).as_vec2(),
            time_of_impact: 1.0,
            part: self.with_corners_inside(mine.part, other),
            other_part: other.with_corners_inside(yours.part, self),
        })
    }

    /// The part that `point` is deepest inside of, if any.
    #[inline]
    pub fn part_at(&self, point: DVec2) -> Option<Part> {
        // Half of the points in a box miss the obb, which takes no square root to see.
        let Quad { center, half_x, half_y } = self.obb.quad;
        let (offset, x, y) = (point - center.as_dvec2(), half_x.as_dvec2(), half_y.as_dvec2());
        if offset.perp_dot(x).abs().max(offset.perp_dot(y).abs()) > x.perp_dot(y).abs() {
            return None;
        }
        self.nearest_part(point, -f64::from(self.obb.tolerance)).map(|piece| piece.1.part)
    }

    /// The part nearest to `point` if that is nearer than `limit`, with the distance to it and
    /// its nearest point. Inside, these are 0 and the point itself.
    pub fn nearest(&self, point: DVec2, limit: f64) -> Option<(Part, f64, DVec2)> {
        let (gap, piece) = self.nearest_part(point, limit)?;
        let distance = gap.max(0.0);
        let toward = separation(&Convex::point(point), &piece.convex).normal;
        Some((piece.part, distance, point + toward * distance))
    }

    fn nearest_part(&self, point: DVec2, limit: f64) -> Option<(f64, Piece)> {
        let probe = Convex::point(point);
        point.is_finite().then(|| self.lowest_alone(limit, |part| gap(part, &probe)))?
    }

    #[inline]
    fn few_circles(&self) -> Option<FewCircles<'a>> {
        let points = self.points.as_ref().filter(|_| self.quad.is_none())?;
        FewCircles::new(points.set, points.transform.as_affine2())
    }

    fn with_corners_inside(&self, part: Part, other: &Self) -> Part {
        let Some(quad) = self.quad.filter(|_| part.is_rect()) else { return part };
        let (bounds, limit) = (other.obb.quad.bounds(), -f64::from(self.tolerance(other)));
        let is_inside = |&corner: &Corner| {
            let point = quad.corner(corner);
            (bounds.min.cmple(point) & point.cmple(bounds.max)).all()
                && other.nearest_part(point.as_dvec2(), limit).is_some()
        };
        Part::rect(Corner::ALL.into_iter().filter(is_inside).collect::<Corners>())
    }
}

#[inline]
fn gap(a: &Convex, b: &Convex) -> f64 {
    -separation(a, b).depth
}
