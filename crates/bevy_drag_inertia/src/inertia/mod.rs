//! Bodies that slide after a throw.

mod bend;
pub(crate) mod slide;
