//! Tells the collision world what has changed. A shape that has only moved takes the short way here, and
//! anything else is queued for [`define`](super::define).

use bevy::ecs::change_detection::ContiguousRef;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use hit_test_2d::world::{CollisionWorld, Placement};

use super::define::Definer;
use super::edited::Edited;
use crate::components::Restart;
use crate::hierarchy::{
    Inherited, Memo, Node, Placer, Pose, PosePropagation, PoseSource, Tree, Unfiltered,
};
use crate::scan::ChangedRows;
use crate::shapes::HasShape;
use crate::state::HitWorld;
use crate::state::Notes;
use crate::state::TaskPoolRunner;
use crate::{HitSpace, OrientedRect, Swept, affine_2d};

/// A child that runs against its parent's move changes only its `Transform`.
type Moved<P> = Or<(Changed<P>, Changed<Transform>)>;
type MovedParents<P> = Query<'static, 'static, (Entity, Node), (With<Children>, Moved<P>)>;
type MovedChild<P> = (HasShape, With<ChildOf>, Or<(Moved<P>, Changed<OrientedRect>)>);
type Root<P> = (Entity, Ref<'static, P>, Option<Ref<'static, OrientedRect>>);

#[derive(SystemParam)]
pub(crate) struct Gather<'w, 's, P: PoseSource> {
    shapes: Query<'w, 's, Entity, HasShape>,
    edited: Edited<'w, 's>,
    respaced: Unfiltered<'w, 's, Query<'static, 'static, Entity, Changed<HitSpace>>>,
    moved: Query<'w, 's, (), Changed<P>>,
    sweeps: Query<'w, 's, (Entity, &'static mut Swept)>,
    roots: Query<'w, 's, Root<P>, (HasShape, Without<ChildOf>)>,
    moved_children: Query<'w, 's, (Entity, Node), MovedChild<P>>,
    moved_parents: Unfiltered<'w, 's, MovedParents<P>>,
    ticks: SystemChangeTick,
    refused: Local<'s, Vec<Entity>>,
    memo: Local<'s, Memo<Inherited>>,
    tree: Tree<'w, 's>,
    propagation: PosePropagation<'w, 's>,
}

impl<P: PoseSource> Gather<'_, '_, P> {
    /// `from_scratch` looks at everything, for when changes may have gone unnoticed.
    pub fn gather(&mut self, hits: &mut HitWorld, definer: &Definer, from_scratch: bool) {
        self.propagation.begin_step();
        if !self.sweeps.is_empty() {
            hits.world.expect_sweeps();
        }
        if from_scratch {
            hits.shapes_may_be_lost = true;
            hits.registry.queue_all();
            hits.notes.rearranged.extend(self.propagation.poses.entities());
        }
        let (notes, unpropagated) =
            (std::mem::take(&mut hits.notes), self.propagation.take_unpropagated());
        self.queue_changes(hits, &notes, from_scratch);
        self.place_roots(hits);
        self.place_families(hits, &unpropagated);
        self.queue_overlooked(hits, &notes.displaced);
        if from_scratch {
            self.shapes.iter().for_each(|entity| hits.registry.queue_entity(entity));
        }

        while let Some(id) = hits.registry.next_queued() {
            let entity = hits.registry.ids.entity(id);
            let pose = self.propagation.pose::<P>(entity, &mut hits.world);
            definer.define(hits, id, pose, self.propagation.start(entity), &mut self.memo);
            // The short way would place it by its `GlobalTransform`.
            if pose.is_some_and(|pose| pose.is_unpropagated_root) {
                hits.registry.ids.set_stale(id, true);
            }
            if !self.shapes.contains(entity) {
                self.propagation.forget_if_childless(entity);
            }
        }
        let ancestors = self.memo.len();
        self.memo.clear();
        self.memo.shrink_to(4 * ancestors + 1024);
        hits.shapes_may_be_lost = false;
        definer.warn_of_equal_keys(hits);
        for (entity, frame) in self.propagation.take_on_frames() {
            hits.registry.ids.id(entity).into_iter().for_each(|id| hits.world.attach(id, frame));
        }
    }

    /// Finds the changes that are more than a move.
    fn queue_changes(&mut self, hits: &mut HitWorld, notes: &Notes, from_scratch: bool) {
        let mut descended = EntityHashSet::new();
        let mut queue_shapes = |root: Entity, and_beneath: bool| {
            self.tree.walk(root, (), |entity, ()| {
                if self.shapes.contains(entity) || hits.registry.ids.id(entity).is_some() {
                    hits.registry.queue_entity(entity);
                }
                let has_children = and_beneath && self.tree.children(entity).is_some();
                (has_children && descended.insert(entity)).then_some(())
            });
        };

        self.edited.for_each(&mut queue_shapes);
        self.respaced.iter().for_each(|entity| queue_shapes(entity, true));
        // What comes out of a pool has not come from where it went in, even with no step between.
        for &entity in &notes.enabled {
            self.propagation.restart(entity, Restart::AtDestination);
        }
        for (entity, mut swept) in &mut self.sweeps {
            if swept.is_changed() || from_scratch || notes.enabled.contains(&entity) {
                queue_shapes(entity, true);
                if let Some(restart) = swept.bypass_change_detection().restart.take() {
                    self.propagation.restart(entity, restart);
                }
            }
        }
        for &entity in notes.enabled.iter().chain(&notes.rearranged) {
            queue_shapes(entity, true);
        }

        // Only now, as restarts need the poses of the last step.
        for &entity in &notes.rearranged {
            self.propagation.pose::<P>(entity, &mut Placing { hits, shapes: &self.shapes });
            if !self.shapes.contains(entity) {
                self.propagation.forget_if_childless(entity);
            }
        }
    }

