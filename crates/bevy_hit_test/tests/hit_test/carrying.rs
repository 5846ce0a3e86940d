//! Sweeps follow what has moved, however it is described and whatever carries it.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_6};

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::rig::*;

fn dot() -> impl Bundle {
    (HitPoints::circle(1.0), Swept::default())
}

fn swept(rig: &mut Rig, entity: Entity) -> Mut<'_, Swept> {
    rig.world_mut().get_mut(entity).unwrap()
}

#[test]
fn a_restart_is_in_the_space_of_a_moving_parent() {
    for (to, hits) in [(100.0, 1), (10.0, 0)] {
        for mut rig in Rig::in_each_schedule() {
            let parent = rig.spawn(Transform::IDENTITY);
            rig.spawn((OrientedRect::new(2.0, 100.0), at(50.0, 0.0), ChildOf(parent)));
            let ball = rig.spawn((dot(), at(70.0, 0.0), ChildOf(parent)));
            rig.step();
            rig.set(parent, at(20.0, 0.0));
            rig.set(ball, at(to, 0.0));
            swept(&mut rig, ball).restart_from(at(40.0, 0.0));
            let starts = rig.step().starts;
            assert_eq!(starts.len(), hits, "to {to}");
            for Contact { time_of_impact, point, .. } in starts.iter().map(|start| start.contact) {
                assert_near(time_of_impact, 8.0 / 60.0);
                assert_near(point.x, 49.0 + 20.0 * time_of_impact);
            }
        }
    }
}

#[test]
fn a_restart_begins_where_the_parent_was() {
    for mut rig in Rig::in_each_schedule() {
        rig.spawn((OrientedRect::new(2.0, 100.0), at(50.0, 0.0)));
        let parent = rig.spawn(Transform::IDENTITY);
        let ball = rig.spawn((dot(), ChildOf(parent)));
        rig.step();
        rig.set(parent, at(20.0, 0.0));
        rig.set(ball, at(40.0, 0.0));
        swept(&mut rig, ball).restart_from(at(40.0, 0.0));
        assert_near(rig.step().starts[0].contact.time_of_impact, 0.4);
    }
}

#[test]
fn nested_restarts_add_up_in_either_spawn_order() {
    for inner_first in [false, true] {
        let mut rig = Rig::new();
        rig.spawn((OrientedRect::new(2.0, 100.0), at(-48.0, 0.0)));
        let [a, b] = [(); 2].map(|()| rig.spawn(Swept::default()));
        let [inner, outer] = if inner_first { [a, b] } else { [b, a] };
        rig.set(inner, (HitPoints::circle(1.0), ChildOf(outer)));
        rig.step();
        swept(&mut rig, outer).restart_from(at(-60.0, 0.0));
        swept(&mut rig, inner).restart_from(at(-40.0, 0.0));
        assert_near(rig.step().starts[0].contact.time_of_impact, 0.5);
    }
}

#[test]
fn rewriting_a_transform_with_its_own_value_is_no_move() {
    for mut rig in Rig::in_each_schedule() {
        rig.spawn((HitPoints::circle(2.0), at(70.7, 70.7)));
        let parent = rig.spawn(Transform::IDENTITY);
        let child = rig.spawn((dot(), at(100.0, 0.0), ChildOf(parent)));
        rig.step();
        rig.set(parent, turned(0.0, 0.0, 90.0));
        rig.set(child, (at(100.0, 0.0), ChildOf(parent)));
        assert_eq!(rig.step().counts(), [1, 1, 0]);
    }
}

#[test]
fn a_shape_is_swept_in_the_step_in_which_it_gains_swept() {
    for rect in [square(10.0), square(10.0).with_angle(1.0).with_offset(Vec2::Y)] {
        for mut rig in Rig::in_each_schedule() {
            rig.spawn((OrientedRect::new(2.0, 100.0), at(50.0, 0.0)));
            let mover = rig.spawn(rect);
            rig.step();
            rig.set(mover, (Swept::default(), at(100.0, 0.0)));
            assert_eq!(rig.step().counts(), [1, 1, 0]);
        }
    }
}

#[test]
fn a_new_rectangle_is_neither_a_turn_nor_a_move() {
    let sword = OrientedRect::new(200.0, 10.0);
    let cases = [
        (sword.with_angle(FRAC_PI_6), sword.with_angle(-FRAC_PI_6), at(80.0, 0.0)),
        (sword, OrientedRect::new(10.0, 200.0).with_angle(FRAC_PI_2), at(60.0, -60.0)),
        (OrientedRect::new(10.0, 200.0).with_angle(FRAC_PI_2), sword, at(60.0, 60.0)),
        (sword.with_offset(Vec2::Y * 30.0), sword.with_offset(Vec2::Y * -30.0), at(0.0, 0.0)),
    ];
    for (before, after, clear) in cases {
        for is_first_swept_shape in [false, true] {
            let mut rig = Rig::new();
            let holder = rig.spawn(before);
            let bystander = rig.spawn((HitPoints::circle(1.0), clear));
            if !is_first_swept_shape {
                rig.set(bystander, Swept::default());
            }
            (0..3).for_each(|_| _ = rig.step());
            rig.set(bystander, Swept::default());
            rig.set(holder, after);
            assert_eq!(rig.step().counts(), [0; 3], "{before:?} to {after:?}");
        }
    }
}

