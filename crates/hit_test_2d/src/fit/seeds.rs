//! Where to try a new circle: along the ridges of the distance to the picture's edge.

use alloc::vec::Vec;

use glam::Vec2;

use super::grid::{Circle, Grid};

/// Distances to a neighbour across a side and across a corner. 7/5 is close to √2.
const SIDE: i32 = 5;
const CORNER: i32 = 7;

/// The circles that fit inside the opaque cells and are not nearly inside a neighbour's.
///
/// A cell counts as opaque from half the greatest opacity, so even a hairline has seeds.
pub(super) fn inscribed_circles(grid: &Grid) -> Vec<Circle> {
    let width = grid.width;
    let greatest = grid.opacity.iter().copied().max().unwrap_or(0).max(1);
    let unreached = |opacity: &i32| {
        if 2 * opacity >= greatest { i32::MAX / 2 } else { 0 }
    };
    let mut distance: Vec<i32> = grid.opacity.iter().map(unreached).collect();

    // The grid's empty margin keeps every neighbour of an opaque cell in bounds.
    let opaque: Vec<usize> = (0..distance.len()).filter(|&i| distance[i] > 0).collect();
    let neighbours = [(1, SIDE), (width - 1, CORNER), (width, SIDE), (width + 1, CORNER)];
    for &cell in &opaque {
        for (offset, length) in neighbours {
            distance[cell] = distance[cell].min(distance[cell - offset] + length);
        }
    }
    for &cell in opaque.iter().rev() {
        for (offset, length) in neighbours {
            distance[cell] = distance[cell].min(distance[cell + offset] + length);
        }
    }

    let on_ridge = |&cell: &usize| {
        neighbours.iter().all(|&(offset, length)| {
            distance[cell - offset].max(distance[cell + offset]) < distance[cell] + length
        })
    };
    let circle = |cell: usize| Circle {
        center: Vec2::new((cell % width) as f32, (cell / width) as f32) + 0.5,
        radius: distance[cell] as f32 / SIDE as f32,
    };
    let circles = opaque.into_iter().filter(on_ridge).map(circle);
    circles.filter(|&circle| grid.holds(circle)).collect()
}
