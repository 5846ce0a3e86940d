use core::ops::Range;

use glam::{DVec2, IVec2};

/// A rectangle of cells, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

/// Beyond any lattice, and far from overflow.
const FAR: i32 = 1 << 20;

/// The bits of fraction in [`Area::fixed`].
pub(crate) const FRACTION: u32 = 30;

impl Area {
    /// Adds nothing to a union.
    pub const EMPTY: Self = Self { min: IVec2::splat(FAR), max: IVec2::splat(-FAR) };

    #[inline]
    pub const fn square(min: IVec2, side: i32) -> Self {
        Self { min, max: IVec2::new(min.x + side, min.y + side) }
    }

    /// A place in fixed point, no farther out than is far.
    #[inline(always)]
    pub fn fixed(at: f64) -> i64 {
        // Beside this, a number's bits are its fixed point. A cast is slower.
        const SHIFT: f64 = (3_u64 << (51 - FRACTION)) as f64;
        let at = if at > -FAR as f64 { at } else { -FAR as f64 };
        let at = if at < FAR as f64 { at } else { FAR as f64 };
        (at + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64
    }

    /// A cell holds its lower borders.
    #[inline(always)]
    pub fn cell_at(point: DVec2) -> IVec2 {
        let floor = |at: f64| (Self::fixed(at) >> FRACTION) as i32;
        IVec2::new(floor(point.x), floor(point.y))
    }

    /// The cells that a box meets.
    #[inline]
    pub fn under(min: DVec2, max: DVec2) -> Self {
        Self { min: Self::cell_at(min), max: Self::cell_at(max) + 1 }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }

    #[inline]
    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    #[inline]
    pub fn center(self) -> DVec2 {
        (self.min + self.max).as_dvec2() * 0.5
    }

    #[inline]
    pub fn holds(self, cell: IVec2) -> bool {
        (self.min.cmple(cell) & cell.cmplt(self.max)).all()
    }

    #[inline]
    pub fn within(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn moved(self, by: IVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Cuts it at the roundest coordinate, so that each half lies in one block of a quadtree.
    /// `None` for a single cell. It must not be empty or reach below zero.
    #[inline]
    pub fn halves(self) -> Option<[Self; 2]> {
        let differing = self.min ^ (self.max - 1);
        let axis = usize::from(differing.y > differing.x);
        let bit = differing[axis].checked_ilog2()?;
        let (mut first, mut second) = (self, self);
        first.max[axis] = (self.max[axis] - 1) >> bit << bit;
        second.min[axis] = first.max[axis];
        Some([first, second])
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        let columns = self.min.x..self.max.x;
        (self.min.y..self.max.y).flat_map(move |y| columns.clone().map(move |x| IVec2::new(x, y)))
    }

    /// As indices, for an area within a chunk.
    #[inline]
    pub fn rows(self) -> Range<usize> {
        self.min.y as usize..self.max.y as usize
    }

    /// As the bits of a row, for an area within a chunk. It must not be empty.
    #[inline]
    pub fn columns(self) -> u64 {
        u64::MAX >> (64 - self.size().x) << self.min.x
    }
}
