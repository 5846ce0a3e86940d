//! Exact tests between two shapes.
//!
//! [`dispatch`] chooses the test. Rectangles, circles, capsules, small polygons and small sets of points
//! have vectorised kernels, and a [`lattice`] has kernels on its bits. In general a shape is a [`tree`] of convex pieces in `f64`, and
//! [`outline`] is for pieces that are joined.

// Two convex pieces.
mod any_convex;
mod common_point;
mod convex;
mod ovals;
mod piece;
mod separation;
mod span;

// Two whole shapes.
mod best;
mod capsules;
mod discs;
mod dispatch;
mod families;
mod few_circles;
mod few_ovals;
mod frame;
mod lattice;
mod outline;
mod placed;
pub(crate) mod quad_quad;
mod rings;
mod segments;
mod tree;

// Things that move.
mod approach;
mod body;
mod cast;
mod path;
mod ray;
mod screen;
mod seam;
mod sweep;

#[cfg(test)]
mod kernel_tests;

use alloc::vec::Vec;

use glam::Vec2;

pub(crate) use approach::{Approach, Blocked, Ledges, Wanted};
pub(crate) use body::Body;
pub(crate) use capsules::CapsuleBatch;
pub(crate) use discs::Settled;
pub(crate) use dispatch::{Test, best_level};
pub(crate) use few_circles::{Choice, FewCircles};
pub(crate) use lattice::{Stencil, cells_under};
pub(crate) use path::Path;
pub(crate) use placed::Placed;
pub(crate) use screen::Screen;
pub(crate) use seam::Seam;
pub(crate) use sweep::Touch;

use crate::{Contact, Shape};

/// Whether two shapes overlap. Touching does not count.
pub fn overlaps(a: &Shape, b: &Shape) -> bool {
    Placed::of(a).zip(Placed::of(b)).is_some_and(|(a, b)| a.overlaps(&b))
}

/// How two shapes overlap, if they do. Of several parts, the deepest pair is reported.
pub fn contact(a: &Shape, b: &Shape) -> Option<Contact> {
    Placed::of(a)?.contact(&Placed::of(b)?)
}

/// The length of the shortest line between two shapes. It is 0 if they touch or overlap, and `None`
/// if either hits nothing.
pub fn distance(a: &Shape, b: &Shape) -> Option<f32> {
    Some(Placed::of(a)?.distance(&Placed::of(b)?) as f32)
}

/// Every point of `a` that is within reach of a point of `b`, as sorted pairs of indices.
///
/// Two points are within reach when they are nearer than the sum of their radii.
pub fn points_in_reach(a: &Shape, b: &Shape) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    if let Some((a, b)) = Placed::of(a).zip(Placed::of(b)) {
        a.for_each_overlap(&b, |mine, yours| pairs.extend(mine.point().zip(yours.point())));
    }
    pairs.sort_unstable();
    pairs
}

impl Shape<'_> {
    /// Whether `point` is strictly inside.
    pub fn contains(&self, point: Vec2) -> bool {
        Placed::of(self).is_some_and(|placed| placed.part_at(point.as_dvec2()).is_some())
    }
}
