//! A mover stays on its side, whatever brings it and a wall together.

use hit_test_2d::glam::{Affine2, Vec2, uvec2, vec2};
use hit_test_2d::{Cell, Quad};

use crate::cases::{circle, figure, polygon, rect};
use crate::figure::Figure;
use crate::plan::Plan;
use crate::random::Sample;
use crate::slides::{Room, slope};

pub const GRAVITY: f32 = -0.44;

pub fn hero(x: f32, y: f32) -> Sample {
    rect(vec2(12.0, 22.0), x, y)
}

pub fn capsule(width: f32, height: f32, x: f32, y: f32) -> Sample {
    let end = Vec2::Y * (height - width) / 2.0;
    figure(Figure::Capsule([-end, end], width / 2.0)).moved(vec2(x, y))
}

pub fn mask(width: u32, height: u32, is_solid: impl Fn(Vec2) -> bool) -> Sample {
    let size = uvec2(width, height);
    let middle = |at: Vec2| (at + 0.5 - size.as_vec2() / 2.0) * vec2(1.0, -1.0);
    figure(Figure::Mask(Plan::from_fn(size, vec2(1.0, -1.0), |at| {
        is_solid(middle(at.as_vec2())).into()
    })))
}

fn square_ring(half: f32) -> Vec<Vec2> {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|it| Vec2::from(it) * half).to_vec()
}

/// Each has its top at y = 0, from x = -32 to 32.
fn ledges(mover: &Sample) -> [Room; 3] {
    let cells = Plan::from_fn(uvec2(4, 1), Vec2::splat(16.0), |_| Cell::SOLID.one_way());
    let line = figure(Figure::Polyline(vec![vec2(-32.0, 0.0), Vec2::ZERO, vec2(32.0, 0.0)], 0.0));
    [
        (rect(vec2(64.0, 8.0), 0.0, -4.0), 1),
        (figure(Figure::Grid(cells)).moved(Vec2::Y * -8.0), 0),
        (line, 1),
    ]
    .map(|(ledge, one_way)| Room::new(mover.clone(), vec![ledge]).with_up().with_one_way(one_way))
}

#[test]
fn a_ball_stays_in_the_corner_of_a_cabin_that_moves() {
    let cabin = figure(Figure::Polygon(vec![square_ring(40.0), square_ring(42.0)]));
    for speed in [0.1, 10.0, 70.0] {
        let mut room = Room::new(circle(6.0, -34.0, -34.0), vec![cabin.clone()]);
        room.go(0.0, 0.0);
        for step in 1..=5_u8 {
            room.walls[0] = room.walls[0].moved(Vec2::splat(speed));
            assert!(!room.go(0.0, 0.0).is_crushed);
            let corner = f32::from(step) * speed - 34.0;
            room.assert_at(corner, corner);
        }
    }
}

#[test]
fn a_one_way_ledge_holds_what_grows_leans_or_gets_another_shape() {
    let changes: [fn(&mut Sample); 5] = [
        |it| it.transform.matrix2 *= 1.01,
        |it| it.transform.matrix2 *= 1.6,
        |it| it.transform.matrix2 *= Affine2::from_angle(3_f32.to_radians()).matrix2,
        |it| it.transform.matrix2.y_axis *= -1.0,
        |it| *it = polygon(&[(-6, -14), (6, -9), (0, 0), (2, 12)]).moved(it.transform.translation),
    ];
    for mover in [hero(1.0, 11.0), capsule(12.0, 22.0, 1.0, 11.0)] {
        for (change, mut room) in
            changes.into_iter().flat_map(|it| ledges(&mover).map(|room| (it, room)))
        {
            room.go(0.0, GRAVITY);
            change(&mut room.mover);
            assert!((0..30).all(|_| room.go(0.0, GRAVITY).floor().is_some()), "{:?}", room.mover);
            assert!(room.mover.shape().bounds().unwrap().min.y < 0.05 && room.at().y > 10.0);
        }
    }
}

