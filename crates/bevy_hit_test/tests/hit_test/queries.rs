//! What the system parameter adds to the geometry's queries: entities, bodies and filters.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::rig::*;
use crate::test_seeds::seeded;

fn all() -> HitFilter<'static> {
    HitFilter::default()
}

/// Along the x axis: a square at 20, a body of two squares at 40 and 44, and a circle at 60.
fn row() -> (Rig, [Entity; 3], [Entity; 2]) {
    let mut rig = Rig::new();
    let first = rig.spawn((square(10.0), at(20.0, 0.0)));
    let body = rig.spawn((HitBody, HitLayers::new(0b10, HitLayers::ALL), at(40.0, 0.0)));
    let parts = [0.0, 4.0].map(|x| rig.spawn((square(10.0), at(x, 0.0), ChildOf(body))));
    let last = rig.spawn((HitPoints::circle(5.0), at(60.0, 0.0)));
    rig.step();
    (rig, [first, body, last], parts)
}

#[test]
fn each_query_names_bodies_once() {
    let (mut rig, [first, body, last], parts) = row();
    rig.ask(move |query, _| {
        assert!(
            query.at_point(Vec2::new(42.0, 0.0), all()).iter().map(|hit| hit.entity).eq([body])
        );
        assert!(
            query.at_point(Vec2::new(47.0, 0.0), all()).iter().map(|hit| hit.shape).eq([parts[1]])
        );

        let overlaps = query.overlapping(&OrientedRect::new(14.0, 20.0), at(50.0, 0.0), all());
        let found: Vec<_> =
            overlaps.iter().map(|hit| (hit.entity, hit.shape, hit.normal, hit.depth)).collect();
        assert_eq!(found, [(body, parts[1], Vec2::X, 6.0), (last, last, Vec2::NEG_X, 2.0)]);

        let ray = Ray2d::new(Vec2::ZERO, Dir2::X);
        let hits = query.cast_ray_all(ray, f32::INFINITY, all());
        assert!(hits.iter().map(|hit| (hit.entity, hit.distance, hit.normal)).eq(
            [(first, 15.0), (body, 35.0), (last, 55.0)].map(|(entity, distance)| (
                entity,
                distance,
                Vec2::NEG_X
            ))
        ));
        assert_eq!(query.cast_ray(ray, 15.0, all()), Some(hits[0]));
        assert_eq!(query.cast_ray(ray, 14.9, all()), None);

        let hit = query
            .cast_shape(&HitPoints::circle(2.0), at(30.0, 0.0), Dir2::X, 100.0, all())
            .unwrap();
        assert_eq!(
            (hit.entity, hit.shape, hit.distance, hit.normal),
            (body, parts[0], 3.0, Vec2::NEG_X)
        );

        let near = query.nearest(Vec2::new(47.0, 12.0), all()).unwrap();
        assert_eq!(
            (near.entity, near.shape, near.distance, near.point),
            (body, parts[1], 7.0, Vec2::new(47.0, 5.0))
        );
    });
}

#[test]
fn filters_go_by_layer_and_by_entity() {
    let (mut rig, [first, body, last], parts) = row();
    rig.ask(move |query, _| {
        let met = |filter| {
            query.cast_ray(Ray2d::new(Vec2::ZERO, Dir2::X), 100.0, filter).map(|hit| hit.shape)
        };
        assert_eq!(met(all().layers(0b10)), Some(parts[0]));
        assert_eq!(met(all().layers(0b100)), None);
        assert_eq!(met(all().except(first).except(parts[0])), Some(parts[1]));
        assert_eq!(met(all().except(first).except(body)), Some(last));
        assert_eq!(met(all().only(|entity| entity == last)), Some(last));
    });
}

#[test]
fn queries_see_the_last_step() {
    let (mut rig, [first, ..], _) = row();
    let at_old_place =
        |rig: &mut Rig| rig.ask(|query, _| query.at_point(Vec2::X * 20.0, all()).len());
    rig.set(first, at(-100.0, 0.0));
    assert_eq!(at_old_place(&mut rig), 1);
    rig.step();
    assert_eq!(at_old_place(&mut rig), 0);
}

#[test]
fn no_ray_slips_between_flush_tiles() {
    let mut rig = Rig::new();
    let map = rig.spawn((
        at(0.0, 0.0),
        children![(square(32.0), at(100.0, 16.0)), (square(32.0), at(100.0, -16.0))],
    ));
    for degrees in (0..360_u16).map(f32::from) {
        rig.set(map, turned(0.0, 0.0, degrees));
        rig.step();
        let ray = Ray2d::new(Vec2::ZERO, Rot2::degrees(degrees) * Dir2::X);
        let hit = rig.ask(move |query, _| query.cast_ray(ray, 200.0, all())).unwrap();
        assert_near(hit.distance, 84.0);
        assert_near(hit.normal.dot(*ray.direction), -1.0);
    }
}

