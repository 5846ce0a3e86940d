//! Where a body goes when it is let go: a zone, a point of its grid, or home.

pub(crate) mod homing;
pub(crate) mod landing;
pub(crate) mod probe;
pub(crate) mod snap;
pub(crate) mod target;
pub(crate) mod zone;
