//! A convex piece against an outline: one short move that clears all the sides it overlaps.
//!
//! Each side offers a plane to be pushed beyond. Those are tried alone, and in pairs for a hollow.
//! If the shortest move that clears all sides lands on new ones, they join in.

use arrayvec::ArrayVec;
use glam::DVec2;
use smallvec::SmallVec;

use super::{Outline, Walk, grazing};
use crate::query::convex::common_point::common_point;
use crate::query::convex::piece::{Overlap, Piece};
use crate::query::convex::separation::separation;
use crate::query::convex::{Convex, Form, Separation};
use crate::query::tree::{Branch, Tree, gap};

/// Only this many of the deepest sides are gathered at once, however many there are.
const MOST_SIDES: usize = 12;
const MOST_ROUNDS: usize = 16;

/// How many of the sides' own ways out are tried, and how many faces.
const MOST_PLANES: usize = 4;

/// The way out of a wedge of 10° is this many times its depth. Any narrower is a dead end.
const LONGEST_DETOUR: f64 = 12.0;

/// A move this nearly along a plane gets no nearer to clearing it.
const PARALLEL: f64 = 1e-9;

#[derive(Clone, Copy)]
struct BlockingSide<'a> {
    piece: Piece<'a>,
    /// The shortest way clear of this side alone.
    own: Separation,
    /// The way straight out from it.
    face: Separation,
    /// Whether `own` is out of the exposed surface. Then the side must not be pushed through.
    is_firm: bool,
}

impl BlockingSide<'_> {
    fn plane(&self) -> Separation {
        if self.is_firm { self.own } else { self.face }
    }

    /// Whether `own` leads to the side's outer face, even if through a neighbour.
    fn is_outward(&self) -> bool {
        self.is_firm || self.own.normal.dot(self.face.normal) > 0.1
    }
}

struct Escape<'s, 'a> {
    outline: &'s Outline<'s, 'a>,
    body: &'s Convex<'a>,
    tolerance: f64,
    /// Whether the body's centre is inside. Then it is too deep to be held back by any side.
    is_buried: bool,
    obstacles: SmallVec<[BlockingSide<'a>; 2 * MOST_SIDES]>,
}

pub(super) fn overlap<'a>(
    outline: &Outline<'_, 'a>,
    body: &Piece<'a>,
    tolerance: f64,
) -> Option<Overlap> {
    let is_buried = outline.encloses(body.convex.center);
    let mut escape =
        Escape { outline, body: &body.convex, tolerance, is_buried, obstacles: SmallVec::new() };
    let inner_point = escape.gather(DVec2::ZERO);
    let met = escape.obstacles.len();

    let mut push = *escape.planes().first()?;
    for _ in 0..MOST_ROUNDS {
        let Some(shortest) = escape.shortest() else { break };
        push = shortest;
        let (shift, known) = (push.normal * push.depth, escape.obstacles.len());
        escape.gather(shift);
        if escape.obstacles.len() == known {
            break;
        }
    }

    let share =
        |it: &&BlockingSide| it.own.depth.max(tolerance) * it.plane().normal.dot(push.normal);
    let side = escape.obstacles[..met].iter().max_by(|a, b| share(a).total_cmp(&share(b)))?;
    let point =
        inner_point.unwrap_or_else(|| common_point(&side.piece.convex, &body.convex, side.own));
    let push = outline.smooth_way_out(&side.piece, &body.convex, push, tolerance).unwrap_or(push);
    let push = off_a_flat_side(outline, &body.convex, push).unwrap_or(push);
    let part = inner_point.and_then(|point| outline.cell_holding(point)).unwrap_or(side.piece.part);
    Some(Overlap { push, point, parts: [part, body.part_at(point, -push.normal)] })
}

