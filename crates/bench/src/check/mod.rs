//! Makes sure that those who are timed against each other do the same work.
//!
//! Two contenders may differ only where plain `f64` geometry, which shares no code with either,
//! shows the shapes to be within the contenders' tolerance of touching.

pub mod answers;
mod geometry;
pub mod pairs;
pub mod sweeps;

use std::ops::Add;

pub use self::geometry::Placed;

/// What a contender is known to blur, besides rounding.
#[derive(Clone, Copy, Default)]
pub struct Tolerance {
    pub distance: f64,
    /// How far its idea of a moving shape's angle may lag, in radians.
    pub angle: f64,
}

impl Tolerance {
    /// Everyone computes in `f32`, and may be off by this many units in the last place.
    const ROUNDING_ULPS: f64 = 8.0;

    /// The widest gap or overlap between these two shapes that counts as touching.
    fn between(self, a: &Placed, b: &Placed) -> f64 {
        let magnitude = a.magnitude().max(b.magnitude());
        let rounding = Self::ROUNDING_ULPS * f64::from(f32::EPSILON) * magnitude;
        self.distance + self.angle * (a.swing() + b.swing()) + rounding + a.blur() + b.blur()
    }
}

impl Add for Tolerance {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { distance: self.distance + other.distance, angle: self.angle + other.angle }
    }
}

/// Fails with the number of problems and the first of them, if there are any.
fn summarize(problems: impl IntoIterator<Item = String>) -> Result<(), String> {
    let mut problems = problems.into_iter();
    match problems.next() {
        None => Ok(()),
        Some(first) => Err(format!("{first} (and {} more)", problems.count())),
    }
}
