//! Finds the shapes at a place, along a line, or near a point.

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch, f32x8, i32x8, mask32x8, prelude::*};
use glam::Vec2;

use super::node::{Boxes, Nodes, WIDTH};
use super::{Item, Layers, Tree};
use crate::{Bounds, ROUNDING};

/// Enough for as many shapes as there are ids.
const MOST_LEVELS: usize = Item::ID_LIMIT.ilog2().div_ceil(WIDTH.ilog2()) as usize;

/// Something to look for, which can tell how far off each of eight boxes is.
pub(crate) trait Probe {
    /// Whether a shape counts all along its motion, and not only where it is.
    const SEES_MOTION: bool = false;

    /// If not, every box is either met at once or never.
    const HAS_DEPTH: bool = true;

    /// No more than the distance to anything in each box, and which can be met at all.
    fn distances<S: Simd>(&self, simd: S, boxes: [f32x8<S>; 4]) -> (f32x8<S>, mask32x8<S>);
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

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, boxes: [f32x8<S>; 4]) -> (f32x8<S>, mask32x8<S>) {
        let (Bounds { min, max }, [min_x, min_y, max_x, max_y]) = (self.0, boxes);
        let overlapping = min_x.simd_le(max.x)
            & min_y.simd_le(max.y)
            & max_x.simd_ge(min.x)
            & max_y.simd_ge(min.y);
        (f32x8::splat(simd, 0.0), overlapping)
    }
}

/// What has overlapped a box at any time during the step.
pub(crate) struct Passing(pub Area);

impl Probe for Passing {
    const SEES_MOTION: bool = true;
    const HAS_DEPTH: bool = false;

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, boxes: [f32x8<S>; 4]) -> (f32x8<S>, mask32x8<S>) {
        self.0.distances(simd, boxes)
    }
}

/// What is near a point.
pub(crate) struct Near(pub Vec2);

/// Covers the rounding in a distance to a box.
const JUST_UNDER_ONE: f32 = 1.0 - 4.0 * ROUNDING;

impl Probe for Near {
    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, boxes: [f32x8<S>; 4]) -> (f32x8<S>, mask32x8<S>) {
        let [min_x, min_y, max_x, max_y] = boxes;
        let x = (min_x - self.0.x).max(-max_x + self.0.x).max(0.0);
        let y = (min_y - self.0.y).max(-max_y + self.0.y).max(0.0);
        ((x * x + y * y).sqrt() * JUST_UNDER_ONE, mask32x8::splat(simd, true))
    }
}

/// What a box meets as it moves along a line.
pub(crate) struct Cast {
    start: Bounds,
    /// The distance travelled for each unit along each axis.
    per_unit: Vec2,
}

impl Cast {
    #[inline]
    pub fn new(start: Bounds, direction: Vec2) -> Self {
        let tolerance = 2.0 * ROUNDING * start.min.abs().max(start.max.abs()).max_element();
        // The floor keeps a line along an axis from making NaN.
        let per_unit = direction.abs().max(Vec2::splat(1e-30)).recip().copysign(direction);
        Self { start: start.grown(tolerance + 1e-6), per_unit }
    }
}

impl Probe for Cast {
    #[inline(always)]
    fn distances<S: Simd>(&self, _: S, boxes: [f32x8<S>; 4]) -> (f32x8<S>, mask32x8<S>) {
        let (Bounds { min, max }, [min_x, min_y, max_x, max_y]) = (self.start, boxes);
        let (left, right) = ((min_x - max.x) * self.per_unit.x, (max_x - min.x) * self.per_unit.x);
        let (bottom, top) = ((min_y - max.y) * self.per_unit.y, (max_y - min.y) * self.per_unit.y);
        let enter = left.min(right).max(bottom.min(top)).max(0.0) * JUST_UNDER_ONE;
        (enter, enter.simd_le(left.max(right).min(bottom.max(top))))
    }
}

/// Hears of an item, and may lower the limit.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&Item, &mut f32);

/// Visits the items in a scope whose boxes are within a finite `limit`, nearer ones first as far as
/// that is cheap.
pub(crate) fn search(
    (level, trees): (Level, [&Tree; 3]),
    probe: &impl Probe,
    scope: Scope,
    mut limit: f32,
    visit: Visit,
) {
    dispatch!(level, simd => for tree in trees {
        if tree.may_hold(scope) {
            descend(simd, tree, (probe, scope), &mut limit, visit);
        }
    });
}

