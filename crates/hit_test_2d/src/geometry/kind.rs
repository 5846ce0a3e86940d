//! All that the narrow phase knows about a kind of shape.

use core::fmt::Debug;

use glam::{DVec2, Vec2};

use super::ConvexPolygon;
use crate::{Bounds, Invalid, MAX_COORDINATE, Part, Quad};

/// A shape in its own space, as a binary tree of convex pieces.
///
/// Nodes are asked for one at a time and only near where a test is, so a huge or editable kind can
/// make them on demand. The first three methods are all that a union of convex pieces needs. The
/// others are for a kind whose pieces are joined into outlines.
pub(crate) trait Kind: Debug {
    /// An upright box around it, or `None` if it is empty.
    fn bounds(&self) -> Option<Bounds>;

    /// The root is 0, and other numbers are the kind's own to choose.
    fn node(&self, index: u32) -> Node<'_>;

    /// The same for equal shapes, and seldom for others. See [`fingerprint`].
    fn fingerprint(&self) -> u64;

    /// If so, every piece is a [`Primitive::Capsule`] that has [`joints`](Self::joints).
    fn joining(&self) -> Option<Joining> {
        None
    }

    /// What a piece is joined to. That tells which of its surface is exposed.
    fn joints(&self, _piece: u32) -> Joints {
        Joints::default()
    }

    /// Whether its sides enclose a point. On a side, either answer will do.
    fn encloses(&self, _point: DVec2) -> bool {
        false
    }

    /// Visits one piece of each outline that may lie wholly within a region.
    fn for_each_outline(&self, _region: Bounds, _visit: &mut dyn FnMut(u32)) {}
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
pub(crate) enum Holds {
    Piece(Part),
    /// The numbers of its two halves.
    Group([u32; 2]),
    /// A group that lies within one of its pieces, but for rounding. The primitive is that piece,
    /// so only a search for every pair has to open it.
    Heap(Part, [u32; 2]),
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
    Polygon(&'a ConvexPolygon),
}

/// For each end of a piece, the number of the piece that goes on from there, and its far end.
pub(crate) type Joints = [Option<(u32, Vec2)>; 2];

pub(crate) fn fingerprint(numbers: impl IntoIterator<Item = f32>) -> u64 {
    numbers.into_iter().fold(0, |hash: u64, number| {
        (hash.rotate_left(23) ^ u64::from(number.to_bits())).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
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
