//! The kernel against the general tests, for every pair of families that it takes.

use std::vec::Vec;

use fastrand::Rng;
use fearless_simd::Level;
use glam::{Affine2, DVec2, UVec2, Vec2};

use super::Kernel;
use crate::query::convex::Separation;
use crate::query::convex::piece::{Overlap, Verdict};
use crate::query::dispatch::deepest;
use crate::query::families::Member;
use crate::query::frame::Stretch;
use crate::query::kernels::tests::{grid, star, transform, vector};
use crate::query::outline::{Outline, at_every_crossing};
use crate::query::time_of_impact::swept_pair::SweptPair;
use crate::query::{Placed, Sweep, best_level, families};
use crate::test_seeds::seeded;
use crate::{Cell, Corner, Geometry, Grid, Mask, PointSet, Quad, Shape, convex_hull};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Design {
    Rect,
    Circle,
    Capsule,
    Convex,
    Points,
    ThickLine,
    BareLine,
    Concave,
    Coast,
    Tiles,
    Hills,
    Blob,
}

use Design::*;

const ALL: [Design; 12] = [
    Rect, Circle, Capsule, Convex, Points, ThickLine, BareLine, Concave, Coast, Tiles, Hills, Blob,
];

struct Owned {
    quad: Option<Quad>,
    geometry: Geometry,
}

impl Owned {
    fn new(design: Design, rng: &mut Rng) -> Self {
        let point = |rng: &mut Rng| vector(rng).as_vec2();
        let zigzag = |rng: &mut Rng| {
            Vec::from_iter(
                (-4..rng.i8(-1..6)).map(|x| Vec2::new(0.3 * f32::from(x), 0.4 * point(rng).y)),
            )
        };
        let wave = |phase: f32, x: f32| libm::sinf(x + phase) + 0.4 * libm::sinf(2.7 * x);
        let (phase, side) = (7.0 * rng.f32(), [0.25, 0.5, 2.0][rng.usize(..3)]);
        let geometry = match design {
            Rect => Geometry::default(),
            Circle => PointSet::new([(0.3 * point(rng), rng.f32())]).unwrap().into(),
            Capsule => Geometry::capsule(point(rng), point(rng), 0.6 * rng.f32()).unwrap(),
            Convex => Geometry::polygon([convex_hull(star(rng))]).unwrap(),
            Points => {
                let points = (0..rng.u8(2..=32)).map(|_| (point(rng), 0.3 * rng.f32()));
                PointSet::new(points).unwrap().into()
            }
            ThickLine => Geometry::polyline(&zigzag(rng), 0.02 + 0.2 * rng.f32()).unwrap(),
            BareLine => Geometry::polyline(&zigzag(rng), 0.0).unwrap(),
            Concave => Geometry::polygon([star(rng)]).unwrap(),
            Coast => {
                let shore =
                    (-60..=60_i8).map(|x| 0.2 * f32::from(x)).map(|x| Vec2::new(x, wave(phase, x)));
                let ring = shore.chain([Vec2::new(12.0, -9.0), Vec2::new(-12.0, -9.0)]);
                Geometry::polygon([Vec::from_iter(ring)]).unwrap()
            }
            // Around the corner where four chunks meet.
            Tiles | Hills => {
                let cell = |at: UVec2| {
                    let height = |x: u32| {
                        libm::roundf(3.0 * wave(phase, 0.4 * x as f32)) + 64.0 - at.y as f32
                    };
                    match design {
                        Tiles => (rng.f32() < 0.04 || height(at.x) > 0.0).into(),
                        // Most are far from the surface, and a slope is slow to make.
                        _ if at.y.abs_diff(64) > 6 => (at.y < 64).into(),
                        _ => Cell::slope(height(at.x), height(at.x + 1)),
                    }
                };
                Geometry::from(&Grid::from_fn(UVec2::splat(128), Vec2::splat(side), cell).unwrap())
            }
            Blob => {
                let is_solid = |at: UVec2| {
                    let at = at.as_vec2() - 48.0;
                    at.length() < 22.0 + 5.0 * wave(phase, 2.0 * libm::atan2f(at.y, at.x))
                };
                let mask = Mask::from_fn(UVec2::splat(96), is_solid).unwrap();
                Geometry::from(&mask.placed(Vec2::ZERO, Vec2::splat(0.06)).unwrap())
            }
        };
        Self { quad: (design == Rect).then(|| Quad::new(0.1 + 2.0 * point(rng).abs())), geometry }
    }

