//! `HitBounce`. The geometry crate holds a long flight against mirrors.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::kinds::every_kind;
use crate::movers::*;
use crate::rig::*;

fn ball() -> impl Bundle {
    (HitPoints::circle(5.0), HitMover::new(WALLS), HitBounce::default())
}

/// Runs a step. The velocity is in units a step.
fn fly(rig: &mut Rig, ball: Entity, velocity: &mut Vec2) -> Frame {
    let (frame, seconds) = (go(rig, ball, velocity.x, velocity.y), FIXED_STEP.as_secs_f32());
    *velocity = touching(rig, ball).clip_velocity(*velocity / seconds) * seconds;
    frame
}

#[test]
fn the_rest_of_the_move_is_mirrored_and_its_path_counts() {
    for (keeps, mut rig) in [1.0, 0.5, 1.0].into_iter().zip(Rig::in_each_schedule()) {
        let barrier = rig.spawn((wall(10.0, 100.0), at(15.0, 0.0)));
        let coin = rig.spawn((HitPoints::circle(1.0), at(8.0, 0.0)));
        let (ball, mut velocity) = (rig.spawn(ball()), vec2(20.0, 0.0));
        rig.set(ball, HitBounce::keeping(keeps));
        rig.step();
        let frame = fly(&mut rig, ball, &mut velocity);
        assert!(
            drawn(&rig, ball).abs_diff_eq(Vec2::X * (5.0 - 15.0 * keeps), 1e-3),
            "{}",
            drawn(&rig, ball)
        );
        assert_eq!(velocity, vec2(-20.0 * keeps, 0.0));
        assert!(frame.contact(ball, coin).is_some());
        assert_eq!(touching(&rig, ball).wall().unwrap().entity, barrier);
    }
}

#[test]
fn a_flipper_throws_the_ball_from_every_place() {
    for (degrees, place) in
        [10.0, 20.0].into_iter().flat_map(|it| (0..20_u8).map(move |place| (it, place)))
    {
        let mut rig = Rig::new();
        let shape = HitCapsule::between(Vec2::ZERO, Vec2::X * 100.0, 4.0);
        let flipper =
            rig.spawn((shape, HitLayers::new(WALLS, HitLayers::ALL), turned(0.0, 0.0, -20.0)));
        let start = Rot2::degrees(-20.0) * vec2(15.0 + 4.0 * f32::from(place), 11.0);
        let (ball, mut velocity) = (rig.spawn((ball(), at(start.x, start.y))), vec2(0.0, -1.0));
        rig.step();
        for step in 1..=3_u8 {
            let angle = degrees * f32::from(step) - 20.0;
            rig.set(flipper, turned(0.0, 0.0, angle));
            assert_eq!(fly(&mut rig, ball, &mut velocity).counts(), [0; 3]);
            let on_flipper = Rot2::degrees(-angle) * drawn(&rig, ball);
            assert!(
                on_flipper.y > 8.99 || on_flipper.x > 100.0,
                "{degrees}, {place}: {on_flipper}"
            );
        }
        let pace = start.length() * degrees.to_radians();
        assert!(
            (1.2..2.6).contains(&(velocity.length() / pace)) && velocity.y > 0.0,
            "{degrees}, {place}: {velocity}"
        );
    }
}

#[test]
fn one_that_loses_speed_comes_to_rest_and_rides_its_floor() {
    for keeps in [0.0, 0.5, 0.9] {
        let mut rig = Rig::new();
        let floor = rig.spawn((wall(100.0, 10.0), at(0.0, -40.0)));
        let (ball, mut velocity) = (rig.spawn(ball()), Vec2::ZERO);
        rig.set(ball, (HitMover::new(WALLS).with_up(Dir2::Y), HitBounce::keeping(keeps)));
        for step in 0..410 {
            velocity.y -= 0.25;
            shift(&mut rig, floor, if step < 400 { 0.0 } else { 1.0 }, 0.0);
            fly(&mut rig, ball, &mut velocity);
        }
        assert_drawn_at(&rig, ball, 10.0, -30.0);
        assert_eq!(velocity, Vec2::ZERO);
    }
}

#[test]
fn a_seam_turns_no_square_ball_back() {
    let mut rig = Rig::new();
    (-3..9_i8).for_each(|x| _ = rig.spawn((wall(16.0, 16.0), at(f32::from(x) * 16.0 + 8.0, -8.0))));
    let ball = rig.spawn((square(8.0), HitMover::new(WALLS), HitBounce::default()));
    for nudge in [-1e-3, -1e-4, -1e-5, 0.0, 1e-5, 1e-4] {
        rig.set(ball, at(4.0 + nudge, 12.0));
        rig.entity(ball).get_mut::<HitMover>().unwrap().teleport();
        rig.step();
        let mut velocity = vec2(16.0, -16.0);
        fly(&mut rig, ball, &mut velocity);
        assert_eq!(velocity, Vec2::splat(16.0));
    }
}

#[test]
fn every_kind_keeps_its_speed_among_every_kind_on_a_moving_ship() {
    let kinds = every_kind();
    for (own, shape) in kinds.iter().enumerate() {
        let mut rig = Rig::new();
        let ship = rig.spawn((HitSpace(2), at(0.0, 0.0)));
        let walls = (HitLayers::new(WALLS, 1), ChildOf(ship));
        let hull = [(-90.0, -70.0), (90.0, -70.0), (90.0, 70.0), (-90.0, 70.0), (-90.0, -70.0)];
        rig.spawn((HitPolyline::new(hull.map(Vec2::from)), walls.clone()));
        for (index, kind) in (0_u8..).zip(&kinds) {
            let place = turned(
                f32::from(index % 4) * 54.0 - 81.0,
                f32::from(index / 4) * 56.0 - 56.0,
                f32::from(index) * 17.0,
            );
            rig.spawn_shaped(kind, (walls.clone(), place));
        }
        let ball =
            rig.spawn_shaped(shape, (HitMover::new(WALLS), HitBounce::default(), ChildOf(ship)));
        let (mut velocity, mut bounces) = (vec2(24.0, 7.0), 0);
        rig.step();
        for step in 0..150 {
            shift(&mut rig, ship, 2.0, 1.0);
            assert_eq!(fly(&mut rig, ball, &mut velocity).counts(), [0; 3], "{own} in step {step}");
            bounces += touching(&rig, ball).iter().count();
            assert!((drawn(&rig, ball) - drawn(&rig, ship)).abs().cmplt(vec2(90.0, 70.0)).all());
        }
        assert!(
            (velocity.length() - 25.0).abs() < 0.025 && bounces > 30,
            "{own}: {velocity}, {bounces}"
        );
    }
}
