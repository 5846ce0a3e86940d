//! A mover's move toward one wall.
//!
//! Each piece is taken by itself, so a normal may be that of a buried side. The [slide](crate::slide)
//! finds that out by trying to go along it, which also works between separate walls.

use glam::{DAffine2, DVec2};

use super::advance::Advance;
use crate::Part;
use crate::query::convex::common_point::common_point;
use crate::query::convex::piece::Piece;
use crate::query::convex::separation::separation;
use crate::query::convex::{Convex, Form, Rounding, Separation};
use crate::query::outline::{Outline, Walk};
use crate::query::tree::{Branch, Tree};

/// Enough for round pieces that all but graze.
const MOST_STEPS: u32 = 48;

/// A move that points into a side by less than this angle runs along it.
const PARALLEL: f64 = 1e-9;

/// A side that is within this angle of a contact's plane lies in it.
const FLUSH: f64 = 1e-6;

/// A one-way wall holds where it faces within 60° of its solid side.
const ONE_WAY: f64 = 0.499;

/// How far a ray with an origin, a unit direction and a length gets among the walls.
pub(crate) type CastRay<'a> = &'a dyn Fn(DVec2, DVec2, f64) -> Option<f64>;

#[derive(Clone, Copy)]
pub(crate) struct MoverCast<'a> {
    /// Takes the mover from where it was placed to how it is at the start and at the end, before
    /// `start` and `motion` are added. In between, each of its points goes in a straight line.
    pub warp: Option<&'a [DAffine2; 2]>,
    pub start: DVec2,
    pub motion: DVec2,
    pub wanted: Wanted,
    /// The move is blocked if it would get deeper into a wall than this.
    pub depth: f64,
    /// Then it stops this far short.
    pub gap: f64,
    /// The unit vector toward the solid side, if the whole wall is one-way.
    pub one_way: Option<DVec2>,
    /// `None` if it passes through all that is one-way.
    pub ledges: Option<Ledges<'a>>,
}

/// Which meeting of two pieces counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wanted {
    /// One where the surface faces the move with at least this cosine.
    Facing(f64),
    /// One that is not over by the end, unless it was more than two gaps deep from the start.
    Lasting,
    /// An overlap at the start that is deeper than this.
    Overlap(f64),
}

/// How one-way walls hold.
#[derive(Clone, Copy)]
pub(crate) struct Ledges<'a> {
    /// A mover that is no deeper in one than this is still on top of it.
    pub lip: f64,
    pub cast_ray: CastRay<'a>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impact {
    /// When it would be too deep, as a share of the move.
    pub time: f64,
    /// The share that it may go and keep its gap, and that after which it touches. Both are
    /// negative if it has to go back for that.
    pub free: f64,
    pub touch: f64,
    /// Out of the wall.
    pub normal: DVec2,
    pub point: DVec2,
    pub is_one_way: bool,
    /// The ends of the wall's side that it meets. At a corner or on a curve they are one point.
    pub face: [DVec2; 2],
    /// The mover stays against that while its offset along `normal.perp()` is between these.
    pub run: [f64; 2],
    /// Of the curve that it goes around after that.
    pub radius: f64,
    /// How deep it would be along the normal at the end of the move, and its point that would be so.
    pub final_depth: f64,
    pub final_tip: DVec2,
    /// On a mask, the size of its pixels. Otherwise 0.
    pub grain: f64,
    /// The normal of the surface that a mask's stair steps stand for, where that is another.
    pub smooth: Option<DVec2>,
}

