//! The true separation of any two convex pieces, from their farthest points alone.
//!
//! The depth along a direction is how far the pieces' Minkowski difference reaches that way, and
//! the answer is the direction in which that is least. The circle of directions is split into arcs.
//! One that spans several vertices is split at a side's normal, as in the expanding polytope
//! algorithm, and one that rounds a single vertex by Newton's method.

use glam::DVec2;

use super::{Convex, Rounding, Separation};

/// The slope that counts as level, as a share of the size. Well below the tolerance for `f32`.
const PRECISION: f64 = 1e-8;

/// An arc that does not slope down from both ends can still hide a dip, but only in a deep
/// overlap, and a shallower one with every split. This is the cosine of the widest that is let be.
const BLIND_ARC: f64 = 0.99;

/// Reached only where rounding keeps an arc from shrinking.
const MOST_SPLITS: u32 = 48;

pub(crate) fn separation(a: &Convex, b: &Convex) -> Separation {
    let offset = b.center - a.center;
    let roundings = [a.rounding(), b.rounding()];
    let (toward, distance) = offset.normalize_and_length();
    let mut search = AxisSearch {
        pieces: [a, b],
        roundings,
        offset,
        tightest: roundings[0].tightest() + roundings[1].tightest(),
        level: 0.0,
        best: Separation { normal: toward, depth: f64::INFINITY },
    };
    let [ahead, left, behind, right] =
        [toward, toward.perp(), -toward, -toward.perp()].map(|normal| search.probe(normal));
    search.level = PRECISION * (ahead.depth + behind.depth + left.depth + right.depth + distance);
    let mut arcs = [[&ahead, &left], [&right, &ahead], [&left, &behind], [&behind, &right]];
    if ahead.slope > 0.0 {
        arcs.swap(0, 1);
    }
    arcs.into_iter().for_each(|[from, to]| search.split(from, to, 0));
    search.best
}

/// The Minkowski difference at its farthest along one direction.
#[derive(Clone, Copy)]
struct Trial {
    normal: DVec2,
    vertex: DVec2,
    /// From the vertex to the outline.
    rounding: DVec2,
    curvature_radius: f64,
    depth: f64,
    /// How fast the depth grows as the direction turns anticlockwise.
    slope: f64,
}

impl Trial {
    #[inline(always)]
    fn at(self, vertex: DVec2) -> Self {
        let tip = vertex + self.rounding;
        Self { vertex, depth: self.normal.dot(tip), slope: self.normal.perp_dot(tip), ..self }
    }

    #[inline(always)]
    fn tip(&self) -> DVec2 {
        self.vertex + self.rounding
    }
}

struct AxisSearch<'a> {
    pieces: [&'a Convex<'a>; 2],
    roundings: [Rounding; 2],
    offset: DVec2,
    /// Up to this depth, there is only one dip.
    tightest: f64,
    level: f64,
    best: Separation,
}

impl AxisSearch<'_> {
    #[inline(always)]
    fn probe(&mut self, normal: DVec2) -> Trial {
        let [a, b] = self.pieces;
        let (mine, yours) = (self.roundings[0].tip(normal), self.roundings[1].tip(normal));
        let (rounding, curvature_radius) = (mine.0 + yours.0, mine.1 + yours.1);
        let probe = Trial {
            normal,
            vertex: DVec2::ZERO,
            rounding,
            curvature_radius,
            depth: 0.0,
            slope: 0.0,
        }
        .at(a.vertex(normal) - b.vertex(-normal) - self.offset);
        self.best = self.best.or_shallower(Separation { normal, depth: probe.depth });
        probe
    }

    /// Searches the arc that runs anticlockwise between two probes, a quarter turn at most.
    #[inline(always)]
    fn split(&mut self, from: &Trial, to: &Trial, splits: u32) {
        let dips = from.slope < -self.level && to.slope > self.level;
        let may_hide_dip = self.best.depth > self.tightest
            && (from.vertex != to.vertex || from.normal.dot(to.normal) < BLIND_ARC);
        if (dips || may_hide_dip) && splits < MOST_SPLITS {
            self.open(from, to, dips, splits);
        }
    }

    fn open(&mut self, from: &Trial, to: &Trial, dips: bool, splits: u32) {
        let is_within =
            |way: &DVec2| from.normal.perp_dot(*way) > 0.0 && way.perp_dot(to.normal) > 0.0;
        // The difference holds the chord between the two tips, so no depth here is less than that's.
        let chord = Some((from.tip() - to.tip()).perp()).filter(is_within);
        let across = chord.unwrap_or(from.normal + to.normal);
        let (least, best) =
            (across.dot(from.tip()).min(across.dot(to.tip())), self.best.depth.max(0.0));
        if least > 0.0 && least * least > best * best * across.length_squared() {
            return;
        }
        let middles = if from.vertex == to.vertex {
            let (start, other) = if from.depth < to.depth { (from, to) } else { (to, from) };
            let bend = start.curvature_radius - start.depth;
            let newton = Some(start.normal * bend - start.normal.perp() * start.slope);
            // A longer step could land where an earlier one did.
            let is_short =
                |way: &DVec2| way.perp_dot(start.normal).abs() < way.perp_dot(other.normal).abs();
            let way =
                newton.filter(|way| dips && is_within(way) && is_short(way)).unwrap_or(across);
            [self.probe(way.normalize_or(from.normal)); 2]
        } else {
            let normal = (from.vertex - to.vertex).perp().normalize_or(from.normal);
            let end = if normal.dot(from.normal) > normal.dot(to.normal) { from } else { to };
            let middle = if is_within(&normal) { self.probe(normal) } else { *end };
            let beyond = |end: &Trial| middle.normal.dot(middle.vertex - end.vertex);
            // With no vertex beyond the two, they are the ends of a side.
            let is_side = beyond(from).min(beyond(to)) <= 1e-4 * self.level;
            if is_side { [middle.at(from.vertex), middle.at(to.vertex)] } else { [middle; 2] }
        };
        let mut halves = [[from, &middles[0]], [&middles[1], to]];
        if middles[1].slope < 0.0 {
            halves.reverse();
        }
        halves.into_iter().for_each(|[from, to]| self.split(from, to, splits + 1));
    }
}
