//! Finds every overlapping pair of shapes of which at least one has changed.

use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};
use core::sync::atomic::AtomicU32;

use super::broad_phase::BroadPhase;
use super::budget::{Budget, Work};
use super::findings::{Bins, Link, Runs};
use super::recorder::Recorder;
use super::tester::{Batches, Scene, Tester};
use super::{Pair, Runner};
use crate::index::{Flags, Met, PairSearch, SECTION};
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
    pub fn find(&mut self, scene: Scene, runner: &impl Runner, limit: usize) -> bool {
        let Scene { store, broad_phase, .. } = scene;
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
        let budget = Budget::new(Work::allowed(limit, broad_phase.len()));
        let places = [0, 0].map(AtomicU32::new);

        let [transient, pending] =
            [&mut self.transient, &mut self.pending].map(|runs| runs.open(ranges.len()));
        let jobs = ranges.zip(transient.iter_mut().zip(pending));
        runner.for_each(workers, jobs, |worker, (range, (transient, pending))| {
            // The budget tells of a break.
            if worker
                .search(scene, &budget, range, [&mut transient.pairs, &mut pending.pairs])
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
        budget.spend(Work::default()).is_continue()
    }

    /// What it takes to find the pairs of one space, given as its places in the moving tree. `None`,
    /// early, if that is more than the allowance.
    pub fn measure(&mut self, scene: Scene, places: &[u32], allowance: Work) -> Option<Work> {
        let budget = Budget::new(allowance);
        let worker = &mut scratch_for(&mut self.workers, 1)[0];
        (places.is_empty() || worker.search_space(scene, &budget, places).is_continue())
            .then(|| budget.spent())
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
        scene: Scene,
        budget: &Budget,
        range: Range<usize>,
        pairs: [&mut Vec<Pair>; 2],
    ) -> ControlFlow<()> {
        let BroadPhase { moving, statics, .. } = scene.broad_phase;
        let Self { search, batches, candidates, .. } = self;
        let mut tester = Tester::new(
            scene,
            budget,
            batches,
            Recorder::new(&scene.store.bodies, pairs),
            candidates,
        );

        search.within(scene.level, moving, range.clone(), &mut |found| {
            tester.add_all([moving, moving], found)
        })?;
        let changed = range.filter(|&place| moving.items()[place].flags().has(Flags::CHANGED));
        search.across(scene.level, (moving, changed), statics, &mut |found| {
            tester.add_all([moving, statics], found)
        })?;
        tester.finish()
    }

    /// Slower, but it looks at nothing but these places of the moving tree. What it finds is dropped.
    fn search_space(&mut self, scene: Scene, budget: &Budget, places: &[u32]) -> ControlFlow<()> {
        let BroadPhase { moving, statics, .. } = scene.broad_phase;
        let (mut pairs, mut candidates) = ([Vec::new(), Vec::new()], 0);
        let recorder = Recorder::new(&scene.store.bodies, pairs.each_mut());
        let mut tester = Tester::new(scene, budget, &mut self.batches, recorder, &mut candidates);

        let places = places.iter().map(|&place| place as usize);
        self.search.across(scene.level, (moving, places.clone()), moving, &mut |found| {
            // Each pair is met from both sides.
            let Met { positions: [firsts, seconds], probes } = found;
            let (firsts, seconds): (Vec<u32>, Vec<u32>) =
                firsts.iter().zip(seconds).filter(|(a, b)| a < b).unzip();
            tester.add_all([moving, moving], Met { positions: [&firsts, &seconds], probes })
        })?;
        self.search.across(scene.level, (moving, places), statics, &mut |found| {
            tester.add_all([moving, statics], found)
        })?;
        tester.finish()
    }
}
