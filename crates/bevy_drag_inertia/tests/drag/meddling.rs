//! What card games do to their cards during a drag and as it ends.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::{backend::Card, logs, table::*};

const ABOVE: Vec2 = vec2(0.0, 150.0);
const ZONE: Vec2 = vec2(200.0, 0.0);

fn pixel(point: Vec2) -> Vec2 {
    CENTRE + point * vec2(1.0, -1.0)
}

/// Moves the mouse, and waits until a release would throw nothing.
fn hold_at(table: &mut Table, point: Vec2) {
    table.send_move_to(MOUSE, pixel(point));
    table.steps(12);
}

fn release_and_settle(table: &mut Table) {
    table.release();
    table.steps(60);
    table.assert_nothing_is_stuck();
}

fn zone(table: &mut Table, zone: DropZone) -> Entity {
    table.spawn((zone, Card(Vec2::splat(150.0)), Transform::from_translation(ZONE.extend(-1.0))))
}

/// A selected card at the origin, and one above it.
fn pair(table: &mut Table, extras: impl Bundle + Clone) -> [Entity; 2] {
    [Vec2::ZERO, ABOVE].map(|it| table.card((DragGroup::default(), at(it.x, it.y), extras.clone())))
}

/// Two fingers land 40 units to either side of the origin, go to `-end` and `end`, and lift.
fn pinch_to(table: &mut Table, end: Vec2) {
    let fingers = [(1, -40.0), (2, 40.0)].map(|(id, x)| table.send_touch(id, pixel(Vec2::X * x)));
    table.steps(2);
    table.send_move_to(fingers[0], pixel(-end));
    table.send_move_to(fingers[1], pixel(end));
    table.steps(15);
    fingers.into_iter().for_each(|finger| table.send(finger, RELEASE));
    table.steps(60);
}

#[test]
fn a_group_that_is_reparented_in_place_is_still_centred() {
    for has_inertia in [true, false] {
        let mut table = Table::new();
        zone(&mut table, DropZone::default().centering());
        let [leader, member] = pair(&mut table, ());
        if !has_inertia {
            table.entity(leader).remove::<Inertia>();
        }
        table.app.add_observer(|drop: On<Dropped>, mut commands: Commands| {
            commands.entity(drop.entity).set_parent_in_place(drop.zone);
        });
        table.press(CENTRE);
        hold_at(&mut table, vec2(160.0, 20.0));
        table.send_move_by(MOUSE, Vec2::X * 3.0);
        release_and_settle(&mut table);
        assert_near(table.position(leader), ZONE);
        assert_near(table.position(member), ZONE + ABOVE);
    }
}

