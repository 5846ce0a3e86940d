//! How a held body moves.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::table::*;

#[test]
fn a_turned_and_scaled_parent_gets_the_local_change_and_z_is_left_alone() {
    let mut table = Table::new();
    let turned = Transform::from_rotation(Quat::from_rotation_z(90f32.to_radians()));
    let parent = table.spawn(turned.with_scale(Vec3::splat(2.0)));
    let body = table.card((ChildOf(parent), Transform::from_xyz(0.0, 0.0, 7.0)));
    table.press(CENTRE);
    table.drag(vec2(20.0, 0.0), 1);
    let local = table.get::<Transform>(body).translation;
    assert_near(local.xy(), vec2(0.0, -10.0));
    assert_eq!(local.z, 7.0);
}

#[test]
fn the_spot_follows_under_mirrored_sheared_and_flat_ancestors() {
    for scale in [vec3(-1.0, 1.0, 1.0), vec3(3.0, -0.5, 1.0), vec3(2.0, 2.0, 0.0)] {
        let mut table = Table::new();
        let root = table.spawn(at(15.0, -5.0).with_scale(scale));
        let turned = Transform::from_rotation(Quat::from_rotation_z(0.7));
        let parent = table.spawn((ChildOf(root), turned));
        let body = table.card(ChildOf(parent));
        let spot = vec2(30.0, -20.0);
        let start = table.spot(body, spot);
        table.press(CENTRE + start * vec2(1.0, -1.0));
        table.drag(vec2(6.0, -3.0), 10);
        assert_near(table.spot(body, spot), start + vec2(60.0, 30.0));
    }
}

#[test]
fn a_sliding_or_replaced_parent_does_not_pull_the_body_away() {
    let mut table = Table::new();
    let parent = table.spawn(Inertia::default());
    let body = table.card(ChildOf(parent));
    table.press(CENTRE);
    table.drag(vec2(20.0, 0.0), 1);
    *table.edit(parent) = Inertia::new(Vec2::Y * 500.0);
    table.steps(5);
    assert_near(table.position(body), vec2(20.0, 0.0));
    table.entity(body).remove::<ChildOf>();
    table.step();
    assert_near(table.position(body), vec2(20.0, 0.0));
}

#[test]
fn a_click_within_the_threshold_moves_nothing() {
    let mut table = Table::new();
    let body = table.card(Draggable::default().with_threshold(10.0));
    table.press(CENTRE);
    table.drag(vec2(9.0, 0.0), 1);
    table.release();
    table.steps(5);
    assert_eq!(table.position(body), Vec2::ZERO);
    assert!(!table.only_release().dragged);
    assert_eq!(table.seen().rests, []);
}

#[test]
fn past_the_threshold_in_pixels_the_body_catches_up_and_can_come_back() {
    let mut table = Table::new();
    *table.edit(table.camera) = orthographic(WINDOW_SIZE, 0.1, 1.0);
    let body = table.card(Draggable::default().with_threshold(10.0));
    table.press(CENTRE);
    table.drag(vec2(11.0, 0.0), 1);
    assert_near(table.position(body), vec2(1.1, 0.0));
    table.drag(vec2(-10.0, 0.0), 1);
    assert_near(table.position(body), vec2(0.1, 0.0));
    table.release();
    assert!(table.only_release().dragged);
}

#[test]
fn an_axis_lock_holds_for_the_drag_and_the_throw() {
    for (axis, direction) in [(DragAxis::X, Vec2::X), (DragAxis::Y, Vec2::Y)] {
        let mut table = Table::new();
        let parent = table.spawn(Transform::from_rotation(Quat::from_rotation_z(0.5)));
        let body = table.card((ChildOf(parent), Draggable::default().with_axis(axis)));
        table.press(CENTRE);
        table.drag(vec2(10.0, -10.0), 6);
        assert_near(table.position(body), direction * 60.0);
        table.release();
        assert_within(table.only_release().velocity, direction * 600.0, 1.0);
    }
}

#[test]
fn turning_or_scaling_a_held_body_pivots_it_about_the_spot() {
    for draggable in [Draggable::default(), Draggable::default().with_swing(30.0)] {
        let mut table = Table::new();
        let body = table.card(draggable);
        table.press(CENTRE + vec2(40.0, 0.0));
        table.drag(vec2(20.0, 0.0), 1);
        table.edit::<Transform>(body).rotate_z(1.0);
        table.edit::<Transform>(body).scale = Vec3::splat(1.5);
        table.steps(20);
        assert!((table.angle(body) - 1.0).abs() < 1e-4);
        assert_near(table.spot(body, vec2(40.0, 0.0)), vec2(60.0, 0.0));
        table.release();
        assert!(table.get::<Inertia>(body).is_at_rest());
    }
}

#[test]
fn a_spin_written_while_held_turns_the_body_about_the_spot() {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE + vec2(40.0, 0.0));
    table.edit::<Inertia>(body).spin = 2.0;
    table.drag(vec2(1.0, 0.0), 30);
    let left = (-1f32).exp();
    assert!((table.angle(body) - (1.0 - left)).abs() < 1e-3);
    assert_near(table.spot(body, vec2(40.0, 0.0)), vec2(70.0, 0.0));
    table.release();
    assert!((table.only_release().spin - 2.0 * left).abs() < 0.03);
}

#[test]
fn dragging_goes_on_while_virtual_time_is_paused() {
    let mut table = Table::new();
    let body = table.card(());
    table.clock().pause();
    table.press(CENTRE);
    table.drag(vec2(10.0, 0.0), 6);
    table.release();
    table.steps(10);
    assert_near(table.position(body), vec2(60.0, 0.0));
    assert_within(table.get::<Inertia>(body).velocity, vec2(600.0, 0.0), 1.0);
}