impl Tree {
    /// It knows that without a look at any node if all its shapes have the default layers or space.
    #[inline(always)]
    fn may_hold(&self, scope: Scope) -> bool {
        self.levels.first().is_some_and(|nodes| {
            (!nodes.masks.is_empty() || scope.layers & Layers::DEFAULT.memberships != 0)
                && (!nodes.spaces.is_empty() || scope.space == 0)
        })
    }
}

/// A node, with the entries that have yet to be visited.
#[derive(Clone, Copy)]
struct Open<S: Simd> {
    height: usize,
    node: usize,
    lanes: u8,
    /// The bits of each one's distance, with its lane in place of the last few. So the least tells both.
    keys: i32x8<S>,
}

#[inline(always)]
fn descend<S: Simd, P: Probe>(
    simd: S,
    tree: &Tree,
    sought: (&P, Scope),
    limit: &mut f32,
    visit: Visit,
) {
    let mut waiting = ArrayVec::<Open<S>, MOST_LEVELS>::new();
    let mut open = Open::new(simd, tree, [tree.levels.len() - 1, 0], sought, *limit);
    loop {
        while open.lanes != 0 {
            let entry = open.node * WIDTH + open.take_next(simd, P::HAS_DEPTH);
            if let Some(below) = open.height.checked_sub(1) {
                if open.lanes != 0 {
                    waiting.push(open);
                }
                open = Open::new(simd, tree, [below, entry], sought, *limit);
            } else {
                visit(&tree.items()[entry], limit);
                open.keep_within(P::HAS_DEPTH, *limit);
            }
        }
        let Some(next) = waiting.pop() else { return };
        open = next;
        open.keep_within(P::HAS_DEPTH, *limit);
    }
}

impl<S: Simd> Open<S> {
    const LANE: i32 = WIDTH as i32 - 1;

    #[inline(always)]
    fn new<P: Probe>(
        simd: S,
        tree: &Tree,
        [height, node]: [usize; 2],
        (probe, scope): (&P, Scope),
        limit: f32,
    ) -> Self {
        let nodes: &Nodes = &tree.levels[height];
        let mut boxes @ [min_x, min_y, max_x, max_y] = load(simd, &nodes.boxes[node]);
        if P::SEES_MOTION {
            let start = load(simd, nodes.starts_of(node));
            boxes = [
                min_x.min(start[0]),
                min_y.min(start[1]),
                max_x.max(start[2]),
                max_y.max(start[3]),
            ];
        }
        let (distances, are_met) = probe.distances(simd, boxes);
        let are_met = are_met & min_x.simd_le(max_x) & distances.simd_le(limit);
        let are_met = nodes.members_of(simd, node, scope.layers, are_met);
        let are_met = nodes.in_space(simd, node, scope.space, are_met);
        let keys = distances.bitcast::<i32x8<S>>() & (i32::MAX & !Self::LANE)
            | i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let keys = are_met.select(keys, i32x8::splat(simd, i32::MAX));
        Self { height, node, lanes: are_met.to_bitmask() as u8, keys }
    }

    /// Without a branch, as none could be predicted.
    #[inline(always)]
    fn take_next(&mut self, simd: S, by_depth: bool) -> usize {
        let lane = if by_depth {
            let least = self.keys.reduce_min();
            self.keys = self.keys.simd_eq(least).select(i32x8::splat(simd, i32::MAX), self.keys);
            (least & Self::LANE) as usize
        } else {
            self.lanes.trailing_zeros() as usize
        };
        self.lanes &= !(1 << lane);
        lane
    }

    #[inline(always)]
    fn keep_within(&mut self, by_depth: bool, limit: f32) {
        if by_depth {
            let distances = (self.keys & !Self::LANE).bitcast::<f32x8<S>>();
            self.lanes &= distances.simd_le(limit).to_bitmask() as u8;
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, boxes: &Boxes) -> [f32x8<S>; 4] {
    [
        f32x8::load_array_ref(simd, &boxes.min_x),
        f32x8::load_array_ref(simd, &boxes.min_y),
        f32x8::load_array_ref(simd, &boxes.max_x),
        f32x8::load_array_ref(simd, &boxes.max_y),
    ]
}
