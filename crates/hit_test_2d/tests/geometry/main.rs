//! Seeded property tests of the geometry and the detector against plain references.

mod contacts;
mod crowds;
mod detector;
mod extremes;
mod queries;
mod random;
mod reference;
mod sweeps;
