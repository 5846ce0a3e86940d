//! Puts shapes in the order of a Hilbert curve, which keeps neighbours in a list close in space.
//! Shapes of different spaces are kept apart, each along a curve of their own.

use alloc::vec::Vec;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use glam::Vec2;

use super::Source;
use super::node::WIDTH;
use crate::math::buffers::{make_room, trim};
use crate::math::radix::Sorter;
use crate::{Bounds, Layers};

/// More shapes than this in one cell are sorted again, on a grid of their own.
const MOST_IN_CELL: usize = 16;

/// How many shapes are looked at to lay the first grid.
const SAMPLES: usize = 64;

/// How much the spread may grow before sorting again pays.
const MOST_DRIFT: f32 = 1.1;

/// A few shapes that stray go unnoticed in a sample, so no order is used more often than this.
const MOST_USES: u32 = 16;

/// How many centres are turned into cells at a time. A multiple of every vector width.
const BLOCK: usize = 64;

/// A shape's cell along the curve in the upper half, and its id in the lower.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ranked(u64);

impl Ranked {
    #[inline]
    pub fn id(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    fn cell(&self) -> u64 {
        self.0 >> 32
    }
}

#[derive(Debug, Default)]
pub(crate) struct CurveOrder {
    ranked: Vec<Ranked>,
    sorter: Sorter<Ranked>,
    /// The spread when it was sorted, and how often it has been used since.
    sorted_spread: f32,
    uses: u32,
}

impl CurveOrder {
    pub fn sort(
        &mut self,
        level: Level,
        (ids, count): (impl Iterator<Item = u32>, usize),
        center: impl Fn(u32) -> Vec2,
        source: &impl Source,
    ) {
        self.ranked.clear();
        make_room(&mut self.ranked, count);
        self.ranked.extend(ids.map(|id| Ranked(id.into())));
        if source.has_spaces() {
            let mut all = 0;
            for shape in &mut self.ranked {
                shape.0 |= u64::from(source.space(shape.id())) << 32;
                all |= shape.cell();
            }
            self.sorter.sort(&mut self.ranked, (all | 1).ilog2() + 1, Ranked::cell);
        }
        for shapes in self.ranked.chunk_by_mut(|a, b| a.cell() == b.cell()) {
            let bounds = if shapes.len() > SAMPLES {
                bulk_bounds(shapes, &center)
            } else {
                exact_bounds(shapes, &center)
            };
            sort_within(bounds, level, shapes, &mut self.sorter, &center, &|id| source.layers(id));
        }
        (self.sorted_spread, self.uses) = (self.spread(center), 1);
    }

    pub fn last(&self) -> &[Ranked] {
        &self.ranked
    }

    /// Whether the same shapes have moved so little that the last order still serves.
    pub fn can_be_reused(&mut self, center: impl Fn(u32) -> Vec2) -> bool {
        self.uses += 1;
        self.uses <= MOST_USES && self.spread(center) <= self.sorted_spread * MOST_DRIFT
    }

    /// A measure of how far apart the shapes of a leaf are, from a sample of the leaves.
    fn spread(&self, center: impl Fn(u32) -> Vec2) -> f32 {
        let stride = (self.ranked.len() / WIDTH / SAMPLES).max(4);
        let leaves = self.ranked.chunks(WIDTH).step_by(stride);
        // The root keeps one leaf that spans two crowds from hiding the drift of all the others.
        leaves.map(|leaf| libm::sqrtf(exact_bounds(leaf, &center).size().element_sum())).sum()
    }