#[test]
fn a_one_way_slope_holds_what_is_mirrored() {
    let cells = Plan::from_fn(uvec2(6, 6), Vec2::splat(16.0), |at| match at.x == at.y {
        true => Cell::slope(0.0, 1.0).one_way(),
        false => Cell::EMPTY,
    });
    let mut offset = hero(0.0, 40.0);
    offset.quad = offset.quad.map(|it| it.moved(Vec2::X * -3.0));
    for mover in [offset, polygon(&[(-6, -11), (6, 0), (-6, 11)]).moved(Vec2::Y * 40.0)] {
        for (wall, one_way) in [(slope(30.0), 1), (figure(Figure::Grid(cells.clone())), 0)] {
            let mut room = Room::new(mover.clone(), vec![wall]).with_up().with_one_way(one_way);
            room.go(0.0, -50.0);
            for _ in 0..4 {
                room.mover.transform.matrix2.x_axis *= -1.0;
                (0..40).for_each(|_| _ = room.go(0.0, GRAVITY));
                assert!(
                    room.go(0.0, GRAVITY).floor().is_some() && room.at().y > 0.0,
                    "{:?}",
                    room.mover
                );
            }
        }
    }
}

#[test]
fn it_stands_on_a_one_way_ledge_that_it_is_put_on_with_gravity() {
    for mut room in ledges(&hero(0.0, 11.0 + GRAVITY)) {
        assert!(room.go(0.0, 0.0).floor().is_some());
        room.assert_at(0.0, 11.0);
    }
}

#[test]
fn a_push_counts_toward_a_move_the_same_way() {
    let mut room = Room::new(rect(Vec2::splat(12.0), 0.0, 6.0), vec![slope(0.0)]).with_up();
    room.go(0.0, GRAVITY);
    room.mover.quad = Some(Quad::new(vec2(12.0, 22.0)));
    assert!(room.go(0.0, 5.0).floor().is_some());
    room.assert_at(0.0, 11.0);

    let mut room = Room::new(hero(0.0, 0.0), vec![rect(vec2(4.0, 50.0), -8.0, 0.0)]);
    room.go(0.0, 0.0);
    room.walls[0] = room.walls[0].moved(Vec2::X * 2.0);
    room.go(3.0, 0.0);
    room.assert_at(3.0, 0.0);
}

#[test]
fn a_flip_does_not_take_it_through_a_wall() {
    let mover = Sample::new(
        Some(Quad::new(vec2(30.0, 80.0)).moved(Vec2::X * 12.0)),
        vec![],
        Affine2::IDENTITY,
    );
    let mut room = Room::new(mover, vec![rect(vec2(8.0, 200.0), -10.0, 0.0)]);
    room.go(0.0, 0.0);
    room.mover.transform.matrix2.x_axis *= -1.0;
    room.go(0.0, 0.0);
    room.assert_at(21.0, 0.0);
}

#[test]
fn a_turning_mask_stays_above_a_bare_line() {
    let line = figure(Figure::Polyline(vec![vec2(-90.0, 20.0), Vec2::ZERO, vec2(90.0, 10.0)], 0.0));
    let disc = mask(16, 16, |at| at.length() < 8.0).moved(vec2(-3.0, 12.0));
    let mut room = Room::new(disc, vec![line]).with_up();
    for _ in 0..400 {
        room.mover.transform.matrix2 *= Affine2::from_angle(0.01).matrix2;
        assert!(!room.go(0.0, GRAVITY).is_crushed && room.at().y > 7.0, "{}", room.at());
    }
}

#[test]
fn a_one_way_lift_goes_on_through_what_it_holds_against_a_ceiling() {
    for speed in [0.05, 1.0, 7.0] {
        for mut room in ledges(&hero(0.0, 11.0)) {
            room.walls.push(rect(vec2(200.0, 16.0), 0.0, 35.0));
            room.go(0.0, GRAVITY);
            for _ in 0..(14.0 / speed) as usize {
                room.walls[0] = room.walls[0].moved(Vec2::Y * speed);
                assert!(!room.go(0.0, 0.0).is_crushed && room.at().y < 16.001);
            }
            assert!(room.at().y > 15.9 && room.step.floor.is_none(), "{speed} {}", room.at());
        }
    }
}

