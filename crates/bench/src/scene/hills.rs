//! Ridges of ground with slopes, one above the other.

use bevy::prelude::*;

use super::lattices::CELL;

/// In cells, from the foot of one ridge to that of the next.
const STOREY: u32 = 12;

/// The ground's height in cells, at each border between two columns. It repeats.
const PROFILE: [u8; 23] = [2, 2, 2, 3, 4, 4, 4, 4, 5, 5, 4, 3, 3, 3, 4, 4, 3, 2, 1, 1, 1, 1, 1];

#[derive(Clone, Copy, PartialEq)]
pub struct Hills {
    /// In cells.
    pub side: u32,
    /// Whether we get it as a mask with a pixel for each unit, and not as a grid.
    pub is_mask: bool,
}

impl Hills {
    pub fn filling(arena: Rect, is_mask: bool) -> Self {
        Self { side: ((arena.width() / CELL) as u32).next_multiple_of(STOREY), is_mask }
    }

    /// The ground's height at a cell's left and right border, in cells above its bottom.
    pub fn heights_in(self, cell: UVec2) -> [f32; 2] {
        [0, 1].map(|end| height(cell.y / STOREY, cell.x + end) - (cell.y % STOREY) as f32)
    }

    /// One for each straight stretch of each ridge, measured from the middle of all.
    pub fn convex_parts(self) -> Vec<Vec<Vec2>> {
        let (columns, mut parts) = (Vec::from_iter(0..self.side), Vec::new());
        for ridge in 0..self.side / STOREY {
            let rise = |column: u32| height(ridge, column + 1) - height(ridge, column);
            let place = |x: u32, y: f32| {
                (vec2(x as f32, (ridge * STOREY) as f32 + y) - self.side as f32 / 2.0) * CELL
            };
            for stretch in columns.chunk_by(|&a, &b| rise(a) == rise(b)) {
                let (left, right) = (stretch[0], stretch[0] + stretch.len() as u32);
                let top = |x| place(x, height(ridge, x));
                parts.push(vec![place(left, 0.0), place(right, 0.0), top(right), top(left)]);
            }
        }
        parts
    }
}

fn height(ridge: u32, border: u32) -> f32 {
    PROFILE[(border + 7 * ridge) as usize % PROFILE.len()].into()
}
