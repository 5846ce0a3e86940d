//! `CornerSlip`.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::kinds::every_kind;
use crate::log::logged;
use crate::movers::*;
use crate::rig::*;

/// Where one move takes a square of 12 from the origin, past a block of 40 with this centre.
fn past(block: Vec2, up: Option<Dir2>, wish: Vec2) -> (Vec2, usize) {
    let mut ends = Rig::in_each_schedule()
        .map(|mut rig| {
            rig.spawn((wall(40.0, 40.0), at(block.x, block.y)));
            let mut mover = HitMover::new(WALLS);
            mover.up = up;
            let hero = rig.spawn((square(12.0), mover, CornerSlip(4.0)));
            rig.step();
            go(&mut rig, hero, wish.x, wish.y);
            (drawn(&rig, hero), touching(&rig, hero).iter().count())
        })
        .to_vec();
    ends.dedup();
    assert_eq!(ends.len(), 1);
    ends[0]
}

#[track_caller]
fn assert_ends((end, touches): (Vec2, usize), expected: Vec2, is_stopped: bool) {
    assert!(end.abs_diff_eq(expected, 0.025) && (touches > 0) == is_stopped, "{end}, {touches}");
}

#[test]
fn a_jump_slips_past_an_overhang_that_covers_little_of_it() {
    let jump = |covered: f32| past(vec2(26.0 - covered, 28.0), Some(Dir2::Y), vec2(0.0, 9.0));
    assert_ends(jump(3.0), vec2(-3.0, 9.0), false);
    assert_ends(jump(4.0), vec2(-4.0, 9.0), false);
    assert_ends(jump(5.0), vec2(0.0, 2.0), true);
}

#[test]
fn a_dash_slips_onto_a_ledge_and_a_landing_stays_on_its_very_edge() {
    assert_ends(past(vec2(28.0, -23.0), Some(Dir2::Y), vec2(9.0, 0.0)), vec2(9.0, 3.0), true);
    assert_ends(past(vec2(28.0, -21.0), Some(Dir2::Y), vec2(9.0, 0.0)), vec2(2.0, 0.0), true);
    assert_ends(past(vec2(24.0, -28.0), Some(Dir2::Y), vec2(0.0, -9.0)), vec2(0.0, -2.0), true);
    assert_ends(past(vec2(24.0, -28.0), None, vec2(0.0, -9.0)), vec2(-2.0, -9.0), false);
}

#[test]
fn it_finds_a_door_of_its_own_width_and_not_a_narrower_one() {
    for (door, end) in [(12.0, vec2(3.0, 30.0)), (11.0, vec2(0.0, 4.0))] {
        let mut rig = Rig::new();
        for side in [-1.0, 1.0] {
            rig.spawn((wall(40.0, 10.0), at(3.0 + side * (20.0 + door / 2.0), 15.0)));
        }
        let hero = rig.spawn((square(12.0), HitMover::new(WALLS), CornerSlip(4.0)));
        rig.step();
        (0..10).for_each(|_| _ = go(&mut rig, hero, 0.0, 3.0));
        assert_drawn_at(&rig, hero, end.x, end.y);
    }
}

#[test]
fn every_kind_slips_past_every_kind_and_loses_no_headway() {
    let kinds = every_kind();
    for (own, shape) in kinds.iter().enumerate() {
        for (other, corner) in kinds.iter().enumerate() {
            let mut rig = Rig::new();
            rig.spawn_shaped(corner, (HitLayers::new(WALLS, HitLayers::ALL), at(13.0, 20.0)));
            let hero = rig.spawn_shaped(shape, (HitMover::new(WALLS), CornerSlip(4.0)));
            rig.step();
            for _ in 0..10 {
                assert_eq!(go(&mut rig, hero, 0.0, 4.0).counts(), [0; 3], "{own} and {other}");
            }
            let end = drawn(&rig, hero);
            assert!(end.y > 39.5 && (-3.6..-2.5).contains(&end.x), "{own} and {other}: {end}");
        }
    }
}

#[test]
fn each_bad_setting_gets_one_warning_and_its_default() {
    let mut rig = Rig::new();
    rig.spawn((wall(10.0, 99.0), at(16.0, 0.0)));
    let settings =
        (CornerSlip(f32::NAN), HitBounce::keeping(-1.0), HitCrowd::new(0).with_weight(0.0));
    let ball = rig.spawn((Name::new("ill set"), square(12.0), settings));
    (0..3).for_each(|_| _ = rig.step());
    go(&mut rig, ball, 20.0, 0.0);
    assert_drawn_at(&rig, ball, -10.0, 0.0);
    let lines = logged("ill set");
    let names = ["`CornerSlip` NaN", "`HitBounce::keeps` -1", "`HitCrowd::weight` 0"];
    assert!(
        lines.len() == 3 && lines.iter().zip(names).all(|(line, name)| line.contains(name)),
        "{lines:?}"
    );
}
