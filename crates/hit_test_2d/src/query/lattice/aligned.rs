//! Two grids whose cells lie on each other, as a map's layers do. All their sides may be flush, which
//! is the worst case for outlines, and their rows are simply compared.

use alloc::collections::BTreeSet;

use glam::{DVec2, IVec2};

use super::PlacedCells;
use crate::math::bits::set_bits;
use crate::query::convex::Separation;
use crate::query::convex::piece::{Overlap, Verdict};
use crate::shape::lattice::{Area, CHUNK, Cell, Cells, Chunk, WAYS, by_chunk};

/// The way out is looked for within this many cells.
const LONGEST_WAY_OUT: i32 = 64;

/// `None` unless their cells lie on each other.
pub(super) fn test(a: &PlacedCells, b: &PlacedCells) -> Option<Verdict> {
    let (shift, [mine, yours]) = (shift(a, b)?, [&a.lattice.cells, &b.lattice.cells]);
    let mut known_to_miss = BTreeSet::new();
    let mut shared_point = |at: IVec2| {
        let cells = [mine.cell(at), yours.cell(at - shift)];
        let is_new = known_to_miss.insert(cells.map(core::ptr::from_ref::<Cell>));
        let point = is_new
            .then(|| cells[0].point_shared_with(cells[1], a.margin.max_element() as f32))??;
        Some((at, at.as_dvec2() + point.as_dvec2()))
    };
    let found =
        by_chunk(mine.bounds().within(yours.bounds().moved(shift))).find_map(|(corner, own)| {
            let (chunk, theirs) = (mine.chunk(corner), filled_rows(yours, corner - shift));
            own.rows().find_map(|y| {
                let both = filled(chunk, y) & theirs(y) & own.columns();
                set_bits(both).find_map(|x| shared_point(corner + IVec2::new(x as i32, y as i32)))
            })
        });
    Some(found.map_or(Verdict::Miss, |(at, point)| {
        Verdict::Hit(Overlap {
            push: way_out(a, at, |cell| !yours.cell(cell - shift).is_empty()),
            point: a.to_world.transform_point2(point),
            parts: [a.lattice.part(at), b.lattice.part(at - shift)],
        })
    }))
}

/// From the other's cells to the first one's, if that is all that differs.
fn shift(a: &PlacedCells, b: &PlacedCells) -> Option<IVec2> {
    let (between, Area { min, max }) = (a.to_cells * b.to_world, b.lattice.cells.bounds());
    let shift = Area::cell_at(between.translation + 0.5);
    let lands = |corner: IVec2| {
        let error = between.transform_point2(corner.as_dvec2()) - (corner + shift).as_dvec2();
        error.abs().cmple(a.margin).all()
    };
    [min, max, min.with_x(max.x), min.with_y(max.y)].into_iter().all(lands).then_some(shift)
}

fn filled(chunk: &Chunk, row: usize) -> u64 {
    chunk.solid[row] | chunk.polygons_in(row)
}

/// The rows of a chunk that begins at any cell.
fn filled_rows(cells: &Cells, first: IVec2) -> impl Fn(usize) -> u64 {
    let within = (first & (CHUNK - 1)).as_uvec2();
    let chunks = [0, CHUNK].map(|y| [0, CHUNK].map(|x| cells.chunk(first + IVec2::new(x, y))));
    move |row| {
        let (row, side) = (row + within.y as usize, CHUNK as usize);
        let [low, high] = chunks[row / side].map(|chunk| filled(chunk, row % side));
        low >> within.x | high.unbounded_shl(CHUNK as u32 - within.x)
    }
}

/// The shortest move along a row or a column that parts the two runs of cells through a shared one.
fn way_out(a: &PlacedCells, at: IVec2, is_others: impl Fn(IVec2) -> bool) -> Separation {
    let run = |way: IVec2, holds: &dyn Fn(IVec2) -> bool| {
        (1..LONGEST_WAY_OUT).take_while(|&steps| holds(at + way * steps)).count() as f64
    };
    let along = |way: IVec2| {
        let cells =
            1.0 + run(way, &|cell| !a.lattice.cells.cell(cell).is_empty()) + run(-way, &is_others);
        let (normal, cells_per_unit) = a.normal_in_world(way.as_dvec2()).normalize_and_length();
        Separation { normal, depth: cells / cells_per_unit }
    };
    let none = Separation { normal: DVec2::X, depth: f64::INFINITY };
    WAYS.into_iter().map(along).fold(none, Separation::or_shallower)
}
