//! An egui panel takes presses, but not drags that began outside it.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::{backend::Panel, table::*};

/// A table with a panel over the right half of the window.
fn with_panel() -> Table {
    let mut table = Table::new();
    let panel = Panel(Rect::new(400.0, 0.0, 800.0, 600.0));
    table.entity(table.camera).insert(panel);
    table
}

const ON_PANEL: Vec2 = Vec2::new(420.0, 300.0);

#[test]
fn a_press_on_the_panel_grabs_nothing() {
    let mut table = with_panel();
    let body = table.card(());
    table.press(ON_PANEL);
    table.drag(vec2(-10.0, 0.0), 6);
    assert_eq!(table.position(body), Vec2::ZERO);
    assert_eq!(table.seen().grabs, []);
}

#[test]
fn nor_does_a_pointer_that_presses_before_the_panel_has_noticed_it() {
    for touch in [true, false] {
        let mut table = with_panel();
        let body = table.card(());
        let pointer = if touch {
            table.send_touch(1, ON_PANEL)
        } else {
            table.send_move_to(MOUSE, ON_PANEL);
            table.send(MOUSE, PRESS);
            MOUSE
        };
        for _ in 0..6 {
            table.step();
            assert!(!table.is_held(body));
            table.send_move_by(pointer, vec2(-10.0, 0.0));
        }
        table.send(pointer, RELEASE);
        table.step();
        assert_eq!(table.position(body), Vec2::ZERO);
        assert_eq!((table.seen().grabs.len(), table.seen().releases.len()), (0, 0));
    }
}

#[test]
fn a_body_sliding_under_a_touched_panel_slides_on() {
    let mut table = with_panel();
    let body = table.card(Inertia::new(Vec2::X * 201.0));
    table.send_touch(1, ON_PANEL);
    table.steps(240);
    assert_near(table.position(body), vec2(100.0, 0.0));
    assert_eq!(table.seen().rests, [body]);
}

#[test]
fn a_drag_begun_outside_goes_on_over_the_panel() {
    let mut table = with_panel();
    let body = table.card(());
    let finger = table.send_touch(1, CENTRE - vec2(5.0, 0.0));
    for _ in 0..6 {
        table.step();
        table.send_move_by(finger, vec2(10.0, 0.0));
    }
    table.send(finger, RELEASE);
    table.step();
    assert_near(table.position(body), vec2(60.0, 0.0));
    assert_within(table.only_release().velocity, vec2(600.0, 0.0), 1.0);
}
