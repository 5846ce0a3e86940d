//! Works out where child shapes and their ancestors are, and how they came there.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use hit_test_2d::world::{CollisionWorld, ReferenceFrame};

use super::packed::{Kept, Place};
use super::{Pose, PoseSource, Poses, Tree, Unfiltered};
use crate::affine_2d;
use crate::components::Restart;

/// Works out poses within a step. It must be asked about every kept entity that may have moved.
#[derive(SystemParam)]
pub(crate) struct PosePropagation<'w, 's> {
    pub poses: ResMut<'w, Poses>,
    tree: Tree<'w, 's>,
    nodes: Unfiltered<'w, 's, Query<'static, 'static, Node>>,
    /// Each with where its parent was in the last step, if that is known.
    restarts: Local<'s, EntityHashMap<(Restart, Option<GlobalTransform>)>>,
    /// Where the ways of restarted entities, and of all beneath them, begin.
    starts: Local<'s, EntityHashMap<GlobalTransform>>,
    /// The entities that are on a reference frame in this step.
    carried: Local<'s, Vec<(Entity, ReferenceFrame)>>,
    /// The children that Bevy has not placed. Nothing about them changes when their parents move.
    unpropagated: Local<'s, Vec<Entity>>,
    ancestors: Local<'s, Vec<Entity>>,
}

type Node = (
    Option<(&'static Transform, &'static GlobalTransform)>,
    Option<&'static ChildOf>,
    Has<Children>,
);

/// That of an entity without a transform.
const CUT_OFF: Pose = Pose { is_cut_off: true, ..Pose::ORIGIN };

impl PosePropagation<'_, '_> {
    pub fn begin_step(&mut self) {
        self.poses.begin_step();
        (*self.restarts, *self.starts) = default();
    }

    /// This must come before any pose is asked for, as that replaces the parent's last one.
    pub fn restart(&mut self, entity: Entity, restart: Restart) {
        let parent = self.tree.parent(entity).and_then(|parent| self.poses.global(parent));
        self.restarts.insert(entity, (restart, parent));
    }

    /// Where an entity's way begins, if not where the last step saw it. Ask for its pose first.
    pub fn start(&self, entity: Entity) -> Option<GlobalTransform> {
        self.starts.get(&entity).copied()
    }

    pub fn take_carried(&mut self) -> impl Iterator<Item = (Entity, ReferenceFrame)> {
        let count = self.carried.len();
        self.carried.shrink_to(4 * count + 1024);
        self.carried.drain(..)
    }

    pub fn take_unpropagated(&mut self) -> Vec<Entity> {
        std::mem::take(&mut self.unpropagated)
    }

    /// For an entity without a shape. Its moves would go unnoticed, as only parents' are looked for.
    pub fn forget_if_childless(&mut self, entity: Entity) {
        if !self.nodes.get(entity).is_ok_and(|(.., has_children)| has_children) {
            self.poses.forget(entity);
        }
    }

    /// `None` if the entity has no transform. The collision world hears of each ancestor that has moved.
    pub fn pose<P: PoseSource>(
        &mut self,
        entity: Entity,
        world: &mut CollisionWorld,
    ) -> Option<Pose> {
        let poses = &mut *self.poses;
        if let Some(known) = poses.current(entity) {
            return known.has_place().then(|| known.pose());
        }
        let mut above = None;
        self.tree.climb(entity, &mut self.ancestors, |ancestor| {
            // The index of one that is gone may be another's by now.
            above =
                if self.nodes.contains(ancestor) { poses.visit(ancestor) } else { Some(CUT_OFF) };
            above.is_none()
        });
        while let Some(ancestor) = self.ancestors.pop() {
            above = Some(self.update::<P>(ancestor, above.as_ref(), world).unwrap_or(CUT_OFF));
        }
        self.update::<P>(entity, above.as_ref(), world)
    }

    /// A short way to the [pose](Self::pose) of most children: those that have none of their own,
    /// whose `Transform` is as it was, and that Bevy has carried along with a root.
    #[inline(always)]
    pub fn ride(
        &mut self,
        entity: Entity,
        root: Entity,
        (local, global): (&Transform, &GlobalTransform),
        world: &mut CollisionWorld,
    ) -> Option<Pose> {
        if self.poses.was_visited(entity)
            || self.restarts.contains_key(&entity)
            || self.restarts.contains_key(&root)
        {
            return None;
        }
        if !self.poses.was_visited(root) {
            self.move_root(root, world)?;
        }
        let above = self.poses.current(root).filter(|it| it.is_placed_in(None))?.pose();
        let is_carried = above.pivot.is_some() && !above.is_unpropagated_root;
        if !is_carried || *global == GlobalTransform::IDENTITY {
            return None;
        }
        let pose = above.reaching(*global);
        let kept = self.poses.edit(entity, Some(root)).filter(|kept| kept.local() == *local)?;
        kept.set_pose(&pose);
        self.poses.note_move(entity);
        self.carried.extend(pose.frame.map(|frame| (entity, frame)));
        Some(pose)
    }

    /// Does what [`Self::update`] would for a root that was one in the last step, and has moved.
    #[inline(always)]
    fn move_root(&mut self, root: Entity, world: &mut CollisionWorld) -> Option<()> {
        let (Some((local, global)), None, true) = self.nodes.get(root).ok()? else { return None };
        let kept = self.poses.edit(root, None)?;
        let before = kept.global();
        if before == *global || *global == GlobalTransform::IDENTITY {
            return None;
        }
        let frame = world.move_frame(None, affine_2d(&before), affine_2d(global));
        let pivot = Some(global.translation().xy());
        kept.set_local(local);
        kept.set_pose(&Pose { pivot, frame, ..Pose::ORIGIN.reaching(*global) });
        self.poses.note_move(root);
        self.carried.extend(frame.map(|frame| (root, frame)));
        Some(())
    }

