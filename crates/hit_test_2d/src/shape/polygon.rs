//! A polygon is only its sides. It is never cut into convex parts, so it has no seams to hide.

use alloc::vec::Vec;

use glam::{DVec2, Vec2};

use super::chain::{Chain, MAX_VERTICES, add_run};
use super::kind::check;
use super::untangle::untangle;
use super::{ConvexPolygon, Geometry, Joining, Kind, Layout, Node, NodeId, SmallRing};
use crate::{Bounds, Invalid, Part};

/// Its sides never cross, and have the inside on their left.
#[derive(Debug, PartialEq)]
pub(super) struct Polygon {
    sides: Chain,
    pub ring: Option<SmallRing>,
}

impl Geometry {
    /// What closed rings of vertices enclose an odd number of times.
    ///
    /// So either winding, holes, islands and self-crossing all have a meaning. What has no area
    /// hits nothing. Side `i` begins at vertex `i`, counted on from ring to ring.
    ///
    /// # Errors
    ///
    /// If a number is not finite or out of range, or there are more than [`MAX_VERTICES`] or
    /// [`MAX_CROSSINGS`](crate::MAX_CROSSINGS).
    pub fn polygon(rings: impl IntoIterator<Item = impl AsRef<[Vec2]>>) -> Result<Self, Invalid> {
        let sides = untangled(rings)?;
        Ok(match ConvexPolygon::new(sides.segments()) {
            Some(convex) => convex.into(),
            None => Polygon { ring: SmallRing::new(sides.segments()), sides }.into(),
        })
    }
}

pub(super) fn untangled(
    rings: impl IntoIterator<Item = impl AsRef<[Vec2]>>,
) -> Result<Chain, Invalid> {
    let (mut sides, mut runs, mut count) = (Vec::new(), Vec::new(), 0);
    for ring in rings {
        let (ring, first) = (ring.as_ref(), count as u32);
        count += ring.len();
        if count > MAX_VERTICES {
            return Err(Invalid::TooManyVertices);
        }
        ring.iter().try_for_each(|&vertex| check(vertex, 0.0))?;
        runs.push(add_run(
            &mut sides,
            ring.iter().copied().zip((first..).map(Part::of_side)),
            true,
        ));
    }
    untangle(sides, runs)
}

impl Kind for Polygon {
    fn bounds(&self) -> Option<Bounds> {
        self.sides.bounds()
    }

    fn node(&self, index: NodeId) -> Node<'_> {
        self.sides.node(index)
    }

    fn fingerprint(&self) -> u64 {
        self.sides.fingerprint()
    }

    fn layout(&self) -> Option<(Layout<'_>, Option<Joining>)> {
        Some((self.sides.layout(), self.joining()))
    }

    fn joining(&self) -> Option<Joining> {
        Some(Joining::Sides)
    }

    fn joint(&self, piece: NodeId, end: usize) -> Option<(NodeId, DVec2)> {
        self.sides.joint(piece, end)
    }

    fn encloses(&self, point: DVec2) -> bool {
        self.sides.encloses(point)
    }

    fn for_each_outline(&self, region: Bounds, visit: &mut dyn FnMut(NodeId)) {
        self.sides.for_each_run(0, region, visit);
    }
}
