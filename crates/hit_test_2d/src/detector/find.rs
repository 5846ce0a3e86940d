//! Finds every overlapping pair of shapes of which at least one has changed.

use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};
use core::sync::atomic::AtomicU32;

use fearless_simd::Level;

use super::broad_phase::BroadPhase;
use super::budget::{Budget, Work};
use super::findings::{Bins, Link, Runs};
use super::recorder::Recorder;
use super::store::Store;
use super::tester::{Batches, Shared, Tester};
use super::{Pair, Runner};
use crate::index::{Flags, PairSearch, SECTION};
use crate::runner::{scratch_for, threads_for};

/// A small tree is cut into at least about this many jobs, so that threads can share it.
const FEWEST_JOBS: usize = 8;

/// Fewer shapes than this would leave the vectors of a job half empty.
const SMALLEST_JOB: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Finder {
    /// Pairs that can be reported as they are.
    pub transient: Runs,
    /// Pairs that may not count: a body has several shapes, or a sweep began in an overlap.
    pub pending: Runs,
    workers: Vec<Worker>,
    pub candidates: usize,
}

#[derive(Debug, Default)]
struct Worker {
    search: PairSearch,
    batches: Batches,
    transient: Bins,
    pending: Bins,
    candidates: usize,
}

impl Finder {
    pub fn len(&self) -> usize {
        self.transient.len() + self.pending.len()
    }

    /// Replaces `transient` and `pending` with a shard's links to those runs, in order.
    pub fn links(&self, shard: usize, transient: &mut Vec<Link>, pending: &mut Vec<Link>) {
        Bins::collect(self.workers.iter().map(|worker| &worker.transient), shard, transient);
        Bins::collect(self.workers.iter().map(|worker| &worker.pending), shard, pending);
    }

    /// Returns `false`, early, if there are more than `limit` pairs.
    pub fn find(
        &mut self,
        store: &Store,
        broad_phase: &BroadPhase,
        level: Level,
        runner: &impl Runner,
        limit: usize,
    ) -> bool {
        for worker in &mut self.workers {
            worker.transient.clear();
            worker.pending.clear();
        }
        let shapes = broad_phase.moving.items().len();
        let size = (shapes / FEWEST_JOBS).next_power_of_two().clamp(SMALLEST_JOB, SECTION);
        let ranges = (0..shapes).step_by(size).map(|start| start..shapes.min(start + size));
        // A mover also goes down the static tree, level by level.
        let work = shapes + store.activity.changed_count() * broad_phase.statics.height() / 2;
        let threads = threads_for(runner, work, SECTION).min(ranges.len().max(1));
        let workers = scratch_for(&mut self.workers, threads);
        let shared =
            Shared { store, broad_phase, level, budget: Budget::new(limit, broad_phase.len()) };
        let places = [0, 0].map(AtomicU32::new);

        let [transient, pending] =
            [&mut self.transient, &mut self.pending].map(|runs| runs.open(ranges.len()));
        let jobs = ranges.zip(transient.iter_mut().zip(pending));
        runner.for_each(workers, jobs, |worker, (range, (transient, pending))| {
            // The budget tells of a break.
            if worker
                .search(&shared, range, [&mut transient.pairs, &mut pending.pairs])
                .is_continue()
            {
                worker.transient.add(transient, &places[0]);
                worker.pending.add(pending, &places[1]);
            }
        });
        let [transient_places, pending_places] = places.map(AtomicU32::into_inner);
        self.transient.close(transient_places);
        self.pending.close(pending_places);
        self.candidates =
            workers.iter_mut().map(|worker| core::mem::take(&mut worker.candidates)).sum();
        shared.budget.spend(Work::default()).is_continue()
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
        self.transient.trim();
        self.pending.trim();
        for worker in &mut self.workers {
            worker.transient.trim();
            worker.pending.trim();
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
        let BroadPhase { moving, statics, .. } = shared.broad_phase;
        let Self { search, batches, candidates, .. } = self;
        let mut tester =
            Tester::new(shared, batches, Recorder::new(&shared.store.bodies, pairs), candidates);

        search.within(shared.level, moving, range.clone(), &mut |found| {
            tester.add_all([moving, moving], found)
        })?;
        let changed = range.filter(|&place| moving.items()[place].flags().has(Flags::CHANGED));
        search.across(shared.level, (moving, changed), statics, &mut |found| {
            tester.add_all([moving, statics], found)
        })?;
        tester.finish()
    }
}
