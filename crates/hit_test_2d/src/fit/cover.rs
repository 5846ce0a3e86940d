//! What the placed circles cover, and what one more would gain.

use alloc::{vec, vec::Vec};

use glam::Vec2;

use super::grid::{Circle, Grid, OPAQUE};

/// A circle's edge is placed to within 1/32 of a cell along each row, so that small moves count.
const STEPS: i32 = 32;
/// The worth of an opaque area, against which the cost of excess is set.
const WORTH: f32 = 64.0;

/// Circles stamped on a grid.
///
/// Each row keeps running sums of what its uncovered cells are worth, so a circle's gain takes
/// two look-ups a row rather than one a cell. Integers make stamping exactly reversible.
pub(super) struct Cover<'a> {
    pub grid: &'a Grid,
    /// The steps of each cell that are covered, summed over all circles.
    depth: Vec<i32>,
    /// What covering one step of each cell gains. Negative where it is mostly transparent.
    worth: Vec<i32>,
    /// For each cell, the gain of covering all the cells to its left, and one more step of it.
    sums: Vec<[i32; 2]>,
}

impl<'a> Cover<'a> {
    /// Starts with nothing covered, and with excess costing as much as a miss.
    pub fn new(grid: &'a Grid) -> Self {
        let cells = grid.opacity.len();
        let mut cover =
            Self { grid, depth: vec![0; cells], worth: vec![0; cells], sums: vec![[0; 2]; cells] };
        cover.set_excess_cost(1.0);
        cover
    }

    /// Sets what covering a transparent area costs, from 0 to 1, where an opaque one gains 1.
    pub fn set_excess_cost(&mut self, cost: f32) {
        let cost = ((cost * WORTH + 0.5) as i32).max(1);
        for (worth, opacity) in self.worth.iter_mut().zip(&self.grid.opacity) {
            *worth = opacity * WORTH as i32 - (OPAQUE - opacity) * cost;
        }
        for row in 0..self.grid.height {
            self.sum_row(row, 0);
        }
    }

    /// What adding `circle` would gain. It must lie on the grid.
    pub fn gain(&self, circle: Circle) -> i64 {
        let mut gain = 0;
        for (row, start, end) in spans(circle) {
            let sum_before = |step: usize| {
                let [left, own] = self.sums[row * self.grid.width + step / STEPS as usize];
                left + own * (step % STEPS as usize) as i32
            };
            gain += i64::from(sum_before(end) - sum_before(start));
        }
        gain
    }

    /// Whether any circle reaches into the cell at `position`.
    pub fn covers(&self, position: Vec2) -> bool {
        self.depth[position.y as usize * self.grid.width + position.x as usize] > 0
    }

    pub fn add(&mut self, circle: Circle) {
        self.stamp(circle, 1);
    }

    pub fn remove(&mut self, circle: Circle) {
        self.stamp(circle, -1);
    }

    /// Intersection over union, as far as the grid can tell.
    pub fn iou(&self) -> f32 {
        let (mut both, mut either) = (0, 0);
        for (depth, opacity) in self.depth.iter().zip(&self.grid.opacity) {
            let covered = STEPS.min(*depth);
            both += covered * opacity;
            either += STEPS * opacity + covered * (OPAQUE - opacity);
        }
        both as f32 / either.max(1) as f32
    }

    fn stamp(&mut self, circle: Circle, sign: i32) {
        const CELL: usize = STEPS as usize;
        for (row, start, end) in spans(circle) {
            let depth = &mut self.depth[row * self.grid.width..];
            for depth in &mut depth[start / CELL..end / CELL] {
                *depth += sign * STEPS;
            }
            depth[start / CELL] -= sign * (start % CELL) as i32;
            depth[end / CELL] += sign * (end % CELL) as i32;
            self.sum_row(row, start / CELL);
        }
    }

    /// Brings a row's sums up to date, from column `from` on.
    fn sum_row(&mut self, row: usize, from: usize) {
        let cells = row * self.grid.width + from..(row + 1) * self.grid.width;
        let mut left = self.sums[cells.start][0];
        let inputs = self.depth[cells.clone()].iter().zip(&self.worth[cells.clone()]);
        for (sums, (depth, worth)) in self.sums[cells].iter_mut().zip(inputs) {
            let own = (worth * (STEPS - depth).max(0)) >> STEPS.ilog2();
            *sums = [left, own];
            left += own * STEPS;
        }
    }
}

/// Each row whose middle line `circle` crosses, with the steps at which it enters and leaves.
fn spans(circle: Circle) -> impl Iterator<Item = (usize, usize, usize)> {
    let Circle { center, radius } = circle;
    let rows = (center.y - radius + 0.5) as i32..(center.y + radius + 0.5) as i32;
    rows.map(move |row| {
        let rise = row as f32 + 0.5 - center.y;
        let half = libm::sqrtf((radius * radius - rise * rise).max(0.0));
        let step = |x: f32| (x * STEPS as f32 + 0.5) as u16 as usize;
        (row as usize, step(center.x - half), step(center.x + half))
    })
}
