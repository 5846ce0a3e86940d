//! A small convex polygon is one piece, which is quicker than its sides and has an exact depth.

use alloc::{boxed::Box, vec::Vec};

use glam::{DVec2, Vec2};

use super::chain::Segment;
use super::{
    FewSegments, Holds, Joining, Kind, Layout, Node, NodeId, Primitive, SmallRing, fingerprint,
};
use crate::{Bounds, Part};

/// With more, a polygon is tested side by side, in logarithmic time.
const MOST_CONVEX_SIDES: usize = 64;

#[derive(Debug, PartialEq)]
pub(crate) struct ConvexPolygon {
    /// A point inside. All else is measured from it.
    pub center: DVec2,
    /// How far the farthest vertex is.
    pub reach: f64,
    /// Anticlockwise.
    pub vertices: Box<[DVec2]>,
    /// `None` if its sides are many, or two are in one line.
    pub small: Option<SmallRing>,
    /// `None` if they are many.
    sides: Option<FewSegments>,
    /// The outward unit normal and the part of the side that begins at each vertex.
    faces: Box<[(Vec2, Part)]>,
}

impl ConvexPolygon {
    /// `None` unless these untangled sides are few and make one convex ring.
    pub(super) fn new(sides: &[Segment]) -> Option<Self> {
        let len = Some(sides.len()).filter(|len| (3..=MOST_CONVEX_SIDES).contains(len))?;
        let way = |side: &Segment| side.ends[1].as_dvec2() - side.ends[0].as_dvec2();
        let turns_left = |(i, side): (usize, &Segment)| {
            let next = (i + 1) % len;
            side.neighbours[1] == Some(next as u32) && way(side).perp_dot(way(&sides[next])) >= 0.0
        };
        sides.iter().enumerate().all(turns_left).then(|| {
            let center =
                sides.iter().map(|side| side.ends[0].as_dvec2()).sum::<DVec2>() / len as f64;
            let ends: Vec<_> =
                sides.iter().map(|side| side.ends.map(|end| end.as_dvec2() - center)).collect();
            let face = |side: &Segment| (-way(side).perp().normalize().as_vec2(), side.part);
            Self {
                center,
                reach: ends.iter().map(|[from, _]| from.length()).fold(0.0, f64::max),
                vertices: ends.iter().map(|&[from, _]| from).collect(),
                small: SmallRing::new(sides).filter(|ring| ring.is_convex),
                sides: FewSegments::new(sides, 0.0),
                faces: sides.iter().map(face).collect(),
            }
        })
    }

    #[inline]
    pub fn side(&self, index: usize) -> [DVec2; 2] {
        [self.vertices[index], *self.vertices.get(index + 1).unwrap_or(&self.vertices[0])]
    }

    /// The vertex that lies farthest one way.
    #[inline]
    pub fn support(&self, way: DVec2) -> DVec2 {
        self.vertices[highest(self.vertices.iter().map(|vertex| vertex.dot(way)))]
    }

    pub fn sides(&self) -> impl Iterator<Item = ([DVec2; 2], Part)> {
        self.faces.iter().enumerate().map(|(index, &(_, part))| (self.side(index), part))
    }

    /// The side that faces most nearly one way. Of several in one line, that nearest to a point.
    #[inline]
    pub fn part_facing(&self, way: Vec2, point: impl Fn() -> DVec2) -> Part {
        let mut best = highest(self.faces.iter().map(|(normal, _)| normal.dot(way).into()));
        let is_in_line = |&index: &usize| self.faces[index].0 == self.faces[best].0;
        let len = self.faces.len();
        if [(best + 1) % len, (best + len - 1) % len].iter().any(is_in_line) {
            let point = point();
            let outside = |index: usize| {
                let [from, to] = self.side(index);
                (from - point).dot(to - from).max((point - to).dot(to - from))
            };
            let in_line = (0..len).filter(is_in_line);
            best = in_line.min_by(|&a, &b| outside(a).total_cmp(&outside(b))).unwrap_or(best);
        }
        self.faces[best].1
    }
}

/// The index of the first of the highest, without a branch to mispredict.
#[inline(always)]
fn highest(heights: impl Iterator<Item = f64>) -> usize {
    let (mut best, mut most) = (0, f64::NEG_INFINITY);
    for (index, height) in heights.enumerate() {
        best = core::hint::select_unpredictable(height > most, index, best);
        most = if height > most { height } else { most };
    }
    best
}

impl Kind for ConvexPolygon {
    fn bounds(&self) -> Option<Bounds> {
        Some(Bounds::of(self.vertices.iter().map(|vertex| (self.center + vertex).as_vec2())))
    }

    #[inline(always)]
    fn node(&self, _: NodeId) -> Node<'_> {
        Node { primitive: Primitive::Polygon(self), holds: Holds::Piece(self.faces[0].1) }
    }

    fn layout(&self) -> Option<(Layout<'_>, Option<Joining>)> {
        self.sides.as_ref().map(|it| (Layout::Few(it), Some(Joining::Sides)))
    }

    fn fingerprint(&self) -> u64 {
        fingerprint(self.vertices.iter().flat_map(|it| (self.center + it).as_vec2().to_array()))
    }
}
