use bevy::ecs::entity::MapEntities;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::math::Affine2;
use bevy::prelude::*;
use hit_test_2d::Part;
use hit_test_2d::slide::{self, Slide, Step, Surface};

use super::rules::{Rules, Warned};
use super::{HitCrowd, HitMover};
use crate::HitSpace;
use crate::state::HitWorld;

/// What a [`HitMover`] met in the last step. It comes and goes with that component,
/// and is never saved, except in a [`HitSnapshot`](crate::HitSnapshot).
///
/// A mover only touches its walls, so they make no [`Collision`](crate::Collision). Read this for
/// floors, spikes and pressure plates.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # #[derive(Component)] struct Spikes;
/// fn hurt(player: Single<&Touching>, spikes: Query<(), With<Spikes>>) {
///     if player.iter().any(|touch| spikes.contains(touch.entity)) {
///         info!("Ouch");
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(opaque, Clone, Debug, Default)]
#[type_path = "bevy_hit_test"]
pub struct Touching {
    touches: Vec<Touch>,
    floor: Option<Touch>,
    pub(super) slide: Slide,
    pub(super) last: Option<Last>,
    pub(super) warned: Warned,
    /// Whether it is held where it is until its sprite gives it a shape.
    pub(super) is_waiting: bool,
}

/// Where a step left a mover.
#[derive(Clone, Copy, Debug)]
pub(super) struct Last {
    /// A clone has this too, and must not take it for its own.
    pub mover: Entity,
    pub step: u64,
    pub rules: Rules,
    pub parent: Option<Entity>,
    /// Where that parent was.
    pub above: Affine2,
    pub transform: Transform,
    pub in_world: Vec2,
    pub had_solid_part: bool,
    /// `None` if it was switched off.
    pub space: Option<HitSpace>,
}

/// A wall that a mover met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The wall, or its [`HitBody`](crate::HitBody) if it is part of one.
    pub entity: Entity,
    /// The entity that has the shape.
    pub shape: Entity,
    /// The part of that shape, such as a grid's cell.
    pub part: Part,
    /// Where they met.
    pub point: Vec2,
    /// Unit length, out of the wall.
    pub normal: Vec2,
    /// Whether it is a floor, a wall or a ceiling.
    pub surface: Surface,
    /// Whether the mover could drop through it.
    pub is_one_way: bool,
    /// How fast the wall moves at that point, in world units a second. Add a floor's to a jump off it.
    pub velocity: Vec2,
}

impl Touching {
    /// All that it met, in that order. All that it stands on is among them.
    pub fn iter(&self) -> std::slice::Iter<'_, Touch> {
        self.touches.iter()
    }

    /// What it stands on now.
    pub fn floor(&self) -> Option<Touch> {
        self.floor
    }

    /// The last wall that it ran into or was pushed by.
    pub fn wall(&self) -> Option<Touch> {
        self.iter().rfind(|touch| touch.surface == Surface::Wall).copied()
    }

    /// The last ceiling that it bumped.
    pub fn ceiling(&self) -> Option<Touch> {
        self.iter().rfind(|touch| touch.surface == Surface::Ceiling).copied()
    }

    /// Whether walls leave it no room. It then overlaps them, and stays between them.
    pub fn is_crushed(&self) -> bool {
        self.slide.is_crushed
    }

    /// A velocity in the world, without the part that is blocked. A floor takes away only falling,
    /// so walking keeps its speed on a slope.
    ///
    /// With a [`HitBounce`](crate::HitBounce), it is the velocity after the bounces, in units a second.
    pub fn clip_velocity(&self, velocity: Vec2) -> Vec2 {
        if self.is_waiting { Vec2::ZERO } else { self.slide.clip_velocity(velocity) }
    }

    #[inline]
    pub(crate) fn record(&mut self, slide: &Slide, hits: &HitWorld) {
        let named =
            |slide::Touch { wall, part, point, normal, surface, is_one_way, velocity, .. }| {
                let [entity, shape] = hits.body_and_shape(wall);
                Touch { entity, shape, part, point, normal, surface, is_one_way, velocity }
            };
        self.touches.clear();
        self.touches.extend(slide.touches.iter().copied().map(named));
        self.floor = slide.floor().map(named);
        self.slide.remember(slide);
    }

    /// Where the step with this number left a mover, if it saw that.
    pub(super) fn last_of(&self, mover: Entity, step: u64) -> Option<Last> {
        self.last.filter(|it| it.step == step && it.mover == mover)
    }

    /// The ids of all that it stands on, its floor first.
    pub(super) fn floor_ids(&self, hits: &HitWorld) -> impl Iterator<Item = u32> {
        let floors = self.iter().filter(|it| self.floor.is_some() && it.surface == Surface::Floor);
        self.floor.iter().chain(floors).filter_map(|it| hits.registry.ids.id(it.shape))
    }

    /// Gives the next step its past. A floor that is gone gets an id that no shape has.
    #[inline]
    pub(super) fn lead_into(&self, step: Step, hits: &HitWorld) -> Step {
        let mut step = step.after(&self.slide);
        if let Some((plain, floor)) = step.floor.as_mut().zip(self.floor) {
            plain.wall = hits.registry.ids.id(floor.shape).unwrap_or(u32::MAX);
        }
        step
    }
}

impl MapEntities for Touching {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for Touch { entity, shape, .. } in self.touches.iter_mut().chain(&mut self.floor) {
            [entity, shape].into_iter().for_each(|it| it.map_entities(mapper));
        }
        if let Some(Last { mover, parent, .. }) = &mut self.last {
            mover.map_entities(mapper);
            parent.map_entities(mapper);
        }
    }
}

impl<'a> IntoIterator for &'a Touching {
    type Item = &'a Touch;
    type IntoIter = std::slice::Iter<'a, Touch>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

pub(super) fn remove_if_unused(mut world: DeferredWorld, context: HookContext) {
    let remove = |mut entity: EntityWorldMut| {
        if !entity.contains::<HitMover>() && !entity.contains::<HitCrowd>() {
            entity.remove::<Touching>();
        }
    };
    world.commands().entity(context.entity).queue_silenced(remove);
}
