//! Seeded property tests of the geometry and the collision world against plain references.

mod bounces;
mod cases;
mod cells;
mod contacts;
mod crowds;
mod extremes;
mod figure;
mod grids;
mod masks;
mod mover_soak;
mod one_long_move;
mod outlines;
mod plan;
mod platforming;
mod queries;
mod random;
mod reference;
mod rooms;
mod seams;
mod slides;
mod staying;
mod sweeps;
#[path = "../../src/test_seeds.rs"]
mod test_seeds;
mod walking;
mod walks;
mod world;
