//! Keeps the overlapping pairs in order, and tells which began and ended.
//!
//! Pairs are kept in shards by their lower body id. A shard fits the cache, and threads can take
//! different ones at once.

mod link_diff;
pub(super) mod shard;

use alloc::vec::Vec;

use super::narrow_phase::Finder;
use super::narrow_phase::findings::{Link, Runs, SHARD_BITS, shard_of};
use super::store::Store;
use super::{Ended, Pair, Runner};
use crate::math::buffers::{make_room, trim, used_len};
use crate::runner::{scratch_for, threads_for};
use link_diff::LinkDiff;
use shard::{News, SavedShard, Scratch, Shard};

/// How many pairs one thread can track in the time it takes to wake another.
const PAIRS_PER_THREAD: usize = 2048;

#[derive(Debug, Default)]
pub(super) struct Tracker {
    shards: Vec<Shard>,
    workers: Vec<Worker>,
    /// Counts the merges and restores.
    clock: u64,
    /// Whether transient pairs are left where they were found, and not copied into their shards.
    pub leaves_pairs: bool,
    /// If so, that is here.
    runs: Runs,
}

/// What all workers read during a merge.
#[derive(Clone, Copy)]
struct Merge<'a> {
    finder: &'a Finder,
    store: &'a Store,
    last_runs: &'a Runs,
    leaves_pairs: bool,
    checks_all: bool,
}

#[derive(Debug, Default)]
struct Worker {
    /// Transient and pending.
    links: [Vec<Link>; 2],
    diff: LinkDiff,
    /// Copies of the pairs that are in the [`News`].
    copies: [Vec<Pair>; 3],
    scratch: Scratch,
}

impl Tracker {
    pub fn pairs(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = &Pair>> {
        self.shards.iter().map(|shard| shard.pairs(&self.runs))
    }

    pub fn pair(&self, bodies: [u32; 2]) -> Option<&Pair> {
        self.shards.get(shard_of(bodies))?.pair(bodies, &self.runs)
    }

    pub fn started(&self) -> impl Iterator<Item = &Pair> {
        self.shards.iter().flat_map(|shard| &shard.started)
    }

    pub fn ended(&self) -> impl Iterator<Item = &Ended> {
        self.shards.iter().flat_map(|shard| &shard.ended)
    }

    pub fn body_pairs(&self) -> usize {
        self.shards.iter().map(|shard| shard.links.len() + shard.retained.len()).sum()
    }

    pub fn shape_pairs(&self) -> usize {
        self.shards.iter().map(Shard::len).sum()
    }

    pub fn all_shape_pairs(&self) -> impl Iterator<Item = &Pair> {
        self.shards.iter().flat_map(|shard| shard.pairs(&self.runs).chain(&shard.runners_up))
    }

    /// Whether `found` new pairs and those that stay are within the limit together.
    pub fn has_room_for(&self, found: usize, limit: usize, stays: impl Fn(&Pair) -> bool) -> bool {
        found + self.shape_pairs() <= limit
            || found + self.all_shape_pairs().filter(|pair| stays(pair)).count() <= limit
    }

    pub fn save(&self, earlier: &[SavedShard]) -> Vec<SavedShard> {
        self.shards
            .iter()
            .enumerate()
            .map(|(index, shard)| shard.save(earlier.get(index), &self.runs))
            .collect()
    }

    /// The shards are its own if this tracker saved them.
    pub fn restore(&mut self, saved: &[SavedShard], are_own: bool) {
        self.clock += 1;
        self.forget_changes();
        self.shards.resize_with(saved.len(), Shard::default);
        for (shard, saved) in self.shards.iter_mut().zip(saved) {
            shard.restore(saved, are_own, self.clock);
        }
    }

    pub fn forget_changes(&mut self) {
        for shard in &mut self.shards {
            // All of a level's pairs start in one step, and few in any after it.
            trim(&mut shard.started);
            shard.started.clear();
            shard.ended.clear();
        }
    }

    /// The pairs become those that `stay`, and those found. Unless it `checks_all`, the pairs that
    /// were retained before the last search are known to stay.
    pub fn merge(
        &mut self,
        finder: &mut Finder,
        store: &Store,
        runner: &impl Runner,
        checks_all: bool,
        stays: impl Fn(Ended) -> bool + Sync,
    ) {
        let shard_count = self.shards.len().max(store.colliders.len().div_ceil(1 << SHARD_BITS));
        self.shards.resize_with(shard_count, Shard::default);
        let known = if checks_all { self.shape_pairs() } else { finder.len() };
        let threads = threads_for(runner, finder.len() + known / 2, PAIRS_PER_THREAD);

        self.clock += 1;
        let (clock, leaves_pairs) = (self.clock, self.leaves_pairs);
        let merge = Merge { finder, store, last_runs: &self.runs, leaves_pairs, checks_all };
        let (workers, jobs) = (scratch_for(&mut self.workers, threads), self.shards.iter_mut());
        runner.for_each(workers, jobs.enumerate(), |worker, (index, shard)| {
            if worker.update(shard, index, merge, &stays) {
                shard.revision = clock;
            }
        });
        if leaves_pairs {
            core::mem::swap(&mut self.runs, &mut finder.transient);
        } else {
            self.runs = Runs::default();
        }
    }

    pub fn trim(&mut self) {
        self.shards.truncate(used_len(&self.shards, |shard| shard.len() + shard.ended.len() > 0));
        self.shards.iter_mut().for_each(Shard::trim);
        self.runs.trim();
        let most = 4 * self.shards.iter().map(Shard::len).max().unwrap_or(0) + 64;
        self.workers.retain(|worker| worker.capacities().all(|capacity| capacity <= most));
    }
}

impl Worker {
    /// Returns whether the retained pairs may have changed.
    fn update(
        &mut self,
        shard: &mut Shard,
        index: usize,
        Merge { finder, store, last_runs, leaves_pairs, checks_all }: Merge,
        stays: &impl Fn(Ended) -> bool,
    ) -> bool {
        let Self { links: [transient, pending], diff, copies, scratch } = self;
        finder.links(index, transient, pending);
        let (gone, arrived) = diff.between(&shard.links, transient);
        let gone = gone.iter().map(|link| link.bodies(index));
        // A transient pair's shapes are its bodies.
        let ends = gone.clone().map(|bodies| Ended { bodies, shapes: bodies });

        let retained_are_untouched =
            pending.is_empty() && !ends.clone().any(stays) && shard.all_stay(checks_all, stays);
        if retained_are_untouched {
            shard.ended.extend(ends);
            finder.transient.copy(arrived, &mut shard.started);
        } else {
            let [gone_pairs, arrived_pairs, pending_pairs] = copies;
            gone_pairs.clear();
            gone_pairs.extend(gone.filter_map(|bodies| shard.pair(bodies, last_runs)));
            let news = News {
                gone: gone_pairs,
                arrived: finder.transient.copy(arrived, arrived_pairs),
                pending: finder.pending.copy(pending, pending_pairs),
            };
            shard.merge(news, store, stays, scratch);
        }

        shard.had_pending = !pending.is_empty();
        finder.transient.copy(if leaves_pairs { &[] } else { transient }, &mut shard.copies);
        shard.links.clear();
        make_room(&mut shard.links, transient.len());
        shard.links.extend_from_slice(transient);
        !retained_are_untouched
    }

    fn capacities(&self) -> impl Iterator<Item = usize> {
        let lists =
            self.links.iter().map(Vec::capacity).chain(self.copies.iter().map(Vec::capacity));
        lists.chain([self.diff.capacity(), self.scratch.capacity()])
    }
}
