//! What a mover hits on its way, and which long moves are teleports.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hit_test::prelude::*;

use crate::backup::Backup;
use crate::movers::*;
use crate::rig::*;

#[test]
fn a_dash_hits_a_thin_trigger_once() {
    for (start, on_child) in (0..20_u8).map(|it| (f32::from(it) * 2.0, it % 2 == 0)) {
        for mut rig in Rig::in_each_schedule() {
            rig.spawn((OrientedRect::new(2.0, 50.0), at(100.5, 0.0)));
            let mover = rig.spawn((walker(), at(start, 0.0)));
            if on_child {
                rig.set(mover, HitLayers::new(0, 0));
                rig.spawn((square(8.0), ChildOf(mover)));
            }
            rig.step();
            let counts: Vec<_> = (0..6).map(|_| go(&mut rig, mover, 40.0, 0.0).counts()).collect();
            assert_eq!([0, 2].map(|kind| counts.iter().map(|it| it[kind]).sum::<usize>()), [1, 1]);
        }
    }
}

#[test]
fn it_hits_what_is_on_its_path_over_a_hill_and_never_the_hill() {
    for (is_swept, has_parent) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut rig = Rig::new();
        let world = rig.spawn(Transform::IDENTITY);
        let hill =
            [(-50.0, 0.0), (10.0, 0.0), (50.0, 39.0), (90.0, 0.0), (150.0, 0.0), (50.0, -50.0)];
        let layers = HitLayers::new(WALLS, HitLayers::ALL);
        rig.spawn((HitPolygon::new(hill.map(Vec2::from)), layers, ChildOf(world)));
        let coin = |y| (HitPoints::circle(1.0), HitLayers::new(1, 1), at(50.0, y), ChildOf(world));
        let [on_top, _buried] = [45.0, 6.0].map(|y| rig.spawn(coin(y)));
        let mover = rig.spawn((walker(), at(0.0, 6.0), ChildOf(world)));
        if is_swept {
            rig.set(mover, Swept::default());
        }
        rig.step();
        shift(&mut rig, world, if has_parent { -300.0 } else { 0.0 }, 0.0);
        let starts = go(&mut rig, mover, 100.0, -0.5).starts;
        assert!(
            matches!(&starts[..], [start] if start.between(mover, on_top).is_some()),
            "{starts:?}"
        );
        assert!((starts[0].contact.time_of_impact - 0.43).abs() < 0.01);
    }
}

#[test]
fn a_pair_that_overlaps_at_the_end_has_the_contact_of_the_end() {
    let mut rig = Rig::new();
    let (zone, mover) = (rig.spawn((square(20.0), at(50.0, 0.0))), rig.spawn(walker()));
    rig.step();
    let contact = go(&mut rig, mover, 37.0, 0.0).contact(mover, zone).unwrap();
    assert_eq!((contact.time_of_impact, contact.depth), (1.0, 3.0));
}

#[test]
fn a_teleport_or_a_flip_hits_nothing_between() {
    let mut rig = Rig::new();
    rig.spawn((square(2.0), at(0.0, 20.0)));
    rig.spawn((square(2.0), at(100.0, 0.0)));
    let mover = rig.spawn(walker());
    rig.spawn((
        OrientedRect::new(30.0, 2.0).with_offset(Vec2::X * 8.0),
        at(12.0, 20.0),
        ChildOf(mover),
    ));
    rig.step();
    rig.set(mover, scaled(-1.0, 1.0));
    assert_eq!(go(&mut rig, mover, 0.5, 0.0).counts(), [0; 3]);
    rig.entity(mover).get_mut::<HitMover>().unwrap().teleport();
    assert_eq!(go(&mut rig, mover, 200.0, 0.0).counts(), [0; 3]);
}

#[test]
fn two_dashes_that_cross_hit_only_if_they_are_there_at_once() {
    for (start, hits) in [(-50.0, 1), (-10.0, 0)] {
        let mut rig = Rig::new();
        let [a, b] = [at(-50.0, 0.0), at(0.0, start)].map(|it| rig.spawn((walker(), it)));
        rig.step();
        shift(&mut rig, a, 100.0, 0.0);
        assert_eq!(go(&mut rig, b, 0.0, 100.0).starts.len(), hits);
    }
}

#[test]
fn a_swept_bullet_hits_a_dash_and_whatever_keeps_a_fast_pace() {
    // The first move of a shape that is no mover may be a teleport.
    for (is_mover, run_up, hits) in [(true, 0, 1), (false, 0, 0), (false, 1, 1), (false, 3, 1)] {
        for mut rig in Rig::in_each_schedule() {
            let bullet = rig.spawn((HitPoints::circle(1.0), Swept::default(), at(-100.0, 0.0)));
            let runner = rig.spawn((HitPoints::circle(8.0), at(0.0, -12.0 - 24.0 * run_up as f32)));
            if is_mover {
                rig.set(runner, HitMover::new(WALLS));
            }
            rig.step();
            (0..run_up).for_each(|_| _ = go(&mut rig, runner, 0.0, 24.0));
            shift(&mut rig, bullet, 200.0, 0.0);
            assert_eq!(go(&mut rig, runner, 0.0, 24.0).starts.len(), hits);
        }
    }
}

fn lift_with_rider(rig: &mut Rig) -> [Entity; 2] {
    let both = [rig.spawn((wall(32.0, 8.0), at(0.0, -4.0))), rig.spawn((walker(), at(0.0, 6.0)))];
    rig.step();
    both
}

#[test]
fn a_lift_keeps_its_rider_through_a_long_frame() {
    for way in [Vec2::Y, Vec2::X, Vec2::NEG_Y] {
        let (mut rig, mut place) = (Rig::new(), Vec2::Y * 6.0);
        let [lift, rider] = lift_with_rider(&mut rig);
        for milliseconds in [16, 16, 250, 16, 4, 4, 250, 250] {
            rig.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                milliseconds,
            )));
            let step = way * 0.15 * milliseconds as f32;
            shift(&mut rig, lift, step.x, step.y);
            go(&mut rig, rider, 0.0, -0.44);
            place += step;
            assert_drawn_at(&rig, rider, place.x, place.y);
        }
    }
}

#[test]
fn a_platform_that_wraps_or_blinks_leaves_its_rider() {
    for (pace, rest) in [(2.5, 0), (20.0, 0), (0.0, 20)] {
        for mut rig in Rig::in_each_schedule() {
            let [lift, rider] = lift_with_rider(&mut rig);
            for _ in 0..2 {
                rig.set(rider, at(drawn(&rig, lift).x, 6.0));
                rig.entity(rider).get_mut::<HitMover>().unwrap().teleport();
                (0..=rest).for_each(|_| _ = rig.step());
                (0..3).for_each(|_| _ = go(&mut rig, lift, pace, 0.0));
                let before = drawn(&rig, lift).x;
                go(&mut rig, lift, -300.0, 0.0);
                assert_drawn_at(&rig, rider, before, 6.0);
            }
        }
    }
}

#[test]
fn a_snapshot_holds_the_pace() {
    let mut rig = Rig::new();
    let [lift, rider] = lift_with_rider(&mut rig);
    go(&mut rig, lift, 20.0, 0.0);
    let mut backup = Backup::take(rig.world(), &[lift, rider], &[]);
    for rest in [20, 300] {
        (0..rest).for_each(|_| _ = rig.step());
        backup.put_back(rig.world_mut(), &[lift, rider]);
        backup.snapshot.restore(rig.world_mut());
        go(&mut rig, lift, 60.0, 0.0);
        assert_drawn_at(&rig, rider, 80.0, 6.0);
    }
}
