//! Where a mover gets to on the ground does not depend on the length of its steps.

use hit_test_2d::Cell;
use hit_test_2d::glam::{Affine2, Vec2, uvec2, vec2};

use crate::cases::{circle, figure, polygon, rect};
use crate::figure::Figure;
use crate::plan::Plan;
use crate::random::Sample;
use crate::slides::{Room, slope};
use crate::staying::{GRAVITY, capsule, hero, mask};

const SPEEDS: [f32; 4] = [0.05, 0.5, 2.5, 25.0];

/// Walks a distance, and checks that it never slows down or leaves the ground.
#[track_caller]
fn walks(mover: &Sample, walls: &[Sample], step_height: f32, distance: f32) {
    for speed in SPEEDS {
        let mut room = Room::new(mover.clone(), walls.to_vec()).with_up();
        room.step.step_height = step_height;
        room.go(0.0, -5.0);
        for _ in 0..(distance / speed) as usize {
            let slid = room.go(speed, GRAVITY);
            let keeps_pace = (slid.offset.x - speed).abs()
                < 0.01 * room.mover.shape().bounds().unwrap().size().x;
            assert!(
                keeps_pace && slid.offset.x > 0.9 * speed && slid.floor().is_some(),
                "{speed} {} {slid:?}",
                room.at()
            );
        }
        assert!(!room.is_inside());
    }
}

#[test]
fn a_level_dash_leaves_an_edge_that_is_higher_than_a_step() {
    for (mover, x) in [(hero(0.0, 11.0), 0.0), (capsule(12.0, 22.0, 0.0, 11.0), -3.0)] {
        let walls = vec![rect(vec2(100.0, 14.0), -50.0, -7.0), slope(0.0).moved(Vec2::Y * -7.0)];
        let mut room = Room::new(mover.moved(Vec2::X * x), walls).with_up();
        room.go(0.0, GRAVITY);
        (0..3).for_each(|_| _ = room.go(7.5, 0.0));
        room.assert_at(x + 22.5, 11.0);
    }
}

#[test]
fn two_legs_that_start_exactly_on_the_ground_walk_onto_a_ramp() {
    let legs = polygon(&[(-6, 0), (-2, 0), (-2, 8), (2, 8), (2, 0), (6, 0), (6, 22), (-6, 22)]);
    let ground = polygon(&[(-50, 0), (20, 0), (220, 50), (220, -20), (-50, -20)]);
    walks(&legs, &[ground], 0.0, 90.0);
    walks(&legs, &[slope(0.0), slope(14.0).moved(Vec2::X * 20.0)], 0.0, 90.0);
}

#[test]
fn it_takes_a_low_step_under_a_lintel() {
    for lintel in [22.1, 23.0, 26.0] {
        let walls = [
            slope(0.0),
            rect(vec2(90.0, 2.0), 65.0, 1.0),
            rect(vec2(90.0, 10.0), 65.0, lintel + 5.0),
        ];
        walks(&rect(vec2(12.0, 20.0), 0.0, 10.0), &walls, 8.0, 60.0);
        walks(&capsule(12.0, 20.0, 0.0, 10.0), &walls, 8.0, 60.0);
    }
}

#[test]
fn it_gets_over_a_lip_on_a_slope() {
    let ramp = polygon(&[(0, 0), (128, 0), (128, 128)]);
    let walls = [ramp.clone(), ramp.moved(vec2(128.0, 128.8))];
    for step_height in [0.0, 4.0] {
        walks(&capsule(80.0, 120.0, 30.0, 108.0), &walls, step_height, 150.0);
        walks(&rect(vec2(80.0, 120.0), 10.0, 111.0), &walls, step_height, 150.0);
    }
}

#[test]
fn it_climbs_a_bevel_or_a_pebble_that_is_lower_than_a_step() {
    for bump in [polygon(&[(20, 0), (22, 4), (60, 4), (60, 0)]), circle(3.0, 20.0, 0.0)] {
        walks(&hero(0.0, 11.0), &[slope(0.0), bump], 6.0, 26.0);
    }
}

#[test]
fn tiles_that_are_placed_by_hand_catch_nothing() {
    for lip in [0.02, 0.1, 0.24] {
        let tile = |x: u8| {
            rect(
                Vec2::splat(16.0),
                f32::from(x) * 16.0,
                f32::from(x % 3) * lip - 8.0 - f32::from(x % 3 / 2) * 1.5 * lip,
            )
        };
        let tiles: Vec<_> = (0..9).map(tile).collect();
        for mover in [hero(0.0, 11.0), capsule(12.0, 22.0, 0.0, 11.0)] {
            walks(&mover, &tiles, 0.0, 120.0);
            let mut room = Room::new(mover, tiles.clone()).with_up().with_one_way(9);
            assert!(
                (0..60).all(|_| room.go(2.0, GRAVITY).floor().is_some()),
                "{lip} {}",
                room.at()
            );
        }
        // The same as a wall, seen from above or while it falls.
        let turn = Affine2::from_angle(-std::f32::consts::FRAC_PI_2);
        for (up, pressure) in
            [(None, 0.0), (None, -1.0), (Some(Vec2::Y), 0.0), (Some(Vec2::Y), -1.0)]
        {
            let mut room =
                Room::new(hero(6.01, 0.0), tiles.iter().map(|it| it.under(turn)).collect());
            room.step.up = up;
            (0..50).for_each(|_| _ = room.go(pressure, -2.0));
            assert!(room.at().y < -99.0, "{lip} {up:?} {pressure} {}", room.at());
        }
    }
}

