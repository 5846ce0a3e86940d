//! Shared by the property tests of all three libraries.

/// Set `TEST_SEED` to a number to run the property tests on other inputs.
pub fn seeded(seed: u64) -> fastrand::Rng {
    let other: u64 = std::env::var("TEST_SEED").map_or(0, |it| it.parse().expect("a whole number"));
    fastrand::Rng::with_seed(seed ^ other.wrapping_mul(0x9E37_79B9_7F4A_7C15))
}
