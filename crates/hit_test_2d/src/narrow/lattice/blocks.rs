//! A convex piece among a few solid cells, which are taken as the largest blocks that they make.
//!
//! A floor or a wall is then one rectangle, with no seams. A way out counts only if it ends clear of
//! all blocks, so it never leads through a buried side.

use glam::IVec2;

use super::PlacedCells;
use crate::geometry::lattice::{Area, WINDOW};
use crate::narrow::common_point::common_point;
use crate::narrow::convex::{Convex, Separation};
use crate::narrow::piece::{Overlap, Piece, Verdict};
use crate::narrow::separation::separation;

/// The first cell of each row of a window.
const COLUMN: u64 = 0x0101_0101_0101_0101;

/// The solid cells around a piece, with a byte for each row.
struct Window<'c, 'a> {
    cells: &'c PlacedCells<'a>,
    area: Area,
    solid: u64,
}

#[derive(Clone, Copy)]
struct Obstacle {
    block: Area,
    own: Separation,
}

impl PlacedCells<'_> {
    #[inline]
    pub fn test_piece(&self, piece: &Piece) -> Verdict {
        let (body, cells) = (&piece.convex, &self.lattice.cells);
        let under = self.area_under(body);
        if under.size().max_element() > WINDOW {
            return if self.is_clear_of(body) { Verdict::Miss } else { Verdict::Unclear };
        }
        if cells.window(under) == Some(0) {
            return Verdict::Miss;
        }
        // Something thin can lie right between two blocks.
        if self.lattice.is_mask || body.spine(2.0 * self.tolerance).is_some() {
            return Verdict::Unclear;
        }
        let area = Area::square((under.min + under.max - WINDOW) >> 1, WINDOW);
        let Some(solid) = cells.window(area) else { return Verdict::Unclear };
        Window { cells: self, area, solid }.test(piece, under)
    }
}

impl Window<'_, '_> {
    #[inline]
    fn test(&self, piece: &Piece, under: Area) -> Verdict {
        let body = &piece.convex;
        let mut met = self.obstacles(body, under, None);
        let Some(first) = met.next() else { return Verdict::Miss };
        let second = met.next();
        let deepest = second.filter(|it| it.own.depth > first.own.depth).unwrap_or(first);
        let both = || second.and_then(|it| first.own.beyond_both(it.own));
        let push = Some(deepest.own)
            .filter(|&push| self.frees(body, push, Some(deepest.block)))
            .or_else(|| both().filter(|&push| self.frees(body, push, None)));
        let Some(push) = push else { return Verdict::Unclear };

        let point = common_point(&self.cells.convex(deepest.block), body, deepest.own);
        // The point is often a corner of the body, which may only touch the cell beyond it.
        let cell = self.cells.cell_near(point.lerp(body.center, 1e-3), deepest.block);
        let parts = [self.cells.lattice.part(cell), piece.part_at(point, -push.normal)];
        Verdict::Hit(Overlap { push, point, parts })
    }

    /// Whether a move ends clear of all blocks, as it is `known` to of one.
    #[inline]
    fn frees(&self, body: &Convex, push: Separation, known: Option<Area>) -> bool {
        let moved = body.moved(push.normal * push.depth);
        let under = self.cells.area_under(&moved);
        under.within(self.area) == under && self.obstacles(&moved, under, known).next().is_none()
    }

    /// The blocks that a body overlaps, other than one.
    #[inline]
    fn obstacles(
        &self,
        body: &Convex,
        under: Area,
        but: Option<Area>,
    ) -> impl Iterator<Item = Obstacle> {
        let own_bits = |area: Area| bits(area.moved(-self.area.min));
        let mut left = self.solid & own_bits(under) & !but.map_or(0, own_bits);
        let blocks = core::iter::from_fn(move || {
            let block = self.block_around((left != 0).then(|| left.trailing_zeros())?);
            left &= !bits(block);
            Some(block.moved(self.area.min))
        });
        let obstacle = |block| Obstacle { block, own: separation(&self.cells.convex(block), body) };
        blocks.map(obstacle).filter(|it| it.own.depth > self.cells.tolerance)
    }

    /// Grows a solid cell along its row, and then up and down.
    #[inline]
    fn block_around(&self, cell: u32) -> Area {
        let (x, y) = (cell % WINDOW as u32, cell / WINDOW as u32);
        let run = |line: u8, at: u32| {
            [at + 1 - (line << (7 - at)).leading_ones(), at + (line >> at).trailing_ones()]
                .map(|it| it as i32)
        };
        let rows = self.solid.to_le_bytes();
        let [left, right] = run(rows[y as usize], x);
        let columns = (u8::MAX >> (WINDOW - (right - left))) << left;
        let full =
            rows.iter().rev().fold(0, |full, row| full << 1 | u8::from(row & columns == columns));
        let [bottom, top] = run(full, y);
        Area { min: IVec2::new(left, bottom), max: IVec2::new(right, top) }
    }
}

/// An area within a window.
#[inline]
pub(super) fn bits(area: Area) -> u64 {
    let rows = u64::MAX >> (64 - WINDOW * area.size().y) << (WINDOW * area.min.y);
    (area.columns() * COLUMN) & rows
}
