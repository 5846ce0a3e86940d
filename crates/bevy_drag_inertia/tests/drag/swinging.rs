//! A body pulled off its centre turns.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::table::*;

const SPOT: Vec2 = Vec2::new(0.0, 40.0);

/// Pulls a card by `SPOT` 60 units to the right, under a parent of this scale.
fn pulled(frames: u32, parent_scale: Vec3) -> (Table, Entity) {
    let mut table = Table::new();
    table.set_rate(f64::from(frames) * 10.0);
    let parent = table.spawn(Transform::from_scale(parent_scale));
    let body = table.card((ChildOf(parent), Draggable::default().with_swing(30.0)));
    table.press(CENTRE - SPOT);
    table.drag(vec2(60.0 / frames as f32, 0.0), frames);
    (table, body)
}

#[test]
fn the_origin_trails_the_spot_alike_at_any_frame_rate_and_in_a_mirror() {
    // The same friction law, in small plain steps.
    let mut arm = SPOT;
    for _ in 0..6000 {
        let angle = arm.perp_dot(Vec2::X * 0.01) / (arm.length_squared() + 30.0 * 30.0);
        arm = Vec2::from_angle(angle).rotate(arm);
    }
    for frames in [1, 6, 24] {
        for scale in [Vec3::ONE, vec3(-1.0, 1.0, 1.0)] {
            let (table, body) = pulled(frames, scale);
            assert_near(table.spot(body, SPOT), vec2(60.0, 40.0));
            assert_within(table.position(body), vec2(60.0, 40.0) - arm, 0.05);
        }
    }
}

#[test]
fn it_leaves_with_spin_and_the_spot_keeps_the_pointers_velocity() {
    let (mut table, body) = pulled(6, Vec3::ONE);
    table.release();
    let Released { velocity, spin, .. } = table.only_release();
    assert!(spin < -1.0, "pulled right by its top, it turns clockwise");
    let arm = table.spot(body, SPOT) - table.position(body);
    assert_within(velocity + arm.perp() * spin, vec2(600.0, 0.0), 1.0);
    let angle = table.angle(body);
    table.steps(3);
    assert!(table.angle(body) < angle - 0.05);
}

#[test]
fn holding_still_stops_the_swing_and_the_spin() {
    let (mut table, body) = pulled(6, Vec3::ONE);
    let pose = table.get::<Transform>(body);
    table.steps(10);
    table.release();
    table.steps(10);
    assert_eq!(table.get::<Transform>(body), pose);
}

#[test]
fn a_pull_through_the_origin_does_not_turn_the_body() {
    for radius in [0.0, 30.0] {
        let mut table = Table::new();
        let body = table.card(Draggable::default().with_swing(radius));
        table.press(CENTRE);
        table.drag(vec2(10.0, 7.0), 10);
        assert_near(table.position(body), vec2(100.0, -70.0));
        assert_eq!(table.angle(body), 0.0);
    }
}
