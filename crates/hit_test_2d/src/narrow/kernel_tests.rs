//! The tuned kernels against plain ways to the same answer.

use core::f64::consts::TAU;

use fastrand::Rng;
use fearless_simd::Level;
use glam::{Affine2, DMat2, DVec2, Vec2};

use super::convex::{Convex, Form, Separation};
use super::dispatch::{Test, deepest};
use super::piece::Verdict;
use super::separation::separation;
use super::{CapsuleBatch, Placed, any_convex, ovals};
use crate::geometry::Primitive;
use crate::{Geometry, Shape, convex_hull};

const FORMS: usize = 6;
const DIRECTIONS: u32 = 2000;

fn vector(rng: &mut Rng) -> DVec2 {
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

#[test]
fn no_direction_is_shallower_than_the_one_found() {
    let mut rng = Rng::with_seed(1);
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
        assert!(general.depth < least + 1e-7, "{general:?} {least} {a:?} {b:?}");
        // Between unrounded pieces, a gap may be understated.
        assert!(tuned.depth < general.depth.max(0.0) + 1e-6, "{a:?} {b:?} {general:?} {tuned:?}");
    }
}

#[test]
fn two_ovals_meet_as_any_two_pieces_do() {
    let (mut rng, mut settled) = (Rng::with_seed(2), 0);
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
            assert!((found.depth - plain.depth).abs() < 1e-6, "{found:?} {plain:?} {a:?} {b:?}");
            settled += 1;
        }
    }
    assert!(settled > 80_000, "{settled}");
}

#[test]
fn two_small_rings_meet_as_any_two_polygons_do() {
    let (mut rng, mut clear, mut differing) = (Rng::with_seed(3), [[0; 2]; 2], 0);
    for round in 0..20_000 {
        let owned = [(); 2].map(|()| {
            let count = rng.u8(4..=32);
            let vertex = |i| {
                DVec2::from_angle(TAU * (f64::from(i) + rng.f64()) / f64::from(count))
                    * (0.3 + rng.f64())
            };
            let star: std::vec::Vec<Vec2> = (0..count).map(vertex).map(|it| it.as_vec2()).collect();
            let ring = if round % 2 == 0 { convex_hull(star) } else { star };
            let [x, y, place] = [1.0, 1.0, 1.2].map(|reach| vector(&mut rng).as_vec2() * reach);
            (Geometry::polygon([ring]).unwrap(), Affine2::from_cols(x, y, place))
        });
        let [a, b] = owned
            .each_ref()
            .map(|(ring, place)| Placed::of(&Shape::from(ring).at(*place)).unwrap());
        let Test::Rings([mine, yours]) = Test::choose(&a, &b) else { continue };
        match (mine.test(&yours, Level::baseline(), a.tolerance(&b)), deepest(&a, &b)) {
            (Verdict::Unclear, _) => {}
            (Verdict::Miss, None) => clear[round % 2][0] += 1,
            (Verdict::Hit(found), Some(plain)) => {
                clear[round % 2][1] += 1;
                let is_same = (found.push.depth - plain.push.depth).abs() < 1e-5
                    && found.push.normal.abs_diff_eq(plain.push.normal, 1e-4);
                // Two concave ones often have two crossings that tie, on either side of a vertex.
                assert!(
                    is_same || round % 2 == 1 && found.parts != plain.parts,
                    "{round}: {found:?} {plain:?}"
                );
                differing += usize::from(!is_same);
            }
            _ => panic!("{owned:?}"),
        }
    }
    assert!(
        clear.as_flattened().iter().all(|&count| count > 1000) && differing < 100,
        "{clear:?} {differing}"
    );
}

#[test]
fn two_capsules_meet_as_any_two_pieces_do() {
    let (mut rng, mut clear) = (Rng::with_seed(4), [0; 2]);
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