    fn placed(&self, at: Affine2) -> Placed<'_> {
        Placed::of(&Shape::of(self.quad, &self.geometry).at(at)).unwrap()
    }
}

fn by_kernels(a: &Placed, b: &Placed, level: Level) -> Option<Option<Overlap>> {
    let (kernel, mut verdict) = (Kernel { level, tolerance: a.tolerance(b) }, Verdict::Unclear);
    a.for_each_tree_pair(b, |a, b| {
        verdict = families::test(&Member::of(a), &Member::of(b), kernel)
    });
    match verdict {
        Verdict::Hit(overlap) => Some(Some(overlap)),
        Verdict::Miss => Some(None),
        Verdict::Unclear => None,
    }
}

#[derive(Debug, Default)]
struct Tally {
    unclear: usize,
    misses: usize,
    hits: usize,
    /// Each way out's length, against that of the general test.
    ratios: Vec<f64>,
}

impl Tally {
    fn add(&mut self, [host, guest]: [Design; 2], a: &Placed, b: &Placed) {
        let found = by_kernels(a, b, best_level());
        let contact = |it: Option<Option<Overlap>>| it.map(|it| it.map(Overlap::contact));
        assert_eq!(contact(found), contact(by_kernels(a, b, Level::baseline())));
        let is_oval = |design, shape: &Placed| {
            matches!(design, Circle | Capsule | Points | ThickLine)
                && shape.sole_kind().is_some_and(|it| it.1.stretch != Stretch::Circle)
        };
        let (has_oval, is_left_out) =
            (is_oval(guest, b), is_oval(host, a) || is_oval(guest, b) && host < BareLine);
        let Some(found) = found else { return self.unclear += usize::from(!is_left_out) };
        let (plain, margin) = (deepest(a, b), 4.0 * f64::from(a.tolerance(b)));
        assert_eq!(found.is_some(), plain.is_some(), "{host:?} {guest:?} {found:?} {plain:?}");
        let Some((found, plain)) = found.zip(plain) else { return self.misses += 1 };
        let context = || std::format!("{host:?} {guest:?} {found:?} {plain:?}");
        let clears = |push: Separation| {
            let push = push.normal * (push.depth + margin);
            let left = deepest(a, &b.moved(Affine2::from_translation(push.as_vec2())));
            left.is_none_or(|it| it.push.depth < 2.0 * margin)
        };
        if guest <= Convex && clears(plain.push) {
            self.ratios.push(found.push.depth / plain.push.depth);
        }
        self.hits += 1;
        for shape in [a, b] {
            assert!(shape.nearest(found.point, margin).is_some(), "{}", context());
        }
        if host <= Points || [host, guest] == [ThickLine; 2] {
            assert!((found.push.depth - plain.push.depth).abs() < margin, "{}", context());
        }
        if host != Points && guest <= Convex {
            assert!(clears(found.push), "{}", context());
        } else if guest == Points && host > Points && !has_oval {
            assert_eq!(found.parts[1], plain.parts[1], "{}", context());
        } else if guest >= BareLine && [host, guest] != [Blob; 2] {
            assert_is_at_a_crossing(&found, a, b);
        }
        for corner in Corner::ALL.into_iter().filter(|_| guest == Rect) {
            let point = b.obb.quad.corner(corner).into();
            let is_named = found.parts[1].corners().contains(corner);
            let is_within = a.part_within(point, if is_named { margin } else { -margin }).is_some();
            assert_eq!(is_named, is_within, "{}", context());
        }
    }
}

/// Unless one lies within the other.
fn assert_is_at_a_crossing(found: &Overlap, a: &Placed, b: &Placed) {
    a.for_each_tree_pair(b, |a, b| {
        let (Some(a), Some(b)) = (Outline::of(a), Outline::of(b)) else { return };
        let all = at_every_crossing(&a, &b, f64::INFINITY);
        let agrees = |(it, _): &(Overlap, _)| it.point.distance(found.point) < 1e-3;
        assert!(all.is_empty() || all.iter().any(agrees), "{found:?} is not among {all:?}");
    });
}

