//! Zones, and going back.

use bevy::{picking::pointer::PointerAction, prelude::*};
use bevy_drag_inertia::prelude::*;

use crate::{
    backend::{Card, Panel},
    table::*,
};

/// A square of side 100 at (200, 0).
fn zone(table: &mut Table, zone: DropZone, z: f32) -> Entity {
    table.spawn((zone, Card(Vec2::splat(100.0)), Transform::from_xyz(200.0, 0.0, z)))
}

/// Leaves the body held at (220, 0).
fn carry_over(table: &mut Table) {
    table.press(CENTRE);
    table.drag(vec2(20.0, 0.0), 11);
}

fn landings(table: &Table) -> Vec<[Entity; 2]> {
    table.seen().drops.iter().map(|drop| [drop.entity, drop.zone]).collect()
}

#[test]
fn a_drop_is_not_thrown_and_tells_where_the_drag_began_and_ended() {
    let mut table = Table::new();
    let (zone, body) = (zone(&mut table, default(), -1.0), table.card(()));
    carry_over(&mut table);
    assert_eq!(table.get::<DropHover>(zone).body, body);
    table.release();
    table.steps(30);
    assert_eq!(landings(&table), [[body, zone]]);
    let Released { start, end, zone: landed_on, .. } = table.only_release();
    assert_eq!((start, landed_on), (Vec2::ZERO, Some(zone)));
    [end, table.position(body)].into_iter().for_each(|it| assert_near(it, vec2(220.0, 0.0)));
    assert!(!table.entity(zone).contains::<DropHover>());
}

#[test]
fn leaving_a_zone_in_the_frame_of_the_release_is_no_drop() {
    let mut table = Table::new();
    let (zone, _) = (zone(&mut table, default(), -1.0), table.card(()));
    carry_over(&mut table);
    table.send_move_by(MOUSE, vec2(0.0, 90.0));
    table.release();
    assert!(landings(&table).is_empty() && !table.entity(zone).contains::<DropHover>());
}

#[test]
fn the_topmost_zone_that_accepts_gets_it() {
    for (kinds, expected) in [(0b01, 0), (0b10, 1), (0, 2)] {
        let mut table = Table::new();
        let any = DropZone::default();
        let zones = [(any.accepting(0b01), 2.0), (any.accepting(0b11), -1.0), (any, -2.0)];
        let zones = zones.map(|(settings, z)| zone(&mut table, settings, z));
        let body = table.card(DropKinds(kinds));
        carry_over(&mut table);
        table.release();
        assert_eq!(landings(&table), [[body, zones[expected]]]);
    }
}

#[test]
fn a_zone_centres_what_lands_on_it_even_as_it_moves() {
    for has_inertia in [false, true] {
        let mut table = Table::new();
        let zone = zone(&mut table, DropZone::default().centering(), -1.0);
        let body = table.card(DragSnap::grid(Vec2::splat(33.0)));
        if !has_inertia {
            table.entity(body).remove::<Inertia>();
        }
        carry_over(&mut table);
        table.release();
        table.edit::<Transform>(zone).translation.y = 10.0;
        table.steps(20);
        assert_near(table.position(body), vec2(200.0, if has_inertia { 10.0 } else { 0.0 }));
    }
}

#[test]
fn a_click_a_panel_and_the_bodys_own_zone_give_no_drop() {
    let mut table = Table::new();
    table.spawn((
        DropZone::default(),
        Card(Vec2::splat(120.0)),
        Transform::from_xyz(0.0, 0.0, -1.0),
    ));
    zone(&mut table, default(), -1.0);
    table.card(DropZone::default());
    table.press(CENTRE);
    table.release();
    let camera = table.camera;
    table.entity(camera).insert(Panel(Rect::new(500.0, 0.0, 800.0, 600.0)));
    carry_over(&mut table);
    table.release();
    table.entity(camera).remove::<Panel>();
    table.press(CENTRE + vec2(220.0, 0.0));
    table.drag(vec2(0.0, 20.0), 8);
    table.release();
    assert_eq!((table.seen().releases.len(), landings(&table)), (3, vec![]));
}

#[test]
fn a_miss_or_a_cancel_glides_back_to_the_place_and_angle() {
    for end in [RELEASE, PointerAction::Cancel] {
        let mut table = Table::new();
        let body = table.card((DragReturn::default(), Draggable::default().with_swing(20.0)));
        table.press(CENTRE + vec2(0.0, 40.0));
        table.drag(vec2(20.0, 0.0), 11);
        assert!(table.angle(body).abs() > 0.5);
        table.send(MOUSE, end);
        table.steps(4);
        assert!((20.0..170.0).contains(&table.position(body).length()));
        table.steps(20);
        assert_near(table.position(body), Vec2::ZERO);
        assert!(table.angle(body).abs() < 1e-5);
        assert_eq!(table.seen().rests, [body]);
    }
}

#[test]
fn a_body_caught_on_its_way_back_still_knows_its_home() {
    let mut table = Table::new();
    let body = table.card(DragReturn::new(2.0));
    carry_over(&mut table);
    table.release();
    table.press(CENTRE + vec2(210.0, 0.0));
    table.drag(vec2(0.0, 20.0), 3);
    table.release();
    table.steps(125);
    assert_eq!(table.seen().grabs.len(), 2);
    assert_near(table.position(body), Vec2::ZERO);
}

#[test]
fn a_zone_or_body_despawned_at_any_moment_leaves_nothing_stuck() {
    for (frame, victim) in (0..4).flat_map(|frame| [(frame, 0), (frame, 1)]) {
        let mut table = Table::new();
        let zone = zone(&mut table, DropZone::default().centering(), -1.0);
        let both = [zone, table.card(DragReturn::default())];
        carry_over(&mut table);
        for now in 0..30 {
            if now == frame {
                table.entity(both[victim]).despawn();
            }
            if now == 1 {
                table.send(MOUSE, RELEASE);
            }
            table.step();
        }
        assert_eq!(landings(&table).len(), usize::from(frame > 1));
        table.assert_nothing_is_stuck();
    }
}
