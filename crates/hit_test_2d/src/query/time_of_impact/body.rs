//! One shape of a mover, and what the [slide](crate::slide) asks about it and its walls.

use glam::DVec2;

use super::mover_cast::{Impact, MoverCast};
use crate::query::convex::Convex;
use crate::query::convex::piece::Piece;
use crate::query::convex::separation::separation;
use crate::query::outline::Outline;
use crate::query::placed::Placed;
use crate::query::tree::{Branch, Tree};
use crate::{Bounds, Part, Quad};

/// A part of a mover, where it was placed.
pub(crate) struct Body<'a> {
    pub placed: Placed<'a>,
    /// If that is all it is.
    piece: Option<Piece<'a>>,
}

impl<'a> Body<'a> {
    #[inline]
    pub fn new(placed: Placed<'a>) -> Self {
        Self { placed, piece: placed.lone_piece() }
    }

    /// Without its size, but with its tolerance.
    pub fn shrunk_to(&self, center: DVec2) -> Self {
        let piece = Piece { convex: Convex::point(center), part: Part::CAPSULE, number: 0 };
        Self { placed: self.placed, piece: Some(piece) }
    }

    #[inline]
    pub fn tolerance(&self, wall: &Placed) -> f32 {
        self.placed.tolerance(wall)
    }

    pub fn is_convex(&self) -> bool {
        self.piece.is_some()
    }

    /// Whether it can only ever stand on one point.
    pub fn has_round_foot(&self, up: DVec2) -> bool {
        self.piece.is_some_and(|Piece { convex, .. }| {
            let [left, right] = [-0.1, 0.1].map(|lean| convex.vertex(up.perp() * lean - up));
            left == right && convex.rounding().tightest() > 0.0
        })
    }

    /// A point of it, near its middle.
    pub fn anchor(&self) -> DVec2 {
        let middle = self.placed.obb.quad.center.as_dvec2();
        match self.piece {
            Some(piece) => piece.convex.center,
            None => self.placed.nearest(middle, f64::INFINITY).map_or(middle, |it| it.2),
        }
    }

    /// Where a move is first blocked by a wall, if before a time, and by which of its parts.
    pub fn cast_at(&self, wall: &Placed, cast: &MoverCast, before: f64) -> Option<(Impact, Part)> {
        // The commonest pairs need no tree.
        if let Some(Piece { convex: body, .. }) = &self.piece {
            if let Some(cells) = wall.cells(cast.depth) {
                return cells.block(body, cast, before);
            } else if let Some(piece) = wall.lone_piece() {
                let met = cast.meets(&piece.convex, body, cast.one_way, || None);
                return met
                    .filter(|met| met.0 < before)
                    .map(|met| cast.impact_on(&piece, body, met));
            }
        }
        let mut first = None::<(Impact, Part)>;
        self.for_each_tree(|body| {
            wall.for_each_tree(|tree| {
                first = cast.of_trees(body, tree, first.map_or(before, |it| it.0.time)).or(first);
            });
        });
        first
    }

    /// Visits each cell of a grid that blocks a short move. Some may come more than once.
    pub fn for_each_blocking_cell(
        &self,
        wall: &Placed,
        cast: &MoverCast,
        mut visit: impl FnMut(Impact, Part),
    ) {
        wall.for_each_tree(|tree| {
            let Some(cells) = Outline::of(tree).and_then(|it| it.cells(cast.depth)) else {
                return;
            };
            let may_meet = |it: &Branch| !cells.is_clear_along(&it.piece.convex, cast);
            self.for_each_tree(|body| {
                body.for_each_piece(may_meet, |piece| {
                    cells.for_each_blocking_cell(&piece.convex, cast, &mut visit);
                });
            });
        });
    }

    /// The height of its lowest point.
    pub fn lowest(&self, up: DVec2) -> f64 {
        let height = |it: &Convex| up.dot(it.center) - it.extent(-up);
        if let Some(piece) = &self.piece {
            return height(&piece.convex);
        }
        let mut lowest = f64::INFINITY;
        self.placed.for_each_tree(|tree| {
            let score = |it: &Branch| height(&it.piece.convex);
            tree.search_alone(lowest, score, |height, _| {
                lowest = height;
                height
            })
        });
        lowest
    }

    /// A quick test that it is no deeper in a wall than this. It may fail to see that.
    #[inline]
    pub fn is_plainly_clear_of(&self, wall: &Placed, offset: DVec2, depth: f64) -> bool {
        self.piece.is_some_and(|piece| {
            let convex = piece.convex.moved(offset);
            match wall.cells(depth) {
                Some(cells) => cells.is_plainly_clear_of(&convex),
                None => wall
                    .lone_piece()
                    .is_some_and(|it| separation(&it.convex, &convex).depth <= depth),
            }
        })
    }

    #[inline]
    fn for_each_tree(&self, mut visit: impl FnMut(&Tree)) {
        match self.piece {
            Some(piece) => visit(&Tree::lone(piece)),
            None => self.placed.for_each_tree(visit),
        }
    }
}

impl Placed<'_> {
    /// Whether it is a grid or mask with nothing in a box.
    #[inline]
    pub fn is_blank_in(&self, bounds: Bounds) -> bool {
        let cover = Convex::quad(&Quad::filling(bounds.grown(4.0 * self.obb.tolerance)));
        self.cells(self.obb.tolerance.into()).is_some_and(|cells| cells.is_clear_of(&cover))
    }

    /// Whether a point is in a part of it that is not a one-way cell, or on such a part's edge.
    pub fn is_solid_at(&self, point: DVec2) -> bool {
        let (mut any, probe) = (false, Tree::probe(Convex::point(point)));
        self.for_each_tree(|tree| {
            any = any
                || match Outline::of(tree).filter(Outline::is_bare) {
                    Some(outline) => outline.is_solid_at(point),
                    None => tree.comes_within(&probe, f64::MIN_POSITIVE),
                };
        });
        any
    }
}
