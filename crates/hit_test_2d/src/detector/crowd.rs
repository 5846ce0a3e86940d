use core::fmt;

use glam::Vec2;

use super::broad_phase::BroadPhase;
use crate::index::Area;

/// A step was given up, because more pairs of shapes overlap than the limit allows, or many times
/// more lie on top of each other without overlapping.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TooManyPairs {
    /// The limit that was exceeded.
    pub limit: usize,
    /// The centre of a shape in the thickest crowd.
    pub place: Vec2,
}

impl fmt::Display for TooManyPairs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { limit, place } = self;
        write!(
            f,
            "more than {limit} pairs of shapes overlap or almost do, most thickly near ({}, {})",
            place.x, place.y
        )
    }
}

impl core::error::Error for TooManyPairs {}

/// Counts the neighbours of a sample of the shapes, in time proportional to the number of shapes.
pub(super) fn locate(broad_phase: &BroadPhase, limit: usize) -> TooManyPairs {
    // It takes more than this many shapes on one spot to exceed the limit.
    let smallest_crowd = limit.isqrt().max(4);
    let trees = [&broad_phase.moving, &broad_phase.statics];
    let (mut most, mut place) = (0, Vec2::ZERO);
    for tree in trees {
        for (position, item) in tree.items().iter().enumerate().step_by(smallest_crowd / 4) {
            let entry = tree.entry(position);
            let (mut neighbours, mut reach) = (0, 0.0);
            for tree in trees {
                tree.search(
                    &Area(entry.bounds),
                    entry.layers.filters,
                    &mut reach,
                    &mut |_, reach| {
                        neighbours += 1;
                        if neighbours >= 2 * smallest_crowd {
                            *reach = -1.0;
                        }
                    },
                );
            }
            if neighbours > most {
                (most, place) = (neighbours, item.obb.quad.center);
            }
        }
    }
    TooManyPairs { limit, place }
}
