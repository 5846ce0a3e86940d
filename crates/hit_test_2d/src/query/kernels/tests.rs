//! The tuned kernels against plain ways to the same answer.

use core::f64::consts::TAU;

use fastrand::Rng;
use fearless_simd::Level;
use glam::{Affine2, DMat2, DVec2, UVec2, Vec2};

use super::discs;
use crate::query::convex::piece::{Overlap, Verdict};
use crate::query::convex::separation::separation;
use crate::query::convex::{Convex, Form, Separation};
use crate::query::convex::{any_convex, ovals};
use crate::query::dispatch::{Test, deepest};
use crate::query::outline::{Outline, at_every_crossing};
use crate::query::ray::Ray;
use crate::query::{BoxReject, CapsuleBatch, Placed};
use crate::shape::Primitive;
use crate::test_seeds::seeded;
use crate::{Cell, Corner, Geometry, Grid, Mask, PointSet, Quad, Shape, convex_hull};

const FORMS: usize = 6;
const DIRECTIONS: u32 = 2000;

pub(crate) fn vector(rng: &mut Rng) -> DVec2 {
    DVec2::new(rng.f64(), rng.f64()) * 2.0 - 1.0
}

fn piece<'a>(rng: &mut Rng, form: usize, polygon: &'a Geometry) -> Convex<'a> {
    let thinness = [1.0, 1.0, 0.1, 1e-3][rng.usize(..4)];
    let axes = DMat2::from_cols(vector(rng), vector(rng) * thinness);
    let (half, radius) = (vector(rng), rng.f64());
    let Primitive::Polygon(ring) = polygon.compiled().unwrap().root().unwrap().primitive else {
        panic!("not convex")
    };
    let forms: [_; FORMS] = [
        Form::Circle(radius),
        Form::Quad(axes),
        Form::Ellipse(axes),
        Form::Capsule { half, radius },
        Form::Stadium { half, axes },
        Form::Polygon { ring, axes },
    ];
    Convex { center: vector(rng) * [0.1, 1.0, 2.0][rng.usize(..3)], form: forms[form] }
}

pub(crate) fn star(rng: &mut Rng) -> std::vec::Vec<Vec2> {
    let count = rng.u8(4..=32);
    let vertex = |i| {
        DVec2::from_angle(TAU * (f64::from(i) + rng.f64()) / f64::from(count)) * (0.3 + rng.f64())
    };
    (0..count).map(vertex).map(|it| it.as_vec2()).collect()
}

/// How much longer than the shortest a way out may be. Only deep in an ellipse are there two dips that
/// can be mistaken for each other, and the manual's limits give this share.
fn slack(a: &Convex, b: &Convex, depth: f64) -> f64 {
    let is_oval = |it: &Convex| matches!(it.form, Form::Ellipse(_) | Form::Stadium { .. });
    let is_deep = depth > a.rounding().tightest() + b.rounding().tightest();
    if is_deep && (is_oval(a) || is_oval(b)) { 0.01 * depth } else { 0.0 }
}

#[test]
fn no_direction_is_shallower_than_the_one_found() {
    let mut rng = seeded(1);
    for round in 0..300 * FORMS * FORMS {
        let rings = [(); 2].map(|()| {
            let points: std::vec::Vec<Vec2> = (0..12).map(|_| vector(&mut rng).as_vec2()).collect();
            Geometry::polygon([convex_hull(points)]).unwrap()
        });
        let (a, b) = (
            piece(&mut rng, round % FORMS, &rings[0]),
            piece(&mut rng, round / FORMS % FORMS, &rings[1]),
        );
        let depth = |normal| Separation::along(normal, &a, &b).depth;
        let directions =
            (0..DIRECTIONS).map(|i| DVec2::from_angle(TAU * f64::from(i) / f64::from(DIRECTIONS)));
        let least = directions.map(depth).fold(f64::INFINITY, f64::min);

        let (general, tuned) = (any_convex::separation(&a, &b), separation(&a, &b));
        for found in [general, tuned] {
            assert!((found.depth - depth(found.normal)).abs() < 1e-9, "{a:?} {b:?} {found:?}");
        }
        assert!(
            general.depth < least + 1e-7 + slack(&a, &b, least),
            "{general:?} {least} {a:?} {b:?}"
        );
        // Between unrounded pieces, a gap may be understated.
        assert!(
            tuned.depth < general.depth.max(0.0) + 1e-6 + slack(&a, &b, least),
            "{a:?} {b:?} {general:?} {tuned:?}"
        );
    }
}

