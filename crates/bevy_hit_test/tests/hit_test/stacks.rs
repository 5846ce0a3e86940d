//! Movers that are walls to each other.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::movers::*;
use crate::rig::*;
use crate::test_seeds::seeded;

const CRATES: u32 = 0b100;
const GRAVITY: f32 = -0.44;

fn block(x: f32, y: f32) -> impl Bundle {
    let mover = HitMover::new(WALLS | CRATES).with_up(Dir2::Y);
    (square(12.0), mover, HitLayers::new(CRATES, HitLayers::ALL), at(x, y))
}

/// From the bottom up, on ground at y = 0.
fn stack(rig: &mut Rig, height: u8, top_first: bool) -> Vec<Entity> {
    let levels = (0..height).map(|it| if top_first { height - 1 - it } else { it });
    let mut stack: Vec<_> =
        levels.map(|it| rig.spawn(block(0.0, 6.0 + 12.0 * f32::from(it)))).collect();
    if top_first {
        stack.reverse();
    }
    (0..2).for_each(|_| fall(rig, &stack));
    stack
}

/// A step with gravity, in which none is crushed or hits anything.
#[track_caller]
fn fall(rig: &mut Rig, all: &[Entity]) {
    all.iter().for_each(|&it| shift(rig, it, 0.0, GRAVITY));
    assert_eq!(rig.step().counts(), [0; 3]);
    assert!(all.iter().all(|&it| !touching(rig, it).is_crushed()));
}

#[track_caller]
fn assert_stacked_at(rig: &Rig, stack: &[Entity], x: f32, y: f32) {
    for (level, &block) in (0_u8..).map(f32::from).zip(stack) {
        let (found, expected) = (drawn(rig, block), vec2(x, y + 6.0 + 12.0 * level));
        assert!(found.abs_diff_eq(expected, 0.03 * (level + 1.0)), "{found} is not {expected}");
    }
}

#[test]
fn a_stack_rides_a_lift_at_any_height_and_in_any_spawn_order() {
    for (height, top_first) in [(2, false), (3, true), (40, true), (40, false)] {
        for way in
            [vec2(0.0, 0.5), vec2(0.0, 2.0), vec2(2.0, 0.0), vec2(-30.0, 20.0), vec2(1.0, -15.0)]
        {
            let mut rig = Rig::new();
            let lift = rig.spawn((wall(64.0, 8.0), at(0.0, -4.0)));
            let stack = stack(&mut rig, height, top_first);
            for step in (1..6_u8).map(f32::from) {
                shift(&mut rig, lift, way.x, way.y);
                fall(&mut rig, &stack);
                assert_stacked_at(&rig, &stack, way.x * step, way.y * step);
                assert!(stack.iter().all(|&it| touching(&rig, it).floor().is_some()));
            }
        }
    }
}

#[test]
fn neighbours_ride_together_until_a_wall_stops_them() {
    for (sign, is_mover) in [(1.0, false), (-1.0, false), (1.0, true), (-1.0, true)] {
        for mut rig in Rig::in_each_schedule() {
            let ferry = rig.spawn(block(0.0, -4.0));
            rig.set(ferry, OrientedRect::new(200.0, 8.0));
            if !is_mover {
                rig.entity(ferry).remove::<HitMover>();
            }
            rig.spawn((wall(10.0, 10.0), at(sign * 37.1, 7.0)));
            let row = [-12.1, 0.0, 12.1].map(|x| rig.spawn(block(x, 6.0)));
            (0..2).for_each(|_| fall(&mut rig, &row));
            for x in [4.0, 8.0, 12.0, 14.1, 14.1] {
                shift(&mut rig, ferry, sign * 4.0, 0.0);
                fall(&mut rig, &row);
                assert_drawn_at(&rig, row[1], sign * (x - if x > 14.0 { 0.024 } else { 0.0 }), 6.0);
            }
        }
    }
}

