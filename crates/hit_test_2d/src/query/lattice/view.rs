//! One mask's edge pixels, looked up in another.

use glam::{DAffine2, DVec2, IVec2};
use smallvec::SmallVec;

use super::PlacedCells;
use crate::math::bits::set_bits;
use crate::shape::lattice::{Area, CHUNK, Chunk, WINDOW, by_chunk};

/// Places in a chunk are in fixed point with this many bits of fraction, so that rounding down is a
/// shift. They are off by less than `BLUR` pixels.
const FRACTION: u32 = 16;
const BLUR: f64 = 0.01;

/// A pixel that is more than this many of the other's across would overflow those places.
const MOST_RATIO: f64 = 64.0;

pub(super) struct View<'c, 'a> {
    pub own: &'c PlacedCells<'a>,
    pub other: &'c PlacedCells<'a>,
    to_other: DAffine2,
    from_other: DAffine2,
}

/// Some pixels of a row: a bit for each, from the first on.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub first: IVec2,
    pub bits: u64,
}

/// Only an overlap that is hundreds of pixels tall takes the heap. It is filled in place, as moving it
/// would cost more than the test.
pub(super) type Runs = SmallVec<[Run; 256]>;

impl<'c, 'a> View<'c, 'a> {
    /// From each mask to the other. `None` if their pixels are too unequal, or if one of the first's
    /// could overlap more than the nine of the other's that are around its centre.
    #[inline]
    pub fn both(a: &'c PlacedCells<'a>, b: &'c PlacedCells<'a>) -> Option<[Self; 2]> {
        let (to_b, to_a) = (b.to_cells * a.to_world, a.to_cells * b.to_world);
        let is_fair = half_pixel(&to_b).max_element() < 1.0 - BLUR
            && half_pixel(&to_a).max_element() < MOST_RATIO;
        is_fair.then_some([
            Self { own: a, other: b, to_other: to_b, from_other: to_a },
            Self { own: b, other: a, to_other: to_a, from_other: to_b },
        ])
    }

    /// The edge pixels whose centres are in the other mask.
    #[inline(always)]
    pub fn centred_inside(&self, runs: &mut Runs) {
        self.select(0, |chunk, y| chunk.edges[y], is_solid, runs);
    }

    /// Whether one of its islands begins in the other mask. If no edges meet, it lies there whole.
    #[inline(always)]
    pub fn has_island_inside(&self, spare: &mut Runs) -> bool {
        self.select(0, Chunk::island_starts, is_solid, spare);
        !spare.is_empty()
    }

    /// The edge pixels that overlap the other mask by more than the tolerance.
    #[inline(always)]
    pub fn overlapping(&self, runs: &mut Runs) {
        self.select(1, |chunk, y| chunk.edges[y], is_near_solid, runs);
        runs.retain_mut(|run| {
            let is_clear =
                |&x: &usize| self.overlapped_by(run.first + IVec2::X * x as i32).is_none();
            run.bits = set_bits(run.bits).filter(is_clear).fold(run.bits, |bits, x| bits ^ 1 << x);
            run.bits != 0
        });
    }

    /// One of the other's pixels that a pixel overlaps by more than the tolerance.
    #[inline]
    pub fn overlapped_by(&self, pixel: IVec2) -> Option<IVec2> {
        let (own_center, cells) = (pixel.as_dvec2() + 0.5, &self.other.lattice.cells);
        let center = self.to_other.transform_point2(own_center);
        // Only the rows and columns of either can part two pixels.
        let half = (half_pixel(&self.to_other) - self.other.margin).max(DVec2::ZERO);
        let limit = half_pixel(&self.from_other) + 0.5 - self.own.margin;
        let near = Area::under(center - half, center + half);
        let solid = set_bits(cells.window(near)?).map(|bit| bit as i32);
        solid.map(|bit| near.min + IVec2::new(bit % WINDOW, bit / WINDOW)).find(|other| {
            (self.from_other.transform_point2(other.as_dvec2() + 0.5) - own_center)
                .abs()
                .cmplt(limit)
                .all()
        })
    }

    /// Goes chunk against chunk, so that the innermost loop has no branch. `pixels` gives those to
    /// try in a row. `test` gets where one's centre is in a chunk, and looks `reach` pixels around.
    #[inline(always)]
    fn select(
        &self,
        reach: i32,
        pixels: impl Fn(&Chunk, usize) -> u64,
        test: impl Fn(&Chunk, IVec2) -> bool,
        runs: &mut Runs,
    ) {
        let (own, other) = (&self.own.lattice.cells, &self.other.lattice.cells);
        let fixed = |vector: DVec2| (vector * f64::from(1 << FRACTION)).as_ivec2();
        let (across, down) =
            (fixed(self.to_other.matrix2.x_axis), fixed(self.to_other.matrix2.y_axis));
        runs.clear();
        let near = around(other.bounds().grown(reach), &self.from_other);
        for (corner, chunk, area) in own.chunks_with_edges(near) {
            let there = around(area.moved(corner), &self.to_other).grown(reach);
            for (other_corner, _) in by_chunk(there.within(other.bounds())) {
                let other_chunk = other.chunk(other_corner);
                let first = fixed(
                    self.to_other.transform_point2(corner.as_dvec2() + 0.5)
                        - other_corner.as_dvec2(),
                );
                for y in area.rows() {
                    let start = first + down * y as i32;
                    let mut bits = 0;
                    for x in set_bits(pixels(chunk, y) & area.columns()) {
                        bits |=
                            u64::from(test(other_chunk, (start + across * x as i32) >> FRACTION))
                                << x;
                    }
                    if bits != 0 {
                        runs.push(Run { first: corner + IVec2::Y * y as i32, bits });
                    }
                }
            }
        }
    }
}

/// Of the upright box around a pixel, in another space.
#[inline(always)]
fn half_pixel(transform: &DAffine2) -> DVec2 {
    transform.matrix2.abs() * DVec2::splat(0.5)
}

/// The cells that an area meets in another space.
#[inline(always)]
fn around(area: Area, transform: &DAffine2) -> Area {
    let center = transform.transform_point2(area.center());
    let half = transform.matrix2.abs() * (area.size().as_dvec2() * 0.5);
    Area::under(center - half, center + half)
}

#[inline(always)]
fn is_solid(chunk: &Chunk, at: IVec2) -> bool {
    (((at.x | at.y) as u32) < CHUNK as u32) & chunk.is_solid(at)
}

/// Whether any of the nine pixels around one is solid. Along the chunk's rim, it may err toward yes.
#[inline(always)]
fn is_near_solid(chunk: &Chunk, at: IVec2) -> bool {
    let within = at.clamp(IVec2::ONE, IVec2::splat(CHUNK - 2));
    let rows = &chunk.solid[within.y as usize - 1..][..3];
    let is_near = (at - within).abs().max_element() <= 2;
    is_near & ((rows[0] | rows[1] | rows[2]) >> (within.x - 1) & 0b111 != 0)
}
