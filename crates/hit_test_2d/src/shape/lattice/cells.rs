//! The cells of a grid or the pixels of a mask: reading them, and editing.

use alloc::{collections::BTreeMap, vec};

use glam::{IVec2, UVec2};

use super::block::Block;
use super::{Area, CHUNK, Cell, Chunk, Rows};
use crate::Invalid;
use crate::math::bits::set_bits;
use crate::shape::kind::mix;

/// The most cells or pixels along a side of a grid or a mask.
pub const MAX_CELLS_A_SIDE: u32 = 1 << 14;

/// The side of a [`Cells::window`].
pub(crate) const WINDOW: i32 = 8;

/// All beyond its area is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cells {
    size: IVec2,
    /// That of the root.
    side: i32,
    root: Block,
}

impl Cells {
    pub const NONE: Self = Self { size: IVec2::ZERO, side: CHUNK, root: Block::Empty };

    /// Asks for the cells row by row.
    pub fn from_fn(size: UVec2, mut cell: impl FnMut(UVec2) -> Cell) -> Result<Self, Invalid> {
        // Equal polygons that were made apart are kept once.
        let mut known = BTreeMap::<u64, Cell>::new();
        Self::from_rows(size, |first, len, chunk| {
            for x in 0..len {
                let mut cell = cell(first + UVec2::X * x);
                if let Some(tile) = cell.tile() {
                    let known = known.entry(tile.fingerprint).or_insert_with(|| cell.clone());
                    if *known == cell {
                        cell = known.clone();
                    }
                }
                chunk.set(UVec2::new(x, first.y % CHUNK as u32).as_ivec2(), cell);
            }
        })
    }

    /// Asks row by row for the solid bits of the 64 cells from a given one on.
    pub fn from_words(size: UVec2, mut word: impl FnMut(UVec2) -> u64) -> Result<Self, Invalid> {
        Self::from_rows(size, |first, len, chunk| {
            chunk.solid[(first.y % CHUNK as u32) as usize] = word(first) & u64::MAX >> (64 - len);
        })
    }

    /// `fill` gets the first cell and the length of each row of each chunk.
    fn from_rows(
        size: UVec2,
        mut fill: impl FnMut(UVec2, u32, &mut Chunk),
    ) -> Result<Self, Invalid> {
        if size.max_element() > MAX_CELLS_A_SIDE {
            return Err(Invalid::TooManyCells);
        }
        let side = (size.max_element().next_power_of_two() as i32).max(CHUNK);
        let mut cells = Self { size: size.as_ivec2(), side, root: Block::Empty };
        let firsts = |range: core::ops::Range<u32>| range.step_by(CHUNK as usize);
        for bottom in firsts(0..size.y) {
            let mut band = vec![Chunk::uniform(0); firsts(0..size.x).len()];
            for y in bottom..size.y.min(bottom + CHUNK as u32) {
                for (x, chunk) in firsts(0..size.x).zip(&mut band) {
                    fill(UVec2::new(x, y), (size.x - x).min(CHUNK as u32), chunk);
                }
            }
            for (x, chunk) in firsts(0..size.x).zip(band) {
                cells.root.edit(side, UVec2::new(x, bottom).as_ivec2(), |it| *it = chunk);
            }
        }
        cells.find_edges(cells.area());
        Ok(cells)
    }

    #[inline]
    pub fn area(&self) -> Area {
        Area { min: IVec2::ZERO, max: self.size }
    }

    /// Around all that is not empty.
    #[inline]
    pub fn bounds(&self) -> Area {
        self.root.summary().edges
    }

    pub fn fingerprint(&self) -> u64 {
        mix(self.root.summary().fingerprint, self.size.element_product() as u64)
    }

    /// The chunk that holds a cell.
    #[inline]
    pub fn chunk(&self, cell: IVec2) -> &Chunk {
        let is_outside = (cell.x | cell.y) as u32 >= self.side as u32;
        if is_outside { &Block::Empty } else { &self.root }.chunk(self.side, cell)
    }

