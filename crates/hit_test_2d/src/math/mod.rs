//! Boxes, rectangles, tolerances and buffers.

pub(crate) mod bits;
pub(crate) mod bounds;
pub(crate) mod buffers;
pub(crate) mod corner;
pub(crate) mod obb;
pub(crate) mod quad;
pub(crate) mod radix;
pub(crate) mod tolerance;
