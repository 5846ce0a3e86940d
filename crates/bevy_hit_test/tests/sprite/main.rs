//! `FitSprite`: shapes that follow a sprite.
#![cfg(feature = "sprite")]

mod assets;
mod bad_input;
mod formats;
mod lifecycle;
#[path = "../hit_test/log.rs"]
mod log;
mod pixels;
mod quads;
mod rig;
mod stored;
