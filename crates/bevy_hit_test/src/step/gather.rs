//! Tells the detector what has changed. A shape that has only moved takes the short way here, and
//! anything else is queued for [`review`](super::review).

use bevy::ecs::change_detection::ContiguousRef;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryItem;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use hit_test_2d::detector::Placement;

use super::HitWorld;
use super::pose::{Hierarchy, Pose, affine_2d};
use super::review::Review;
use super::runner::TaskPoolRunner;
use super::scan::ChangedRows;
use crate::components::Restart;
use crate::{HitBody, HitLayers, HitPoints, OrientedRect, Swept};

type HasShape = Or<(With<OrientedRect>, With<HitPoints>)>;
type Moved<P> = (HasShape, Or<(Changed<P>, Changed<OrientedRect>)>);

#[derive(SystemParam)]
pub(super) struct Gather<'w, 's, P: Pose> {
    redescribed:
        Query<'w, 's, (Entity, Has<HitBody>), Or<(Changed<HitPoints>, Changed<HitLayers>)>>,
    swept: Query<'w, 's, (Entity, &'static mut Swept), Changed<Swept>>,
    roots: Query<'w, 's, Root<P>, (HasShape, Without<ChildOf>)>,
    ticks: SystemChangeTick,
    refused: Local<'s, Vec<Entity>>,
    moved_children: Query<'w, 's, Child<P>, Moved<P>>,
    moved_parents: Query<'w, 's, Entity, (Changed<P>, With<Children>, Allow<Disabled>)>,
    shaped_children: Query<'w, 's, Child<P>, HasShape>,
    shapes: Query<'w, 's, (), HasShape>,
    descent: Descent<'w, 's>,
    hierarchy: Hierarchy<'w, 's>,
    restarts: Local<'s, Vec<(Entity, Restart)>>,
}

type Root<P> = (Entity, Ref<'static, P>, Option<Ref<'static, OrientedRect>>);
type Child<P> =
    (Entity, &'static P, Ref<'static, Transform>, Option<&'static OrientedRect>, &'static ChildOf);

impl<P: Pose> Gather<'_, '_, P> {
    pub fn gather(&mut self, hits: &mut HitWorld, review: &Review) {
        self.queue_changes(hits);
        // Before any move, since shapes are followed along their way only while one is swept.
        self.restart_sweeps(hits, review);
        self.place_moved(hits);
        while let Some(id) = hits.slots.next_queued() {
            review.review(hits, id, self.hierarchy.standing::<P>(hits.slots.entity(id)), None);
        }
    }

    /// Finds the changes that are more than a move.
    fn queue_changes(&mut self, hits: &mut HitWorld) {
        self.hierarchy.forget();
        let mut queue = |entity| {
            if self.shapes.contains(entity) {
                queue(hits, entity);
            }
        };
        self.descent.restart();
        for (entity, is_body) in &self.redescribed {
            if is_body { self.descent.visit(entity, &mut queue) } else { queue(entity) }
        }
        for (entity, mut swept) in &mut self.swept {
            self.descent.visit(entity, &mut queue);
            self.restarts.extend(
                swept.bypass_change_detection().restart.take().map(|restart| (entity, restart)),
            );
        }
    }

    fn place_moved(&mut self, hits: &mut HitWorld) {
        self.place_roots(hits);

        let mut place_child = |(entity, pose, local, rect, child_of): QueryItem<Child<P>>| {
            let parent = self.hierarchy.of_parent::<P>(child_of.parent());
            let standing = parent.child(pose.global(Some(&parent.global)), local.is_changed());
            place(hits, entity, &standing.placement(rect));
        };
        self.moved_children.iter().for_each(&mut place_child);
        if !P::IS_GLOBAL {
            self.descent.restart();
            for parent in &self.moved_parents {
                self.descent.visit(parent, |entity| {
                    self.shaped_children.get(entity).into_iter().for_each(&mut place_child)
                });
            }
        }
    }

    fn place_roots(&mut self, hits: &mut HitWorld) {
        // An app may disable entities with a sparse component, and then has no whole tables.
        let Ok(tables) = self.roots.contiguous_iter() else {
            for (entity, pose, rect) in &self.roots {
                if pose.is_changed() || rect.as_ref().is_some_and(Ref::is_changed) {
                    place(hits, entity, &root_placement(&*pose, rect.as_deref()));
                }
            }
            return;
        };
        for (entities, poses, rects) in tables {
            let moves = poses.changed_ticks_slice();
            let resizes = rects.as_ref().map_or(moves, ContiguousRef::changed_ticks_slice);
            let (poses, rects) = (poses.into_inner(), rects.map(ContiguousRef::into_inner));
            let id_of = hits.slots.id_lookup();
            hits.detector.place_many(
                &TaskPoolRunner(&mut hits.timings),
                ChangedRows::new([moves, resizes], &self.ticks)
                    .map(move |row| (row, id_of(entities[row]))),
                #[inline(always)]
                move |row| root_placement(&poses[row], rects.map(|rects| &rects[row])),
                |row, _| self.refused.push(entities[row]),
            );
        }
        let count = self.refused.len();
        self.refused.drain(..).for_each(|entity| queue(hits, entity));
        // Spawning a level has every shape refused, and few steps after it do.
        self.refused.shrink_to(4 * count + 1024);
    }

    /// A way that is to begin elsewhere is given that place as its last one.
    fn restart_sweeps(&mut self, hits: &mut HitWorld, review: &Review) {
        self.descent.restart();
        for (root, restart) in self.restarts.drain(..) {
            let carry = match restart {
                Restart::At(transform) => self.hierarchy.carry::<P>(root, transform),
                Restart::AtDestination => None,
            };
            self.descent.visit(root, |entity| {
                if let Some(id) = hits.slots.id(entity).filter(|_| self.shapes.contains(entity)) {
                    review.review(hits, id, self.hierarchy.standing::<P>(entity), carry);
                    hits.detector.teleport(id);
                }
            });
        }
    }
}

fn queue(hits: &mut HitWorld, entity: Entity) {
    let id = hits.slots.id_or_new(entity);
    hits.slots.queue(id);
}

#[inline(always)]
fn place(hits: &mut HitWorld, entity: Entity, placement: &Placement) {
    if hits.detector.place(hits.slots.id_lookup()(entity), placement).is_err() {
        queue(hits, entity);
    }
}

#[inline(always)]
fn root_placement(pose: &impl Pose, rect: Option<&OrientedRect>) -> Placement {
    Placement::new(rect.map(OrientedRect::quad), affine_2d(&pose.global(None)))
}

/// Visits trees of entities, and no branch twice between two restarts.
#[derive(SystemParam)]
struct Descent<'w, 's> {
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    opened: Local<'s, EntityHashSet>,
    waiting: Local<'s, Vec<Entity>>,
}

impl Descent<'_, '_> {
    fn restart(&mut self) {
        self.opened.clear();
    }

    fn visit(&mut self, root: Entity, mut visit: impl FnMut(Entity)) {
        self.waiting.push(root);
        while let Some(entity) = self.waiting.pop() {
            visit(entity);
            if let Ok(children) = self.children.get(entity)
                && self.opened.insert(entity)
            {
                self.waiting.extend(children);
            }
        }
    }
}
