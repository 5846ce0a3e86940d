use alloc::vec::Vec;

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*, u32x8};
use glam::Vec2;

use crate::math::buffers::{make_room, trim};
use crate::{Bounds, Layers, ROUNDING};

/// How many entries a node holds.
pub(super) const WIDTH: usize = 8;

/// A shape's box and layers, or the union of those of a group of shapes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub bounds: Bounds,
    pub layers: Layers,
}

/// A box that changes steadily during a step, and holds a shape all the while.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptBounds {
    pub start: Bounds,
    pub end: Bounds,
}

impl SweptBounds {
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { start: self.start.union(other.start), end: self.end.union(other.end) }
    }
}

/// The boxes of eight entries, with each field in a vector of its own.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Boxes {
    pub min_x: [f32; WIDTH],
    pub min_y: [f32; WIDTH],
    pub max_x: [f32; WIDTH],
    pub max_y: [f32; WIDTH],
}

impl Boxes {
    const EMPTY: Self = Self {
        min_x: [f32::INFINITY; WIDTH],
        min_y: [f32::INFINITY; WIDTH],
        max_x: [f32::NEG_INFINITY; WIDTH],
        max_y: [f32::NEG_INFINITY; WIDTH],
    };

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: Bounds) {
        [self.min_x[lane], self.min_y[lane]] = bounds.min.into();
        [self.max_x[lane], self.max_y[lane]] = bounds.max.into();
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Bounds {
        let min = Vec2::new(self.min_x[lane], self.min_y[lane]);
        Bounds { min, max: Vec2::new(self.max_x[lane], self.max_y[lane]) }
    }

    /// How far each box reaches past each side of another. They overlap if all four are above 0.
    #[inline(always)]
    fn overlaps<S: Simd>(&self, simd: S, Bounds { min, max }: Bounds) -> [f32x8<S>; 4] {
        [
            f32x8::splat(simd, max.x) - f32x8::load_array(simd, self.min_x),
            f32x8::splat(simd, max.y) - f32x8::load_array(simd, self.min_y),
            f32x8::load_array(simd, self.max_x) - min.x,
            f32x8::load_array(simd, self.max_y) - min.y,
        ]
    }

    #[inline(always)]
    pub fn union<S: Simd>(&self, simd: S) -> Bounds {
        let min = Vec2::new(
            f32x8::load_array(simd, self.min_x).reduce_min(),
            f32x8::load_array(simd, self.min_y).reduce_min(),
        );
        let max = Vec2::new(
            f32x8::load_array(simd, self.max_x).reduce_max(),
            f32x8::load_array(simd, self.max_y).reduce_max(),
        );
        Bounds { min, max }
    }
}

/// The layers of eight entries.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Masks {
    memberships: [u32; WIDTH],
    filters: [u32; WIDTH],
}

impl Masks {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, layers: Layers) {
        (self.memberships[lane], self.filters[lane]) = (layers.memberships, layers.filters);
    }

    #[inline(always)]
    pub fn union(&self) -> Layers {
        let any = |bits: [u32; WIDTH]| bits.into_iter().fold(0, |all, bits| all | bits);
        Layers { memberships: any(self.memberships), filters: any(self.filters) }
    }
}

/// The range of spaces of each of eight entries. Shapes are sorted by space, so most ranges are short.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Spaces {
    first: [u32; WIDTH],
    last: [u32; WIDTH],
}

impl Spaces {
    const EMPTY: Self = Self { first: [u32::MAX; WIDTH], last: [0; WIDTH] };

    #[inline(always)]
    pub fn set(&mut self, lane: usize, [first, last]: [u32; 2]) {
        (self.first[lane], self.last[lane]) = (first, last);
    }

    #[inline(always)]
    pub fn union(&self) -> [u32; 2] {
        [self.first.into_iter().fold(u32::MAX, u32::min), self.last.into_iter().fold(0, u32::max)]
    }
}

/// One level of a tree. Entry `i` is lane `i % 8` of node `i / 8`.
#[derive(Debug, Default)]
pub(super) struct Nodes {
    pub boxes: Vec<Boxes>,
    /// With those, they make a [`SweptBounds`] for each entry. Empty if no shape has moved.
    pub starts: Vec<Boxes>,
    /// Empty if every shape has the default layers.
    pub masks: Vec<Masks>,
    /// Empty if every shape is in space 0.
    pub spaces: Vec<Spaces>,
}

impl Nodes {
    /// Makes `len` nodes, at least one. All lanes but those of the last are then to be written.
    pub fn resize(&mut self, len: usize, [has_motion, has_layers, has_spaces]: [bool; 3]) {
        fn resize<T: Copy>(nodes: &mut Vec<T>, len: usize, empty: T) {
            make_room(nodes, len);
            nodes.truncate(len.saturating_sub(1));
            nodes.resize(len, empty);
        }
        resize(&mut self.boxes, len, Boxes::EMPTY);
        resize(&mut self.starts, if has_motion { len } else { 0 }, Boxes::EMPTY);
        resize(&mut self.masks, if has_layers { len } else { 0 }, Masks::default());
        resize(&mut self.spaces, if has_spaces { len } else { 0 }, Spaces::EMPTY);
    }

