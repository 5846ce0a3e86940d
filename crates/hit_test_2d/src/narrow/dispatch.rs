//! The one place that chooses how two shapes are tested.

use fearless_simd::Level;

use super::capsules::{Capsule, CapsuleBatch};
use super::convex::Convex;
use super::few_circles::FewCircles;
use super::lattice::PlacedCells;
use super::outline::{self, Outline};
use super::piece::{Overlap, Verdict};
use super::placed::Placed;
use super::rings::Ring;
use super::tree::{Tree, gap};
use super::{discs, few_ovals, quad_quad};
use crate::Contact;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Test<'a> {
    Rects,
    /// Which of the two is a lone circle. The other is one too, or a rectangle.
    Discs([bool; 2]),
    /// The stages of this and the next can each be run over a batch.
    Capsules([Capsule; 2]),
    Circles([FewCircles<'a>; 2]),
    Ovals([FewCircles<'a>; 2]),
    Rings([Ring<'a>; 2]),
    Pieces,
}

impl<'a> Test<'a> {
    #[inline(always)]
    pub fn choose(a: &Placed<'a>, b: &Placed<'a>) -> Self {
        match [a, b].map(|it| (it.is_rect(), it.is_disc())) {
            [(true, _), (true, _)] => Self::Rects,
            [(true, mine) | (_, mine @ true), (true, yours) | (_, yours @ true)] => {
                Self::Discs([mine, yours])
            }
            _ => Self::by_contents(a, b),
        }
    }

    /// For a pair that the oriented boxes have not settled.
    #[inline(always)]
    pub fn by_contents(a: &Placed<'a>, b: &Placed<'a>) -> Self {
        if let Some(mine) = a.few_circles()
            && let Some(yours) = b.few_circles()
        {
            if mine.are_round() && yours.are_round() {
                Self::Circles([mine, yours])
            } else if mine.is_single() && yours.is_single() {
                Self::Pieces
            } else {
                Self::Ovals([mine, yours])
            }
        } else if let Some(mine) = a.capsule()
            && let Some(yours) = b.capsule()
        {
            Self::Capsules([mine, yours])
        } else if let Some(mine) = a.ring()
            && let Some(yours) = b.ring().filter(|yours| yours.goes_with(&mine))
        {
            Self::Rings([mine, yours])
        } else {
            Self::Pieces
        }
    }

    #[inline(always)]
    pub fn contact(&self, a: &Placed, b: &Placed, level: Level) -> Option<Contact> {
        let tolerance = a.tolerance(b);
        match self {
            Self::Rects => quad_quad::contact(&a.obb.quad, &b.obb.quad, tolerance),
            Self::Discs(are_discs) => {
                discs::contact([&a.obb.quad, &b.obb.quad], *are_discs, tolerance)
                    .unwrap_or_else(|| contact_by_contents(a, b, level))
            }
            Self::Circles([mine, yours]) => {
                mine.contact(yours, mine.deepest_pair(yours, level), tolerance)
            }
            Self::Ovals([mine, yours]) => {
                few_ovals::overlap(mine, yours, level, tolerance).map(Overlap::contact)
            }
            Self::Capsules(pair) => {
                let mut batch = CapsuleBatch::<8>::default();
                batch.push(pair);
                batch.test(level);
                batch.contact(0, tolerance, || [*a, *b])
            }
            Self::Rings([mine, yours]) => mine.test(yours, level, tolerance).contact(|| [*a, *b]),
            Self::Pieces => {
                let contact = quickly(a, b, tolerance.into(), level).contact(|| [*a, *b])?;
                let part = a.with_corners_inside(contact.part, b);
                Some(Contact {
                    part,
                    other_part: b.with_corners_inside(contact.other_part, a),
                    ..contact
                })
            }
        }
    }
}

#[inline(never)]
fn contact_by_contents(a: &Placed, b: &Placed, level: Level) -> Option<Contact> {
    Test::by_contents(a, b).contact(a, b, level)
}

/// The kernels for lone pieces, grids and masks.
#[inline(always)]
fn quickly(a: &Placed, b: &Placed, tolerance: f64, level: Level) -> Verdict {
    let against = |cells: PlacedCells, other: &Placed| match other.lone_piece() {
        Some(piece) => cells.test_piece(&piece),
        None => {
            let cover = Convex::quad(&other.obb.quad);
            let concave = other.ring().filter(Ring::is_concave);
            match concave.and_then(|ring| Some((ring, cells.borders(&cover)?))) {
                Some((ring, borders)) => ring.test_borders(&borders, level, tolerance as f32),
                None if cells.is_clear_of(&cover) => Verdict::Miss,
                None => Verdict::Unclear,
            }
        }
    };
    match (a.cells(tolerance), b.cells(tolerance)) {
        (Some(mine), Some(yours)) => mine.test_cells(&yours, level),
        (Some(mine), None) => against(mine, b),
        (None, Some(yours)) => against(yours, a).flipped(),
        (None, None) => match a.lone_piece().zip(b.lone_piece()) {
            Some((mine, yours)) => {
                mine.overlap(&yours, tolerance).map_or(Verdict::Miss, Verdict::Hit)
            }
            None => Verdict::Unclear,
        },
    }
}

impl Verdict {
    #[inline(always)]
    fn contact<'a>(self, shapes: impl FnOnce() -> [Placed<'a>; 2]) -> Option<Contact> {
        let general = || {
            let [a, b] = shapes();
            deepest(&a, &b)
        };
        self.or_else(general).map(Overlap::contact)
    }
}

impl<const N: usize> CapsuleBatch<N> {
    #[inline(always)]
    pub fn contact<'a>(
        &self,
        pair: usize,
        tolerance: f32,
        shapes: impl FnOnce() -> [Placed<'a>; 2],
    ) -> Option<Contact> {
        self.verdict(pair, tolerance).contact(shapes)
    }
}

impl Placed<'_> {
    pub fn contact(&self, other: &Self) -> Option<Contact> {
        Test::choose(self, other).contact(self, other, Level::baseline())
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (tolerance, mut any) = (f64::from(self.tolerance(other)), false);
        let has_cells = || self.cells(tolerance).or(other.cells(tolerance)).is_some();
        if !matches!(Test::choose(self, other), Test::Pieces) || has_cells() {
            return self.contact(other).is_some();
        }
        self.for_each_tree_pair(other, |a, b| {
            any = any
                || match Outline::of(a).or(Outline::of(b)) {
                    Some(_) => overlap(a, b, tolerance, tolerance).is_some(),
                    None => a.comes_within(b, -tolerance),
                };
        });
        any
    }
}

#[inline(never)]
pub(super) fn deepest(a: &Placed, b: &Placed) -> Option<Overlap> {
    let (tolerance, mut deepest) = (f64::from(a.tolerance(b)), None::<Overlap>);
    a.for_each_tree_pair(b, |mine, yours| {
        let found = overlap(mine, yours, tolerance, deepest.map_or(tolerance, |it| it.push.depth));
        Overlap::keep_deepest(&mut deepest, found);
    });
    deepest
}

/// The deepest overlap of two kinds. One no deeper than `known` may be passed over.
pub(super) fn overlap<'a>(
    a: &Tree<'a>,
    b: &Tree<'a>,
    tolerance: f64,
    known: f64,
) -> Option<Overlap> {
    let (mine, yours) = (Outline::of(a), Outline::of(b));
    // The pieces of a thick line are solid, and can stand for it.
    let bare = |outline: Option<Outline>| outline.is_some_and(|it| it.is_bare());
    match (mine, yours) {
        (Some(a), Some(b)) if bare(mine) && bare(yours) => {
            let cells = a.cells(tolerance).zip(b.cells(tolerance));
            let verdict = cells.map_or(Verdict::Unclear, |(mine, yours)| {
                mine.test_cells(&yours, Level::baseline())
            });
            verdict.or_else(|| outline::crossing(&a, &b, tolerance))
        }
        (Some(a), _) if bare(mine) || yours.is_none() => a.overlap_with_pieces(b, tolerance),
        (_, Some(b)) if bare(yours) || mine.is_none() => {
            b.overlap_with_pieces(a, tolerance).map(Overlap::flipped)
        }
        _ => a.lowest(b, -known, gap).and_then(|found| found.mine.overlap(&found.yours, tolerance)),
    }
}
