//! Polygons, capsules and polylines: small inputs with their right answers.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use hit_test_2d::glam::{Affine2, Vec2, vec2};
use hit_test_2d::world::{CastHit, CollisionWorld, Filter, OneThread};
use hit_test_2d::{Contact, Geometry, Invalid, MAX_VERTICES, Quad, contact, convex_hull, distance};

use crate::figure::Figure;
use crate::random::Sample;
use crate::test_seeds::seeded;

pub fn figure(figure: Figure) -> Sample {
    Sample::new(None, Vec::new(), Affine2::IDENTITY).with(figure)
}

fn ring(vertices: &[(i16, i16)]) -> Vec<Vec2> {
    vertices.iter().map(|&(x, y)| vec2(x.into(), y.into())).collect()
}

pub fn polygon(vertices: &[(i16, i16)]) -> Sample {
    figure(Figure::Polygon(vec![ring(vertices)]))
}

fn line(vertices: &[(i16, i16)]) -> Sample {
    figure(Figure::Polyline(ring(vertices), 0.0))
}

pub fn circle(radius: f32, x: f32, y: f32) -> Sample {
    Sample::new(None, vec![(Vec2::ZERO, radius)], Affine2::from_translation(vec2(x, y)))
}

pub fn rect(size: Vec2, x: f32, y: f32) -> Sample {
    Sample::new(Some(Quad::new(size)), Vec::new(), Affine2::from_translation(vec2(x, y)))
}

pub fn scene(samples: &[Sample]) -> CollisionWorld {
    let mut world = CollisionWorld::default();
    samples.iter().enumerate().for_each(|(id, sample)| sample.insert(&mut world, id));
    world.step(&mut OneThread).unwrap();
    world
}

/// What a swept shape meets of one at rest.
pub fn swept(target: &Sample, mover: &Sample, way: Vec2) -> Option<Contact> {
    let (mut world, mut definition) = (scene(std::slice::from_ref(target)), mover.definition());
    definition.swept = true;
    for mover in [mover.clone(), mover.moved(way)] {
        world.insert(1, definition.clone(), &mover.placement()).unwrap();
        world.step(&mut OneThread).unwrap();
    }
    world.pair(0, 1).map(|pair| pair.contact)
}

fn hit(a: &Sample, b: &Sample) -> Option<Contact> {
    contact(&a.shape(), &b.shape())
}

fn ray(sample: &Sample, origin: Vec2, direction: Vec2) -> Option<CastHit> {
    scene(std::slice::from_ref(sample)).in_space(0).cast_ray(origin, direction, 100.0, Filter::ALL)
}

#[track_caller]
pub fn assert_pushed(a: &Sample, b: &Sample, normal: Vec2, depth: f32) -> Contact {
    let (found, back) = (hit(a, b).unwrap(), hit(b, a).unwrap().flipped());
    for found in [found, back] {
        assert!(
            found.normal.abs_diff_eq(normal, 1e-4) && (found.depth - depth).abs() < 1e-3,
            "{found:?}"
        );
    }
    found
}

const PLUS: [(i16, i16); 12] = [
    (30, -5),
    (30, 5),
    (5, 5),
    (5, 30),
    (-5, 30),
    (-5, 5),
    (-30, 5),
    (-30, -5),
    (-5, -5),
    (-5, -30),
    (5, -30),
    (5, -5),
];
pub const CORNER: [(i16, i16); 6] = [(0, 0), (40, 0), (40, 10), (10, 10), (10, 40), (0, 40)];

#[test]
fn a_plus_sign_in_either_winding_and_mirrored() {
    let mut reversed = PLUS;
    reversed.reverse();
    let mirrored = polygon(&PLUS).under(Affine2::from_scale(vec2(-1.0, 1.0)));
    for (plus, side) in [(polygon(&PLUS), 1), (polygon(&reversed), 9), (mirrored, 5)] {
        assert_eq!(hit(&plus, &circle(9.0, 15.0, 15.0)), None);
        let part = assert_pushed(&plus, &circle(5.0, 20.0, 8.0), Vec2::Y, 2.0).part;
        assert_eq!((part.side(), part.point(), part.is_rect()), (Some(side), None, false));
        assert_pushed(&plus, &circle(9.0, 12.0, 12.0), Vec2::splat(FRAC_1_SQRT_2), 8.0_f32.sqrt());
        // Right through an arm, it still leaves by the near side.
        assert_pushed(&plus, &circle(9.0, 20.0, 2.0), Vec2::Y, 12.0);
    }
}

