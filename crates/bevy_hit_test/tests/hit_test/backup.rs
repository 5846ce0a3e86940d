//! The app's half of a rollback, done as bevy_ggrs does it.

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

type PutBack = Box<dyn Fn(&mut EntityWorldMut)>;
pub type Keeper = fn(EntityRef) -> PutBack;

pub fn keep<C: Component + Clone>(entity: EntityRef) -> PutBack {
    match entity.get::<C>().cloned() {
        Some(value) => Box::new(move |entity| _ = entity.insert(value.clone())),
        None => Box::new(|entity| _ = entity.remove::<C>()),
    }
}

/// What a `Swept` has been asked is lost, as it is through reflection.
fn keep_swept(entity: EntityRef) -> PutBack {
    if entity.contains::<Swept>() {
        Box::new(|entity| _ = entity.insert(Swept::default()))
    } else {
        keep::<Swept>(entity)
    }
}

const OURS: [Keeper; 21] = [
    keep::<Transform>,
    keep::<OrientedRect>,
    keep::<HitPoints>,
    keep::<HitPolygon>,
    keep::<HitCapsule>,
    keep::<HitGrid>,
    keep::<HitMask>,
    keep::<HitPolyline>,
    keep::<HitLayers>,
    keep::<HitBody>,
    keep::<HitGroup>,
    keep::<HitSpace>,
    keep::<HitOrder>,
    keep::<HitDisabled>,
    keep::<HitMover>,
    keep::<Pushes>,
    keep::<CornerSlip>,
    keep::<HitBounce>,
    keep::<HitCrowd>,
    keep::<Disabled>,
    keep_swept,
];

pub struct Backup {
    entities: Vec<(Entity, Option<Entity>, Vec<PutBack>)>,
    pub snapshot: HitSnapshot,
}

impl Backup {
    pub fn take(world: &World, entities: &[Entity], more: &[Keeper]) -> Self {
        let saved = world.entity(entities).into_iter().map(|entity| {
            let components = OURS.iter().chain(more).map(|keep| keep(entity)).collect();
            (entity.id(), entity.get::<ChildOf>().map(ChildOf::parent), components)
        });
        Self { entities: saved.collect(), snapshot: HitSnapshot::take(world) }
    }

    /// Replaces the `current` entities, and maps the snapshot. Returns the new ids of those that had
    /// been despawned.
    pub fn put_back(&mut self, world: &mut World, current: &[Entity]) -> EntityHashMap<Entity> {
        current.iter().for_each(|&entity| _ = world.entity_mut(entity).remove::<ChildOf>());
        let is_saved = |&entity: &Entity| self.entities.iter().any(|it| it.0 == entity);
        current.iter().filter(|it| !is_saved(it)).for_each(|&entity| _ = world.despawn(entity));
        let mut map = EntityHashMap::default();
        for &(entity, ..) in self.entities.iter().rev() {
            if world.get_entity(entity).is_err() {
                map.insert(entity, world.spawn_empty().id());
            }
        }
        for (entity, parent, components) in &mut self.entities {
            entity.map_entities(&mut map);
            parent.map_entities(&mut map);
            let mut entity = world.entity_mut(*entity);
            components.iter().for_each(|put_back| put_back(&mut entity));
            parent.inspect(|&parent| _ = entity.insert(ChildOf(parent)));
        }
        self.snapshot.map_entities(&mut map);
        map
    }
}
