//! Two bare outlines. They overlap if they cross, or if one lies within the other.

use glam::{DVec2, Vec2};
use smallvec::SmallVec;

use super::grazing::{BAND, gets_through};
use super::{Outline, Side, Walk, crossing_depth};
use crate::Bounds;
use crate::query::convex::piece::Overlap;
use crate::query::convex::{Convex, Separation, nearest_on_segment};
use crate::query::tree::{Tree, gap};
use crate::shape::NodeId;

/// The search ends after this many crossings, and the depth at the clearest is measured.
const MOST_CROSSINGS: usize = 64;

/// How many sides each way a ring is followed, to find how deep in another it lies.
const MOST_FOLLOWED: usize = 64;

#[derive(Clone, Copy)]
struct Crossing {
    sides: [Side; 2],
    point: DVec2,
    /// How far they must move to part, at least.
    depth: f64,
}

pub(crate) fn crossing<'a>(
    a: &Outline<'_, 'a>,
    b: &Outline<'_, 'a>,
    tolerance: f64,
) -> Option<Overlap> {
    let (mut clearest, mut count) = (None::<Crossing>, 0);
    let mut grazing = SmallVec::<[_; 16]>::new();
    let nested = || nested(a, b, tolerance, None);
    a.tree.search(b.tree, BAND * tolerance, gap, |found| {
        let sides = [a.side(found.mine.number), b.side(found.yours.number)];
        match Crossing::of(sides).filter(|it| it.depth > tolerance) {
            Some(found) => {
                (clearest, count) =
                    (clearest.filter(|it| it.depth >= found.depth).or(Some(found)), count + 1)
            }
            None => grazing.push(sides),
        }
        // Two long outlines that coincide need not be followed to their ends.
        let coincide = count == 0 && grazing.len() == MOST_CROSSINGS && nested().is_some();
        if count < MOST_CROSSINGS && !coincide { BAND * tolerance } else { f64::NEG_INFINITY }
    });
    let through = |&sides: &[Side; 2]| {
        gets_through([a, b], &sides, tolerance).map(|point| Crossing {
            sides,
            point,
            depth: BAND * tolerance,
        })
    };
    clearest
        .or_else(|| grazing.iter().find_map(through))
        .map(|it| measure(a, b, it, smaller_reach(a, b)))
        .or_else(nested)
}

/// The overlap at two sides that are known to cross this clearly.
pub(crate) fn at_crossing(a: &Outline, b: &Outline, nodes: [NodeId; 2], depth: f64) -> Overlap {
    let sides = [a.side(nodes[0]), b.side(nodes[1])];
    let point = sides[0].crossing_with(&sides[1]);
    measure(a, b, Crossing { sides, point, depth }, smaller_reach(a, b))
}

/// Finds the side of the first or the second outline that is nearest to a point within it, if it can.
pub(crate) type NearestSide<'f> = &'f dyn Fn(usize, DVec2) -> Option<NodeId>;

/// The overlap of two that do not cross. A kernel that has found that they do not even graze passes
/// its own search.
pub(crate) fn nested<'a>(
    a: &Outline<'_, 'a>,
    b: &Outline<'_, 'a>,
    tolerance: f64,
    kernel: Option<NearestSide>,
) -> Option<Overlap> {
    let within = |outer, inner, index| {
        let nearest = |point| kernel.and_then(|it| it(index, point));
        within(outer, inner, tolerance, kernel.is_none(), nearest)
    };
    let mut deepest = within(a, b, 0);
    Overlap::keep_deepest(&mut deepest, within(b, a, 1).map(Overlap::flipped));
    deepest
}

fn smaller_reach(a: &Outline, b: &Outline) -> f64 {
    let [mine, yours] = [a, b].map(|it| it.tree.root.size.unwrap_or(f64::INFINITY));
    mine.min(yours)
}

/// What each crossing would give, were it the one chosen, and how clear it is.
#[cfg(test)]
pub(crate) fn at_every_crossing<'a>(
    a: &Outline<'_, 'a>,
    b: &Outline<'_, 'a>,
    reach: f64,
) -> alloc::vec::Vec<(Overlap, f64)> {
    let mut all = alloc::vec::Vec::new();
    a.tree.search(b.tree, 1e-9, gap, |found| {
        let crossing = Crossing::of([a.side(found.mine.number), b.side(found.yours.number)]);
        all.extend(crossing.map(|it| (measure(a, b, it, reach), it.depth)));
        1e-9
    });
    all
}

fn measure(
    a: &Outline,
    b: &Outline,
    Crossing { sides, point, depth }: Crossing,
    reach: f64,
) -> Overlap {
    let push = crossing_depth::measure((a, b), sides, depth, reach);
    Overlap { push, point, parts: [a.part(&sides[0]), b.part(&sides[1])] }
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
}

/// A whole ring or line of `inner` that lies in `outer`. It leaves by the nearest side.
fn within(
    outer: &Outline,
    inner: &Outline,
    tolerance: f64,
    may_graze: bool,
    nearest_side: impl Fn(DVec2) -> Option<NodeId>,
) -> Option<Overlap> {
    if !outer.has_inside() {
        return None;
    }
    let holds =
        |point| if may_graze { outer.holds(point, tolerance) } else { outer.encloses(point) };
    let mut found = None;
    inner.kind.for_each_outline(region(outer, inner, tolerance), &mut |number| {
        // Just inside, since two rings that coincide have no vertex within each other.
        let side = inner.side(number);
        let inset = side.middle() - side.outward() * 2.0 * BAND * tolerance;
        let is_in_both = || holds(inset) && inner.encloses(inset);
        let middle = || Some(side.middle()).filter(|&middle| holds(middle));
        found = found.or_else(|| Some((side, if is_in_both() { inset } else { middle()? })));
    });
    let (side, point) = found?;
    let probe = Tree::probe(Convex::point(point));
    let by_tree = || Some(outer.tree.lowest(&probe, f64::INFINITY, gap)?.mine.number);
    let face = outer.side(nearest_side(point).or_else(by_tree)?);
    let distance = point.distance(nearest_on_segment(face.middle(), 0.5 * face.way(), point));
    let (base, normal) = (face.ends[0], outer.outward(&face));
    let onward = |end| {
        let next = move |it: &Side| inner.next(it, end).filter(|next| next.number != side.number);
        core::iter::successors(Some(side), next).take(MOST_FOLLOWED)
    };
    let vertices = onward(0).chain(onward(1)).flat_map(|side| side.ends);
    let depth = vertices.map(|vertex| normal.dot(base - vertex)).fold(distance, f64::max);
    Some(Overlap {
        push: Separation { normal, depth },
        point,
        parts: [outer.cell_holding(point).unwrap_or_else(|| outer.part(&face)), inner.part(&side)],
    })
}

/// A box around `outer`, in the space of `inner`.
fn region(outer: &Outline, inner: &Outline, tolerance: f64) -> Bounds {
    if inner.frame.is_flat() {
        return Bounds::around(Vec2::ZERO, Vec2::INFINITY);
    }
    let to_local = inner.frame.transform.inverse();
    let [min, max] = outer.tree.root.piece.convex.bounds_in(&to_local);
    let margin = to_local.matrix2.abs() * DVec2::splat(tolerance);
    Bounds { min: (min - margin).as_vec2(), max: (max + margin).as_vec2() }
}
