//! Movers: small inputs with their right answers.

use hit_test_2d::glam::{Affine2, Vec2, uvec2, vec2};
use hit_test_2d::slide::{Slide, Step, Surface, Wall, slide};
use hit_test_2d::{Cell, overlaps};

use crate::cases::{circle, figure, polygon, rect};
use crate::figure::Figure;
use crate::plan::Plan;
use crate::random::{Sample, dot};

/// A mover among walls, from step to step.
#[derive(Clone)]
pub struct Room {
    pub mover: Sample,
    pub walls: Vec<Sample>,
    /// How many of the walls, from the first on, are one-way.
    pub one_way: usize,
    pub step: Step,
    before: Vec<Sample>,
}

impl Room {
    pub fn new(mover: Sample, walls: Vec<Sample>) -> Self {
        let before = walls.clone();
        let mut step = Step::new(Vec2::ZERO);
        step.is_teleport = true;
        Self { mover, walls, one_way: 0, step, before }
    }

    pub fn with_up(mut self) -> Self {
        self.step.up = Some(Vec2::Y);
        self
    }

    pub fn with_one_way(self, one_way: usize) -> Self {
        Self { one_way, ..self }
    }

    pub fn at(&self) -> Vec2 {
        self.mover.transform.translation
    }

    pub fn go(&mut self, x: f32, y: f32) -> Slide {
        let before = std::mem::replace(&mut self.before, self.walls.clone());
        let mut walls: Vec<_> = self.walls.iter().map(|it| Wall::new(it.shape())).collect();
        for (index, (wall, then)) in walls.iter_mut().zip(&before).enumerate() {
            let now = &self.walls[index];
            let is_same = then.quad == now.quad && then.geometry.is_shared_with(&now.geometry);
            (wall.before, wall.former) = (Some(then.transform), (!is_same).then(|| then.shape()));
            wall.one_way = (index < self.one_way).then_some(Vec2::Y);
        }
        self.step.wish = vec2(x, y);
        let slid = slide(&[self.mover.shape()], &walls, &self.step);
        self.mover.transform.translation += slid.offset;
        self.step = self.step.after(&slid);
        (self.step.is_teleport, self.step.drops_through) = (false, false);
        slid
    }

    pub fn is_inside(&self) -> bool {
        self.walls[self.one_way..].iter().any(|wall| overlaps(&wall.shape(), &self.mover.shape()))
    }

    #[track_caller]
    pub fn assert_at(&self, x: f32, y: f32) {
        assert!(self.at().abs_diff_eq(vec2(x, y), 0.035), "{} is not {x}, {y}", self.at());
    }
}

fn square(side: f32, x: f32, y: f32) -> Sample {
    rect(Vec2::splat(side), x, y)
}

pub fn feet(x: f32, y: f32) -> [Sample; 3] {
    let pill = figure(Figure::Capsule([Vec2::ZERO, Vec2::Y * 12.0], 6.0));
    [square(12.0, x, y), circle(6.0, x, y), pill.moved(vec2(x, y))]
}

/// A thick slab whose top passes through the origin, rising to the right.
pub fn slope(degrees: f32) -> Sample {
    rect(vec2(2000.0, 100.0), 0.0, -50.0).under(Affine2::from_angle(degrees.to_radians()))
}

fn tiles(count: i16, y: f32) -> Vec<Sample> {
    (0..count).map(|index| square(16.0, f32::from(index) * 16.0 + 8.0, y)).collect()
}

#[test]
fn a_circle_rests_in_a_wide_corner() {
    let mut room = Room::new(circle(8.0, -40.0, 3.0), vec![slope(60.0), slope(120.0)]);
    let places: Vec<_> = (0..60).map(|_| (room.go(4.0, 0.0).touches.len(), room.at())).collect();
    room.assert_at(-9.238, 0.0);
    assert!(places[40..].iter().all(|&it| it == (2, room.at())), "{places:?}");
}

#[test]
fn nothing_is_squeezed_out_of_a_wedge() {
    for degrees in [10.0, 17.0, 30.0, 45.0] {
        for mover in [circle(8.0, -200.0, 0.0), square(16.0, -200.0, 0.0)] {
            let mut room =
                Room::new(mover, vec![slope(degrees / 2.0), slope(180.0 - degrees / 2.0)]);
            (0..6000).for_each(|_| _ = room.go(4.0, 0.3));
            assert_eq!(room.go(4.0, 0.3).offset, Vec2::ZERO);
            assert!(
                !room.is_inside() && room.at().y.abs() < 0.1 && room.at().x > -110.0,
                "{}",
                room.at()
            );
        }
    }
}