#[test]
fn two_ovals_meet_as_any_two_pieces_do() {
    let (mut rng, mut settled, mut mistaken) = (seeded(2), 0, 0);
    for _ in 0..100_000 {
        let [a, b] = [(); 2].map(|()| {
            let (size, turn) = (0.05 + rng.f64(), rng.f64() * TAU);
            let axes = DMat2::from_scale_angle(
                DVec2::new(1.0, [1.001, 1.0 + 2.0 * rng.f64()][rng.usize(..2)]) * size,
                turn,
            );
            let form =
                if rng.u8(..4) == 0 { Form::Circle(size - 0.05) } else { Form::Ellipse(axes) };
            Convex { center: vector(&mut rng) * rng.f64() * 2.0, form }
        });
        if let Some(found) = ovals::separation(&a, &b) {
            let plain = any_convex::separation(&a, &b);
            let errors = [Separation::along(found.normal, &a, &b), plain]
                .map(|it| (found.depth - it.depth).abs());
            let agrees = errors[0] < 1e-6 && errors[1] < 1e-6 + slack(&a, &b, plain.depth);
            assert!(agrees, "{found:?} {plain:?} {a:?} {b:?}");
            mistaken += usize::from(errors[1] >= 1e-6);
            settled += 1;
        }
    }
    assert!(settled > 80_000 && mistaken < 5, "{settled} {mistaken}");
}

/// Crossings often tie, on either side of a vertex. So a kernel may choose any that is as clear as the
/// clearest, and must then agree with the general test of that one.
#[track_caller]
fn assert_is_at_a_clearest_crossing(found: &Overlap, a: &Placed, b: &Placed) {
    let reach = [a, b]
        .into_iter()
        .filter_map(Placed::small_polygon)
        .map(|it| it.reach)
        .fold(f32::MAX, f32::min);
    let mut all = std::vec::Vec::new();
    a.for_each_tree_pair(b, |a, b| {
        all = at_every_crossing(&Outline::of(a).unwrap(), &Outline::of(b).unwrap(), reach.into())
    });
    let clearest = all.iter().map(|it| it.1).fold(0.0, f64::max);
    all.retain(|it| it.1 > clearest - 1e-4);
    let agrees = |(it, _): &(Overlap, _)| {
        it.parts == found.parts
            && (it.push.depth - found.push.depth).abs() < 1e-4
            && it.push.normal.abs_diff_eq(found.push.normal, 1e-3)
    };
    assert!(all.iter().any(agrees), "{found:?} is not among {all:?}");
}

#[test]
fn two_small_rings_meet_as_any_two_polygons_do() {
    let (mut rng, mut clear) = (seeded(3), [[0; 2]; 2]);
    for round in 0..20_000 {
        let owned = [(); 2].map(|()| {
            let star = star(&mut rng);
            let ring = if round % 2 == 0 { convex_hull(star) } else { star };
            let [x, y, place] = [1.0, 1.0, 1.2].map(|reach| vector(&mut rng).as_vec2() * reach);
            (Geometry::polygon([ring]).unwrap(), Affine2::from_cols(x, y, place))
        });
        let [a, b] = owned
            .each_ref()
            .map(|(ring, place)| Placed::of(&Shape::from(ring).at(*place)).unwrap());
        let Test::SmallPolygons([mine, yours]) = Test::choose(&a, &b) else { continue };
        match (mine.test(&yours, Level::baseline(), a.tolerance(&b)), deepest(&a, &b)) {
            (Verdict::Unclear, _) => {}
            (Verdict::Miss, None) => clear[round % 2][0] += 1,
            (Verdict::Hit(found), Some(plain)) => {
                clear[round % 2][1] += 1;
                match a.lone_piece().zip(b.lone_piece()) {
                    Some((mine, yours)) => {
                        let needed =
                            Separation::along(found.push.normal, &mine.convex, &yours.convex);
                        let errors =
                            [needed, plain.push].map(|it| (it.depth - found.push.depth).abs());
                        assert!(errors[0].max(errors[1]) < 1e-5, "{found:?} {plain:?}");
                    }
                    None => assert_is_at_a_clearest_crossing(&found, &a, &b),
                }
            }
            _ => panic!("{owned:?}"),
        }
    }
    assert!(clear.as_flattened().iter().all(|&count| count > 1000), "{clear:?}");
}

