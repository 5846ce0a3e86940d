//! Places many shapes at once. Each thread owns a range of ids, and picks its own from all rows.

use alloc::vec::Vec;

use super::colliders::activity::{Marks, State};
use super::colliders::rows::Rows;
use super::motion::previous::PreviousRows;
use super::store::Store;
use super::{Placement, Runner};
use crate::Invalid;
use crate::math::buffers::take;
use crate::runner::{scratch_for, threads_for};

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
    marks: Marks,
    /// The rows that need more than a new box.
    left_over: Vec<(usize, Option<u32>)>,
}

impl Bulk {
    /// `refused` hears of each invalid row with its fault, and of each without an id.
    #[inline(always)]
    pub fn place(
        &mut self,
        store: &mut Store,
        runner: &impl Runner,
        rows: impl Iterator<Item = (usize, Option<u32>)> + Clone + Sync,
        placement: impl Fn(usize) -> Placement + Sync,
        mut refused: impl FnMut(usize, Option<Invalid>),
    ) {
        let mut place_alone = |store: &mut Store, (row, id)| match id {
            Some(id) => {
                store.place(id, &placement(row)).unwrap_or_else(|it| refused(row, Some(it)))
            }
            None => refused(row, None),
        };
        store.has_unnoted_moves = true;
        let most = store.activity.moving().len().min(rows.size_hint().1.unwrap_or(usize::MAX));
        let threads =
            threads_for(runner, self.expected.min(most), SHAPES_PER_THREAD).min(MOST_THREADS);
        let outcomes = scratch_for(&mut self.outcomes, threads);
        let (are_followed, has_walls) =
            (store.motions.are_followed(), store.motions.formers.walls != 0);
        let previous =
            if are_followed { store.motions.previous.rows() } else { PreviousRows::default() };
        store.activity.mark_many(|states, moving| {
            let shares = Share::split(store.colliders.rows(), previous, states, moving, threads);
            let jobs = shares.map(|share| Share { has_walls, ..share }).zip(outcomes.iter_mut());
            runner.for_each(&mut [(); MOST_THREADS][..threads], jobs, |(), (share, outcome)| {
                if are_followed {
                    share.place_all::<true>(rows.clone(), &placement, outcome);
                } else {
                    share.place_all::<false>(rows.clone(), &placement, outcome);
                }
            });
            outcomes.iter().map(|outcome| outcome.marks)
        });
        store.motions.previous.are_in_use |= are_followed && outcomes.iter().any(|it| it.marks.any);

        let [Outcome { left_over, .. }, others @ ..] = outcomes else { return };
        others.iter_mut().for_each(|other| left_over.append(&mut other.left_over));
        // In the rows' order, so that the result does not depend on the threads.
        left_over.sort_unstable();
        left_over.drain(..).for_each(|row| place_alone(store, row));
        outcomes.iter_mut().for_each(|outcome| outcome.left_over.shrink_to(ROWS_KEPT));
    }
}

/// The ids from `first` to `last`.
struct Share<'a> {
    first: u32,
    last: u32,
    rows: Rows<'a>,
    previous: PreviousRows<'a>,
    states: &'a mut [State],
    marks: Marks,
    /// If so, what a shape was before it is resized may have to be kept.
    has_walls: bool,
}

impl<'a> Share<'a> {
    fn split(
        mut rows: Rows<'a>,
        mut previous: PreviousRows<'a>,
        mut states: &'a mut [State],
        moving: &[u32],
        count: usize,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let mut samples = [0; SAMPLES];
        if count > 1 {
            samples = core::array::from_fn(|i| moving[i * moving.len() / SAMPLES]);
            samples.sort_unstable();
        }
        let mut next = 0;
        (1..=count).map(move |nth| {
            let (first, last) = (next, *samples.get(nth * SAMPLES / count).unwrap_or(&u32::MAX));
            let len = ((last - first) as usize).saturating_add(1);
            next = last.saturating_add(1);
            Self {
                first,
                last,
                rows: rows.take(len),
                previous: previous.take(len),
                states: take(&mut states, len),
                marks: Marks::default(),
                has_walls: false,
            }
        })
    }

    #[inline(always)]
    fn owns(&self, id: u32) -> bool {
        id.wrapping_sub(self.first) <= self.last - self.first
    }

    #[inline(always)]
    fn place_all<const FOLLOWED: bool>(
        mut self,
        rows: impl Iterator<Item = (usize, Option<u32>)>,
        placement: &impl Fn(usize) -> Placement,
        outcome: &mut Outcome,
    ) {
        for (row, id) in rows {
            let is_left_over = match id {
                Some(id) => self.owns(id) && self.place::<FOLLOWED>(id, row, placement).is_none(),
                None => self.owns(0),
            };
            if is_left_over {
                outcome.left_over.push((row, id));
            }
        }
        outcome.marks = self.marks;
    }

    /// Does what [`Store::place`] would for the first move of a shape that keeps moving, and
    /// otherwise nothing.
    #[inline(always)]
    fn place<const FOLLOWED: bool>(
        &mut self,
        id: u32,
        row: usize,
        placement: &impl Fn(usize) -> Placement,
    ) -> Option<()> {
        let index = (id - self.first) as usize;
        let state = self.states.get_mut(index).filter(|state| state.keeps_moving())?;
        if FOLLOWED && !self.previous.is_blank(index) {
            return None;
        }
        let placement = placement(row);
        if FOLLOWED && self.has_walls && self.rows.is_deformed_by(id, &placement) {
            return None;
        }
        if let Some(poses) = self.rows.place(id, &placement)? {
            self.marks.mark(state);
            if FOLLOWED {
                self.previous.jot_down(index, self.rows.item(index), poses, placement.pivot);
            }
        }
        Some(())
    }
}
