//! What is kept from step to step: the collision world, and which entity each of its ids stands for.

mod groups;
mod ids;
mod keys;
mod neighbours;
mod notes;
mod order;
mod registry;
mod runner;
mod saved;
mod timings;

use std::sync::OnceLock;

use bevy::prelude::*;
use hit_test_2d::world::{CollisionWorld, Pair};

pub(crate) use notes::Notes;
pub(crate) use order::query_rank;
pub(crate) use registry::Presence;
pub(crate) use runner::TaskPoolRunner;
pub(crate) use saved::{Room, SavedShapes};
pub(crate) use timings::Timings;

use crate::shapes::{Compiled, RecentShapes, ShapeSource};
use crate::{Collision, Contact};
use groups::Groups;
use keys::Keys;
use neighbours::Neighbours;
use registry::Registry;

/// The shapes and pairs as of the last step.
#[derive(Resource, Default)]
pub(crate) struct HitWorld {
    pub world: CollisionWorld,
    pub registry: Registry,
    /// Built when first asked for, so that apps that never ask do not pay.
    pub neighbours: OnceLock<Neighbours>,
    pub timings: Timings,
    pub notes: Notes,
    pub keys: Keys,
    pub groups: Groups,
    /// Whether an entity may have lost one of its shapes since the last step. Change ticks do not
    /// tell of that, so no compiled geometry is reused.
    pub shapes_may_be_lost: bool,
    recent_shapes: RecentShapes,
    /// Whether shapes have done nothing but move since the last complete step.
    pub only_moves: bool,
    /// Whether a step awaits its report. Run conditions may hold back one set and not the other.
    pub unreported: bool,
    /// Whether there is a step in each frame, so that steps are as uneven as frames are.
    pub steps_with_frames: bool,
}

impl HitWorld {
    /// The entity of a shape's body, and that of the shape itself.
    pub fn body_and_shape(&self, id: u32) -> [Entity; 2] {
        [self.world.body(id), id].map(|id| self.registry.ids.entity(id))
    }

    /// A shape to ask about, unless it is invalid.
    pub fn compile(&self, source: &dyn ShapeSource) -> Option<Compiled> {
        Compiled::new(source, Some(&self.recent_shapes)).ok()
    }

    pub fn neighbours(&self, id: u32) -> &[u32] {
        self.neighbours.get_or_init(|| Neighbours::new(&self.world, self.registry.ids.len())).of(id)
    }

    #[inline]
    pub fn collision(&self, pair: &Pair) -> Collision {
        let [entity, other] = pair.bodies.map(|id| self.registry.ids.entity(id));
        let shapes = if pair.shapes == pair.bodies {
            [entity, other]
        } else {
            pair.shapes.map(|id| self.registry.ids.entity(id))
        };
        Collision { entity, other, contact: Contact::new(&pair.contact, shapes) }
    }
}
