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
//! - A [`Detector`](detector::Detector) follows many shapes from step to step and answers queries.
//!
//! Touching is not a hit, and nor is an overlap within [`ROUNDING`]. Results are the same for
//! every instruction set and thread count.

#![no_std]

extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod archive;
pub mod detector;
pub mod fit;
pub mod slide;

mod bits;
mod bounds;
mod buffers;
mod contact;
mod corner;
mod geometry;
mod index;
mod invalid;
mod layers;
mod narrow;
mod obb;
mod quad;
mod radix;
mod runner;
mod shape;
#[cfg(test)]
mod test_seeds;
mod tolerance;

pub use glam;

pub use bounds::Bounds;
pub use contact::{Contact, Part};
pub use corner::{Corner, Corners};
pub use geometry::{
    Cell, Geometry, Grid, MAX_CELL_VERTICES, MAX_CELLS_A_SIDE, MAX_CROSSINGS, MAX_VERTICES, Mask,
    PointSet, Stroke, convex_hull,
};
pub use invalid::Invalid;
pub use layers::Layers;
pub use narrow::{contact, distance, overlaps, points_in_reach};
pub use quad::Quad;
pub use shape::Shape;
pub use tolerance::{MAX_COORDINATE, ROUNDING};
