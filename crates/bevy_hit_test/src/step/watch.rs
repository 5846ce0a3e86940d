//! Notices what change detection cannot: removals, disabling and reparenting.
//!
//! These are observers because `RemovedComponents` forgets between two fixed steps.

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity_disabling::DefaultQueryFilters;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use super::HitWorld;
use crate::compat::{AnyInsert, AnyRemove};
use crate::components::Restart;
use crate::{HitBody, HitLayers, HitPoints, OrientedRect, Swept};

type Reaction = fn(&mut DeferredWorld, Entity);

pub(super) fn build(app: &mut App) {
    let world = app.world_mut();
    let shapes =
        [world.register_component::<OrientedRect>(), world.register_component::<HitPoints>()];
    let inherited = [world.register_component::<HitLayers>(), world.register_component::<Swept>()];
    let structure = [world.register_component::<HitBody>(), world.register_component::<ChildOf>()];
    on_remove(world, &shapes, touch);
    on_remove(world, &inherited, touch_body);
    on_remove(world, &structure, touch_tree);
    on_insert(world, &structure, touch_tree);

    // Plugins that come later may register their own ways to disable an entity.
    let mut watched = Vec::new();
    watch_disabling(world, &mut watched);
    app.add_systems(PreStartup, move |world: &mut World| watch_disabling(world, &mut watched));
}

fn watch_disabling(world: &mut World, watched: &mut Vec<ComponentId>) {
    let Some(filters) = world.get_resource::<DefaultQueryFilters>() else { return };
    let new: Vec<_> = filters.disabling_ids().filter(|id| !watched.contains(id)).collect();
    if !new.is_empty() {
        on_insert(world, &new, touch_body);
        on_remove(world, &new, enable);
        watched.extend(new);
    }
}

fn on_insert(world: &mut World, components: &[ComponentId], react: Reaction) {
    let observer = Observer::new(move |on: On<AnyInsert>, mut world: DeferredWorld| {
        react(&mut world, on.entity)
    });
    world.spawn(observer.with_components(components.iter().copied()));
}

fn on_remove(world: &mut World, components: &[ComponentId], react: Reaction) {
    let observer = Observer::new(move |on: On<AnyRemove>, mut world: DeferredWorld| {
        // A despawned entity's children have their own turn, so a deep tree is walked once.
        let is_despawned = on.trigger().new_archetype.is_none();
        if is_despawned { touch(&mut world, on.entity) } else { react(&mut world, on.entity) }
    });
    world.spawn(observer.with_components(components.iter().copied()));
}

/// Has the next step look at the entity again. Only known entities are queued, so the queue stays
/// bounded while no steps run.
fn touch(world: &mut DeferredWorld, entity: Entity) {
    let Some(mut hits) = world.get_resource_mut::<HitWorld>() else { return };
    if let Some(id) = hits.slots.id(entity) {
        return hits.slots.queue(id);
    }
    // Both, since either may be removed before the next step.
    if let Some(mut rect) = world.get_mut::<OrientedRect>(entity) {
        rect.set_changed();
    }
    if let Some(mut points) = world.get_mut::<HitPoints>(entity) {
        points.set_changed();
    }
}

fn touch_body(world: &mut DeferredWorld, entity: Entity) {
    for_body(world, entity, touch);
}

fn touch_tree(world: &mut DeferredWorld, root: Entity) {
    for_tree(world, root, touch);
}

/// What comes out of a pool has not come from where it went in, even if no step ran in between.
fn enable(world: &mut DeferredWorld, entity: Entity) {
    for_body(world, entity, |world, entity| {
        touch(world, entity);
        if let Some(mut swept) = world.get_mut::<Swept>(entity) {
            swept.restart.get_or_insert(Restart::AtDestination);
        }
    });
}

/// Reacts to the entity, and to all beneath it if it is a body.
fn for_body(world: &mut DeferredWorld, entity: Entity, react: Reaction) {
    if world.get::<HitBody>(entity).is_some() {
        for_tree(world, entity, react)
    } else {
        react(world, entity)
    }
}

fn for_tree(world: &mut DeferredWorld, root: Entity, react: Reaction) {
    let mut waiting = Vec::new();
    let mut next = Some(root);
    while let Some(entity) = next {
        react(world, entity);
        // A loop in the hierarchy can only lead back to the root.
        waiting.extend(
            world.get::<Children>(entity).into_iter().flatten().filter(|&&child| child != root),
        );
        next = waiting.pop();
    }
}
