//! Going back to an earlier step.
//!
//! Only what a step's results depend on is kept: the shapes and their pairs. The index is built anew.

use alloc::vec::Vec;

use super::overload::Overloads;
use super::pace::{Clock, Pace};
use super::shapes::SavedPlace;
use super::shard::SavedShard;
use super::store::SavedTraits;
use super::{Detector, Runner};
use crate::archive::Archive;

/// A [`Detector`]'s shapes and pairs after some step. The default one is of an empty detector.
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

/// What [`Detector::restore`] has put back about a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restored {
    /// Its description, its order or its rectangle.
    Description,
    /// Where it is, or whether it takes part.
    Placement,
}

/// Rollback.
impl Detector {
    /// Copies all that later steps depend on. What has not changed since the `earlier` snapshot is
    /// shared with it, so pass the latest.
    ///
    /// Take it before placing anything for the next step, or those moves count as teleports.
    pub fn snapshot(&self, earlier: &Snapshot) -> Snapshot {
        let (store, none) = (&self.store, Snapshot::default());
        let can_share = earlier.places.is_of(&store.moves) && !store.has_unnoted_moves;
        let (earlier, len) = (if can_share { earlier } else { &none }, store.shapes.len());
        Snapshot {
            traits: earlier.traits.updated(&store.edits, len, |id| store.saved_traits(id)),
            places: earlier.places.updated(&store.moves, len, |id| store.shapes.saved_place(id)),
            paces: earlier.paces.updated(&store.moves, len, |id| store.ways.trails.paces.get(id)),
            clock: store.ways.trails.paces.clock,
            shards: self.tracker.save(&earlier.shards),
            untested: store.activity.changed().collect(),
            overloads: self.overloads.clone(),
        }
    }

    /// Goes back to a snapshot, at the cost of what has changed since. It may be another detector's.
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
        store.end_ways();
        store.note_moves();
        for (id, traits) in snapshot.traits.outdated(&store.edits, store.shapes.len()) {
            if store.restore_traits(id, traits) {
                restored(id, Restored::Description);
            }
        }
        for (id, place) in snapshot.places.outdated(&store.moves, store.shapes.len()) {
            if store.restore_place(id, place) {
                restored(id, Restored::Placement);
            }
        }
        for (id, pace) in snapshot.paces.outdated(&store.moves, store.shapes.len()) {
            store.restore_pace(id, pace);
        }
        store.ways.trails.paces.clock = snapshot.clock;
        self.tracker.restore(&snapshot.shards, snapshot.places.is_of(&store.moves));
        self.overloads.clone_from(&snapshot.overloads);

        self.broad_phase.update(store, self.level, runner);
        self.is_stuck = false;
        self.is_indexed_early = true;
        store.activity.start_over();
        snapshot.untested.iter().for_each(|&id| store.test_again(id));
    }
}