#[test]
fn a_corridor_of_exactly_its_width_is_passed_at_any_angle() {
    let plan = Plan::from_fn(uvec2(20, 3), Vec2::splat(16.0), |at| (at.y != 1).into());
    for walls in [[tiles(10, -16.0), tiles(10, 16.0)].concat(), vec![figure(Figure::Grid(plan))]] {
        for (angle, mover) in [0.0, 0.7, 2.0]
            .into_iter()
            .flat_map(|it| [(it, square(16.0, 8.0, 0.0)), (it, circle(8.0, 8.0, 0.0))])
        {
            let turn = Affine2::from_angle(angle);
            let mut room =
                Room::new(mover.under(turn), walls.iter().map(|it| it.under(turn)).collect());
            for way in [vec2(1.0, -1.0)].into_iter().chain([Vec2::X; 100]) {
                let way = turn.transform_vector2(way);
                assert!(!room.go(way.x, way.y).is_crushed);
            }
            let end = turn.transform_point2(vec2(109.0, 0.0));
            room.assert_at(end.x, end.y);
        }
    }
}

#[test]
fn a_floor_of_tiles_has_no_seams() {
    for mover in feet(168.0, 6.0).into_iter().chain([dot(Vec2::ZERO).moved(vec2(168.0, 0.001))]) {
        for up in [None, Some(Vec2::Y)] {
            let mut room = Room::new(mover.clone(), tiles(12, -8.0));
            room.step.up = up;
            for _ in 0..32 {
                let slid = room.go(-2.0, -4.0);
                assert!(slid.touches.iter().all(|it| it.normal.y > 0.99), "{slid:?}");
            }
            room.assert_at(104.0, mover.transform.translation.y);
        }
    }
}

#[test]
fn it_stands_on_a_floor_and_slides_down_what_is_steeper() {
    let on = |degrees: f32| {
        Room::new(circle(8.0, 0.0, 8.0 / degrees.to_radians().cos()), vec![slope(degrees)])
            .with_up()
    };
    for mut room in [on(30.0), on(45.0)] {
        assert!((0..600).all(|_| room.go(0.0, -0.5).floor().is_some()) && room.at().x.abs() < 0.01);
    }
    let mut room = on(60.0);
    for _ in 0..100 {
        let slid = room.go(0.0, -0.5);
        assert!((slid.offset.length() - 0.433).abs() < 1e-3 && slid.floor().is_none(), "{slid:?}");
    }
    assert!(room.go(5.0, -0.5).offset.y < 0.0, "it climbs");
}

#[test]
fn it_follows_hills_without_hopping_and_is_free_to_jump() {
    let hills = polygon(&[
        (-50, 0),
        (0, 0),
        (40, 39),
        (50, 39),
        (90, 0),
        (120, 20),
        (150, 0),
        (400, 0),
        (400, -50),
        (-50, -50),
    ]);
    for (mover, speed) in feet(-30.0, 6.0)
        .into_iter()
        .flat_map(|it| [0.7, 3.0, 11.0].map(|speed| (it.clone(), speed)))
    {
        let mut room = Room::new(mover, vec![hills.clone()]).with_up();
        while room.at().x < 200.0 {
            let slid = room.go(speed, -0.01);
            assert!(
                slid.floor().is_some() && (slid.offset.x - speed).abs() < 1e-3,
                "{} {slid:?}",
                room.at()
            );
        }
        let jump = room.go(speed, 0.5);
        assert_eq!((jump.offset, jump.floor()), (vec2(speed, 0.5), None));
    }
}

#[test]
fn it_walks_up_and_down_steps_of_its_height_and_no_higher() {
    for (mover, speed) in
        feet(-20.0, 6.0).into_iter().flat_map(|it| [0.3, 2.0, 9.0].map(|speed| (it.clone(), speed)))
    {
        for height in [2.0, 5.0, 8.0, 8.5, 12.0] {
            let mut room = Room::new(
                mover.clone(),
                vec![slope(0.0), rect(vec2(40.0, 2.0 * height), 20.0, 0.0)],
            )
            .with_up();
            room.step.step_height = 8.0;
            for _ in 0..(90.0 / speed) as usize {
                assert!(
                    room.go(speed, -0.2).floor().is_some() && !room.is_inside(),
                    "{height} {speed} {:?}",
                    room.mover
                );
            }
            assert_eq!(room.at().x > 60.0, height <= 8.0, "{height} {speed} {:?}", room.mover);
            assert!((room.at().y - 6.0).abs() < 0.03, "{height} {speed} {:?}", room.mover);
        }
    }
}