#[test]
fn a_piston_pushes_a_row_and_crushes_it_only_when_there_is_no_room() {
    for sign in [1.0, -1.0] {
        let mut rig = Rig::new();
        let piston = rig.spawn((wall(10.0, 200.0), at(sign * -12.0, 0.0)));
        rig.spawn((wall(10.0, 200.0), at(sign * 125.0, 0.0)));
        let row = [0.0, 13.0, 26.0, 39.0, 52.0, 65.0].map(|x| rig.spawn(block(sign * x, 0.0)));
        rig.step();
        for step in 1..=12 {
            go(&mut rig, piston, sign * 5.0, 0.0);
            assert_eq!(row.iter().any(|&it| touching(&rig, it).is_crushed()), step > 10, "{step}");
            assert!(
                row.is_sorted_by_key(|&it| sign * drawn(&rig, it).x)
                    && sign * drawn(&rig, row[5]).x < 120.0
            );
        }
    }
}

#[test]
fn it_jumps_and_climbs_with_others_on_its_head() {
    for top_first in [false, true] {
        let mut rig = Rig::new();
        let ground = [(-50.0, 0.0), (20.0, 0.0), (120.0, 50.0), (120.0, -9.0), (-50.0, -9.0)];
        rig.spawn((HitPolygon::new(ground.map(Vec2::from)), HitLayers::new(WALLS, 0)));
        rig.spawn((wall(20.0, 10.0), at(0.0, 61.0)));
        let stack = stack(&mut rig, 3, top_first);
        for (jump, y) in [(9.0, 9.0), (9.0, 18.0), (9.0, 20.0), (-30.0, 0.0)] {
            shift(&mut rig, stack[0], 0.0, jump - GRAVITY);
            fall(&mut rig, &stack);
            assert!((drawn(&rig, stack[0]).y - 6.0 - y).abs() < 0.07);
            assert!((drawn(&rig, stack[2]).y - 30.0 - y).abs() < 0.07);
            assert_eq!(touching(&rig, stack[0]).ceiling().is_some(), y == 20.0);
        }
        for _ in 0..30 {
            shift(&mut rig, stack[0], 2.0, 0.0);
            fall(&mut rig, &stack);
        }
        assert_stacked_at(&rig, &stack, 60.0, 23.0);
    }
}

#[test]
fn a_mover_that_does_not_heed_another_pushes_it_in_the_same_step() {
    let mut rig = Rig::new();
    let layers = HitLayers::new(0b1000, HitLayers::ALL);
    let hero = rig.spawn((square(12.0), HitMover::new(CRATES), layers, at(13.0, 0.0)));
    let ram = rig.spawn(block(0.0, 0.0));
    rig.step();
    assert_eq!(go(&mut rig, ram, 20.0, 0.0).counts(), [0; 3]);
    assert_drawn_at(&rig, hero, 32.0, 0.0);
}

#[test]
fn a_heap_spreads_out_and_stays_in_its_room() {
    for (count, reach, half) in
        [(2, 0.0, 200.0), (200, 30.0, 200.0), (1000, 0.0, 500.0), (60, 0.0, 30.0)]
    {
        let (mut rig, mut rng) = (Rig::new(), seeded(1));
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
        rig.spawn(HitPolyline::new(corners.map(|it| Vec2::from(it) * half)));
        let mut any = || (2.0 * rng.f32() - 1.0) * reach;
        let mut spawn =
            |_| rig.spawn((HitPoints::circle(6.0), HitMover::default(), at(any(), any())));
        let heap: Vec<_> = (0..count).map(&mut spawn).collect();
        // Those that find no room at once try again.
        let (is_apart, has_room) = ((0..3).any(|_| rig.step().hits.is_empty()), half > 100.0);
        rig.step();
        assert_eq!(is_apart, has_room, "{count}");
        assert_eq!(heap.iter().all(|&it| !touching(&rig, it).is_crushed()), has_room);
        assert!(heap.iter().all(|&it| drawn(&rig, it).abs().max_element() < half - 5.9));
    }
}
