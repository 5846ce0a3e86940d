//! Reads and writes current transforms. In `Update`, `GlobalTransform` is a frame old.

use bevy::{
    ecs::system::SystemParam,
    math::{Affine3A, DVec2},
    prelude::*,
};

use crate::{fault::Fault, pose::Pose, unfiltered::Unfiltered};

/// Bevy does not forbid a cycle of parents, so walks up the tree end here.
const MAX_DEPTH: usize = 1024;

/// The ancestors of `entity`, nearest first.
pub(crate) fn ancestors(parents: &Query<&ChildOf>, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent_of = |child: &Entity| parents.get(*child).ok().map(ChildOf::parent);
    core::iter::successors(parent_of(&entity), parent_of).take(MAX_DEPTH)
}

/// `entity`, and then its ancestors.
pub(crate) fn lineage(parents: &Query<&ChildOf>, entity: Entity) -> impl Iterator<Item = Entity> {
    core::iter::once(entity).chain(ancestors(parents, entity))
}

/// A disabled ancestor still places what is beneath it.
#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    transforms: Unfiltered<'w, 's, Query<'static, 'static, &'static mut Transform>>,
    parents: Unfiltered<'w, 's, Query<'static, 'static, &'static ChildOf>>,
    drawn: Query<'w, 's, &'static GlobalTransform>,
}

impl Hierarchy<'_, '_> {
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        ancestors(&self.parents, entity)
    }

    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.ancestors(entity).next()
    }

    /// Where a point in the space of `entity` is in the world, if that has a usable `Transform`.
    pub fn locate(&self, entity: Entity, point: Vec3) -> Option<DVec2> {
        let point = self.global(entity).transform_point(point).xy();
        (self.transforms.contains(entity) && point.is_finite()).then(|| point.as_dvec2())
    }

    pub fn global(&self, entity: Entity) -> GlobalTransform {
        (self.parent_affine(entity) * self.local(entity).compute_affine()).into()
    }

    /// Where the origin was in its parent's space when it was last drawn.
    pub fn drawn_origin(&self, entity: Entity) -> Option<Vec2> {
        let above =
            self.parent(entity).map_or(Ok(&GlobalTransform::IDENTITY), |it| self.drawn.get(it));
        let origin = above
            .ok()?
            .affine()
            .inverse()
            .transform_point3(self.drawn.get(entity).ok()?.translation());
        Some(origin.xy()).filter(|it| it.is_finite())
    }

    pub fn pose(&self, entity: Entity) -> Result<Pose, Fault> {
        Pose::new(self.parent_affine(entity), self.local(entity))
    }

    /// Stores `pose`, and says whether that changed anything.
    pub fn store(&mut self, entity: Entity, pose: Pose) -> Result<bool, Fault> {
        let moved = pose.finish()?;
        let transform = self.transforms.get_mut(entity);
        Ok(transform.is_ok_and(|mut transform| transform.set_if_neq(moved)))
    }

    /// Changes only the local z, so that the origin gets to `z` in the world if it can.
    pub fn raise_to(&mut self, entity: Entity, z: f32) {
        let (parent, local) = (self.parent_affine(entity), self.local(entity));
        let level = parent.transform_point3(local.translation.with_z(0.0)).z;
        let z = (z - level) / parent.z_axis.z;
        if z.is_finite()
            && let Ok(transform) = self.transforms.get_mut(entity)
        {
            transform.map_unchanged(|transform| &mut transform.translation.z).set_if_neq(z);
        }
    }

    pub fn local(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).copied().unwrap_or_default()
    }

    fn parent_affine(&self, entity: Entity) -> Affine3A {
        ancestors(&self.parents, entity)
            .map_while(|ancestor| self.transforms.get(ancestor).ok())
            .fold(Affine3A::IDENTITY, |below, above| above.compute_affine() * below)
    }
}
