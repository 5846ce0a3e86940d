//! Tests candidate pairs a batch at a time: first their boxes, and then what is in them.

use alloc::vec::Vec;
use core::mem::take;
use core::ops::ControlFlow;

use fearless_simd::Level;

use super::budget::{Budget, Work};
use super::recorder::Recorder;
use super::sweep::swept_contact;
use crate::bvh::{Flags, Item, Met, Tree};
use crate::math::bits::set_bits;
use crate::query::{Batch, CapsuleBatch, Choice, FewCircles, Settled, Test};
use crate::world::broad_phase::BroadPhase;
use crate::world::motion::PairMotions;
use crate::world::store::Store;

/// How many candidates are tested in one go.
const BATCH: usize = 64;

/// What a search reads.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub store: &'a Store,
    pub broad_phase: &'a BroadPhase,
    pub level: Level,
}

/// One thread's room for the kernels that test a pair in each vector lane.
#[derive(Debug, Default)]
pub(crate) struct Batches {
    boxes: Batch<BATCH>,
    capsules: CapsuleBatch<BATCH>,
}

/// What one thread has come across, besides pairs.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub candidates: usize,
    pub lone_tests: usize,
    /// The shapes that hit something on their way. Their pairs must be tested again, even if they
    /// now stand still.
    pub continuous_hits: Vec<u32>,
}

