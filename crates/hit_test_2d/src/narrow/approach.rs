//! A mover's straight move toward one wall.
//!
//! Each piece is taken by itself, so a normal may be that of a buried side. The [slide](crate::slide)
//! finds that out by trying to go along it, which also works between separate walls.

use glam::{Affine2, DVec2};

use super::common_point::common_point;
use super::convex::{Convex, Form, Separation};
use super::outline::{Outline, Walk};
use super::piece::{Piece, Verdict};
use super::placed::Placed;
use super::separation::separation;
use super::tree::{Branch, Tree};
use crate::Part;

/// Enough for round pieces that all but graze.
const MOST_STEPS: usize = 48;

/// A move that points into a side by less than this angle runs along it.
const PARALLEL: f64 = 1e-9;

/// A one-way wall holds where it faces within 60° of its solid side.
const ONE_WAY: f64 = 0.499;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Approach {
    /// From where the mover was placed.
    pub start: DVec2,
    pub motion: DVec2,
    /// The move is blocked if it would get deeper into a wall than this.
    pub depth: f64,
    /// Then it stops this far short.
    pub gap: f64,
    /// Only a surface that faces the move with at least this cosine blocks it.
    pub squareness: f64,
    /// The unit vector toward the solid side, if the whole wall is one-way.
    pub one_way: Option<DVec2>,
    pub drops_through: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocked {
    /// When it would be too deep, as a share of the move.
    pub time: f64,
    /// The share that it may go and keep its gap, and that after which it touches.
    pub free: f64,
    pub touch: f64,
    /// Out of the wall.
    pub normal: DVec2,
    pub point: DVec2,
    pub part: Part,
    pub is_one_way: bool,
    /// On a mask, the size of its pixels. Otherwise 0.
    pub grain: f64,
    /// Whether the normal is that of a surface that only its stair steps keep the mover from.
    pub is_rough: bool,
}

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

    #[inline]
    pub fn tolerance(&self, wall: &Placed) -> f32 {
        self.placed.tolerance(wall)
    }

    /// Where a move is first blocked by a wall, if before a time.
    pub fn approach(&self, wall: &Placed, approach: &Approach, before: f64) -> Option<Blocked> {
        // The commonest pairs need no tree.
        if let Some(Piece { convex: body, .. }) = &self.piece {
            if let Some(cells) = wall.cells(approach.depth) {
                return cells.block(body, approach, before);
            } else if let Some(piece) = wall.lone_piece() {
                let met = approach.meets(&piece.convex, body, approach.one_way, || None);
                return met
                    .filter(|met| met.0 < before)
                    .map(|met| approach.blocked_by(&piece, body, met));
            }
        }
        let mut first = None::<Blocked>;
        self.placed.for_each_tree_pair(wall, |body, tree| {
            first = approach.of_trees(body, tree, first.map_or(before, |it| it.time)).or(first);
        });
        first
    }

    /// The height of its lowest point.
    pub fn lowest(&self, up: DVec2) -> f64 {
        let mut lowest = f64::INFINITY;
        let height = |it: &Branch| up.dot(it.piece.convex.center) - it.piece.convex.extent(-up);
        self.placed.for_each_tree(|tree| {
            tree.search_alone(lowest, height, |height, _| {
                lowest = height;
                height
            })
        });
        lowest
    }

    #[inline]
    fn is_plainly_clear_of(&self, wall: &Placed, offset: DVec2, depth: f64) -> bool {
        self.piece.is_some_and(|piece| {
            let convex = piece.convex.moved(offset);
            match wall.cells(depth) {
                Some(cells) => {
                    matches!(cells.test_piece(&Piece { convex, ..piece }), Verdict::Miss)
                }
                None => wall
                    .lone_piece()
                    .is_some_and(|it| separation(&it.convex, &convex).depth <= depth),
            }
        })
    }

    /// The shortest way out of a wall that is solid from all sides, if it is deeper in that
    /// than a share of their tolerance.
    pub fn way_out_of(&self, wall: &Placed, offset: DVec2, share: f32) -> Option<Blocked> {
        if self.is_plainly_clear_of(wall, offset, f64::from(share * self.tolerance(wall))) {
            return None;
        }
        let (mut mover, mut wall) =
            (self.placed.moved(Affine2::from_translation(offset.as_vec2())), *wall);
        mover.obb.tolerance *= share;
        wall.obb.tolerance *= share;
        let tolerance = f64::from(mover.tolerance(&wall));
        let near = Convex::quad(&mover.obb.quad);
        let (mut has_ledges, mut deepest) = (false, None::<Blocked>);
        if wall.has_one_way_cells() {
            wall.for_each_tree(|tree| {
                let cells = Outline::of(tree).and_then(|it| it.cells(tolerance));
                let Some(cells) = cells.filter(|it| it.has_one_way_cell_near(&near)) else {
                    return;
                };
                has_ledges = true;
                mover.for_each_tree(|body| {
                    body.for_each_piece(
                        |_| true,
                        |piece| {
                            let found = cells.deepest_solid(&piece.convex);
                            deepest = deepest
                                .into_iter()
                                .chain(found)
                                .reduce(|a, b| if b.time < a.time { b } else { a });
                        },
                    );
                });
            });
        }
        if has_ledges {
            return deepest;
        }
        let contact = wall.contact(&mover)?;
        let push = Separation {
            normal: contact.normal.as_dvec2().normalize(),
            depth: contact.depth.into(),
        };
        Some(Blocked::overlapping(push, contact.point.into(), contact.part))
    }
}

