//! Fitting rectangles and points to pictures.

mod mask;
mod outline;
mod pictures;
mod points;
mod quality;
mod rect;
#[path = "../../src/test_seeds.rs"]
mod test_seeds;

/// Floats that break careless arithmetic, and a few ordinary ones.
fn extreme_float(rng: &mut fastrand::Rng) -> f32 {
    let magnitudes = [
        0.0,
        1e-45,
        f32::MIN_POSITIVE,
        1e-7,
        0.3,
        1.0,
        40.0,
        1e9,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    magnitudes[rng.usize(..magnitudes.len())] * if rng.bool() { 1.0 } else { -1.0 }
}
