//! Finds the pairs of shapes whose boxes overlap.
//!
//! The one operation is a probe: an entry against the eight entries of a node. The survivors of a
//! list of probes are the next list, so the loop has no branch that depends on the data. Lists
//! have a fixed length, which bounds the memory however many pairs there are.

use alloc::{boxed::Box, vec::Vec};
use core::ops::{ControlFlow, Range};

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x8};

use super::Tree;
use super::node::{Nodes, WIDTH};

/// How many probes are run before their survivors are written down.
const BLOCK: usize = 64;

/// The length at which a list counts as full.
const LIST: usize = 768;

/// Two columns of equal length that pair up entries, nodes or items.
type Positions<'a> = [&'a [u32]; 2];

/// The pairs of items that a number of probes at the lowest level have met.
pub(crate) struct Met<'a> {
    pub positions: Positions<'a>,
    pub probes: usize,
}

/// When two boxes must overlap to count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum When {
    Now,
    InMotion,
}

/// With room for what one more block can meet.
type List = [[u32; LIST + BLOCK * WIDTH]; 2];

/// The lists of one thread.
#[derive(Debug, Default)]
pub(crate) struct PairSearch {
    /// Boxed, so that taking one and putting it back copies nothing.
    spare: Vec<Box<List>>,
}

impl PairSearch {
    /// Reports pairs within a tree. Every pair belongs to just one range of any partition.
    pub fn within(
        &mut self,
        (level, when): (Level, When),
        tree: &Tree,
        range: Range<usize>,
        report: &mut dyn FnMut(Met) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut walk = PairWalk { level, when, entries: tree, nodes: tree, lists: self, report };
        // Any two shapes descend from exactly one pair of siblings.
        let mut range = range;
        for height in 0..tree.levels.len() {
            let siblings = range.clone().map(|entry| [entry, entry / WIDTH]);
            walk.start(Stage::Siblings(height), siblings)?;
            range = range.start.div_ceil(WIDTH)..range.end.div_ceil(WIDTH);
        }
        ControlFlow::Continue(())
    }

    /// Reports pairs of the `chosen` items of `tree` with any of `other`, in that order.
    pub fn across(
        &mut self,
        (level, when): (Level, When),
        (tree, chosen): (&Tree, impl Iterator<Item = usize>),
        other: &Tree,
        report: &mut dyn FnMut(Met) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if tree.levels.is_empty() || other.levels.is_empty() {
            return ControlFlow::Continue(());
        }
        let mut walk = PairWalk { level, when, entries: tree, nodes: other, lists: self, report };
        walk.start(Stage::Sink(other.levels.len() - 1), chosen.map(|item| [item, 0]))
    }

    fn take(&mut self) -> Box<List> {
        self.spare.pop().unwrap_or_else(|| Box::new([[0; _]; 2]))
    }
}

/// What a list of probes means. Each names the level of the nodes.
#[derive(Clone, Copy)]
enum Stage {
    /// Each entry is tried on those after it in its own node.
    Siblings(usize),
    /// Two groups overlap. One's box is tried on the members of the other.
    Open(usize),
    /// Each member that met it is tried on the members of the first.
    Close(usize),
    /// A single shape goes down another tree.
    Sink(usize),
}

struct PairWalk<'a> {
    level: Level,
    when: When,
    entries: &'a Tree,
    nodes: &'a Tree,
    lists: &'a mut PairSearch,
    report: &'a mut dyn FnMut(Met) -> ControlFlow<()>,
}