impl MoverCast<'_> {
    pub(crate) fn of_trees<'a>(
        &self,
        body: &Tree<'a>,
        wall: &Tree<'a>,
        before: f64,
    ) -> Option<(Impact, Part)> {
        let (outline, mut first) = (Outline::of(wall), None::<(Impact, Part)>);
        if let Some(cells) = outline.and_then(|it| it.cells(self.depth)) {
            let may_meet =
                |it: &Branch| !it.is_group() || !cells.is_clear_along(&it.piece.convex, self);
            body.for_each_piece(may_meet, |piece| {
                let before = first.map_or(before, |it| it.0.time);
                first = cells.block(&piece.convex, self, before).or(first);
            });
            return first;
        }
        let meets = |mine: &Piece<'a>, yours: &Piece<'a>| {
            let polygon = outline.filter(Outline::has_inside);
            let face = || polygon.map(|it| it.side(yours.number).outward());
            self.meets(&yours.convex, &mine.convex, self.one_way, face)
        };
        let score =
            |mine: &Branch<'a>, yours: &Branch<'a>, _| match mine.is_group() || yours.is_group() {
                true => self.reaches(&yours.piece.convex, &mine.piece.convex),
                false => meets(&mine.piece, &yours.piece).map_or(f64::INFINITY, |(time, _)| time),
            };
        let found = body.lowest(wall, before, score)?;
        Some(self.impact_on(&found.yours, &found.mine.convex, meets(&found.mine, &found.yours)?))
    }

    pub(crate) fn impact_on(
        &self,
        wall: &Piece,
        body: &Convex,
        met: (f64, Separation),
    ) -> (Impact, Part) {
        let impact = self.impact(&wall.convex, body, met);
        (impact, wall.part_at(impact.point, impact.normal))
    }

    /// A piece of the mover at some share of the move.
    #[inline(always)]
    pub(crate) fn place<'a>(&self, body: &Convex<'a>, time: f64) -> Convex<'a> {
        let offset = self.start + self.motion * time;
        let Some([from, to]) = self.warp else { return body.moved(offset) };
        body.transformed(&DAffine2::from_mat2_translation(
            from.matrix2 + (to.matrix2 - from.matrix2) * time,
            from.translation.lerp(to.translation, time) + offset,
        ))
    }

    /// A time before which nothing within one cover can block anything within another.
    #[inline]
    pub(crate) fn reaches(&self, wall: &Convex, body: &Convex) -> f64 {
        self.advance(wall, body, -self.depth, 0.0).map_or(f64::INFINITY, |(time, _)| time)
    }

    /// When a piece of wall blocks a piece of the mover, and how they then overlap. If the wall's
    /// piece is a polygon's side, `face` gives its outward normal.
    #[inline]
    pub(crate) fn meets(
        &self,
        wall: &Convex,
        body: &Convex,
        one_way: Option<DVec2>,
        face: impl FnOnce() -> Option<DVec2>,
    ) -> Option<(f64, Separation)> {
        let ledge = match one_way {
            Some(solid_side) => Some((solid_side, self.ledges?)),
            None => None,
        };
        let thickness = self.thickness(wall, body);
        let (time, found) = self.advance(wall, body, self.depth, thickness)?;
        let counts = match self.wanted {
            Wanted::Facing(least) => {
                let closing = -found.normal.dot(self.motion);
                closing > PARALLEL * self.motion.abs().element_sum()
                    && closing >= least * self.motion.length()
            }
            Wanted::Lasting => {
                (ledge.is_some() || found.depth - thickness <= 2.0 * self.gap)
                    && self.final_depth(wall, body, found.normal) + thickness > self.depth
            }
            Wanted::Overlap(least) => found.depth > least,
        };
        let holds = |(solid_side, ledges): (DVec2, Ledges)| {
            found.depth <= ledges.lip
                && found.normal.dot(solid_side) > ONE_WAY
                && face().is_none_or(|face| face.dot(solid_side) > 0.0)
                && !self.is_at_seam(wall, &self.place(body, time), found, ledges)
        };
        (counts && ledge.is_none_or(holds)).then_some((time, found))
    }

    /// Whether it has met a corner where the ledge goes on in a piece that it is passing through.
    fn is_at_seam(&self, wall: &Convex, body: &Convex, found: Separation, ledges: Ledges) -> bool {
        let [corner, other_end] = side_facing(wall, found.normal);
        let origin = corner + found.normal * self.gap;
        corner == other_end
            && [found.normal.perp(), -found.normal.perp()].into_iter().any(|way| {
                (ledges.cast_ray)(origin, way, ledges.lip).is_some_and(|distance| {
                    separation(body, &Convex::point(origin + way * distance)).depth > -self.depth
                })
            })
    }

    #[inline]
    pub(crate) fn impact(
        &self,
        wall: &Convex,
        body: &Convex,
        (time, found): (f64, Separation),
    ) -> Impact {
        let Separation { normal, depth } = found;
        let (thickness, along) = (self.thickness(wall, body), normal.perp());
        let placed = self.place(body, time);
        let (face, own_face) = (side_facing(wall, normal), side_facing(&placed, -normal));
        let offset = (self.start + self.motion * time).dot(along);
        let radius = wall.rounding().tip(normal).1 + placed.rounding().tip(-normal).1;
        // Going back, a gap opens along the normal, and around a curve too.
        let is_curved = radius > 0.0 && face[0] == face[1] && own_face[0] == own_face[1];
        let (closing, passing) = (-normal.dot(self.motion), along.dot(self.motion));
        let bend = if is_curved { passing * passing / radius } else { 0.0 };
        let back = |gap: f64| {
            let length = depth + gap;
            time - 2.0 * length
                / (closing + libm::sqrt(closing * closing + 2.0 * bend * length.max(0.0)))
        };
        let mut impact = Impact {
            time,
            free: back(self.gap),
            touch: back(0.0),
            normal,
            point: common_point(wall, &thickened(&placed, thickness), found),
            is_one_way: self.one_way.is_some(),
            face,
            run: [0, 1].map(|end| offset + (face[end] - own_face[end]).dot(along)),
            radius,
            ..Impact::default()
        };
        if self.wanted == Wanted::Lasting {
            let end = self.place(body, 1.0);
            impact.final_tip = end.center + end.support(-normal);
            impact.final_depth = self.final_depth(wall, body, normal) + thickness;
        }
        impact
    }

    #[inline]
    fn final_depth(&self, wall: &Convex, body: &Convex, normal: DVec2) -> f64 {
        Separation::along(normal, wall, &self.place(body, 1.0)).depth
    }

    /// Two bare lines, or a point and a line, would pass through each other with no overlap. So
    /// the mover's piece is taken to reach this much farther.
    #[inline]
    fn thickness(&self, wall: &Convex, body: &Convex) -> f64 {
        let margin = 2.0 * self.depth;
        if self.is_thin(body) && wall.spine(margin).is_some() { margin } else { 0.0 }
    }

    #[inline(always)]
    pub(crate) fn is_thin(&self, body: &Convex) -> bool {
        let is_thin = |body: &Convex| spine(body, 2.0 * self.depth).is_some();
        match self.warp {
            Some(_) => is_thin(&self.place(body, 0.0)) || is_thin(&self.place(body, 1.0)),
            None => {
                !matches!(body.rounding(), Rounding::Radius(it) if it > 2.0 * self.depth)
                    && is_thin(body)
            }
        }
    }

    /// When two pieces first overlap by more than `depth`.
    #[inline]
    fn advance(
        &self,
        wall: &Convex,
        body: &Convex,
        depth: f64,
        thickness: f64,
    ) -> Option<(f64, Separation)> {
        let closing = |time: f64, found: Separation| {
            let closing = match self.warp {
                None => -found.normal.dot(self.motion),
                // The depth along a fixed direction stays below the line to its final value.
                Some(_) => {
                    let last = self.final_depth(wall, body, found.normal) + thickness;
                    (last - found.depth) / (1.0 - time).max(f64::EPSILON)
                }
            };
            if closing > PARALLEL * self.motion.abs().element_sum() { closing } else { 0.0 }
        };
        Advance { depth, until: 1.0, most_steps: MOST_STEPS }.run(
            #[inline(always)]
            |time| separation(wall, &thickened(&self.place(body, time), thickness)),
            closing,
            |_| 0.2 * self.depth,
        )
    }
}

