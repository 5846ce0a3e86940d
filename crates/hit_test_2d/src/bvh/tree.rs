use alloc::vec::Vec;
use core::iter::repeat_with;

use fearless_simd::{Level, dispatch};

use super::Item;
use super::curve::Ranked;
use super::node::{Entry, Nodes, SweptBounds, WIDTH};
use crate::math::buffers::{resize, trim};
use crate::runner::Runner;
use crate::{Bounds, Layers};

/// How many neighbouring shapes make one job for a thread. Their data fits its cache.
pub(crate) const SECTION: usize = 1024;

/// What a tree is made from.
pub(crate) trait Source: Sync {
    fn copy_items(&self, order: &[Ranked], items: &mut [Item]);
    fn swept_bounds(&self, item: &Item) -> SweptBounds;
    fn layers(&self, id: u32) -> Layers;
    /// If not, every shape has the default layers.
    fn has_layers(&self) -> bool;
    fn space(&self, id: u32) -> u32;
    /// If not, every shape is in space 0.
    fn has_spaces(&self) -> bool;
}

/// On level 0, entry `i` stands for item `i`, and on each higher level for node `i` of the level
/// below. The top level has one node.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub(super) levels: Vec<Nodes>,
    items: Vec<Item>,
}

impl Tree {
    #[inline]
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn height(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub fn entry(&self, position: usize) -> Entry {
        self.levels[0].entry(position)
    }

    /// Fills the tree with the shapes in `order`. Unless it `has_motion`, they all rest.
    pub fn build(
        &mut self,
        (level, runner, threads): (Level, &impl Runner, usize),
        order: &[Ranked],
        source: &impl Source,
        has_motion: bool,
    ) {
        self.resize(order.len(), [has_motion, source.has_layers(), source.has_spaces()]);
        let Some(Nodes { boxes, starts, masks, spaces }) = self.levels.first_mut() else { return };
        let starts = starts.chunks_mut(SECTION / WIDTH).chain(repeat_with(Default::default));
        let masks = masks.chunks_mut(SECTION / WIDTH).chain(repeat_with(Default::default));
        let spaces = spaces.chunks_mut(SECTION / WIDTH).chain(repeat_with(Default::default));
        let leaves = boxes.chunks_mut(SECTION / WIDTH).zip(starts).zip(masks.zip(spaces));
        let jobs = order.chunks(SECTION).zip(self.items.chunks_mut(SECTION)).zip(leaves);
        runner.for_each(&mut alloc::vec![(); threads], jobs, |(), ((order, items), leaves)| {
            let ((boxes, starts), (masks, spaces)) = leaves;
            source.copy_items(order, items);
            if has_motion {
                for ((boxes, starts), items) in
                    boxes.iter_mut().zip(starts).zip(items.chunks(WIDTH))
                {
                    for (lane, item) in items.iter().enumerate() {
                        let SweptBounds { start, end } = source.swept_bounds(item);
                        starts.set(lane, start);
                        boxes.set(lane, end);
                    }
                }
            } else {
                for (boxes, items) in boxes.iter_mut().zip(items.chunks(WIDTH)) {
                    for (lane, item) in items.iter().enumerate() {
                        boxes.set(lane, item.obb.quad.bounds());
                    }
                }
            }
            for (masks, items) in masks.iter_mut().zip(items.chunks(WIDTH)) {
                for (lane, item) in items.iter().enumerate() {
                    masks.set(lane, source.layers(item.id()));
                }
            }
            for (spaces, items) in spaces.iter_mut().zip(items.chunks(WIDTH)) {
                for (lane, item) in items.iter().enumerate() {
                    spaces.set(lane, [source.space(item.id()); 2]);
                }
            }
        });
        self.fill_upper_levels(level);
    }

    /// Takes a shape out. The boxes above it stay as they are, which is safe but loose.
    pub fn vacate(&mut self, position: usize) {
        self.levels[0].boxes[position / WIDTH].set(position % WIDTH, Bounds::EMPTY);
    }

    pub fn trim(&mut self) {
        trim(&mut self.items);
        self.levels.iter_mut().for_each(Nodes::trim);
    }

    fn resize(&mut self, len: usize, columns: [bool; 3]) {
        resize(&mut self.items, len);
        let mut height = 0;
        let mut entries = len;
        while entries > usize::from(height > 0) {
            entries = entries.div_ceil(WIDTH);
            if height == self.levels.len() {
                self.levels.push(Nodes::default());
            }
            self.levels[height].resize(entries, columns);
            height += 1;
        }
        self.levels.truncate(height);
    }

    fn fill_upper_levels(&mut self, level: Level) {
        for height in 1..self.levels.len() {
            let [.., below, above] = &mut self.levels[..=height] else { continue };
            dispatch!(level, simd => {
                let ends = above.boxes.iter_mut().zip(below.boxes.chunks(WIDTH));
                let starts = above.starts.iter_mut().zip(below.starts.chunks(WIDTH));
                for (parent, children) in ends.chain(starts) {
                    for (lane, child) in children.iter().enumerate() {
                        parent.set(lane, child.union(simd));
                    }
                }
            });
            for (parent, children) in above.masks.iter_mut().zip(below.masks.chunks(WIDTH)) {
                for (lane, child) in children.iter().enumerate() {
                    parent.set(lane, child.union());
                }
            }
            for (parent, children) in above.spaces.iter_mut().zip(below.spaces.chunks(WIDTH)) {
                for (lane, child) in children.iter().enumerate() {
                    parent.set(lane, child.union());
                }
            }
        }
    }
}