    #[inline]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        self.chunk(cell).is_solid(cell)
    }

    #[inline]
    pub fn cell(&self, cell: IVec2) -> &Cell {
        self.chunk(cell).cell(cell & (CHUNK - 1))
    }

    /// The solid cells of an area of at most [`WINDOW`] a side, with a byte for each row. `None`
    /// if it has a polygon.
    #[inline(always)]
    pub fn window(&self, area: Area) -> Option<u64> {
        let (solid, has_polygons) = self.solid_in(area);
        (!has_polygons).then_some(solid)
    }

    /// The same bits, and whether it has a polygon.
    #[inline(always)]
    pub fn solid_in(&self, area: Area) -> (u64, bool) {
        if (area.min ^ (area.max - 1)) & -CHUNK != IVec2::ZERO {
            return self.solid_across_chunks(area);
        }
        self.chunk(area.min).solid_in(area.moved(-(area.min & -CHUNK)))
    }

    fn solid_across_chunks(&self, area: Area) -> (u64, bool) {
        by_chunk(area).fold((0, false), |(all, any), (corner, own)| {
            let (solid, has_polygons) = self.chunk(corner).solid_in(own);
            let offset = corner + own.min - area.min;
            (all | solid << (offset.y * WINDOW + offset.x), any | has_polygons)
        })
    }

    #[inline(always)]
    pub fn for_each_polygon(&self, area: Area, mut visit: impl FnMut(IVec2, &Cell)) {
        for (corner, own) in by_chunk(area.within(self.bounds())) {
            let chunk = self.chunk(corner);
            for y in own.rows() {
                let cells = set_bits(chunk.polygons_in(y) & own.columns())
                    .map(|x| IVec2::new(x as i32, y as i32));
                cells.for_each(|cell| visit(corner + cell, chunk.cell(cell)));
            }
        }
    }

    pub fn has_one_way_cells(&self) -> bool {
        self.root.summary().has_one_way_cells
    }

    pub fn without_one_ways(&self) -> Self {
        let mut rest = self.clone();
        self.for_each_polygon(self.area(), |at, cell| {
            if cell.is_one_way() {
                rest.set(at, false.into());
            }
        });
        rest
    }

    /// For the solid cells of the row of a chunk that begins at a cell, whether the four beside each
    /// are solid too.
    #[inline(always)]
    pub fn solid_beside(&self, first: IVec2) -> [u64; 4] {
        let chunk = self.chunk(first);
        self.beside(chunk, first, |chunk, y| chunk.solid[y], chunk.solid[row_of(first)])
    }

    /// For some `cells` of the row of a chunk that begins at a cell: the bits of those on the left
    /// and the right of each, and in the rows before and after.
    #[inline(always)]
    pub(super) fn beside(
        &self,
        chunk: &Chunk,
        first: IVec2,
        bits: impl Fn(&Chunk, usize) -> u64,
        cells: u64,
    ) -> [u64; 4] {
        let (y, last) = (row_of(first), CHUNK as usize - 1);
        let far = |offset: IVec2| bits(self.chunk(first + offset), row_of(first + offset));
        let rim = |x: usize, way: IVec2| if cells >> x & 1 != 0 { far(way * CHUNK) } else { 0 };
        [
            bits(chunk, y) << 1 | rim(0, IVec2::NEG_X) >> last,
            bits(chunk, y) >> 1 | rim(last, IVec2::X) << last,
            if y > 0 { bits(chunk, y - 1) } else { far(IVec2::NEG_Y) },
            if y < last { bits(chunk, y + 1) } else { far(IVec2::Y) },
        ]
    }

    /// Around the cells of an area that have an exposed side.
    #[inline]
    pub fn edges_in(&self, area: Area) -> Area {
        self.root.edges_in(self.side, area)
    }

    /// Some cell that is not empty, if there is one.
    pub fn first_edge(&self) -> IVec2 {
        let bounds = self.bounds();
        self.edges_in(Area { max: bounds.max.with_y(bounds.min.y + 1), ..bounds }).min
    }

    /// Whether an area is all empty.
    pub fn is_clear(&self, area: Area) -> bool {
        area.is_empty() || self.cell(area.min).is_empty() && self.edges_in(area).is_empty()
    }

    /// The chunks that may have edge cells in an area. Each comes with its corner, and the part of the
    /// area to look at, from that corner.
    #[inline(always)]
    pub fn chunks_with_edges(&self, area: Area) -> impl Iterator<Item = (IVec2, &Chunk, Area)> {
        by_chunk(area.within(self.bounds())).filter_map(|(corner, own)| {
            let chunk = self.chunk(corner);
            let own = own.within(chunk.summary.edges);
            (!own.is_empty()).then_some((corner, chunk, own))
        })
    }

    /// Returns whether that is a change. Beyond the area it is none.
    pub fn set(&mut self, at: IVec2, cell: Cell) -> bool {
        let changes = self.area().holds(at) && *self.cell(at) != cell;
        if changes {
            self.root.edit(self.side, at, |chunk| chunk.set(at & (CHUNK - 1), cell));
            self.find_edges(Area::square(at, 1).grown(1));
        }
        changes
    }

    /// Makes cells of an area solid or empty, where there are no polygons. `chosen` marks them in a
    /// part of one chunk. Returns the area around those that change.
    pub fn paint(&mut self, area: Area, solid: bool, mut chosen: impl FnMut(Area) -> Rows) -> Area {
        let (wanted, mut changed) = (if solid { u64::MAX } else { 0 }, Area::EMPTY);
        for (corner, own) in by_chunk(area.within(self.area())) {
            let differing = self.chunk(corner).solid.map(|row| row ^ wanted);
            if differing[own.rows()].iter().all(|row| row & own.columns() == 0) {
                continue;
            }
            let chosen = chosen(own.moved(corner));
            let flips = core::array::from_fn(|y| chosen[y] & differing[y]);
            let flipped = Chunk { edges: flips, ..Chunk::uniform(0) }.edges_in(own);
            if !flipped.is_empty() {
                self.root.edit(self.side, corner, |chunk| {
                    chunk.solid.iter_mut().zip(flips).for_each(|(row, flips)| *row ^= flips);
                });
                self.find_edges(flipped.moved(corner).grown(1));
                changed = changed.union(flipped.moved(corner));
            }
        }
        changed
    }

    /// Works out anew which cells of an area have an exposed side.
    fn find_edges(&mut self, area: Area) {
        for (corner, own) in by_chunk(area.within(self.area())) {
            let chunk = self.chunk(corner);
            let mut edges = chunk.edges;
            for y in
                own.rows().filter(|&y| chunk.solid[y] | chunk.edges[y] | chunk.polygons_in(y) != 0)
            {
                let first = corner + IVec2::Y * y as i32;
                let solid = self.solid_beside(first);
                let mut row =
                    chunk.solid[y] & !solid.into_iter().fold(u64::MAX, |all, it| all & it);
                // Where a polygon is or lies beside, it takes the sides themselves to tell.
                let polygons = self.beside(chunk, first, Chunk::polygons_in, row);
                let unsure =
                    chunk.polygons_in(y) | row & polygons.into_iter().fold(0, |a, b| a | b);
                for x in set_bits(unsure & own.columns()) {
                    let is_edge = self.count_sides(first + IVec2::X * x as i32) > 0;
                    row = row & !(1 << x) | u64::from(is_edge) << x;
                }
                edges[y] = edges[y] & !own.columns() | row & own.columns();
            }
            if edges != chunk.edges {
                self.root.edit(self.side, corner, |chunk| chunk.edges = edges);
            }
        }
    }
}

/// Cuts an area along the chunks. Each part comes with its chunk's corner, and is measured from it.
#[inline(always)]
pub(crate) fn by_chunk(area: Area) -> impl Iterator<Item = (IVec2, Area)> {
    let first = area.min & -CHUNK;
    let corners = core::iter::successors((!area.is_empty()).then_some(first), move |corner| {
        let (right, above) = (corner + IVec2::X * CHUNK, IVec2::new(first.x, corner.y + CHUNK));
        if right.x < area.max.x { Some(right) } else { (above.y < area.max.y).then_some(above) }
    });
    corners.map(move |corner| (corner, area.moved(-corner).within(Chunk::WHOLE)))
}

#[inline(always)]
fn row_of(cell: IVec2) -> usize {
    (cell.y & (CHUNK - 1)) as usize
}
