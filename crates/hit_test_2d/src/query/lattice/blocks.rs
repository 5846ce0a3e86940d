//! A convex piece among a few solid cells, which are taken as the largest blocks that they make.
//!
//! A floor or a wall is then one rectangle, with no seams. A way out counts only if it ends clear of
//! all blocks, so it never leads through a buried side. On plain tiles this is quicker than the kernel
//! for segments, which takes what is left.

use glam::IVec2;

use super::PlacedCells;
use crate::query::convex::common_point::common_point;
use crate::query::convex::piece::{Overlap, Piece, Verdict};
use crate::query::convex::separation::separation;
use crate::query::convex::{Convex, Form, Separation};
use crate::shape::lattice::{Area, WINDOW};
use crate::{Corner, Corners, Part};

/// The first cell of each row of a window.
const COLUMN: u64 = 0x0101_0101_0101_0101;

/// The solid cells around a piece, with a byte for each row.
struct Window<'c, 'a> {
    cells: &'c PlacedCells<'a>,
    area: Area,
    solid: u64,
}

#[derive(Clone, Copy)]
struct BlockOverlap {
    block: Area,
    own: Separation,
}

impl PlacedCells<'_> {
    /// A rectangle's part has its corners.
    #[inline]
    pub fn test_piece(&self, piece: &Piece) -> Verdict {
        let under = self.area_under(&piece.convex);
        if self.is_blank(under) {
            return Verdict::Miss;
        }
        // Something thin can lie right between two cells.
        if self.lattice.is_mask
            || under.size().max_element() > WINDOW
            || piece.convex.spine(2.0 * self.tolerance).is_some()
        {
            return Verdict::Unclear;
        }
        let area = Area::square((under.min + under.max - WINDOW) >> 1, WINDOW);
        let Some(solid) = self.lattice.cells.window(area) else { return Verdict::Unclear };
        Window { cells: self, area, solid }.test(piece, under)
    }

    /// The corners of a quad that are inside. `None` if one is near the surface, or there is a polygon.
    #[inline]
    fn corners_inside(&self, quad: &Convex) -> Option<Corners> {
        let Form::Quad(axes) = quad.form else { return None };
        let center = self.to_cells.transform_point2(quad.center);
        let (x, y) = (self.to_cells.matrix2 * axes.x_axis, self.to_cells.matrix2 * axes.y_axis);
        let half = x.abs() + y.abs() + 2.0 * self.margin;
        let area = Area::under(center - half, center + half);
        let solid =
            (area.size().max_element() <= WINDOW).then(|| self.lattice.cells.window(area))??;
        let (mut inside, mut is_unclear) = (0, false);
        for (corner, offset) in Corner::ALL.into_iter().zip([-x - y, x - y, x + y, y - x]) {
            let near = Area::under(center + offset - self.margin, center + offset + self.margin);
            let near = bits(near.moved(-area.min));
            inside |= corner.bit() * u8::from(near & solid == near);
            is_unclear |= (near & solid != near) & (near & solid != 0);
        }
        (!is_unclear).then_some(Corners(inside))
    }
}

impl Window<'_, '_> {
    #[inline]
    fn test(&self, piece: &Piece, under: Area) -> Verdict {
        let body = &piece.convex;
        let deeper =
            |a: BlockOverlap, b: BlockOverlap| if b.own.depth > a.own.depth { b } else { a };
        let Some(deepest) = self.obstacles(body, under, None).reduce(deeper) else {
            return Verdict::Miss;
        };
        let Some(push) = self.way_out(body, deepest) else { return Verdict::Unclear };

        let point = common_point(&self.cells.convex(deepest.block), body, deepest.own);
        // The point is often a corner of the body, which may only touch the cell beyond it.
        let within = point.move_towards(body.center, 16.0 * self.cells.tolerance);
        let cell = self.cells.cell_at(within).clamp(deepest.block.min, deepest.block.max - 1);
        let part = match piece.part.is_rect() {
            true => self.cells.corners_inside(body).map(Part::rect),
            false => Some(piece.part_at(point, -push.normal)),
        };
        let Some(part) = part else { return Verdict::Unclear };
        Verdict::Hit(Overlap { push, point, parts: [self.cells.lattice.part(cell), part] })
    }

    /// Out of one block, and beyond another if that is in the way.
    #[inline]
    fn way_out(
        &self,
        body: &Convex,
        BlockOverlap { block, own }: BlockOverlap,
    ) -> Option<Separation> {
        let landing = |push: Separation| {
            let moved = body.moved(push.normal * push.depth);
            let under = self.cells.area_under(&moved);
            (under.within(self.area) == under)
                .then(|| self.obstacles(&moved, under, Some(block)).next())
        };
        let Some(BlockOverlap { own: next, .. }) = landing(own)? else { return Some(own) };
        let slant = next.normal.dot(own.normal);
        let next = Separation { depth: next.depth + own.depth * slant, ..next };
        let push = if next.depth * slant >= own.depth { next } else { own.beyond_both(next)? };
        landing(push)?.is_none().then_some(push)
    }

    /// The blocks that a body overlaps, other than one.
    #[inline]
    fn obstacles(
        &self,
        body: &Convex,
        under: Area,
        but: Option<Area>,
    ) -> impl Iterator<Item = BlockOverlap> {
        let own_bits = |area: Area| bits(area.moved(-self.area.min));
        let blocks = blocks(self.solid, own_bits(under) & !but.map_or(0, own_bits))
            .map(|it| it.moved(self.area.min));
        let obstacle =
            |block| BlockOverlap { block, own: separation(&self.cells.convex(block), body) };
        blocks.map(obstacle).filter(|it| it.own.depth > self.cells.tolerance)
    }
}

/// Blocks of a window's solid cells that cover the `wanted` ones.
#[inline]
pub(super) fn blocks(solid: u64, wanted: u64) -> impl Iterator<Item = Area> {
    let mut left = solid & wanted;
    core::iter::from_fn(move || {
        let block = block_around(solid, (left != 0).then(|| left.trailing_zeros())?);
        left &= !bits(block);
        Some(block)
    })
}

/// Grows a solid cell along its row, and then up and down.
#[inline]
fn block_around(solid: u64, cell: u32) -> Area {
    let (x, y) = (cell % WINDOW as u32, cell / WINDOW as u32);
    let run = |line: u8, at: u32| {
        [at + 1 - (line << (7 - at)).leading_ones(), at + (line >> at).trailing_ones()]
            .map(|it| it as i32)
    };
    let rows = solid.to_le_bytes();
    let [left, right] = run(rows[y as usize], x);
    let columns = (u8::MAX >> (WINDOW - (right - left))) << left;
    let full =
        rows.iter().rev().fold(0, |full, row| full << 1 | u8::from(row & columns == columns));
    let [bottom, top] = run(full, y);
    Area { min: IVec2::new(left, bottom), max: IVec2::new(right, top) }
}

/// An area within a window.
#[inline]
fn bits(area: Area) -> u64 {
    let rows = u64::MAX >> (64 - WINDOW * area.size().y) << (WINDOW * area.min.y);
    (area.columns() * COLUMN) & rows
}
