//! Going back to an earlier step.
//!
//! Only what a step's results depend on is kept: the shapes and their pairs. The index is built anew.

use alloc::vec::Vec;

use super::colliders::SavedPlace;
use super::motion::pace::{Clock, Pace};
use super::overload::Overloads;
use super::pairs::shard::SavedShard;
use super::store::SavedTraits;
use super::{CollisionWorld, OneThread, Runner};
use crate::archive::Archive;

/// A [`CollisionWorld`]'s shapes and pairs after some step. The default one is of an empty collision world.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Apart from the places, which change far more often.
    traits: Archive<SavedTraits>,
    places: Archive<SavedPlace>,
    paces: Archive<Pace>,
    clock: Clock,
    shards: Vec<SavedShard>,
    /// The shapes that the next step has to test, even if they stay where they are.
    untested: Vec<u32>,
    overloads: Overloads,
}

impl Snapshot {
    /// A collision world to ask about one space as it was, at the cost of only the shapes in that. It has
    /// no pairs. Its ids are in the same order as ever, and the list tells which each stands for.
    pub fn space(&self, space: u32) -> (CollisionWorld, Vec<u32>) {
        let shapes: Vec<_> = self
            .traits
            .rows_with(space, |it| it.space)
            .filter(|&id| self.places.get(id).is_some())
            .collect();
        let bodies = shapes.iter().filter_map(|&id| self.traits.get(id)?.body);
        let mut ids: Vec<_> = bodies.chain(shapes.iter().copied()).collect();
        ids.sort_unstable();
        ids.dedup();

        let mut world = CollisionWorld::default();
        let CollisionWorld { store, broad_phase, level, .. } = &mut world;
        for (new, &id) in (0..).zip(&ids) {
            let mut traits = self.traits.get(id).cloned().unwrap_or_default();
            traits.body = traits.body.and_then(|body| Some(ids.binary_search(&body).ok()? as u32));
            store.restore_traits(new, Some(&traits));
            store.restore_place(new, self.places.get(id).filter(|_| traits.space == space));
        }
        broad_phase.update(store, *level, &OneThread);
        (world, ids)
    }
}

/// What [`CollisionWorld::restore`] has put back about a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restored {
    /// Its definition, its order or its rectangle.
    Definition,
    /// Where it is, or whether it takes part.
    Placement,
}

/// Rollback.
impl CollisionWorld {
    /// Copies all that later steps depend on. What has not changed since the `earlier` snapshot is
    /// shared with it, so pass the latest.
    ///
    /// Take it before placing anything for the next step, or those moves count as teleports.
    pub fn snapshot(&self, earlier: &Snapshot) -> Snapshot {
        let (store, none) = (&self.store, Snapshot::default());
        let can_share = earlier.places.is_of(&store.moves) && !store.has_unnoted_moves;
        let (earlier, len) = (if can_share { earlier } else { &none }, store.colliders.len());
        Snapshot {
            traits: earlier.traits.updated(&store.edits, len, |id| store.saved_traits(id)),
            places: earlier.places.updated(&store.moves, len, |id| store.colliders.saved_place(id)),
            paces: earlier
                .paces
                .updated(&store.moves, len, |id| store.motions.previous.paces.get(id)),
            clock: store.motions.previous.paces.clock,
            shards: self.tracker.save(&earlier.shards),
            untested: store.activity.changed().collect(),
            overloads: self.overloads.clone(),
        }
    }

    /// Goes back to a snapshot, at the cost of what has changed since. It may be another collision world's.
    ///
    /// Pairs and queries are at once as they were then, and no pair has started or ended. `restored`
    /// hears of each shape that is altered.
    pub fn restore(
        &mut self,
        snapshot: &Snapshot,
        runner: &impl Runner,
        mut restored: impl FnMut(u32, Restored),
    ) {
        let store = &mut self.store;
        store.end_motions();
        store.note_moves();
        for (id, traits) in snapshot.traits.outdated(&store.edits, store.colliders.len()) {
            if store.restore_traits(id, traits) {
                restored(id, Restored::Definition);
            }
        }
        for (id, place) in snapshot.places.outdated(&store.moves, store.colliders.len()) {
            if store.restore_place(id, place) {
                restored(id, Restored::Placement);
            }
        }
        for (id, pace) in snapshot.paces.outdated(&store.moves, store.colliders.len()) {
            store.restore_pace(id, pace);
        }
        store.motions.previous.paces.clock = snapshot.clock;
        self.tracker.restore(&snapshot.shards, snapshot.places.is_of(&store.moves));
        self.overloads.clone_from(&snapshot.overloads);

        self.broad_phase.update(store, self.level, runner);
        self.is_stuck = false;
        self.is_indexed_early = true;
        store.activity.start_over();
        snapshot.untested.iter().for_each(|&id| store.test_again(id));
    }
}