#[test]
fn a_convex_ring_meets_a_rectangle_or_a_capsule_as_any_two_pieces_do() {
    let (mut rng, mut clear) = (seeded(10), [[0; 2]; 4]);
    for round in 0..60_000 {
        let ring = Geometry::polygon([convex_hull(star(&mut rng))]).unwrap();
        let rect = Shape::from(Quad::new(vector(&mut rng).as_vec2().abs() + 0.3));
        // Some cores lie along a side, and some have no length or no width.
        let half = vector(&mut rng).as_vec2() * [Vec2::ONE, Vec2::X, Vec2::ZERO][rng.usize(..3)];
        let capsule = Geometry::capsule(-half, half, (rng.f32() - 0.1).max(0.0)).unwrap();
        let (ring, capsule) = (Shape::from(&ring), Shape::from(&capsule));
        let shapes = [[ring, rect], [rect, ring], [ring, capsule], [rect, capsule]][round % 4];
        let center = Vec2::splat([0.0, 1000.0][rng.usize(..2)]);
        let [a, b] = shapes.map(|it| Placed::of(&it.at(transform(&mut rng, center))).unwrap());
        let tolerance = a.tolerance(&b);
        let test = |level| match Test::choose(&a, &b) {
            Test::SmallPolygons([mine, yours]) => mine.test(&yours, level, tolerance),
            Test::PolygonAndRound(mine, yours, _) => mine.test_round(&yours, level, tolerance),
            _ => Verdict::Unclear,
        };
        let [narrow, wide] = [Level::baseline(), Level::new()]
            .map(|level| test(level).or_else(|| None).map(Overlap::contact));
        assert_eq!(narrow, wide);
        match (test(Level::baseline()), deepest(&a, &b)) {
            (Verdict::Unclear, _) => {}
            (Verdict::Miss, None) => clear[round % 4][0] += 1,
            (Verdict::Hit(found), Some(plain)) => {
                clear[round % 4][1] += 1;
                let [mine, yours] = [a, b].map(|it| it.lone_piece().unwrap().convex);
                let needed = Separation::along(found.push.normal, &mine, &yours);
                let errors = [needed, plain.push].map(|it| (it.depth - found.push.depth).abs());
                let slack = f64::from(tolerance) + 1e-5;
                assert!(errors[0].max(errors[1]) < slack, "{found:?} {plain:?} {a:?} {b:?}");
                let depth_in = |piece, point| separation(piece, &Convex::point(point)).depth;
                assert!(depth_in(&mine, found.point).min(depth_in(&yours, found.point)) > -slack);
                for (part, own, other) in [(0, &mine, &yours), (1, &yours, &mine)] {
                    for corner in Corner::ALL.into_iter().filter(|_| found.parts[part].is_rect()) {
                        let excess = depth_in(other, own.corner(corner)) - f64::from(tolerance);
                        let is_named = found.parts[part].corners().contains(corner);
                        assert!(is_named == (excess > 0.0) || excess.abs() < 1e-5, "{a:?} {b:?}");
                    }
                }
            }
            _ => panic!("{a:?} {b:?}"),
        }
    }
    assert!(clear.as_flattened().iter().all(|&count| count > 1000), "{clear:?}");
}

#[test]
fn a_side_that_is_too_short_for_a_normal_is_no_way_out() {
    let capsule = Geometry::capsule(Vec2::new(5.0, 4.0), Vec2::new(6.0, 4.0), 1.0).unwrap();
    let disc = Geometry::from(PointSet::new([(Vec2::new(5.5, 4.0), 1.0)]).unwrap());
    let rect = Quad::new(Vec2::splat(2.0)).moved(Vec2::new(5.5, 4.0));
    let wedge = Geometry::polygon([[(4.5, 3.0), (6.5, 3.0), (5.5, 5.0)].map(Vec2::from)]).unwrap();
    for short in [1e-10, 1e-16, 1e-20, 1e-22, 1e-25, 1e-40] {
        let ring = [(short, 0.0), (10.0, 0.0), (10.0, 10.0), (0.0, 10.0), (0.0, short)];
        let square = Geometry::polygon([ring.map(Vec2::from)]).unwrap();
        for other in [(&capsule).into(), (&disc).into(), rect.into(), (&wedge).into()] {
            let hit = crate::contact(&Shape::from(&square), &other).unwrap();
            let is_right = hit.normal.abs_diff_eq(-Vec2::Y, 1e-5) && (hit.depth - 5.0).abs() < 1e-4;
            assert!(is_right, "{short} {other:?} {hit:?}");
        }
    }
}

