//! Every public function, fed the worst that `f32` has. None may panic or answer with NaN.

use fastrand::Rng;
use hit_test_2d::glam::{Affine2, Vec2};
use hit_test_2d::world::{CastHit, ColliderDef, CollisionWorld, Filter, OneThread, Placement};
use hit_test_2d::{
    Contact, Geometry, Invalid, PointSet, Quad, Shape, contact, convex_hull, distance, overlaps,
    points_in_reach,
};

use crate::test_seeds::seeded;

const EXTREMES: [f32; 13] = [
    0.0,
    1e-45,
    f32::MIN_POSITIVE,
    1e-25,
    1e-15,
    1e-7,
    1e7,
    1e14,
    1e15,
    1e25,
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];

fn number(rng: &mut Rng) -> f32 {
    let size =
        if rng.u8(..6) == 0 { EXTREMES[rng.usize(..EXTREMES.len())] } else { rng.f32() * 4.0 };
    if rng.bool() { size } else { -size }
}

fn vector(rng: &mut Rng) -> Vec2 {
    Vec2::new(number(rng), number(rng))
}

fn parts(rng: &mut Rng) -> (Option<Quad>, Geometry, Affine2) {
    let quad = rng.bool().then(|| Quad::new(vector(rng)).turned(number(rng)).moved(vector(rng)));
    let vertices = |rng: &mut Rng| (0..rng.u8(..6)).map(|_| vector(rng)).collect::<Vec<_>>();
    let geometry = match rng.u8(..6) {
        0 => Geometry::capsule(vector(rng), vector(rng), number(rng).abs()),
        1 => Geometry::polygon([vertices(rng), vertices(rng)]),
        2 => Geometry::polygon([convex_hull(vertices(rng))]),
        3 => Geometry::polyline(&vertices(rng), number(rng).max(0.0)),
        _ => PointSet::new((0..rng.u8(..4)).map(|_| (vector(rng), number(rng).abs())))
            .map(Geometry::from),
    };
    (quad, geometry.unwrap_or_default(), Affine2::from_cols(vector(rng), vector(rng), vector(rng)))
}

fn assert_sound(hit: Contact) {
    let in_step = (0.0..=1.0).contains(&hit.time_of_impact);
    assert!(
        hit.normal.is_normalized()
            && hit.point.is_finite()
            && hit.depth.is_finite()
            && hit.depth >= 0.0
            && in_step,
        "{hit:?}"
    );
}

fn assert_sound_cast(hit: CastHit) {
    assert!(
        hit.normal.is_normalized()
            && hit.point.is_finite()
            && hit.distance.is_finite()
            && hit.distance >= 0.0,
        "{hit:?}"
    );
}

#[test]
fn pairs() {
    let (mut rng, mut hits) = (seeded(1), 0);
    for _ in 0..200_000 {
        let owned = [parts(&mut rng), parts(&mut rng)];
        let [a, b] = owned
            .each_ref()
            .map(|(quad, geometry, transform)| Shape::of(*quad, geometry).at(*transform));
        let hit = contact(&a, &b).inspect(|&hit| assert_sound(hit));
        assert_eq!(overlaps(&a, &b), hit.is_some());
        assert!(hit.is_some() || points_in_reach(&a, &b).is_empty());
        assert!(a.bounds().is_some() || hit.is_none() && !a.contains(vector(&mut rng)));
        if let [(Some(a), ..), (Some(b), ..)] = owned {
            assert!(a.corner_inside(&b).is_none() || overlaps(&a.into(), &b.into()));
        }
        assert!(distance(&a, &b).is_none_or(|gap| gap.is_finite() && gap >= 0.0));
        hits += usize::from(hit.is_some());
    }
    assert!(hits > 5000);
}

#[test]
fn world() {
    let (mut rng, mut world, mut pairs) = (seeded(2), CollisionWorld::default(), 0);
    for _ in 0..600 {
        for _ in 0..8 {
            let (id, (quad, geometry, transform)) = (rng.u32(..40), parts(&mut rng));
            let mut definition = ColliderDef::default();
            (definition.geometry, definition.swept) = (geometry, rng.u8(..4) == 0);
            definition.body = rng.bool().then(|| rng.u32(..50));
            let mut placement = Placement::new(quad, transform);
            if rng.u8(..4) == 0 {
                (placement.pivot, placement.magnitude) = (vector(&mut rng), number(&mut rng));
            }
            let outcome = world.insert(id, definition, &placement);
            assert!(outcome.is_ok() || !world.contains(id));
        }
        world.remove(rng.u32(..60));
        world.teleport(rng.u32(..60));
        world.step(&mut OneThread).unwrap();
        world.pairs().flatten().for_each(|pair| assert_sound(pair.contact));
        pairs += world.counts().pairs;

        for _ in 0..5 {
            let (point, direction, reach) = (vector(&mut rng), vector(&mut rng), number(&mut rng));
            let (quad, geometry, transform) = parts(&mut rng);
            let shape = Shape::of(quad, &geometry).at(transform);
            world.in_space(0).at_point(point, Filter::ALL, |_, _| assert!(point.is_finite()));
            world.in_space(0).overlapping(&shape, Filter::ALL, |_, hit| assert_sound(hit));
            world.in_space(0).cast_ray_all(point, direction, reach, Filter::ALL, assert_sound_cast);
            world
                .in_space(0)
                .cast_ray(point, direction, reach, Filter::ALL)
                .into_iter()
                .for_each(assert_sound_cast);
            world
                .in_space(0)
                .cast_shape(&shape, direction, reach, Filter::ALL)
                .into_iter()
                .for_each(assert_sound_cast);
            assert!(
                world
                    .in_space(0)
                    .nearest(point, Filter::ALL)
                    .is_none_or(|near| near.distance.is_finite() && near.point.is_finite())
            );
        }
    }
    assert!(pairs > 5000);
}

#[test]
fn each_fault_is_named() {
    let square = Some(Quad::new(Vec2::ONE));
    let place =
        |id, quad, transform| CollisionWorld::default().place(id, &Placement::new(quad, transform));
    assert_eq!(place(0, square, Affine2::NAN), Err(Invalid::TransformNotFinite));
    assert_eq!(
        place(0, Some(Quad::new(Vec2::NAN)), Affine2::IDENTITY),
        Err(Invalid::ShapeNotFinite)
    );
    assert_eq!(
        place(0, square, Affine2::from_translation(Vec2::splat(1e20))),
        Err(Invalid::OutOfRange)
    );
    assert_eq!(place(u32::MAX, square, Affine2::IDENTITY), Err(Invalid::IdTooLarge));
    assert_eq!(PointSet::new([(Vec2::ZERO, -1.0)]), Err(Invalid::NegativeRadius));
    assert_eq!(PointSet::new([(Vec2::INFINITY, 1.0)]), Err(Invalid::ShapeNotFinite));
}
