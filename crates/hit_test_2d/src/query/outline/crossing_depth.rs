//! The depth of two bare outlines at a crossing.
//!
//! No one move need part two concave shapes, so it is that of one bulge: how far the other outline
//! climbs behind a side, from where it crosses that.

use glam::DVec2;

use super::Side;
use crate::query::convex::Separation;

/// An outline that can be followed from side to side.
pub(crate) trait Walk {
    /// The side that is joined to end 0 or 1 of another.
    fn next(&self, side: &Side, end: usize) -> Option<Side>;

    fn has_inside(&self) -> bool;

    /// The way that the surface runs at a side. On a mask's stair step, that is not the side's own.
    #[inline(always)]
    fn heading(&self, side: &Side) -> DVec2 {
        side.way()
    }

    /// How many sides ahead a climb looks for a higher one.
    #[inline(always)]
    fn patience(&self) -> i32 {
        1
    }

    /// The surface's unit normal at a side, on its right.
    #[inline(always)]
    fn outward(&self, side: &Side) -> DVec2 {
        -self.heading(side).perp().normalize_or(DVec2::X)
    }

    /// What to multiply [`Self::outward`] by. A line faces both ways.
    #[inline(always)]
    fn facings(&self) -> &'static [f64] {
        if self.has_inside() { &[1.0] } else { &[1.0, -1.0] }
    }
}

/// The sides alone need a move of `least` to part. No climb goes on past a few times the smaller
/// shape's `reach`, as the other may be a whole mountain.
#[inline(always)]
pub(crate) fn measure(
    (a, b): (&impl Walk, &impl Walk),
    [mine, yours]: [Side; 2],
    least: f64,
    reach: f64,
) -> Separation {
    let mut best = Separation { normal: DVec2::X, depth: f64::INFINITY };
    for &sign in a.facings() {
        best = best.or_shallower(behind_faces((a, b), [mine, yours], sign, 8.0 * reach));
    }
    for &sign in b.facings() {
        best = best.or_shallower(behind_faces((b, a), [yours, mine], sign, 8.0 * reach).flipped());
    }
    if best.depth.is_finite() {
        Separation { depth: best.depth.max(least), ..best }
    } else {
        Separation { normal: a.outward(&mine), depth: least }
    }
}

/// How far the other outline reaches behind a side, or behind those that follow it around a bulge
/// while that gets less. The depth is infinite if it is not between 0 and `most`.
#[inline(always)]
fn behind_faces(
    (outline, other): (&impl Walk, &impl Walk),
    [first, mut top]: [Side; 2],
    sign: f64,
    most: f64,
) -> Separation {
    let mut best = Separation { normal: DVec2::X, depth: f64::INFINITY };
    // Toward the end that is behind the other's side.
    let inward = usize::from(other.heading(&top).perp_dot(outline.heading(&first)) > 0.0);
    let mut face = Some(first);
    while let Some(side) = face {
        let (normal, limit) = (outline.outward(&side) * sign, most.min(best.depth));
        // A stair step does not lie along the surface, and its outer end counts.
        let base = side.ends[usize::from(outline.patience() > 1 && side.way().dot(normal) > 0.0)];
        let depth = climb(other, &mut top, base, -normal, limit);
        if !(depth > 0.0 && depth < limit) {
            break;
        }
        best = Separation { normal, depth };
        // A line has no behind, so then it is toward the other's peak.
        let end = if other.has_inside() {
            inward
        } else {
            usize::from(side.way().dot(top.middle() - side.middle()) > 0.0)
        };
        face = outline.next(&side, end).filter(|next| side.bend(next, end) * sign > 0.0);
    }
    best
}

/// Follows an outline uphill to its next peak, or until above `limit`, and returns the height.
#[inline(always)]
fn climb(outline: &impl Walk, side: &mut Side, base: DVec2, up: DVec2, limit: f64) -> f64 {
    if outline.patience() == 1 {
        return climb_toward(outline, side, usize::from(side.way().dot(up) > 0.0), base, up, limit);
    }
    // On stair steps, what is uphill shows only farther on.
    let mut other = *side;
    let backward = climb_toward(outline, &mut other, 0, base, up, limit);
    let forward = climb_toward(outline, side, 1, base, up, limit);
    if backward > forward {
        *side = other;
    }
    backward.max(forward)
}

#[inline(always)]
fn climb_toward(
    outline: &impl Walk,
    side: &mut Side,
    end: usize,
    base: DVec2,
    up: DVec2,
    limit: f64,
) -> f64 {
    let height = |side: &Side| up.dot(side.ends[end] - base);
    let (mut ahead, mut tries) = (*side, outline.patience());
    while tries > 0
        && height(side) < limit
        && let Some(next) = outline.next(&ahead, end)
    {
        (ahead, tries) = (next, tries - 1);
        if height(&next) > height(side) {
            (*side, tries) = (next, outline.patience());
        }
    }
    height(side)
}
