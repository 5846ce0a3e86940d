//! Selections, and bringing to the front.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::test_seeds::seeded;
use crate::{backend::Card, table::*};

const PLACES: [Vec2; 3] = [Vec2::ZERO, vec2(120.0, 30.0), vec2(-150.0, -110.0)];

/// The last one has a turned and scaled parent.
fn selection(table: &mut Table, extras: impl Bundle + Clone) -> [Entity; 3] {
    let bodies =
        PLACES.map(|it| table.card((DragGroup::default(), at(it.x, it.y), extras.clone())));
    let parent =
        at(9.0, 9.0).with_rotation(Quat::from_rotation_z(1.0)).with_scale(Vec3::splat(2.0));
    let local = table.get::<GlobalTransform>(bodies[2]).reparented_to(&parent.into());
    let parent = table.spawn(parent);
    table.entity(bodies[2]).insert((ChildOf(parent), local));
    bodies
}

#[track_caller]
fn assert_in_formation(table: &Table, bodies: &[Entity]) {
    for (&body, place) in bodies.iter().zip(PLACES) {
        assert_near(table.position(body) - table.position(bodies[0]), place);
    }
}

#[test]
fn a_thrown_group_bounces_as_one_within_everyones_bounds() {
    let mut table = Table::new();
    let room = Rect::new(-300.0, -200.0, 300.0, 200.0);
    let bodies = selection(&mut table, DragBounds::new(room).with_bounce(0.8));
    let stranger = table.card((DragGroup(1), at(0.0, 150.0)));
    table.press(CENTRE);
    table.drag(vec2(20.0, 9.0), 5);
    table.release();
    for _ in 0..300 {
        table.step();
        assert_in_formation(&table, &bodies);
        assert!(bodies.iter().all(|&it| room.inflate(0.01).contains(table.position(it))));
    }
    assert!(table.position(bodies[0]).x < 0.0);
    assert_eq!(table.position(stranger), vec2(0.0, 150.0));
    assert!(table.seen().rests.len() == 3 && table.only_release().entity == bodies[0]);
    table.assert_nothing_is_stuck();
}

#[test]
fn a_zone_must_accept_all_and_then_each_is_dropped() {
    for (kind, drops) in [(1, 3), (2, 0)] {
        let mut table = Table::new();
        let bodies = selection(&mut table, (DropKinds(1), DragReturn::default()));
        table.entity(bodies[1]).insert(DropKinds(kind));
        let zone = DropZone::default().accepting(1).centering();
        table.spawn((zone, Card(Vec2::splat(50.0)), at(0.0, 200.0)));
        table.press(CENTRE);
        table.drag(vec2(1.0, -20.0), 10);
        table.release();
        table.steps(30);
        assert_eq!(table.seen().drops.len(), drops);
        assert_near(table.position(bodies[0]), Vec2::Y * if drops > 0 { 200.0 } else { 0.0 });
        assert_in_formation(&table, &bodies);
    }
}

#[test]
fn a_pinch_on_two_members_turns_and_scales_the_whole() {
    let mut table = Table::new();
    let bodies = selection(&mut table, DragPinch::default());
    let [_, far] =
        [(1, Vec2::ZERO), (2, Vec2::X * 100.0)].map(|(id, it)| table.send_touch(id, CENTRE + it));
    table.step();
    table.send_move_to(far, CENTRE - Vec2::Y * 200.0);
    table.step();
    for (body, place) in bodies.into_iter().zip(PLACES) {
        assert_near(table.spot(body, Vec2::X), (place + Vec2::X).perp() * 2.0);
    }
}

#[test]
fn a_member_that_is_anothers_child_moves_once() {
    let mut table = Table::new();
    let bodies = selection(&mut table, ());
    table.entity(bodies[1]).insert(ChildOf(bodies[0]));
    table.press(CENTRE);
    table.drag(vec2(20.0, 0.0), 3);
    assert_in_formation(&table, &bodies);
}

#[test]
fn despawning_any_one_leaves_nothing_stuck() {
    for (victim, is_thrown) in [(0, false), (0, true), (2, false), (2, true)] {
        let mut table = Table::new();
        let bodies = selection(&mut table, ());
        table.press(CENTRE);
        table.drag(vec2(5.0, 0.0), 5);
        if is_thrown {
            table.release();
        }
        table.entity(bodies[victim]).despawn();
        table.drag(vec2(5.0, 0.0), 5);
        table.release();
        table.steps(300);
        table.assert_nothing_is_stuck();
        if victim == 2 {
            assert_in_formation(&table, &bodies[..2]);
        }
    }
}

#[test]
fn grabs_reorder_a_stack_within_its_range() {
    let mut table = Table::new();
    let places = [-220.0, -110.0, 0.0, 110.0];
    let bodies = places.map(|x| table.card((DragToFront::new(10.0, 12.0), at(x, 0.0))));
    let (mut rng, mut order) = (seeded(1), Vec::new());
    for _ in 0..60 {
        let index = rng.usize(..4);
        table.press(CENTRE + Vec2::X * places[index]);
        table.release();
        order.retain(|&it| it != bodies[index]);
        order.push(bodies[index]);
        let z = order.iter().map(|&it| table.get::<Transform>(it).translation.z);
        assert!(z.eq([10.5, 11.0, 11.5, 12.0].into_iter().skip(4 - order.len())));
    }
}
