//! Finds the shapes at a place, along a line, or near a point.

use glam::{Vec2, Vec4};

use super::node::{Boxes, WIDTH};
use super::{Item, Tree};
use crate::{Bounds, ROUNDING};

/// Something to look for, which can tell how far off each of four boxes is.
pub(crate) trait Probe {
    /// No more than the distance to anything in each box. Infinite if it cannot be met at all.
    fn distances(&self, min_x: Vec4, min_y: Vec4, max_x: Vec4, max_y: Vec4) -> Vec4;
}

/// The shapes of one space that are members of any of some layers.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub space: u32,
    pub layers: u32,
}

/// What overlaps a box.
pub(crate) struct Area(pub Bounds);

impl Probe for Area {
    #[inline]
    fn distances(&self, min_x: Vec4, min_y: Vec4, max_x: Vec4, max_y: Vec4) -> Vec4 {
        let Bounds { min, max } = self.0;
        let overlapping = min_x.cmple(Vec4::splat(max.x))
            & min_y.cmple(Vec4::splat(max.y))
            & max_x.cmpge(Vec4::splat(min.x))
            & max_y.cmpge(Vec4::splat(min.y));
        Vec4::select(overlapping, Vec4::ZERO, Vec4::INFINITY)
    }
}

/// What is near a point.
pub(crate) struct Near(pub Vec2);

/// Covers the rounding in a distance to a box.
const JUST_UNDER_ONE: f32 = 1.0 - 4.0 * ROUNDING;

impl Probe for Near {
    #[inline]
    fn distances(&self, min_x: Vec4, min_y: Vec4, max_x: Vec4, max_y: Vec4) -> Vec4 {
        let x = (min_x - self.0.x).max(self.0.x - max_x).max(Vec4::ZERO);
        let y = (min_y - self.0.y).max(self.0.y - max_y).max(Vec4::ZERO);
        (x * x + y * y).sqrt() * JUST_UNDER_ONE
    }
}

/// What a box meets as it moves along a line.
pub(crate) struct Cast {
    start: Bounds,
    /// The distance travelled for each unit along each axis.
    per_unit: Vec2,
}

impl Cast {
    pub fn new(start: Bounds, direction: Vec2) -> Self {
        let tolerance = 2.0 * ROUNDING * start.min.abs().max(start.max.abs()).max_element();
        // The floor keeps a line along an axis from making NaN.
        let per_unit = direction.abs().max(Vec2::splat(1e-30)).recip().copysign(direction);
        Self { start: start.grown(tolerance + 1e-6), per_unit }
    }
}

impl Probe for Cast {
    #[inline]
    fn distances(&self, min_x: Vec4, min_y: Vec4, max_x: Vec4, max_y: Vec4) -> Vec4 {
        let Bounds { min, max } = self.start;
        let (left, right) = ((min_x - max.x) * self.per_unit.x, (max_x - min.x) * self.per_unit.x);
        let (bottom, top) = ((min_y - max.y) * self.per_unit.y, (max_y - min.y) * self.per_unit.y);
        let enter = left.min(right).max(bottom.min(top)).max(Vec4::ZERO) * JUST_UNDER_ONE;
        let exit = left.max(right).min(bottom.max(top));
        Vec4::select(enter.cmple(exit), enter, Vec4::INFINITY)
    }
}

impl Tree {
    /// Visits the items in a scope whose boxes are within `limit`, nearer ones first as far
    /// as that is cheap. Each visit may lower the limit, which must be finite.
    #[inline]
    pub fn search(
        &self,
        probe: &impl Probe,
        scope: Scope,
        limit: &mut f32,
        visit: &mut impl FnMut(&Item, &mut f32),
    ) {
        if let Some(top) = self.levels.len().checked_sub(1) {
            Search { tree: self, probe, scope, limit, visit }.open(top, 0);
        }
    }
}

struct Search<'a, P, V> {
    tree: &'a Tree,
    probe: &'a P,
    scope: Scope,
    limit: &'a mut f32,
    visit: &'a mut V,
}

impl<P: Probe, V: FnMut(&Item, &mut f32)> Search<'_, P, V> {
    fn open(&mut self, height: usize, index: usize) {
        let nodes = &self.tree.levels[height];
        let (distances, mut lanes) = self.measure(&nodes.boxes[index]);
        while lanes != 0 {
            let lane = nearest_lane(&distances, lanes);
            if distances[lane] > *self.limit {
                return;
            }
            lanes &= !(1 << lane);
            let entry = index * WIDTH + lane;
            let [first, last] = nodes.spaces(entry);
            if nodes.layers(entry).memberships & self.scope.layers == 0
                || !(first..=last).contains(&self.scope.space)
            {
                continue;
            }
            match height.checked_sub(1) {
                Some(below) => self.open(below, entry),
                None => (self.visit)(&self.tree.items()[entry], self.limit),
            }
        }
    }

    #[inline]
    fn measure(&self, node: &Boxes) -> ([f32; WIDTH], u32) {
        let (mut distances, mut lanes) = ([0.0; WIDTH], 0);
        for half in [0, WIDTH / 2] {
            let load = |column: &[f32; WIDTH]| Vec4::from_slice(&column[half..]);
            let four = self.probe.distances(
                load(&node.min_x),
                load(&node.min_y),
                load(&node.max_x),
                load(&node.max_y),
            );
            four.write_to_slice(&mut distances[half..]);
            let is_filled = load(&node.min_x).cmple(load(&node.max_x));
            lanes |= (is_filled & four.cmple(Vec4::splat(*self.limit))).bitmask() << half;
        }
        (distances, lanes)
    }
}

#[inline]
fn nearest_lane(distances: &[f32; WIDTH], lanes: u32) -> usize {
    let mut nearest = lanes.trailing_zeros() as usize % WIDTH;
    let mut rest = lanes & (lanes - 1);
    while rest != 0 {
        let lane = rest.trailing_zeros() as usize % WIDTH;
        if distances[lane] < distances[nearest] {
            nearest = lane;
        }
        rest &= rest - 1;
    }
    nearest
}