#[test]
fn repeated_and_nearly_collinear_vertices_do_no_harm() {
    for vertices in
        [&[(0, 0), (60, 0), (60, 60), (60, 60)][..], &[(0, 0), (60, 0), (60, 60), (60, 60), (0, 0)]]
    {
        let found = assert_pushed(
            &polygon(vertices),
            &circle(5.0, 27.0, 33.0),
            vec2(-1.0, 1.0) * FRAC_1_SQRT_2,
            0.757,
        );
        assert_eq!(found.part.side(), Some(3));
    }
    for y in [1e-6, -1e-6] {
        let mut vertices = ring(&[(0, 0), (10, 0), (20, 0), (20, 10), (0, 10)]);
        vertices[1].y = y;
        let found =
            ray(&figure(Figure::Polygon(vec![vertices])), vec2(10.0, -5.0), Vec2::Y).unwrap();
        assert!(
            (found.distance - 5.0).abs() < 1e-5 && found.normal.abs_diff_eq(Vec2::NEG_Y, 1e-5),
            "{found:?}"
        );
    }
}

#[test]
fn a_bow_tie_is_filled_by_the_even_odd_rule() {
    let tie = polygon(&[(0, 0), (20, 20), (20, 0), (0, 20)]);
    let inside = ring(&[(3, 10), (17, 10), (10, 3), (10, 17)])
        .into_iter()
        .map(|it| tie.shape().contains(it));
    assert!(inside.eq([true, true, false, false]));
    assert_eq!(ray(&tie, vec2(30.0, 10.0), Vec2::NEG_X).unwrap().part.side(), Some(1));
}

#[test]
fn a_hole_is_outside() {
    let square = |half: i16| ring(&[(-half, -half), (half, -half), (half, half), (-half, half)]);
    let frame = figure(Figure::Polygon(vec![square(20), square(10)]));
    assert_eq!(hit(&frame, &circle(8.0, 0.0, 0.0)), None);
    assert_eq!(distance(&frame.shape(), &circle(8.0, 0.0, 0.0).shape()), Some(2.0));
    assert_eq!(
        assert_pushed(&frame, &circle(8.0, 4.0, 0.0), Vec2::NEG_X, 2.0).part.side(),
        Some(5)
    );
    assert_eq!(ray(&frame, Vec2::ZERO, Vec2::X).unwrap().distance, 10.0);
    // A shape that lies in the frame is not caught by the hole that it covers.
    assert_pushed(&frame, &rect(Vec2::splat(24.0), 14.0, 1.0), Vec2::X, 18.0);
    // With no way out, the depth is that of the deepest side.
    assert_pushed(&frame, &circle(12.0, 1.0, 0.0), Vec2::NEG_X, 3.0);
    assert_eq!(hit(&frame, &figure(Figure::Polygon(vec![square(10), square(5)]))), None);
}

#[test]
fn a_concave_polygon_has_no_inner_seams() {
    let corner = polygon(&CORNER);
    assert!(
        ring(&[(5, 5), (10, 5), (5, 10)]).into_iter().all(|point| corner.shape().contains(point))
    );
    assert_pushed(&corner, &circle(1.0, 11.0, 2.0), Vec2::NEG_Y, 3.0);
    let within = ray(&corner, vec2(10.0, 5.0), Vec2::X).unwrap();
    assert_eq!((within.distance, within.normal), (0.0, Vec2::NEG_X));
}

#[test]
fn a_ray_from_the_outline_hits_only_going_in() {
    for shape in [polygon(&CORNER), polygon(&[(0, 0), (40, 0), (0, 40)])] {
        for origin in [vec2(20.0, 0.0), Vec2::ZERO] {
            assert_eq!(ray(&shape, origin, vec2(1.0, -1.0)), None);
            assert_eq!(ray(&shape, origin, Vec2::ONE).unwrap().distance, 0.0);
        }
    }
}

#[test]
fn capsules() {
    let capsule = figure(Figure::Capsule([Vec2::ZERO, vec2(0.0, 30.0)], 4.0));
    let found = assert_pushed(&capsule, &polygon(&[(-1, 10), (-1, 20), (30, 15)]), Vec2::X, 5.0);
    assert!(found.part.is_capsule() && found.other_part.side() == Some(0));
    assert_pushed(&capsule, &capsule.moved(vec2(6.0, 10.0)), Vec2::X, 2.0);
    let round = figure(Figure::Capsule([Vec2::ZERO; 2], 5.0));
    assert_pushed(&round, &rect(Vec2::splat(10.0), 9.0, 0.0), Vec2::X, 1.0);
}

#[test]
fn what_lies_wholly_inside_hits() {
    let (corner, small) = (
        polygon(&CORNER),
        Affine2::from_scale_angle_translation(Vec2::splat(0.1), 0.0, vec2(20.0, 1.0)),
    );
    for inner in [polygon(&[(0, 0), (40, 0), (0, 40)]), corner.clone(), line(&CORNER)] {
        assert_pushed(&corner, &inner.under(small), Vec2::NEG_Y, 5.0);
    }
    assert!(hit(&corner, &corner).unwrap().normal.is_normalized());
}

