//! What differs between versions of Bevy, for 0.19. `compat_next.rs` is its twin for 0.20.

pub use bevy::math::Ray2d;
pub(crate) use bevy::math::primitives;

pub(crate) type AnyInsert = bevy::ecs::lifecycle::Insert;
pub(crate) type AnyRemove = bevy::ecs::lifecycle::Remove;
