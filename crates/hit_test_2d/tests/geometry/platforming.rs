//! Movers under gravity, as a platformer's loop moves them.

use hit_test_2d::Cell;
use hit_test_2d::glam::{Vec2, uvec2, vec2};
use hit_test_2d::slide::Slide;

use crate::cases::{figure, polygon, rect};
use crate::figure::Figure;
use crate::plan::Plan;
use crate::slides::{Room, feet, slope};

/// Its velocity is in units a step.
struct Player {
    room: Room,
    velocity: Vec2,
}

impl Player {
    fn landed(room: Room) -> Self {
        let mut player = Self { room: room.with_up(), velocity: Vec2::ZERO };
        assert!((0..200).any(|_| player.run(0.0).floor().is_some()));
        player
    }

    fn run(&mut self, speed: f32) -> Slide {
        let wish = vec2(speed, self.velocity.y - 1.0 / 3.0);
        let slid = self.room.go(wish.x, wish.y);
        self.velocity = slid.clip_velocity(wish);
        slid
    }

    fn raise_first_wall(&mut self, by: f32) {
        self.room.walls[0] = self.room.walls[0].moved(Vec2::Y * by);
    }
}

#[test]
fn a_lift_that_crushes_it_does_not_make_it_jump() {
    for mover in feet(0.0, 8.0) {
        let walls = vec![rect(vec2(60.0, 8.0), 0.0, -4.0), rect(vec2(200.0, 16.0), 0.0, 48.0)];
        let (mut player, mut crushed) = (Player::landed(Room::new(mover, walls)), 0);
        for _ in 0..45 {
            player.raise_first_wall(1.0);
            let slid = player.room.go(0.0, -0.3);
            assert!(slid.offset.length() < 3.5, "{slid:?}");
            crushed += usize::from(slid.is_crushed);
        }
        assert!(crushed > 12, "{crushed}");
    }
}

#[test]
fn it_drops_through_a_one_way_slope_and_onto_the_next_ledge() {
    let plan = Plan::from_fn(uvec2(8, 8), Vec2::splat(16.0), |at| match at.y {
        0 => Cell::SOLID.one_way(),
        y if y == at.x => Cell::slope(0.0, 1.0).one_way(),
        _ => Cell::EMPTY,
    });
    for mover in (0..32_u8).flat_map(|x| feet(f32::from(x), 70.0)) {
        let mut player = Player::landed(Room::new(mover, vec![figure(Figure::Grid(plan.clone()))]));
        player.room.step.drops_through = true;
        (0..60).for_each(|_| _ = player.run(0.0));
        assert!((player.room.at().y + 42.0).abs() < 0.03, "{:?}", player.room.mover);
    }
}

#[test]
fn it_drops_through_a_sinking_lift() {
    let mut room = Room::new(feet(0.0, 8.0)[0].clone(), vec![rect(vec2(60.0, 8.0), 0.0, -4.0)]);
    room.one_way = 1;
    let mut player = Player::landed(room);
    player.room.step.drops_through = true;
    for _ in 0..40 {
        player.raise_first_wall(-2.0);
        assert_eq!(player.run(0.0).floor(), None);
    }
}

#[test]
fn pushing_against_a_steep_slope_does_not_slow_the_fall() {
    for (mover, speed) in feet(30.0, 120.0).into_iter().zip([0.5, 2.5, 2.5]) {
        let walls = vec![polygon(&[(0, 0), (100, 0), (100, 173)]), slope(0.0)];
        let mut player = Player { room: Room::new(mover, walls).with_up(), velocity: Vec2::ZERO };
        assert!((0..100).any(|_| player.run(speed).floor().is_some()), "{:?}", player.room.mover);
    }
}

#[test]
fn it_climbs_narrow_stairs_of_exactly_its_step_height() {
    let step = |index: u8| {
        rect(vec2(400.0, 4.0), 200.0 + 4.0 * f32::from(index), 2.0 + 4.0 * f32::from(index))
    };
    for speed in [0.08, 0.33, 2.5, 10.0] {
        for mover in [-5.6667, -12.0].into_iter().flat_map(|x| feet(x - 0.01, 6.0)) {
            let mut player =
                Player::landed(Room::new(mover, (0..8).map(step).chain([slope(0.0)]).collect()));
            player.room.step.step_height = 4.0;
            (0..(200.0 / speed) as usize).for_each(|_| _ = player.run(speed));
            assert!((player.room.at().y - 38.0).abs() < 0.03, "{speed} {:?}", player.room.mover);
        }
    }
}

#[test]
fn it_enters_a_tunnel_of_exactly_its_height() {
    for (mover, height) in feet(-30.0, 20.0).into_iter().zip([12.0, 12.0, 24.0]) {
        let walls = vec![slope(0.0), rect(vec2(100.0, 10.0), 50.0, height + 5.0)];
        let mut player = Player::landed(Room::new(mover, walls));
        (0..40).for_each(|_| _ = player.run(2.0));
        assert!(player.room.at().x > 47.0 && !player.room.is_inside(), "{:?}", player.room.mover);
    }
}