    /// Finds what a restore has put somewhere else, and the app has left alone.
    fn queue_overlooked(&mut self, hits: &mut HitWorld, displaced: &[Entity]) {
        for &entity in displaced {
            // A current pose is not enough, as that of a shape may have been needed only for a child.
            let poses = &self.propagation.poses;
            if self.moved.contains(entity) && (poses.is_current(entity) || !poses.keeps(entity)) {
                continue;
            }
            self.propagation.pose::<P>(entity, &mut hits.world);
            if self.shapes.contains(entity) {
                hits.registry.queue_entity(entity);
            } else {
                self.propagation.forget_if_childless(entity);
            }
        }
    }

    fn place_roots(&mut self, hits: &mut HitWorld) {
        // An app may disable entities with a sparse component, and then has no whole tables.
        let Ok(tables) = self.roots.contiguous_iter() else {
            for (entity, pose, rect) in &self.roots {
                if pose.is_changed() || rect.as_ref().is_some_and(Ref::is_changed) {
                    Placing { hits, shapes: &self.shapes }
                        .place(entity, || root_placement(&*pose, rect.as_deref()));
                }
            }
            return;
        };
        for (entities, poses, rects) in tables {
            let moves = poses.changed_ticks_slice();
            let resizes = rects.as_ref().map_or(moves, ContiguousRef::changed_ticks_slice);
            let (poses, rects) = (poses.into_inner(), rects.map(ContiguousRef::into_inner));
            let id_of = hits.registry.ids.current_lookup();
            hits.world.place_known(
                &TaskPoolRunner(&mut hits.timings),
                ChangedRows::new([moves, resizes], &self.ticks)
                    .map(move |row| (row, id_of(entities[row]))),
                #[inline(always)]
                move |row| root_placement(&poses[row], rects.map(|rects| &rects[row])),
                |row, _| self.refused.push(entities[row]),
            );
        }
        let count = self.refused.len();
        self.refused.drain(..).for_each(|entity| hits.registry.queue_unless_switched_off(entity));
        // Spawning a level has every shape refused, and few steps after it do.
        self.refused.shrink_to(4 * count + 1024);
    }

    /// Places the shapes that have a parent, and keeps their ancestors' poses up to date.
    fn place_families(&mut self, hits: &mut HitWorld, unpropagated: &[Entity]) {
        let (propagation, placing) =
            (&mut self.propagation, &mut Placing { hits, shapes: &self.shapes });
        self.moved_parents.iter().for_each(|(parent, node)| {
            if propagation.poses.is_outdated(parent) {
                propagation.pose_node::<P>(parent, node, placing);
            }
        });
        self.moved_children.iter().for_each(|(child, node)| {
            if !propagation.poses.is_current(child) {
                propagation.pose_node::<P>(child, node, placing);
            }
        });

        // Where Bevy has not carried a child along, none of its components tells of the move.
        for &child in unpropagated.iter().filter(|&&it| self.shapes.contains(it)) {
            propagation.pose::<P>(child, placing);
        }
        if P::IS_GLOBAL {
            return;
        }
        let tree = &self.tree;
        self.moved_parents
            .iter()
            .for_each(|(it, _)| propagation.pose_beneath::<P>(tree, it, placing));
    }
}

/// Passes poses on to the shapes that have only moved, and queues the others.
struct Placing<'a, 'w, 's> {
    hits: &'a mut HitWorld,
    shapes: &'a Query<'w, 's, Entity, HasShape>,
}

impl Placing<'_, '_, '_> {
    #[inline(always)]
    fn place(&mut self, entity: Entity, placement: impl FnOnce() -> Placement) {
        let HitWorld { world, registry, .. } = self.hits;
        let id = registry.ids.current_lookup()(entity);
        if id.is_none_or(|id| world.place(id, &placement()).is_err())
            && self.shapes.contains(entity)
        {
            registry.queue_unless_switched_off(entity);
        }
    }
}

impl Placer for Placing<'_, '_, '_> {
    #[inline(always)]
    fn world(&mut self) -> &mut CollisionWorld {
        &mut self.hits.world
    }

    #[inline(always)]
    fn place_child(&mut self, child: Entity, pose: &Pose, rect: Option<&OrientedRect>) {
        self.place(child, || pose.placement(rect));
    }
}

#[inline(always)]
fn root_placement(pose: &impl PoseSource, rect: Option<&OrientedRect>) -> Placement {
    Placement::new(rect.map(OrientedRect::quad), affine_2d(&pose.of_root()))
}
