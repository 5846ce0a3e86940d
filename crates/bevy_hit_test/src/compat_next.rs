//! What differs between versions of Bevy, for 0.20. `compat.rs` is its twin for 0.19.

pub(crate) use bevy::shape as primitives;
pub use bevy::shape::Ray2d;

pub(crate) type AnyInsert = bevy::ecs::lifecycle::Insert<()>;
pub(crate) type AnyRemove = bevy::ecs::lifecycle::Remove<()>;
