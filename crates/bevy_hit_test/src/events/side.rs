use bevy::ecs::query::{QueryData, QueryFilter};
use bevy::prelude::*;

/// A way to recognise one side of a pair: an [`Entity`], a `&`[`Query`] that it matches, or a
/// closure.
///
/// See [`Collision::between`](crate::Collision::between).
pub trait Side {
    /// Whether `entity` is of this kind.
    fn matches(&self, entity: Entity) -> bool;
}

impl Side for Entity {
    fn matches(&self, entity: Entity) -> bool {
        *self == entity
    }
}

impl<D: QueryData, F: QueryFilter> Side for &Query<'_, '_, D, F> {
    fn matches(&self, entity: Entity) -> bool {
        self.contains(entity)
    }
}

impl<F: Fn(Entity) -> bool> Side for F {
    fn matches(&self, entity: Entity) -> bool {
        self(entity)
    }
}