    fn update<P: PoseSource>(
        &mut self,
        entity: Entity,
        above: Option<&Pose>,
        world: &mut CollisionWorld,
    ) -> Option<Pose> {
        let (transforms, child_of, has_children) = self.nodes.get(entity).unwrap_or_default();
        let parent = child_of.map(ChildOf::parent);
        let mut pose = above.copied().unwrap_or_default();
        let place = transforms.map(|(local, _)| (parent, *local));
        if let Some((local, global)) = transforms {
            // An entity that propagation has not reached yet still has the identity.
            let is_propagated =
                (P::IS_GLOBAL || pose.is_cut_off) && *global != GlobalTransform::IDENTITY;
            pose.global =
                if is_propagated { *global } else { compose(above.map(|it| &it.global), *local) };
            let is_overlooked = P::IS_GLOBAL && !is_propagated && pose.global != *global;
            pose.is_unpropagated_root = is_overlooked && parent.is_none();
            if is_overlooked && parent.is_some() {
                self.unpropagated.push(entity);
            }
            pose = pose.reaching(pose.global);

            let parent = parent.zip(above.map(|above| &above.global));
            let last = self.poses.get(entity).and_then(Kept::place);
            let last = last.filter(|last| last.0 == parent.map(|it| it.0)).map(|last| last.1);
            // One that has only shifted on its parent still swings with that.
            let swings = last.is_some_and(|it| it.rotation == local.rotation);
            if let Some(before) = self.moved_from(entity, place, &pose, parent) {
                pose.pivot = pose.pivot.filter(|_| swings).or(Some(pose.global.translation().xy()));
                if has_children || pose.frame.is_some() {
                    let [before, now] = [&before, &pose.global].map(affine_2d);
                    pose.frame = world.move_frame(pose.frame, before, now);
                }
            }
        } else {
            pose = CUT_OFF;
        }

        self.carried.extend(pose.frame.map(|frame| (entity, frame)));
        // A root is kept only once a shape beneath it has climbed to it.
        if parent.is_some() || has_children && self.poses.keeps(entity) {
            self.poses.keep(entity, pose, place);
        } else {
            self.poses.forget(entity);
        }
        place.map(|_| pose)
    }

    /// Where an entity's way began, if it has itself moved and was not only carried. `pose` still
    /// has its parent's pivot.
    fn moved_from(
        &mut self,
        entity: Entity,
        place: Option<Place>,
        pose: &Pose,
        parent: Option<(Entity, &GlobalTransform)>,
    ) -> Option<GlobalTransform> {
        let (_, local) = place?;
        let parents_start = parent.and_then(|(parent, _)| self.starts.get(&parent));
        let parent_now = parent.map(|(_, now)| now);
        let (start, has_moved) = match (self.restarts.get(&entity), parents_start) {
            (Some((Restart::AtDestination, _)), _) => (pose.global, false),
            (Some((Restart::At(from), parents_last)), _) => {
                let parent = parents_start.or(parents_last.as_ref()).or(parent_now);
                (compose(parent, *from), *from != local)
            }
            (None, Some(start)) if Some(start) == parent_now => (pose.global, false),
            (None, Some(start)) => (start.mul_transform(local), false),
            (None, None) => {
                let last = self.poses.get(entity)?;
                if !last.has_place() {
                    // Its last pose is unknown, but as a root it still keeps its family together.
                    return parent.is_none().then_some(pose.global);
                }
                let is_unexplained = pose.pivot.is_none() && last.global() != pose.global;
                return (last.place() != place || is_unexplained).then(|| last.global());
            }
        };
        self.starts.insert(entity, start);
        has_moved.then_some(start)
    }
}

fn compose(parent: Option<&GlobalTransform>, local: Transform) -> GlobalTransform {
    parent.map_or_else(|| local.into(), |parent| parent.mul_transform(local))
}

/// Where entities are between steps. It has no access to `Transform`.
#[derive(SystemParam)]
pub(crate) struct LatestPoses<'w, 's> {
    poses: Res<'w, Poses>,
    globals: Unfiltered<'w, 's, Query<'static, 'static, Ref<'static, GlobalTransform>>>,
    ticks: SystemChangeTick,
}

impl LatestPoses<'_, '_> {
    /// By the last step or by Bevy's propagation, whichever came later. Propagation does not reach
    /// every entity, and leaves the identity in those that it misses.
    pub fn global(&self, entity: Entity) -> Option<GlobalTransform> {
        let global = self.globals.get(entity).ok()?;
        let kept = self.kept(entity).filter(|_| !self.is_later(&global));
        Some(kept.map_or(*global, Kept::global))
    }

    /// The `Transform` that an entity had in the last step, if it is kept.
    pub fn last_local(&self, entity: Entity) -> Option<Transform> {
        self.kept(entity)?.place().map(|(_, local)| local)
    }

    fn kept(&self, entity: Entity) -> Option<&Kept> {
        self.poses.get(entity).filter(|kept| kept.has_place())
    }

    fn is_later(&self, global: &Ref<GlobalTransform>) -> bool {
        **global != GlobalTransform::IDENTITY
            && global.last_changed().is_newer_than(self.poses.last_changed(), self.ticks.this_run())
    }
}