#[test]
fn a_ricochet_does_not_hit_the_side_that_it_leaves() {
    let mut rig = Rig::new();
    let wall = rig.spawn(OrientedRect::new(2000.0, 10.0));
    for degrees in (0..360_u16).map(f32::from) {
        let pose = turned(300.0, -200.0, degrees);
        rig.set(wall, pose);
        rig.step();
        rig.ask(move |query, _| {
            let direction = Rot2::degrees(degrees - 3.0) * Dir2::X;
            let origin = (pose * Vec3::new(-500.0, 30.0, 0.0)).xy();
            let hit = query.cast_ray(Ray2d::new(origin, direction), 1e4, all()).unwrap();
            let onward = |direction| query.cast_ray(Ray2d::new(hit.point, direction), 1e4, all());
            assert_eq!(onward(Dir2::new(direction.reflect(hit.normal)).unwrap()), None);
            assert_eq!(onward(direction).map(|hit| hit.distance), Some(0.0));
        });
    }
}

#[test]
fn a_shape_that_overlaps_a_wall_can_leave_or_slide_but_not_go_deeper() {
    let mut rig = Rig::new();
    let wall = Transform::from_rotation(Quat::from_rotation_z(0.3));
    rig.spawn((OrientedRect::new(2000.0, 32.0), wall));
    rig.step();
    rig.ask(move |query, _| {
        let start = Transform::from_translation(wall * Vec3::new(500.0, 25.0, 0.0));
        let cast = |way: Dir2| {
            query.cast_shape(&HitPoints::circle(10.0), start, Rot2::radians(0.3) * way, 5.0, all())
        };
        let distances = [Dir2::Y, Dir2::X, Dir2::NEG_X, Dir2::SOUTH_EAST]
            .map(|way| cast(way).map(|hit| hit.distance));
        assert_eq!(distances, [None, None, None, Some(0.0)]);
    });
}

#[test]
fn a_pooled_entity_can_be_tried_before_it_is_enabled() {
    let (mut rig, ..) = row();
    let pooled = rig.spawn((square(4.0), bevy::ecs::entity_disabling::Disabled));
    assert_eq!(
        rig.ask(move |query, _| [0.0, 20.0].map(|x| query.fits(pooled, at(x, 0.0), all()))),
        [true, false]
    );
}

#[test]
fn a_falling_block_lands_flush() {
    let mut rig = Rig::new();
    let board = rig.spawn(turned(700.0, -300.0, 17.0).with_scale(Vec3::splat(1.3)));
    for (size, x, y) in
        [((32.0, 640.0), -32.0, 0.0), ((32.0, 640.0), 64.0, 0.0), ((64.0, 32.0), 16.0, -32.0)]
    {
        rig.spawn((OrientedRect::new(size.0, size.1), at(x, y), ChildOf(board)));
    }
    rig.spawn((square(500.0), HitLayers::new(0b10, 0b10), ChildOf(board)));
    let block = rig.spawn((HitBody, at(0.0, 192.0), ChildOf(board)));
    for (x, y) in [(0.0, 0.0), (32.0, 0.0), (0.0, 32.0), (0.0, 64.0)] {
        rig.spawn((square(32.0), at(x, y), ChildOf(block)));
    }
    rig.step();
    rig.add_systems(Update, move |query: HitQuery, mut transforms: Query<&mut Transform>| {
        let mut transform = transforms.get_mut(block).unwrap();
        let Vec3 { x, y, .. } = transform.translation;
        assert!(query.fits(block, *transform, all()));
        assert!(
            ![at(x + 1.0, y), at(x - 0.1, y), turned(x, y, 90.0), at(f32::NAN, y)]
                .into_iter()
                .any(|there| query.fits(block, there, all()))
        );
        if query.fits(block, at(x, y - 32.0), all()) {
            transform.translation.y -= 32.0;
        }
    });
    assert!((0..10).all(|_| rig.step().counts() == [0; 3]));
    assert_eq!(rig.entity(block).get::<Transform>(), Some(&at(0.0, 0.0)));
}

