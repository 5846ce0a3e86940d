//! Ends a search that would take too much memory or time.

use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most overlapping pairs of shapes that a step accepts, unless told otherwise.
pub(crate) const DEFAULT_PAIR_LIMIT: usize = 2_000_000;

/// Shapes that crowd without hitting, such as true points, make no pairs but as much work. So a
/// step also ends after this many candidates for each pair that it may find, or by default may.
const CANDIDATES_PER_PAIR: usize = 16;

/// Shapes that crowd in layers that never pair make no candidates, and only the search is work. So
/// a step also ends after this many probes of the tree for each such pair, and for each shape.
const PROBES_PER_PAIR: usize = 8;
const PROBES_PER_SHAPE: usize = 64;

#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub pairs: usize,
    pub candidates: usize,
    pub probes: usize,
}

impl Work {
    /// The most that a step may do.
    pub fn allowed(pair_limit: usize, shapes: usize) -> Self {
        let effort = pair_limit.max(DEFAULT_PAIR_LIMIT);
        let probes =
            (effort * PROBES_PER_PAIR).saturating_add(shapes.saturating_mul(PROBES_PER_SHAPE));
        Self { pairs: pair_limit, candidates: effort * CANDIDATES_PER_PAIR, probes }
    }

    pub fn divided(self, shares: usize) -> Self {
        let Self { pairs, candidates, probes } = self;
        Self { pairs: pairs / shares, candidates: candidates / shares, probes: probes / shares }
    }

    /// `spent` must be no more than this.
    pub fn less(self, spent: Self) -> Self {
        Self {
            pairs: self.pairs - spent.pairs,
            candidates: self.candidates - spent.candidates,
            probes: self.probes - spent.probes,
        }
    }
}

/// Shared by all threads of a search.
pub(crate) struct Budget {
    most: Work,
    spent: [AtomicUsize; 3],
}

impl Budget {
    pub fn new(most: Work) -> Self {
        Self { most, spent: Default::default() }
    }

    pub fn spent(&self) -> Work {
        let [pairs, candidates, probes] = self.spent.each_ref().map(|it| it.load(Relaxed));
        Work { pairs, candidates, probes }
    }

    /// Breaks once any kind of work is more than it allows.
    pub fn spend(&self, work: Work) -> ControlFlow<()> {
        let exceeds =
            |kind: usize, more, most| self.spent[kind].fetch_add(more, Relaxed) + more > most;
        let is_spent = exceeds(0, work.pairs, self.most.pairs)
            | exceeds(1, work.candidates, self.most.candidates)
            | exceeds(2, work.probes, self.most.probes);
        if is_spent { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
