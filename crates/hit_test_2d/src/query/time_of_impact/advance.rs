//! Conservative advancement: the one search for when two convex pieces meet. Sweeps, casts and movers
//! all use it.
//!
//! Two pieces cannot meet before the gap along their separating direction has closed, so time is
//! advanced by that much, again and again. Without turning, this takes a few steps however long
//! the move is.

use crate::query::convex::Separation;

pub(super) struct Advance {
    /// They meet once they overlap by more than this.
    pub depth: f64,
    pub until: f64,
    /// Pieces that are still closing in after so many steps count as having met.
    pub most_steps: u32,
}

impl Advance {
    /// When they meet, and how they then overlap.
    ///
    /// `closing` is the most that a separation can shrink by in unit time, from some time on. Each
    /// step aims beyond the depth by its `overshoot`, or it would never get there.
    #[inline(always)]
    pub fn run(
        &self,
        separation_at: impl Fn(f64) -> Separation,
        closing: impl Fn(f64, Separation) -> f64,
        overshoot: impl Fn(u32) -> f64,
    ) -> Option<(f64, Separation)> {
        let (mut time, mut step) = (0.0, 0);
        loop {
            let found = separation_at(time);
            if found.depth > self.depth || step + 1 == self.most_steps {
                return Some((time, found));
            }
            let (gap, closing) = (self.depth - found.depth, closing(time, found));
            if !(closing > 0.0 && gap < closing * (self.until - time)) {
                return None;
            }
            time = (time + (gap + overshoot(step)) / closing).min(self.until);
            step += 1;
        }
    }
}
