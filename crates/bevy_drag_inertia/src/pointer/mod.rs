//! What is read from pointers and cameras.

pub(crate) mod finger;
pub(crate) mod press;
pub(crate) mod throw;
pub(crate) mod view;
