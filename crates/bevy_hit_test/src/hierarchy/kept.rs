//! Keeps the poses of child shapes and their ancestors from step to step.
//!
//! What has moved is then told by value. A change tick cannot tell it, as rollback and
//! interpolation rewrite a `Transform` with what it already holds.

use bevy::ecs::entity::{Entities, EntityHashMap, EntityIndex, MapEntities};
use bevy::prelude::*;
use hit_test_2d::archive::{Archive, Edits};

use super::Pose;

/// This counts as changed by each step and each restore, and by nothing else.
#[derive(Resource, Default)]
pub(crate) struct Poses {
    kept: EntityHashMap<Kept>,
    /// By the entity's index.
    edits: Edits,
    step: u64,
}

/// An entity's parent and `Transform`.
pub(super) type Place = (Option<Entity>, Transform);

#[derive(Default)]
pub(super) struct Kept {
    pub pose: Pose,
    /// `None` if it had no `Transform`.
    pub place: Option<Place>,
    /// The last step that looked at it.
    step: u64,
}

impl Poses {
    pub fn keeps(&self, entity: Entity) -> bool {
        self.kept.contains_key(&entity)
    }

    /// Whether it is kept, and this step has looked at it.
    pub fn is_current(&self, entity: Entity) -> bool {
        self.current(entity).is_some()
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.kept.keys().copied()
    }

    /// It rises with each step and each restore.
    pub fn step(&self) -> u64 {
        self.step
    }

    pub fn global(&self, entity: Entity) -> Option<GlobalTransform> {
        self.get(entity).map(|kept| kept.pose.global)
    }

    /// Takes note that an entity has been shifted since it was gathered, and returns its pose.
    pub fn correct(&mut self, entity: Entity, local: Transform, global: GlobalTransform) -> Pose {
        let Some(Kept { pose, place, .. }) = self.kept.get_mut(&entity) else {
            return Pose::default().at(global);
        };
        self.edits.note(entity.index_u32());
        let origin = global.translation().xy();
        pose.pivot = pose.pivot.map(|pivot| pivot + origin - pose.global.translation().xy());
        pose.largest_coordinate = pose.largest_coordinate.max(origin.abs().max_element());
        (pose.global, *place) = (global, place.map(|(parent, _)| (parent, local)));
        *pose
    }

    pub fn forget(&mut self, entity: Entity) {
        if self.kept.remove(&entity).is_some_and(|kept| kept.place.is_some()) {
            self.edits.note(entity.index_u32());
        }
    }

    pub(super) fn begin_step(&mut self) {
        self.step += 1;
        if self.kept.capacity() > 8 * self.kept.len() + 1024 {
            self.kept.shrink_to_fit();
        }
    }

    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<&Kept> {
        self.kept.get(&entity)
    }

    #[inline]
    pub(super) fn current(&self, entity: Entity) -> Option<&Kept> {
        self.get(entity).filter(|kept| kept.step == self.step)
    }

    /// Counts an entity as looked at. If it already was, this returns its pose.
    #[inline]
    pub(super) fn visit(&mut self, entity: Entity) -> Option<Pose> {
        let kept = self.kept.entry(entity).or_default();
        (std::mem::replace(&mut kept.step, self.step) == self.step).then_some(kept.pose)
    }

    #[inline]
    pub(super) fn keep(&mut self, entity: Entity, pose: Pose, place: Option<Place>) {
        self.edits.note(entity.index_u32());
        self.kept.insert(entity, Kept { pose, place, step: self.step });
    }
}

/// The part of a [`HitSnapshot`](crate::HitSnapshot) that is about poses.
#[derive(Clone, Debug, Default)]
pub(crate) struct SavedPoses(Archive<SavedPose>);

/// The rest of a [`Pose`] holds for one step only.
#[derive(Clone, Copy, Debug, PartialEq)]
struct SavedPose {
    entity: Entity,
    global: GlobalTransform,
    place: Place,
}

impl Poses {
    pub fn save(&self, earlier: &SavedPoses, entities: &Entities) -> SavedPoses {
        let read = |index| self.saved(index, entities);
        SavedPoses(earlier.0.updated(&self.edits, entities.len() as usize, read))
    }

    /// Returns the entities whose poses it has altered.
    pub fn restore(&mut self, saved: &SavedPoses, entities: &Entities) -> Vec<Entity> {
        let (mut altered, mut waiting) = (Vec::new(), Vec::new());
        for (index, pose) in saved.0.outdated(&self.edits, entities.len() as usize) {
            let current = self.saved(index, entities).map(|it| (it.entity, Some(&it) == pose));
            match current {
                Some((_, true)) => continue,
                Some((entity, _)) if pose.is_none_or(|it| it.entity != entity) => {
                    self.forget(entity);
                    altered.push(entity);
                }
                _ => {}
            }
            waiting.extend(pose.filter(|it| entities.contains_spawned(it.entity)));
        }
        // Only now, since an entity that has been mapped is no longer in the row of its index.
        for &SavedPose { entity, global, place } in waiting {
            self.keep(entity, Pose::default().at(global), Some(place));
            altered.push(entity);
        }
        self.step += 1;
        altered
    }

    fn saved(&self, index: u32, entities: &Entities) -> Option<SavedPose> {
        let entity = entities.resolve_from_index(EntityIndex::from_raw_u32(index)?);
        let Kept { pose, place, .. } = self.get(entity)?;
        Some(SavedPose { entity, global: pose.global, place: (*place)? })
    }
}

impl MapEntities for SavedPoses {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.rewrite(|saved| {
            let mut mapped = *saved;
            mapped.entity.map_entities(mapper);
            mapped.place.0.map_entities(mapper);
            (mapped.entity != saved.entity || mapped.place.0 != saved.place.0).then_some(mapped)
        });
    }
}
