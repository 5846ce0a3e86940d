use glam::{Affine2, Mat2, Vec2};

use super::tolerance::MIN_LENGTH;
use crate::{MAX_COORDINATE, Quad, ROUNDING};

/// An oriented box in world space that holds a whole shape. A lone rectangle is its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Obb {
    pub quad: Quad,
    /// The shape's share of the tolerance. See [`ROUNDING`].
    pub tolerance: f32,
}

impl Obb {
    /// `magnitude` is the largest coordinate that went into the transform without showing in it.
    #[inline(always)]
    pub fn new(local: Quad, transform: Affine2, magnitude: f32) -> Self {
        // As `Quad::transformed` does it, but both half sides in one vector.
        let halves = transform.matrix2 * Mat2::from_cols(local.half_x, local.half_y);
        let center = transform.transform_point2(local.center);
        let quad = Quad { center, half_x: halves.x_axis, half_y: halves.y_axis };
        let largest =
            quad.center.abs().max(transform.translation.abs()).max(Vec2::splat(magnitude));
        let size = quad.extents().element_sum();
        Self { quad, tolerance: ROUNDING * (largest.max_element() + size) + MIN_LENGTH }
    }

    /// Returns whether that is a change.
    #[inline(always)]
    pub fn replace(&mut self, new: Self) -> bool {
        let Self { quad: Quad { center, half_x, half_y }, tolerance } = new;
        let Self { quad, tolerance: own_tolerance } = self;
        let changes = (quad.center, quad.half_x, quad.half_y, *own_tolerance)
            != (center, half_x, half_y, tolerance);
        if changes {
            // Field by field: copying the whole goes through the stack, and stalls there.
            (quad.center, quad.half_x, quad.half_y, *own_tolerance) =
                (center, half_x, half_y, tolerance);
        }
        changes
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        // NaN and infinity spread to this sum, so one comparison finds every kind of bad number.
        self.quad.center.abs().element_sum() + self.quad.extents().element_sum() <= MAX_COORDINATE
    }
}
