//! How two shapes that are to keep apart lie to each other.

use glam::{DVec2, Vec2};

use super::convex::separation::{separation, to_leave};
use super::convex::{Convex, Separation};
use super::placed::Placed;
use crate::math::obb::Obb;

/// The unit vector toward the other, and how deep they overlap. That is negative for a gap.
pub(crate) type Clearance = (DVec2, f64);

/// The same as [`Placed::clearance`] for two circles, from their boxes alone. `None` if one is stretched,
/// or if their middles coincide.
#[inline]
pub(crate) fn clearance_of_discs(mine: &Obb, yours: &Obb) -> Option<Clearance> {
    let is_round = |it: &Obb| it.quad.half_x.perp().abs_diff_eq(it.quad.half_y, it.tolerance);
    let offset = yours.quad.center - mine.quad.center;
    let distance = offset.length();
    let depth = mine.quad.half_x.length() + yours.quad.half_x.length() - distance;
    (is_round(mine) && is_round(yours) && distance > 2.0 * (mine.tolerance + yours.tolerance))
        .then(|| ((offset / distance).into(), depth.into()))
}

impl Placed<'_> {
    /// Only two convex shapes tell of a gap. Where their middles coincide, `tie` gives the direction.
    pub fn clearance(&self, other: &Self, tie: impl Fn() -> DVec2) -> Option<Clearance> {
        let offset = other.obb.quad.center - self.obb.quad.center;
        let found = match self.lone_piece().zip(other.lone_piece()) {
            _ if offset.abs().max_element() <= self.tolerance(other) => {
                let [mine, yours] = [self, other].map(Placed::hull);
                Separation::along(tie(), &mine, &yours)
            }
            Some((mine, yours)) => separation(&mine.convex, &yours.convex),
            None => {
                return self
                    .contact(other)
                    .map(|it| (self.way_out(other, it.normal), it.depth.into()));
            }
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

    /// Itself if it is convex, and else its box.
    fn hull(&self) -> Convex<'_> {
        self.lone_piece().map_or_else(|| Convex::quad(&self.obb.quad), |it| it.convex)
    }
}

#[cfg(test)]
mod tests {
    use glam::Affine2;

    use super::*;
    use crate::test_seeds::seeded;
    use crate::{Geometry, PointSet, Shape};

    #[test]
    fn two_discs_are_as_any_convex_shapes() {
        let (mut rng, mut quick) = (seeded(1), 0);
        let circle = Geometry::from(PointSet::new([(Vec2::ZERO, 8.0)]).unwrap());
        for _ in 0..500 {
            let [mine, yours] = [0; 2].map(|_| {
                let scale =
                    Vec2::new(1.0, [1.0, 1.0, 1.0, 1.5][rng.usize(..4)]) * (0.5 + rng.f32());
                let pose = Affine2::from_scale_angle_translation(
                    scale,
                    rng.f32() * 7.0,
                    Vec2::new(rng.f32(), rng.f32()) * 30.0,
                );
                Placed::of(&Shape::from(&circle).at(pose)).unwrap()
            });
            if let Some((toward, depth)) = clearance_of_discs(&mine.obb, &yours.obb) {
                let expected = mine.clearance(&yours, || DVec2::X).unwrap();
                assert!(toward.distance(expected.0) < 1e-3 && (depth - expected.1).abs() < 1e-3);
                quick += 1;
            }
        }
        assert!((200..400).contains(&quick), "{quick}");
    }
}
