//! The exposed sides of cells, worked out when they are asked for. A cell is one unit wide here.
//!
//! What lies against a neighbour is no side, so there are no seams. Those that are left have the
//! inside on their left, and join into rings as a polygon's do.

use glam::{DVec2, IVec2, Vec2};

use super::cell::along;
use super::{Area, Cells};
use crate::geometry::chain::crosses;
use crate::geometry::untangle::left_turn;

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
    pub fn way(&self) -> DVec2 {
        self.ends[1] - self.ends[0]
    }
}

impl Cells {
    #[inline]
    pub fn for_each_side(&self, cell: IVec2, mut visit: impl FnMut(CellSide)) {
        let (own, mut rank) = (self.cell(cell), 0);
        let mut expose = |ends: [Vec2; 2]| {
            visit(CellSide { cell, rank, ends: ends.map(|end| cell.as_dvec2() + end.as_dvec2()) });
            rank += 1;
        };
        own.tile().iter().flat_map(|tile| &tile.inner).for_each(|&ends| expose(ends));
        for (way, run) in WAYS.into_iter().enumerate() {
            for &[mut low, high] in own.border(way) {
                let buried = self.cell(cell - run.perp()).border((way + 2) % 4);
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

    /// The side that goes on from end 0 or 1 of another, and how many could. Of several, it is that
    /// which keeps to the same filled corner.
    pub fn joint(&self, side: &CellSide, end: usize) -> (Option<CellSide>, usize) {
        let vertex = side.ends[end];
        let turn = |next: &CellSide| match end {
            0 => left_turn(next.way(), side.way()),
            _ => left_turn(side.way(), next.way()),
        };
        let (mut best, mut count) = (None, 0);
        for cell in Area::under(vertex - 1e-8, vertex).cells() {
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
            let ring = tile.vertices.iter().zip(tile.vertices.iter().cycle().skip(1));
            ring.filter(|&(&from, &to)| crosses([from, to], point)).count() % 2 == 1
        });
        is_inside.then_some(at)
    }
}
