//! A drag that is cut short leaves the body free and still.

use bevy::{
    ecs::entity_disabling::Disabled,
    picking::pointer::{PointerAction, PointerLocation},
    prelude::*,
    window::WindowFocused,
};
use bevy_drag_inertia::prelude::*;

use crate::{logs, table::*};

fn mid_drag() -> (Table, Entity) {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE);
    table.drag(vec2(10.0, 0.0), 6);
    (table, body)
}

#[track_caller]
fn assert_cancels(interrupt: impl FnOnce(&mut Table, Entity)) {
    let (mut table, body) = mid_drag();
    interrupt(&mut table, body);
    table.step();
    assert!(!table.is_held(body));
    table.drag(vec2(10.0, 0.0), 3);
    table.release();
    let release = table.only_release();
    assert!(release.cancelled && release.velocity == Vec2::ZERO);
    assert!(table.get::<Inertia>(body).is_at_rest());
    assert_near(table.get::<Transform>(body).translation.xy(), vec2(60.0, 0.0));
}

fn send_focus_loss(table: &mut Table, window: Entity) {
    let focused = false;
    let world = table.app.world_mut();
    world.write_message(WindowFocused { window, focused });
}

#[test]
fn losing_focus() {
    assert_cancels(|table, _| table.edit::<Window>(table.window).focused = false);
    assert_cancels(|table, _| send_focus_loss(table, table.window));
    assert_cancels(|table, _| {
        send_focus_loss(table, table.window);
        table.send(MOUSE, RELEASE);
    });
}

#[test]
fn another_windows_focus_or_never_having_it_cancels_nothing() {
    let mut table = Table::new();
    table.edit::<Window>(table.window).focused = false;
    let other = table.spawn(Window::default());
    let body = table.card(());
    table.press(CENTRE);
    send_focus_loss(&mut table, other);
    table.drag(vec2(10.0, 0.0), 3);
    assert_near(table.position(body), vec2(30.0, 0.0));
}

#[test]
fn a_cancelled_touch() {
    let mut table = Table::new();
    let body = table.card(());
    let finger = table.send_touch(1, CENTRE);
    for _ in 0..6 {
        table.send_move_by(finger, vec2(10.0, 0.0));
        table.step();
    }
    table.send(finger, PointerAction::Cancel);
    table.steps(10);
    assert!(table.only_release().cancelled && !table.is_held(body));
    assert_near(table.position(body), vec2(60.0, 0.0));
}

#[test]
fn losing_the_pointer_the_window_or_the_camera() {
    assert_cancels(|table, _| table.entity(table.mouse).despawn());
    assert_cancels(|table, _| table.edit::<PointerLocation>(table.mouse).location = None);
    assert_cancels(|table, _| table.entity(table.window).despawn());
    assert_cancels(|table, _| table.entity(table.camera).despawn());
    logs::assert_one_warning(&["camera"]);
}

#[test]
fn removing_draggable_or_held_or_disabling_the_body() {
    assert_cancels(|table, body| _ = table.entity(body).remove::<Draggable>());
    assert_cancels(|table, body| _ = table.entity(body).remove::<Held>());
    assert_cancels(|table, body| _ = table.entity(body).insert(Disabled));
}

#[test]
fn removing_the_transform() {
    let (mut table, body) = mid_drag();
    table.entity(body).remove::<Transform>();
    table.step();
    assert!(table.only_release().cancelled && !table.is_held(body));
}

#[test]
fn a_lost_release_is_made_good_by_the_next_press() {
    assert_cancels(|table, _| {
        table.send_move_to(MOUSE, Vec2::ONE);
        table.send(MOUSE, PRESS);
    });
}

#[test]
fn a_body_despawned_mid_drag_frees_the_pointer() {
    let (mut table, body) = mid_drag();
    table.entity(body).despawn();
    table.drag(vec2(10.0, 0.0), 1);
    table.release();
    assert_eq!(table.seen().releases, []);
    let next = table.card(());
    table.press(CENTRE);
    assert!(table.is_held(next));
}

#[test]
fn an_observer_may_despawn_a_body_that_is_still_owed_events() {
    let mut table = Table::new();
    let body = table.card(());
    let despawn = |on: On<Grabbed>, mut commands: Commands| commands.entity(on.entity).despawn();
    table.entity(body).observe(despawn);
    let finger = table.send_touch(1, CENTRE);
    table.send(finger, RELEASE);
    table.steps(2);
    assert_eq!((table.seen().grabs.len(), table.seen().releases.len()), (1, 0));
}

#[test]
fn input_is_not_replayed_after_the_app_suspends_dragging() {
    #[derive(Resource)]
    struct Suspended;

    let (mut table, body) = mid_drag();
    let running = not(resource_exists::<Suspended>);
    let app = table.app.insert_resource(Suspended);
    app.configure_sets(Update, DragInertiaSystems::Drag.run_if(running));
    table.release();
    table.press(CENTRE + vec2(60.0, 0.0));
    table.drag(vec2(10.0, 0.0), 3);
    table.app.world_mut().remove_resource::<Suspended>();
    table.steps(5);
    assert!(table.only_release().cancelled && !table.is_held(body));
    assert_near(table.position(body), vec2(60.0, 0.0));
}