/// A wall of 16-unit tiles whose left side is at x = 9.
fn tiled_wall(rig: &mut Rig, parent: Entity) {
    for y in [-16.0, 0.0, 16.0] {
        rig.spawn((square(16.0), at(17.0, y), ChildOf(parent)));
    }
}

#[test]
fn things_that_are_carried_together_do_not_hit_each_other() {
    let rides: [fn(f32) -> Transform; 4] = [
        |step| at(-20.0 * step, 0.0),
        |step| at(-5.0 * step, 300.0 * step),
        |step| turned(-20.0 * step, 0.0, 100.0 * step),
        |step| at(-20.0 * step, 0.0).with_scale(vec3(1.0 - step % 2.0 * 2.0, 1.0, 1.0)),
    ];
    for (ride, walks) in rides.into_iter().flat_map(|ride| [(ride, false), (ride, true)]) {
        for mut rig in Rig::in_each_schedule() {
            let world = rig.spawn(Transform::IDENTITY);
            // The ship has a shape of its own behind the rider, and is itself carried.
            let ship = rig.spawn((square(4.0).with_offset(Vec2::X * -12.0), ChildOf(world)));
            tiled_wall(&mut rig, ship);
            let rider = rig.spawn((dot(), ChildOf(ship)));
            let sword = rig.spawn((dot(), at(0.0, 4.0), ChildOf(rider)));
            rig.step();
            for step in (1..8_u8).map(f32::from) {
                rig.set(ship, ride(step));
                if walks {
                    rig.set(world, at(-30.0 * step, 0.0));
                    rig.set(rider, at(0.0, step));
                    rig.set(sword, at(step / 4.0, 4.0));
                }
                assert_eq!(rig.step().counts(), [0; 3], "{:?}", ride(step));
            }
        }
    }
}

#[test]
fn a_rider_still_hits_what_is_carried_with_it() {
    // Also when it runs against the ride, and so stands still in the world.
    for ride in [at(500.0, 0.0), at(-40.0, 0.0), turned(-300.0, 70.0, 120.0)] {
        for mut rig in Rig::in_each_schedule() {
            let ship = rig.spawn(Transform::IDENTITY);
            tiled_wall(&mut rig, ship);
            let rider = rig.spawn((dot(), ChildOf(ship)));
            rig.step();
            rig.set(ship, ride);
            rig.set(rider, at(40.0, 0.0));
            let frame = rig.step();
            assert_eq!(frame.counts(), [1, 1, 0]);
            let contact = frame.hits[0].seen_from(rider).unwrap().contact;
            let turn = Quat::IDENTITY.slerp(ride.rotation, 0.2);
            assert_near(contact.time_of_impact, 0.2);
            assert_near(contact.normal.distance((turn * Vec3::X).xy()), 0.0);
            assert_near(
                contact.point.distance((ride.translation * 0.2 + turn * Vec3::X * 9.0).xy()),
                0.0,
            );
            assert_eq!(rig.step().counts(), [0, 0, 1]);
        }
    }
}

#[test]
fn what_appears_on_a_moving_carrier_is_not_run_over_by_it() {
    for mut rig in Rig::in_each_schedule() {
        let ship = rig.spawn((square(16.0).with_offset(Vec2::X * 17.0), at(0.0, 0.0)));
        let jumper = rig.spawn((dot(), at(0.0, 100.0), ChildOf(ship)));
        rig.step();
        rig.set(ship, at(-15.0, 0.0));
        rig.set(jumper, at(30.0, 4.0));
        swept(&mut rig, jumper).teleport();
        rig.spawn((dot(), at(30.0, -4.0), ChildOf(ship)));
        assert_eq!(rig.step().counts(), [0; 3]);
    }
}

#[test]
fn a_sweep_that_begins_inside_and_leaves_is_told_as_it_was_at_time_0() {
    let mut rig = Rig::new();
    rig.spawn(square(20.0));
    rig.spawn((HitPoints::circle(2.0), Swept::starting_at(at(0.0, 0.0)), at(50.0, 0.0)));
    let contact = rig.step().starts[0].contact;
    assert_eq!((contact.time_of_impact, contact.depth), (0.0, 12.0));
}
