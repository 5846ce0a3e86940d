//! Finds every overlapping pair of shapes of which at least one has changed.

pub(super) mod budget;
pub(super) mod findings;
mod recorder;
mod sweep;
pub(super) mod tester;

use alloc::vec::Vec;
use core::mem::take;
use core::ops::{ControlFlow, Range};
use core::ptr;
use core::sync::atomic::AtomicU32;

use fearless_simd::Level;

use super::broad_phase::BroadPhase;
use super::{Pair, Runner};
use crate::bvh::{Flags, Met, PairSearch, SECTION, Tree, When};
use crate::math::buffers::trim;
use crate::runner::{scratch_for, threads_for};
use budget::{Budget, Work};
use findings::{Bins, Link, Runs};
use recorder::Recorder;
use tester::{Batches, Scene, Tally, Tester};

/// A small tree is cut into at least about this many jobs, so that threads can share it.
const FEWEST_JOBS: usize = 8;

/// Fewer shapes than this would leave the vectors of a job half empty.
const SMALLEST_JOB: usize = 256;

/// A swept shape is about as much work as this many others.
const SWEEP_COST: usize = 8;

/// So is a pair that no batch takes, and a job may be so many times smaller where those are the work.
const LONE_TEST_COST: usize = 4;

/// Some neighbouring shapes of one tree.
enum Job {
    Moving(Range<usize>),
    Swept(Range<usize>),
}

#[derive(Debug, Default)]
pub(super) struct Finder {
    /// Pairs that can be reported as they are.
    pub transient: Runs,
    /// Pairs that may not count: a body has several shapes, or a sweep began in an overlap.
    pub pending: Runs,
    workers: Vec<Worker>,
    pub candidates: usize,
    /// How many pairs the last search tested one by one. That tells how to share out the next.
    lone_tests: usize,
}

#[derive(Debug, Default)]
struct Worker {
    search: PairSearch,
    batches: Batches,
    transient: Bins,
    pending: Bins,
    tally: Tally,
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

    /// Takes the shapes that hit something on their way. They may come twice.
    pub fn take_continuous_hits(&mut self) -> impl Iterator<Item = u32> {
        self.workers.iter_mut().flat_map(|worker| worker.tally.continuous_hits.drain(..))
    }

    /// Returns `false`, early, if there are more than `limit` pairs.
    pub fn find(&mut self, scene: Scene, runner: &impl Runner, limit: usize) -> bool {
        let Scene { store, broad_phase, .. } = scene;
        for worker in &mut self.workers {
            worker.transient.clear();
            worker.pending.clear();
        }
        let (moving, swept) = (broad_phase.moving.items().len(), broad_phase.swept.items().len());
        let weight = moving + SWEEP_COST * swept;
        let tests = LONE_TEST_COST * self.lone_tests;
        let finer = (1 + tests / weight.max(1)).min(LONE_TEST_COST);
        let size =
            ((weight / FEWEST_JOBS).clamp(SMALLEST_JOB, SECTION) / finer).next_power_of_two();
        let cut = |len, size| (0..len).step_by(size).map(move |start| start..len.min(start + size));
        let ranges =
            cut(swept, size / SWEEP_COST).map(Job::Swept).chain(cut(moving, size).map(Job::Moving));
        let count = swept.div_ceil(size / SWEEP_COST) + moving.div_ceil(size);
        // A mover also goes down the static tree, level by level.
        let work =
            weight + tests + store.activity.changed_count() * broad_phase.statics.height() / 2;
        let threads = threads_for(runner, work, SECTION).min(count.max(1));
        let workers = scratch_for(&mut self.workers, threads);
        let budget = Budget::new(Work::allowed(limit, broad_phase.len()));
        let places = [0, 0].map(AtomicU32::new);

        let [transient, pending] =
            [&mut self.transient, &mut self.pending].map(|runs| runs.open(count));
        let jobs = ranges.zip(transient.iter_mut().zip(pending));
        runner.for_each(workers, jobs, |worker, (job, (transient, pending))| {
            // The budget tells of a break.
            if worker
                .search(scene, &budget, job, [&mut transient.pairs, &mut pending.pairs])
                .is_continue()
            {
                worker.transient.add(transient, &places[0]);
                worker.pending.add(pending, &places[1]);
            }
        });
        let [transient_places, pending_places] = places.map(AtomicU32::into_inner);
        self.transient.close(transient_places);
        self.pending.close(pending_places);
        self.candidates = workers.iter_mut().map(|worker| take(&mut worker.tally.candidates)).sum();
        self.lone_tests = workers.iter_mut().map(|worker| take(&mut worker.tally.lone_tests)).sum();
        budget.spend(Work::default()).is_continue()
    }

