//! Works out where child shapes and their ancestors are, and how they came there. Each entity is
//! worked out once in a step, after its parent, by the same routine in every schedule.

use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use hit_test_2d::world::{CollisionWorld, ReferenceFrame};

use super::kept::Kept;
use super::restarts::Restarts;
use super::{Pose, PoseSource, Poses, Tree, Unfiltered, compose};
use crate::components::Restart;
use crate::{OrientedRect, affine_2d};

/// Works out poses within a step. It must be asked about every kept entity that may have moved.
#[derive(SystemParam)]
pub(crate) struct PosePropagation<'w, 's> {
    pub poses: ResMut<'w, Poses>,
    tree: Tree<'w, 's>,
    nodes: Unfiltered<'w, 's, Query<'static, 'static, Node>>,
    restarts: Local<'s, Restarts>,
    /// The entities that are on a reference frame in this step.
    on_frames: Local<'s, Vec<(Entity, ReferenceFrame)>>,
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

/// It places nothing, for an entity that has no shape or is about to be defined afresh.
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
        *self.restarts = default();
    }

    /// This must come before any pose is asked for, as that replaces the parent's last one.
    pub fn restart(&mut self, entity: Entity, restart: Restart) {
        let parent = self.tree.parent(entity).and_then(|parent| self.poses.global(parent));
        self.restarts.asked.insert(entity, (restart, parent));
    }

    /// Where an entity's motion begins, if not where the last step saw it. Ask for its pose first.
    pub fn start(&self, entity: Entity) -> Option<GlobalTransform> {
        self.restarts.starts.get(&entity).copied()
    }

    pub fn take_on_frames(&mut self) -> impl Iterator<Item = (Entity, ReferenceFrame)> {
        let count = self.on_frames.len();
        self.on_frames.shrink_to(4 * count + 1024);
        self.on_frames.drain(..)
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
            Some(known) => known.has_place.then_some(known.pose),
            None => self.pose_node::<P>(entity, self.node(entity), placer),
        }
    }

    /// Poses all that is kept beneath an entity that has been posed.
    #[inline]
    pub fn pose_beneath<P: PoseSource>(
        &mut self,
        tree: &Tree,
        root: Entity,
        placer: &mut impl Placer,
    ) {
        tree.walk(root, (), |entity, ()| {
            if self.poses.is_outdated(entity) {
                self.pose_node::<P>(entity, self.node(entity), placer);
            }
            self.poses.take_children(entity).then_some(())
        });
    }

    /// Like [`Self::pose`], for an entity that this step has not posed.
    #[inline(always)]
    pub fn pose_node<P: PoseSource>(
        &mut self,
        entity: Entity,
        node @ (_, child_of, ..): NodeItem,
        placer: &mut impl Placer,
    ) -> Option<Pose> {
        let Some(child_of) = child_of else { return self.update::<P>(entity, node, None, placer) };
        match self.poses.current(child_of.parent()) {
            Some(&Kept { pose: above, .. }) => self.update::<P>(entity, node, Some(&above), placer),
            None => self.pose_from_the_top::<P>(entity, placer),
        }
    }

    #[inline(always)]
    fn node(&self, entity: Entity) -> NodeItem<'w> {
        (*self.nodes).get_inner(entity).unwrap_or_default()
    }

    /// For an entity whose parent has yet to be posed.
    #[inline(never)]
    fn pose_from_the_top<P: PoseSource>(
        &mut self,
        entity: Entity,
        placer: &mut impl Placer,
    ) -> Option<Pose> {
        let (poses, mut above) = (&mut *self.poses, None);
        self.tree.climb(entity, &mut *self.ancestors, |ancestor| {
            // The index of one that is gone may be another's by now.
            above =
                if self.nodes.contains(ancestor) { poses.visit(ancestor) } else { Some(CUT_OFF) };
            above.is_none()
        });
        loop {
            let ancestor = self.ancestors.pop();
            let next = ancestor.unwrap_or(entity);
            let pose = self.update::<P>(next, self.node(next), above.as_ref(), placer);
            if ancestor.is_none() {
                return pose;
            }
            above = Some(pose.unwrap_or(CUT_OFF));
        }
    }

    #[inline(always)]
    fn update<P: PoseSource>(
        &mut self,
        entity: Entity,
        (transforms, child_of, has_children, rect): NodeItem,
        above: Option<&Pose>,
        placer: &mut impl Placer,
    ) -> Option<Pose> {
        let (poses, parent) = (&mut *self.poses, child_of.map(ChildOf::parent));
        let (row, last) = poses.find(entity).unzip();
        let mut pose = CUT_OFF;
        if let Some((local, global)) = transforms {
            pose = *above.unwrap_or(&Pose::ORIGIN);
            // An entity that propagation has not reached yet still has the identity.
            let is_propagated =
                (P::IS_GLOBAL || pose.is_cut_off) && *global != GlobalTransform::IDENTITY;
            let now =
                if is_propagated { *global } else { compose(above.map(|it| &it.global), *local) };
            let is_overlooked = P::IS_GLOBAL && !is_propagated && now != *global;
            pose.is_unpropagated_root = is_overlooked && parent.is_none();
            if is_overlooked && parent.is_some() {
                self.unpropagated.push(entity);
            }
            pose = pose.reaching(now);

            let restart;
            let before = if self.restarts.concern(entity, parent) {
                let above = parent.zip(above.map(|it| it.global));
                restart = self.restarts.begin(entity, *local, now, above);
                restart.as_ref()
            } else {
                last.and_then(|last| moved_from(last, (parent, local), &pose))
            };
            if let Some(before) = before {
                // One that has only shifted on its parent still swings with that.
                let swings = |last: &Kept| {
                    last.has_place && last.parent == parent && last.local.rotation == local.rotation
                };
                let pivot = pose.pivot.filter(|_| last.is_some_and(swings));
                let frame = match has_children || pose.frame.is_some() {
                    true => {
                        placer.world().move_frame(pose.frame, affine_2d(before), affine_2d(&now))
                    }
                    false => None,
                };
                (pose.pivot, pose.frame) = (pivot.or(Some(now.translation().xy())), frame);
            }
        }

        if let Some(frame) = pose.frame {
            self.on_frames.push((entity, frame));
        }
        // A root is kept only once a shape beneath it has climbed to it.
        if parent.is_some() || has_children && row.is_some() {
            let place = transforms.map(|(local, _)| (parent, *local));
            poses.keep((entity, row), pose, place, has_children);
        } else {
            poses.forget(entity);
        }
        transforms?;
        if parent.is_some() {
            placer.place_child(entity, &pose, rect);
        }
        Some(pose)
    }
}

