use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::step::HitWorld;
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
/// fn burn(player: Single<Entity, With<Player>>, lava: Query<(), With<Lava>>, collisions: Collisions) {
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
        self.hits.detector.pairs().flatten().map(|pair| self.hits.collision(pair))
    }

    /// How many pairs there are.
    pub fn len(&self) -> usize {
        self.hits.detector.counts().pairs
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
        self.with(entity).next().is_some()
    }

    /// How these two overlap, seen from `entity`.
    pub fn get(&self, entity: Entity, other: Entity) -> Option<Collision> {
        self.by_id(self.hits.slots.id(entity)?, self.hits.slots.id(other)?)
    }

    /// All that `entity` overlaps, seen from its side.
    pub fn with(&self, entity: Entity) -> impl Iterator<Item = Collision> {
        self.hits.slots.id(entity).into_iter().flat_map(move |id| {
            let neighbours = self.hits.neighbours.get_or_init(|| Neighbours::new(&self.hits));
            neighbours.of(id).iter().filter_map(move |&other| self.by_id(id, other))
        })
    }

    /// The first thing of some kind that `entity` met in the last step, seen from its side. This
    /// is the wall that stops a [`Swept`](crate::Swept) bullet. For any kind, pass `|_| true`.
    pub fn earliest(&self, entity: Entity, kind: impl Side) -> Option<Collision> {
        let hits = self.with(entity).filter(|hit| kind.matches(hit.other));
        hits.min_by(|a, b| a.contact.time_of_impact.total_cmp(&b.contact.time_of_impact))
    }

    fn by_id(&self, id: u32, other: u32) -> Option<Collision> {
        let collision = self.hits.collision(self.hits.detector.pair(id, other)?);
        Some(if id < other { collision } else { collision.flipped() })
    }
}

/// For each body, the bodies that it overlaps.
pub(crate) struct Neighbours {
    /// Body `i` has `others[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    others: Vec<u32>,
}

impl Neighbours {
    fn new(hits: &HitWorld) -> Self {
        let sides = || {
            let pairs = hits.detector.pairs().flatten();
            pairs.flat_map(|pair| [pair.bodies, [pair.bodies[1], pair.bodies[0]]])
        };
        // Two places on, so that filling moves each start into its own place.
        let mut starts = vec![0; hits.slots.len() + 2];
        sides().for_each(|[id, _]| starts[id as usize + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut others = vec![0; total as usize];
        sides().for_each(|[id, other]| {
            let next = &mut starts[id as usize + 1];
            others[*next as usize] = other;
            *next += 1;
        });
        Self { starts, others }
    }

    fn of(&self, id: u32) -> &[u32] {
        match self.starts.get(id as usize..id as usize + 2) {
            Some(&[start, end]) => &self.others[start as usize..end as usize],
            _ => &[],
        }
    }
}
