//! Finds the shapes at a place, along a line, or near a point.

use glam::{BVec4A, Vec2, Vec4};

use super::node::{Boxes, WIDTH};
use super::{Item, Tree};
use crate::{Bounds, ROUNDING};

/// Something to look for, which can tell how far off each of four boxes is.
pub(crate) trait Probe {
    /// Whether a shape counts all along its motion, and not only where it is.
    const SEES_MOTION: bool = false;

    /// If not, every box is either met at once or never.
    const HAS_DEPTH: bool = true;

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
    const HAS_DEPTH: bool = false;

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

/// What has overlapped a box at any time during the step.
pub(crate) struct Passing(pub Area);

impl Probe for Passing {
    const SEES_MOTION: bool = true;
    const HAS_DEPTH: bool = false;

    #[inline]
    fn distances(&self, min_x: Vec4, min_y: Vec4, max_x: Vec4, max_y: Vec4) -> Vec4 {
        self.0.distances(min_x, min_y, max_x, max_y)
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
            Descent { tree: self, probe, scope, limit, visit }.open(top, 0);
        }
    }
}

struct Descent<'a, P, V> {
    tree: &'a Tree,
    probe: &'a P,
    scope: Scope,
    limit: &'a mut f32,
    visit: &'a mut V,
}

impl<P: Probe, V: FnMut(&Item, &mut f32)> Descent<'_, P, V> {
    fn open(&mut self, height: usize, index: usize) {
        let nodes = &self.tree.levels[height];
        let (distances, mut lanes) = self.measure(&nodes.boxes[index], nodes.starts_of(index));
        while lanes != 0 {
            let lane = if P::HAS_DEPTH {
                nearest_lane(distances, lanes)
            } else {
                lanes.trailing_zeros() as usize
            };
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
            if P::HAS_DEPTH {
                lanes &= lanes_within(distances, *self.limit);
            }
        }
    }

    #[inline(always)]
    fn measure(&self, node: &Boxes, starts: &Boxes) -> ([Vec4; 2], u32) {
        let (mut distances, mut lanes) = ([Vec4::ZERO; 2], 0);
        for half in [0, WIDTH / 2] {
            let load = |column: &[f32; WIDTH]| Vec4::from_slice(&column[half..]);
            let low =
                |end, start| if P::SEES_MOTION { load(end).min(load(start)) } else { load(end) };
            let high =
                |end, start| if P::SEES_MOTION { load(end).max(load(start)) } else { load(end) };
            let four = self.probe.distances(
                low(&node.min_x, &starts.min_x),
                low(&node.min_y, &starts.min_y),
                high(&node.max_x, &starts.max_x),
                high(&node.max_y, &starts.max_y),
            );
            distances[half / 4] = four;
            let is_filled = load(&node.min_x).cmple(load(&node.max_x));
            lanes |= (is_filled & four.cmple(Vec4::splat(*self.limit))).bitmask() << half;
        }
        (distances, lanes)
    }
}

#[inline(always)]
fn lanes_within([low, high]: [Vec4; 2], limit: f32) -> u32 {
    low.cmple(Vec4::splat(limit)).bitmask() | high.cmple(Vec4::splat(limit)).bitmask() << 4
}

/// Without a branch, as none could be predicted.
#[inline(always)]
fn nearest_lane(distances: [Vec4; 2], lanes: u32) -> usize {
    let among = |half: usize| {
        let is_open = BVec4A::from([1, 2, 4, 8].map(|bit| lanes >> (4 * half) & bit != 0));
        Vec4::select(is_open, distances[half], Vec4::INFINITY)
    };
    let nearest = among(0).min(among(1)).min_element();
    (lanes & lanes_within(distances, nearest)).trailing_zeros() as usize
}