/// Where an entity was, if it has itself moved and was not only carried. `pose` still has its
/// parent's pivot.
#[inline(always)]
fn moved_from<'a>(
    last: &'a Kept,
    (parent, local): (Option<Entity>, &Transform),
    pose: &'a Pose,
) -> Option<&'a GlobalTransform> {
    if !last.has_place {
        // Its last pose is unknown, but as a root it still keeps its family together.
        return parent.is_none().then_some(&pose.global);
    }
    let is_unexplained = || pose.pivot.is_none() && last.pose.global != pose.global;
    (last.local != *local || last.parent != parent || is_unexplained()).then_some(&last.pose.global)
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
        Some(kept.map_or(*global, |kept| kept.pose.global))
    }

    /// The same, but never a pose that is only drawn.
    pub fn simulated(&self, entity: Entity) -> Option<GlobalTransform> {
        let stepped = self.kept(entity).filter(|_| self.poses.are_drawn_eased);
        stepped.map(|it| it.pose.global).or_else(|| self.global(entity))
    }

    /// The `Transform` that an entity had in the last step, if it is kept.
    pub fn last_local(&self, entity: Entity) -> Option<Transform> {
        self.kept(entity)?.place().map(|(_, local)| local)
    }

    /// Tells whether a shape may be drawn elsewhere than the last step had it, unless none is.
    #[cfg(feature = "picking")]
    pub fn easing(&self) -> Option<impl Fn(&Ref<GlobalTransform>) -> bool> {
        let (step, now) = (self.poses.last_changed(), self.ticks.this_run());
        let is_eased = move |it: &Ref<GlobalTransform>| it.last_changed().is_newer_than(step, now);
        self.poses.are_drawn_eased.then_some(is_eased)
    }

    fn kept(&self, entity: Entity) -> Option<&Kept> {
        self.poses.get(entity).filter(|kept| kept.has_place)
    }

    fn is_later(&self, global: &Ref<GlobalTransform>) -> bool {
        **global != GlobalTransform::IDENTITY
            && global.last_changed().is_newer_than(self.poses.last_changed(), self.ticks.this_run())
    }
}
