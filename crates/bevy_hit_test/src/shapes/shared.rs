//! Data that is large, compiled when first needed, and held once however many entities have it.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, OnceLock, Weak};

use bevy::ecs::component::Mutable;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use hit_test_2d::{Geometry, Invalid};

pub(super) trait Source: Clone + PartialEq + Send + Sync + 'static {
    fn compile(&self) -> Result<Geometry, Invalid>;

    /// Enough of its numbers to tell it from most others.
    fn numbers(&self) -> impl Iterator<Item = f32>;
}

#[derive(Clone, Default)]
pub(super) struct Shared<T>(Arc<Inner<T>>);

#[derive(Clone, Default)]
struct Inner<T> {
    source: T,
    hash: OnceLock<u64>,
    geometry: OnceLock<Result<Geometry, Invalid>>,
}

impl<T: Source> Shared<T> {
    pub fn new(source: T) -> Self {
        Self(Arc::new(Inner { source, hash: OnceLock::new(), geometry: OnceLock::new() }))
    }

    pub fn source(&self) -> &T {
        &self.0.source
    }

    /// Other holders keep what they had.
    pub fn edit(&mut self) -> &mut T {
        let inner = Arc::make_mut(&mut self.0);
        (inner.hash, inner.geometry) = default();
        &mut inner.source
    }

    pub fn geometry(&self) -> Result<Geometry, Invalid> {
        self.0.geometry.get_or_init(|| self.source().compile()).clone()
    }

    fn hash(&self) -> u64 {
        *self.0.hash.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            self.source().numbers().for_each(|number| hasher.write_u32(number.to_bits()));
            hasher.finish()
        })
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.source == other.0.source
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.source.fmt(f)
    }
}

/// What entities hold, so that an equal value that was made or loaded apart can share it.
#[derive(Resource, Default)]
pub(super) struct Library {
    entries: HashMap<(TypeId, u64), Weak<dyn Any + Send + Sync>>,
    /// How many were still held when that was last looked at.
    held: usize,
}

impl Library {
    /// For a component's insert hook.
    pub fn share<C: Component<Mutability = Mutable>, T: Source>(
        world: &mut DeferredWorld,
        entity: Entity,
        field: fn(&mut C) -> &mut Shared<T>,
    ) -> Option<()> {
        let own = field(world.get_mut::<C>(entity)?.bypass_change_detection()).clone();
        let shared = world.get_resource_mut::<Self>()?.equal_to(own);
        *field(world.get_mut::<C>(entity)?.bypass_change_detection()) = shared;
        Some(())
    }

    fn equal_to<T: Source>(&mut self, own: Shared<T>) -> Shared<T> {
        let key = (TypeId::of::<T>(), own.hash());
        let known = self.entries.get(&key).and_then(|entry| entry.upgrade()?.downcast().ok());
        if let Some(known) = known.map(Shared).filter(|known| *known == own) {
            return known;
        }
        if self.entries.len() > 2 * self.held + 64 {
            self.entries.retain(|_, entry| entry.strong_count() > 0);
            self.entries.shrink_to_fit();
            self.held = self.entries.len();
        }
        self.entries.insert(key, Arc::downgrade(&own.0) as _);
        own
    }
}
