//! Heaps that would take quadratic time. If they did, these tests would run for many minutes.

use hit_test_2d::glam::{Affine2, Vec2};
use hit_test_2d::world::{ColliderDef, CollisionWorld, Filter, OneThread, Placement};
use hit_test_2d::{Layers, PointSet, Quad, Shape, contact, points_in_reach};

use crate::random::within;
use crate::test_seeds::seeded;

/// Each kind accepts the next, and so none pairs.
fn three_kinds(count: u32, spread: f32) -> CollisionWorld {
    let (mut rng, mut world) = (seeded(1), CollisionWorld::default());
    for id in 0..count {
        let mut definition = ColliderDef::default();
        definition.layers = Layers { memberships: 1 << (id % 3), filters: 1 << ((id + 1) % 3) };
        let transform = Affine2::from_translation(within(&mut rng, spread));
        world
            .insert(id, definition, &Placement::new(Some(Quad::new(Vec2::splat(10.0))), transform))
            .unwrap();
    }
    world
}

#[test]
fn a_pool_on_one_spot_whose_layers_never_pair_is_no_crowd() {
    let mut world = three_kinds(400_000, 0.0);
    assert_eq!(world.step(&mut OneThread), Ok(()));
    assert_eq!(world.counts().pairs, 0);
}

#[test]
fn a_heap_whose_layers_never_pair_is_refused() {
    assert!(three_kinds(400_000, 1.0).step(&mut OneThread).unwrap_err().place.length() < 2.0);
    assert_eq!(three_kinds(10_000, 1.0).step(&mut OneThread), Ok(()));
}

#[test]
fn coincident_points_are_tested_as_one() {
    let mut rng = seeded(1);
    for (spread, scale) in
        [(0.0, Vec2::ONE), (1e-7, Vec2::ONE), (1e-5, Vec2::ONE), (0.0, Vec2::new(1.0, 3.0))]
    {
        let heap = PointSet::new((0..100_000).map(|_| (within(&mut rng, spread), 5.0))).unwrap();
        let at = |x| {
            Shape::from(&heap).at(Affine2::from_scale_angle_translation(scale, 0.0, Vec2::X * x))
        };
        assert!((contact(&at(0.0), &at(7.0)).unwrap().depth - 3.0).abs() < 1e-3);
        assert_eq!(contact(&at(0.0), &at(10.1)), None);

        let (mut world, mut definition) = (CollisionWorld::default(), ColliderDef::default());
        definition.geometry = heap.clone().into();
        world.insert(0, definition, &Placement::new(None, Affine2::from_scale(scale))).unwrap();
        world.step(&mut OneThread).unwrap();
        let hit = world.in_space(0).cast_shape(&at(-30.0), Vec2::X, 100.0, Filter::ALL).unwrap();
        assert!((hit.distance - 20.0).abs() < 1e-3);
    }
}

#[test]
fn coincident_points_are_each_in_reach() {
    let heap = PointSet::new([(Vec2::ZERO, 5.0); 40]).unwrap();
    assert_eq!(points_in_reach(&(&heap).into(), &(&heap).into()).len(), 1600);
}
