//! Grids and angles.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::table::*;
use crate::test_seeds::seeded;

const GRID: DragSnap = DragSnap::grid(Vec2::splat(32.0));

/// Drags a still body to (107, 41), and lets go with no throw.
fn put_down(extras: impl Bundle) -> Vec2 {
    let mut table = Table::new();
    let body = table.card(extras);
    table.press(CENTRE);
    table.drag(vec2(107.0, -41.0), 1);
    table.steps(20);
    table.release();
    table.steps(20);
    assert_eq!(table.seen().rests, [body]);
    table.position(body)
}

#[test]
fn the_nearest_point_that_the_origin_bounds_and_axis_allow() {
    assert_eq!(put_down(GRID), vec2(96.0, 32.0));
    assert_eq!(put_down(GRID.with_origin(vec2(16.0, 5.0))), vec2(112.0, 37.0));
    assert_near(put_down(DragSnap::grid(vec2(0.0, 32.0))), vec2(107.0, 32.0));
    let bounds = DragBounds::new(Rect::new(-90.0, -90.0, 90.0, 90.0));
    assert_eq!(put_down((GRID, bounds)), vec2(64.0, 32.0));
    let slider = Draggable::default().with_axis(DragAxis::X);
    assert_eq!(put_down((GRID, slider, at(0.0, 5.0))), vec2(96.0, 5.0));
}

#[test]
fn while_held_small_moves_and_turns_add_up() {
    let mut table = Table::new();
    let body = table.card(GRID.with_angle_step(FRAC_PI_4).while_held());
    table.press(CENTRE);
    for step in 1..=20_u8 {
        table.edit::<Transform>(body).rotate_z(0.1);
        table.drag(vec2(5.0, 0.0), 1);
        let step = f32::from(step);
        assert_near(table.position(body), vec2((step * 5.0 / 32.0).round() * 32.0, 0.0));
        assert!((table.angle(body) - (step * 0.1 / FRAC_PI_4).round() * FRAC_PI_4).abs() < 1e-4);
    }
}

#[test]
fn a_throw_ends_on_the_grid_near_where_it_would_have_with_no_jump() {
    let mut rng = seeded(1);
    for round in 0..24 {
        let mut table = Table::new();
        table.set_rate([30.0, 60.0, 144.0][round % 3]);
        let bounds =
            DragBounds::new(Rect::new(-300.0, -200.0, 300.0, 200.0)).with_bounce(rng.f32());
        let snap = GRID.with_angle_step(FRAC_PI_4);
        let body = table.card((bounds, Inertia::default().with_damping(5.0, 5.0)));
        let twin = table.spawn((Transform::IDENTITY, bounds));
        table.entity(body).insert((snap, Draggable::default().with_swing(30.0)));
        table.press(CENTRE + 20.0);
        table.drag((vec2(rng.f32(), rng.f32()) - 0.5) * 40.0, 6);
        table.release();
        let throw = (table.get::<Transform>(body), table.get::<Inertia>(body));
        table.entity(twin).insert(throw);
        // So slight a move is a click.
        if throw.0 == Transform::IDENTITY {
            continue;
        }

        let (mut last_step, mut steps) = (0.0, 0..10_000);
        while !table.seen().rests.contains(&body) {
            assert!(steps.next().is_some(), "round {round} does not come to rest");
            let before = table.position(body);
            table.step();
            last_step = table.position(body).distance(before).max(last_step * 0.5);
        }
        assert!(last_step < 1.0, "round {round} ends with a step of {last_step}");
        let (end, eighths) = (table.position(body), table.angle(body) / FRAC_PI_4);
        assert_within(end, (end / 32.0).round() * 32.0, 1e-3);
        assert!((eighths - eighths.round()).abs() < 1e-4, "round {round}");
        table.steps(200);
        assert_eq!(table.position(body), end);
        // In a corner, the nearer line on each axis may be out of bounds.
        assert!((end - table.position(twin)).abs().max_element() < 32.0, "round {round}");
    }
}
