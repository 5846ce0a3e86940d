//! Boxes, rectangles, tolerances and buffers.

pub(crate) mod bits;
pub(crate) mod bounds;
pub(crate) mod buffers;
pub(crate) mod corner;
pub(crate) mod obb;
pub(crate) mod quad;
pub(crate) mod radix;
pub(crate) mod tolerance;

/// The unit vector at an angle, the same on every platform.
pub(crate) fn heading(angle: f64) -> glam::DVec2 {
    let (sin, cos) = libm::sincos(angle);
    glam::DVec2::new(cos, sin)
}
