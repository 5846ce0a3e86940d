use glam::Vec2;

use super::kind::check;
use super::{Geometry, Holds, Kind, Node, NodeId, Primitive, fingerprint};
use crate::{Bounds, Invalid, Part};

#[derive(Debug, PartialEq)]
pub(super) struct Capsule {
    pub ends: [Vec2; 2],
    pub radius: f32,
}

impl Geometry {
    /// Everything within `radius` of the segment from `a` to `b`.
    ///
    /// # Errors
    ///
    /// If a number is not finite or out of range, or the radius is negative.
    pub fn capsule(a: Vec2, b: Vec2, radius: f32) -> Result<Self, Invalid> {
        check(a, radius).and(check(b, radius))?;
        Ok(Capsule { ends: [a, b], radius }.into())
    }
}

impl Kind for Capsule {
    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::of(self.ends).grown(self.radius))
    }

    #[inline(always)]
    fn node(&self, _: NodeId) -> Node<'_> {
        let Self { ends, radius } = *self;
        Node { primitive: Primitive::Capsule { ends, radius }, holds: Holds::Piece(Part::CAPSULE) }
    }

    fn fingerprint(&self) -> u64 {
        fingerprint(self.ends.iter().flat_map(Vec2::to_array).chain([self.radius]))
    }
}
