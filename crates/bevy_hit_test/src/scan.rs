//! Finds the rows of a table that have changed. In a world at rest, this is much of a step.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::SystemChangeTick;

/// How many rows are passed over at once if none has changed.
const STRIDE: usize = 16;

/// The rows in which any of some columns has changed. A `Changed` filter would do the same, but
/// not a vector at a time.
#[derive(Clone)]
pub(crate) struct ChangedRows<C> {
    columns: C,
    last_run: Tick,
    this_run: Tick,
    next: usize,
}

impl<'a, C: AsRef<[&'a [Tick]]>> ChangedRows<C> {
    /// There must be a column.
    pub fn new(columns: C, ticks: &SystemChangeTick) -> Self {
        Self { columns, last_run: ticks.last_run(), this_run: ticks.this_run(), next: 0 }
    }

    #[inline(always)]
    fn is_new(&self, tick: Tick) -> bool {
        tick.is_newer_than(self.last_run, self.this_run)
    }

    #[inline(always)]
    fn stride_is_calm(&self) -> bool {
        self.columns.as_ref().iter().all(|column| {
            let stride = column.get(self.next..).and_then(<[_]>::first_chunk::<STRIDE>);
            stride.is_some_and(|ticks| {
                !ticks.iter().fold(false, |any, &tick| any | self.is_new(tick))
            })
        })
    }
}

impl<'a, C: AsRef<[&'a [Tick]]>> Iterator for ChangedRows<C> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        loop {
            let row = self.next;
            self.next += 1;
            for column in self.columns.as_ref() {
                if self.is_new(*column.get(row)?) {
                    return Some(row);
                }
            }
            while self.next.is_multiple_of(STRIDE) && self.stride_is_calm() {
                self.next += STRIDE;
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.columns.as_ref()[0].len().saturating_sub(self.next)))
    }
}
