//! Gives each candidate pair the exact test that suits it, and writes down those that overlap.

use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::Level;

use super::motion::Motion;
use super::store::{Store, flag};
use super::tiers::Tiers;
use super::ways::PairWays;
use super::{Detector, Pair};
use crate::Contact;
use crate::buffers::make_room;
use crate::index::{Item, Met, Tree};
use crate::narrow::Choice;
use crate::narrow::quad_quad::Batch;

/// How many candidates are tested in one go.
pub(super) const BATCH: usize = 64;

/// Shapes that crowd without hitting, such as true points, make no pairs but as much work. So a
/// step also ends after this many candidates for each pair that it may find, or by default may.
const CANDIDATES_PER_PAIR: usize = 16;

/// Shapes that crowd in layers that never pair make no candidates, and only the search is work. So
/// a step also ends after this many probes of the tree for each such pair, and for each shape.
const PROBES_PER_PAIR: usize = 8;
const PROBES_PER_SHAPE: usize = 64;

/// What all threads of a search have in common.
pub(super) struct Shared<'a> {
    pub store: &'a Store,
    pub tiers: &'a Tiers,
    pub level: Level,
    pub limit: usize,
    pub found: AtomicUsize,
    pub seen: AtomicUsize,
    pub probes: AtomicUsize,
}