    /// It must be sorted before it is used again.
    pub fn trim(&mut self, in_use: usize) {
        self.ranked.truncate(in_use);
        self.uses = MOST_USES;
        trim(&mut self.ranked);
        self.sorter.trim(in_use);
    }
}

fn sort_within(
    bounds: Bounds,
    level: Level,
    shapes: &mut [Ranked],
    sorter: &mut Sorter<Ranked>,
    center: &impl Fn(u32) -> Vec2,
    layers: &impl Fn(u32) -> Layers,
) {
    // A few cells for each shape.
    let bits = (shapes.len().max(1).ilog2() / 2 + 2).min(11);
    let grid = CurveCells::over(bounds, bits);
    dispatch!(level, simd => grid.rank(simd, shapes, center));
    sorter.sort(shapes, 2 * bits, Ranked::cell);

    // Crowds far apart each fall into one cell. Their own bounds part them, unless they coincide.
    let mut start = 0;
    while start + MOST_IN_CELL < shapes.len() {
        let cell = shapes[start].cell();
        if shapes[start + MOST_IN_CELL].cell() != cell {
            start += MOST_IN_CELL / 2;
            continue;
        }
        let first = start
            - shapes[..start]
                .iter()
                .rev()
                .take(MOST_IN_CELL)
                .take_while(|s| s.cell() == cell)
                .count();
        let end = start + shapes[start..].iter().take_while(|shape| shape.cell() == cell).count();
        let crowd = &mut shapes[first..end];
        let own = exact_bounds(crowd, center);
        if own.size().max_element() > 1e-20 {
            sort_within(own, level, crowd, sorter, center, layers);
            // The finer cells must not be mistaken for those that follow.
            crowd.iter_mut().for_each(|shape| *shape = Ranked(cell << 32 | u64::from(shape.id())));
        } else {
            // A group of one kind is passed over whole by those that it does not pair with.
            crowd.sort_unstable_by_key(|shape| {
                let Layers { memberships, filters } = layers(shape.id());
                (memberships, filters, shape.id())
            });
        }
        start = end;
    }
}

fn exact_bounds(shapes: &[Ranked], center: impl Fn(u32) -> Vec2) -> Bounds {
    let places = shapes.iter().map(|shape| Bounds::around(center(shape.id()), Vec2::ZERO));
    places.fold(Bounds::EMPTY, Bounds::union)
}

/// Where most of the shapes are. A stray one far away must not coarsen the grid for the rest.
fn bulk_bounds(shapes: &[Ranked], center: impl Fn(u32) -> Vec2) -> Bounds {
    let samples: [Vec2; SAMPLES] =
        core::array::from_fn(|i| center(shapes[i * (shapes.len() - 1) / (SAMPLES - 1)].id()));
    let [[min_x, max_x], [min_y, max_y]] = [0, 1].map(|axis| {
        let mut values = samples.map(|sample| sample[axis]);
        [1, SAMPLES - 2].map(|rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
    });
    let bulk = Bounds { min: Vec2::new(min_x, min_y), max: Vec2::new(max_x, max_y) };
    Bounds::around(bulk.center(), bulk.size() * 0.6)
}

/// Square cells, `1 << bits` to a side. What lies outside counts to the nearest cell.
struct CurveCells {
    origin: Vec2,
    cells_per_unit: f32,
    bits: u32,
}

impl CurveCells {
    fn over(bounds: Bounds, bits: u32) -> Self {
        let side = bounds.size().max_element().max(1e-20);
        Self { origin: bounds.min, cells_per_unit: (1 << bits) as f32 / side, bits }
    }

    #[inline(always)]
    fn rank<S: Simd>(&self, simd: S, shapes: &mut [Ranked], center: impl Fn(u32) -> Vec2) {
        let (mut xs, mut ys, mut cells) = ([0.0; BLOCK], [0.0; BLOCK], [0; BLOCK]);
        for block in shapes.chunks_mut(BLOCK) {
            for ((shape, x), y) in block.iter().zip(&mut xs).zip(&mut ys) {
                (*x, *y) = center(shape.id()).into();
            }
            for start in (0..block.len()).step_by(S::f32s::LEN) {
                let lanes = start..start + S::f32s::LEN;
                let x = self.column(simd, &xs[lanes.clone()], self.origin.x);
                let y = self.column(simd, &ys[lanes.clone()], self.origin.y);
                self.along_curve(simd, x, y).store_slice(&mut cells[lanes]);
            }
            for (shape, &cell) in block.iter_mut().zip(&cells) {
                *shape = Ranked(u64::from(cell) << 32 | u64::from(shape.id()));
            }
        }
    }

    #[inline(always)]
    fn column<S: Simd>(&self, simd: S, places: &[f32], origin: f32) -> S::u32s {
        let last = ((1 << self.bits) - 1) as f32;
        let scaled = (S::f32s::from_slice(simd, places) - origin) * self.cells_per_unit;
        scaled.max(0.0).min(last).to_int::<S::i32s>().cast_unsigned()
    }

    /// Picks a quadrant for each bit, and turns the rest so that the quadrants' curves join up.
    #[inline(always)]
    fn along_curve<S: Simd>(&self, simd: S, mut x: S::u32s, mut y: S::u32s) -> S::u32s {
        let zero = S::u32s::splat(simd, 0);
        let mut cell = zero;
        for bit in (0..self.bits).rev() {
            let (right, up) = ((x >> bit) & 1, (y >> bit) & 1);
            cell = (cell << 2) | (right << 1) | (right ^ up);
            let lower = up - 1;
            let turn = ((x ^ y) ^ (zero - right)) & lower;
            (x, y) = (x ^ turn, y ^ turn);
        }
        cell
    }
}