#[test]
fn every_pair_of_families_is_mostly_decided_and_as_the_trees_do() {
    let mut rng = seeded(1);
    for host in ALL.into_iter().filter(|&it| it >= Convex) {
        for guest in ALL
            .into_iter()
            .filter(|&it| it <= host && (it <= Concave || it == Blob) && [host, it] != [Points; 2])
        {
            let mut tally = Tally::default();
            for _ in 0..125 {
                let [a, b] = [host, guest].map(|design| Owned::new(design, &mut rng));
                for _ in 0..4 {
                    let center = Vec2::splat([0.0, 100.0][rng.usize(..2)]);
                    let [a, b] = [&a, &b].map(|it| it.placed(transform(&mut rng, center)));
                    tally.add([host, guest], &a, &b);
                }
            }
            let Tally { unclear, misses, hits, ratios } = tally;
            let longer = |times: f64| ratios.iter().filter(|&&it| it > times).count();
            // Scattered tiles leave many gaps that are too small.
            let most_unclear = if host == Tiles { 200 } else { 25 };
            assert!(
                unclear < most_unclear && misses > 10 && hits > 50,
                "{host:?} {guest:?}: {unclear} unclear, {misses} misses and {hits} hits"
            );
            assert!(
                longer(1.1) <= ratios.len() / 2 && longer(2.0) <= ratios.len() / 10,
                "{host:?} {guest:?}: of {}, {} and {} are longer",
                ratios.len(),
                longer(1.1),
                longer(2.0)
            );
        }
    }
}

#[test]
fn a_sweep_meets_what_a_search_of_the_trees_does() {
    let mut rng = seeded(2);
    for host in ALL.into_iter().filter(|&it| it >= Points) {
        for guest in ALL.into_iter().filter(|&it| it <= host && (it <= Concave || it == Blob)) {
            let (mut met, mut by_kernel) = (0, 0);
            for _ in 0..200 {
                if met >= if guest == Blob { 4 } else { 12 } {
                    break;
                }
                let owned = [host, guest].map(|design| Owned::new(design, &mut rng));
                let [a, b] = owned.each_ref().map(|it| it.placed(transform(&mut rng, Vec2::ZERO)));
                // It ends where it first overlaps the host, coming from above.
                let lowered = |steps: u8| {
                    b.moved(Affine2::from_translation(Vec2::Y * (12.0 - 0.3 * f32::from(steps))))
                };
                let Some(b) = (0..40).map(lowered).find(|b| a.overlaps(b)) else { continue };
                for _ in 0..3 {
                    let mut path = |shape: &Placed, velocity: DVec2, spin: f64| Sweep {
                        now: 1.0,
                        pivot: shape.obb.quad.center.into(),
                        velocity: velocity + 0.2 * vector(&mut rng),
                        spin: [0.0, spin, -spin][rng.usize(..3)],
                    };
                    let paths = [path(&a, DVec2::ZERO, 0.01), path(&b, DVec2::NEG_Y * 0.5, 0.2)];
                    let tolerance = a.tolerance(&b).into();
                    a.for_each_tree_pair(&b, |a, b| {
                        let mut sweep = SweptPair::new([a, b], paths.each_ref(), tolerance, 1.0);
                        by_kernel += usize::from(sweep.for_each_nearing(1.0, |_| 0.0).is_some());
                        let [found, plain] = [Some(best_level()), None].map(|level| {
                            sweep.level = level;
                            sweep.first(f64::INFINITY, |_| true).map(|it| it.0)
                        });
                        let agree =
                            found.zip(plain).map_or(found == plain, |(a, b)| (a - b).abs() < 1e-3);
                        assert!(agree, "{host:?} {guest:?} {found:?} {plain:?}");
                        met += usize::from(found.is_some_and(|time| time > 0.0));
                    });
                }
            }
            assert!(
                met > 0 && by_kernel > 0,
                "{host:?} {guest:?}: {met} met, {by_kernel} by the kernel"
            );
        }
    }
}