impl Shared<'_> {
    /// Adds to the counts of all threads, and breaks once one is too high.
    pub fn count(&self, pairs: usize, candidates: usize, probes: usize) -> ControlFlow<()> {
        let effort = self.limit.max(Detector::DEFAULT_PAIR_LIMIT);
        let most_probes = (effort * PROBES_PER_PAIR)
            .saturating_add(self.tiers.len().saturating_mul(PROBES_PER_SHAPE));
        let exceeds =
            |count: &AtomicUsize, more, most| count.fetch_add(more, Relaxed) + more > most;
        if exceeds(&self.found, pairs, self.limit)
            | exceeds(&self.seen, candidates, effort * CANDIDATES_PER_PAIR)
            | exceeds(&self.probes, probes, most_probes)
        {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// Collects candidates until there are enough to fill the vectors.
pub(super) struct Tester<'a> {
    shared: &'a Shared<'a>,
    batch: &'a mut Batch<BATCH>,
    waiting: [[&'a Item; 2]; BATCH],
    len: usize,
    /// A bit for each waiting pair that has points.
    with_points: u64,
    fresh: &'a mut Vec<Pair>,
    contested: &'a mut Vec<Pair>,
    /// How many of the pairs are in the shared count.
    counted: usize,
    candidates: &'a mut usize,
}

impl<'a> Tester<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        batch: &'a mut Batch<BATCH>,
        [fresh, contested]: [&'a mut Vec<Pair>; 2],
        candidates: &'a mut usize,
    ) -> Self {
        let any = &shared.tiers.lively.items()[0];
        let waiting = [[any; 2]; BATCH];
        Self {
            shared,
            batch,
            waiting,
            len: 0,
            with_points: 0,
            fresh,
            contested,
            counted: 0,
            candidates,
        }
    }

    /// Tests what still waits.
    pub fn finish(mut self) -> ControlFlow<()> {
        self.test_waiting();
        self.count(0, 0)
    }

    pub fn add_all(
        &mut self,
        trees: [&'a Tree; 2],
        Met { positions: [firsts, seconds], probes }: Met,
    ) -> ControlFlow<()> {
        for (&first, &second) in firsts.iter().zip(seconds) {
            let (a, b) = (&trees[0].items()[first as usize], &trees[1].items()[second as usize]);
            // By id, so that the contact does not depend on the trees.
            self.add(core::hint::select_unpredictable(a.id() < b.id(), [a, b], [b, a]));
        }
        self.count(firsts.len(), probes)
    }

    #[inline]
    fn add(&mut self, [a, b]: [&'a Item; 2]) {
        let flags = a.flags() | b.flags();
        let mut tolerance = a.hull.noise + b.hull.noise;
        let plain_and_changed = flags == flag::CHANGED;
        if !plain_and_changed {
            let store = self.shared.store;
            if flags & flag::CHANGED == 0
                || flags & flag::PART != 0 && store.body(a.id()) == store.body(b.id())
            {
                return;
            }
            if flags & flag::SWEPT != 0
                && let Some(ways) = store.ways.of_pair([a, b])
            {
                *self.candidates += 1;
                return self.record([a, b], sweep(store, [a, b], &ways));
            }
            if flags & flag::POINTS != 0 {
                // Hulls only rule pairs out, so the benefit of the doubt goes the other way.
                tolerance = -tolerance;
                self.with_points |= 1 << (self.len % BATCH);
            }
        }
        let lane = self.len % BATCH;
        self.batch.set(lane, &a.hull.quad, &b.hull.quad, tolerance);
        self.waiting[lane] = [a, b];
        self.len = lane + 1;
        if self.len == BATCH {
            self.test_waiting();
        }
    }

    fn test_waiting(&mut self) {
        let len = core::mem::take(&mut self.len);
        *self.candidates += len;
        let with_points = core::mem::take(&mut self.with_points);
        let hits = self.batch.test(self.shared.level, len, !with_points);
        make_room(self.fresh, self.fresh.len() + hits.count_ones() as usize);
        for lane in set_bits(hits & !with_points) {
            self.record(self.waiting[lane], Some(self.batch.contact(lane)));
        }

        if hits & with_points != 0 {
            self.test_points(hits & with_points);
        }
    }

    fn test_points(&mut self, lanes: u64) {
        let store = self.shared.store;
        // Their details are scattered in memory. Fetching all first lets the waits overlap.
        let mut ids = [[0; 2]; BATCH];
        for (ids, lane) in ids.iter_mut().zip(set_bits(lanes)) {
            *ids = self.waiting[lane].map(Item::id);
        }
        store.details.warm(ids[..lanes.count_ones() as usize].as_flattened());
        let mut circles = [None; BATCH];
        for lane in set_bits(lanes) {
            let [a, b] = self.waiting[lane];
            circles[lane] = store.few_circles(a).zip(store.few_circles(b));
        }
        let (mut choices, mut close) = ([Choice::default(); BATCH], 0);
        for lane in set_bits(lanes) {
            let [a, b] = self.waiting[lane];
            if let Some((mine, yours)) = &circles[lane] {
                choices[lane] = mine.deepest_pair(yours);
                close |= u64::from(choices[lane].may_overlap(a.hull.noise + b.hull.noise)) << lane;
            } else {
                self.record([a, b], store.solid(a).contact(&store.solid(b)));
            }
        }
        for lane in set_bits(close) {
            let ([a, b], Some((mine, yours))) = (self.waiting[lane], &circles[lane]) else {
                continue;
            };
            self.record([a, b], mine.contact(yours, choices[lane], a.hull.noise + b.hull.noise));
        }
    }

    #[inline(always)]
    fn record(&mut self, [a, b]: [&Item; 2], contact: Option<Contact>) {
        let Some(contact) = contact else { return };
        let shapes = [a.id(), b.id()];
        let store = self.shared.store;
        if contact.time_of_impact > 0.0 && store.are_whole_bodies(shapes) {
            return self.fresh.push(Pair { bodies: shapes, shapes, contact });
        }
        let [first, second] = shapes.map(|shape| store.body(shape));
        self.contested.push(if first < second {
            Pair { bodies: [first, second], shapes, contact }
        } else {
            Pair { bodies: [second, first], shapes: [b.id(), a.id()], contact: contact.flipped() }
        });
    }

    fn count(&mut self, candidates: usize, probes: usize) -> ControlFlow<()> {
        let found = self.fresh.len() + self.contested.len();
        self.shared.count(found - core::mem::replace(&mut self.counted, found), candidates, probes)
    }
}

#[inline]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % BATCH);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The first touch on the way. Shapes that overlapped from the start are judged by where they end,
/// and if they have parted by then, the contact is that at time 0.
fn sweep(store: &Store, items: [&Item; 2], ways: &PairWays) -> Option<Contact> {
    let [path_a, path_b] =
        ways.motions.map(|way| way.as_ref().map(Motion::path).unwrap_or_default());
    let [a, b] = items.map(|item| store.solid(item));
    let touch = a.first_touch(&path_a, &b, &path_b);
    let touch = touch.map(|it| ways.carrier.map_or(it, |carrier| carrier.path().carry_contact(it)));
    match touch {
        Some(touch) if touch.time_of_impact > 0.0 => Some(touch),
        _ => a.contact(&b).or(touch),
    }
}
