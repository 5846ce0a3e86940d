//! How two shapes that are to keep apart lie to each other.

use glam::{DVec2, Vec2};

use super::convex::separation::{separation, to_leave};
use super::convex::{Convex, Separation};
use super::placed::Placed;
use crate::shape::Class;

/// The unit vector toward the other, and how deep they overlap. That is negative for a gap.
pub(crate) type Clearance = (DVec2, f64);

impl Placed<'_> {
    /// Only two convex shapes tell of a gap. Where their middles coincide, `tie` gives the direction.
    #[inline]
    pub fn clearance(&self, other: &Self, tie: impl Fn() -> DVec2) -> Option<Clearance> {
        let offset = other.obb.quad.center - self.obb.quad.center;
        let found = match self.radius().zip(other.radius()) {
            _ if offset.abs().max_element() <= self.tolerance(other) => {
                let [mine, yours] = [self, other].map(Placed::hull);
                Separation::along(tie(), &mine, &yours)
            }
            Some((mine, yours)) => {
                let (normal, distance) = offset.normalize_and_length();
                return Some((normal.into(), (mine + yours - distance).into()));
            }
            None => match self.lone_piece().zip(other.lone_piece()) {
                Some((mine, yours)) => separation(&mine.convex, &yours.convex),
                None => {
                    return self
                        .contact(other)
                        .map(|it| (self.way_out(other, it.normal), it.depth.into()));
                }
            },
        };
        Some((found.normal, found.depth))
    }

    /// The same if they can only part along a unit vector.
    pub fn clearance_along(
        &self,
        other: &Self,
        axis: DVec2,
        tie: impl Fn() -> DVec2,
    ) -> Option<Clearance> {
        let (normal, depth) = self.clearance(other, &tie)?;
        let (ahead, tolerance) =
            (other.obb.quad.center - self.obb.quad.center, self.tolerance(other).into());
        let ahead = ahead.as_dvec2().dot(axis);
        let way = axis * if ahead.abs() > tolerance { ahead } else { tie().dot(axis) }.signum();
        if depth <= tolerance {
            return (normal.dot(way) > 0.5).then(|| (way, depth / normal.dot(way)));
        }
        Some((way, to_leave(&self.hull(), &other.hull(), way, tolerance)))
    }

    /// Two concave shapes of a size may be hooked, and the contact's `normal` then only rocks them.
    fn way_out(&self, other: &Self, normal: Vec2) -> DVec2 {
        let [mine, yours] = [self, other].map(|it| it.obb.quad.extents().max_element());
        let may_hook =
            !self.is_convex() && !other.is_convex() && mine.max(yours) < 4.0 * mine.min(yours);
        let offset = other.obb.quad.center - self.obb.quad.center;
        if may_hook { offset.normalize_or(normal) } else { normal }.into()
    }

    /// If it is a circle, which its box then tells all about.
    #[inline]
    fn radius(&self) -> Option<f32> {
        let [x, y] = [self.obb.quad.half_x, self.obb.quad.half_y];
        (self.class() == Class::Disc && x.perp().abs_diff_eq(y, self.obb.tolerance))
            .then(|| x.length())
    }

    /// Itself if it is convex, and else its box.
    fn hull(&self) -> Convex<'_> {
        self.lone_piece().map_or_else(|| Convex::quad(&self.obb.quad), |it| it.convex)
    }
}
