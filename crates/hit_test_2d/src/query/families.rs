//! The table of tests for any two kinds. Each is of a family, and a few kernels cover all pairs of those.

use super::convex::Form;
use super::convex::piece::{Overlap, Piece, Verdict, corners_inside};
use super::frame::Frame;
use super::kernels::segments::{Crossed, Kernel, Source};
use super::lattice::PlacedCells;
use super::outline::{self, Outline};
use super::placed::Placed;
use super::tree::{Tree, gap};
use crate::Part;
use crate::shape::{Joining, Kind};

/// Of two, the earlier is the one that is taken out of the other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Family {
    /// A circle, an ellipse, a capsule or a parallelogram.
    Simple,
    Convex,
    Points,
    ThickLine,
    /// A polygon, a grid, a mask or a line with no radius.
    Outline,
    /// Too many points, or something squashed.
    Other,
}

/// One kind of a shape, in the world.
pub(crate) struct Member<'a> {
    family: Family,
    /// If that is all it is.
    piece: Option<Piece<'a>>,
    source: Option<Source<'a>>,
}

impl<'a> Member<'a> {
    #[inline(always)]
    fn new(piece: Option<Piece<'a>>, kind: Option<(&'a dyn Kind, &'a Frame)>) -> Self {
        if piece.as_ref().is_some_and(|it| !matches!(it.convex.form, Form::Polygon { .. })) {
            return Self { family: Family::Simple, piece, source: None };
        }
        let source = kind.and_then(|(kind, frame)| Source::new(kind, frame));
        let family = match source.map(|it| it.joining) {
            _ if piece.is_some() => Family::Convex,
            Some(None) => Family::Points,
            Some(Some(Joining::ThickLine)) => Family::ThickLine,
            Some(Some(_)) => Family::Outline,
            None => Family::Other,
        };
        Self { family, piece, source }
    }

    #[inline(always)]
    pub fn of(tree: &Tree<'a>) -> Self {
        Self::new((!tree.root.is_group()).then_some(tree.root.piece), tree.source)
    }

    /// `None` for a union, and for what is so thin that its corners or sides merge.
    #[inline(always)]
    pub fn whole(shape: &Placed<'a>, sole_kind: &'a Option<(&'a dyn Kind, Frame)>) -> Option<Self> {
        match sole_kind {
            Some((kind, frame)) => {
                Some(Self::new(shape.lone_piece_in(|| *frame), Some((*kind, frame))))
            }
            None if shape.is_rect() && !Frame::is_thin(&shape.obb) => {
                Some(Self::new(shape.lone_piece(), None))
            }
            None => None,
        }
    }
}

/// An overlap no deeper than one that is `known` may be passed over.
pub(crate) fn overlap<'a>(
    a: &Tree<'a>,
    b: &Tree<'a>,
    kernel: Kernel,
    known: Option<f64>,
) -> Option<Overlap> {
    test(&Member::of(a), &Member::of(b), kernel).or_else(|| test_rest(a, b, kernel, known))
}

/// What the kernels find. A rectangle's part has its corners.
#[inline(always)]
pub(crate) fn test(a: &Member, b: &Member, kernel: Kernel) -> Verdict {
    if a.family < b.family {
        test_in_order(b, a, kernel).flipped()
    } else {
        test_in_order(a, b, kernel)
    }
}

fn test_in_order(host: &Member, guest: &Member, kernel: Kernel) -> Verdict {
    use Family::{Outline, Points, Simple, ThickLine};
    match (host, guest) {
        (Member { piece: Some(own), source, .. }, Member { piece: Some(piece), family, .. }) => {
            let sides = source.as_ref().filter(|_| *family == Simple);
            match sides.map_or(Verdict::Unclear, |sides| kernel.test_convex((sides, own), piece)) {
                Verdict::Unclear => two_pieces(own, piece, kernel),
                verdict => verdict,
            }
        }
        (Member { source: Some(segments), .. }, Member { piece: Some(piece), .. }) => {
            match cells(segments, kernel).map_or(Verdict::Unclear, |it| it.test_piece(piece)) {
                Verdict::Unclear => kernel.test_piece(segments, piece),
                verdict => verdict,
            }
        }
        (
            Member { family: ThickLine | Outline, source: Some(segments), .. },
            Member { family: Points | ThickLine, source: Some(pieces), .. },
        ) => kernel.test_pieces(segments, pieces),
        (
            Member { family: Outline, source: Some(mine), .. },
            Member { family: Outline, source: Some(yours), .. },
        ) => two_outlines([mine, yours], kernel).unwrap_or(Verdict::Unclear),
        _ => Verdict::Unclear,
    }
}

