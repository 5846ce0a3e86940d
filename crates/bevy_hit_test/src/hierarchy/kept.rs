//! Keeps the poses of child shapes and their ancestors from step to step.
//!
//! What has moved is then told by value. A change tick cannot tell it, as rollback and
//! interpolation rewrite a `Transform` with what it already holds.

use std::mem::{replace, take};

use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::{Entities, EntityIndex, MapEntities};
use bevy::prelude::*;
use hit_test_2d::archive::{Archive, Edits};

use super::Pose;
use super::dense::DenseMap;

/// An entity's parent and `Transform`.
pub(super) type Place = (Option<Entity>, Transform);

#[derive(Default)]
pub(super) struct Kept {
    pub pose: Pose,
    pub local: Transform,
    pub parent: Option<Entity>,
    /// If not, it had no `Transform`.
    pub has_place: bool,
    /// Whether it has children that have not been gone through since it was posed.
    has_unseen_children: bool,
    /// The last step that looked at it.
    visit: u64,
}

impl Kept {
    #[inline(always)]
    pub fn place(&self) -> Option<Place> {
        self.has_place.then_some((self.parent, self.local))
    }
}

/// This counts as changed by each step and each restore, and by nothing else.
#[derive(Resource, Default)]
pub(crate) struct Poses {
    kept: DenseMap<Kept>,
    /// By the entity's index.
    edits: Edits,
    step: u64,
    /// Whether `GlobalTransform`s are between two steps' poses, for smooth drawing.
    pub are_drawn_eased: bool,
    /// The components that mark what is eased, of those that the app uses.
    pub easing_states: [Option<ComponentId>; 3],
}

impl Poses {
    #[inline(always)]
    pub fn keeps(&self, entity: Entity) -> bool {
        self.get(entity).is_some()
    }

    /// Whether it is kept, and this step has looked at it.
    #[inline(always)]
    pub fn is_current(&self, entity: Entity) -> bool {
        self.current(entity).is_some()
    }

    /// Whether it is kept, and this step has not.
    #[inline(always)]
    pub fn is_outdated(&self, entity: Entity) -> bool {
        self.get(entity).is_some_and(|kept| kept.visit != self.step)
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.kept.keys()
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
        let Some(kept) = self.kept.get_mut(entity) else { return Pose::default().at(global) };
        self.edits.note(entity.index_u32());
        let (origin, before) = (global.translation().xy(), kept.pose);
        let pivot = before.pivot.map(|pivot| pivot + origin - before.global.translation().xy());
        let pose = Pose { pivot, ..before.reaching(global) };
        (kept.pose, kept.local) = (pose, local);
        pose
    }

    pub fn forget(&mut self, entity: Entity) {
        if self.kept.remove(entity).is_some_and(|kept| kept.has_place) {
            self.edits.note(entity.index_u32());
        }
    }

    pub(super) fn begin_step(&mut self) {
        self.step += 1;
        self.kept.trim();
    }

    #[inline(always)]
    pub(super) fn get(&self, entity: Entity) -> Option<&Kept> {
        self.kept.get(entity)
    }

    #[inline(always)]
    pub(super) fn current(&self, entity: Entity) -> Option<&Kept> {
        self.get(entity).filter(|kept| kept.visit == self.step)
    }

    /// Counts an entity as looked at. If it already was, this returns its pose.
    #[inline(always)]
    pub(super) fn visit(&mut self, entity: Entity) -> Option<Pose> {
        let kept = self.kept.get_or_default(entity);
        (replace(&mut kept.visit, self.step) == self.step).then_some(kept.pose)
    }

    /// With its row, which spares looking for it again to [`keep`](Self::keep) it.
    #[inline(always)]
    pub(super) fn find(&self, entity: Entity) -> Option<(usize, &Kept)> {
        self.kept.row_of(entity).map(|row| (row, self.kept.at(row)))
    }

    #[inline(always)]
    pub(super) fn keep(
        &mut self,
        (entity, row): (Entity, Option<usize>),
        pose: Pose,
        place: Option<Place>,
        has_children: bool,
    ) {
        let kept = match row {
            Some(row) => self.kept.at_mut(row),
            None => self.kept.get_or_default(entity),
        };
        (kept.pose, kept.has_place) = (pose, place.is_some());
        (kept.visit, kept.has_unseen_children) = (self.step, has_children);
        if let Some(place) = place {
            (kept.parent, kept.local) = place;
        }
        self.edits.note(entity.index_u32());
    }

    /// Whether it has children that are to be gone through, which it says once in a step.
    #[inline(always)]
    pub(super) fn take_children(&mut self, entity: Entity) -> bool {
        self.kept.get_mut(entity).is_some_and(|kept| take(&mut kept.has_unseen_children))
    }
}

/// The part of a [`HitSnapshot`](crate::HitSnapshot) that is about poses.
#[derive(Clone, Debug, Default)]
pub(crate) struct SavedPoses(Archive<SavedPose>);

pub(crate) struct Restored {
    /// The entities whose poses are others now.
    pub altered: Vec<Entity>,
    /// Those of them that are children again, each with its parent.
    pub returned: Vec<(Entity, Entity)>,
}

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

    pub fn restore(&mut self, saved: &SavedPoses, entities: &Entities) -> Restored {
        let (mut altered, mut returned, mut waiting) = (Vec::new(), Vec::new(), Vec::new());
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
            returned.extend(place.0.filter(|_| !self.keeps(entity)).map(|parent| (entity, parent)));
            self.keep((entity, None), Pose::default().at(global), Some(place), false);
            altered.push(entity);
        }
        self.step += 1;
        Restored { altered, returned }
    }

    fn saved(&self, index: u32, entities: &Entities) -> Option<SavedPose> {
        let entity = entities.resolve_from_index(EntityIndex::from_raw_u32(index)?);
        let kept = self.get(entity)?;
        Some(SavedPose { entity, global: kept.pose.global, place: kept.place()? })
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