    /// What it takes to find the pairs of one space, given as its places in the moving and the
    /// swept tree. `None`, early, if that is more than the allowance.
    pub fn measure(
        &mut self,
        scene: Scene,
        places: &[Vec<u32>; 2],
        allowance: Work,
    ) -> Option<Work> {
        let budget = Budget::new(allowance);
        let worker = &mut scratch_for(&mut self.workers, 1)[0];
        (places.iter().all(Vec::is_empty)
            || worker.search_space(scene, &budget, places).is_continue())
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
            trim(&mut worker.tally.continuous_hits);
        }
    }
}

impl Worker {
    fn search(
        &mut self,
        scene: Scene,
        budget: &Budget,
        job: Job,
        pairs: [&mut Vec<Pair>; 2],
    ) -> ControlFlow<()> {
        let BroadPhase { moving, swept, statics, .. } = scene.broad_phase;
        let recorder = Recorder::new(&scene.store.bodies, pairs);
        let tester = Tester::new(scene, budget, &mut self.batches, recorder, &mut self.tally);
        let mut search = Candidates { scene, lists: &mut self.search, tester };
        let (tree, range) = match job {
            Job::Moving(range) => (moving, range),
            Job::Swept(range) => {
                search.across(swept, range.clone(), moving)?;
                (swept, range)
            }
        };
        search.within(tree, range.clone())?;
        let changed = range.filter(|&place| tree.items()[place].flags().has(Flags::CHANGED));
        search.across(tree, changed, statics)?;
        search.tester.finish()
    }

    /// Slower, but it looks at nothing but these places. What it finds is dropped.
    fn search_space(
        &mut self,
        scene: Scene,
        budget: &Budget,
        places: &[Vec<u32>; 2],
    ) -> ControlFlow<()> {
        let BroadPhase { moving, swept, statics, .. } = scene.broad_phase;
        let (mut pairs, mut tally) = ([Vec::new(), Vec::new()], Tally::default());
        let recorder = Recorder::new(&scene.store.bodies, pairs.each_mut());
        let tester = Tester::new(scene, budget, &mut self.batches, recorder, &mut tally);
        let mut search = Candidates { scene, lists: &mut self.search, tester };

        let places = places.each_ref().map(|places| places.iter().map(|&place| place as usize));
        search.across(swept, places[1].clone(), moving)?;
        for (tree, places) in [moving, swept].into_iter().zip(places) {
            search.among(tree, places.clone())?;
            search.across(tree, places, statics)?;
        }
        search.tester.finish()
    }
}

/// Passes what the trees find on to the tester.
struct Candidates<'a> {
    scene: Scene<'a>,
    lists: &'a mut PairSearch,
    tester: Tester<'a>,
}

impl<'a> Candidates<'a> {
    fn within(&mut self, tree: &'a Tree, range: Range<usize>) -> ControlFlow<()> {
        let how = self.how([tree, tree]);
        self.lists.within(how, tree, range, &mut |met| self.tester.add_all([tree, tree], met))
    }

    fn across(
        &mut self,
        tree: &'a Tree,
        places: impl Iterator<Item = usize>,
        other: &'a Tree,
    ) -> ControlFlow<()> {
        let (how, trees) = (self.how([tree, other]), [tree, other]);
        self.lists.across(how, (tree, places), other, &mut |met| self.tester.add_all(trees, met))
    }

    /// For places whose shapes meet no others of that tree.
    fn among(&mut self, tree: &'a Tree, places: impl Iterator<Item = usize>) -> ControlFlow<()> {
        self.lists.across(self.how([tree, tree]), (tree, places), tree, &mut |met| {
            // Each pair is met from both sides.
            let Met { positions: [firsts, seconds], probes } = met;
            let (firsts, seconds): (Vec<u32>, Vec<u32>) =
                firsts.iter().zip(seconds).filter(|(a, b)| a < b).unzip();
            self.tester.add_all([tree, tree], Met { positions: [&firsts, &seconds], probes })
        })
    }

    fn how(&self, [tree, other]: [&Tree; 2]) -> (Level, When) {
        let BroadPhase { swept, statics, has_swept_statics, .. } = self.scene.broad_phase;
        let may_sweep = ptr::eq(tree, swept) || *has_swept_statics && ptr::eq(other, statics);
        (self.scene.level, if may_sweep { When::InMotion } else { When::Now })
    }
}
