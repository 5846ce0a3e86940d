//! A quadtree of chunks, whose clones share all that neither has changed.
//!
//! The collision world keeps the last step's shape while the app edits its own. So an edit copies one chunk
//! and the few nodes above it, and never the whole.

use alloc::sync::Arc;

use glam::IVec2;

use super::chunk::Summary;
use super::{Area, CHUNK, Chunk};
use crate::shape::kind::mix;

static EMPTY: Chunk = Chunk::uniform(0);
static BURIED: Chunk = Chunk::uniform(u64::MAX);

/// A square whose side is a power of two. Coordinates are from its own corner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Block {
    #[default]
    Empty,
    /// Solid, with no exposed side.
    Buried,
    Chunk(Arc<Chunk>),
    Quarters(Arc<Quarters>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Quarters {
    summary: Summary,
    blocks: [Block; 4],
}

impl Block {
    /// The chunk that holds a cell.
    #[inline]
    pub fn chunk(&self, mut side: i32, cell: IVec2) -> &Chunk {
        let mut block = self;
        while let Self::Quarters(quarters) = block {
            side >>= 1;
            block = &quarters.blocks[quarter(side, cell)];
        }
        match block {
            Self::Chunk(chunk) => chunk,
            Self::Buried => &BURIED,
            _ => &EMPTY,
        }
    }

    #[inline]
    pub fn summary(&self) -> &Summary {
        match self {
            Self::Empty => &EMPTY.summary,
            Self::Buried => &BURIED.summary,
            Self::Chunk(chunk) => &chunk.summary,
            Self::Quarters(quarters) => &quarters.summary,
        }
    }

    /// Around the edge cells of an area.
    pub fn edges_in(&self, side: i32, area: Area) -> Area {
        let all = self.summary().edges;
        match (self, area.within(all)) {
            (_, area) if area.is_empty() => Area::EMPTY,
            (Self::Chunk(chunk), area) if area != all => chunk.edges_in(area),
            (Self::Quarters(quarters), area) if area != all => {
                let met = quarters
                    .with_corners(side)
                    .filter(|&(corner, _)| !area.within(Area::square(corner, side / 2)).is_empty());
                met.map(|(corner, it)| it.edges_in(side / 2, area.moved(-corner)).moved(corner))
                    .fold(Area::EMPTY, Area::union)
            }
            _ => all,
        }
    }

    /// Changes the chunk that holds a cell.
    pub fn edit(&mut self, side: i32, cell: IVec2, edit: impl FnOnce(&mut Chunk)) {
        let uniform = match self {
            Self::Empty | Self::Buried => {
                *self = if side == CHUNK {
                    Self::Chunk(Arc::new(self.chunk(side, cell).clone()))
                } else {
                    let blocks = core::array::from_fn(|_| self.clone());
                    Self::Quarters(Arc::new(Quarters { summary: *self.summary(), blocks }))
                };
                return self.edit(side, cell, edit);
            }
            Self::Chunk(chunk) => {
                let chunk = Arc::make_mut(chunk);
                edit(chunk);
                chunk.summarize();
                let is_plain = chunk.polygons.is_none() && chunk.summary.edges.is_empty();
                let is_like = |block: &Self| block.chunk(side, cell).solid == chunk.solid;
                [Self::Empty, Self::Buried].into_iter().find(|it| is_plain && is_like(it))
            }
            Self::Quarters(quarters) => {
                let quarters = Arc::make_mut(quarters);
                quarters.blocks[quarter(side / 2, cell)].edit(side / 2, cell, edit);
                quarters.summarize(side);
                let is_like = |block: &Self| quarters.blocks.iter().all(|it| it == block);
                [Self::Empty, Self::Buried].into_iter().find(is_like)
            }
        };
        if let Some(uniform) = uniform {
            *self = uniform;
        }
    }
}

impl Quarters {
    #[inline]
    fn with_corners(&self, side: i32) -> impl Iterator<Item = (IVec2, &Block)> {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|way| way * (side / 2));
        corners.into_iter().zip(&self.blocks)
    }

    fn summarize(&mut self, side: i32) {
        let edges = self.with_corners(side).map(|(corner, it)| it.summary().edges.moved(corner));
        self.summary = Summary {
            edges: edges.fold(Area::EMPTY, Area::union),
            fingerprint: self.blocks.iter().map(|it| it.summary().fingerprint).fold(1, mix),
            has_one_way_cells: self.blocks.iter().any(|it| it.summary().has_one_way_cells),
        };
    }
}

#[inline]
fn quarter(half: i32, cell: IVec2) -> usize {
    usize::from(cell.x & half != 0) + 2 * usize::from(cell.y & half != 0)
}
