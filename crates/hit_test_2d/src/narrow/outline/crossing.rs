//! Two bare outlines. They overlap if they cross, or if one lies within the other.
//!
//! No one move need part two concave shapes, so the depth is that of one bulge: how far the other
//! outline climbs behind a side, from where it crosses that.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use glam::DVec2;

use super::grazing::{BAND, gets_through};
use super::{Outline, Side, few_sides};
use crate::Bounds;
use crate::geometry::FEW_SIDES;
use crate::narrow::convex::{Convex, Separation};
use crate::narrow::piece::Overlap;
use crate::narrow::tree::{Tree, gap};

/// The search ends after this many crossings, and the bulges at a few of the clearest are measured.
const MOST_CROSSINGS: usize = 64;
const MOST_BULGES: usize = 3;

#[derive(Clone, Copy)]
struct Crossing {
    sides: [Side; 2],
    point: DVec2,
    /// How far they must move to part, at least.
    depth: f64,
}

pub(in crate::narrow) fn crossing<'a>(
    a: &Outline<'_, 'a>,
    b: &Outline<'_, 'a>,
    tolerance: f64,
) -> Option<Overlap> {
    let mut clearest = [None::<Crossing>; MOST_BULGES];
    let (mut grazing, mut count) = (Vec::new(), 0);
    for_each_near_pair([a, b], tolerance, |[mine, yours]| {
        let sides = [a.side(mine), b.side(yours)];
        match Crossing::of(sides).filter(|it| it.depth > tolerance) {
            Some(found) => {
                if let Some(place) =
                    clearest.iter().position(|it| it.is_none_or(|it| it.depth < found.depth))
                {
                    clearest[place..].rotate_right(1);
                    clearest[place] = Some(found);
                }
                count += 1;
            }
            None if count == 0 => grazing.push(sides),
            None => {}
        }
        if count < MOST_CROSSINGS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    if count == 0 {
        let through = |&sides: &[Side; 2]| {
            gets_through([a, b], &sides, tolerance).map(|point| Crossing {
                sides,
                point,
                depth: BAND * tolerance,
            })
        };
        clearest[0] = grazing.iter().find_map(through);
    }
    let mut deepest = None;
    for crossing in clearest.iter().flatten() {
        Overlap::keep_deepest(&mut deepest, Some(crossing.measure([a, b])));
    }
    if deepest.is_none() {
        deepest = within(a, b, tolerance);
        Overlap::keep_deepest(&mut deepest, within(b, a, tolerance).map(Overlap::flipped));
    }
    deepest
}

fn for_each_near_pair<'a>(
    [a, b]: [&Outline<'_, 'a>; 2],
    tolerance: f64,
    mut visit: impl FnMut([u32; 2]) -> ControlFlow<()>,
) {
    if few_sides::for_each_near_pair([a, b], 8.0 * tolerance as f32, &mut visit).is_none() {
        a.tree.search(b.tree, BAND * tolerance, gap, |found| {
            match visit([found.mine.number, found.yours.number]) {
                ControlFlow::Continue(()) => BAND * tolerance,
                ControlFlow::Break(()) => f64::NEG_INFINITY,
            }
        });
    }
}

impl Crossing {
    #[inline]
    fn of(sides @ [a, b]: [Side; 2]) -> Option<Self> {
        let heights = |line: &Side, other: &Side| {
            other.ends.map(|end| line.way().perp_dot(end - line.ends[0]))
        };
        let clearance = |line: &Side, [from, to]: [f64; 2]| {
            from.max(to).min(-from.min(to)) / line.way().length()
        };
        let [from, to] = heights(&a, &b);
        let (mine, yours) = (clearance(&a, [from, to]), clearance(&b, heights(&b, &a)));
        (mine > 0.0 && yours > 0.0).then(|| Self {
            sides,
            point: b.ends[0] + b.way() * (from / (from - to)),
            depth: mine.min(yours),
        })
    }

    fn measure(&self, outlines: [&Outline; 2]) -> Overlap {
        // The smaller shape is climbed first, which limits the climb on the larger.
        let larger = usize::from(outlines[1].tree.root.size > outlines[0].tree.root.size);
        let mut best = Separation { normal: self.sides[0].outward(), depth: f64::INFINITY };
        for owner in [larger, 1 - larger] {
            let (outline, other) = (outlines[owner], outlines[1 - owner]);
            for &sign in outline.facings() {
                let sides = [self.sides[owner], self.sides[1 - owner]];
                let found = behind_faces([outline, other], sides, sign, [self.depth, best.depth]);
                best = best.or_shallower(if owner == 0 { found } else { found.flipped() });
            }
        }
        let depth = if best.depth.is_finite() { best.depth } else { self.depth };
        Overlap {
            push: Separation { depth, ..best },
            point: self.point,
            parts: [0, 1].map(|i| outlines[i].part(&self.sides[i])),
        }
    }
}

/// How far the other outline reaches behind a side, or behind those that follow it around a bulge
/// while that gets less. The depth is infinite if it is not within the bounds.
fn behind_faces(
    [outline, other]: [&Outline; 2],
    [mut face, mut top]: [Side; 2],
    sign: f64,
    [least, most]: [f64; 2],
) -> Separation {
    let mut best = Separation { normal: DVec2::X, depth: f64::INFINITY };
    let ends: &[usize] = if other.has_inside() {
        &[usize::from(top.way().perp_dot(face.way()) > 0.0)]
    } else {
        &[0, 1]
    };
    let mut try_face = |face: &Side, top: &mut Side| {
        let (normal, limit) = (face.outward() * sign, most.min(best.depth));
        let depth = climb(other, top, face.ends[0], -normal, limit);
        let is_better = depth < limit && depth >= least * (1.0 - 1e-6);
        if is_better {
            best = Separation { normal, depth };
        }
        is_better
    };
    if try_face(&face, &mut top) {
        for &end in ends {
            while let Some(next) =
                outline.next(&face, end).filter(|next| face.bend(next, end) * sign > 0.0)
                && try_face(&next, &mut top)
            {
                face = next;
            }
        }
    }
    best
}

/// Follows an outline uphill to its next peak, or until above `limit`, and returns the height.
#[inline]
fn climb(outline: &Outline, side: &mut Side, base: DVec2, up: DVec2, limit: f64) -> f64 {
    let end = usize::from(side.way().dot(up) > 0.0);
    let height = |side: &Side| up.dot(side.ends[end] - base);
    while height(side) < limit
        && let Some(next) = outline.next(side, end).filter(|next| height(next) > height(side))
    {
        *side = next;
    }
    height(side)
}

/// A whole ring or line of `inner` that lies in `outer`. It leaves by the nearest side.
fn within<'a>(outer: &Outline<'_, 'a>, inner: &Outline<'_, 'a>, tolerance: f64) -> Option<Overlap> {
    if !outer.has_inside() {
        return None;
    }
    let mut found = None;
    inner.kind.for_each_outline(region(outer, inner, tolerance), &mut |number| {
        if found.is_none() {
            // Just inside, since two rings that coincide have no vertex within each other.
            let side = inner.side(number);
            let inset = side.middle() - side.outward() * 2.0 * BAND * tolerance;
            let is_held = |point: DVec2| outer.holds(point, tolerance);
            let point = if inner.has_inside() { inset } else { side.middle() };
            found = is_held(point)
                .then(|| {
                    if inner.has_inside() && !inner.encloses(point) { side.middle() } else { point }
                })
                .filter(|&point| is_held(point))
                .map(|point| (side, point));
        }
    });
    let (side, point) = found?;
    let nearest = outer.tree.lowest(&Tree::probe(Convex::point(point)), f64::INFINITY, gap)?;
    let face = outer.side(nearest.mine.number);
    let (base, normal) = (face.ends[0], face.outward());
    // A long ring is followed only so far.
    let onward = |end| {
        let next = move |it: &Side| inner.next(it, end).filter(|next| next.number != side.number);
        core::iter::successors(Some(side), next).take(FEW_SIDES)
    };
    let vertices = onward(0).chain(onward(1)).flat_map(|side| side.ends);
    let depth = vertices.map(|vertex| normal.dot(base - vertex)).fold(nearest.score, f64::max);
    Some(Overlap {
        push: Separation { normal, depth },
        point,
        parts: [nearest.mine.part, inner.part(&side)],
    })
}

/// A box around `outer`, in the space of `inner`.
fn region(outer: &Outline, inner: &Outline, tolerance: f64) -> Bounds {
    if inner.frame.is_flat() {
        return Bounds::around(glam::Vec2::ZERO, glam::Vec2::INFINITY);
    }
    let (cover, to_local) = (&outer.tree.root.piece.convex, inner.frame.transform.inverse());
    let rows = to_local.matrix2.transpose();
    let half = [rows.x_axis, rows.y_axis]
        .map(|row| row.dot(cover.vertex(row)) + tolerance * row.abs().element_sum());
    Bounds::around(to_local.transform_point2(cover.center).as_vec2(), DVec2::from(half).as_vec2())
}