#[test]
fn two_capsules_meet_as_any_two_pieces_do() {
    let (mut rng, mut clear) = (seeded(4), [0; 2]);
    for round in 0..100_000 {
        // Nearly parallel cores are the hard case.
        let (way, spread) = (vector(&mut rng), [1.0, 1.0, 1e-2, 1e-4, 1e-7, 0.0][round % 6]);
        let owned = [(); 2].map(|()| {
            let (from, length) =
                (vector(&mut rng), if rng.u8(..10) == 0 { 0.0 } else { 2.0 * rng.f64() });
            let to = from + (way + vector(&mut rng) * spread) * length;
            Geometry::capsule(from.as_vec2(), to.as_vec2(), (rng.f32() - 0.1).max(0.0)).unwrap()
        });
        let [a, b] = owned.each_ref().map(|it| Placed::of(&it.into()).unwrap());
        let (Test::Capsules(pair), mut batch) =
            (Test::choose(&a, &b), CapsuleBatch::<8>::default())
        else {
            panic!("{owned:?}")
        };
        batch.push(&pair);
        batch.test(Level::baseline());
        match (batch.verdict(0, a.tolerance(&b)), deepest(&a, &b)) {
            (Verdict::Unclear, _) => {}
            (Verdict::Miss, None) => clear[0] += 1,
            (Verdict::Hit(found), Some(plain)) => {
                clear[1] += 1;
                let pieces = [a, b].map(|it| it.lone_piece().unwrap().convex);
                let needed = Separation::along(found.push.normal, &pieces[0], &pieces[1]).depth;
                let errors =
                    [needed, plain.push.depth].map(|depth| (found.push.depth - depth).abs());
                assert!(
                    errors[0].max(errors[1]) < 2.0 * f64::from(a.tolerance(&b)),
                    "{errors:?} {owned:?}"
                );
            }
            _ => panic!("{owned:?}"),
        }
    }
    assert!(clear[0] + clear[1] > 97_000 && clear[0].min(clear[1]) > 20_000, "{clear:?}");
}

/// Mostly even, and at times mirrored, stretched or far from the origin.
pub(crate) fn transform(rng: &mut Rng, center: Vec2) -> Affine2 {
    let scale = [Vec2::ONE, Vec2::ONE, Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::new(1.0, 1.3)];
    let angle = if rng.bool() { 0.0 } else { 7.0 * rng.f32() };
    let place = center + vector(rng).as_vec2() * [0.1, 1.0, 2.0][rng.usize(..3)];
    Affine2::from_scale_angle_translation(scale[rng.usize(..5)] * (0.5 + rng.f32()), angle, place)
}

