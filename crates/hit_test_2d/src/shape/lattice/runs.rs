//! The exposed sides within an area, straight from the bits. Those of solid cells that are in one
//! line come as one.

use glam::{IVec2, Vec2};

use super::{Area, CHUNK, Cells, Chunk};
use crate::math::bits::set_bits;

/// It has the inside on its left.
pub(crate) struct Run {
    /// From the area's corner.
    pub ends: [Vec2; 2],
    /// The cells that it begins and ends in.
    pub cells: [IVec2; 2],
}

impl Cells {
    /// `may_have_polygons` spares a mask the search for them.
    #[inline(always)]
    pub fn for_each_run(&self, area: Area, may_have_polygons: bool, mut visit: impl FnMut(Run)) {
        for (corner, chunk, own) in self.chunks_with_edges(area) {
            // From a corner of one cell of the chunk to a corner of another.
            let plain = |[first, last]: [IVec2; 2], [from, to]: [IVec2; 2]| Run {
                ends: [first + from, last + to].map(|end| (end + corner - area.min).as_vec2()),
                cells: [corner + first, corner + last],
            };
            // The columns in which a right or a left side is under way, and the row that each began in.
            let (mut open, mut since) = ([0; 2], [[0_u8; CHUNK as usize]; 2]);
            for y in own.min.y..=own.max.y {
                let edges = if y < own.max.y { chunk.edges[y as usize] & own.columns() } else { 0 };
                if edges | open[0] | open[1] == 0 {
                    continue;
                }
                let (first, mut exposed) = (corner + IVec2::Y * y, [0; 4]);
                if edges != 0 {
                    let odd =
                        if may_have_polygons { self.at_polygons(chunk, first, edges) } else { 0 };
                    for cell in set_bits(odd).map(|x| first + IVec2::X * x as i32) {
                        self.for_each_side(cell, |side| {
                            let ends = side.ends.map(|end| (end - area.min.as_dvec2()).as_vec2());
                            visit(Run { ends, cells: [cell; 2] });
                        });
                    }
                    let solid = self.beside(chunk, first, |it, y| it.solid[y], edges);
                    exposed = solid.map(|buried| edges & !odd & !buried);
                }
                let [left, right, bottom, top] = exposed;
                for [low, high] in runs(bottom).map(|run| run.map(|x| IVec2::new(x, y))) {
                    visit(plain([low, high], [IVec2::ZERO, IVec2::X]));
                }
                for [low, high] in runs(top).map(|run| run.map(|x| IVec2::new(x, y))) {
                    visit(plain([high, low], [IVec2::ONE, IVec2::Y]));
                }
                for (hand, now) in [right, left].into_iter().enumerate() {
                    for x in set_bits(open[hand] & !now) {
                        let [low, high] =
                            [since[hand][x].into(), y - 1].map(|y| IVec2::new(x as i32, y));
                        match hand {
                            0 => visit(plain([low, high], [IVec2::X, IVec2::ONE])),
                            _ => visit(plain([high, low], [IVec2::Y, IVec2::ZERO])),
                        }
                    }
                    set_bits(now & !open[hand]).for_each(|x| since[hand][x] = y as u8);
                    open[hand] = now;
                }
            }
        }
    }

    /// Those of some cells of a row that hold a polygon or lie beside one.
    #[inline(always)]
    fn at_polygons(&self, chunk: &Chunk, first: IVec2, cells: u64) -> u64 {
        let row = first.y & (CHUNK - 1);
        let is_on_rim = row == 0 || row == CHUNK - 1 || cells & (1 | 1 << (CHUNK - 1)) != 0;
        if chunk.polygons.is_none() && !is_on_rim {
            return 0;
        }
        let own = chunk.polygons_in(row as usize);
        cells
            & self
                .beside(chunk, first, Chunk::polygons_in, cells)
                .into_iter()
                .fold(own, |a, b| a | b)
    }
}

/// The first and last bit of each run of them.
#[inline(always)]
fn runs(bits: u64) -> impl Iterator<Item = [i32; 2]> {
    let (firsts, lasts) = (set_bits(bits & !(bits << 1)), set_bits(bits & !(bits >> 1)));
    firsts.zip(lasts).map(|(first, last)| [first as i32, last as i32])
}