#[test]
fn it_walks_over_a_masks_hills_and_slides_along_its_walls() {
    let height = |x: f32| 20.0 * (x / 27.0).sin();
    let plan = Plan::from_fn(uvec2(500, 100), vec2(1.0, -1.0), |at| {
        (49.5 - (at.y as f32) < height(at.x as f32 - 249.5)).into()
    });
    let hills = figure(Figure::Mask(plan));
    for (mover, speed) in feet(-200.0, 40.0)
        .into_iter()
        .flat_map(|it| [0.3, 2.0, 7.0].map(|speed| (it.clone(), speed)))
    {
        let mut room = Room::new(mover.clone(), vec![hills.clone()]).with_up();
        room.go(0.0, -100.0);
        while room.at().x < 200.0 {
            let slid = room.go(speed, -0.1);
            assert!(
                slid.floor().is_some() && slid.offset.x > 0.9 * speed && !room.is_inside(),
                "{:?} {slid:?}",
                room.mover
            );
            let still = room.go(0.0, -0.5);
            assert!(still.offset.x.abs() < 1e-3, "{slid:?} {still:?}");
        }
        let mut room = Room::new(mover, vec![hills.clone()]);
        (0..(900.0 / speed) as usize)
            .take_while(|_| room.go(speed, -0.3 * speed).offset != Vec2::ZERO)
            .count();
        assert!(room.at().x > 250.0, "{:?}", room.mover);
    }
}

#[test]
fn one_way_tiles_and_cells_hold_only_from_above() {
    let slab = |index: i16| rect(vec2(16.0, 8.0), f32::from(index) * 16.0 + 8.0, -4.0);
    let plan = Plan::from_fn(uvec2(4, 1), vec2(16.0, 8.0), |_| Cell::SOLID.one_way());
    for (walls, one_way) in [
        ((0..4).map(slab).collect(), 4),
        (vec![figure(Figure::Grid(plan)).moved(vec2(32.0, -4.0))], 0),
    ] {
        let room =
            |x, y| Room { one_way, ..Room::new(square(12.0, x, y), Vec::clone(&walls)).with_up() };
        for (from, way) in [
            ((-20.0, -4.0), vec2(100.0, -1.0)),
            ((32.0, -30.0), vec2(0.0, 60.0)),
            ((32.0, 3.0), vec2(0.0, -10.0)),
        ] {
            let slid = room(from.0, from.1).go(way.x, way.y);
            assert_eq!((slid.offset, slid.touches), (way, Vec::new()));
        }
        let mut room = room(32.0, 20.0);
        assert!(room.go(0.0, -30.0).floor().unwrap().is_one_way);
        room.assert_at(32.0, 6.0);
        room.step.drops_through = true;
        assert!((0..100).all(|_| room.go(0.0, -0.001).floor().is_none()) && room.at().y < 5.9);
    }
}

#[test]
fn a_wall_beside_a_one_way_cell_still_holds() {
    let plan = Plan::from_fn(uvec2(6, 3), Vec2::splat(16.0), |at| {
        if at.x < 3 { Cell::SOLID.one_way() } else { Cell::SOLID }
    });
    let mut room = Room::new(square(12.0, -20.0, 0.0), vec![figure(Figure::Grid(plan))]);
    assert_eq!(room.go(50.0, 0.0).touches[0].part.cell(), Some(uvec2(3, 1)));
    room.assert_at(-6.0, 0.0);
    room.mover = square(12.0, -2.0, 0.0);
    room.go(0.0, 0.0);
    room.assert_at(-6.0, 0.0);
}

#[test]
fn it_rides_a_platform_with_no_lag() {
    for one_way in [0, 1] {
        let mut room = Room {
            one_way,
            ..Room::new(square(12.0, 20.0, 6.0), vec![rect(vec2(100.0, 8.0), 0.0, -4.0)]).with_up()
        };
        room.go(0.0, -0.5);
        for (way, x, y) in
            [((0.0, 5.0), 20.0, 11.0), ((30.0, -20.0), 50.0, -9.0), ((-30.0, 15.0), 20.0, 6.0)]
        {
            room.walls[0] = room.walls[0].moved(way.into());
            assert!(room.go(0.0, -0.5).floor().is_some());
            room.assert_at(x, y);
        }
        for _ in 0..50 {
            room.walls[0] = room.walls[0].under(Affine2::from_angle(0.01));
            assert!(room.go(0.0, -0.1).floor().is_some());
        }
        let foot = Vec2::from_angle(0.5) * 20.0;
        assert!((room.at().x - foot.x).abs() < 2.0 && room.at().y > foot.y + 6.0, "{}", room.at());
    }
}

