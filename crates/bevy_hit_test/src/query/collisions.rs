use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::state::HitWorld;
use crate::{Collision, Side};

/// What overlaps what, as of the last step.
///
/// A [`HitBody`](crate::HitBody) is asked about as a whole, not by its parts.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # #[derive(Component)] struct Player;
/// # #[derive(Component)] struct Lava;
/// fn burn(
///     player: Single<Entity, With<Player>>,
///     lava: Query<(), With<Lava>>,
///     collisions: Collisions,
/// ) {
///     if collisions.with(*player).any(|hit| lava.contains(hit.other)) {
///         info!("ouch");
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Collisions<'w> {
    hits: Res<'w, HitWorld>,
}

impl Collisions<'_> {
    /// Every pair, once.
    pub fn iter(&self) -> impl Iterator<Item = Collision> {
        self.hits.collisions(self.hits.world.pairs().flatten())
    }

    /// How many pairs there are.
    pub fn len(&self) -> usize {
        self.hits.world.counts().pairs
    }

    /// Whether nothing overlaps.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether these two overlap.
    pub fn contains(&self, entity: Entity, other: Entity) -> bool {
        self.get(entity, other).is_some()
    }

    /// Whether `entity` overlaps anything.
    pub fn is_hit(&self, entity: Entity) -> bool {
        self.hits.registry.ids.id(entity).is_some_and(|id| !self.hits.neighbours(id).is_empty())
    }

    /// How these two overlap, seen from `entity`.
    pub fn get(&self, entity: Entity, other: Entity) -> Option<Collision> {
        self.by_id(self.hits.registry.ids.id(entity)?, self.hits.registry.ids.id(other)?)
    }

    /// All that `entity` overlaps, seen from its side. What it met earlier in the step comes first.
    pub fn with(&self, entity: Entity) -> impl Iterator<Item = Collision> {
        self.hits.registry.ids.id(entity).into_iter().flat_map(move |id| {
            let others = self.hits.neighbours_in_order(id);
            (0..others.len()).filter_map(move |nth| self.by_id(id, others[nth]))
        })
    }

    /// The first thing of some kind that `entity` met in the last step, seen from its side. This
    /// is the wall that stops a [`Swept`](crate::Swept) bullet. For any kind, pass `|_| true`.
    pub fn earliest(&self, entity: Entity, kind: impl Side) -> Option<Collision> {
        self.with(entity).find(|hit| kind.matches(hit.other))
    }

    fn by_id(&self, id: u32, other: u32) -> Option<Collision> {
        let collision = self.hits.collision(self.hits.world.pair(id, other)?);
        Some(if id < other { collision } else { collision.flipped() })
    }
}
