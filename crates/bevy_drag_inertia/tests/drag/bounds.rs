//! Bodies kept inside a rectangle.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::table::*;

fn room() -> DragBounds {
    DragBounds::new(Rect::new(-100.0, -100.0, 100.0, 100.0))
}

#[test]
fn a_held_body_waits_at_the_edge_for_the_pointer_to_return() {
    let mut table = Table::new();
    let body = table.card(room().with_margin(10.0));
    table.press(CENTRE);
    table.drag(vec2(300.0, -20.0), 1);
    assert_near(table.position(body), vec2(90.0, 20.0));
    table.drag(vec2(-250.0, 0.0), 1);
    assert_near(table.position(body), vec2(50.0, 20.0));
}

#[test]
fn a_sliding_body_stops_at_an_edge_and_slides_on_along_it() {
    let mut table = Table::without_picking();
    let body = table.spawn((Inertia::new(vec2(900.0, 100.0)), room()));
    table.steps(240);
    assert_within(table.position(body), vec2(100.0, 49.5), 0.01);
    assert_eq!(table.seen().rests, [body]);
}

#[test]
fn a_bounce_returns_its_share_of_the_speed() {
    let mut table = Table::without_picking();
    let inertia = Inertia::new(Vec2::X * 210.0).with_damping(0.0, 0.0);
    let body = table.spawn((inertia, room().with_bounce(0.5)));
    table.steps(60);
    assert_near(table.position(body), vec2(45.0, 0.0));
    assert_near(table.get::<Inertia>(body).velocity, vec2(-105.0, 0.0));
}

#[test]
fn many_bounces_end_at_the_predicted_point_at_any_frame_rate() {
    let (inertia, bounds) = (Inertia::new(vec2(7000.0, -2900.0)), room().with_bounce(0.9));
    let predicted = inertia.resting_point(&default(), Some(&bounds)).unwrap();
    for rate in [5, 60, 240] {
        let mut table = Table::without_picking();
        table.set_rate(rate.into());
        let body = table.spawn((inertia, bounds));
        table.steps(5 * rate);
        assert_within(table.position(body), predicted, 0.05);
    }
}

#[test]
fn every_corner_of_a_scaled_and_spinning_body_stays_inside_and_reaches_the_edge() {
    let mut table = Table::without_picking();
    let parent = table.spawn(Transform::from_scale(vec3(-2.0, 1.0, 1.0)));
    let bounds = room().with_body_size(vec2(60.0, 20.0));
    let body = table.spawn((Inertia::default().with_spin(9.0), bounds, ChildOf(parent)));
    for _ in 0..60 {
        table.edit::<Inertia>(body).velocity = vec2(9000.0, 9000.0);
        table.step();
        let corners = [(30.0, 10.0), (-30.0, 10.0), (30.0, -10.0), (-30.0, -10.0)];
        let corners = corners.map(|corner| table.spot(body, corner.into()));
        assert_near(corners.into_iter().reduce(Vec2::max).unwrap(), vec2(100.0, 100.0));
    }
}

#[test]
fn a_body_too_wide_to_fit_is_centred_and_still_slides_lengthways() {
    let mut table = Table::without_picking();
    let bounds = room().with_body_size(vec2(300.0, 0.0)).with_bounce(1.0);
    let body = table.spawn((Inertia::new(vec2(500.0, 101.0)), bounds, at(40.0, 0.0)));
    table.steps(240);
    assert_near(table.position(body), vec2(0.0, 50.0));
}

#[test]
fn an_infinite_edge_is_open() {
    let mut table = Table::without_picking();
    let floor = Rect::new(f32::NEG_INFINITY, 0.0, f32::INFINITY, f32::INFINITY);
    let body = table.spawn((Inertia::new(vec2(901.0, -500.0)), DragBounds::new(floor)));
    table.steps(240);
    assert_near(table.position(body), vec2(450.0, 0.0));
}
