//! Notices what change detection cannot: removals, disabling and reparenting.
//!
//! These are observers because `RemovedComponents` forgets between two fixed steps, and Bevy's own
//! components take no hooks from others. They only take note, and the next step does the work once.

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity_disabling::DefaultQueryFilters;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::parking::fingerprint;
use crate::compat::{AnyInsert, AnyRemove};
use crate::hierarchy::{Inheritance, Poses};
use crate::state::HitWorld;
use crate::{HitDisabled, shapes};

#[derive(Resource, Default)]
pub(crate) struct Watchers {
    observers: Vec<Entity>,
    disabling_components: usize,
}

impl Watchers {
    /// Spawns the observers anew if they may have missed something, and returns whether not.
    pub fn keep_watching(world: &mut World) -> bool {
        if world.get_resource::<Self>().is_some_and(|it| it.saw_everything(world)) {
            return true;
        }
        let mut watchers = world.remove_resource::<Self>().unwrap_or_default();
        watchers.renew(world);
        world.insert_resource(watchers);
        false
    }

    /// Not after a level's teardown has despawned the observers, or once the app has registered
    /// another way to disable an entity.
    fn saw_everything(&self, world: &World) -> bool {
        self.observers.iter().all(|&observer| world.get::<Observer>(observer).is_some())
            && disabling_components(world).count() == self.disabling_components
    }

    fn renew(&mut self, world: &mut World) {
        self.observers.drain(..).for_each(|observer| _ = world.try_despawn(observer));
        let frame = [
            world.register_component::<Transform>(),
            world.register_component::<GlobalTransform>(),
            world.register_component::<Children>(),
        ];
        let mut inherited = Inheritance::components(world).to_vec();
        inherited.push(world.register_component::<ChildOf>());
        let disabling: Vec<_> = disabling_components(world).collect();
        self.disabling_components = disabling.len();

        let switches = [&disabling[..], &[world.register_component::<HitDisabled>()]].concat();
        let observers = [
            (on_insert(rearrange), [&inherited[..], &disabling].concat()),
            (on_remove(rearrange), [&inherited[..], &frame].concat()),
            (on_remove(lose_shape), shapes::component_ids(world)),
            (on_insert(park), switches.clone()),
            (on_remove(enable), switches),
        ];
        // An observer of no component in particular would observe all.
        for (observer, components) in observers.into_iter().filter(|(_, of)| !of.is_empty()) {
            self.observers.push(world.spawn(observer.with_components(components)).id());
        }
    }
}

fn disabling_components(world: &World) -> impl Iterator<Item = ComponentId> {
    world.get_resource::<DefaultQueryFilters>().into_iter().flat_map(|it| it.disabling_ids())
}

type Reaction = fn(&mut DeferredWorld, Entity);

fn on_insert(react: Reaction) -> Observer {
    Observer::new(move |on: On<AnyInsert>, mut world: DeferredWorld| react(&mut world, on.entity))
}

fn on_remove(react: Reaction) -> Observer {
    Observer::new(move |on: On<AnyRemove>, mut world: DeferredWorld| {
        let is_despawned = on.trigger().new_archetype.is_none();
        if is_despawned { despawn(&mut world, on.entity) } else { react(&mut world, on.entity) }
    })
}

fn reshape(world: &mut DeferredWorld, entity: Entity) {
    if let Some(mut hits) = world.get_resource_mut::<HitWorld>()
        && let Some(id) = hits.registry.ids.id(entity)
    {
        hits.registry.queue(id);
    }
}

fn lose_shape(world: &mut DeferredWorld, entity: Entity) {
    reshape(world, entity);
    if let Some(mut hits) = world.get_resource_mut::<HitWorld>() {
        hits.shapes_may_be_lost = true;
    }
}

fn rearrange(world: &mut DeferredWorld, entity: Entity) {
    // Every ancestor of a known shape has its pose kept.
    let is_kept = world.get_resource::<Poses>().is_some_and(|poses| poses.keeps(entity));
    if !is_kept {
        reshape(world, entity);
    } else if let Some(mut hits) = world.get_resource_mut::<HitWorld>() {
        hits.notes.rearranged.insert(entity);
    }
}

fn park(world: &mut DeferredWorld, entity: Entity) {
    if world.get_resource::<HitWorld>().is_some_and(|hits| !hits.notes.parked.contains_key(&entity))
    {
        let fingerprint = fingerprint(world, entity);
        world.resource_mut::<HitWorld>().notes.parked.insert(entity, fingerprint);
    }
}

fn enable(world: &mut DeferredWorld, entity: Entity) {
    if world.get::<Transform>(entity).is_none() {
        rearrange(world, entity);
    } else if let Some(mut hits) = world.get_resource_mut::<HitWorld>() {
        hits.notes.enabled.insert(entity);
    }
}

/// Its children have their own turn.
fn despawn(world: &mut DeferredWorld, entity: Entity) {
    reshape(world, entity);
    if let Some(mut hits) = world.get_resource_mut::<HitWorld>() {
        hits.notes.rearranged.swap_remove(&entity);
        hits.notes.enabled.swap_remove(&entity);
        hits.notes.parked.swap_remove(&entity);
    }
    if let Some(mut poses) = world.get_resource_mut::<Poses>() {
        poses.bypass_change_detection().forget(entity);
    }
}