#[test]
fn input_that_is_not_finite_finds_nothing() {
    let (mut rig, ..) = row();
    rig.ask(|query, _| {
        for bad in [f32::NAN, f32::INFINITY, f32::MIN] {
            let point = Vec2::new(bad, 0.0);
            assert!(
                query.at_point(point, all()).is_empty() && query.nearest(point, all()).is_none()
            );
            assert!(
                query.cast_ray_all(Ray2d::new(point, Dir2::X), f32::INFINITY, all()).is_empty()
            );
            assert!(query.overlapping(&HitPoints::circle(bad), at(20.0, 0.0), all()).is_empty());
            assert!(query.cast_shape(&square(bad), at(0.0, 0.0), Dir2::X, 100.0, all()).is_none());
        }
        assert!(query.cast_ray(Ray2d::new(Vec2::ZERO, Dir2::X), f32::NAN, all()).is_none());
    });
}

#[test]
fn a_ray_misses_past_the_end_of_a_flattened_rectangle() {
    let rect = square(100.0).with_angle(0.5);
    let reach = 50.0 * (0.5_f32.sin() + 0.5_f32.cos());
    for (width, degrees) in [0.0, 1e-7, 1e-6]
        .into_iter()
        .flat_map(|it| (0..24_u8).map(move |turn| (it, f32::from(turn) * 7.0)))
    {
        let mut rig = Rig::new();
        let pose = turned(30.0, 40.0, degrees).with_scale(vec3(width, 1.0, 1.0));
        rig.spawn((rect, pose));
        rig.step();
        for (along, hits) in [(reach - 1.0, true), (reach + 1.0, false), (reach + 30.0, false)] {
            // At a slant, so that it passes through the upright box.
            for way in [vec3(1.0, 0.0, 0.0), vec3(1.0, 2.0, 0.0), vec3(-1.0, 2.0, 0.0)] {
                let way = Dir2::new((pose.rotation * way).xy()).unwrap();
                let ray = Ray2d::new(pose.transform_point(Vec3::Y * along).xy() - way * 200.0, way);
                let hit = rig.ask(move |hits, _| hits.cast_ray(ray, 400.0, HitFilter::default()));
                assert_eq!(hit.is_some(), hits, "{width} wide at {degrees}°, {along} along");
            }
        }
    }
}

#[test]
fn the_first_hit_of_a_ray_is_the_first_of_all_its_hits() {
    let mut rig = Rig::new();
    let mut rng = seeded(1);
    let mut entities = Vec::new();
    for _ in 0..40 {
        if entities.len() > 4 {
            rig.entity(entities.swap_remove(rng.usize(..5))).despawn();
        }
        entities.push(match rng.u8(..3) {
            0 => rig.spawn(square(10.0)),
            1 => rig.spawn(HitPoints::circle(5.0)),
            _ => rig.spawn((HitBody, children![square(10.0), HitPoints::circle(5.0)])),
        });
        rig.step();
        let (first, all) = rig.ask(|hits, _| {
            let (ray, any) = (Ray2d::new(Vec2::X * -20.0, Dir2::X), HitFilter::default);
            (hits.cast_ray(ray, 100.0, any()), hits.cast_ray_all(ray, 100.0, any()))
        });
        assert_eq!((first, all.len()), (Some(all[0]), entities.len()));
    }
}

#[test]
fn nothing_fits_in_a_wall_that_is_asked_about_whatever_the_filters_are() {
    const WALLS: u32 = 0b10;
    for (own, is_body) in [HitLayers::default(), HitLayers::new(1, 0b100)]
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        let mut rig = Rig::new();
        rig.spawn((square(20.0), HitLayers::new(WALLS, HitLayers::NONE), at(100.0, 0.0)));
        let sword = (square(10.0), HitLayers::new(0b1000, 0b100), at(50.0, 0.0));
        let hero = rig.spawn((square(10.0), own, children![sword]));
        if is_body {
            rig.set(hero, HitBody);
        }
        rig.step();
        let fits = move |hits: HitQuery, _: Collisions| {
            [100.0, 50.0].map(|x| hits.fits(hero, at(x, 0.0), HitFilter::in_layers(WALLS | 0b100)))
        };
        assert_eq!(rig.ask(fits), [false, true]);
    }
}

#[test]
fn a_point_on_a_seam_of_a_body_is_in_it() {
    let mut rig = Rig::new();
    let body = rig
        .spawn((HitBody, children![(square(10.0), at(-5.0, 0.0)), (square(10.0), at(5.0, 0.0))]));
    rig.step();
    let found = rig.ask(|hits, _| hits.at_point(Vec2::ZERO, all()));
    assert!(matches!(found[..], [only] if only.entity == body), "{found:?}");
}
