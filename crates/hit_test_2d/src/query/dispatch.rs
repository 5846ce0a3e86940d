//! The one place that chooses how two shapes are tested.

use fearless_simd::Level;

use super::convex::piece::{Overlap, Verdict};
use super::families;
use super::families::Member;
use super::kernels::capsules::{Capsule, CapsuleBatch};
use super::kernels::few_circles::FewCircles;
use super::kernels::segments::Kernel;
use super::kernels::small_polygons::SmallPolygon;
use super::kernels::{best_level, discs, few_ovals, quad_quad};
use super::outline::Outline;
use super::placed::Placed;
use super::tree::Tree;
use crate::Contact;
use crate::shape::Class;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Test<'a> {
    Rects,
    /// Which of the two is a lone circle. The other is one too, or a rectangle.
    Discs([bool; 2]),
    /// The stages of this and the next can each be run over a batch.
    Capsules([Capsule; 2]),
    Circles([FewCircles<'a>; 2]),
    Ovals([FewCircles<'a>; 2]),
    SmallPolygons([SmallPolygon<'a>; 2]),
    /// A convex polygon and a circle or capsule, and whether that comes first.
    PolygonAndRound(SmallPolygon<'a>, Capsule, bool),
    /// By the table in [`families`].
    Families,
}

impl<'a> Test<'a> {
    #[inline(always)]
    pub fn choose(a: &Placed<'a>, b: &Placed<'a>) -> Self {
        match [a.class(), b.class()] {
            [Class::Rect, Class::Rect] => Self::Rects,
            both @ [Class::Rect | Class::Disc, Class::Rect | Class::Disc] => {
                Self::Discs(both.map(|it| it == Class::Disc))
            }
            _ => Self::by_contents(a, b),
        }
    }

    /// For a pair that the oriented boxes have not settled.
    #[inline(always)]
    pub fn by_contents(a: &Placed<'a>, b: &Placed<'a>) -> Self {
        Self::batched(a, b).unwrap_or(Self::Families)
    }

    /// `None` if there is no such kernel, or a transform does not suit it.
    #[inline(always)]
    fn batched(a: &Placed<'a>, b: &Placed<'a>) -> Option<Self> {
        use Class::{Capsule, Circle, Disc, FewPoints, Rect, SmallConcave, SmallConvex};
        match [a.class(), b.class()] {
            [Disc | Circle | FewPoints, Disc | Circle | FewPoints] => {
                let both @ [mine, yours] = [a.few_circles()?, b.few_circles()?];
                if mine.are_round() && yours.are_round() {
                    Some(Self::Circles(both))
                } else {
                    (!mine.is_single() || !yours.is_single()).then_some(Self::Ovals(both))
                }
            }
            [Disc | Circle | Capsule, Disc | Circle | Capsule] => {
                Some(Self::Capsules([a.capsule()?, b.capsule()?]))
            }
            [SmallConvex, SmallConvex | Rect]
            | [Rect, SmallConvex]
            | [SmallConcave, SmallConcave] => {
                Some(Self::SmallPolygons([a.small_polygon()?, b.small_polygon()?]))
            }
            [SmallConvex, Disc | Circle | Capsule] | [Rect, Circle | Capsule] => {
                Some(Self::PolygonAndRound(a.small_polygon()?, b.capsule()?, false))
            }
            [Disc | Circle | Capsule, SmallConvex] | [Circle | Capsule, Rect] => {
                Some(Self::PolygonAndRound(b.small_polygon()?, a.capsule()?, true))
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn contact(&self, a: &Placed, b: &Placed, level: Level) -> Option<Contact> {
        let tolerance = a.tolerance(b);
        let or_by_families = |verdict| match verdict {
            Verdict::Hit(overlap) => Some(overlap.contact()),
            Verdict::Miss => None,
            Verdict::Unclear => by_families(a, b, Kernel { level, tolerance }),
        };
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
            Self::SmallPolygons([mine, yours]) => {
                or_by_families(mine.test(yours, level, tolerance))
            }
            Self::PolygonAndRound(polygon, round, is_flipped) => {
                let verdict = polygon.test_round(round, level, tolerance);
                or_by_families(if *is_flipped { verdict.flipped() } else { verdict })
            }
            Self::Families => or_by_families(Verdict::Unclear),
        }
    }
}

#[inline(never)]
fn contact_by_contents(a: &Placed, b: &Placed, level: Level) -> Option<Contact> {
    Test::by_contents(a, b).contact(a, b, level)
}

#[inline(never)]
fn by_families(a: &Placed, b: &Placed, kernel: Kernel) -> Option<Contact> {
    let (mine, yours) = (a.sole_kind(), b.sole_kind());
    let (Some(mine), Some(yours)) = (Member::whole(a, &mine), Member::whole(b, &yours)) else {
        return kind_by_kind(a, b, |mine, yours, known| {
            families::overlap(mine, yours, kernel, known)
        });
    };
    match families::test(&mine, &yours, kernel) {
        Verdict::Hit(overlap) => Some(overlap.contact()),
        Verdict::Miss => None,
        Verdict::Unclear => {
            kind_by_kind(a, b, |mine, yours, known| families::test_rest(mine, yours, kernel, known))
        }
    }
}

/// Of the deepest pair of their kinds. `test` gets how deep that is so far.
#[inline(never)]
fn kind_by_kind(
    a: &Placed,
    b: &Placed,
    test: impl for<'t> Fn(&Tree<'t>, &Tree<'t>, Option<f64>) -> Option<Overlap>,
) -> Option<Contact> {
    let mut deepest = None::<Overlap>;
    a.for_each_tree_pair(b, |mine, yours| {
        let found = test(mine, yours, deepest.map(|it| it.push.depth));
        Overlap::keep_deepest(&mut deepest, found);
    });
    let contact = deepest?.contact();
    let part = a.with_corners_inside(contact.part, b);
    Some(Contact { part, other_part: b.with_corners_inside(contact.other_part, a), ..contact })
}

impl<const N: usize> CapsuleBatch<N> {
    #[inline(always)]
    pub fn contact<'a>(
        &self,
        pair: usize,
        tolerance: f32,
        shapes: impl FnOnce() -> [Placed<'a>; 2],
    ) -> Option<Contact> {
        let general = || {
            let [a, b] = shapes();
            deepest(&a, &b)
        };
        self.verdict(pair, tolerance).or_else(general).map(Overlap::contact)
    }
}

impl Placed<'_> {
    pub fn contact(&self, other: &Self) -> Option<Contact> {
        Test::choose(self, other).contact(self, other, best_level())
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        if !matches!(Test::choose(self, other), Test::Families) {
            return self.contact(other).is_some();
        }
        let (kernel, mut any) =
            (Kernel { level: best_level(), tolerance: self.tolerance(other) }, false);
        self.for_each_tree_pair(other, |a, b| {
            any = any
                || match Outline::of(a).or(Outline::of(b)) {
                    Some(_) => families::overlap(a, b, kernel, None).is_some(),
                    None => a.comes_within(b, -f64::from(kernel.tolerance)),
                };
        });
        any
    }
}

/// With no kernel.
#[inline(never)]
pub(crate) fn deepest(a: &Placed, b: &Placed) -> Option<Overlap> {
    let (tolerance, mut deepest) = (f64::from(a.tolerance(b)), None::<Overlap>);
    a.for_each_tree_pair(b, |mine, yours| {
        let known = deepest.map(|it| it.push.depth);
        let found = families::by_trees(mine, yours, tolerance, known, |_, _| Verdict::Unclear);
        Overlap::keep_deepest(&mut deepest, found);
    });
    deepest
}
