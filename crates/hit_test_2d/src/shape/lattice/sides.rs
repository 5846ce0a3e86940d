//! The exposed sides of cells, worked out when they are asked for. A cell is one unit wide here.
//!
//! What lies against a neighbour is no side, so there are no seams. Those that are left have the
//! inside on their left, and join into rings as a polygon's do.

use core::mem::replace;

use glam::{DVec2, IVec2, Vec2};

use super::cell::{Tile, along};
use super::{Area, CHUNK, Cells};
use crate::shape::chain::crosses;
use crate::shape::untangle::left_turn;

/// The ways in which a cell's bottom, right, top and left sides run.
pub(crate) const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Copy, Debug)]
pub(crate) struct CellSide {
    pub cell: IVec2,
    /// How many of the cell's sides come before it.
    pub rank: u32,
    pub ends: [DVec2; 2],
}

impl CellSide {
    /// A whole side of a cell. Its rank is not known.
    #[inline(always)]
    pub fn border(cell: IVec2, way: usize) -> Self {
        const STARTS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
        let [from, to] = [cell + STARTS[way % 4], cell + STARTS[(way + 1) % 4]];
        Self { cell, rank: 0, ends: [from.as_dvec2(), to.as_dvec2()] }
    }

    pub fn way(&self) -> DVec2 {
        self.ends[1] - self.ends[0]
    }
}

impl Cells {
    #[inline]
    pub fn for_each_side(&self, cell: IVec2, mut visit: impl FnMut(CellSide)) {
        let (chunk, within, mut rank) = (self.chunk(cell), cell & (CHUNK - 1), 0);
        let own = chunk.cell(within);
        let mut expose = |ends: [Vec2; 2]| {
            visit(CellSide { cell, rank, ends: ends.map(|end| cell.as_dvec2() + end.as_dvec2()) });
            rank += 1;
        };
        own.tile().into_iter().flat_map(Tile::inner).for_each(|&ends| expose(ends));
        for (way, run) in WAYS.into_iter().enumerate() {
            for &[mut low, high] in own.border(way) {
                let beside = match within - run.perp() {
                    near if (near.x | near.y) & -CHUNK == 0 => chunk.cell(near),
                    _ => self.cell(cell - run.perp()),
                };
                let buried = beside.border((way + 2) % 4);
                for &[from, to] in buried.iter().chain(&[[high; 2]]) {
                    if low < from.min(high) {
                        expose(along(way, [low, from.min(high)]));
                    }
                    low = low.max(to);
                }
            }
        }
    }

    pub fn count_sides(&self, cell: IVec2) -> u32 {
        let mut count = 0;
        self.for_each_side(cell, |_| count += 1);
        count
    }

    /// What [`Self::joint`] finds for a whole side of a solid cell. `None` if a polygon has a say.
    #[inline(always)]
    pub fn next_border(&self, cell: IVec2, way: usize, end: usize) -> Option<(IVec2, usize)> {
        let home = self.chunk(cell);
        let is_solid = |at: IVec2| {
            let chunk = if ((at.x ^ cell.x) | (at.y ^ cell.y)) & -CHUNK == 0 {
                home
            } else {
                self.chunk(at)
            };
            (!chunk.is_polygon(at)).then(|| chunk.is_solid(at))
        };
        let (along, around) = if end == 1 { (WAYS[way], 1) } else { (-WAYS[way], 3) };
        let (ahead, outward) = (cell + along, -WAYS[way].perp());
        Some(if !is_solid(ahead)? {
            (cell, (way + around) % 4)
        } else if !is_solid(ahead + outward)? {
            (ahead, way)
        } else {
            is_solid(cell + outward)?;
            (ahead + outward, (way + 4 - around) % 4)
        })
    }

    /// The side that goes on from end 0 or 1 of another, and how many could. Of several, it is that
    /// which keeps to the same filled corner.
    pub fn joint(&self, side: &CellSide, end: usize) -> (Option<CellSide>, usize) {
        let vertex = side.ends[end];
        let turn = |next: &CellSide| match end {
            0 => left_turn(next.way(), side.way()),
            _ => left_turn(side.way(), next.way()),
        };
        let (mut best, mut count) = (None, 0);
        for cell in
            Area::under(vertex - 1e-8, vertex).cells().filter(|&it| self.chunk(it).is_edge(it))
        {
            self.for_each_side(cell, |next| {
                if next.ends[1 - end] == vertex {
                    count += 1;
                    best = best.filter(|best| turn(best) >= turn(&next)).or(Some(next));
                }
            });
        }
        (best, count)
    }

    /// The cell that holds a point. On an exposed side, either answer may come.
    pub fn holding(&self, point: DVec2) -> Option<IVec2> {
        let at = Area::cell_at(point);
        let cell = self.cell(at);
        let is_inside = cell.tile().map_or(cell.is_solid(), |tile| {
            // Never on the cell's own border, which may be a seam.
            let point = (point - at.as_dvec2()).clamp(DVec2::splat(1e-9), DVec2::splat(1.0 - 1e-9));
            let mut from = tile.vertices.last().copied().unwrap_or_default();
            let crossed =
                tile.vertices.iter().map(|&to| crosses([replace(&mut from, to), to], point));
            crossed.fold(false, |is_odd, it| is_odd ^ it)
        });
        is_inside.then_some(at)
    }
}
