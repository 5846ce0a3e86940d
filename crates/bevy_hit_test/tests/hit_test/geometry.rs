use bevy::prelude::*;
use bevy_hit_test::Corner;
use bevy_hit_test::prelude::*;

use crate::rig::*;
use crate::test_seeds::seeded;

/// The contact seen from `a`, which must be the same in every schedule.
fn contact(a: impl Bundle + Clone, b: impl Bundle + Clone) -> Option<Contact> {
    let contacts = Rig::in_each_schedule().map(|mut rig| {
        let (a, b) = (rig.spawn(a.clone()), rig.spawn(b.clone()));
        rig.step().contact(a, b).map(|contact| {
            let mut anonymous = contact;
            (anonymous.shape, anonymous.other_shape) = (Entity::PLACEHOLDER, Entity::PLACEHOLDER);
            anonymous
        })
    });
    assert_eq!(contacts, [contacts[0]; 3]);
    contacts[0]
}

#[test]
fn slanted_bars_miss_though_their_boxes_overlap() {
    let bar = OrientedRect::new(100.0, 10.0);
    let poses = [turned(0.0, 0.0, 45.0), turned(15.0, -15.0, 45.0)];
    let [a, b] = poses.map(|pose| bar.world_quad(&pose.into()).bounds());
    assert!(a.overlaps(b));
    assert_eq!(contact((bar, poses[0]), (bar, poses[1])), None);
}

#[test]
fn the_corners_inside_are_named() {
    let hit = contact(square(100.0), (square(20.0), at(55.0, 55.0))).unwrap();
    assert!(hit.other_part.corners().iter().map(Corner::number).eq([1]));
    assert!(hit.part.corners().iter().map(Corner::number).eq([3]));
    assert!(hit.point.abs_diff_eq(Vec2::splat(47.5), 1e-3));
}

#[test]
fn crossed_bars_hit_with_no_corner_inside() {
    let hit = contact(OrientedRect::new(100.0, 10.0), OrientedRect::new(10.0, 100.0)).unwrap();
    assert!(hit.part.corners().is_empty() && hit.other_part.corners().is_empty());
    assert!(hit.point.abs_diff_eq(Vec2::ZERO, 1e-3));
}

#[test]
fn coinciding_and_nested_shapes_have_a_unit_normal() {
    let circle = HitPoints::circle(5.0);
    for (hit, depth) in [
        (contact(square(10.0), square(10.0)), 10.0),
        (contact(square(100.0), square(10.0)), 55.0),
        (contact(circle.clone(), circle.clone()), 10.0),
        (contact(square(10.0), circle.clone()), 10.0),
        (contact((circle.clone(), scaled(3.0, 1.0)), circle), 10.0),
    ] {
        assert!(hit.unwrap().normal.is_normalized());
        assert_near(hit.unwrap().depth, depth);
    }
}

#[test]
fn the_normal_points_toward_the_other() {
    let (left, right) = ((square(10.0), at(0.0, 0.0)), (square(10.0), at(8.0, 0.0)));
    let (forth, back) = (contact(left, right).unwrap(), contact(right, left).unwrap());
    assert_eq!((forth.normal, forth.depth, forth.time_of_impact), (Vec2::X, 2.0, 1.0));
    assert_eq!((back.normal, back.depth), (Vec2::NEG_X, 2.0));
    assert!(forth.point.abs_diff_eq(Vec2::new(4.0, 0.0), 1e-3));
}

#[test]
fn flush_tiles_stay_silent() {
    for degrees in [0.0, 90.0] {
        let mut rig = Rig::new();
        rig.spawn(square(32.0));
        rig.spawn((square(32.0), turned(32.0, 0.0, degrees)));
        assert!((0..100).all(|_| rig.step().counts() == [0; 3]));
    }
}

/// The map's origin is far off, so the tiles' coordinates are small differences of large numbers.
#[test]
fn a_flush_map_stays_silent_at_any_rotation() {
    let mut rng = seeded(1);
    for mut rig in Rig::in_each_schedule() {
        for corner in [Vec2::ZERO, Vec2::splat(9600.0)] {
            let map = rig.spawn(Transform::default());
            for cell in
                (0..100_u8).map(|i| corner + Vec2::new((i % 10).into(), (i / 10).into()) * 32.0)
            {
                let chunk = rig.spawn((at(cell.x, 0.0), ChildOf(map)));
                rig.spawn((
                    square(32.0),
                    turned(0.0, cell.y, 90.0 * f32::from(rng.u8(..4))),
                    ChildOf(chunk),
                ));
            }
            for _ in 0..300 {
                let turn = turned(0.0, 0.0, rng.f32() * 360.0)
                    .with_scale(Vec3::splat(0.1 + rng.f32() * 3.0));
                rig.set(map, turn.with_translation(-(turn * (corner + 100.0).extend(0.0))));
                assert_eq!(rig.step().counts(), [0; 3], "{turn:?}");
            }
            rig.entity(map).despawn();
        }
    }
}

fn l_block() -> HitPoints {
    let fractions = [(0.25, 1.0 / 6.0), (0.25, 0.5), (0.25, 5.0 / 6.0), (0.75, 5.0 / 6.0)];
    HitPoints::from_fractions(Vec2::new(64.0, 96.0), fractions.map(Vec2::from), 16.0)
}