/// If it is a grid or a mask that suits the kernels on its bits.
#[inline(always)]
fn cells<'a>(source: &Source<'a>, kernel: Kernel) -> Option<PlacedCells<'a>> {
    PlacedCells::new(source.lattice()?, source.frame.transform, kernel.tolerance.into())
}

fn two_pieces(a: &Piece, b: &Piece, kernel: Kernel) -> Verdict {
    let tolerance = kernel.tolerance.into();
    let Some(mut found) = a.overlap(b, tolerance) else { return Verdict::Miss };
    for (part, (own, other, sign)) in found.parts.iter_mut().zip([(a, b, 1.0), (b, a, -1.0)]) {
        if part.is_rect() {
            let outward = found.push.normal * sign;
            *part = Part::rect(corners_inside(&own.convex, &other.convex, outward, tolerance));
        }
    }
    Verdict::Hit(found)
}

fn two_outlines(sources @ [mine, yours]: [&Source; 2], kernel: Kernel) -> Option<Verdict> {
    let tolerance = kernel.tolerance.into();
    let cells = [cells(mine, kernel), cells(yours, kernel)];
    if let [Some(a), Some(b)] = &cells
        && let verdict @ (Verdict::Hit(_) | Verdict::Miss) = a.test_cells(b, kernel.level)
    {
        return Some(verdict);
    }
    let trees = [Tree::new(mine.kind, mine.frame), Tree::new(yours.kind, yours.frame)];
    let smaller = usize::from(trees[1].root.size < trees[0].root.size);
    let cover = &trees[smaller].root.piece.convex;
    if cells[1 - smaller].is_some_and(|it| it.is_clear_of(cover)) {
        return Some(Verdict::Miss);
    }
    let (a, b) = (Outline::of(&trees[0])?, Outline::of(&trees[1])?);
    match kernel.find_crossing(sources, cover) {
        Crossed::At(sides, depth) => {
            Some(Verdict::Hit(outline::at_crossing(&a, &b, sides, depth.into())))
        }
        Crossed::Nowhere => {
            let nearest = |index: usize, point| kernel.nearest_side(sources[index], point);
            Some(
                outline::nested(&a, &b, tolerance, Some(&nearest))
                    .map_or(Verdict::Miss, Verdict::Hit),
            )
        }
        Crossed::Unclear => None,
    }
}

/// For what the kernels have left. They may still settle single pieces of a large kind.
pub(crate) fn test_rest<'a>(
    a: &Tree<'a>,
    b: &Tree<'a>,
    kernel: Kernel,
    known: Option<f64>,
) -> Option<Overlap> {
    let has_many_pieces = a.root.is_group() && b.root.is_group();
    by_trees(a, b, kernel.tolerance.into(), known, |outline, piece| {
        if has_many_pieces {
            test(&Member::of(outline), &Member::new(Some(*piece), None), kernel)
        } else {
            Verdict::Unclear
        }
    })
}

/// The general test, in `f64`. An overlap no deeper than one that is `known` may be passed over.
#[inline]
pub(crate) fn by_trees<'a>(
    a: &Tree<'a>,
    b: &Tree<'a>,
    tolerance: f64,
    known: Option<f64>,
    kernel: impl Fn(&Tree<'a>, &Piece<'a>) -> Verdict,
) -> Option<Overlap> {
    let (mine, yours) = (Outline::of(a), Outline::of(b));
    // The pieces of a thick line are solid, and can stand for it.
    let bare = |outline: Option<Outline>| outline.is_some_and(|it| it.is_bare());
    match (mine, yours) {
        (Some(a), Some(b)) if bare(mine) && bare(yours) => outline::crossing(&a, &b, tolerance),
        (Some(outline), _) if bare(mine) || yours.is_none() => {
            outline.overlap_with_pieces(b, tolerance, |piece| kernel(a, piece))
        }
        (_, Some(outline)) if bare(yours) || mine.is_none() => outline
            .overlap_with_pieces(a, tolerance, |piece| kernel(b, piece))
            .map(Overlap::flipped),
        _ => {
            let found = a.lowest(b, -known.unwrap_or(tolerance), gap)?;
            found.mine.overlap(&found.yours, tolerance)
        }
    }
}
