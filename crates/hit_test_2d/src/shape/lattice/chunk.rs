//! A square of 64 × 64 cells, with a word for each row. Coordinates here are from its own corner.

use alloc::{boxed::Box, vec::Vec};

use glam::IVec2;

use super::{Area, Cell, WINDOW};
use crate::math::bits::set_bits;
use crate::shape::kind::mix;

pub(crate) const CHUNK: i32 = 64;
const CELLS: usize = (CHUNK * CHUNK) as usize;

/// A bit for each cell. The lowest of a row is its first column.
pub(crate) type Rows = [u64; CHUNK as usize];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chunk {
    pub solid: Rows,
    /// The cells that have an exposed side.
    pub edges: Rows,
    pub polygons: Option<Box<Polygons>>,
    pub(super) summary: Summary,
}

/// What a search needs to know of a chunk, or a block of them, without opening it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Summary {
    /// Around the cells that have an exposed side.
    pub edges: Area,
    pub fingerprint: u64,
    pub has_one_way_cells: bool,
}

/// The cells that are neither empty nor solid.
#[derive(Clone, Debug)]
pub(crate) struct Polygons {
    pub rows: Rows,
    /// Those of them that are one-way.
    one_way: Rows,
    /// For each of them, its place in the palette.
    places: [u16; CELLS],
    palette: Vec<Cell>,
}

impl Chunk {
    pub(super) const WHOLE: Area = Area::square(IVec2::ZERO, CHUNK);

    pub(super) const fn uniform(row: u64) -> Self {
        Self {
            solid: [row; _],
            edges: [0; _],
            polygons: None,
            summary: Summary { edges: Area::EMPTY, fingerprint: row, has_one_way_cells: false },
        }
    }

    #[inline]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        has(&self.solid, cell)
    }

    #[inline]
    pub fn is_polygon(&self, cell: IVec2) -> bool {
        self.polygons.as_ref().is_some_and(|it| has(&it.rows, cell))
    }

    /// Around the cells that have an exposed side.
    #[inline]
    pub fn edge_bounds(&self) -> Area {
        self.summary.edges
    }

    #[inline]
    pub fn is_edge(&self, cell: IVec2) -> bool {
        has(&self.edges, cell)
    }

    #[inline]
    pub fn cell(&self, cell: IVec2) -> &Cell {
        match &self.polygons {
            Some(polygons) if has(&polygons.rows, cell) => polygons.cell(index(cell)),
            _ if self.is_solid(cell) => &Cell::SOLID,
            _ => &Cell::EMPTY,
        }
    }

    /// What [`Cells::solid_in`](super::Cells::solid_in) gives, for an area within the chunk.
    #[inline(always)]
    pub(super) fn solid_in(&self, area: Area) -> (u64, bool) {
        let (columns, mut solid, mut polygons) = (area.columns(), 0, 0);
        let others = self.polygons.as_ref().map_or(&[0; _], |it| &it.rows);
        for y in area.rows().rev().map(|y| y % CHUNK as usize) {
            solid = solid << WINDOW | (self.solid[y] & columns) >> area.min.x;
            polygons |= others[y];
        }
        (solid, polygons & columns != 0)
    }

    #[inline]
    pub fn polygons_in(&self, row: usize) -> u64 {
        self.polygons.as_ref().map_or(0, |polygons| polygons.rows[row])
    }

    /// The edge cells of a row that may be an island's first, going row by row.
    #[inline]
    pub fn island_starts(&self, row: usize) -> u64 {
        let before = row.checked_sub(1).map_or(0, |row| self.solid[row]);
        self.edges[row] & !((self.solid[row] << 1 | before) & self.solid[row])
    }

    #[inline]
    pub(super) fn set(&mut self, at: IVec2, cell: Cell) {
        let (row, bit) = (at.y as usize, 1 << at.x);
        self.solid[row] = self.solid[row] & !bit | if cell.is_solid() { bit } else { 0 };
        if let Some(polygons) = &mut self.polygons {
            polygons.rows[row] &= !bit;
            polygons.one_way[row] &= !bit;
        }
        if cell.tile().is_some() {
            let none = || {
                Box::new(Polygons {
                    rows: [0; _],
                    one_way: [0; _],
                    places: [0; _],
                    palette: Vec::new(),
                })
            };
            let polygons = self.polygons.get_or_insert_with(none);
            polygons.one_way[row] |= if cell.is_one_way() { bit } else { 0 };
            polygons.places[index(at)] = polygons.place_of(cell);
            polygons.rows[row] |= bit;
        }
    }

    /// Around the edge cells of an area within the chunk.
    #[inline]
    pub(super) fn edges_in(&self, area: Area) -> Area {
        let (columns, rows) = (area.columns(), &self.edges[area.rows()]);
        let is_used = |row: &u64| row & columns != 0;
        let Some((first, last)) = rows.iter().position(is_used).zip(rows.iter().rposition(is_used))
        else {
            return Area::EMPTY;
        };
        let used = rows.iter().fold(0, |all, row| all | row) & columns;
        Area {
            min: IVec2::new(used.trailing_zeros() as i32, area.min.y + first as i32),
            max: IVec2::new(CHUNK - used.leading_zeros() as i32, area.min.y + last as i32 + 1),
        }
    }

    /// After any change.
    pub(super) fn summarize(&mut self) {
        self.polygons.take_if(|polygons| polygons.rows == [0; _]);
        let rows = self.solid.iter().zip(&self.edges).map(|(solid, edges)| solid ^ edges << 1);
        self.summary = Summary {
            edges: self.edges_in(Self::WHOLE),
            fingerprint: rows.fold(0, mix),
            has_one_way_cells: self.polygons.as_ref().is_some_and(|it| it.one_way != [0; _]),
        };
    }
}

impl Polygons {
    #[inline]
    fn cell(&self, index: usize) -> &Cell {
        &self.palette[usize::from(self.places[index])]
    }

    fn indices(&self) -> impl Iterator<Item = usize> + use<> {
        let rows = self.rows.into_iter().enumerate();
        rows.flat_map(|(y, row)| set_bits(row).map(move |x| y * CHUNK as usize + x))
    }

    fn place_of(&mut self, cell: Cell) -> u16 {
        if let Some(place) = self.palette.iter().position(|known| *known == cell) {
            return place as u16;
        }
        if self.palette.len() == self.palette.capacity() {
            self.drop_unused();
        }
        self.palette.push(cell);
        self.palette.len() as u16 - 1
    }

    /// So the palette stays within twice the cells, however many polygons come and go.
    fn drop_unused(&mut self) {
        let former = core::mem::take(&mut self.palette);
        let mut moved = alloc::vec![None; former.len()];
        for index in self.indices() {
            let place = usize::from(self.places[index]);
            self.places[index] = *moved[place].get_or_insert_with(|| {
                self.palette.push(former[place].clone());
                self.palette.len() as u16 - 1
            });
        }
        self.palette.reserve_exact(self.palette.len().max(4));
    }
}

impl PartialEq for Polygons {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows && self.indices().all(|index| self.cell(index) == other.cell(index))
    }
}

impl Eq for Polygons {}

#[inline]
fn has(rows: &Rows, cell: IVec2) -> bool {
    rows[(cell.y & (CHUNK - 1)) as usize] >> (cell.x & (CHUNK - 1)) & 1 != 0
}

#[inline]
fn index(cell: IVec2) -> usize {
    (cell.y * CHUNK + cell.x) as usize
}
