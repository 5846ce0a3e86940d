//! Exact tests between two shapes.
//!
//! [`dispatch`] and [`families`] choose one of the [`kernels`]. For what those leave, a shape is a
//! [`tree`] of [`convex`] pieces in `f64`, and [`outline`] is for pieces that are joined.

mod box_reject;
mod clearance;
mod contact;
mod convex;
mod dispatch;
mod families;
mod frame;
mod kernels;
mod lattice;
mod outline;
mod placed;
mod ray;
mod silhouette;
pub(crate) mod time_of_impact;
mod tree;

use alloc::vec::Vec;

use glam::Vec2;

pub(crate) use crate::query::kernels::capsules::CapsuleBatch;
pub(crate) use crate::query::kernels::discs::Settled;
pub(crate) use crate::query::kernels::few_circles::{Choice, FewCircles};
pub(crate) use crate::query::kernels::quad_quad::Batch;
pub(crate) use crate::query::time_of_impact::body::Body;
pub(crate) use crate::query::time_of_impact::seam::Seam;
pub(crate) use box_reject::BoxReject;
pub(crate) use clearance::{Clearance, clearance_of_discs};
pub use contact::Contact;
pub(crate) use dispatch::Test;
pub(crate) use kernels::best_level;
pub(crate) use placed::Placed;
pub(crate) use silhouette::Screen;
pub(crate) use time_of_impact::mover_cast::{Impact, Ledges, MoverCast, Wanted};
pub(crate) use time_of_impact::sweep::Sweep;
pub(crate) use time_of_impact::swept_pair::FirstTouch;

use crate::{Corner, Corners, Quad, Shape};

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

impl Quad {
    /// The first of this rectangle's corners that is strictly inside `other`.
    ///
    /// `None` does not mean that they miss: two crossed bars have no corner inside. Ask
    /// [`overlaps`](crate::overlaps) for that.
    pub fn corner_inside(&self, other: &Self) -> Option<Corner> {
        self.corners_inside(other).first()
    }

    /// All of this rectangle's corners that are strictly inside `other`.
    pub fn corners_inside(&self, other: &Self) -> Corners {
        contact(&Shape::from(*self), &Shape::from(*other))
            .map_or_else(Corners::default, |hit| hit.part.corners())
    }
}