#[test]
fn it_drops_into_a_shaft_of_exactly_its_width() {
    for up in [None, Some(Vec2::Y)] {
        let walls = vec![rect(vec2(32.0, 64.0), -24.0, -32.0), rect(vec2(32.0, 128.0), 24.0, 0.0)];
        let mut room = Room::new(rect(Vec2::splat(16.0), -0.0001, 8.0), walls);
        room.step.up = up;
        (0..10).for_each(|_| _ = room.go(1.0, -1.0));
        room.assert_at(0.0, -2.0);
    }
}

#[test]
fn it_keeps_its_pace_up_a_masks_ramp() {
    for degrees in [10.0_f32, 30.0, 44.0] {
        let ramp = [mask(300, 300, |at| at.y < (at.x * degrees.to_radians().tan()).max(-60.0))];
        let y = (-100.0 * degrees.to_radians().tan()).max(-60.0) + 15.0;
        walks(&capsule(12.0, 22.0, -100.0, y), &ramp, 0.0, 150.0);
        walks(&hero(-100.0, y + 1.0), &ramp, 0.0, 150.0);
    }
}

#[test]
fn a_ball_rests_in_a_masks_corner() {
    let corner = mask(80, 80, |at| at.x > 10.0 || at.y < -10.0);
    for (radius, speed) in
        [3.0, 6.0, 10.0].into_iter().flat_map(|it| SPEEDS.map(|speed| (it, speed)))
    {
        for (way, up) in
            [(vec2(1.0, -1.0), None), (vec2(1.0, -0.3), None), (vec2(1.0, -0.3), Some(Vec2::Y))]
        {
            let (mut room, wish) =
                (Room::new(circle(radius, -3.0, 2.0), vec![corner.clone()]), way * speed);
            room.step.up = up;
            (0..(60.0 / speed) as usize + 2).for_each(|_| _ = room.go(wish.x, wish.y));
            for slid in (0..20).map(|_| room.go(wish.x, wish.y)) {
                assert_eq!(slid.offset, Vec2::ZERO, "{radius} {wish} {slid:?}");
            }
            assert!(
                room.at().distance(vec2(10.0 - radius, radius - 10.0)) < 0.1,
                "{radius} {wish} {up:?} {}",
                room.at()
            );
        }
    }
}

#[test]
fn it_stands_where_it_cannot_fall_and_can_jump_out() {
    let hole = |half: f32| {
        vec![
            rect(Vec2::splat(32.0), -16.0 - half, -16.0),
            rect(Vec2::splat(32.0), 16.0 + half, -16.0),
        ]
    };
    let hollows = [
        hole(8.0),
        hole(9.9),
        vec![slope(60.0), slope(-60.0)],
        vec![slope(80.0), slope(-85.0)],
        vec![slope(60.0), rect(vec2(20.0, 400.0), -20.0, 0.0)],
        vec![mask(200, 300, |at| at.y < 2.0 * at.x.abs())],
    ];
    for walls in hollows {
        let mut room = Room::new(capsule(20.0, 30.0, 0.5, 120.0), walls).with_up();
        (0..100).for_each(|_| _ = room.go(0.0, -3.0));
        let slid = room.go(0.0, GRAVITY);
        assert!(slid.floor().is_some() && slid.offset.length() < 0.01, "{:?} {slid:?}", room.mover);
        assert_eq!([GRAVITY, 9.0].map(|it| slid.clip_velocity(Vec2::Y * it).y), [0.0, 9.0]);
        assert_eq!(room.go(0.0, 9.0).offset, Vec2::Y * 9.0);
    }
}

#[test]
fn a_wide_box_stays_on_a_plank_that_tilts_back() {
    let plank = |degrees: f32| {
        rect(vec2(200.0, 8.0), 0.0, -4.0).under(Affine2::from_angle(degrees.to_radians()))
    };
    let about_pivot = |degrees: f32| {
        let mut plank = plank(degrees);
        (plank.quad, plank.transform.translation) =
            (plank.quad.map(|it| it.moved(Vec2::Y * -4.0)), Vec2::ZERO);
        plank
    };
    for plank in [&plank as &dyn Fn(f32) -> Sample, &about_pivot] {
        let mut room = Room::new(rect(vec2(32.0, 12.0), 0.0, 20.0), vec![plank(10.0)]).with_up();
        room.go(0.0, -20.0);
        for degrees in [8.0, 6.0, 8.0, 10.0].repeat(20) {
            room.walls[0] = plank(degrees);
            assert!(
                room.go(0.0, 0.0).floor().is_some() && room.at().x.abs() < 0.3,
                "{}",
                room.at()
            );
        }
    }
}

#[test]
fn every_cell_under_its_feet_is_listed() {
    for cell in [Cell::SOLID, Cell::SOLID.one_way(), Cell::slope(0.5, 0.5)] {
        let grid =
            figure(Figure::Grid(Plan::from_fn(uvec2(6, 1), Vec2::splat(16.0), |_| cell.clone())));
        let legs = polygon(&[(-20, 0), (-18, 0), (0, 8), (18, 0), (20, 0), (0, 22)])
            .moved(vec2(24.0, 20.0));
        for (mover, expected) in [(hero(31.0, 30.0), [1, 2]), (legs, [0, 2])] {
            let mut room = Room::new(mover, vec![grid.moved(Vec2::X * 48.0)]).with_up();
            for fall in [-30.0, GRAVITY] {
                let mut cells: Vec<_> =
                    room.go(0.0, fall).touches.iter().map(|it| it.part.cell().unwrap().x).collect();
                cells.sort_unstable();
                assert_eq!(cells, expected);
            }
        }
    }
}
