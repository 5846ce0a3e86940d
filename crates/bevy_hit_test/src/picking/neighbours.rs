//! Keeps other backends from picking a shaped entity outside its shape.
//!
//! Their hits are judged by the shapes as they are now. The last step may be long ago, and a click
//! on something that it never saw must not be lost.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::VisibilityClass;
use bevy::ecs::system::SystemParam;
use bevy::picking::backend::PointerHits;
use bevy::picking::backend::ray::RayId;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::view::{View, Views};
use super::wishes::{Preferences, Unblocked};
use crate::hierarchy::{Inheritance, Inherited, LatestPoses, Memo};
use crate::shapes::{AnyShape, HasShape};
use crate::state::HitWorld;
use crate::{HitBody, affine_2d};

type Shaped = Or<(HasShape, With<HitBody>)>;

/// What this backend found in this frame.
#[derive(Resource, Default)]
pub(super) struct OwnHits {
    pub messages: Vec<usize>,
    pub bodies: HashSet<(RayId, Entity)>,
}

/// Bevy's sprite and mesh backends stop at the first entity that blocks, and cannot be told to go
/// on. If that hit were then dropped, whatever lies beneath it would be lost too. So blocking is
/// suspended, but only for an entity that is under a pointer without being picked there.
pub(super) fn suspend_blocking(
    views: Views,
    mut drawn: Query<
        (Entity, &mut Pickable, &GlobalTransform, Option<&Aabb>),
        (Shaped, With<VisibilityClass>),
    >,
    outlines: Outlines,
    mut unblocked: ResMut<Unblocked>,
) {
    let mut memo = Memo::default();
    for view in views.iter() {
        for (entity, mut pickable, transform, bounds) in &mut drawn {
            let is_near = || bounds.is_none_or(|bounds| passes_near(&view, transform, bounds));
            if pickable.should_block_lower
                && is_near()
                && !outlines.is_picked_as_itself(entity, &view, &mut memo)
            {
                pickable.bypass_change_detection().should_block_lower = false;
                unblocked.0.insert(entity, pickable.last_changed());
            }
        }
    }
}

/// What the app has written in the meantime stays.
pub(super) fn restore_blocking(
    mut pickables: Query<&mut Pickable>,
    mut unblocked: ResMut<Unblocked>,
) {
    for (entity, changed) in unblocked.0.drain() {
        if let Ok(mut pickable) = pickables.get_mut(entity)
            && pickable.last_changed() == changed
        {
            pickable.bypass_change_detection().should_block_lower = true;
        }
    }
}

/// Whether the ray passes through a ball around what is drawn.
fn passes_near(view: &View, transform: &GlobalTransform, bounds: &Aabb) -> bool {
    let affine = transform.affine();
    let center = Vec3::from(affine.transform_point3a(bounds.center));
    let radius = (affine.matrix3.abs() * bounds.half_extents.abs()).length();
    (center - view.origin).cross(view.step).length() <= radius * view.step.length()
}

pub(super) fn judge_foreign_hits(
    mut hits: MessageMutator<PointerHits>,
    own: Res<OwnHits>,
    shaped: Query<(), Shaped>,
    views: Views,
    outlines: Outlines,
    wishes: Preferences,
) {
    let mut memo = Memo::default();
    for (hits, _) in hits.read_with_id().filter(|(_, id)| !own.messages.contains(&id.id)) {
        let pointer = hits.pointer;
        hits.picks.retain_mut(|(entity, hit)| {
            // An overlay such as egui names its camera, whatever else that entity is.
            if *entity == hit.camera || !shaped.contains(*entity) {
                return true;
            }
            let ray = RayId::new(hit.camera, pointer);
            let Some(view) = views.get(ray) else { return true };
            let body = outlines.inheritance.of(*entity, &mut memo).body;
            let is_wanted = |shape| wishes.allow(shape, body);
            let Some(is_inside) = outlines.is_inside(*entity, &view, &mut memo, is_wanted) else {
                return true;
            };
            *entity = body;
            is_inside && !own.bodies.contains(&(ray, body))
        });
    }
}

/// The shapes as they are now.
#[derive(SystemParam)]
pub(super) struct Outlines<'w, 's> {
    shapes: Query<'w, 's, AnyShape>,
    hits: Res<'w, HitWorld>,
    bodies: Query<'w, 's, (), With<HitBody>>,
    inheritance: Inheritance<'w, 's>,
    poses: LatestPoses<'w, 's>,
}

impl Outlines<'_, '_> {
    /// Whether another backend's hit on the entity would stand, or be replaced by an equal one.
    fn is_picked_as_itself(&self, entity: Entity, view: &View, memo: &mut Memo<Inherited>) -> bool {
        self.inheritance.of(entity, memo).body == entity
            && self.is_inside(entity, view, memo, |shape| shape == entity) != Some(false)
    }

    /// Whether the ray passes through a wanted shape of the entity, or of its parts. `None` if it
    /// has no usable shape at all.
    fn is_inside(
        &self,
        entity: Entity,
        view: &View,
        memo: &mut Memo<Inherited>,
        is_wanted: impl Fn(Entity) -> bool,
    ) -> Option<bool> {
        let mut verdict = None;
        let mut judge = |shape| {
            let inherited = self.inheritance.of(shape, memo);
            if inherited.takes_part() && (shape == entity || inherited.body == entity) {
                let is_pickable = inherited.layers.memberships != 0
                    && inherited.space == view.space
                    && is_wanted(shape);
                verdict = verdict.max(self.is_crossed(shape, view).map(|it| it && is_pickable));
            }
        };
        if self.bodies.contains(entity) {
            self.inheritance.tree.descend(entity, judge);
        } else {
            judge(entity);
        }
        verdict
    }

    fn is_crossed(&self, entity: Entity, view: &View) -> Option<bool> {
        let (compiled, transform) =
            (self.hits.compile(&self.shapes.get(entity).ok()?)?, self.poses.global(entity)?);
        let shape = compiled.at(affine_2d(&transform));
        shape
            .bounds()
            .map(|_| view.crossing(&transform).is_some_and(|it| shape.contains(it.position.xy())))
    }
}
