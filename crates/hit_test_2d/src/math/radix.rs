//! Sorting by integer keys in linear time.

use alloc::vec::Vec;

use super::buffers::{resize, trim};

/// Below this many items, clearing the counters costs more than comparing does.
const FEWEST_ITEMS: usize = 64;

/// More counters than this would fall out of the fastest cache.
const MOST_DIGIT_BITS: u32 = 11;

/// A sorter that keeps its buffers.
#[derive(Debug, Default)]
pub(crate) struct Sorter<T> {
    spare: Vec<T>,
    counts: Vec<u32>,
}

impl<T: Copy + Default + Ord> Sorter<T> {
    /// Sorts by the lowest `bits` of `key`, which must agree with the items' own order.
    pub fn sort(&mut self, items: &mut [T], bits: u32, key: impl Fn(&T) -> u64) {
        if items.len() < FEWEST_ITEMS {
            return items.sort_unstable();
        }
        let passes = bits.div_ceil(items.len().ilog2().min(MOST_DIGIT_BITS)).max(1);
        let digit_bits = bits.div_ceil(passes);
        if self.spare.len() < items.len() {
            resize(&mut self.spare, items.len());
        }
        let spare = &mut self.spare[..items.len()];
        let (mut from, mut to) = (items, spare);
        for pass in 0..passes {
            let digit =
                |item: &T| (key(item) >> (pass * digit_bits)) as usize & ((1 << digit_bits) - 1);
            deal(from, to, &mut self.counts, 1 << digit_bits, digit);
            core::mem::swap(&mut from, &mut to);
        }
        if passes % 2 == 1 {
            to.copy_from_slice(from);
        }
    }

    pub fn trim(&mut self, items_in_use: usize) {
        self.spare.truncate(items_in_use);
        trim(&mut self.spare);
    }
}

/// Copies the items to `to`, grouped by bucket and otherwise in order.
#[inline]
fn deal<T: Copy>(
    items: &[T],
    to: &mut [T],
    counts: &mut Vec<u32>,
    buckets: usize,
    bucket: impl Fn(&T) -> usize,
) {
    counts.clear();
    counts.resize(buckets, 0);
    let counts = counts.as_mut_slice();
    items.iter().for_each(|item| counts[bucket(item)] += 1);
    let mut total = 0;
    for count in counts.iter_mut() {
        total += core::mem::replace(count, total);
    }
    items.iter().for_each(|&item| {
        let next = &mut counts[bucket(&item)];
        to[*next as usize] = item;
        *next += 1;
    });
}
