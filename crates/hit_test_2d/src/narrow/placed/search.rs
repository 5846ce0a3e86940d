//! Finds the parts of shapes that score lowest, without trying them all.
//!
//! A score is a gap, a time or a distance. It must not be higher for a circle than for what that
//! circle holds, so a group of points can be passed over on its circle's score alone.

use super::Placed;
use crate::narrow::convex::{Convex, Form};
use crate::point_set::Holds;
use crate::{Corners, Part};

/// A part of a shape.
#[derive(Clone, Copy, Debug)]
pub(in crate::narrow) struct Piece {
    pub convex: Convex,
    pub part: Part,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::narrow) struct Found {
    pub score: f64,
    pub mine: Piece,
    pub yours: Piece,
}

/// A part, or a group of points with the places of its two halves.
#[derive(Clone, Copy)]
struct Branch {
    piece: Piece,
    halves: Option<[u32; 2]>,
}

impl Branch {
    #[inline]
    fn part(convex: Convex, part: Part) -> Self {
        Self { piece: Piece { convex, part }, halves: None }
    }

    /// The larger of two groups is the one to open. A part cannot be opened.
    #[inline]
    fn urge_to_open(&self) -> f64 {
        match (self.halves, self.piece.convex.form) {
            (Some(_), Form::Circle(radius)) => radius,
            _ => -1.0,
        }
    }
}

impl Placed<'_> {
    /// Visits pairs of parts that score below `limit`. Each visit returns the limit from then on.
    pub(in crate::narrow) fn search(
        &self,
        other: &Self,
        limit: f64,
        score: impl Fn(&Convex, &Convex) -> f64,
        visit: impl FnMut(Found) -> f64,
    ) {
        let mut search = Search { shapes: [self, other], limit, score, visit };
        self.for_each_root(|mine| other.for_each_root(|yours| search.start(mine, yours)));
    }

    /// The pair of parts that scores lowest, if below `limit`.
    pub(in crate::narrow) fn lowest(
        &self,
        other: &Self,
        limit: f64,
        score: impl Fn(&Convex, &Convex) -> f64,
    ) -> Option<Found> {
        let mut best = None;
        self.search(other, limit, score, |found| best.insert(found).score);
        best
    }

    /// The part that scores lowest by itself, if below `limit`.
    pub(in crate::narrow) fn lowest_alone(
        &self,
        limit: f64,
        score: impl Fn(&Convex) -> f64,
    ) -> Option<(f64, Piece)> {
        let mut best = None;
        let mut search = Search {
            shapes: [self, self],
            limit,
            score: |mine: &Convex, _: &Convex| score(mine),
            visit: |found: Found| best.insert((found.score, found.mine)).0,
        };
        self.for_each_root(|root| search.start(root, &Branch { halves: None, ..*root }));
        best
    }

    #[inline(always)]
    fn for_each_root(&self, mut visit: impl FnMut(&Branch)) {
        if let Some(quad) = &self.quad {
            visit(&Branch::part(Convex::quad(quad), Part::rect(Corners::default())));
        }
        if let Some(points) = &self.branch(0) {
            visit(points);
        }
    }

    #[inline(always)]
    fn branch(&self, index: u32) -> Option<Branch> {
        Some(match self.points.as_ref()?.get(index) {
            (convex, Holds::Point { index } | Holds::Heap { index, .. }) => {
                Branch::part(convex, Part::of_point(index))
            }
            (convex, Holds::Group { second_half }) => Branch {
                halves: Some([index + 1, second_half]),
                ..Branch::part(convex, Part::of_point(0))
            },
        })
    }
}

struct Search<'a, S, V> {
    shapes: [&'a Placed<'a>; 2],
    limit: f64,
    score: S,
    visit: V,
}

impl<S: Fn(&Convex, &Convex) -> f64, V: FnMut(Found) -> f64> Search<'_, S, V> {
    #[inline]
    fn start(&mut self, mine: &Branch, yours: &Branch) {
        let score = (self.score)(&mine.piece.convex, &yours.piece.convex);
        if score < self.limit {
            self.descend([mine, yours], score);
        }
    }

    fn descend(&mut self, pair: [&Branch; 2], score: f64) {
        let side = usize::from(pair[1].urge_to_open() > pair[0].urge_to_open());
        let placed = self.shapes[side];
        let halves = pair[side].halves.and_then(|[a, b]| placed.branch(a).zip(placed.branch(b)));
        let Some((first, second)) = &halves else {
            self.limit = (self.visit)(Found { score, mine: pair[0].piece, yours: pair[1].piece });
            return;
        };
        let scored = |half| {
            let mut pair = pair;
            pair[side] = half;
            (pair, (self.score)(&pair[0].piece.convex, &pair[1].piece.convex))
        };
        let (first, second) = (scored(first), scored(second));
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

    use super::super::{Placed, gap};
    use crate::{PointSet, Shape};

    #[test]
    fn shapes_that_meet_at_their_edges_do_not_try_all_pairs_of_points() {
        let grid = (0..1600_u16).map(|i| (Vec2::new((i % 40).into(), (i / 40).into()), 0.6));
        let points = PointSet::new(grid).unwrap();
        let [left, right] = [0.0, 40.0].map(|x| {
            Placed::of(&Shape::from(&points).at(Affine2::from_translation(Vec2::X * x))).unwrap()
        });
        let tried = Cell::new(0);
        let found = left.lowest(&right, 0.0, |a, b| {
            tried.set(tried.get() + 1);
            gap(a, b)
        });
        assert!((found.unwrap().score + 0.2).abs() < 1e-6);
        assert!(tried.get() < 1600, "{} of {}", tried.get(), 1600 * 1600);
    }
}