    pub fn trim(&mut self) {
        trim(&mut self.boxes);
        trim(&mut self.starts);
        trim(&mut self.masks);
        trim(&mut self.spaces);
    }

    /// The first and the last space of an entry.
    #[inline(always)]
    pub fn spaces(&self, entry: usize) -> [u32; 2] {
        let lane = entry % WIDTH;
        self.spaces.get(entry / WIDTH).map_or([0, 0], |it| [it.first[lane], it.last[lane]])
    }

    /// A bit for each of a node's entries that may have a shape in this range of spaces.
    #[inline(always)]
    pub fn sharing<S: Simd>(&self, simd: S, node: usize, [first, last]: [u32; 2]) -> u8 {
        let Some(spaces) = self.spaces.get(node) else { return if first == 0 { 0xFF } else { 0 } };
        (u32x8::load_array(simd, spaces.first).simd_le(last)
            & u32x8::load_array(simd, spaces.last).simd_ge(first))
        .to_bitmask() as u8
    }

    /// Those `among` a node's entries that may have a member of any of some layers. Where all shapes
    /// have the default layers, it leaves none out.
    #[inline(always)]
    pub fn members_of<S: Simd>(
        &self,
        simd: S,
        node: usize,
        layers: u32,
        among: mask32x8<S>,
    ) -> mask32x8<S> {
        let Some(masks) = self.masks.get(node) else { return among };
        among & !(u32x8::load_array(simd, masks.memberships) & layers).simd_eq(0)
    }

    /// The same for a space.
    #[inline(always)]
    pub fn in_space<S: Simd>(
        &self,
        simd: S,
        node: usize,
        space: u32,
        among: mask32x8<S>,
    ) -> mask32x8<S> {
        let Some(spaces) = self.spaces.get(node) else { return among };
        among
            & u32x8::load_array(simd, spaces.first).simd_le(space)
            & u32x8::load_array(simd, spaces.last).simd_ge(space)
    }

    #[inline(always)]
    pub fn layers(&self, entry: usize) -> Layers {
        self.masks.get(entry / WIDTH).map_or(Layers::DEFAULT, |masks| Layers {
            memberships: masks.memberships[entry % WIDTH],
            filters: masks.filters[entry % WIDTH],
        })
    }

    #[inline(always)]
    pub fn entry(&self, entry: usize) -> Entry {
        Entry { bounds: self.bounds(entry), layers: self.layers(entry) }
    }

    #[inline(always)]
    pub fn bounds(&self, entry: usize) -> Bounds {
        self.boxes[entry / WIDTH].get(entry % WIDTH)
    }

    #[inline(always)]
    pub fn start(&self, entry: usize) -> Bounds {
        self.starts_of(entry / WIDTH).get(entry % WIDTH)
    }

    #[inline(always)]
    pub fn starts_of(&self, node: usize) -> &Boxes {
        self.starts.get(node).unwrap_or(&self.boxes[node])
    }

    /// A bit for each of a node's entries whose box overlaps the given one.
    #[inline(always)]
    pub fn meeting<S: Simd>(&self, simd: S, node: usize, bounds: Bounds) -> u8 {
        let boxes = &self.boxes[node];
        let overlapping = f32x8::load_array(simd, boxes.min_x).simd_lt(bounds.max.x)
            & f32x8::load_array(simd, boxes.min_y).simd_lt(bounds.max.y)
            & f32x8::load_array(simd, boxes.max_x).simd_gt(bounds.min.x)
            & f32x8::load_array(simd, boxes.max_y).simd_gt(bounds.min.y);
        overlapping.to_bitmask() as u8
    }

    /// The same for an entry that was at `start`, and at any one time during the step.
    #[inline(always)]
    pub fn crossing<S: Simd>(&self, simd: S, node: usize, start: Bounds, end: Bounds) -> u8 {
        let before = self.starts_of(node).overlaps(simd, start);
        let after = self.boxes[node].overlaps(simd, end);
        let (mut first, mut last) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        // Empty lanes are told apart, as a motion from very far off would leave NaN in them.
        let mut never = f32x8::load_array(simd, self.boxes[node].min_x).simd_eq(f32::INFINITY);
        for (before, after) in before.into_iter().zip(after) {
            let (begins_apart, ends_apart) = (before.simd_le(0.0), after.simd_le(0.0));
            let time = before / (before - after);
            first = begins_apart.select(first.max(time), first);
            last = ends_apart.select(last.min(time), last);
            never |= begins_apart & ends_apart;
        }
        (first.simd_le(last + 4.0 * ROUNDING) & !never).to_bitmask() as u8
    }

    /// A bit for each of a node's entries whose layers may pair with these.
    #[inline(always)]
    pub fn pairing<S: Simd>(&self, simd: S, node: usize, layers: Layers) -> u8 {
        let Some(masks) = self.masks.get(node) else {
            return if layers.pairs_with(Layers::DEFAULT) { 0xFF } else { 0 };
        };
        let refused = (u32x8::load_array(simd, masks.memberships) & layers.filters).simd_eq(0)
            | (u32x8::load_array(simd, masks.filters) & layers.memberships).simd_eq(0);
        !(refused.to_bitmask() as u8)
    }
}
