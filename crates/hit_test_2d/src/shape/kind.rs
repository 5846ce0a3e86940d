//! All that the narrow phase knows about a kind of shape.

use core::fmt::Debug;

use glam::{DVec2, Vec2};

use super::{Chain, ConvexPolygon, FewSegments, FourPoints, Lattice};
use crate::{Bounds, Invalid, MAX_COORDINATE, Part, Quad};

/// The root is 0, and other numbers are the kind's own to choose.
pub(crate) type NodeId = u64;

/// A shape in its own space, as a binary tree of convex pieces.
///
/// Nodes are asked for one at a time and only near where a test is, so a huge or editable kind can
/// make them on demand. The first three methods are all that a union of convex pieces needs. The
/// others are for a kind whose pieces are joined into outlines.
pub(crate) trait Kind: Debug {
    /// An upright box around it, or `None` if it is empty.
    fn bounds(&self) -> Option<Bounds>;

    fn node(&self, index: NodeId) -> Node<'_>;

    /// The same for equal shapes, and seldom for others. See [`fingerprint`].
    fn fingerprint(&self) -> u64;

    /// Where its segments are kept, if it is all segments, and what they make. With this, the
    /// kernel for segments takes most of its tests. If it is a group, a chain's segment is the node
    /// that [`leaf`](super::leaf) gives for its index.
    fn layout(&self) -> Option<(Layout<'_>, Option<Joining>)> {
        None
    }

    /// If so, every piece is a capsule or a segment, and may have a [`joint`](Self::joint) at each end.
    fn joining(&self) -> Option<Joining> {
        None
    }

    /// The piece that goes on from end 0 or 1 of another, and its far end. That tells which of the
    /// surface is exposed.
    fn joint(&self, _piece: NodeId, _end: usize) -> Option<(NodeId, DVec2)> {
        None
    }

    /// Whether its sides enclose a point. On a side, either answer will do.
    fn encloses(&self, _point: DVec2) -> bool {
        false
    }

    /// Visits one piece of each outline that may lie wholly within a region.
    fn for_each_outline(&self, _region: Bounds, _visit: &mut dyn FnMut(NodeId)) {}

    /// If it is a grid or a mask. Then all but its `bounds` is in cells, and not in the shape's space.
    fn lattice(&self) -> Option<&Lattice> {
        None
    }
}

/// How a kind keeps its segments. A point is one with no length.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layout<'a> {
    Points(&'a [FourPoints]),
    Few(&'a FewSegments),
    Chain(&'a Chain),
    Cells(&'a Lattice),
}

impl Layout<'_> {
    /// A point among them, if they are few.
    #[inline(always)]
    pub fn center(self) -> Vec2 {
        match self {
            Self::Points([first, ..]) => Vec2::new(first.x.x, first.y.x),
            Self::Few(few) => few.center,
            _ => Vec2::ZERO,
        }
    }
}

/// What joined pieces make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joining {
    /// They have no radius, and each has the shape's inside on its left.
    Sides,
    BareLine,
    ThickLine,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'a> {
    /// The piece, or something that covers the whole group.
    pub primitive: Primitive<'a>,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Holds<Id = NodeId> {
    Piece(Part),
    /// The numbers of its two halves.
    Group([Id; 2]),
    /// A group that lies within one of its pieces, but for rounding. The primitive is that piece,
    /// so only a search for every pair has to open it.
    Heap(Part, [Id; 2]),
}

impl Holds<u32> {
    #[inline(always)]
    pub(super) fn widened(self) -> Holds {
        match self {
            Self::Piece(part) => Holds::Piece(part),
            Self::Group(halves) => Holds::Group(halves.map(NodeId::from)),
            Self::Heap(part, halves) => Holds::Heap(part, halves.map(NodeId::from)),
        }
    }
}

/// Something convex.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Primitive<'a> {
    Disc {
        center: Vec2,
        radius: f32,
    },
    Quad(Quad),
    /// Without a radius, a segment.
    Capsule {
        ends: [Vec2; 2],
        radius: f32,
    },
    /// For ends that `f32` is too coarse for.
    Segment([DVec2; 2]),
    Polygon(&'a ConvexPolygon),
}

pub(crate) fn fingerprint(numbers: impl IntoIterator<Item = f32>) -> u64 {
    numbers.into_iter().map(|number| number.to_bits().into()).fold(0, mix)
}

/// Adds a word to a fingerprint.
#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Checks a vertex, or a centre, that is rounded by a radius.
pub(super) fn check(point: Vec2, radius: f32) -> Result<(), Invalid> {
    if !point.is_finite() || !radius.is_finite() {
        Err(Invalid::ShapeNotFinite)
    } else if radius < 0.0 {
        Err(Invalid::NegativeRadius)
    } else if point.abs().element_sum() + radius > MAX_COORDINATE {
        Err(Invalid::OutOfRange)
    } else {
        Ok(())
    }
}