/// Like [`Convex::spine`], also for what has been shrunk to a point with all its roundness.
#[inline]
fn spine(body: &Convex, margin: f64) -> Option<[DVec2; 2]> {
    let is_speck = || {
        !matches!(body.form, Form::Circle(_) | Form::Capsule { .. } | Form::Quad(_))
            && [DVec2::X, DVec2::Y]
                .into_iter()
                .all(|way| body.extent(way).max(body.extent(-way)) <= margin)
    };
    body.spine(margin).or_else(|| is_speck().then_some([body.center; 2]))
}

#[inline(always)]
fn thickened<'a>(body: &Convex<'a>, by: f64) -> Convex<'a> {
    let Some([from, to]) = (by > 0.0).then(|| spine(body, by)).flatten() else { return *body };
    // A squashed polygon need not reach as far both ways as its spine does.
    let way = (to - from).normalize_or_zero();
    let [back, ahead] = [-way, way].map(|way| way * body.extent(way));
    Convex {
        center: body.center + back.midpoint(ahead),
        form: Form::Capsule { half: (ahead - back) * 0.5, radius: by },
    }
}

/// The ends of what lies farthest along a unit vector, anticlockwise.
#[inline]
fn side_facing(piece: &Convex, normal: DVec2) -> [DVec2; 2] {
    let base = match piece.rounding() {
        Rounding::Radius(radius) => piece.center + normal * radius,
        rounding @ Rounding::Ellipse(_) => piece.center + rounding.tip(normal).0,
    };
    let lean = normal.perp() * FLUSH;
    [base + piece.vertex(normal - lean), base + piece.vertex(normal + lean)]
}
