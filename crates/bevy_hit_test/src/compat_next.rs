//! What differs between versions of Bevy, for 0.20. `compat.rs` is its twin for 0.19.

pub use bevy::shape::Ray2d;

pub(crate) type AnyInsert = bevy::ecs::lifecycle::Insert<()>;
pub(crate) type AnyRemove = bevy::ecs::lifecycle::Remove<()>;

/// Bevy 0.20 draws sprites as meshes, and places a few kinds differently from 0.19.
#[cfg(feature = "sprite")]
pub(crate) const SPRITES_ARE_MESHES: bool = true;
