//! Keeps the overlapping pairs in order, and tells which began and ended.
//!
//! Pairs are kept in shards by their lower body id. A shard fits the cache, and threads can take
//! different ones at once.

use alloc::vec::Vec;

use super::Runner;
use super::changes::Changes;
use super::find::Finder;
use super::findings::{Link, SHARD_BITS, shard_of};
use super::runner::{scratch_for, threads_for};
use super::shard::{News, Scratch, Shard};
use super::store::Store;
use crate::Contact;
use crate::buffers::{make_room, trim, used_len};

/// How many pairs one thread can track in the time it takes to wake another.
const PAIRS_PER_THREAD: usize = 2048;

/// Two bodies that overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The lower id comes first.
    pub bodies: [u32; 2],
    /// The shape of each body that the contact is about.
    pub shapes: [u32; 2],
    /// Seen from the first body.
    pub contact: Contact,
}

impl Pair {
    #[inline]
    pub(super) fn ids(&self) -> Ended {
        Ended { bodies: self.bodies, shapes: self.shapes }
    }
}

/// Two bodies that ceased to overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ended {
    /// The lower id comes first.
    pub bodies: [u32; 2],
    /// The shape of each body that their last contact was about.
    pub shapes: [u32; 2],
}

#[derive(Debug, Default)]
pub(super) struct Tracker {
    shards: Vec<Shard>,
    workers: Vec<Worker>,
}

#[derive(Debug, Default)]
struct Worker {
    /// Fresh and contested.
    links: [Vec<Link>; 2],
    changes: Changes,
    /// Copies of the pairs that are in the [`News`].
    copies: [Vec<Pair>; 3],
    scratch: Scratch,
}

impl Tracker {
    pub fn pairs(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = &Pair>> {
        self.shards.iter().map(Shard::pairs)
    }

    pub fn pair(&self, bodies: [u32; 2]) -> Option<&Pair> {
        self.shards.get(shard_of(bodies))?.pair(bodies)
    }

    pub fn started(&self) -> impl Iterator<Item = &Pair> {
        self.shards.iter().flat_map(|shard| &shard.started)
    }

    pub fn ended(&self) -> impl Iterator<Item = &Ended> {
        self.shards.iter().flat_map(|shard| &shard.ended)
    }

    pub fn body_pairs(&self) -> usize {
        self.shards.iter().map(|shard| shard.fresh.len() + shard.held.len()).sum()
    }

    pub fn shape_pairs(&self) -> usize {
        self.shards.iter().map(Shard::len).sum()
    }

    /// Whether `found` new pairs and those that stay are within the limit together.
    pub fn has_room_for(&self, found: usize, limit: usize, store: &Store) -> bool {
        let all = self.shards.iter().flat_map(|shard| shard.pairs().chain(&shard.runners_up));
        found + self.shape_pairs() <= limit
            || found + all.filter(|pair| store.are_unchanged(pair.shapes)).count() <= limit
    }

    pub fn forget_changes(&mut self) {
        for shard in &mut self.shards {
            // All of a level's pairs start in one step, and few in any after it.
            trim(&mut shard.started);
            shard.started.clear();
            shard.ended.clear();
        }
    }

    /// The pairs become those that `stay`, and those found.
    pub fn merge(
        &mut self,
        finder: &Finder,
        store: &Store,
        runner: &impl Runner,
        stays: impl Fn(Ended) -> bool + Sync,
    ) {
        let shard_count = self.shards.len().max(store.states.len().div_ceil(1 << SHARD_BITS));
        self.shards.resize_with(shard_count, Shard::default);
        let known = if store.stirred { self.shape_pairs() } else { finder.len() };
        let threads = threads_for(runner, finder.len() + known / 2, PAIRS_PER_THREAD);

        let (workers, jobs) = (scratch_for(&mut self.workers, threads), self.shards.iter_mut());
        runner.for_each(workers, jobs.enumerate(), |worker, (index, shard)| {
            worker.update(shard, index, finder, store.stirred, &stays);
        });
    }

    pub fn trim(&mut self) {
        self.shards.truncate(used_len(&self.shards, |shard| shard.len() + shard.ended.len() > 0));
        self.shards.iter_mut().for_each(Shard::trim);
        let most = 4 * self.shards.iter().map(Shard::len).max().unwrap_or(0) + 64;
        self.workers.retain(|worker| worker.capacities().all(|capacity| capacity <= most));
    }
}

impl Worker {
    fn update(
        &mut self,
        shard: &mut Shard,
        index: usize,
        finder: &Finder,
        stirred: bool,
        stays: &impl Fn(Ended) -> bool,
    ) {
        let Self { links: [fresh, contested], changes, copies, scratch } = self;
        finder.links(index, fresh, contested);
        let (gone, arrived) = changes.between(&shard.links, fresh);
        let gone = gone.iter().map(|link| link.bodies(index));
        // A fresh pair's shapes are its bodies.
        let ends = gone.clone().map(|bodies| Ended { bodies, shapes: bodies });

        let held_are_untouched =
            contested.is_empty() && !ends.clone().any(stays) && shard.all_stay(stirred, stays);
        if held_are_untouched {
            shard.ended.extend(ends);
            finder.fresh.copy(arrived, &mut shard.started);
        } else {
            let [gone_pairs, arrived_pairs, contested_pairs] = copies;
            gone_pairs.clear();
            gone_pairs.extend(gone.filter_map(|bodies| shard.pair(bodies)));
            let news = News {
                gone: gone_pairs,
                arrived: finder.fresh.copy(arrived, arrived_pairs),
                contested: finder.contested.copy(contested, contested_pairs),
            };
            shard.merge(news, stays, scratch);
        }

        shard.had_contested = !contested.is_empty();
        finder.fresh.copy(fresh, &mut shard.fresh);
        shard.links.clear();
        make_room(&mut shard.links, fresh.len());
        shard.links.extend_from_slice(fresh);
    }

    fn capacities(&self) -> impl Iterator<Item = usize> {
        let lists =
            self.links.iter().map(Vec::capacity).chain(self.copies.iter().map(Vec::capacity));
        lists.chain([self.changes.capacity(), self.scratch.capacity()])
    }
}