#[test]
fn a_disc_meets_a_disc_or_a_rectangle_as_any_two_pieces_do() {
    let (mut rng, mut clear) = (seeded(5), [[0; 2]; 3]);
    for round in 0..60_000 {
        let are_discs = [[true, true], [true, false], [false, true]][round % 3];
        let center = Vec2::splat([0.0, 1000.0][rng.usize(..2)]);
        let owned = are_discs.map(|is_disc| {
            let quad = (!is_disc).then(|| Quad::new(2.0 * vector(&mut rng).as_vec2()));
            let points = PointSet::new(is_disc.then(|| (Vec2::ZERO, rng.f32()))).unwrap();
            (quad, Geometry::from(points), transform(&mut rng, center))
        });
        let [a, b] = owned
            .each_ref()
            .map(|(quad, it, at)| Placed::of(&Shape::of(*quad, it).at(*at)).unwrap());
        assert!(matches!(Test::choose(&a, &b), Test::Discs(found) if found == are_discs));
        let tolerance = a.tolerance(&b);
        let Some(found) = discs::contact([&a.obb.quad, &b.obb.quad], are_discs, tolerance) else {
            continue;
        };
        let plain = Test::Families.contact(&a, &b, Level::baseline());
        assert_eq!(found.is_some(), plain.is_some(), "{owned:?}");
        clear[round % 3][usize::from(found.is_some())] += 1;
        let Some((found, plain)) = found.zip(plain) else { continue };
        let pieces = [a, b].map(|it| it.lone_piece().unwrap().convex);
        let needed = Separation::along(found.normal.into(), &pieces[0], &pieces[1]).depth as f32;
        let error = (found.depth - needed).abs().max((found.depth - plain.depth).abs());
        assert!(error < 4.0 * tolerance, "{found:?} {plain:?} {owned:?}");
        for (side, [mine, theirs]) in
            [[found.part, plain.part], [found.other_part, plain.other_part]].into_iter().enumerate()
        {
            assert_eq!((mine.is_rect(), mine.point()), (theirs.is_rect(), theirs.point()));
            // Only a corner that is on the circle, but for rounding, may be named by one alone.
            for corner in Corner::ALL
                .into_iter()
                .filter(|&it| mine.corners().contains(it) != theirs.corners().contains(it))
            {
                let depth =
                    separation(&pieces[1 - side], &Convex::point(pieces[side].corner(corner)))
                        .depth;
                assert!(depth.abs() < 4.0 * f64::from(tolerance), "{owned:?}");
            }
        }
        for shape in [a, b] {
            let gap = shape.nearest(found.point.into(), f64::INFINITY).unwrap().1;
            assert!(gap < 4.0 * f64::from(tolerance), "{found:?} {owned:?}");
        }
    }
    assert!(clear.as_flattened().iter().all(|&count| count > 3000), "{clear:?}");
}

#[test]
fn two_small_sets_of_circles_meet_as_any_two_sets_do() {
    let (mut rng, mut hits) = (seeded(6), 0);
    for _ in 0..5000 {
        let owned = [(); 2].map(|()| {
            let count = rng.usize(2..=32);
            let points = (0..count).map(|_| (vector(&mut rng).as_vec2(), 0.2 * rng.f32()));
            (Geometry::from(PointSet::new(points).unwrap()), transform(&mut rng, Vec2::ZERO))
        });
        let [a, b] = owned.each_ref().map(|(it, at)| Placed::of(&Shape::from(it).at(*at)).unwrap());
        let test @ Test::Circles(_) = Test::choose(&a, &b) else { continue };
        let found = test.contact(&a, &b, Level::baseline());
        assert_eq!(found, test.contact(&a, &b, Level::new()));
        let plain = deepest(&a, &b).map_or(0.0, |it| it.push.depth as f32);
        let error = (found.map_or(0.0, |it| it.depth) - plain).abs();
        assert!(error < 4.0 * a.tolerance(&b), "{owned:?}");
        hits += usize::from(found.is_some());
    }
    assert!(hits > 1000, "{hits}");
}

#[test]
fn the_box_reject_rules_out_no_hit_and_most_misses() {
    let (mut rng, mut misses, mut ruled_out) = (seeded(7), 0, 0);
    for _ in 0..50_000 {
        let scale = [1e-7, 1.0, 1.0, 1e10][rng.usize(..4)];
        let center = Vec2::splat([0.0, 1000.0][rng.usize(..2)]);
        let [a, b] = [(); 2].map(|()| {
            let size = vector(&mut rng).as_vec2()
                * [Vec2::ONE, Vec2::ONE, Vec2::X, Vec2::ZERO][rng.usize(..4)];
            let place = Affine2::from_scale(Vec2::splat(scale)) * transform(&mut rng, center);
            Placed::of(&Shape::from(Quad::new(size)).at(place)).unwrap()
        });
        let way = if rng.bool() { DVec2::X } else { vector(&mut rng).normalize() };
        let (boxes, distance) = (BoxReject::new(&a.obb, &b.obb), 3.0 * scale * rng.f32());
        assert!(!boxes.are_apart() || a.contact(&b).is_none(), "{a:?} {b:?}");
        let is_hit = a.first_obstacle(way, &b, distance.into()).is_some();
        let stay_apart = boxes.stay_apart(way.as_vec2(), distance);
        assert!(!(is_hit && stay_apart), "{a:?} {b:?} {way} {distance}");
        let moved = Affine2::from_translation(way.as_vec2() * distance);
        let since = BoxReject::new(&b.obb, &a.moved(moved).obb);
        assert!(
            !(is_hit && since.were_apart(moved.translation, 0.0)),
            "{a:?} {b:?} {way} {distance}"
        );
        misses += usize::from(!is_hit);
        ruled_out += usize::from(stay_apart);
    }
    assert!(2 * ruled_out > misses && misses < 49_000, "{ruled_out} of {misses}");
}

