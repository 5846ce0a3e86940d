//! Where an entity is, and what it inherits from its ancestors.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryFilter;
use bevy::ecs::system::SystemParam;
use bevy::math::{Affine2, DAffine2};
use bevy::prelude::*;
use hit_test_2d::detector::Placement;

use crate::{HitBody, OrientedRect};

/// The part of a transform that places a shape: x and y, as a 2D camera sees them.
#[inline]
pub fn affine_2d(transform: &GlobalTransform) -> Affine2 {
    let affine = transform.affine();
    let (matrix, translation) = (affine.matrix3, affine.translation);
    // Zero, unless the part that is dropped holds NaN or infinity, which must not go unnoticed.
    let taint = (matrix.z_axis.z + translation.z) * 0.0;
    Affine2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy(), translation.xy() + taint)
}

/// What takes things from one placing to another. `f64` keeps flush things flush.
pub(crate) fn carry(from: Affine2, to: Affine2) -> DAffine2 {
    to.as_daffine2() * from.as_daffine2().inverse()
}

/// Upward from an entity. It ends even if the hierarchy has a loop.
pub(crate) fn self_and_ancestors(
    entity: Entity,
    parents: &Query<&ChildOf, impl QueryFilter>,
) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&entity| parents.get(entity).ok().map(ChildOf::parent))
        .take(1 << 16)
}

/// The component that tells where an entity is in the plugin's schedule.
pub(super) trait Pose: Component {
    /// Whether Bevy has already applied the ancestors' transforms.
    const IS_GLOBAL: bool;

    fn global(&self, parent: Option<&GlobalTransform>) -> GlobalTransform;
}

impl Pose for GlobalTransform {
    const IS_GLOBAL: bool = true;

    #[inline]
    fn global(&self, _: Option<&GlobalTransform>) -> GlobalTransform {
        *self
    }
}

impl Pose for Transform {
    const IS_GLOBAL: bool = false;

    #[inline]
    fn global(&self, parent: Option<&GlobalTransform>) -> GlobalTransform {
        parent.map_or_else(|| (*self).into(), |parent| parent.mul_transform(*self))
    }
}

/// An entity's place in its hierarchy.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub global: GlobalTransform,
    /// The largest coordinate of the entity or any ancestor.
    pub lineage: f32,
    /// The nearest [`HitBody`].
    pub body: Option<Entity>,
    /// The origin of the nearest entity whose own `Transform` has changed. A sword that is only
    /// carried along swings about its bearer.
    pub pivot: Vec2,
}

impl Standing {
    /// That of a child at `global`, which is no body itself.
    #[inline]
    pub fn child(&self, global: GlobalTransform, moved_itself: bool) -> Self {
        let origin = global.translation().xy();
        Self {
            global,
            lineage: self.lineage.max(origin.abs().max_element()),
            body: self.body,
            pivot: if moved_itself { origin } else { self.pivot },
        }
    }

    #[inline]
    pub fn placement(&self, rect: Option<&OrientedRect>) -> Placement {
        let mut placement = Placement::new(rect.map(OrientedRect::quad), affine_2d(&self.global));
        (placement.lineage, placement.pivot) = (self.lineage, self.pivot);
        placement
    }
}

#[derive(SystemParam)]
pub(super) struct Hierarchy<'w, 's> {
    nodes: Query<
        'w,
        's,
        (Ref<'static, Transform>, &'static GlobalTransform, Option<&'static ChildOf>, Has<HitBody>),
        Allow<Disabled>,
    >,
    /// The parents that were visited in this step, so that deep trees are climbed once.
    known: Local<'s, EntityHashMap<Standing>>,
    climbed: Local<'s, Vec<Entity>>,
}

impl Hierarchy<'_, '_> {
    pub fn forget(&mut self) {
        let used = self.known.len();
        self.known.clear();
        if self.known.capacity() > 8 * used + 1024 {
            self.known.shrink_to(used);
        }
    }

    /// `None` if the entity has no transform.
    pub fn standing<P: Pose>(&mut self, entity: Entity) -> Option<Standing> {
        let parent = self.nodes.get(entity).ok()?.2.map(ChildOf::parent);
        let parent = parent.map(|parent| self.of_parent::<P>(parent));
        self.beneath::<P>(entity, parent.as_ref())
    }

    /// What would take an entity and all beneath it to where `transform` puts them.
    pub fn carry<P: Pose>(&mut self, entity: Entity, transform: Transform) -> Option<DAffine2> {
        let parent = self.nodes.get(entity).ok()?.2.map(ChildOf::parent);
        let there =
            transform.global(parent.map(|parent| self.of_parent::<P>(parent).global).as_ref());
        let carry = carry(affine_2d(&self.standing::<P>(entity)?.global), affine_2d(&there));
        carry.is_finite().then_some(carry)
    }

    pub fn of_parent<P: Pose>(&mut self, parent: Entity) -> Standing {
        let mut above = None;
        let mut next = Some(parent);
        while let Some(entity) = next {
            if let Some(known) = self.known.get(&entity) {
                above = Some(*known);
                break;
            }
            // Known at once, so that a loop in the hierarchy ends the climb.
            self.known.insert(entity, Standing::default());
            self.climbed.push(entity);
            next = self.nodes.get(entity).ok().and_then(|node| node.2).map(ChildOf::parent);
        }
        while let Some(entity) = self.climbed.pop() {
            let standing = self.beneath::<P>(entity, above.as_ref()).unwrap_or_default();
            self.known.insert(entity, standing);
            above = Some(standing);
        }
        above.unwrap_or_default()
    }

    fn beneath<P: Pose>(&self, entity: Entity, parent: Option<&Standing>) -> Option<Standing> {
        let (local, global, _, is_body) = self.nodes.get(entity).ok()?;
        // An entity that was spawned since the propagation still has the identity.
        let global = if P::IS_GLOBAL && *global != GlobalTransform::IDENTITY {
            *global
        } else {
            local.global(parent.map(|parent| &parent.global))
        };
        let standing = parent
            .copied()
            .unwrap_or_default()
            .child(global, parent.is_none() || local.is_changed());
        Some(Standing { body: if is_body { Some(entity) } else { standing.body }, ..standing })
    }
}