impl PairWalk<'_> {
    fn start(
        &mut self,
        stage: Stage,
        mut probes: impl Iterator<Item = [usize; 2]>,
    ) -> ControlFlow<()> {
        let mut list = self.lists.take();
        loop {
            let mut len = 0;
            for [entry, node] in probes.by_ref().take(LIST) {
                (list[0][len], list[1][len]) = (entry as u32, node as u32);
                len += 1;
            }
            self.descend(stage, [&list[0][..len], &list[1][..len]])?;
            if len < LIST {
                self.lists.spare.push(list);
                return ControlFlow::Continue(());
            }
        }
    }

    fn descend(&mut self, stage: Stage, mut probes: Positions) -> ControlFlow<()> {
        let (entry_level, node_level) = match stage {
            Stage::Open(height) => (height + 1, height),
            Stage::Siblings(height) | Stage::Close(height) => (height, height),
            Stage::Sink(height) => (0, height),
        };
        let (entries, nodes) = (&self.entries.levels[entry_level], &self.nodes.levels[node_level]);
        let are_siblings = matches!(stage, Stage::Siblings(_));
        let mut list = self.lists.take();
        while !probes[0].is_empty() {
            let (used, len) = match self.when {
                When::Now => dispatch!(self.level, simd => {
                    probe::<_, false>(simd, entries, nodes, are_siblings, probes, &mut list)
                }),
                When::InMotion => dispatch!(self.level, simd => {
                    probe::<_, true>(simd, entries, nodes, are_siblings, probes, &mut list)
                }),
            };
            probes = probes.map(|column| &column[used..]);
            let (met, probers) = (&list[0][..len], &list[1][..len]);
            match stage {
                Stage::Siblings(0) | Stage::Close(0) | Stage::Sink(0) => {
                    (self.report)(Met { positions: [probers, met], probes: used })
                }
                Stage::Open(height) => self.descend(Stage::Close(height), [met, probers]),
                Stage::Siblings(height) | Stage::Close(height) => {
                    self.descend(Stage::Open(height - 1), [met, probers])
                }
                Stage::Sink(height) => self.descend(Stage::Sink(height - 1), [probers, met]),
            }?;
        }
        self.lists.spare.push(list);
        ControlFlow::Continue(())
    }
}

/// Runs probes until the list is full. Returns how many were run, and how many entries they met.
#[inline(always)]
fn probe<S: Simd, const ON_THE_WAY: bool>(
    simd: S,
    entries: &Nodes,
    nodes: &Nodes,
    are_siblings: bool,
    [entry_indices, node_indices]: Positions,
    [met, probers]: &mut List,
) -> (usize, usize) {
    let (mut used, mut len) = (0, 0);
    for (entry_block, node_block) in entry_indices.chunks(BLOCK).zip(node_indices.chunks(BLOCK)) {
        if len > LIST {
            break;
        }
        // Two loops, because where survivors go depends on all the probes before. In one loop,
        // each probe would wait for the last.
        let mut lanes = [0; BLOCK];
        for ((&entry, &node), lanes) in entry_block.iter().zip(node_block).zip(&mut lanes) {
            let (entry, node) = (entry as usize, node as usize);
            *lanes = match ON_THE_WAY {
                true => nodes.crossing(simd, node, entries.start(entry), entries.bounds(entry)),
                false => nodes.meeting(simd, node, entries.bounds(entry)),
            };
        }
        if are_siblings {
            for (&entry, lanes) in entry_block.iter().zip(&mut lanes) {
                *lanes &= 0xFE << (entry as usize % WIDTH);
            }
        }
        if !(entries.masks.is_empty() && nodes.masks.is_empty()) {
            for ((&entry, &node), lanes) in entry_block.iter().zip(node_block).zip(&mut lanes) {
                *lanes &= nodes.pairing(simd, node as usize, entries.layers(entry as usize));
            }
        }
        if !(entries.spaces.is_empty() && nodes.spaces.is_empty()) {
            for ((&entry, &node), lanes) in entry_block.iter().zip(node_block).zip(&mut lanes) {
                *lanes &= nodes.sharing(simd, node as usize, entries.spaces(entry as usize));
            }
        }
        for ((&entry, &node), &lanes) in entry_block.iter().zip(node_block).zip(&lanes) {
            let packed = u32x8::load_array_ref(simd, &SET_LANES[usize::from(lanes)]);
            (packed + node * WIDTH as u32).store_slice(&mut met[len..len + WIDTH]);
            u32x8::splat(simd, entry).store_slice(&mut probers[len..len + WIDTH]);
            len += lanes.count_ones() as usize;
        }
        used += entry_block.len();
    }
    (used, len)
}

/// For each byte, the positions of its set bits, packed to the front.
static SET_LANES: [[u32; WIDTH]; 256] = {
    let mut table = [[0; WIDTH]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros();
            rest &= rest - 1;
            count += 1;
        }
        byte += 1;
    }
    table
};
