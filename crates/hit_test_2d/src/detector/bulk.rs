//! Places many shapes at once. Each thread owns a range of ids, and picks its own from all rows.

use alloc::vec::Vec;

use super::details::Detail;
use super::motion::Motion;
use super::runner::{scratch_for, threads_for};
use super::store::{Store, flag::*};
use super::{Placement, Runner};
use crate::buffers::Column;
use crate::index::Item;
use crate::shape::Hull;
use crate::{Invalid, Quad, Shape};

/// How many shapes one thread can place in the time it takes to wake another.
const SHAPES_PER_THREAD: usize = 4096;

/// Every thread reads every id, so more than this would gain little.
const MOST_THREADS: usize = 4;

/// How many ids are looked at to give each thread an equal part.
const SAMPLES: usize = 63;

/// How much room a list of rows keeps between calls.
const ROWS_KEPT: usize = 8192;

#[derive(Debug, Default)]
pub(super) struct Bulk {
    /// How many shapes changed in the last step.
    pub expected: usize,
    outcomes: Vec<Outcome>,
}

#[derive(Debug, Default)]
struct Outcome {
    changed_count: usize,
    /// The rows and ids that need more than a new hull.
    left_over: Vec<(usize, u32)>,
}

impl Bulk {
    #[inline(always)]
    pub fn place(
        &mut self,
        store: &mut Store,
        runner: &impl Runner,
        rows: impl Iterator<Item = (usize, u32)> + Clone + Sync,
        placement: impl Fn(usize) -> Placement + Sync,
        mut refused: impl FnMut(usize, Invalid),
    ) {
        let mut place_alone = |store: &mut Store, (row, id)| {
            store.place(id, &placement(row)).unwrap_or_else(|fault| refused(row, fault));
        };
        if store.follows_moves() {
            return rows.for_each(|row| place_alone(store, row));
        }
        let most = store.lively.len().min(rows.size_hint().1.unwrap_or(usize::MAX));
        let threads =
            threads_for(runner, self.expected.min(most), SHAPES_PER_THREAD).min(MOST_THREADS);
        let outcomes = scratch_for(&mut self.outcomes, threads);
        let jobs = Share::split(store, threads).zip(outcomes.iter_mut());
        runner.for_each(&mut [(); MOST_THREADS][..threads], jobs, |(), (mut share, outcome)| {
            for (row, id) in rows.clone() {
                if share.owns(id) && !share.place(id, || placement(row)) {
                    outcome.left_over.push((row, id));
                }
            }
            outcome.changed_count = share.changed_count;
        });

        store.changed_count += outcomes.iter().map(|outcome| outcome.changed_count).sum::<usize>();
        let [Outcome { left_over, .. }, others @ ..] = outcomes else { return };
        others.iter_mut().for_each(|other| left_over.append(&mut other.left_over));
        // In the rows' order, so that the result does not depend on the threads.
        left_over.sort_unstable();
        left_over.drain(..).for_each(|row| place_alone(store, row));
        outcomes.iter_mut().for_each(|outcome| outcome.left_over.shrink_to(ROWS_KEPT));
    }
}

/// The ids from `first` to `last`. Each slice starts at `first`, and may end early.
struct Share<'a> {
    first: u32,
    last: u32,
    hulls: &'a mut [Item],
    states: &'a mut [u16],
    details: &'a mut [Detail],
    quads: &'a Column<Quad>,
    changed_count: usize,
}

impl Share<'_> {
    fn split(store: &mut Store, count: usize) -> impl Iterator<Item = Share<'_>> {
        let mut samples = [0; SAMPLES];
        if count > 1 {
            samples = core::array::from_fn(|i| store.lively[i * store.lively.len() / SAMPLES]);
            samples.sort_unstable();
        }
        let (mut details, quads) = store.details.split();
        let (mut hulls, mut states, mut next) = (&mut store.hulls[..], &mut store.states[..], 0);
        (1..=count).map(move |nth| {
            let (first, last) = (next, *samples.get(nth * SAMPLES / count).unwrap_or(&u32::MAX));
            let len = ((last - first) as usize).saturating_add(1);
            next = last.saturating_add(1);
            let (hulls, states) = (take(&mut hulls, len), take(&mut states, len));
            let details = take(&mut details, len);
            Share { first, last, hulls, states, details, quads, changed_count: 0 }
        })
    }

    #[inline(always)]
    fn owns(&self, id: u32) -> bool {
        id.wrapping_sub(self.first) <= self.last - self.first
    }

    /// Does what [`Store::place`] would for a shape that keeps moving, and otherwise nothing.
    #[inline(always)]
    fn place(&mut self, id: u32, placement: impl Fn() -> Placement) -> bool {
        let index = (id - self.first) as usize;
        let Some((state, item)) = self.states.get_mut(index).zip(self.hulls.get_mut(index)) else {
            return false;
        };
        if *state & (PRESENT | MOVER) != PRESENT | MOVER {
            return false;
        }
        let Placement { quad, transform, lineage, .. } = placement();
        let detail = if *state & DETAILED != 0 { self.details.get_mut(index) } else { None };
        let local = match detail.as_ref().map(|detail| detail.points()) {
            None => quad.filter(Motion::shows_frame),
            Some(None) => quad,
            Some(_) if self.quads.get(id) != quad.as_ref() => None,
            Some(points) => Shape::new(quad, points).local_hull(),
        };
        let hull = local.map(|local| Hull::new(local, transform, lineage));
        let Some(hull) = hull.filter(Hull::is_valid) else { return false };
        let points_move = detail.is_some_and(|detail| detail.replace_transform(transform));
        if item.hull.replace(hull) | points_move {
            self.changed_count += usize::from(*state & CHANGED == 0);
            *state |= CHANGED;
        }
        true
    }
}

/// Splits off the first `len` elements, or as many as there are.
fn take<'a, T>(slice: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    slice.split_off_mut(..len.min(slice.len())).unwrap_or_default()
}
