use bevy::prelude::*;

/// A key that is the same on every machine, so that results do not depend on the order of spawning or
/// on entity ids.
///
/// Events and [`Collisions`](crate::Collisions) come in the order of the keys, with the lower one as
/// `entity`. The lower key also wins every tie, in contacts, queries and movers' turns. Entities
/// without a key come last.
///
/// Give one to each shape and each [`HitBody`](crate::HitBody), as a group's key does not reach its
/// members. Keys must differ within a [`HitSpace`](crate::HitSpace). Equal ones get a warning, and go
/// by the history of spawning.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct HitOrder(pub u64);
