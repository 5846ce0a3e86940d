//! Two fingers.

use std::f32::consts::FRAC_PI_2;

use bevy::{picking::pointer::PointerId, prelude::*};
use bevy_drag_inertia::prelude::*;

use crate::table::*;

/// Lands two fingers, and moves them on through each of `ends` and its opposite.
fn pinch(table: &mut Table, ends: impl IntoIterator<Item = Vec2>) -> [PointerId; 2] {
    let fingers = [(1, -40.0), (2, 40.0)].map(|(id, x)| table.send_touch(id, CENTRE + Vec2::X * x));
    table.step();
    for end in ends {
        table.send_move_to(fingers[0], CENTRE - end.with_y(-end.y));
        table.send_move_to(fingers[1], CENTRE + end.with_y(-end.y));
        table.step();
    }
    fingers
}

fn angle_and_scale(settings: DragPinch, ends: &[Vec2]) -> Vec2 {
    let mut table = Table::new();
    let body = table.card(settings);
    pinch(&mut table, ends.iter().copied());
    assert_near(table.position(body), Vec2::ZERO);
    vec2(table.angle(body), table.get::<Transform>(body).scale.x)
}

#[test]
fn turning_and_scaling_are_each_optional_and_limited() {
    let (free, up) = (DragPinch::default(), [vec2(0.0, 60.0)]);
    let limited = free.with_angle_limits(-0.5, 0.5).with_scale_limits(0.8, 1.2);
    assert_near(angle_and_scale(free.without_scaling(), &up), vec2(FRAC_PI_2, 1.0));
    assert_near(angle_and_scale(free.without_turning(), &up), vec2(0.0, 1.5));
    assert_near(angle_and_scale(limited, &up), vec2(0.5, 1.2));
    assert_near(angle_and_scale(limited, &[up[0], vec2(40.0, 0.0)]), vec2(0.0, 1.0));
}

#[test]
fn fingers_that_meet_do_no_harm() {
    let ends = [Vec2::ZERO, vec2(0.5, 0.5), vec2(80.0, 0.0)];
    assert_near(angle_and_scale(DragPinch::default(), &ends), vec2(0.0, 2.0));
}

#[test]
fn without_the_component_a_second_finger_is_ignored() {
    let mut table = Table::new();
    let body = table.card(());
    pinch(&mut table, [vec2(0.0, 60.0)]);
    assert_eq!(table.angle(body), 0.0);
    assert_near(table.position(body), vec2(40.0, -60.0));
}

#[test]
fn a_twist_leaves_with_its_spin_even_if_the_fingers_lift_a_frame_apart() {
    for frames_apart in [0, 1] {
        let mut table = Table::new();
        let body = table.card(DragPinch::default());
        let circle = (1..=20_u8).map(|step| Vec2::from_angle(f32::from(step) * 0.05) * 40.0);
        let [first, second] = pinch(&mut table, circle);
        table.send(first, RELEASE);
        table.steps(frames_apart);
        table.send(second, RELEASE);
        table.step();
        let Released { spin, velocity, .. } = table.only_release();
        assert!((spin - 3.0).abs() < 0.5 && velocity.length() < 1.0, "{spin}, {velocity}");
        table.steps(60);
        assert!(table.angle(body) > 2.0);
    }
}
