//! Compares one step's transient pairs with the last's.

use alloc::vec::Vec;

use crate::math::buffers::resize;
use crate::world::narrow_phase::findings::Link;

#[derive(Debug, Default)]
pub(crate) struct LinkDiff {
    gone: Vec<Link>,
    arrived: Vec<Link>,
}

impl LinkDiff {
    /// The pairs of bodies that are only in `before`, and those only in `now`. All are sorted.
    pub fn between(&mut self, before: &[Link], now: &[Link]) -> (&[Link], &[Link]) {
        let Self { gone, arrived } = self;
        resize(gone, before.len().max(gone.len()));
        resize(arrived, now.len().max(arrived.len()));
        let (gone, arrived) = (&mut gone[..before.len()], &mut arrived[..now.len()]);
        let [mut old, mut new, mut gone_len, mut arrived_len] = [0; 4];
        // Every link is written down and only some are counted, as no branch could be predicted.
        while let (Some(&earlier), Some(&later)) = (before.get(old), now.get(new)) {
            (gone[gone_len], arrived[arrived_len]) = (earlier, later);
            gone_len += usize::from(earlier.key() < later.key());
            arrived_len += usize::from(later.key() < earlier.key());
            old += usize::from(earlier.key() <= later.key());
            new += usize::from(later.key() <= earlier.key());
        }
        let (gone_end, arrived_end) =
            (gone_len + before.len() - old, arrived_len + now.len() - new);
        gone[gone_len..gone_end].copy_from_slice(&before[old..]);
        arrived[arrived_len..arrived_end].copy_from_slice(&now[new..]);
        (&gone[..gone_end], &arrived[..arrived_end])
    }

    pub fn capacity(&self) -> usize {
        self.gone.capacity().max(self.arrived.capacity())
    }
}
