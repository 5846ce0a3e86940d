//! The exposed sides of a grid's solid cells within a small area, straight from the bits.

use core::cell::Cell;

use glam::{DAffine2, DVec2, IVec2};

use super::PlacedCells;
use crate::Part;
use crate::bits::set_bits;
use crate::geometry::NodeId;
use crate::geometry::lattice::{Area, WAYS};
use crate::narrow::convex::Convex;
use crate::narrow::outline::{Side, Walk};

/// The most cells along a side of the area.
const WIDTH: i32 = 32;

/// Where a cell's bottom, right, top and left sides start.
const STARTS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

pub(in crate::narrow) struct Borders<'a> {
    cells: &'a PlacedCells<'a>,
    area: Area,
    to_world: DAffine2,
    /// Whether a walk has had to stop short at a polygon.
    pub is_cut_short: Cell<bool>,
}

impl PlacedCells<'_> {
    /// Those near something. `None` for a mask, and where the cells are many or any is a polygon.
    #[inline]
    pub fn borders(&self, near: &Convex) -> Option<Borders<'_>> {
        let (area, mut has_polygons) = (self.area_under(near), false);
        if self.lattice.is_mask || area.size().max_element() > WIDTH {
            return None;
        }
        self.lattice.cells.for_each_polygon(area.grown(1), |_, _| has_polygons = true);
        (!has_polygons).then_some(Borders {
            cells: self,
            area,
            to_world: self.to_world,
            is_cut_short: Cell::new(false),
        })
    }
}

impl Borders<'_> {
    #[inline(always)]
    pub fn measured_from(&self, origin: DVec2) -> Self {
        let translation = self.cells.to_world.translation - origin;
        Self {
            to_world: DAffine2 { translation, ..self.to_world },
            is_cut_short: Cell::new(false),
            ..*self
        }
    }

    #[inline(always)]
    pub fn ways(&self) -> [DVec2; 4] {
        let (x, y) = (self.to_world.x_axis, self.to_world.y_axis);
        [x, y, -x, -y]
    }

    /// Visits each with a small number, its start, and which of the [ways](Self::ways) it runs.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, DVec2, usize)) {
        let cells = &self.cells.lattice.cells;
        for (corner, chunk, own) in cells.chunks_with_edges(self.area) {
            for y in own.rows() {
                let (edges, first) = (chunk.edges[y] & own.columns(), corner + IVec2::Y * y as i32);
                if edges == 0 {
                    continue;
                }
                let [left, right, below, above] = cells.solid_beside(first);
                for (way, buried) in [below, right, above, left].into_iter().enumerate() {
                    for x in set_bits(edges & !buried) {
                        let cell = first + IVec2::X * x as i32;
                        let number = (cell - self.area.min).dot(IVec2::new(4, 4 * WIDTH));
                        visit(number as usize + way, self.start(cell, way), way);
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub fn side_and_part(&self, number: usize) -> (Side, Part) {
        let index = number as i32 / 4;
        let cell = self.area.min + IVec2::new(index % WIDTH, index / WIDTH);
        (self.side(cell, number % 4), self.cells.lattice.part(cell))
    }

    #[inline(always)]
    pub fn is_solid_at(&self, point: DVec2) -> bool {
        let from_corner = self.cells.to_cells.matrix2 * (point - self.to_world.translation);
        self.cells.lattice.cells.is_solid(Area::cell_at(from_corner))
    }

    #[inline(always)]
    fn start(&self, cell: IVec2, way: usize) -> DVec2 {
        self.to_world.transform_point2((cell + STARTS[way]).as_dvec2())
    }

    #[inline(always)]
    fn is_mirrored(&self) -> bool {
        self.to_world.matrix2.determinant() < 0.0
    }

    #[inline(always)]
    fn side(&self, cell: IVec2, way: usize) -> Side {
        let [from, to] = [self.start(cell, way), self.start(cell, (way + 1) % 4)];
        Side {
            number: (cell.x as NodeId) << 32 | (cell.y as NodeId) << 2 | way as NodeId,
            ends: if self.is_mirrored() { [to, from] } else { [from, to] },
        }
    }
}

impl Walk for Borders<'_> {
    /// The walk ends at a polygon.
    #[inline(always)]
    fn next(&self, side: &Side, end: usize) -> Option<Side> {
        let cell = IVec2::new((side.number >> 32) as i32, side.number as i32 >> 2);
        let (way, is_onward) = (side.number as usize % 4, (end == 1) != self.is_mirrored());
        let (ahead, around) = if is_onward { (cell + WAYS[way], 1) } else { (cell - WAYS[way], 3) };
        let is_solid = |at| {
            let cell = self.cells.lattice.cells.cell(at);
            self.is_cut_short.update(|it| it || cell.tile().is_some());
            cell.tile().is_none().then(|| cell.is_solid())
        };
        let outer = ahead - WAYS[way].perp();
        Some(match (is_solid(ahead)?, is_solid(outer)?) {
            (false, _) => self.side(cell, (way + around) % 4),
            (true, false) => self.side(ahead, way),
            (true, true) => self.side(outer, (way + 4 - around) % 4),
        })
    }

    #[inline(always)]
    fn has_inside(&self) -> bool {
        true
    }
}
