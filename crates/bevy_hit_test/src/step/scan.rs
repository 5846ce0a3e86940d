//! Finds the rows of a table that have changed. In a world at rest, this is much of a step.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::SystemChangeTick;

/// How many rows are passed over at once if none has changed.
const STRIDE: usize = 16;

/// The rows in which either of two columns has changed. A `Changed` filter would do the same, but
/// not a vector at a time.
#[derive(Clone)]
pub(super) struct ChangedRows<'a> {
    columns: [&'a [Tick]; 2],
    last_run: Tick,
    this_run: Tick,
    next: usize,
}

impl<'a> ChangedRows<'a> {
    pub fn new(columns: [&'a [Tick]; 2], ticks: &SystemChangeTick) -> Self {
        Self { columns, last_run: ticks.last_run(), this_run: ticks.this_run(), next: 0 }
    }

    #[inline(always)]
    fn is_new(&self, tick: Tick) -> bool {
        tick.is_newer_than(self.last_run, self.this_run)
    }

    #[inline(always)]
    fn stride_is_calm(&self) -> bool {
        self.columns.iter().all(|column| {
            let stride = column.get(self.next..).and_then(<[_]>::first_chunk::<STRIDE>);
            stride.is_some_and(|ticks| {
                !ticks.iter().fold(false, |any, &tick| any | self.is_new(tick))
            })
        })
    }
}

impl Iterator for ChangedRows<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        loop {
            let row = self.next;
            self.next += 1;
            if self.is_new(*self.columns[0].get(row)?) || self.is_new(*self.columns[1].get(row)?) {
                return Some(row);
            }
            while self.next.is_multiple_of(STRIDE) && self.stride_is_calm() {
                self.next += STRIDE;
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.columns[0].len().saturating_sub(self.next)))
    }
}
