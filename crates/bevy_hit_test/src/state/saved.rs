//! The part of a [`HitSnapshot`](crate::HitSnapshot) that is about shapes and pairs.
//!
//! What waits to be defined is left out. Whatever a restore alters is looked at again in the next
//! step, and so finds its way back to what the world holds, however much of that the app put back.

use bevy::ecs::entity::{Entities, EntityHashMap, MapEntities};
use bevy::prelude::*;
use hit_test_2d::archive::Archive;
use hit_test_2d::world::{CollisionWorld, Restored, Snapshot};

use super::groups::GroupsOfShape;
use super::registry::Member;
use super::{HitWorld, TaskPoolRunner, Timings};

#[derive(Clone, Debug, Default)]
pub(crate) struct SavedShapes {
    world: Snapshot,
    registry: Archive<Member>,
    groups: Archive<GroupsOfShape>,
    /// These start afresh in the next step, which nothing in the world shows.
    enabled: Vec<Entity>,
    parked: Vec<(Entity, Option<u64>)>,
}

/// One space of a snapshot, ready for queries. Its ids are its own.
#[derive(Debug)]
pub(crate) struct Room {
    pub world: CollisionWorld,
    /// By id.
    pub members: Vec<(Entity, Option<GroupsOfShape>)>,
    pub ids: EntityHashMap<u32>,
}

impl SavedShapes {
    pub fn room(&self, space: u32) -> Room {
        let (world, ids) = self.world.space(space);
        let entity = |id| self.registry.get(id).map_or(Entity::PLACEHOLDER, |it| it.entity);
        let members: Vec<_> =
            ids.into_iter().map(|id| (entity(id), self.groups.get(id).copied())).collect();
        Room { world, ids: members.iter().map(|it| it.0).zip(0..).collect(), members }
    }
}

impl MapEntities for SavedShapes {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.registry.rewrite(|member| member.mapped(mapper));
        self.groups
            .rewrite(|old| Some(old.map(|it| mapper.get_mapped(it))).filter(|new| new != old));
        self.enabled.map_entities(mapper);
        self.parked.iter_mut().for_each(|(entity, _)| entity.map_entities(mapper));
    }
}

impl HitWorld {
    pub fn save(&self, earlier: &SavedShapes) -> SavedShapes {
        SavedShapes {
            world: self.world.snapshot(&earlier.world),
            registry: self.registry.save(&earlier.registry),
            groups: self.groups.save(&earlier.groups, self.registry.ids.len()),
            enabled: self.notes.enabled.iter().copied().collect(),
            parked: self.notes.parked.iter().map(|(&entity, &place)| (entity, place)).collect(),
        }
    }

    /// `reposed` are the entities whose kept poses have been put back. Returns one of the shapes that
    /// it has brought back, but whose entity is gone.
    pub fn restore(
        &mut self,
        saved: &SavedShapes,
        reposed: Vec<Entity>,
        entities: &Entities,
    ) -> Option<Entity> {
        let Self { world, registry, notes, .. } = self;
        let is_alive = |entity| entities.contains_spawned(entity);
        let turnover = registry.restore(&saved.registry, is_alive);
        // Parts name their body by its id, so they may look unchanged though that is now another's.
        let ousted = turnover.ousted.into_iter();
        notes.rearranged.extend(ousted.filter(|&(id, _)| world.has_parts(id)).map(|it| it.1));
        let (mut timings, mut moved) = (Timings::default(), reposed);
        world.restore(&saved.world, &TaskPoolRunner(&mut timings), |id, what| {
            match (registry.ids.get(id), what) {
                (None, _) => {}
                (Some(entity), Restored::Placement) => moved.push(entity),
                (Some(_), Restored::Definition) => registry.queue(id),
            }
        });
        notes.displace(moved);
        notes.rearranged.extend(notes.enabled.drain(..));
        notes.enabled.extend(saved.enabled.iter().copied().filter(|&it| is_alive(it)));
        notes.parked = saved.parked.iter().copied().filter(|it| is_alive(it.0)).collect();

        self.neighbours.take();
        (self.shapes_may_be_lost, self.only_moves, self.unreported) = (true, false, false);
        turnover.lost
    }
}
