//! Exact tests between two shapes.
//!
//! Two rectangles take the vectorised path in [`quad_quad`], and two small sets of round points
//! that in [`few_circles`]. Anything else is a [`Placed`]: its parts are [`Convex`], in `f64`, and
//! [`placed`] finds the pair of them that matters.

mod convex;
mod curved;
mod few_circles;
mod placed;
pub(crate) mod quad_quad;
mod ray;
mod separation;
mod stretch;
mod sweep;

use alloc::vec::Vec;

use glam::Vec2;

pub(crate) use convex::Convex;
pub(crate) use few_circles::{Choice, FewCircles};
pub(crate) use placed::Placed;
pub(crate) use sweep::Path;

use crate::{Contact, Shape};

/// Whether two shapes overlap. Touching does not count.
pub fn overlaps(a: &Shape, b: &Shape) -> bool {
    Placed::of(a).zip(Placed::of(b)).is_some_and(|(a, b)| a.overlaps(&b))
}

/// How two shapes overlap, if they do. Of several parts, the deepest pair is reported.
pub fn contact(a: &Shape, b: &Shape) -> Option<Contact> {
    Placed::of(a)?.contact(&Placed::of(b)?)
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