/// A small outline that dips into a long side is pushed straight off that. Its own sides there may
/// all face other ways. `None` unless that is shorter than the `known` way out.
fn off_a_flat_side(outline: &Outline, body: &Convex, known: Separation) -> Option<Separation> {
    let Separation { normal, depth: most } = separation(&outline.tree.root.piece.convex, body);
    let [left, right] = [-1e-6, 1e-6].map(|lean| body.vertex(normal.perp() * lean - normal));
    if left == right || most > known.depth + outline.tree.root.size? {
        return None;
    }
    let (mut depth, score) =
        (0.0, |it: &Branch| -Separation::along(normal, &it.piece.convex, body).depth);
    outline.tree.search_alone(0.0, score, |score, _| {
        depth = -score;
        if depth < known.depth { score } else { f64::NEG_INFINITY }
    });
    (depth > 0.0 && depth < known.depth).then_some(Separation { normal, depth })
}

impl<'a> Escape<'_, 'a> {
    /// Adds the sides that the body would overlap after a move. It can be in the shape and overlap
    /// none. Then this returns a point where it is, and adds the sides nearest to that.
    fn gather(&mut self, shift: DVec2) -> Option<DVec2> {
        let Self { outline, body, tolerance, .. } = *self;
        let (known, moved) = (self.obstacles.len(), body.moved(shift));
        for (_, piece) in self.deepest_new_sides(moved) {
            let own = separation(&piece.convex, &moved);
            let is_firm = outline.exposes(&outline.side(piece.number), own.normal, tolerance);
            let own = Separation { depth: own.depth + own.normal.dot(shift), ..own };
            let face = self.face(&piece);
            // A wall that the body began in front of stays one, even if it is only met at a joint.
            let is_wall = !is_firm && face.depth <= tolerance;
            let own = if is_wall { face } else { own };
            self.obstacles.push(BlockingSide { piece, own, face, is_firm: is_firm || is_wall });
        }
        if self.obstacles.len() > known {
            return None;
        }
        let may_be_inside = self.is_buried || shift != DVec2::ZERO;
        let center =
            Some(moved.center).filter(|&center| may_be_inside && outline.holds(center, tolerance));
        let point = center.or_else(|| grazing::through_a_joint(outline, &moved, tolerance))?;
        let nearest =
            outline.tree.lowest(&Tree::probe(Convex::point(point)), f64::INFINITY, gap)?;
        let around =
            Convex { center: point, form: Form::Circle(nearest.score.max(0.0) + 4.0 * tolerance) };
        for (_, piece) in self.deepest_new_sides(around) {
            let face = self.face(&piece);
            self.obstacles.push(BlockingSide {
                piece,
                own: face,
                face,
                is_firm: face.depth <= tolerance,
            });
        }
        Some(point)
    }

    fn deepest_new_sides(
        &self,
        probe: Convex<'a>,
    ) -> ArrayVec<(f64, Piece<'a>), { MOST_SIDES + 1 }> {
        let mut deepest = ArrayVec::<(f64, Piece), _>::new();
        self.outline.tree.search(&Tree::probe(probe), -self.tolerance, gap, |found| {
            if self.obstacles.iter().all(|known| known.piece.number != found.mine.number) {
                let place = deepest.partition_point(|&(gap, _)| gap <= found.score);
                deepest.insert(place, (found.score, found.mine));
                deepest.truncate(MOST_SIDES);
            }
            // A near tie is not worth finding, and a level floor is full of them.
            deepest.get(MOST_SIDES - 1).map_or(0.0, |(gap, _)| gap * 1.02 - 2.0 * self.tolerance)
                - self.tolerance
        });
        deepest
    }

    fn face(&self, piece: &Piece) -> Separation {
        let outward = self.outline.side(piece.number).outward();
        let along = |normal| Separation::along(normal, &piece.convex, self.body);
        if self.outline.has_inside() {
            along(outward)
        } else {
            along(outward).or_shallower(along(-outward))
        }
    }

    /// The likeliest ways out: the deepest sides' own, and then the shallowest faces.
    fn planes(&self) -> SmallVec<[Separation; 4 * MOST_SIDES]> {
        let is_real = |plane: &Separation| plane.depth > self.tolerance;
        let mut planes: SmallVec<[Separation; _]> = self
            .obstacles
            .iter()
            .filter(|it| it.is_outward())
            .map(|it| it.own)
            .filter(is_real)
            .collect();
        planes.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        planes.truncate(MOST_PLANES);
        let firm = planes.len();
        planes.extend(self.obstacles.iter().map(|it| it.face).filter(is_real));
        planes[firm..].sort_by(|a, b| a.depth.total_cmp(&b.depth));
        planes.truncate(firm + MOST_PLANES);
        planes
    }

    fn shortest(&self) -> Option<Separation> {
        let planes = self.planes();
        let limit = LONGEST_DETOUR * planes.iter().fold(0.0, |most, plane| plane.depth.max(most));
        let mut best = Separation { normal: DVec2::X, depth: limit };
        for plane in planes {
            // Whichever side is most in the way joins the planes to get beyond, a few times over.
            let (mut start, mut planes) = (plane, [plane; MOST_PLANES]);
            for count in 1..=MOST_PLANES {
                if start.depth >= best.depth {
                    break;
                }
                let (push, hindrance) = self.clear_all(start);
                best = best.or_shallower(push);
                let Some(new) = hindrance.filter(|_| count < MOST_PLANES) else { break };
                let Some(next) = beyond_all(&planes[..count], new, self.tolerance) else { break };
                (start, planes[count]) = (next, new);
            }
        }
        (best.depth < limit).then_some(best)
    }

    /// Lengthens a move until it clears every side, or without end if it cannot. Also returns the
    /// plane of the side that made it so.
    fn clear_all(&self, start: Separation) -> (Separation, Option<Separation>) {
        let Separation { normal, mut depth } = start;
        let mut hindrance = None;
        // A buried body is still held back by a wall that it began in front of.
        let holds =
            |it: &BlockingSide| it.is_firm && (!self.is_buried || it.face.depth <= self.tolerance);
        let is_ahead = |it: &&BlockingSide| holds(it) && it.own.normal.dot(normal) <= PARALLEL;
        let to_clear = |plane: Separation| {
            let rate = plane.normal.dot(normal);
            if rate > PARALLEL { plane.depth / rate } else { f64::INFINITY }
        };
        for it in self.obstacles.iter().filter(|it| !is_ahead(it)) {
            let past_it = Separation::along(normal, &it.piece.convex, self.body).depth;
            let plane = if it.is_outward() && to_clear(it.own) < to_clear(it.face) {
                it.own
            } else {
                it.face
            };
            let needed = to_clear(plane).min(past_it);
            if needed > depth {
                hindrance = Some(plane).filter(|_| needed > start.depth + self.tolerance);
                depth = needed;
            }
        }
        let blocks =
            |it: &&BlockingSide| depth * it.own.normal.dot(normal) < it.own.depth - self.tolerance;
        match self.obstacles.iter().filter(is_ahead).find(blocks) {
            Some(blocker) => (Separation { normal, depth: f64::INFINITY }, Some(blocker.own)),
            None => (Separation { normal, depth }, hindrance),
        }
    }
}

/// The shortest move that gets beyond all the planes and ends on the new one.
fn beyond_all(planes: &[Separation], new: Separation, tolerance: f64) -> Option<Separation> {
    let is_beyond = |push: &Separation| {
        planes.iter().all(|it| push.depth * push.normal.dot(it.normal) >= it.depth - tolerance)
    };
    let corners = planes.iter().filter_map(|&plane| plane.beyond_both(new));
    corners
        .chain([new])
        .filter(|push| push.depth > tolerance)
        .filter(is_beyond)
        .reduce(Separation::or_shallower)
}
