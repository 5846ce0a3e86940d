use alloc::collections::BTreeMap;
use core::fmt;

use glam::Vec2;

use super::broad_phase::BroadPhase;
use super::store::Store;
use crate::bvh::{Area, Scope};

/// A step was given up in one space, because more pairs of shapes overlap than the limit allows, or many times
/// more lie on top of each other without overlapping.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TooManyPairs {
    /// The limit that was exceeded.
    pub limit: usize,
    /// The centre of a shape in the thickest crowd.
    pub place: Vec2,
    /// The space that the crowd is in.
    pub space: u32,
}

impl fmt::Display for TooManyPairs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { limit, place, space } = self;
        write!(
            f,
            "more than {limit} pairs of shapes overlap or almost do, most thickly near ({}, {})",
            place.x, place.y
        )?;
        if *space == 0 { Ok(()) } else { write!(f, " in space {space}") }
    }
}

impl core::error::Error for TooManyPairs {}

/// Finds the thickest crowd in each of some spaces. It counts the neighbours of a sample of the
/// shapes, in time proportional to the number of shapes.
pub(super) fn locate(
    broad_phase: &BroadPhase,
    store: &Store,
    spaces: impl Iterator<Item = u32>,
    limit: usize,
) -> BTreeMap<u32, TooManyPairs> {
    let mut crowds: BTreeMap<_, _> = spaces.map(|space| (space, Crowd::default())).collect();
    // It takes more than this many shapes on one spot to exceed a share of the limit.
    let smallest_crowd = (limit / crowds.len().max(1)).isqrt().max(4);
    for tree in [&broad_phase.moving, &broad_phase.swept, &broad_phase.statics] {
        for (position, item) in tree.items().iter().enumerate() {
            let space = store.colliders.space(item.id());
            let Some(crowd) = crowds.get_mut(&space) else { continue };
            crowd.shapes += 1;
            if !(crowd.shapes - 1).is_multiple_of(smallest_crowd / 4) {
                continue;
            }
            let (entry, mut neighbours) = (tree.entry(position), 0);
            let scope = Scope { space, layers: entry.layers.filters };
            broad_phase.search(&Area(entry.bounds), scope, 0.0, |_, reach| {
                neighbours += 1;
                if neighbours >= 2 * smallest_crowd {
                    *reach = -1.0;
                }
            });
            if neighbours > crowd.most_neighbours {
                (crowd.most_neighbours, crowd.place) = (neighbours, item.obb.quad.center);
            }
        }
    }
    let error = |(space, Crowd { place, .. })| (space, TooManyPairs { limit, place, space });
    crowds.into_iter().map(error).collect()
}

#[derive(Default)]
struct Crowd {
    shapes: usize,
    most_neighbours: usize,
    place: Vec2,
}
