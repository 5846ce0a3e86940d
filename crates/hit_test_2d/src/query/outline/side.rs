use glam::DVec2;

use crate::query::convex::nearest_on_segment;
use crate::shape::NodeId;

/// The core of one piece of an outline, in the world. Any inside is on its left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub number: NodeId,
    pub ends: [DVec2; 2],
}

impl Side {
    #[inline]
    pub fn way(&self) -> DVec2 {
        self.ends[1] - self.ends[0]
    }

    #[inline]
    pub fn middle(&self) -> DVec2 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// The unit normal on its right.
    #[inline]
    pub fn outward(&self) -> DVec2 {
        -self.way().perp().normalize_or(DVec2::X)
    }

    /// Positive if the outline turns left where `next` is joined to end 0 or 1.
    #[inline]
    pub fn bend(&self, next: &Self, end: usize) -> f64 {
        self.way().perp_dot(next.way()) * if end == 0 { -1.0 } else { 1.0 }
    }

    /// Where their lines cross.
    #[inline(always)]
    pub fn crossing_with(&self, other: &Self) -> DVec2 {
        let along =
            self.way().perp_dot(self.ends[0] - other.ends[0]) / self.way().perp_dot(other.way());
        other.ends[0] + other.way() * along
    }

    pub fn distance(&self, point: DVec2) -> f64 {
        nearest_on_segment(self.middle(), self.way() * 0.5, point).distance(point)
    }
}
