//! Finds the pieces of shapes that score lowest, without trying them all.
//!
//! A score is a gap, a time or a distance. It must not be higher for a cover than for what that
//! holds, so a group of pieces can be passed over on its cover's score alone.

use super::convex::piece::Piece;
use super::convex::separation::separation;
use super::convex::{Convex, Form, Rounding, Separation};
use super::frame::Frame;
use crate::Part;
use crate::shape::{Holds, Kind, Node, NodeId, Primitive};

/// One kind of a shape, in the world. Pieces are brought there only as a test visits them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tree<'a> {
    pub root: Branch<'a>,
    /// `None` if the root is all there is.
    pub source: Option<(&'a dyn Kind, &'a Frame)>,
    /// If not, a heap stands for its largest piece.
    opens_heaps: bool,
}

/// A piece, or the cover of a group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch<'a> {
    pub piece: Piece<'a>,
    halves: Option<[NodeId; 2]>,
    /// About a group's radius. The larger of two is the one to open, and a piece has none.
    pub size: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Found<'a> {
    pub score: f64,
    pub mine: Piece<'a>,
    pub yours: Piece<'a>,
}

impl<'a> Branch<'a> {
    #[inline(always)]
    fn new(kind: &'a dyn Kind, frame: &Frame, number: NodeId, opens_heaps: bool) -> Self {
        let Node { primitive, holds } = kind.node(number);
        let (part, halves) = match holds {
            Holds::Piece(part) => (part, None),
            Holds::Heap(part, halves) => (part, opens_heaps.then_some(halves)),
            Holds::Group(halves) => (Part::of_point(0), Some(halves)),
        };
        let size = halves.map(|_| match primitive {
            Primitive::Disc { radius, .. } => f64::from(radius),
            Primitive::Quad(quad) => f64::from(quad.extents().max_element()),
            Primitive::Capsule { ends: [a, b], radius } => f64::from(a.distance(b) * 0.5 + radius),
            Primitive::Segment([a, b]) => a.distance(b) * 0.5,
            Primitive::Polygon(ring) => ring.reach,
        });
        let piece = Piece { convex: frame.place(primitive), part, number };
        Self { piece, halves, size: size.map(|size| size * frame.scale) }
    }

    #[inline(always)]
    pub fn is_group(&self) -> bool {
        self.halves.is_some()
    }
}

/// The score for the deepest or nearest pieces. From `limit` up, any lower bound will do.
#[inline]
pub(crate) fn gap(a: &Branch, b: &Branch, limit: f64) -> f64 {
    let (mine, yours) = (&a.piece.convex, &b.piece.convex);
    let is_stretched = |it: &Convex| matches!(it.rounding(), Rounding::Ellipse(_));
    if is_stretched(mine) || is_stretched(yours) {
        // The true gap is dear, and that along the line of centres is close to it for ovals.
        let toward = (yours.center - mine.center).normalize_and_length().0;
        let at_least = -Separation::along(toward, mine, yours).depth;
        let is_oval = |it: &Convex| matches!(it.form, Form::Circle(_) | Form::Ellipse(_));
        if at_least >= limit || (a.is_group() || b.is_group()) && is_oval(mine) && is_oval(yours) {
            return at_least;
        }
    }
    -separation(mine, yours).depth
}

impl<'a> Tree<'a> {
    #[inline(always)]
    pub fn new(kind: &'a dyn Kind, frame: &'a Frame) -> Self {
        Self {
            root: Branch::new(kind, frame, 0, false),
            source: Some((kind, frame)),
            opens_heaps: false,
        }
    }

    #[inline(always)]
    pub fn lone(piece: Piece<'a>) -> Self {
        Self { root: Branch { piece, halves: None, size: None }, source: None, opens_heaps: false }
    }

    /// Something to search around, that is no part of a shape.
    #[inline(always)]
    pub fn probe(convex: Convex<'a>) -> Self {
        Self::lone(Piece { convex, part: Part::of_point(0), number: 0 })
    }

    pub fn with_heaps_open(&self) -> Self {
        let root = self.source.map_or(self.root, |(kind, frame)| Branch::new(kind, frame, 0, true));
        Self { root, opens_heaps: true, ..*self }
    }

    /// Only what is beneath one node.
    #[inline]
    pub fn beneath(&self, node: NodeId) -> Self {
        let root = self
            .source
            .map_or(self.root, |(kind, frame)| Branch::new(kind, frame, node, self.opens_heaps));
        Self { root, ..*self }
    }

    /// Visits pairs of pieces that score below `limit`. Each visit returns the limit from then on.
    #[inline]
    pub fn search(
        &self,
        other: &Self,
        limit: f64,
        score: impl Fn(&Branch<'a>, &Branch<'a>, f64) -> f64,
        mut visit: impl FnMut(Found<'a>) -> f64,
    ) {
        let first = score(&self.root, &other.root, limit);
        if first < limit && !self.root.is_group() && !other.root.is_group() {
            visit(Found { score: first, mine: self.root.piece, yours: other.root.piece });
        } else if first < limit {
            BranchAndBound { trees: [self, other], limit, score, visit }
                .descend([&self.root, &other.root], first);
        }
    }

    /// The pair of pieces that scores lowest, if below `limit`.
    #[inline]
    pub fn lowest(
        &self,
        other: &Self,
        limit: f64,
        score: impl Fn(&Branch<'a>, &Branch<'a>, f64) -> f64,
    ) -> Option<Found<'a>> {
        let mut best = None;
        self.search(other, limit, score, |found| best.insert(found).score);
        best
    }

