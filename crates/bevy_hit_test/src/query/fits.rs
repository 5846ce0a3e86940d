//! "Would this entity fit there?"

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::math::{Affine2, DAffine2};
use bevy::prelude::*;
use hit_test_2d::ROUNDING;
use hit_test_2d::world::Filter;

use super::{HitFilter, HitQuery, Scene};
use crate::hierarchy::{Inheritance, LatestPoses, Memo, Unfiltered};
use crate::shapes::AnyShape;
use crate::{HitLayers, HitSpace, affine_2d};

/// Children's places are rounded where they are now. A move that enlarges them more than this many
/// times would enlarge that error too much.
const MOST_GROWTH: f64 = 4.0;

/// It has no access to `Transform`, which the caller is about to write.
#[derive(SystemParam)]
pub(super) struct Members<'w, 's> {
    shapes: Unfiltered<'w, 's, Query<'static, 'static, AnyShape>>,
    inheritance: Inheritance<'w, 's>,
    poses: LatestPoses<'w, 's>,
}

impl Members<'_, '_> {
    fn pose(&self, entity: Entity) -> Affine2 {
        self.poses.simulated(entity).as_ref().map_or(Affine2::IDENTITY, affine_2d)
    }

    /// An entity and all beneath it, each where it would be if the entity were `there`.
    fn moved(&self, root: Entity, there: GlobalTransform) -> Vec<(Entity, Affine2)> {
        let (tree, carry) = (&self.inheritance.tree, carry(self.pose(root), affine_2d(&there)));
        let is_precise = carry.is_some_and(|carry| {
            carry.matrix2.x_axis.abs().max(carry.matrix2.y_axis.abs()).max_element() <= MOST_GROWTH
        });
        let mut memo = Memo::from_iter([(root, Some(Some(there)))]);
        let mut moved = vec![(root, affine_2d(&there))];
        tree.descend(root, |member| {
            if member == root {
                return;
            }
            let composed = (!is_precise).then(|| {
                tree.inherit(member, &mut memo, |parent, entity| {
                    Some(parent??.mul_transform(self.poses.last_local(entity)?))
                })
            });
            let carried = carry.map(|carry| (carry * self.pose(member).as_daffine2()).as_affine2());
            let pose = composed.flatten().as_ref().map(affine_2d).or(carried);
            moved.push((member, pose.unwrap_or(affine_2d(&there))));
        });
        moved
    }
}

/// What takes things from one placing to another, unless the first is flat. `f64` keeps flush
/// things flush.
fn carry(from: Affine2, to: Affine2) -> Option<DAffine2> {
    let from = from.as_daffine2();
    from.matrix2.determinant().is_normal().then(|| to.as_daffine2() * from.inverse())
}

impl HitQuery<'_, '_> {
    /// The space that an entity is in, by its own [`HitSpace`] or the nearest above it.
    pub fn space_of(&self, entity: Entity) -> HitSpace {
        self.members.inheritance.of(entity, &mut Memo::default()).space
    }

    /// Whether `entity` would hit nothing if its `Transform` were `transform`.
    ///
    /// It takes the entity's shape and all shapes beneath it, with their layers and in their space,
    /// whichever the filter names. It leaves out the entity itself, and its own
    /// [`HitBody`](crate::HitBody) and [`HitGroup`](crate::HitGroup). Touching fits. A transform that is
    /// not finite does not, and an entity with no shape always does. An entity that is disabled or
    /// switched off can be asked about too.
    ///
    /// If the filter names layers, their members are in the way whatever their filters or the entity's
    /// are. A child that is no part of its body, or has other layers, still heeds only its own filters.
    ///
    /// The entity's parent and children are taken to be where the last step or transform propagation
    /// saw them, so an entity with children must have been through one of those.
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
        let parent =
            members.inheritance.tree.parent(entity).and_then(|it| members.poses.simulated(it));
        let there = parent.map_or(transform.into(), |parent| parent.mul_transform(transform));
        // The children's places bring along the rounding of where they are now.
        let origins = [
            parent.map_or(Vec2::ZERO, |parent| parent.translation().xy()),
            members.pose(entity).translation,
        ];
        let rounding = origins.map(|origin| 2.0 * ROUNDING * origin.abs().max_element());

        let moved = members.moved(entity, there);
        let tree: EntityHashSet = moved.iter().map(|&(member, _)| member).collect();
        let is_excused = |other| other == entity || !tree.contains(&other);
        let mut memo = Memo::default();
        let own_layers =
            members.inheritance.supposing_enabled(entity, &mut memo, is_excused).layers;
        affine_2d(&there).is_finite()
            && moved.into_iter().all(|(member, pose)| {
                let Ok(shape) = members.shapes.get(member) else { return true };
                let inherited =
                    members.inheritance.supposing_enabled(member, &mut memo, is_excused);
                if !inherited.takes_part() {
                    return true;
                }
                let rounding =
                    if member == entity { rounding[0] } else { rounding[0].max(rounding[1]) };
                // Walls are often in nobody's filters, so only a child with other layers is excused.
                let is_own =
                    member == entity || inherited.body == entity && inherited.layers == own_layers;
                let layers = filter.layers
                    & if is_own { HitLayers::ALL } else { inherited.layers.plain().filters };
                let accept = |id| {
                    let [other_body, other] = self.hits.body_and_shape(id);
                    other_body != inherited.body
                        && !tree.contains(&other)
                        && (filter.layers != HitLayers::ALL
                            || inherited.layers.plain().pairs_with(self.hits.world.layers(id)))
                        && inherited
                            .group
                            .is_none_or(|own| self.groups.all(other).all(|it| it != own))
                        && self.accepts(&filter, id)
                };
                let mut fits = pose.is_finite();
                if let Some(shape) = self.hits.compile(&shape) {
                    filter.narrow(self.hits.world.in_space(inherited.space.0)).overlapping(
                        &shape.at(pose),
                        Filter { layers, accept },
                        |_, contact| fits &= contact.depth <= rounding,
                    );
                }
                fits
            })
    }
}