#[test]
fn it_does_not_land_on_the_seam_of_a_ledge_that_it_is_passing_through() {
    let tile = |x: i8| rect(Vec2::splat(16.0), f32::from(x) * 16.0 + 8.0, -8.0);
    for (x, dip) in [(4.0, 1.0), (-2.0, 0.4), (5.0, 2.0)] {
        let mover = capsule(12.0, 20.0, x, -40.0);
        let tiles = Room::new(mover.clone(), (-2..2).map(tile).collect()).with_up().with_one_way(4);
        for mut room in ledges(&mover).into_iter().chain([tiles]) {
            room.go(0.0, 50.0 - dip);
            assert!(
                (0..40).all(|_| room.go(0.0, GRAVITY).floor().is_none()),
                "{x} {:?}",
                room.walls
            );
        }
    }
}

#[test]
fn a_wall_that_grows_or_is_edited_leaves_it_on_its_side() {
    // A pillar shoots up beneath it, by a new rectangle or by its scale.
    let growths: [fn(&mut Sample); 2] = [
        |it| it.quad = Some(Quad::new(vec2(14.0, 100.0))),
        |it| it.transform.matrix2.y_axis *= 5.0,
    ];
    for grow in growths {
        let mut room = Room::new(hero(0.0, 21.0), vec![rect(vec2(14.0, 20.0), 0.0, 0.0)]).with_up();
        room.go(0.0, GRAVITY);
        grow(&mut room.walls[0]);
        assert!(room.go(0.0, GRAVITY).floor().is_some());
        room.assert_at(0.0, 61.0);
    }
    // Earth is heaped on it, and the nearest air is beyond the wall behind it.
    let earth = |columns: u32| {
        let is_solid = |x: u32, y: u32| y == 0 || y == 19 || x <= columns;
        figure(Figure::Grid(Plan::from_fn(uvec2(40, 20), Vec2::splat(4.0), |at| {
            is_solid(at.x, at.y).into()
        })))
    };
    let mut room = Room::new(circle(6.0, -70.0, 0.0), vec![earth(0)]);
    room.go(0.0, 0.0);
    room.walls[0] = earth(14);
    assert!(!room.go(0.0, 0.0).is_crushed);
    room.assert_at(-14.0, 0.0);
}

#[test]
fn being_crushed_is_no_way_through() {
    for mover in [hero(0.0, 11.0), capsule(12.0, 22.0, 0.0, 11.0)] {
        let line = |y: f32| figure(Figure::Polyline(vec![vec2(-99.0, y), vec2(99.0, y)], 0.0));
        let mut room = Room::new(mover, vec![line(0.0), line(30.0)]);
        room.go(0.0, 0.0);
        for step in 0..58 {
            room.walls[1] = room.walls[1].moved(Vec2::Y * if step < 29 { -1.0 } else { 1.0 });
            let (ceiling, slid) =
                (30.0 + room.walls[1].transform.translation.y, room.go(0.0, -3.0));
            assert!((0.0..ceiling).contains(&room.at().y) && slid.is_crushed == (ceiling < 22.0));
        }
        room.assert_at(0.0, 11.0);
    }
}

#[test]
fn it_finds_its_way_out_from_any_depth() {
    let earth = mask(1200, 1200, |_| true);
    let tile = |at: u16| {
        rect(
            Vec2::splat(400.0),
            f32::from(at % 9) * 400.0 - 1600.0,
            f32::from(at / 9) * -400.0 + 400.0,
        )
    };
    for walls in [vec![earth], (0..81).map(tile).collect()] {
        let mut room = Room::new(circle(3.0, 0.0, 100.0), walls);
        assert!(!room.go(0.0, 0.0).is_crushed);
        room.assert_at(0.0, 603.0);
    }
}
