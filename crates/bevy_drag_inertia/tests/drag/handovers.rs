//! Drags that code starts or cancels.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::{logs, table::*};

fn command(table: &mut Table, body: Entity, order: impl FnOnce(&mut EntityCommands)) {
    order(&mut table.app.world_mut().commands().entity(body));
    table.app.world_mut().flush();
    table.step();
}

#[test]
fn a_pointer_changes_over_and_loses_none_of_its_motion() {
    let mut table = Table::new();
    let [first, second] = [0.0, 200.0].map(|x| table.card(at(x, 0.0)));
    table.press(CENTRE);
    table.send_move_by(MOUSE, vec2(0.0, 30.0));
    command(&mut table, second, |it| _ = it.start_drag(MOUSE));
    assert!(table.only_release().cancelled && !table.is_held(first) && table.is_held(second));
    assert_near(table.position(second), vec2(200.0, -30.0));
    table.drag(vec2(10.0, 0.0), 8);
    table.release();
    assert_within(table.seen().releases[1].velocity, vec2(600.0, 0.0), 60.0);
}

#[test]
fn a_drag_that_cannot_start_says_why() {
    let mut table = Table::new();
    let (body, plain) = (table.card(()), table.spawn(at(0.0, 0.0)));
    table.send_move_to(MOUSE, CENTRE);
    table.step();
    command(&mut table, body, |it| _ = it.start_drag(MOUSE));
    table.press(CENTRE);
    command(&mut table, plain, |it| _ = it.start_drag(MOUSE));
    let finger = table.send_touch(1, Vec2::splat(5.0));
    table.step();
    command(&mut table, body, |it| _ = it.start_drag(finger));
    let (warnings, causes) = (logs::take(), ["not down", "not `Draggable`", "another pointer"]);
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    assert!(warnings.iter().zip(causes).all(|(warning, cause)| warning.contains(cause)));
    assert_eq!(table.get::<Held>(body).pointer, MOUSE);
}

#[test]
fn cancelling_a_member_cancels_the_drag_that_carries_it() {
    let mut table = Table::new();
    let [leader, member] = [0.0, 200.0].map(|x| table.card((at(x, 0.0), DragGroup(3))));
    table.press(CENTRE);
    table.drag(vec2(10.0, 0.0), 5);
    command(&mut table, member, |it| _ = it.cancel_drag());
    table.drag(vec2(10.0, 0.0), 5);
    assert!(table.only_release().cancelled);
    assert_near(table.position(leader), vec2(50.0, 0.0));
    table.assert_nothing_is_stuck();
}
