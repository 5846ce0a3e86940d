//! Finds the movers of a group that are near a place, while they move.
//!
//! The collision world's index is built once, so it would lose them. Movers are of a size, which suits a grid.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use glam::{IVec2, Vec2};

use crate::Bounds;
use crate::shape::lattice::Area;

/// A box that covers more cells than this is kept apart.
const MOST_CELLS: i32 = 64;

pub(super) struct Neighbours {
    cell_size: f32,
    /// By space, column and row. A mover stays listed wherever it has been.
    cells: BTreeMap<(u32, i32, i32), Vec<usize>>,
    oversized: Vec<usize>,
    /// Each mover's space and the box around its way, once it has been added.
    boxes: Vec<Option<(u32, Bounds)>>,
}

impl Neighbours {
    pub fn new(count: usize, cell_size: f32) -> Self {
        Self { cell_size, cells: BTreeMap::new(), oversized: Vec::new(), boxes: vec![None; count] }
    }

    /// Adds a mover, or a place to its way.
    pub fn add(&mut self, index: usize, space: u32, bounds: Bounds) {
        let known = self.boxes[index].map(|it| it.1);
        let bounds = known.map_or(bounds, |known| known.union(bounds));
        self.boxes[index] = Some((space, bounds));
        match (known.map(|it| self.cells_under(it)), self.cells_under(bounds)) {
            (Some(None), _) => {}
            (_, None) => self.oversized.push(index),
            (known, Some(area)) => {
                let is_new = |cell: &IVec2| known.flatten().is_none_or(|known| !known.holds(*cell));
                for cell in area.cells().filter(is_new) {
                    self.cells.entry((space, cell.x, cell.y)).or_default().push(index);
                }
            }
        }
    }

    /// In order.
    pub fn near(&self, space: u32, region: Bounds) -> Vec<usize> {
        let meets = |&index: &usize| {
            self.boxes[index].is_some_and(|it| it.0 == space && it.1.overlaps(region))
        };
        let Some(area) = self.cells_under(region) else {
            return (0..self.boxes.len()).filter(meets).collect();
        };
        let columns = (area.min.x..area.max.x)
            .flat_map(|x| self.cells.range((space, x, area.min.y)..(space, x, area.max.y)));
        let listed = columns.flat_map(|(_, listed)| listed).chain(&self.oversized);
        let mut found: Vec<_> = listed.copied().filter(meets).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    fn cells_under(&self, bounds: Bounds) -> Option<Area> {
        let in_cells = |point: Vec2| (point / self.cell_size).as_dvec2();
        let area = Area::under(in_cells(bounds.min), in_cells(bounds.max));
        (!area.is_empty() && area.size().x.saturating_mul(area.size().y) <= MOST_CELLS)
            .then_some(area)
    }
}
