//! What users put on entities.

pub(crate) mod bounds;
pub(crate) mod draggable;
pub(crate) mod front;
pub(crate) mod group;
pub(crate) mod inertia;
pub(crate) mod pinch;
pub(crate) mod snap;
pub(crate) mod zone;