#[test]
fn a_long_move_over_cells_is_searched_in_stages_to_the_same_end() {
    let (mut rng, mut late) = (seeded(11), 0);
    let line = Geometry::polyline(&[Vec2::ZERO, Vec2::X * 0.3, Vec2::splat(0.3)], 0.05).unwrap();
    for _ in 0..60 {
        let cells = grid(&mut rng);
        let cells = Placed::of(&Shape::from(&cells).at(transform(&mut rng, Vec2::ZERO))).unwrap();
        for shape in [Shape::from(Quad::new(Vec2::new(0.4, 0.2))), Shape::from(&line)].repeat(10) {
            let start = (vector(&mut rng) * 40.0).as_vec2();
            let shape = Placed::of(&shape.at(transform(&mut rng, start))).unwrap();
            let (pivot, velocity) = (shape.obb.quad.center.into(), vector(&mut rng) * 100.0);
            let sweep = Sweep { now: 0.0, pivot, velocity, spin: [0.0, 0.5][rng.usize(..2)] };
            let (rest, tolerance) = (Sweep::default(), shape.tolerance(&cells).into());
            shape.for_each_tree_pair(&cells, |a, b| {
                let mut pair = SweptPair::new([a, b], [&sweep, &rest], tolerance, 1.0);
                let [found, plain] = [Some(best_level()), None].map(|level| {
                    pair.level = level;
                    pair.first(f64::INFINITY, |_| true).map(|it| it.0)
                });
                let agree = found.zip(plain).map_or(found == plain, |(a, b)| (a - b).abs() < 1e-5);
                assert!(agree, "{found:?} {plain:?} {sweep:?}");
                pair.level = Some(best_level());
                let limit = found.filter(|&time| time > 0.1);
                late +=
                    usize::from(limit.and_then(|it| pair.for_each_nearing(1.0, |_| it)).is_some());
            });
        }
    }
    assert!(late > 30, "{late}");
}

#[test]
fn a_very_short_side_of_a_convex_polygon_changes_no_depth() {
    let circle = Geometry::from(PointSet::new([(Vec2::new(90.0, -9.95), 10.0)]).unwrap());
    for (short, degrees) in
        [1e-6, 1e-3, 0.1].into_iter().flat_map(|it| (0..360_u16).map(move |d| (it, d)))
    {
        let ring = [(0.0, 0.0), (short, 0.0), (100.0, 0.0), (100.0, 100.0), (0.0, 100.0)];
        let square = Geometry::polygon([ring.map(Vec2::from)]).unwrap();
        let turn = Affine2::from_angle(f32::from(degrees).to_radians());
        let hit = crate::contact(&Shape::from(&square).at(turn), &Shape::from(&circle).at(turn));
        assert!(hit.is_some_and(|it| (it.depth - 0.05).abs() < 1e-3), "{short} {degrees} {hit:?}");
    }
}

#[test]
fn a_mask_has_its_smooth_normal_at_any_angle_and_scale() {
    let ramp = Mask::from_fn(UVec2::splat(64), |at| at.x + 2 * at.y > 95).unwrap();
    let normal = Vec2::new(-1.0, 2.0).normalize();
    let ball = PointSet::new([(normal * 2.0, 3.0)]).unwrap();
    let (ramp, ball) = (Geometry::from(&ramp), Geometry::from(ball));
    for (scale, degrees) in
        [0.45, 0.9, 1.0].into_iter().flat_map(|it| (0..360_u16).map(move |d| (it, d)))
    {
        let angle = f32::from(degrees).to_radians();
        let place = Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, Vec2::ZERO);
        let hit =
            crate::contact(&Shape::from(&ramp).at(place), &Shape::from(&ball).at(place)).unwrap();
        assert!(
            hit.normal.dot(Vec2::from_angle(angle).rotate(normal)) > 0.995,
            "{scale} {degrees} {hit:?}"
        );
    }
}

#[test]
fn a_long_line_that_has_shrunk_to_nothing_hits_what_it_is_in() {
    let zigzag = Vec::from_iter((0..40_u8).map(|x| Vec2::new(x.into(), (x % 2).into())));
    let line = Geometry::polyline(&zigzag, 0.0).unwrap();
    let speck = Affine2::from_scale_angle_translation(Vec2::splat(1e-37), 0.0, Vec2::X * 100.0);
    assert!(crate::overlaps(&Shape::from(&line).at(speck), &Quad::new(Vec2::splat(400.0)).into()));
}
