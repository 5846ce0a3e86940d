//! `FitSprite`: shapes that follow a sprite.
#![cfg(feature = "sprite")]

mod assets;
mod bad_input;
mod exact;
mod formats;
mod lifecycle;
#[path = "../hit_test/log.rs"]
mod log;
#[cfg(not(bevy_next))]
mod meshes;
mod pixels;
mod quads;
mod reasons;
mod rig;
mod stored;
#[path = "../../../hit_test_2d/src/test_seeds.rs"]
mod test_seeds;
