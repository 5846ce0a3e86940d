//! Works out where child shapes and their ancestors are, and how they came there. Each entity is
//! worked out once in a step, after its parent, by the same routine in every schedule.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use hit_test_2d::world::{CollisionWorld, ReferenceFrame};

use super::packed::{Kept, Place};
use super::{Pose, PoseSource, Poses, Tree, Unfiltered};
use crate::components::Restart;
use crate::{OrientedRect, affine_2d};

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

/// What is read of an entity to pose and place it.
pub(crate) type Node = NodeWith<'static, Has<Children>>;

type NodeItem<'a> = NodeWith<'a, bool>;
type NodeWith<'a, HasChildren> = (
    Option<(&'a Transform, &'a GlobalTransform)>,
    Option<&'a ChildOf>,
    HasChildren,
    Option<&'a OrientedRect>,
);

/// Hears of what has been worked out.
pub(crate) trait Placer {
    fn world(&mut self) -> &mut CollisionWorld;

    /// Once in a step for each child that is posed, whether or not it has a shape.
    fn place_child(&mut self, child: Entity, pose: &Pose, rect: Option<&OrientedRect>);
}

/// It places nothing, for a shape that is about to be defined afresh.
impl Placer for CollisionWorld {
    fn world(&mut self) -> &mut Self {
        self
    }

    fn place_child(&mut self, _: Entity, _: &Pose, _: Option<&OrientedRect>) {}
}

/// That of an entity without a transform.
const CUT_OFF: Pose = Pose { is_cut_off: true, ..Pose::ORIGIN };

impl<'w> PosePropagation<'w, '_> {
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
        if !self.nodes.get(entity).is_ok_and(|(_, _, has_children, _)| has_children) {
            self.poses.forget(entity);
        }
    }

    /// `None` if the entity has no transform.
    pub fn pose<P: PoseSource>(
        &mut self,
        entity: Entity,
        placer: &mut impl Placer,
    ) -> Option<Pose> {
        match self.poses.current(entity) {
            Some(known) => known.has_place().then(|| known.pose()),
            None => self.pose_node::<P>(entity, self.node(entity), placer),
        }
    }

    /// The same for an entity that this step has not posed.
    #[inline(always)]
    pub fn pose_node<P: PoseSource>(
        &mut self,
        entity: Entity,
        node @ (_, child_of, ..): NodeItem,
        placer: &mut impl Placer,
    ) -> Option<Pose> {
        let above =
            child_of.map(ChildOf::parent).and_then(|parent| match self.poses.current(parent) {
                Some(known) => Some(known.pose()),
                None => self.pose_ancestors::<P>(entity, placer),
            });
        self.update::<P>(entity, node, above.as_ref(), placer)
    }

    #[inline(always)]
    fn node(&self, entity: Entity) -> NodeItem<'w> {
        (*self.nodes).get_inner(entity).unwrap_or_default()
    }

    /// Returns the pose of the parent.
    #[inline(never)]
    fn pose_ancestors<P: PoseSource>(
        &mut self,
        entity: Entity,
        placer: &mut impl Placer,
    ) -> Option<Pose> {
        let (poses, mut above) = (&mut *self.poses, None);
        self.tree.climb(entity, &mut self.ancestors, |ancestor| {
            // The index of one that is gone may be another's by now.
            above =
                if self.nodes.contains(ancestor) { poses.visit(ancestor) } else { Some(CUT_OFF) };
            above.is_none()
        });
        while let Some(ancestor) = self.ancestors.pop() {
            let pose = self.update::<P>(ancestor, self.node(ancestor), above.as_ref(), placer);
            above = Some(pose.unwrap_or(CUT_OFF));
        }
        above
    }

    #[inline(always)]
    fn update<P: PoseSource>(
        &mut self,
        entity: Entity,
        (transforms, child_of, has_children, rect): NodeItem,
        above: Option<&Pose>,
        placer: &mut impl Placer,
    ) -> Option<Pose> {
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
                    pose.frame = placer.world().move_frame(pose.frame, before, now);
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
        let pose = place.map(|_| pose)?;
        if parent.is_some() {
            placer.place_child(entity, &pose, rect);
        }
        Some(pose)
    }

    /// Where an entity's way began, if it has itself moved and was not only carried. `pose` still
    /// has its parent's pivot.
    #[inline(always)]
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
