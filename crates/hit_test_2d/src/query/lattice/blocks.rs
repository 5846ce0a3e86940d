//! A few solid cells, taken as the largest blocks that they make. A floor or a wall is then one
//! rectangle, with no seams.

use glam::IVec2;

use crate::shape::lattice::{Area, WINDOW};

/// The first cell of each row of a window.
const COLUMN: u64 = 0x0101_0101_0101_0101;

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
