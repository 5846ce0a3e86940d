//! Which groups shapes are in, for the filters of queries that have only a snapshot.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use hit_test_2d::archive::{Archive, Edits};

/// A shape's nearest and outermost [`HitGroup`](crate::HitGroup).
pub(crate) type GroupsOfShape = [Entity; 2];

#[derive(Default)]
pub(crate) struct Groups {
    by_id: HashMap<u32, GroupsOfShape>,
    edits: Edits,
}

impl Groups {
    pub fn set(&mut self, id: u32, groups: Option<GroupsOfShape>) {
        let former = match groups {
            Some(groups) => self.by_id.insert(id, groups),
            None if self.by_id.is_empty() => None,
            None => self.by_id.remove(&id),
        };
        if former != groups {
            self.edits.note(id);
        }
    }

    /// No id is `len` or more.
    pub fn save(&self, earlier: &Archive<GroupsOfShape>, len: usize) -> Archive<GroupsOfShape> {
        let len = if self.by_id.is_empty() { 0 } else { len };
        earlier.updated(&self.edits, len, |id| self.by_id.get(&id).copied())
    }
}
