//! Exact 2D hit testing for turned rectangles, circles, capsules, polygons, polylines, tile maps and
//! pixel masks.
//!
//! This is the geometry behind `bevy_hit_test`. It needs no engine and no `std`.
//!
//! ```
//! use hit_test_2d::{Corner, Quad, Shape, contact, glam::{Affine2, Vec2}};
//!
//! let large = Quad::new(Vec2::splat(100.0));
//! let small = Quad::new(Vec2::splat(20.0)).transformed(Affine2::from_translation(Vec2::splat(55.0)));
//!
//! assert_eq!(small.corner_inside(&large), Some(Corner::BottomLeft));
//! let hit = contact(&Shape::from(large), &Shape::from(small)).unwrap();
//! assert_eq!(hit.depth, 5.0);
//! ```
//!
//! - A [`Quad`] is a rectangle, a [`Geometry`] is any other shape, and a [`Shape`] places them.
//! - A [`Grid`] or a [`Mask`] can be edited, and gives a `Geometry` in constant time.
//! - [`overlaps`], [`contact`](contact()), [`distance`], [`Quad::corner_inside`] and
//!   [`points_in_reach`] test one pair.
//! - [`slide`](slide::slide) moves a shape along walls.
//! - A [`CollisionWorld`](world::CollisionWorld) follows many shapes from step to step and answers queries.
//!
//! Touching is not a hit, and nor is an overlap within [`ROUNDING`]. Results are the same for
//! every instruction set and thread count.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;
#[cfg(test)]
extern crate std;

// For the snapshots of `bevy_hit_test`, and under no promise.
#[doc(hidden)]
pub mod archive;
pub mod fit;
pub mod slide;
pub mod world;

mod bvh;
mod math;
mod order;
mod query;
mod runner;
mod shape;
#[cfg(test)]
mod test_seeds;

pub use glam;

pub use bvh::Layers;
pub use math::bounds::Bounds;
pub use math::corner::{Corner, Corners};
pub use math::quad::Quad;
pub use math::tolerance::{MAX_COORDINATE, ROUNDING};
pub use query::{Contact, contact, distance, overlaps, points_in_reach};
pub use shape::{
    Cell, Geometry, Grid, Invalid, MAX_CELL_VERTICES, MAX_CELLS_A_SIDE, MAX_CROSSINGS,
    MAX_VERTICES, Mask, Part, PointSet, Shape, Stroke, convex_hull,
};
