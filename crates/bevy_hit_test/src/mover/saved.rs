//! The part of a [`HitSnapshot`](crate::HitSnapshot) that is about movers.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;

use super::settings::Requests;
use super::{HitMover, Touching};
use crate::hierarchy::all_with;

#[derive(Clone, Debug, Default)]
pub(crate) struct SavedMovers(Vec<(Entity, Requests, Touching)>);

impl SavedMovers {
    /// `step` is the number of the last step.
    pub fn take(world: &World, step: u64) -> Self {
        let movers = all_with::<Touching>(world).map(|(entity, touching)| {
            let mut touching = touching.clone();
            touching.last.take_if(|last| last.step != step);
            (entity, world.get::<HitMover>(entity).map_or_else(default, |it| it.requests), touching)
        });
        Self(movers.collect())
    }

    /// `step` is the number that the last step goes by from now on. No mover has seen it yet.
    pub fn restore(&self, world: &mut World, step: u64) {
        let movers: Vec<_> = all_with::<Touching>(world).map(|(entity, _)| entity).collect();
        let mut put = |entity: Entity, requests, touching| {
            let Ok(mut entity) = world.get_entity_mut(entity) else { return };
            if let Ok((mover, mut current)) =
                entity.get_components_mut::<(Option<&mut HitMover>, &mut Touching)>()
            {
                *current = touching;
                mover
                    .into_iter()
                    .for_each(|mut it| it.bypass_change_detection().requests = requests);
            }
        };
        movers.into_iter().for_each(|entity| put(entity, default(), default()));
        for (entity, requests, mut touching) in self.0.iter().cloned() {
            touching.last.iter_mut().for_each(|last| last.step = step);
            put(entity, requests, touching);
        }
    }
}

impl MapEntities for SavedMovers {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for (entity, _, touching) in &mut self.0 {
            entity.map_entities(mapper);
            touching.map_entities(mapper);
        }
    }
}
