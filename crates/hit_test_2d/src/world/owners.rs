use alloc::{vec, vec::Vec};

/// Which of some movers each shape goes along with.
pub(super) struct Owners(Vec<u32>);

impl Owners {
    /// From the shapes of each.
    pub fn new<'a>(movers: impl Iterator<Item = &'a [u32]> + Clone) -> Self {
        let len = movers.clone().flatten().max().map_or(0, |&id| id as usize + 1);
        // Counted from 1, so that the system can hand out the zeros.
        let mut by_id = vec![0; len];
        for (shapes, number) in movers.zip(1..) {
            shapes.iter().for_each(|&id| by_id[id as usize] = number);
        }
        Self(by_id)
    }

    #[inline]
    pub fn of(&self, id: u32) -> Option<usize> {
        (*self.0.get(id as usize)? as usize).checked_sub(1)
    }
}
