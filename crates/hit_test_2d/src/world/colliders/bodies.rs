//! Which shapes are parts of which bodies, and in which groups.

use crate::math::buffers::Column;

#[derive(Debug, Default)]
pub(crate) struct Bodies {
    /// Only for a shape that is a part of another.
    of_parts: Column<u32>,
    part_counts: Column<u32>,
    pub groups: Column<u32>,
}

impl Bodies {
    pub fn set(&mut self, id: u32, body: Option<u32>) {
        for (body, change) in [(self.of_parts.set(id, body), -1), (body, 1)] {
            let Some(body) = body else { continue };
            let count = self.part_counts.get(body).unwrap_or(&0).wrapping_add_signed(change);
            self.part_counts.set(body, Some(count).filter(|&count| count > 0));
        }
    }

    #[inline]
    pub fn of(&self, id: u32) -> u32 {
        self.of_parts.get(id).copied().unwrap_or(id)
    }

    #[inline]
    pub fn has_parts(&self, id: u32) -> bool {
        self.part_counts.get(id).is_some()
    }

    /// Whether the shapes are in one body or one group, and so never pair.
    #[inline]
    pub fn are_related(&self, a: u32, b: u32) -> bool {
        self.of(a) == self.of(b)
            || self.groups.get(a).is_some_and(|it| self.groups.get(b) == Some(it))
    }

    /// Whether each of the shapes is a body by itself.
    #[inline(always)]
    pub fn are_whole(&self, shapes: [u32; 2]) -> bool {
        let is_whole = |id| self.of_parts.get(id).is_none() && !self.has_parts(id);
        !self.part_counts.may_have_values() || shapes.into_iter().all(is_whole)
    }

    /// Returns one more than the highest id in use.
    pub fn trim(&mut self) -> usize {
        self.of_parts.trim().max(self.part_counts.trim()).max(self.groups.trim())
    }
}
