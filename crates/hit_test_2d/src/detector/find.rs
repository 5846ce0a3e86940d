//! Finds every overlapping pair of shapes of which at least one has changed.

use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};
use core::sync::atomic::AtomicU32;

use fearless_simd::Level;

use super::findings::{Bins, Link, Runs};
use super::runner::{scratch_for, threads_for};
use super::store::{Store, flag};
use super::tester::{BATCH, Shared, Tester};
use super::tiers::Tiers;
use super::{Pair, Runner};
use crate::index::{PairSearch, SECTION};
use crate::narrow::quad_quad::Batch;

/// A small tree is cut into at least about this many jobs, so that threads can share it.
const FEWEST_JOBS: usize = 8;

/// Fewer shapes than this would leave the vectors of a job half empty.
const SMALLEST_JOB: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Finder {
    /// Pairs that can be reported as they are.
    pub fresh: Runs,
    /// Pairs that may not count: a body has several shapes, or a sweep began in an overlap.
    pub contested: Runs,
    workers: Vec<Worker>,
    pub candidates: usize,
}

#[derive(Debug, Default)]
struct Worker {
    search: PairSearch,
    batch: Batch<BATCH>,
    fresh: Bins,
    contested: Bins,
    candidates: usize,
}

impl Finder {
    pub fn len(&self) -> usize {
        self.fresh.len() + self.contested.len()
    }

    /// Replaces `fresh` and `contested` with a shard's links to those runs, in order.
    pub fn links(&self, shard: usize, fresh: &mut Vec<Link>, contested: &mut Vec<Link>) {
        Bins::collect(self.workers.iter().map(|worker| &worker.fresh), shard, fresh);
        Bins::collect(self.workers.iter().map(|worker| &worker.contested), shard, contested);
    }

    /// Returns `false`, early, if there are more than `limit` pairs.
    pub fn find(
        &mut self,
        store: &Store,
        tiers: &Tiers,
        level: Level,
        runner: &impl Runner,
        limit: usize,
    ) -> bool {
        for worker in &mut self.workers {
            worker.fresh.clear();
            worker.contested.clear();
        }
        let shapes = tiers.lively.items().len();
        let size = (shapes / FEWEST_JOBS).next_power_of_two().clamp(SMALLEST_JOB, SECTION);
        let ranges = (0..shapes).step_by(size).map(|start| start..shapes.min(start + size));
        // A mover also goes down the resting tree, level by level.
        let work = shapes + store.changed_count * tiers.resting.height() / 2;
        let threads = threads_for(runner, work, SECTION).min(ranges.len().max(1));
        let workers = scratch_for(&mut self.workers, threads);
        let shared = Shared {
            store,
            tiers,
            level,
            limit,
            found: 0.into(),
            seen: 0.into(),
            probes: 0.into(),
        };
        let places = [0, 0].map(AtomicU32::new);

        let [fresh, contested] =
            [&mut self.fresh, &mut self.contested].map(|runs| runs.open(ranges.len()));
        let jobs = ranges.zip(fresh.iter_mut().zip(contested));
        runner.for_each(workers, jobs, |worker, (range, (fresh, contested))| {
            // The counts tell of a break.
            if worker.search(&shared, range, [&mut fresh.pairs, &mut contested.pairs]).is_continue()
            {
                worker.fresh.add(fresh, &places[0]);
                worker.contested.add(contested, &places[1]);
            }
        });
        let [fresh_places, contested_places] = places.map(AtomicU32::into_inner);
        self.fresh.close(fresh_places);
        self.contested.close(contested_places);
        self.candidates =
            workers.iter_mut().map(|worker| core::mem::take(&mut worker.candidates)).sum();
        shared.count(0, 0, 0).is_continue()
    }

    /// Forgets what was found, and frees it. In a given-up step, which jobs got how far depends on
    /// the threads, so their buffers would otherwise all grow in turn.
    pub fn abandon(&mut self) {
        *self = Self::default();
    }

    pub fn trim(&mut self, in_use: bool) {
        if !in_use {
            self.abandon();
        }
        self.fresh.trim();
        self.contested.trim();
        for worker in &mut self.workers {
            worker.fresh.trim();
            worker.contested.trim();
        }
    }
}

impl Worker {
    fn search(
        &mut self,
        shared: &Shared,
        range: Range<usize>,
        pairs: [&mut Vec<Pair>; 2],
    ) -> ControlFlow<()> {
        let Tiers { lively, resting, .. } = shared.tiers;
        let Self { search, batch, candidates, .. } = self;
        let mut tester = Tester::new(shared, batch, pairs, candidates);

        search.within(shared.level, lively, range.clone(), &mut |found| {
            tester.add_all([lively, lively], found)
        })?;
        let changed = range.filter(|&place| lively.items()[place].flags() & flag::CHANGED != 0);
        search.across(shared.level, (lively, changed), resting, &mut |found| {
            tester.add_all([lively, resting], found)
        })?;
        tester.finish()
    }
}
