//! Follows the outline of pixels, and tells the surface that its stair steps stand for.

use glam::{DVec2, IVec2};

/// The surface is judged by this many sides to either hand.
pub(crate) const SMOOTHING: i32 = 8;

/// The cosine of a turn that no stair step or large curve makes within that reach: 30°.
const CORNER: f64 = 0.866;

/// An exposed side of a pixel, which lies on its left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PixelSide {
    pub pixel: IVec2,
    pub way: IVec2,
}

impl PixelSide {
    /// The side that is joined to end 0 or 1. Pixels that share only a corner count as joined, so a
    /// thin diagonal line has one outline.
    #[inline]
    pub fn next(self, end: usize, is_solid: impl Fn(IVec2) -> bool) -> Self {
        let Self { pixel, way } = self;
        let (sign, outward) = ([-1, 1][end], -way.perp());
        let ahead = pixel + way * sign;
        if is_solid(ahead + outward) {
            Self { pixel: ahead + outward, way: outward * sign }
        } else if is_solid(ahead) {
            Self { pixel: ahead, way }
        } else {
            Self { pixel, way: -outward * sign }
        }
    }

    /// The surface's outward normal, of any length. `None` where the `exact` one is as good: on a
    /// speck, or at a corner that can face that way.
    pub fn smooth_normal(self, exact: DVec2, is_solid: impl Fn(IVec2) -> bool) -> Option<DVec2> {
        // Nearer sides weigh more, so that it matters little where the reach ends.
        let mut tangent = self.way * (SMOOTHING + 1);
        let [before, after] = [0, 1].map(|end| {
            let (mut side, mut chord) = (self, IVec2::ZERO);
            for weight in (1..=SMOOTHING).rev() {
                side = side.next(end, &is_solid);
                (chord, tangent) = (chord + side.way, tangent + side.way * weight);
            }
            -chord.perp().as_dvec2()
        });
        let turn = before.perp_dot(after);
        let is_corner = before.dot(after)
            < CORNER * libm::sqrt(before.length_squared() * after.length_squared());
        let slack = -1e-6 * exact.abs().element_sum();
        let can_face = before.perp_dot(exact) * turn >= slack
            && exact.perp_dot(after) * turn >= slack
            && exact.dot(before + after) >= slack;
        let is_speck = 3 * tangent.abs().element_sum() < (SMOOTHING + 1).pow(2);
        (!(is_speck || is_corner && can_face)).then(|| -tangent.perp().as_dvec2())
    }
}
