//! Unusable values get one warning, and harm nothing else.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::{logs, table::*};

#[test]
fn a_nan_velocity_written_in_every_frame_warns_once_and_moves_nothing() {
    let mut table = Table::new();
    let body = table.card(());
    for _ in 0..10 {
        table.edit::<Inertia>(body).velocity.x = f32::NAN;
        table.step();
    }
    logs::assert_one_warning(&[&body.to_string(), "Inertia::velocity", "NaN"]);
    assert_eq!(table.get::<Transform>(body), Transform::IDENTITY);
    assert!(table.get::<Inertia>(body).is_at_rest());
}

#[test]
fn each_unusable_field_is_named_and_replaced_by_its_default() {
    #[track_caller]
    fn check<C: Component + Copy + Default + PartialEq>(field: &str, component: C) {
        let mut table = Table::without_picking();
        let body = table.spawn(component);
        table.steps(3);
        logs::assert_one_warning(&[field]);
        assert!(table.get::<C>(body) == C::default());
    }
    let (draggable, inertia) = (Draggable::default(), Inertia::default());
    let bounds = DragBounds::default();
    for bad in [f32::NAN, -1.0] {
        check("threshold", draggable.with_threshold(bad));
        check("swing", draggable.with_swing(bad));
        check("min_throw_speed", draggable.with_throw_speeds(bad, 8000.0));
        check("max_throw_speed", draggable.with_throw_speeds(50.0, bad));
        check("linear_damping", inertia.with_damping(bad, 2.0));
        check("angular_damping", inertia.with_damping(2.0, bad));
        check("rest_speed", inertia.with_rest_speed(bad));
        check("bounce", bounds.with_bounce(bad));
        let (min, max) = (Vec2::ZERO, Vec2::splat(bad));
        check("rect", DragBounds::new(Rect { min, max }));
    }
    for bad in [f32::NAN, f32::INFINITY] {
        check("spin", inertia.with_spin(bad));
        check("margin", bounds.with_margin(bad));
        check("body_size", bounds.with_body_size(Vec2::splat(bad)));
        check("bounce", bounds.with_bounce(bad));
    }
}

#[test]
fn a_collapsed_or_nan_parent_ends_a_drag_and_a_slide_until_it_is_mended() {
    for (scale, cause) in [(0.0, "zero scale"), (f32::NAN, "NaN")] {
        let mut table = Table::new();
        let parent = table.spawn(Transform::default());
        let body = table.card(ChildOf(parent));
        table.press(CENTRE);
        table.drag(vec2(20.0, 0.0), 1);
        let before = table.get::<Transform>(body);

        table.edit::<Transform>(parent).scale.x = scale;
        table.drag(vec2(20.0, 0.0), 3);
        logs::assert_one_warning(&[&body.to_string(), cause]);
        assert!(table.only_release().cancelled && !table.is_held(body));
        table.release();
        for _ in 0..3 {
            table.edit::<Inertia>(body).velocity = Vec2::X * 100.0;
            table.step();
        }
        logs::assert_one_warning(&[cause]);
        assert_eq!(table.get::<Transform>(body), before);

        table.edit::<Transform>(parent).scale.x = 1.0;
        table.press(CENTRE);
        table.drag(vec2(20.0, 0.0), 1);
        assert_near(table.position(body), vec2(40.0, 0.0));
    }
}

#[test]
fn a_slide_off_the_end_of_f32_stops() {
    let mut table = Table::without_picking();
    let body = table.spawn((Inertia::new(Vec2::X * f32::MAX), at(f32::MAX, 0.0)));
    table.steps(3);
    logs::assert_one_warning(&["finite"]);
    assert_eq!(table.get::<Transform>(body), at(f32::MAX, 0.0));
}

#[test]
fn a_nan_pointer_position_is_skipped() {
    let mut table = Table::new();
    let body = table.card(());
    table.press(CENTRE);
    table.send_move_to(MOUSE, Vec2::NAN);
    table.step();
    table.send_move_to(MOUSE, CENTRE + vec2(20.0, 0.0));
    table.release();
    assert_near(table.position(body), vec2(20.0, 0.0));
    assert_within(table.only_release().velocity, vec2(600.0, 0.0), 1.0);
}
