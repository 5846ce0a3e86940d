//! Bodies that slide after a throw.

pub(crate) mod bend;
pub(crate) mod bounds;
pub(crate) mod component;
pub(crate) mod glide;
pub(crate) mod slide;
