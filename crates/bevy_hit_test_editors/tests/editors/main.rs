//! Headless tests with the real loaders, on files that are made in memory.

mod aseprite;
mod files;
mod ldtk;
#[path = "../../../bevy_hit_test/tests/hit_test/log.rs"]
mod log;
mod rig;
#[path = "../../../hit_test_2d/src/test_seeds.rs"]
mod test_seeds;
mod tiled;
mod tiled_files;
