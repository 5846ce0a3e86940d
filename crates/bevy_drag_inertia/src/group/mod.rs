//! Bodies that move together.

pub(crate) mod carry;
pub(crate) mod components;
pub(crate) mod convoy;
