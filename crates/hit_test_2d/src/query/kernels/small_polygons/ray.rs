//! A ray against a ring.

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::{DVec2, Vec2};

use super::{Eight, SLACK, SmallPolygon, at_starts_and_ends};
use crate::math::bits::set_bits;
use crate::query::ray::{CLEARANCE, Ray, RayHit};
use crate::shape::EightSides;

impl SmallPolygon<'_> {
    /// The outer `None` is for a ray that passes near a vertex, or starts near a side or inside.
    pub(crate) fn cast_ray(&self, ray: &Ray) -> Option<Option<RayHit>> {
        let margin = (CLEARANCE * ray.tolerance) as f32 + SLACK * self.reach;
        let aside = ray.direction.perp_dot(self.center - ray.origin) as f32;
        if aside.abs() > self.reach + margin {
            return Some(None);
        }
        let crossed = dispatch!(Level::baseline(), simd => self.crossed(simd, ray, aside, margin))?;

        let (axes, offset) = (self.axes.as_dmat2(), self.center - ray.origin);
        let (handedness, mut first) = (axes.determinant().signum(), None::<(f64, DVec2, usize)>);
        for index in set_bits(crossed) {
            let (EightSides { x, y, way_x, way_y }, lane) =
                (&self.local.eights[index / 8], index % 8);
            let from = offset + axes * Vec2::new(x[lane], y[lane]).as_dvec2();
            let outward =
                (axes * Vec2::new(way_x[lane], way_y[lane]).as_dvec2()).perp() * -handedness;
            let height = from.dot(outward);
            if height * height <= f64::from(margin * margin) * outward.length_squared() {
                return None;
            }
            let distance = height / ray.direction.dot(outward);
            if distance > 0.0 && first.is_none_or(|(least, ..)| distance < least) {
                first = Some((distance, outward, index));
            }
        }
        let Some((distance, outward, index)) = first else { return Some(None) };
        let (part, normal) = (self.local.parts[index], outward.normalize());
        (normal.dot(ray.direction) < 0.0).then_some(Some(RayHit {
            part,
            distance,
            normal,
            seam: None,
        }))
    }

    /// A bit for each side that the ray's line crosses. The centre is this far to its left.
    #[inline(always)]
    fn crossed<S: Simd>(&self, simd: S, ray: &Ray, aside: f32, margin: f32) -> Option<u64> {
        let left = self.axes.transpose() * ray.direction.perp().as_vec2();
        let (mut on_left, mut is_near) = (0, false);
        for (number, eight) in self.local.eights.iter().enumerate() {
            let Eight { x, y, .. } = Eight::load(simd, eight);
            let heights = x * left.x + y * left.y + aside;
            on_left |= heights.simd_gt(0.0).to_bitmask() << (8 * number);
            is_near |= heights.abs().simd_le(margin).any_true();
        }
        let [starts, ends] = at_starts_and_ends(on_left, self.local);
        (!is_near).then_some(starts ^ ends)
    }
}
