//! Where a body goes when it is let go: a zone, a point of its grid, or home.

pub(crate) mod landing;
pub(crate) mod probe;
pub(crate) mod settle;
pub(crate) mod target;