#[test]
fn a_moving_wall_pushes_it_however_fast_and_thin() {
    let mut room = Room::new(circle(6.0, 0.0, 0.0), vec![rect(vec2(1.0, 100.0), -20.0, 0.0)]);
    room.go(0.0, 0.0);
    room.walls[0] = room.walls[0].moved(Vec2::X * 100.0);
    assert_eq!(room.go(0.0, 1.0).touches[0].normal, Vec2::X);
    room.assert_at(86.5, 1.0);
}

#[test]
fn it_is_pushed_out_the_short_way() {
    let wall: Vec<_> = (0..9_u8).flat_map(|row| tiles(9, -8.0 - 16.0 * f32::from(row))).collect();
    for (x, y) in [(32.1, 0.0), (40.0, -3.0), (70.0, -40.0)] {
        let mut room = Room::new(square(12.0, x, y), wall.clone());
        assert!(!room.go(0.0, 0.0).is_crushed && !room.is_inside());
        assert!(
            room.at().distance(vec2(x, 6.0)) < if y < -10.0 { 20.0 } else { 0.03 },
            "{}",
            room.at()
        );
    }
    let mut room = Room::new(rect(vec2(40.0, 4.0), 0.0, 2.0), vec![slope(0.0)]);
    room.go(0.0, 0.0);
    room.mover.transform.matrix2 = Affine2::from_angle(90_f32.to_radians()).matrix2 * 1.5;
    room.go(0.0, 0.0);
    room.assert_at(0.0, 30.0);
}

#[test]
fn closing_walls_crush_it_with_no_jump_and_let_it_go_again() {
    for speed in [0.0, 0.5] {
        let mut room = Room::new(
            square(12.0, 0.0, 0.0),
            vec![rect(vec2(20.0, 30.0), -20.0, 0.0), rect(vec2(20.0, 30.0), 20.0, 0.0)],
        );
        for step in 0..48 {
            let sign = if step < 24 { 1.0 } else { -1.0 };
            room.walls[0] = room.walls[0].moved(Vec2::X * sign * (0.75 - speed));
            room.walls[1] = room.walls[1].moved(Vec2::X * -sign * speed);
            let (room_left, slid) = (
                room.walls[1].transform.translation.x
                    - room.walls[0].transform.translation.x
                    - 20.0,
                room.go(0.0, 0.0),
            );
            assert_eq!(slid.is_crushed, room_left < 12.0, "{speed} {step}");
            assert!(slid.offset.length() < 1.6, "{speed} {step} {slid:?}");
        }
    }
}

#[test]
fn no_speed_tunnels_and_bad_wishes_are_none() {
    let line =
        figure(Figure::Polyline(vec![vec2(50.0, -99.0), vec2(50.0, 0.0), vec2(50.0, 99.0)], 0.0));
    let arrow = polygon(&[(0, 0), (-9, 5), (-6, 0), (-9, -5)]);
    for (mover, reach) in [(circle(4.0, 0.0, 0.0), 4.0), (dot(Vec2::ZERO), 0.0), (arrow, 0.0)] {
        for speed in [60.0, 1e6, f32::MAX] {
            let mut room = Room::new(mover.clone(), vec![line.clone()]);
            assert_eq!(room.go(f32::NAN, 1.0).offset, Vec2::ZERO);
            room.go(speed, 0.0);
            room.assert_at(50.0 - reach, 0.0);
        }
    }
}

#[test]
fn clipping_a_velocity_takes_away_what_is_blocked() {
    let mut room = Room::new(
        square(12.0, 0.0, 6.0),
        vec![slope(0.0), rect(vec2(20.0, 99.0), 30.0, 0.0), rect(vec2(99.0, 10.0), 0.0, 35.0)],
    )
    .with_up();
    assert_eq!(room.go(1.0, -1.0).clip_velocity(vec2(60.0, -60.0)), vec2(60.0, 0.0));
    let corner = room.go(30.0, -1.0);
    assert_eq!(
        [vec2(60.0, -60.0), vec2(-5.0, 9.0)].map(|it| corner.clip_velocity(it)),
        [Vec2::ZERO, vec2(-5.0, 9.0)]
    );
    let jump = room.go(-1.0, 50.0);
    assert_eq!(
        (jump.touches[0].surface, jump.clip_velocity(vec2(-1.0, 50.0))),
        (Surface::Ceiling, Vec2::NEG_X)
    );
}

#[test]
fn it_stands_at_the_foot_of_a_steep_slope_of_the_same_shape() {
    let ground = polygon(&[(-50, 0), (0, 0), (20, 40), (20, -20), (-50, -20)]);
    for mover in feet(-20.0, 6.0) {
        let mut room = Room::new(mover, vec![ground.clone()]).with_up();
        assert!((0..40).all(|_| room.go(1.0, -0.2).floor().is_some()) && room.at().y < 6.03);
    }
}
