//! The moves of the search: add the best circle, nudge circles, and swap out the weakest.

use alloc::vec::Vec;

use glam::Vec2;

use super::{
    cover::Cover,
    grid::{Circle, Grid},
    seeds::inscribed_circles,
};

/// In cells. A smaller circle could slip between the rows' middle lines.
const MIN_RADIUS: f32 = 0.55;

/// Changes to x, y and radius. The last eight move one side and leave the opposite one in place,
/// which is how a circle grows away from an edge that it already touches.
const NUDGES: [[f32; 3]; 14] = [
    [0.0, 0.0, 0.7],
    [0.0, 0.0, -0.7],
    [1.0, 0.0, 0.0],
    [-1.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [0.0, -1.0, 0.0],
    [0.7, 0.7, 0.7],
    [-0.7, 0.7, 0.7],
    [0.7, -0.7, 0.7],
    [-0.7, -0.7, 0.7],
    [0.7, 0.7, -0.7],
    [-0.7, 0.7, -0.7],
    [0.7, -0.7, -0.7],
    [-0.7, -0.7, -0.7],
];

/// Bounds the time spent on one circle at one step length.
const MAX_ROUNDS: usize = 8;

/// Circles on a grid, and the means to improve them.
pub(super) struct CircleFit<'a> {
    pub circles: Vec<Circle>,
    cover: Cover<'a>,
    seeds: Vec<Circle>,
}

impl<'a> CircleFit<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self { circles: Vec::new(), cover: Cover::new(grid), seeds: inscribed_circles(grid) }
    }

    /// Intersection over union, as far as the grid can tell.
    pub fn iou(&self) -> f32 {
        self.cover.iou()
    }

    /// From now on, aims at intersection over union itself.
    ///
    /// That ratio rises exactly when a move gains with excess costed at the ratio's present value.
    /// Doing so from the start would bloat the first circles, while the ratio is still low.
    pub fn aim_at_iou(&mut self) {
        self.cover.set_excess_cost(self.iou());
    }

    /// Adds the circle that gains most and lets its neighbours make room. Says whether any gained.
    ///
    /// The first circle is always added, so that no picture with an opaque pixel goes without.
    pub fn add_best(&mut self) -> bool {
        // On a thin line every seed spills, so a covered one that gains nothing can rank first.
        let in_the_open = |seed: &Circle| !self.cover.covers(seed.center);
        let Some(circle) = self.grow(|_| true).or_else(|| self.grow(in_the_open)) else {
            return false;
        };
        self.cover.add(circle);
        self.circles.push(circle);
        self.settle_near(circle, &[0.5]);
        true
    }

    /// Lets every circle find its best place among the others.
    pub fn settle(&mut self, steps: &[f32]) {
        for index in 0..self.circles.len() {
            self.settle_one(index, steps);
        }
    }

    /// Moves the circle that adds least to where it adds most. Says whether the fit improved, and
    /// changes nothing if not.
    pub fn move_weakest(&mut self) -> bool {
        let (before, iou_before) = (self.circles.clone(), self.iou());
        let Some(weakest) = (0..before.len()).min_by_key(|&index| self.share(before[index])) else {
            return false;
        };
        let removed = self.circles.remove(weakest);
        self.cover.remove(removed);
        self.settle_near(removed, &[0.5]);
        self.add_best();
        self.settle(&[0.25]);
        let improved = self.iou() > iou_before;
        if !improved {
            self.circles.iter().for_each(|&c| self.cover.remove(c));
            before.iter().for_each(|&c| self.cover.add(c));
            self.circles = before;
        }
        improved
    }

    /// The best of the `allowed` seeds, nudged into place, if it is worth adding.
    fn grow(&self, allowed: impl Fn(&Circle) -> bool) -> Option<Circle> {
        let seeds = self.seeds.iter().copied().filter(allowed);
        let circle = self.climb(seeds.max_by_key(|&seed| self.cover.gain(seed))?, &[1.0, 0.4]);
        (self.circles.is_empty() || self.cover.gain(circle) > 0).then_some(circle)
    }

    /// What a placed circle adds to the others.
    fn share(&mut self, circle: Circle) -> i64 {
        self.cover.remove(circle);
        let gain = self.cover.gain(circle);
        self.cover.add(circle);
        gain
    }

    fn settle_near(&mut self, changed: Circle, steps: &[f32]) {
        for index in 0..self.circles.len() {
            let circle = self.circles[index];
            let reach = circle.radius + changed.radius;
            if circle.center.distance_squared(changed.center) < reach * reach {
                self.settle_one(index, steps);
            }
        }
    }

    fn settle_one(&mut self, index: usize, steps: &[f32]) {
        self.cover.remove(self.circles[index]);
        self.circles[index] = self.climb(self.circles[index], steps);
        self.cover.add(self.circles[index]);
    }

    /// Nudges a circle that is not placed for as long as it gains, at each step length in turn.
    fn climb(&self, mut circle: Circle, steps: &[f32]) -> Circle {
        let mut best = self.cover.gain(circle);
        for &step in steps {
            for _ in 0..MAX_ROUNDS {
                let before = best;
                for [x, y, radius] in NUDGES {
                    let nudged = Circle {
                        center: circle.center + Vec2::new(x, y) * step,
                        radius: circle.radius + radius * step,
                    };
                    if nudged.radius < MIN_RADIUS || !self.cover.grid.holds(nudged) {
                        continue;
                    }
                    let gain = self.cover.gain(nudged);
                    if gain > best {
                        (circle, best) = (nudged, gain);
                    }
                }
                if best == before {
                    break;
                }
            }
        }
        circle
    }
}
