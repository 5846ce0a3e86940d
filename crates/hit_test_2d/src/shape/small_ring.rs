//! A polygon of one short ring again, laid out for trying eight sides at a time.

use alloc::borrow::Cow;

use glam::Vec2;

use super::chain::Segment;
use crate::{Bounds, Corners, Part};

pub(crate) const MOST_EIGHTS: usize = 4;

/// Each side's start, and the way to its end. Spare lanes repeat the ring's first side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(crate) struct EightSides {
    pub x: [f32; 8],
    pub y: [f32; 8],
    pub way_x: [f32; 8],
    pub way_y: [f32; 8],
}

#[derive(Debug, PartialEq)]
pub(crate) struct SmallRing {
    /// The sides are measured from here.
    pub center: Vec2,
    /// How far the farthest vertex is.
    pub reach: f32,
    pub shortest_side: f32,
    /// Whether it turns left at every vertex.
    pub is_convex: bool,
    /// Anticlockwise.
    pub eights: Cow<'static, [EightSides]>,
    /// One for each side.
    pub parts: Cow<'static, [Part]>,
}

/// Any rectangle, under the transform whose axes are its half sides. It begins at [`Corner`](crate::Corner) 0.
pub(crate) static SQUARE: SmallRing = SmallRing {
    center: Vec2::ZERO,
    reach: core::f32::consts::SQRT_2,
    shortest_side: 2.0,
    is_convex: true,
    eights: Cow::Borrowed(&[EightSides {
        x: [-1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0, -1.0],
        y: [-1.0, -1.0, 1.0, 1.0, -1.0, -1.0, -1.0, -1.0],
        way_x: [2.0, 0.0, -2.0, 0.0, 2.0, 2.0, 2.0, 2.0],
        way_y: [0.0, 2.0, 0.0, -2.0, 0.0, 0.0, 0.0, 0.0],
    }]),
    parts: Cow::Borrowed(&[Part::rect(Corners(0)); 4]),
};

impl SmallRing {
    /// `None` unless these untangled sides are few and make one ring.
    pub(super) fn new(sides: &[Segment]) -> Option<Self> {
        let len = Some(sides.len()).filter(|len| (3..=8 * MOST_EIGHTS).contains(len))?;
        let next = |index: usize| (index + 1) % len;
        if (0..len).any(|index| sides[index].neighbours[1] != Some(next(index) as u32)) {
            return None;
        }
        let center = Bounds::of(sides.iter().map(|side| side.ends[0])).center();
        let way = |index: usize| sides[index].ends[1] - sides[index].ends[0];
        let eight = |first: usize| {
            let mut eight = EightSides::default();
            for lane in 0..8 {
                let index = if first + lane < len { first + lane } else { 0 };
                (eight.x[lane], eight.y[lane]) = (sides[index].ends[0] - center).into();
                (eight.way_x[lane], eight.way_y[lane]) = way(index).into();
            }
            eight
        };
        Some(Self {
            center,
            reach: sides.iter().map(|side| side.ends[0].distance(center)).fold(0.0, f32::max),
            shortest_side: (0..len).map(|index| way(index).length()).fold(f32::MAX, f32::min),
            is_convex: (0..len)
                .all(|index| way(index).as_dvec2().perp_dot(way(next(index)).into()) > 0.0),
            eights: (0..len).step_by(8).map(eight).collect(),
            parts: sides.iter().map(|side| side.part).collect(),
        })
    }
}
