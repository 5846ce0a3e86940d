//! "Would this entity fit there?"

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine2;
use bevy::prelude::*;
use hit_test_2d::ROUNDING;
use hit_test_2d::detector::Filter;

use super::{HitFilter, HitQuery, HitShape};
use crate::step::{carry, self_and_ancestors};
use crate::{HitBody, HitLayers, HitPoints, OrientedRect, affine_2d};

/// It has no access to `Transform`, which the caller is about to write.
#[derive(SystemParam)]
pub(super) struct Members<'w, 's> {
    poses: Query<'w, 's, &'static GlobalTransform, Allow<Disabled>>,
    shapes: Query<'w, 's, (AnyOf<(&'static OrientedRect, &'static HitPoints)>, Has<Disabled>)>,
    layers: Query<'w, 's, &'static HitLayers, Allow<Disabled>>,
    bodies: Query<'w, 's, (), (With<HitBody>, Allow<Disabled>)>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
}

impl Members<'_, '_> {
    /// The entity and all beneath it, sorted.
    fn tree(&self, root: Entity) -> Vec<Entity> {
        let mut tree = vec![root];
        let mut next = 0;
        while let Some(&entity) = tree.get(next) {
            tree.extend(
                self.children.get(entity).into_iter().flatten().filter(|&&child| child != root),
            );
            next += 1;
        }
        tree.sort_unstable();
        tree
    }

    fn body(&self, entity: Entity) -> Entity {
        self_and_ancestors(entity, &self.parents)
            .find(|&entity| self.bodies.contains(entity))
            .unwrap_or(entity)
    }

    fn pose(&self, entity: Entity) -> Affine2 {
        self.poses.get(entity).map_or(Affine2::IDENTITY, affine_2d)
    }
}

impl HitQuery<'_, '_> {
    /// Whether `entity` would hit nothing if its `Transform` were `transform`.
    ///
    /// It takes the entity's shape and all shapes beneath it, with their layers, and leaves out the
    /// entity itself and its own [`HitBody`]. Touching fits. A transform that is not finite does not,
    /// and an entity with no shape always does. A disabled entity can be asked about too.
    ///
    /// The entity's parent and children are taken to be where their `GlobalTransform`s say, so an
    /// entity with children must have been through transform propagation once.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hit_test::prelude::*;
    /// # #[derive(Component)] struct Falling;
    /// fn fall(block: Single<(Entity, &mut Transform), With<Falling>>, hits: HitQuery) {
    ///     let (block, mut transform) = block.into_inner();
    ///     let lower = transform.with_translation(transform.translation - Vec3::Y * 32.0);
    ///     if hits.fits(block, lower, HitFilter::default()) {
    ///         *transform = lower;
    ///     }
    /// }
    /// ```
    pub fn fits(&self, entity: Entity, transform: Transform, filter: HitFilter) -> bool {
        let members = &self.members;
        let parent = members
            .parents
            .get(entity)
            .ok()
            .and_then(|child_of| members.poses.get(child_of.parent()).ok());
        let there =
            affine_2d(&parent.map_or(transform.into(), |parent| parent.mul_transform(transform)));
        let here = members.pose(entity);
        let carry = carry(here, there);
        // The children's places bring along the rounding of where they are now.
        let origins =
            [parent.map_or(Vec2::ZERO, |parent| parent.translation().xy()), here.translation];
        let noise = origins.map(|origin| 2.0 * ROUNDING * origin.abs().max_element());

        let tree = members.tree(entity);
        there.is_finite()
            && tree.iter().all(|&member| {
                let Ok(((rect, points), disabled)) = members.shapes.get(member) else {
                    return true;
                };
                if disabled && member != entity {
                    return true;
                }
                let (pose, noise) = if member == entity {
                    (there, noise[0])
                } else {
                    (
                        (carry * members.pose(member).as_daffine2()).as_affine2(),
                        noise[0].max(noise[1]),
                    )
                };
                let body = members.body(member);
                let layers = members
                    .layers
                    .get(member)
                    .or(members.layers.get(body))
                    .copied()
                    .unwrap_or_default()
                    .plain();
                let accept = |id| {
                    let [other_body, other] = self.hits.slots.body_and_shape(id);
                    other_body != body
                        && tree.binary_search(&other).is_err()
                        && layers.pairs_with(self.hits.detector.layers(id))
                        && filter.accepts(|| [other_body, other])
                };
                let mut fits = pose.is_finite();
                HitShape { rect, points }.with_geometry(pose, |shape| {
                    let filter = Filter { layers: filter.layers, accept };
                    self.hits
                        .detector
                        .overlapping(shape, filter, |_, contact| fits &= contact.depth <= noise);
                });
                fits
            })
    }
}