#[test]
fn fractions_are_read_off_the_picture() {
    let expected = [(-16.0, 32.0), (-16.0, 0.0), (-16.0, -32.0), (16.0, -32.0)].map(Vec2::from);
    assert!(l_block().points.iter().map(|point| point.position).eq(expected));
}

#[test]
fn the_block_and_the_wave() {
    let fractions = [(0.5, 0.0), (0.0, 0.5), (1.0, 0.5)].map(Vec2::from);
    let wave = HitPoints::from_fractions(Vec2::new(120.0, 40.0), fractions, 0.0);
    let meet =
        |degrees, x| contact((l_block(), turned(0.0, 0.0, degrees)), (wave.clone(), at(x, -32.0)));

    let hit = meet(0.0, 90.0).unwrap();
    assert_eq!((hit.part.point(), hit.other_part.point()), (Some(3), Some(1)));
    assert_near(hit.depth, 2.0);
    assert_eq!(meet(180.0, 90.0).unwrap().part.point(), Some(0));
    assert_eq!(meet(-90.0, 90.0), None);
    assert_eq!(meet(0.0, 93.0), None);
}

#[test]
fn mirroring_keeps_the_size() {
    assert_eq!(
        contact((square(20.0), scaled(-1.0, 1.0)), (square(20.0), at(15.0, 0.0))).unwrap().depth,
        5.0
    );
}

#[track_caller]
fn assert_child_covers(
    parent: Transform,
    child: impl Bundle + Clone,
    inside: &[(f32, f32)],
    outside: &[(f32, f32)],
) {
    for mut rig in Rig::in_each_schedule() {
        let parent = rig.spawn(parent);
        rig.spawn((child.clone(), ChildOf(parent)));
        assert!(inside.iter().all(|&(x, y)| rig.covers(x, y)));
        assert!(!outside.iter().any(|&(x, y)| rig.covers(x, y)));
    }
}

#[test]
fn the_whole_affine_transform_applies() {
    assert_child_covers(
        scaled(-1.0, 1.0),
        (HitPoints::circle(5.0), at(20.0, 0.0)),
        &[(-20.0, 0.0)],
        &[(20.0, 0.0)],
    );
    assert_child_covers(
        scaled(2.0, 2.0),
        (square(4.0), at(10.0, 0.0)),
        &[(16.01, 0.0), (23.99, 0.0)],
        &[(16.0, 0.0), (24.0, 0.0)],
    );
    assert_child_covers(
        scaled(2.0, 1.0),
        (square(2.0), turned(0.0, 0.0, 45.0)),
        &[(2.7, 0.0)],
        &[(1.5, 0.8)],
    );
    assert_child_covers(
        at(0.0, 0.0),
        (HitPoints::circle(10.0), scaled(3.0, 1.0)),
        &[(29.0, 0.0)],
        &[(0.0, 11.0), (25.0, 6.0)],
    );
}

#[test]
fn z_is_ignored() {
    let flat = Transform::from_xyz(0.0, 0.0, 500.0).with_scale(Vec3::new(2.0, 2.0, 0.0));
    let other = (square(10.0), at(12.0, 0.0));
    assert_eq!(
        contact((square(10.0), flat), other).unwrap(),
        contact((square(10.0), scaled(2.0, 2.0)), other).unwrap()
    );
    assert_near(contact((HitPoints::circle(5.0), flat), other).unwrap().depth, 3.0);
}

#[test]
fn a_rectangle_turns_about_its_offset_centre() {
    let blade =
        OrientedRect::new(200.0, 20.0).with_offset(Vec2::X * 100.0).with_angle(90_f32.to_radians());
    assert_child_covers(
        at(0.0, 0.0),
        blade,
        &[(100.0, 99.0), (109.0, -99.0)],
        &[(0.0, 100.0), (50.0, 0.0)],
    );
}

#[test]
fn both_components_make_a_union() {
    let both = (square(10.0), HitPoints::new([Vec2::X * 50.0], 5.0));
    assert_child_covers(at(0.0, 0.0), both.clone(), &[(4.0, 4.0), (54.0, 0.0)], &[(25.0, 0.0)]);
    let hit = contact(both, (OrientedRect::new(44.0, 2.0), at(26.0, 0.0))).unwrap();
    assert_eq!((hit.part.point(), hit.depth), (Some(0), 3.0));
}

#[test]
fn one_scene_at_the_origin_and_a_million_units_away() {
    let pairs = [0.0, 1e6].map(|far| {
        let mut rig = Rig::new();
        let entities = [
            rig.spawn((square(32.0), at(far, far))),
            rig.spawn((square(32.0), turned(far + 32.0, far, 90.0))),
            rig.spawn((square(32.0), at(far - 31.0, far))),
            rig.spawn((HitPoints::circle(8.0), at(far + 32.0, far + 22.0))),
            rig.spawn((OrientedRect::new(60.0, 4.0), turned(far, far - 35.0, 45.0))),
        ];
        let frame = rig.step();
        let index = |entity| entities.iter().position(|&known| known == entity).unwrap();
        let mut pairs: Vec<_> = frame
            .hits
            .iter()
            .map(|hit| {
                let (a, b) = (index(hit.entity), index(hit.other));
                (a.min(b), a.max(b), (hit.contact.depth * 10.0).round() as u32)
            })
            .collect();
        pairs.sort_unstable();
        pairs
    });
    assert_eq!(pairs[0], [(0, 2, 10), (1, 3, 20), (1, 4, 36)]);
    assert_eq!(pairs[0], pairs[1]);
}
