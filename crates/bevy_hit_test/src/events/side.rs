use std::rc::Rc;

use bevy::ecs::query::{QueryData, QueryFilter};
use bevy::prelude::*;

/// A way to recognise one side of a pair: an [`Entity`], a `&`[`Query`] that it matches, or a
/// closure.
///
/// See [`Collision::between`](crate::Collision::between).
pub trait Side {
    /// Whether `entity` is of this kind.
    fn matches(&self, entity: Entity) -> bool;

    /// For a [`HitFilter`](crate::HitFilter) to keep.
    #[doc(hidden)]
    fn kept<'a>(self) -> KeptSide<'a>
    where
        Self: Sized + 'a,
    {
        KeptSide::Owned(Rc::new(self))
    }
}

// Public only for the sake of `Side`. Other crates cannot name it.
/// Any side. An entity or a query takes no allocation.
#[derive(Clone)]
pub enum KeptSide<'a> {
    Entity(Entity),
    Query(&'a dyn Entities),
    Owned(Rc<dyn Side + 'a>),
}

impl KeptSide<'_> {
    #[inline]
    pub(crate) fn matches(&self, entity: Entity) -> bool {
        match self {
            Self::Entity(own) => *own == entity,
            Self::Query(query) => query.has(entity),
            Self::Owned(side) => side.matches(entity),
        }
    }
}

/// A query of any type.
pub trait Entities {
    fn has(&self, entity: Entity) -> bool;
}

impl<D: QueryData, F: QueryFilter> Entities for Query<'_, '_, D, F> {
    fn has(&self, entity: Entity) -> bool {
        self.contains(entity)
    }
}

impl Side for Entity {
    fn matches(&self, entity: Entity) -> bool {
        *self == entity
    }

    #[inline]
    fn kept<'a>(self) -> KeptSide<'a> {
        KeptSide::Entity(self)
    }
}

impl<D: QueryData, F: QueryFilter> Side for &Query<'_, '_, D, F> {
    fn matches(&self, entity: Entity) -> bool {
        self.contains(entity)
    }

    fn kept<'a>(self) -> KeptSide<'a>
    where
        Self: 'a,
    {
        KeptSide::Query(self)
    }
}

impl<F: Fn(Entity) -> bool> Side for F {
    fn matches(&self, entity: Entity) -> bool {
        self(entity)
    }
}