/// Collects candidates until there are enough to fill the vectors.
pub(crate) struct Tester<'a> {
    scene: Scene<'a>,
    budget: &'a Budget,
    batches: &'a mut Batches,
    waiting: [[&'a Item; 2]; BATCH],
    len: usize,
    /// Those of each waiting pair's first shape, and of its second.
    flags: [[Flags; BATCH]; 2],
    recorder: Recorder<'a>,
    tally: &'a mut Tally,
}

impl<'a> Tester<'a> {
    pub fn new(
        scene: Scene<'a>,
        budget: &'a Budget,
        batches: &'a mut Batches,
        recorder: Recorder<'a>,
        tally: &'a mut Tally,
    ) -> Self {
        let any = &scene.store.colliders.items()[0];
        Self {
            scene,
            budget,
            batches,
            waiting: [[any; 2]; BATCH],
            len: 0,
            flags: [[Flags::NONE; BATCH]; 2],
            recorder,
            tally,
        }
    }

    /// Tests what still waits.
    pub fn finish(mut self) -> ControlFlow<()> {
        self.test_waiting();
        self.budget.spend(Work { pairs: self.recorder.take_count(), ..Work::default() })
    }

    pub fn add_all(&mut self, trees: [&'a Tree; 2], met: Met) -> ControlFlow<()> {
        let Met { positions: [firsts, seconds], probes } = met;
        let (store, has_orders) = (self.scene.store, self.scene.store.has_orders());
        for (&first, &second) in firsts.iter().zip(seconds) {
            let (a, b) = (&trees[0].items()[first as usize], &trees[1].items()[second as usize]);
            // In order, so that the contact does not depend on the trees.
            let is_in_order =
                if has_orders { store.rank(a.id()) < store.rank(b.id()) } else { a.id() < b.id() };
            self.add(core::hint::select_unpredictable(is_in_order, [a, b], [b, a]));
        }
        let pairs = self.recorder.take_count();
        self.budget.spend(Work { pairs, candidates: firsts.len(), probes })
    }

    #[inline(always)]
    fn add(&mut self, [a, b]: [&'a Item; 2]) {
        let flags = a.flags() | b.flags();
        if flags.without(Flags::COMPILED | Flags::DISC) != Flags::CHANGED {
            let Store { bodies, motions, colliders, .. } = self.scene.store;
            if !flags.has(Flags::CHANGED)
                || flags.has(Flags::PART) && bodies.are_related(a.id(), b.id())
            {
                return;
            }
            if flags.has(Flags::SWEPT)
                && let Some(motions) = motions.of_pair([a.id(), b.id()], colliders)
            {
                return self.test_swept([a, b], &motions);
            }
        }
        // The boxes of compiled shapes only rule pairs out, so the benefit of the doubt goes the other way.
        let tolerance = a.obb.tolerance + b.obb.tolerance;
        let tolerance = if flags.has(Flags::COMPILED) { -tolerance } else { tolerance };
        let lane = self.len % BATCH;
        (self.flags[0][lane], self.flags[1][lane]) = (a.flags(), b.flags());
        self.batches.boxes.set(lane, &a.obb.quad, &b.obb.quad, tolerance);
        self.waiting[lane] = [a, b];
        self.len = lane + 1;
        if self.len == BATCH {
            self.test_waiting();
        }
    }

    #[inline(never)]
    fn test_swept(&mut self, items: [&Item; 2], motions: &PairMotions) {
        self.tally.candidates += 1;
        let contact = swept_contact(self.scene.store, self.scene.broad_phase, items, motions);
        if contact.is_some() {
            let rests = motions.each[0].is_none()
                && self.scene.store.motions.routes.of(items[0].id()).is_none();
            self.tally.continuous_hits.push(items[usize::from(rests)].id());
        }
        self.recorder.record(items, contact);
    }

    fn test_waiting(&mut self) {
        let len = take(&mut self.len);
        self.tally.candidates += len;
        let all = u64::MAX.unbounded_shr(64 - len as u32);
        let with =
            |flag: Flags| [flag.among(&self.flags[0]) & all, flag.among(&self.flags[1]) & all];
        let compiled @ [first, second] = with(Flags::COMPILED);
        let mut open = all;
        if first | second != 0 {
            open &= !self.test_discs(with(Flags::DISC), compiled);
        }
        let compiled = first | second;
        let hits = self.batches.boxes.test(self.scene.level, open, !compiled);
        self.record_boxes(hits & !compiled);
        if hits & compiled != 0 {
            self.test_compiled(hits & compiled);
        }
    }

    /// Tests the pairs that their boxes tell all about, and returns those that it has settled.
    fn test_discs(&mut self, discs: [u64; 2], compiled: [u64; 2]) -> u64 {
        let others = compiled[0] & !discs[0] | compiled[1] & !discs[1];
        let Settled { hits, all } =
            self.batches.boxes.test_discs(self.scene.level, discs.map(|it| it & !others));
        self.recorder.make_room(hits.count_ones() as usize);
        for lane in set_bits(hits) {
            let contact = self.batches.boxes.disc_contact(lane, discs);
            self.recorder.record(self.waiting[lane], Some(contact));
        }
        all
    }

    #[inline(always)]
    fn record_boxes(&mut self, hits: u64) {
        self.recorder.make_room(hits.count_ones() as usize);
        for lane in set_bits(hits) {
            self.recorder.record(self.waiting[lane], Some(self.batches.boxes.contact(lane)));
        }
    }

    fn test_compiled(&mut self, lanes: u64) {
        let colliders = &self.scene.store.colliders;
        // Their records are scattered in memory. Fetching all first lets the waits overlap.
        let mut ids = [[0; 2]; BATCH];
        for (ids, lane) in ids.iter_mut().zip(set_bits(lanes)) {
            *ids = self.waiting[lane].map(Item::id);
        }
        colliders.warm(ids[..lanes.count_ones() as usize].as_flattened());
        let (mut circles, mut round, mut capsules) = ([None; BATCH], 0, 0);
        for lane in set_bits(lanes) {
            let [a, b] = self.waiting[lane];
            let (mine, yours) = (colliders.placed(a), colliders.placed(b));
            match Test::by_contents(&mine, &yours) {
                Test::Circles(both) => (circles[lane], round) = (Some(both), round | 1 << lane),
                Test::Capsules(both) => {
                    self.batches.capsules.push(&both);
                    capsules |= 1 << lane;
                }
                test => self.recorder.record([a, b], test.contact(&mine, &yours, self.scene.level)),
            }
        }
        self.tally.lone_tests += (lanes & !capsules).count_ones() as usize;
        self.batches.capsules.test(self.scene.level);
        for (index, lane) in set_bits(capsules).enumerate() {
            let [a, b] = self.waiting[lane];
            let tolerance = a.obb.tolerance + b.obb.tolerance;
            let contact = self
                .batches
                .capsules
                .contact(index, tolerance, || [a, b].map(|it| colliders.placed(it)));
            self.recorder.record([a, b], contact);
        }
        self.test_circles(&circles, round);
    }

    #[inline(always)]
    fn test_circles(&mut self, circles: &[Option<[FewCircles; 2]>; BATCH], round: u64) {
        let (mut choices, mut close) = ([Choice::default(); BATCH], 0);
        for lane in set_bits(round) {
            let ([a, b], Some([mine, yours])) = (self.waiting[lane], &circles[lane]) else {
                continue;
            };
            choices[lane] = mine.deepest_pair(yours, self.scene.level);
            close |=
                u64::from(choices[lane].may_overlap(a.obb.tolerance + b.obb.tolerance)) << lane;
        }
        for lane in set_bits(close) {
            let ([a, b], Some([mine, yours])) = (self.waiting[lane], &circles[lane]) else {
                continue;
            };
            self.recorder.record(
                [a, b],
                mine.contact(yours, choices[lane], a.obb.tolerance + b.obb.tolerance),
            );
        }
    }
}
