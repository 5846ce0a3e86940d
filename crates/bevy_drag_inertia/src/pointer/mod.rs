//! From pointers to grips, in `PreUpdate`: unblock → press → input → handover.

pub(crate) mod finger;
pub(crate) mod grip;
pub(crate) mod handover;
pub(crate) mod input;
pub(crate) mod press;
pub(crate) mod throw;
pub(crate) mod unblock;
pub(crate) mod view;