    /// Visits every piece, but for the branches that are not wanted.
    #[inline]
    pub fn for_each_piece(
        &self,
        is_wanted: impl Fn(&Branch<'a>) -> bool,
        mut visit: impl FnMut(Piece<'a>),
    ) {
        let score = |branch: &Branch<'a>| if is_wanted(branch) { 0.0 } else { 1.0 };
        self.search_alone(1.0, score, |_, piece| {
            visit(piece);
            1.0
        });
    }

    /// Like [`Self::search`], for pieces that score by themselves.
    #[inline]
    pub fn search_alone(
        &self,
        limit: f64,
        score: impl Fn(&Branch<'a>) -> f64,
        mut visit: impl FnMut(f64, Piece<'a>) -> f64,
    ) {
        let nothing = Self::lone(self.root.piece);
        self.search(
            &nothing,
            limit,
            |mine, _, _| score(mine),
            |found| visit(found.score, found.mine),
        );
    }

    /// Whether any piece is nearer to one of the other's than `limit`, which may be negative.
    pub fn comes_within(&self, other: &Self, limit: f64) -> bool {
        let mut any = false;
        self.search(other, limit, gap, |_| {
            any = true;
            f64::NEG_INFINITY
        });
        any
    }
}

struct BranchAndBound<'t, 'a, S, V> {
    trees: [&'t Tree<'a>; 2],
    limit: f64,
    score: S,
    visit: V,
}

impl<'a, S, V> BranchAndBound<'_, 'a, S, V>
where
    S: Fn(&Branch<'a>, &Branch<'a>, f64) -> f64,
    V: FnMut(Found<'a>) -> f64,
{
    fn descend(&mut self, pair: [&Branch<'a>; 2], score: f64) {
        let side = usize::from(pair[1].size > pair[0].size);
        let Tree { source, opens_heaps, .. } = *self.trees[side];
        let Some((halves, (kind, frame))) = pair[side].halves.zip(source) else {
            self.limit = (self.visit)(Found { score, mine: pair[0].piece, yours: pair[1].piece });
            return;
        };
        let (first, second) = (
            Branch::new(kind, frame, halves[0], opens_heaps),
            Branch::new(kind, frame, halves[1], opens_heaps),
        );
        let scored = |half| {
            let mut pair = pair;
            pair[side] = half;
            (pair, (self.score)(pair[0], pair[1], self.limit))
        };
        let (first, second) = (scored(&first), scored(&second));
        // The more promising half goes first, which often rules out the other.
        for (pair, score) in if second.1 < first.1 { [second, first] } else { [first, second] } {
            if score < self.limit {
                self.descend(pair, score);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use core::cell::Cell;

    use glam::{Affine2, Vec2};

    use super::gap;
    use crate::query::Placed;
    use crate::{Geometry, PointSet, Shape};

    /// The lowest gap, and how many pairs were scored to find it.
    fn search(a: Shape, b: Shape) -> (f64, usize) {
        let (tried, mut lowest) = (Cell::new(0), None);
        Placed::of(&a).unwrap().for_each_tree_pair(&Placed::of(&b).unwrap(), |a, b| {
            let found = a.lowest(b, 0.0, |a, b, limit| {
                tried.set(tried.get() + 1);
                gap(a, b, limit)
            });
            lowest = found.map(|found| found.score);
        });
        (lowest.unwrap(), tried.get())
    }

    #[test]
    fn shapes_that_meet_at_their_edges_do_not_try_all_pairs_of_points() {
        let grid = (0..1600_u16).map(|i| (Vec2::new((i % 40).into(), (i / 40).into()), 0.6));
        let points = PointSet::new(grid).unwrap();
        let right = Affine2::from_translation(Vec2::X * 40.0);
        let (gap, tried) = search((&points).into(), Shape::from(&points).at(right));
        assert!((gap + 0.2).abs() < 1e-6 && tried < 1600, "{gap} after {tried}");
    }

    #[test]
    fn an_outline_a_hundred_times_as_long_takes_only_a_few_more_tries() {
        let circle = PointSet::new([(Vec2::new(437.0, 2.0), 3.0)]).unwrap();
        let [short, long] = [1000, 100_000].map(|len| {
            let zigzag = (0..len).map(|i| Vec2::new(i as f32, (i % 3) as f32));
            let line = Geometry::polyline(&zigzag.collect::<alloc::vec::Vec<_>>(), 0.0).unwrap();
            search((&line).into(), (&circle).into()).1
        });
        assert!(long < short + 30, "{short} and {long}");
    }
}
