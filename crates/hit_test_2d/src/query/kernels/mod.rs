//! Vectorised tests in `f32`. Each passes on what is too close to call at that precision.

pub(crate) mod best;
pub(crate) mod capsules;
pub(crate) mod discs;
pub(crate) mod few_circles;
pub(crate) mod few_ovals;
pub(crate) mod quad_quad;
pub(crate) mod segments;
pub(crate) mod small_polygons;
#[cfg(test)]
mod tests;

use fearless_simd::Level;

/// The widest vectors that this processor is known to have.
#[inline]
pub(crate) fn best_level() -> Level {
    Level::try_detect().unwrap_or(Level::baseline())
}