#[test]
fn what_an_observer_does_to_a_dropped_leader_is_not_passed_on() {
    let mut table = Table::new();
    zone(&mut table, default());
    let [leader, member] = pair(&mut table, ());
    table.entity(leader).observe(|drop: On<Dropped>, mut cards: Query<&mut Transform>| {
        *cards.get_mut(drop.entity).unwrap() =
            at(-100.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    });
    table.press(CENTRE);
    hold_at(&mut table, ZONE);
    release_and_settle(&mut table);
    assert_near(table.spot(member, Vec2::X), ZONE + ABOVE + Vec2::X);
}

#[test]
fn flipping_a_card_over_is_no_turn() {
    for (axis, frames) in [(Dir3::Y, 1), (Dir3::Y, 11), (Dir3::X, 1)] {
        let mut table = Table::new();
        let [leader, member] = pair(&mut table, DragReturn::default());
        table.press(CENTRE);
        hold_at(&mut table, Vec2::X * 100.0);
        for _ in 0..frames {
            table.edit::<Transform>(leader).rotate_axis(axis, PI / frames as f32);
            table.step();
        }
        assert_near(table.position(member), Vec2::X * 100.0 + ABOVE);
        release_and_settle(&mut table);
        assert_near(table.spot(leader, axis.xy()), axis.xy());
    }
}

#[test]
fn a_card_that_is_taken_out_of_a_turned_hand_keeps_its_angle() {
    let mut table = Table::new();
    let hand = table.spawn(Transform::from_rotation(Quat::from_rotation_z(0.5)));
    let [leader, member] = pair(&mut table, DragReturn::default());
    table.entity(leader).insert(ChildOf(hand));
    table.app.add_observer(|grab: On<Grabbed>, mut commands: Commands| {
        commands.entity(grab.entity).remove_parent_in_place();
    });
    table.press(CENTRE);
    hold_at(&mut table, Vec2::X * 100.0);
    assert_near(table.position(member), Vec2::X * 100.0 + ABOVE);
    release_and_settle(&mut table);
    assert_near(table.spot(leader, Vec2::X), Vec2::from_angle(0.5));
}

#[test]
fn each_member_returns_to_its_own_place_whatever_befalls_the_leader() {
    let mishaps: [fn(&mut Table, [Entity; 2]); 3] = [
        |table, [leader, _]| table.entity(leader).despawn(),
        |table, [leader, member]| {
            table.entity(member).remove::<DragGroup>();
            table.press(pixel(table.position(leader)));
        },
        |table, [_, member]| table.press(pixel(table.position(member))),
    ];
    for mishap in mishaps {
        let mut table = Table::new();
        let cards @ [_, member] = pair(&mut table, DragReturn::default());
        table.entity(member).remove::<DragGroup>();
        table.press(CENTRE);
        hold_at(&mut table, Vec2::X * 100.0);
        table.entity(member).insert(DragGroup::default());
        table.step();
        hold_at(&mut table, Vec2::X * 250.0);
        table.release();
        table.steps(2);
        assert!(table.position(member).x > 50.0);
        mishap(&mut table, cards);
        release_and_settle(&mut table);
        assert_near(table.position(member), ABOVE);
    }
}

#[test]
fn a_return_undoes_a_pinch() {
    let mut table = Table::new();
    let cards = pair(&mut table, (DragReturn::default(), DragPinch::default()));
    pinch_to(&mut table, Vec2::Y * 60.0);
    assert!(table.only_release().dragged);
    assert_near(table.spot(cards[0], Vec2::X), Vec2::X);
    assert_near(table.spot(cards[1], Vec2::X), ABOVE + Vec2::X);
}

#[test]
fn a_pinch_cannot_grow_a_group_out_of_its_bounds() {
    for (spread, growth) in [(48.0, 1.2), (160.0, 1.0)] {
        let mut table = Table::new();
        let bounds = DragBounds::new(Rect::new(-200.0, -100.0, 200.0, 200.0));
        let [leader, member] = pair(&mut table, (bounds, DragPinch::default()));
        pinch_to(&mut table, Vec2::X * spread);
        assert_near(table.position(member) - table.position(leader), ABOVE * growth);
    }
}

#[test]
fn a_member_beneath_another_counts_for_zones_and_bounds() {
    for (kind, drops) in [(1, 2), (2, 0)] {
        let mut table = Table::new();
        zone(&mut table, DropZone::default().accepting(1));
        let [leader, member] = pair(&mut table, DropKinds(1));
        let bounds = DragBounds::new(Rect::new(-300.0, -200.0, 180.0, 200.0));
        table.entity(member).insert((ChildOf(leader), DropKinds(kind), bounds));
        table.press(CENTRE);
        hold_at(&mut table, ZONE);
        release_and_settle(&mut table);
        assert_eq!(table.seen().drops.len(), drops);
        assert_near(table.position(member), ABOVE.with_x(180.0));
    }
}

#[test]
fn every_return_ends_with_one_rest() {
    for (seconds, let_go_at) in [(0.0, ZONE), (0.25, ZONE), (0.25, Vec2::ZERO)] {
        for has_inertia in [true, false] {
            let mut table = Table::new();
            let card = table.card(DragReturn::new(seconds));
            if !has_inertia {
                table.entity(card).remove::<Inertia>();
            }
            table.press(CENTRE);
            hold_at(&mut table, ZONE);
            hold_at(&mut table, let_go_at);
            release_and_settle(&mut table);
            assert_eq!(table.seen().rests.len(), 1);
        }
    }
}

#[test]
fn the_front_is_in_front_of_cards_with_parents() {
    let (mut table, stack) = (Table::new(), DragToFront::new(0.0, 4.0));
    let slot = table.spawn(Transform::from_xyz(200.0, 0.0, 5.0));
    let mut stacked_on =
        |parent| table.card((stack, ChildOf(parent), Transform::from_xyz(0.0, -150.0, 1.0)));
    let in_slot = stacked_on(slot);
    let on_top_of_it = stacked_on(in_slot);
    let grabbed = table.card(stack);
    let rider =
        table.card((stack, ChildOf(grabbed), Transform::from_translation(ABOVE.extend(1.0))));
    table.press(CENTRE);
    let z = |card| table.get::<GlobalTransform>(card).translation().z;
    assert_eq!([in_slot, on_top_of_it, grabbed, rider].map(z), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn centring_keeps_a_body_on_its_axis() {
    let mut table = Table::new();
    let zone = zone(&mut table, DropZone::default().centering());
    table.edit::<Transform>(zone).translation.y = 40.0;
    let card = table.card(Draggable::default().with_axis(DragAxis::X));
    table.press(CENTRE);
    hold_at(&mut table, Vec2::X * 170.0);
    release_and_settle(&mut table);
    assert_near(table.position(card), ZONE);
}

#[test]
fn a_member_cannot_be_handed_to_another_pointer() {
    let mut table = Table::new();
    let [_, member] = pair(&mut table, ());
    table.press(CENTRE);
    let finger = table.send_touch(1, pixel(Vec2::X * -300.0));
    table.step();
    table.app.world_mut().commands().entity(member).start_drag(finger);
    table.app.world_mut().flush();
    table.steps(2);
    logs::assert_one_warning(&["another pointer"]);
    assert!(!table.is_held(member));
}
