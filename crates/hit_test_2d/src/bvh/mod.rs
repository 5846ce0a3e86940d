//! The index of the broad phase: a packed tree of upright boxes, eight to a node.
//!
//! Shapes are sorted along a space-filling curve and grouped eight at a time, level by level. That
//! has no cell size to tune, copes with any spread of places and sizes, and is quick enough to
//! build anew in every step. One vector comparison tests a box against a whole node.

mod curve;
mod item;
mod layers;
mod node;
mod pairs;
mod search;
mod tree;

pub(crate) use curve::{CurveOrder, Ranked};
pub(crate) use item::{Flags, Item};
pub use layers::Layers;
pub(crate) use node::SweptBounds;
pub(crate) use pairs::{Met, PairSearch, When};
pub(crate) use search::{Area, Cast, Near, Passing, Probe, Scope, search};
pub(crate) use tree::{SECTION, Source, Tree};