/// Scattered pixels, or cells with or without slopes, around the corner where four chunks meet.
pub(crate) fn grid(rng: &mut Rng) -> Geometry {
    let (share, side) = ([0.002, 0.02, 0.1, 0.5][rng.usize(..4)], [0.15, 0.5, 2.0][rng.usize(..3)]);
    let (size, side, slopes) = (UVec2::splat(128), Vec2::splat(side), rng.f32() * rng.f32());
    if rng.u8(..3) == 0 {
        let mask = Mask::from_fn(size, |_| rng.f32() < share).unwrap();
        return Geometry::from(&mask.placed(Vec2::ZERO, side).unwrap());
    }
    let slope = Cell::slope(0.25, 1.0);
    let cell = |_| match rng.f32() < share {
        true if rng.f32() < slopes => slope.oriented(rng.u8(..8)),
        is_solid => is_solid.into(),
    };
    Geometry::from(&Grid::from_fn(size, side, cell).unwrap())
}

#[test]
fn a_ray_meets_a_grid_or_a_ring_as_it_does_any_polygon() {
    let (mut rng, mut clear) = (seeded(9), [[0; 2]; 2]);
    for round in 0..120 {
        let geometry = if round % 2 == 0 {
            grid(&mut rng)
        } else {
            Geometry::polygon([star(&mut rng)]).unwrap()
        };
        let place = if rng.bool() { Affine2::IDENTITY } else { transform(&mut rng, Vec2::ZERO) };
        let shape = Placed::of(&Shape::from(&geometry).at(place)).unwrap();
        for _ in 0..200 {
            // Some start on borders and run through corners.
            let [origin, way] = [3.0, 3.0].map(|reach| {
                let any = vector(&mut rng) * reach;
                if rng.u8(..4) == 0 { (any * 4.0).round() / 4.0 } else { any }
            });
            let (direction, tolerance) = (way.normalize_or(DVec2::X), shape.obb.tolerance.into());
            let (ray, limit) = (Ray { origin, direction, tolerance }, [2.0, 100.0][rng.usize(..2)]);
            // A corner is met on both its sides at once, and either may be named.
            let is_tricky = core::cell::Cell::new(false);
            let quickly = match shape.cells(tolerance) {
                Some(cells) => {
                    cells.cast_ray(&ray, limit, |_, _| {
                        is_tricky.set(true);
                        None
                    });
                    Some(shape.cast_ray(origin, direction, limit))
                }
                None => shape.small_polygon().and_then(|ring| ring.cast_ray(&ray)),
            };
            let Some(found) = quickly.filter(|_| shape.lone_piece().is_none()) else { continue };
            let (found, plain) =
                (found.filter(|it| it.distance < limit), shape.cast_through_trees(&ray, limit));
            if is_tricky.get() {
                let [found, plain] = [found, plain].map(|it| it.map_or(limit, |it| it.distance));
                assert!((found - plain).abs() < tolerance, "{round}: {found} {plain}");
                continue;
            }
            clear[round % 2][usize::from(found.is_some())] += 1;
            assert_eq!(found.map(|it| it.part), plain.map(|it| it.part), "{round}");
            if let Some((found, plain)) = found.zip(plain) {
                let error = (found.distance - plain.distance) * plain.normal.dot(direction);
                assert!(
                    error.abs() < tolerance && found.normal.abs_diff_eq(plain.normal, 1e-5),
                    "{found:?} {plain:?}"
                );
            }
        }
    }
    assert!(clear.as_flattened().iter().all(|&count| count > 500), "{clear:?}");
}
