//! Headless tests through the public API, with a module for each behaviour.

mod arena;
mod backup;
mod bad_input;
mod bodies;
mod bounces;
mod carrying;
mod crowds;
mod delivery;
mod determinism;
mod events;
mod extremes;
#[cfg(feature = "sprite")]
mod frames;
mod geometry;
mod groups;
mod hierarchy;
mod kinds;
mod lattices;
mod log;
mod mover_history;
mod mover_paths;
mod mover_soak;
mod movers;
mod pushes;
mod queries;
mod questions;
#[path = "../../../hit_test_2d/tests/geometry/reference.rs"]
mod reference;
mod rig;
mod rollback;
mod schedules;
mod shapes;
mod slips;
mod soak;
mod stacks;
#[cfg(feature = "serialize")]
mod stored;
mod sweeps;
#[path = "../../../hit_test_2d/src/test_seeds.rs"]
mod test_seeds;
