//! What has happened since the last step that change detection does not tell of.

use bevy::ecs::entity::{EntityIndexMap, EntityIndexSet};
use bevy::prelude::*;

/// Despawned entities are taken out, so these stay bounded while no steps run.
#[derive(Default)]
pub(crate) struct Notes {
    /// What they hand down may have changed.
    pub rearranged: EntityIndexSet,
    /// They have lost a disabling component or [`HitDisabled`].
    pub enabled: EntityIndexSet,
    /// They have gained one since the last step, each with a fingerprint of its transforms then.
    pub parked: EntityIndexMap<Option<u64>>,
    /// A restore has put them somewhere else. Any may come twice, or be despawned.
    pub displaced: Vec<Entity>,
}

impl Notes {
    pub fn displace(&mut self, entities: Vec<Entity>) {
        // Restores with no step between must not pile up.
        if self.displaced.len() > 2 * entities.len() {
            self.displaced.sort_unstable();
            self.displaced.dedup();
        }
        self.displaced.extend(entities);
    }
}