#[test]
fn concave_pieces_that_interlock_flush_do_not_hit() {
    let socket =
        polygon(&[(0, 0), (30, 0), (30, 20), (20, 20), (24, 10), (6, 10), (10, 20), (0, 20)]);
    // Its origin is elsewhere, so that it is rounded differently.
    let tab = polygon(&[(0, 0), (10, 0), (6, -10), (24, -10), (20, 0), (30, 0), (30, 20), (0, 20)])
        .moved(Vec2::Y * 20.0);
    for step in 0..720_u16 {
        let step = f32::from(step);
        let place = Affine2::from_angle_translation(step * TAU / 720.0, vec2(step, -3.0 * step));
        assert_eq!(hit(&socket.under(place), &tab.under(place)), None, "{step}");
        for nudge in [Vec2::X, Vec2::Y, Vec2::NEG_Y] {
            assert!(
                hit(&socket.under(place), &tab.moved(nudge * 0.02).under(place)).is_some(),
                "{step}"
            );
        }
    }
}

#[test]
fn a_bare_line_hits_what_it_crosses_even_at_a_vertex() {
    let (peak, level) =
        (line(&[(-10, -10), (0, 0), (10, -10)]), line(&[(-10, 0), (0, 0), (10, 0)]));
    let notched = polygon(&[(0, 0), (10, -10), (8, 0), (10, 10)]);
    for (a, b, expected) in [
        (&peak, &level, false),
        (&peak, &rect(vec2(20.0, 0.0), 0.0, 0.0), false),
        (&peak, &rect(vec2(0.0, 20.0), 0.0, 3.0), true),
        (&level, &line(&[(-3, -9), (0, 0), (-2, 9)]), true),
        (&level, &line(&[(-3, -9), (0, 0)]), false),
        (&notched, &rect(vec2(40.0, 0.0), -15.0, 0.0), true),
        (&notched, &line(&[(-9, 9), (-9, 0), (5, 0)]), true),
        (&notched, &line(&[(20, 9), (20, 0), (8, 0)]), false),
    ] {
        assert_eq!([hit(a, b).is_some(), hit(b, a).is_some()], [expected; 2], "{a:?} {b:?}");
    }
    assert_eq!(
        assert_pushed(&level, &circle(3.0, 5.0, -2.0), Vec2::NEG_Y, 1.0).part.segment(),
        Some(1)
    );
}

#[test]
fn a_hull_has_only_its_corners() {
    let points = ring(&[(0, 0), (2, 0), (4, 0), (1, 1), (4, 4), (4, 4), (0, 4), (0, 2)]);
    assert_eq!(convex_hull(points), ring(&[(0, 0), (4, 0), (4, 4), (0, 4)]));
}

#[test]
fn each_fault_is_named() {
    let many = vec![Vec2::ZERO; MAX_VERTICES + 1];
    assert_eq!(Geometry::polygon([&many]), Err(Invalid::TooManyVertices));
    assert_eq!(Geometry::polyline(&many, 0.0), Err(Invalid::TooManyVertices));
    assert_eq!(Geometry::polygon([[Vec2::X, Vec2::Y, Vec2::NAN]]), Err(Invalid::ShapeNotFinite));
    assert_eq!(Geometry::capsule(Vec2::X, Vec2::Y, -1.0), Err(Invalid::NegativeRadius));
    assert_eq!(Geometry::polyline(&[Vec2::X, Vec2::splat(1e20)], 0.0), Err(Invalid::OutOfRange));

    let mut rng = seeded(1);
    let scribble: Vec<_> = (0..100_000).map(|_| vec2(rng.f32(), rng.f32())).collect();
    assert_eq!(Geometry::polygon([scribble]), Err(Invalid::TooTangled));
    for no_area in [&[][..], &[(1, 1)], &[(0, 0), (5, 5), (9, 9)]] {
        assert!(Geometry::polygon([ring(no_area)]).unwrap().is_empty());
    }
}

#[test]
fn a_swept_point_does_not_slip_in_at_a_vertex() {
    for height in [-9, -3, 0, 1, 3, 9, 20] {
        let roof = polygon(&[(-20, 0), (0, height), (20, 0), (20, -30), (-20, -30)]);
        let hit =
            swept(&roof, &circle(0.0, 0.0, 50.0), vec2(0.0, -100.0)).expect("it goes through");
        assert!((hit.point.y - f32::from(height)).abs() < 1e-3, "{hit:?}");
    }
}
