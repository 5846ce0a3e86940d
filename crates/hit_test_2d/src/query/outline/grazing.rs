//! Bare lines that meet without any two sides clearly crossing, as when one runs through a vertex.
//! They may only touch, or lie flush, or get through there.

use glam::DVec2;

use super::{Outline, Side, Walk};
use crate::query::convex::Convex;
use crate::query::convex::span::capsule_span;
use crate::query::tree::{Tree, gap};

/// Sides within this many times the tolerance graze each other.
pub(super) const BAND: f64 = 2.0;

/// A side with the far ends of its neighbours.
type Jointed = (Side, [Option<DVec2>; 2]);

fn jointed(outline: &Outline, side: &Side) -> Jointed {
    (*side, [0, 1].map(|end| outline.next(side, end).map(|next| next.ends[end])))
}

/// Where a body with no width gets through an outline.
pub(super) fn through_a_joint<'a>(
    outline: &Outline<'_, 'a>,
    body: &Convex<'a>,
    tolerance: f64,
) -> Option<DVec2> {
    let line = Side { number: 0, ends: body.spine(BAND * tolerance)? };
    let mut point = None;
    outline.tree.search(&Tree::probe(*body), BAND * tolerance, gap, |found| {
        let side = outline.side(found.mine.number);
        point = if outline.has_inside() {
            enters(&line, outline, &side, tolerance)
        } else {
            changes_sides(&(line, [None; 2]), &jointed(outline, &side), tolerance)
        };
        if point.is_some() { f64::NEG_INFINITY } else { BAND * tolerance }
    });
    point
}

/// Where either outline gets through the other, if it does so at these sides.
pub(super) fn gets_through(
    [a, b]: [&Outline; 2],
    [mine, yours]: &[Side; 2],
    tolerance: f64,
) -> Option<DVec2> {
    if a.has_inside() || b.has_inside() {
        enters(mine, b, yours, tolerance).or_else(|| enters(yours, a, mine, tolerance))
    } else {
        changes_sides(&jointed(a, mine), &jointed(b, yours), tolerance)
    }
}

/// Where a line leaves the band around a polygon's side for the polygon's inside.
fn enters(line: &Side, polygon: &Outline, side: &Side, tolerance: f64) -> Option<DVec2> {
    let (direction, length) = line.way().normalize_and_length();
    let span =
        capsule_span(side.way() * 0.5, BAND * tolerance, line.ends[0] - side.middle(), direction)?;
    let exits = [span.enter, span.exit].into_iter().filter(|along| (0.0..=length).contains(along));
    exits
        .map(|along| line.ends[0] + direction * along)
        .find(|&point| polygon.holds(point, tolerance))
}

/// The vertex at which one line passes from the other's left to its right.
fn changes_sides(a: &Jointed, b: &Jointed, tolerance: f64) -> Option<DVec2> {
    let band = BAND * tolerance;
    // Where a line comes from and goes to. One that ends there crosses nothing.
    let arms = |(side, joints): &Jointed, vertex: DVec2| {
        let [before, after] = [0, 1].map(|end| {
            if side.ends[end].distance(vertex) <= band { joints[end] } else { Some(side.ends[end]) }
        });
        before.zip(after).filter(|_| side.distance(vertex) <= band)
    };
    a.0.ends.into_iter().chain(b.0.ends).find(|&vertex| {
        arms(a, vertex).zip(arms(b, vertex)).is_some_and(|((from, to), (before, after))| {
            let ways = [vertex - before, after - vertex].map(DVec2::normalize_or_zero);
            let [from, to] = [from, to].map(|point| {
                let [first, second] = ways.map(|way| way.perp_dot(point - vertex));
                if ways[0].perp_dot(ways[1]) > 0.0 { first.min(second) } else { first.max(second) }
            });
            from.min(to) < -band && from.max(to) > band
        })
    })
}
