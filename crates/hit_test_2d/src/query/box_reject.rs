//! Rules pairs out by their oriented boxes, in `f32` and without a root, before an exact test.

use glam::{Vec2, Vec4};

use crate::ROUNDING;
use crate::math::obb::Obb;

/// How many times their tolerance the boxes are grown by. It covers the rounding here, and all that
/// an exact test adds to a shape.
const SLACK: f32 = 16.0;

/// It keeps products that underflow from deciding anything.
const LEAST_REACH: f32 = 1e-12;

/// Two boxes, projected onto the normals of their four sides. Those are not of unit length.
pub(crate) struct BoxReject {
    normals: [Vec4; 2],
    /// From the first box to the second. They are apart if that is beyond their reach.
    offsets: Vec4,
    reaches: Vec4,
}

impl BoxReject {
    #[inline(always)]
    pub fn new(first: &Obb, second: &Obb) -> Self {
        let sides = [first.quad.half_x, first.quad.half_y, second.quad.half_x, second.quad.half_y];
        let normals = [-Vec4::from(sides.map(|it| it.y)), Vec4::from(sides.map(|it| it.x))];
        let slack = SLACK * (first.tolerance + second.tolerance);
        let least = (normals[0].abs() + normals[1].abs()) * slack + LEAST_REACH;
        let reaches = sides.into_iter().fold(least, |all, side| all + along(normals, side).abs());
        Self { normals, offsets: along(normals, second.quad.center - first.quad.center), reaches }
    }

    #[inline(always)]
    pub fn are_apart(&self) -> bool {
        self.offsets.abs().cmpgt(self.reaches).any()
    }

    /// Whether they were apart all the while that the second came here by a `shift`, as the first
    /// sees it, and turning moved them by up to `swing`.
    #[inline(always)]
    pub fn were_apart(&self, shift: Vec2, swing: f32) -> bool {
        let [x, y] = self.normals;
        let rounding = 16.0 * ROUNDING * shift.abs().element_sum();
        let reaches = self.reaches + (x.abs() + y.abs()) * (1.001 * swing + rounding);
        let before = self.offsets - along(self.normals, shift);
        (self.offsets.min(before).cmpgt(reaches) | self.offsets.max(before).cmplt(-reaches)).any()
    }

    /// Whether they stay apart while the first moves this far along a unit vector.
    #[inline(always)]
    pub fn stay_apart(&self, direction: Vec2, distance: f32) -> bool {
        let speeds = along(self.normals, direction);
        let ahead = Vec4::select(speeds.cmplt(Vec4::ZERO), -self.offsets, self.offsets);
        let speeds = speeds.abs().max(Vec4::splat(f32::MIN_POSITIVE));
        let enter = ((ahead - self.reaches) / speeds).max_element().max(0.0);
        enter > ((ahead + self.reaches) / speeds).min_element().min(distance)
    }
}

#[inline(always)]
fn along([x, y]: [Vec4; 2], vector: Vec2) -> Vec4 {
    x * vector.x + y * vector.y
}
