use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use crate::Inertia;

/// The bodies that are owed a [`CameToRest`](crate::CameToRest), each as its last step left it.
#[derive(Resource, Default)]
pub(crate) struct Unsettled(pub EntityHashMap<LastStep>);

#[derive(Clone, Copy, Default)]
pub(crate) struct LastStep {
    pub inertia: Inertia,
    /// In the parent's space.
    pub origin: Vec2,
    /// What `f32` could not hold of the move and of the velocity. Short steps far from the origin
    /// consist of nothing else.
    pub position_rest: DVec2,
    pub velocity_rest: DVec2,
    /// Whether the body has been thrown, and is yet to be put on its grid.
    pub owes_snap: bool,
}

impl Unsettled {
    pub fn insert(&mut self, body: Entity) {
        self.0.entry(body).or_default();
    }

    /// Makes sure that the body ends on its grid, even if the app stops it before its first step.
    pub fn insert_thrown(&mut self, body: Entity) {
        self.0.entry(body).or_default().owes_snap = true;
    }

    pub fn contains(&self, body: Entity) -> bool {
        self.0.contains_key(&body)
    }
}
