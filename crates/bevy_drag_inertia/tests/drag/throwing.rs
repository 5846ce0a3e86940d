//! The velocity that a release gives.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use crate::table::*;
use crate::test_seeds::seeded;

/// A table at this frame rate, with the mouse pressed on a card.
fn holding(frames_a_second: f64, draggable: Draggable) -> (Table, Entity) {
    let mut table = Table::new();
    table.set_rate(frames_a_second);
    let body = table.card(draggable);
    table.press(CENTRE);
    (table, body)
}

fn throw(mut table: Table) -> Vec2 {
    table.release();
    table.only_release().velocity
}

#[test]
fn holding_still_for_120_ms_throws_nothing() {
    for rate in [10.0, 25.0, 60.0, 240.0] {
        let (mut table, body) = holding(rate, default());
        table.drag(vec2(20.0, 0.0), 8);
        table.steps((0.12 * rate) as u32);
        table.release();
        table.steps(10);
        assert_near(table.position(body), vec2(160.0, 0.0));
    }
}

#[test]
fn a_hold_counts_as_one_long_frame_and_as_repeated_reports() {
    let (mut table, _) = holding(60.0, default());
    table.drag(vec2(20.0, 0.0), 8);
    table.set_rate(1.0 / 0.12);
    assert_eq!(throw(table), Vec2::ZERO);

    let (mut table, _) = holding(60.0, default());
    table.drag(vec2(20.0, 0.0), 8);
    table.drag(Vec2::ZERO, 7);
    assert_eq!(throw(table), Vec2::ZERO);
}

#[test]
fn a_flick_after_a_long_hold_is_not_diluted_by_it() {
    for frames in [1, 2, 3, 5, 12] {
        let (mut table, _) = holding(f64::from(frames) * 20.0, default());
        table.steps(frames * 20);
        table.drag(vec2(100.0 / frames as f32, 0.0), frames);
        assert_within(throw(table), vec2(2000.0, 0.0), 20.0);
    }
}

#[test]
fn a_steady_drag_throws_alike_at_any_frame_and_report_rate() {
    let cadences = [10, 24, 60, 144, 240].map(|rate| [(rate, 1), (rate, 2)]);
    for (rate, frames_a_report) in cadences.concat().into_iter().chain([(60, 4), (240, 8)]) {
        // The release may come with a report, or in any frame up to the next one.
        for delay in 0..=frames_a_report {
            let (mut table, _) = holding(rate.into(), default());
            let stride = 600.0 * frames_a_report as f32 / rate as f32;
            for _ in 0..rate / frames_a_report {
                table.steps(frames_a_report);
                table.send_move_by(MOUSE, vec2(stride, 0.0));
            }
            table.steps(delay);
            let speed = throw(table).x;
            let case = format!("{rate} Hz, every {frames_a_report}, {delay} late");
            assert!((speed - 600.0).abs() < 6.0, "{case}: {speed}");
        }
    }
}

#[test]
fn uneven_frames_and_whole_pixels_barely_change_the_throw() {
    let mut random = seeded(1);
    for _ in 0..20 {
        let (mut table, _) = holding(60.0, default());
        let mut seconds = 0.0;
        while seconds < 0.5 {
            let frame = 0.002 + random.f64() * 0.04;
            seconds += frame;
            table.set_rate(1.0 / frame);
            table.send_move_to(MOUSE, CENTRE + Vec2::X * (600.0 * seconds as f32).round());
            table.step();
        }
        table.set_rate(60.0);
        assert_within(throw(table), vec2(600.0, 0.0), 30.0);
    }
}

#[test]
fn letting_go_early_in_a_slow_frame_does_not_weaken_the_throw() {
    let (mut table, _) = holding(10.0, default());
    table.drag(vec2(60.0, 0.0), 5);
    table.send_move_by(MOUSE, vec2(15.0, 0.0));
    assert_within(throw(table), vec2(600.0, 0.0), 6.0);
}

#[test]
fn only_the_latest_direction_counts() {
    let (mut table, _) = holding(60.0, default());
    table.drag(vec2(30.0, 0.0), 20);
    table.drag(vec2(0.0, -10.0), 7);
    assert_within(throw(table), vec2(0.0, 600.0), 6.0);
}

#[test]
fn a_wobble_on_letting_go_throws_nothing() {
    let (mut table, _) = holding(240.0, default());
    table.drag(vec2(20.0, 0.0), 8);
    table.steps(60);
    table.drag(vec2(1.0, 0.0), 2);
    assert_eq!(throw(table), Vec2::ZERO);
}

#[test]
fn the_throw_keeps_to_its_speed_limits() {
    let narrow = Draggable::default().with_throw_speeds(700.0, 1000.0);
    for (draggable, speed, expected) in [
        (default(), 40.0, 0.0),
        (default(), 60.0, 60.0),
        (default(), 20_000.0, 8000.0),
        (narrow, 600.0, 0.0),
        (narrow, 1200.0, 1000.0),
    ] {
        let (mut table, _) = holding(60.0, draggable);
        table.drag(vec2(0.6, -0.8) * speed / 60.0, 20);
        assert_within(throw(table), vec2(0.6, 0.8) * expected, 1.0);
    }
}

#[test]
fn a_thrown_body_slides_on_only_if_it_has_inertia() {
    for (has_inertia, end) in [(true, 60.0 + 599.0 / 2.0), (false, 60.0)] {
        let (mut table, body) = holding(60.0, default());
        if !has_inertia {
            table.entity(body).remove::<Inertia>();
        }
        table.drag(vec2(10.0, 0.0), 6);
        table.release();
        table.steps(240);
        assert_within(table.only_release().velocity, vec2(600.0, 0.0), 0.1);
        assert_within(table.position(body), vec2(end, 0.0), 0.1);
        assert_eq!(table.seen().rests.len(), usize::from(has_inertia));
    }
}

#[test]
fn the_app_reads_and_replaces_the_throw_while_the_body_is_held() {
    let (mut table, body) = holding(60.0, default());
    table.drag(vec2(10.0, 0.0), 6);
    assert_within(table.get::<Inertia>(body).velocity, vec2(600.0, 0.0), 0.1);
    table.edit::<Inertia>(body).velocity = Vec2::X * 100.0;
    table.steps(10);
    assert!(table.get::<Inertia>(body).is_at_rest(), "the pointer stopped");

    table.edit::<Inertia>(body).velocity = Vec2::Y * 100.0;
    table.steps(10);
    assert_near(table.position(body), vec2(60.0, 0.0));
    assert_eq!(throw(table), Vec2::Y * 100.0);
}

#[test]
fn an_observer_can_take_the_throw_back_before_the_body_slides() {
    let (mut table, body) = holding(60.0, default());
    let stop = |on: On<Released>, mut bodies: Query<&mut Inertia>| {
        bodies.get_mut(on.entity).unwrap().stop();
    };
    table.entity(body).observe(stop);
    table.drag(vec2(10.0, 0.0), 6);
    table.release();
    table.steps(5);
    assert_near(table.position(body), vec2(60.0, 0.0));
    assert_eq!(table.seen().rests, [body]);
}
