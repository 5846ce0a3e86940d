//! Which pointer takes which body, and what the app is told.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::{backend::Card, compat::PressEvent, table::*};

#[test]
fn a_body_is_held_from_the_grab_to_the_release() {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE + vec2(60.0, 0.0));
    assert!(!table.is_held(body));
    table.release();

    table.press(CENTRE + vec2(10.0, 20.0));
    assert_eq!(table.get::<Held>(body).pointer, MOUSE);
    table.drag(vec2(10.0, 0.0), 3);
    table.release();
    assert!(!table.is_held(body));
    let [grab] = table.seen().grabs[..] else {
        panic!("expected one grab");
    };
    assert_eq!((grab.entity, grab.pointer), (body, MOUSE));
    assert_near(grab.point, vec2(10.0, -20.0));
    let release = table.only_release();
    assert_eq!((release.entity, release.cancelled), (body, false));
    assert_eq!(release.velocity, table.get::<Inertia>(body).velocity);
}

#[test]
fn only_the_chosen_button_grabs_and_releases() {
    use bevy::picking::pointer::PointerAction::{Press, Release};
    let mut table = Table::new();
    let body = table.card(Draggable::default().with_button(PointerButton::Secondary));
    table.press(CENTRE);
    assert!(!table.is_held(body));
    table.send(MOUSE, Press(PointerButton::Secondary));
    table.release();
    assert!(table.is_held(body));
    table.send(MOUSE, Release(PointerButton::Secondary));
    table.step();
    assert!(!table.is_held(body));
}

#[test]
fn a_child_drags_the_nearest_ancestor_that_takes_the_button() {
    let mut table = Table::new();
    let board = table.spawn(Draggable::default());
    let frame = table.spawn((Draggable::default(), ChildOf(board)));
    let other_button = Draggable::default().with_button(PointerButton::Middle);
    let mount = table.spawn((other_button, ChildOf(frame)));
    let picture = table.spawn((Card(Vec2::splat(50.0)), at(100.0, 0.0), ChildOf(mount)));
    table.press(CENTRE + vec2(100.0, 0.0));
    table.drag(vec2(20.0, 0.0), 1);
    assert_eq!(table.position(board), Vec2::ZERO);
    assert_near(table.position(frame), vec2(20.0, 0.0));
    assert_near(table.position(picture), vec2(120.0, 0.0));
}

#[test]
fn a_child_that_stops_the_press_keeps_it() {
    let mut table = Table::new();
    let body = table.card(());
    let button = table.spawn((Card(Vec2::splat(50.0)), at(100.0, 0.0), ChildOf(body)));
    let keep = |mut press: On<PressEvent>| press.propagate(false);
    table.entity(button).observe(keep);
    table.press(CENTRE + vec2(100.0, 0.0));
    assert!(!table.is_held(body));
}

#[test]
fn a_press_through_several_bodies_takes_only_the_front_one() {
    let mut table = Table::new();
    let see_through = Pickable { should_block_lower: false, is_hoverable: true };
    let bodies =
        [1.0, 4.0, 9.0, 2.0].map(|z| table.card((Transform::from_xyz(0.0, 0.0, z), see_through)));
    table.press(CENTRE);
    assert_eq!(bodies.map(|body| table.is_held(body)), [false, false, true, false]);
}

#[test]
fn fingers_drag_and_throw_their_own_bodies() {
    let mut table = Table::new();
    let (left, right) = (table.card(at(-200.0, 0.0)), table.card(at(200.0, 0.0)));
    let thumb = table.send_touch(1, CENTRE - vec2(200.0, 0.0));
    let index = table.send_touch(2, CENTRE + vec2(200.0, 0.0));
    table.step();
    for _ in 0..5 {
        table.send_move_by(thumb, vec2(0.0, 10.0));
        table.send_move_by(index, vec2(0.0, -20.0));
        table.step();
    }
    assert_near(table.position(left), vec2(-200.0, -50.0));
    assert_near(table.position(right), vec2(200.0, 100.0));
    table.send(index, RELEASE);
    table.step();
    assert!(table.is_held(left) && !table.is_held(right));
    assert_within(table.only_release().velocity, vec2(0.0, 1200.0), 1.0);
}

#[test]
fn a_held_child_stays_put_while_another_finger_drags_its_parent() {
    let mut table = Table::new();
    let parent = table.card(());
    let child = table.card((ChildOf(parent), at(200.0, 0.0)));
    let on_child = table.send_touch(1, CENTRE + vec2(200.0, 0.0));
    let on_parent = table.send_touch(2, CENTRE);
    table.step();
    table.send_move_by(on_child, vec2(10.0, 0.0));
    table.send_move_by(on_parent, vec2(0.0, 50.0));
    table.step();
    assert_near(table.position(parent), vec2(0.0, -50.0));
    assert_near(table.position(child), vec2(210.0, 0.0));
}

#[test]
fn a_second_pointer_on_a_held_body_does_nothing() {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE);
    let finger = table.send_touch(1, CENTRE + vec2(30.0, 30.0));
    table.step();
    table.send_move_by(finger, vec2(100.0, 0.0));
    table.drag(vec2(0.0, 10.0), 1);
    table.send(finger, RELEASE);
    table.step();
    assert_near(table.position(body), vec2(0.0, -10.0));
    assert_eq!(table.get::<Held>(body).pointer, MOUSE);
    assert_eq!((table.seen().grabs.len(), table.seen().releases.len()), (1, 0));
}

#[test]
fn a_press_catches_a_sliding_body_where_it_is() {
    let mut table = Table::new();
    let body = table.card(Inertia::new(Vec2::X * 300.0).with_spin(1.0));
    let caught_at = table.get::<Transform>(body);
    let finger = table.send_touch(1, CENTRE);
    table.steps(3);
    table.send(finger, RELEASE);
    table.steps(30);
    assert_eq!(table.get::<Transform>(body), caught_at);
    assert_eq!(table.seen().rests, [body]);
}

#[test]
fn a_whole_drag_within_one_frame_is_not_lost() {
    let mut table = Table::new();
    let body = table.card(());
    table.send_move_to(MOUSE, CENTRE);
    table.send(MOUSE, PRESS);
    table.send_move_by(MOUSE, vec2(20.0, 0.0));
    table.release();
    assert_near(table.position(body), vec2(20.0, 0.0));
    assert!(!table.is_held(body));
    assert_eq!(table.seen().grabs.len(), 1);
    assert_within(table.only_release().velocity, vec2(1200.0, 0.0), 1.0);
}

#[test]
fn a_release_and_a_new_press_within_one_frame_leave_the_body_held() {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE);
    table.drag(vec2(10.0, 0.0), 3);
    table.send(MOUSE, RELEASE);
    table.send(MOUSE, PRESS);
    table.steps(3);
    assert!(table.is_held(body) && table.get::<Inertia>(body).is_at_rest());
    assert_near(table.position(body), vec2(30.0, 0.0));
    assert_eq!((table.seen().grabs.len(), table.seen().releases.len()), (2, 1));
}

#[test]
fn a_clone_of_a_held_body_is_free() {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE);
    let clone = table.entity(body).clone_and_spawn();
    table.drag(vec2(20.0, 0.0), 1);
    assert!(table.is_held(body) && !table.is_held(clone));
    assert_eq!(table.position(clone), Vec2::ZERO);
}
