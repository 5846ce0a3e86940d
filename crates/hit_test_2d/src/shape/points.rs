use alloc::{boxed::Box, vec::Vec};

use glam::{Vec2, Vec4};

use super::kind::check;
use super::{Class, Holds, Joining, Kind, Layout, Node, NodeId, Primitive, fingerprint};
use crate::{Bounds, Invalid, Part, ROUNDING};

/// Points that cover a shape, each with a radius, in the shape's own space.
///
/// The points are grouped into nested circles, so a test visits only those near the other shape.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PointSet {
    /// A binary tree in depth-first order: a group's first half comes right after it.
    circles: Box<[Circle]>,
    /// The points again, four at a time, if they are few.
    fours: Fours,
    bounds: Option<Bounds>,
}

/// Most shapes have four points at most. Keeping those here spares a test a scattered read.
#[derive(Clone, Debug, PartialEq)]
enum Fours {
    One(FourPoints),
    Any(Box<[FourPoints]>),
}

impl Default for Fours {
    fn default() -> Self {
        Self::Any(Box::default())
    }
}

/// Up to this many points, trying all pairs in vectors is quicker than descending the trees.
pub(crate) const FEW_POINTS: usize = 32;

/// A lane without a point has a radius of minus infinity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FourPoints {
    pub x: Vec4,
    pub y: Vec4,
    pub radius: Vec4,
}

impl FourPoints {
    pub const NONE: Self = Self { x: Vec4::ZERO, y: Vec4::ZERO, radius: Vec4::NEG_INFINITY };

    fn new(leaves: &[(u32, Circle)]) -> Self {
        let mut four = Self::NONE;
        for (lane, (_, leaf)) in leaves.iter().enumerate() {
            (four.x[lane], four.y[lane], four.radius[lane]) =
                (leaf.center.x, leaf.center.y, leaf.radius);
        }
        four
    }
}

/// One point, or the circle around a group of them.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Circle {
    center: Vec2,
    radius: f32,
    holds: Holds<u32>,
}

impl PointSet {
    /// Takes each point's position and radius. Radius 0 is a true point.
    ///
    /// # Errors
    ///
    /// If a number is not finite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), or a radius
    /// is negative.
    pub fn new(points: impl IntoIterator<Item = (Vec2, f32)>) -> Result<Self, Invalid> {
        let mut leaves = Vec::new();
        for (index, (center, radius)) in (0..).zip(points) {
            check(center, radius)?;
            leaves.push((
                index,
                Circle { center, radius, holds: Holds::Piece(Part::of_point(index)) },
            ));
        }
        if leaves.is_empty() {
            return Ok(Self::default());
        }
        let fours = match leaves.len() {
            ..=4 => Fours::One(FourPoints::new(&leaves)),
            5..=FEW_POINTS => Fours::Any(leaves.chunks(4).map(FourPoints::new).collect()),
            _ => Fours::default(),
        };
        let mut circles = Vec::with_capacity(2 * leaves.len() - 1);
        add_group(&mut circles, &mut leaves);
        Ok(Self { circles: circles.into(), fours, bounds: Some(bounds_of(&leaves)) })
    }

    /// How many points there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.circles.len().div_ceil(2)
    }

    /// Whether there are no points. An empty set hits nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.circles.is_empty()
    }

    pub(crate) fn class(&self) -> Class {
        match self.circles[..] {
            [Circle { center: Vec2::ZERO, .. }] => Class::Disc,
            [_] => Class::Circle,
            _ if self.len() <= FEW_POINTS => Class::FewPoints,
            _ => Class::Other,
        }
    }

    /// Empty if there are more than [`FEW_POINTS`].
    #[inline]
    pub(crate) fn fours(&self) -> &[FourPoints] {
        match &self.fours {
            Fours::One(four) => core::slice::from_ref(four),
            Fours::Any(fours) => fours,
        }
    }
}

impl Kind for PointSet {
    #[inline]
    fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    #[inline]
    fn node(&self, index: NodeId) -> Node<'_> {
        let Circle { center, radius, holds } = self.circles[index as usize];
        Node { primitive: Primitive::Disc { center, radius }, holds: holds.widened() }
    }

    fn layout(&self) -> Option<(Layout<'_>, Option<Joining>)> {
        Some(self.fours()).filter(|it| !it.is_empty()).map(|it| (Layout::Points(it), None))
    }

    fn fingerprint(&self) -> u64 {
        fingerprint(self.circles.iter().flat_map(|it| [it.center.x, it.center.y, it.radius]))
    }
}

fn add_group(circles: &mut Vec<Circle>, leaves: &mut [(u32, Circle)]) {
    if let [(_, only)] = leaves {
        return circles.push(*only);
    }
    let bounds = bounds_of(leaves);
    let center = bounds.center();
    let reach = |(_, leaf): &(u32, Circle)| leaf.center.distance(center) + leaf.radius;
    // Rounded up, so that the circle holds its points for certain.
    let radius = leaves.iter().map(reach).fold(0.0, f32::max) * (1.0 + 4.0 * f32::EPSILON);

    let (index, largest) = largest(leaves);
    let covers = |(_, leaf): &(u32, Circle)| {
        leaf.center.distance(largest.center) + leaf.radius <= largest.radius * (1.0 + ROUNDING)
    };
    let is_heap = leaves.len() > FEW_POINTS && leaves.iter().all(covers);

    let axis = bounds.size().max_position();
    let middle = leaves.len() / 2;
    leaves.select_nth_unstable_by(middle, |(i, a), (j, b)| {
        a.center[axis].total_cmp(&b.center[axis]).then(i.cmp(j))
    });
    // A tree of n points has 2n - 1 circles.
    let halves = [1, 2 * middle].map(|offset| (circles.len() + offset) as u32);
    circles.push(if is_heap {
        Circle { holds: Holds::Heap(Part::of_point(index), halves), ..largest }
    } else {
        Circle { center, radius, holds: Holds::Group(halves) }
    });
    let (first, second) = leaves.split_at_mut(middle);
    add_group(circles, first);
    add_group(circles, second);
}

/// Of equals, the one with the lowest index. There must be one.
fn largest(leaves: &[(u32, Circle)]) -> (u32, Circle) {
    let is_larger = |(i, a): &(u32, Circle), (j, b): &(u32, Circle)| (a.radius, j) > (b.radius, i);
    leaves.iter().fold(leaves[0], |best, leaf| if is_larger(leaf, &best) { *leaf } else { best })
}

fn bounds_of(leaves: &[(u32, Circle)]) -> Bounds {
    leaves
        .iter()
        .map(|(_, leaf)| Bounds::around(leaf.center, Vec2::splat(leaf.radius)))
        .fold(Bounds::EMPTY, Bounds::union)
}
