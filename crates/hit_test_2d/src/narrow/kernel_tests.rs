//! Every kernel for two convex pieces, against trying a great many directions.

use core::f64::consts::TAU;

use fastrand::Rng;
use glam::{DMat2, DVec2, Vec2};

use super::convex::{Convex, Form, Separation};
use super::separation::separation;
use super::{any_convex, polygons};
use crate::geometry::Primitive;
use crate::{Geometry, convex_hull};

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
    let (mut rng, mut chosen_in_vectors) = (Rng::with_seed(1), 0);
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
        if let (Form::Polygon { ring, axes }, Form::Polygon { ring: other, axes: other_axes }) =
            (a.form, b.form)
        {
            chosen_in_vectors += usize::from(
                polygons::separation(&a, (ring, axes), &b, (other, other_axes)).is_some(),
            );
        }
    }
    assert!(chosen_in_vectors > 40, "{chosen_in_vectors}");
}