impl Blocked {
    /// Of a mover that is in the wall already. Its time is minus the depth.
    pub(super) fn overlapping(push: Separation, point: DVec2, part: Part) -> Self {
        let (time, normal) = (-push.depth, push.normal);
        Self {
            time,
            free: 0.0,
            touch: 0.0,
            normal,
            point,
            part,
            is_one_way: false,
            grain: 0.0,
            is_rough: false,
        }
    }
}

impl Approach {
    fn of_trees<'a>(&self, body: &Tree<'a>, wall: &Tree<'a>, before: f64) -> Option<Blocked> {
        let (outline, mut first) = (Outline::of(wall), None);
        if let Some(cells) = outline.and_then(|it| it.cells(self.depth)) {
            let may_meet =
                |it: &Branch| !it.is_group() || !cells.is_clear_along(&it.piece.convex, self);
            body.for_each_piece(may_meet, |piece| {
                first = cells
                    .block(&piece.convex, self, first.map_or(before, |it: Blocked| it.time))
                    .or(first);
            });
            return first;
        }
        let faces = |piece: &Piece| {
            outline.filter(Outline::has_inside).map(|it| it.side(piece.number).outward())
        };
        let score = |mine: &Branch<'a>, yours: &Branch<'a>, _| {
            if mine.is_group() || yours.is_group() {
                return self.reaches(&yours.piece.convex, &mine.piece.convex);
            }
            let met = self.meets(&yours.piece.convex, &mine.piece.convex, self.one_way, || {
                faces(&yours.piece)
            });
            met.map_or(f64::INFINITY, |(time, _)| time)
        };
        let found = body.lowest(wall, before, score)?;
        let (body, piece) = (&found.mine.convex, &found.yours);
        let met = self.meets(&piece.convex, body, self.one_way, || faces(piece))?;
        Some(self.blocked_by(piece, body, met))
    }

    fn blocked_by(&self, wall: &Piece, body: &Convex, met: (f64, Separation)) -> Blocked {
        let blocked = self.blocked(&wall.convex, body, met);
        Blocked { part: wall.part_at(blocked.point, blocked.normal), ..blocked }
    }

    /// A time before which nothing within one cover can block anything within another.
    #[inline]
    pub(super) fn reaches(&self, wall: &Convex, body: &Convex) -> f64 {
        self.advance(wall, body, -self.depth).map_or(f64::INFINITY, |(time, _)| time)
    }

    /// When a piece of wall blocks a piece of the mover, and how they then overlap. If the wall's
    /// piece is a polygon's side, `face` gives its outward normal.
    #[inline]
    pub(super) fn meets(
        &self,
        wall: &Convex,
        body: &Convex,
        one_way: Option<DVec2>,
        face: impl FnOnce() -> Option<DVec2>,
    ) -> Option<(f64, Separation)> {
        let (time, found) = self.advance(wall, &self.thick_enough(wall, body), self.depth)?;
        let holds = |solid_side: DVec2| {
            !self.drops_through
                && found.depth <= self.gap + 2.0 * self.depth
                && found.normal.dot(solid_side) > ONE_WAY
                && face().is_none_or(|face| face.dot(solid_side) > 0.0)
        };
        (self.closing(found.normal).is_some_and(|it| it >= self.squareness * self.motion.length())
            && one_way.is_none_or(holds))
        .then_some((time, found))
    }

    /// Its part is still to be named.
    #[inline]
    pub(super) fn blocked(
        &self,
        wall: &Convex,
        body: &Convex,
        (time, found): (f64, Separation),
    ) -> Blocked {
        let back = |gap: f64| (time + (found.depth + gap) / found.normal.dot(self.motion)).max(0.0);
        let body = self.thick_enough(wall, body).moved(self.start + self.motion * time);
        Blocked {
            time,
            free: back(self.gap),
            touch: back(0.0),
            is_one_way: self.one_way.is_some(),
            ..Blocked::overlapping(found, common_point(wall, &body, found), Part::CAPSULE)
        }
    }

    /// Two bare lines, or a point and a line, would pass through each other with no overlap.
    #[inline]
    fn thick_enough<'a>(&self, wall: &Convex, body: &Convex<'a>) -> Convex<'a> {
        let margin = 2.0 * self.depth;
        match body.spine(margin).filter(|_| wall.spine(margin).is_some()) {
            Some([from, to]) => {
                Convex { form: Form::Capsule { half: (to - from) * 0.5, radius: margin }, ..*body }
            }
            None => *body,
        }
    }

    /// When two pieces first overlap by more than `depth`. They cannot before the gap along their
    /// separating direction has closed.
    #[inline]
    fn advance(&self, wall: &Convex, body: &Convex, depth: f64) -> Option<(f64, Separation)> {
        let mut time = 0.0;
        for step in 1.. {
            let found = separation(wall, &body.moved(self.start + self.motion * time));
            if found.depth > depth || step == MOST_STEPS {
                return Some((time, found));
            }
            let closing = self.closing(found.normal)?;
            if (depth - found.depth) >= closing * (1.0 - time) {
                break;
            }
            time = (time + (depth + 0.2 * self.depth - found.depth) / closing).min(1.0);
        }
        None
    }

    #[inline]
    fn closing(&self, normal: DVec2) -> Option<f64> {
        Some(-normal.dot(self.motion)).filter(|&it| it > PARALLEL * self.motion.abs().element_sum())
    }
}
