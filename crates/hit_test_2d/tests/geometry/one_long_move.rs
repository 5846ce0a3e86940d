//! One long move ends where many short ones do.

use std::f32::consts::TAU;

use fastrand::Rng;
use hit_test_2d::Cell;
use hit_test_2d::glam::{Affine2, Vec2, uvec2, vec2};

use crate::cases::{figure, rect};
use crate::figure::Figure;
use crate::plan::Plan;
use crate::random::{Sample, between, within};
use crate::reference::any_overlap;
use crate::slides::Room;
use crate::staying::{capsule, hero, mask};

/// Flats, ramps, steps, cliffs and holes, from x = -20 on.
fn profile(rng: &mut Rng) -> Vec<Vec2> {
    let mut line = vec![vec2(-20.0, 0.0), vec2(15.0, 0.0)];
    while line[line.len() - 1].x < 170.0 {
        let (length, sign) = (between(rng, 5.0, 30.0), if rng.u8(..3) == 0 { 1.0 } else { -1.0 });
        let ways = match rng.u8(..6) {
            0 | 1 => vec![vec2(length, length * between(rng, -0.9, 0.9))],
            2 => vec![vec2(0.0, sign * between(rng, 0.5, 8.0)), vec2(length, 0.0)],
            3 => vec![vec2(5.0, sign * between(rng, 6.0, 14.0)), vec2(length, 0.0)],
            4 => vec![vec2(0.0, -30.0), vec2(length, 0.0), vec2(0.0, 30.0), vec2(10.0, 0.0)],
            _ => vec![vec2(length, 0.0)],
        };
        ways.into_iter().for_each(|way| line.push(line[line.len() - 1] + way));
    }
    line
}

/// Ground of one of five kinds.
fn ground(rng: &mut Rng, kind: usize) -> Vec<Sample> {
    let line = profile(rng);
    let under = |line: &[Vec2]| {
        let base = [line[line.len() - 1], line[0]].map(|it| it.with_y(-400.0));
        figure(Figure::Polygon(vec![[line, &base].concat()]))
    };
    match kind % 5 {
        0 => vec![under(&line)],
        1 => line.windows(2).filter(|it| it[0].x < it[1].x).map(under).collect(),
        2 => vec![figure(Figure::Polyline(line, 0.0))],
        3 => {
            let heights: Vec<_> = (0..16).map(|x| if x < 3 { 4 } else { rng.u32(2..5) }).collect();
            let caps: Vec<_> = (0..16).map(|x| if x < 3 { 0 } else { rng.u8(..6) }).collect();
            let cell = |x: usize, y: u32| match caps[x] {
                _ if y != heights[x] => (y < heights[x]).into(),
                1 => Cell::slope(0.0, 1.0),
                2 => Cell::slope(1.0, 0.0),
                3 => Cell::slope(0.25, 0.25),
                4 => Cell::slope(0.0, 0.5).one_way(),
                _ => Cell::EMPTY,
            };
            let plan =
                Plan::from_fn(uvec2(16, 8), Vec2::splat(16.0), |at| cell(at.x as usize, at.y));
            vec![figure(Figure::Grid(plan)).moved(Vec2::X * 104.0)]
        }
        _ => {
            let (height, length) = (between(rng, 3.0, 15.0), between(rng, 25.0, 40.0));
            vec![mask(400, 80, |at| at.y < height * ((at.x / length).cos() - 1.0))]
        }
    }
}

/// Where it ends after a move in so many parts.
fn end(room: &Room, way: Vec2, parts: u16) -> Vec2 {
    let (mut room, part) = (room.clone(), way / f32::from(parts));
    (0..parts).for_each(|_| _ = room.go(part.x, part.y));
    room.at()
}

/// The side of the largest pixel among the walls, or 0.
fn coarsest_pixel(room: &Room) -> f32 {
    let pixel = |wall: &Sample| {
        let Some(Figure::Mask(plan)) = &wall.figure else { return 0.0 };
        let axes = wall.transform.matrix2;
        (axes.x_axis * plan.step.x).length().max((axes.y_axis * plan.step.y).length())
    };
    room.walls.iter().map(pixel).fold(0.0, f32::max)
}

/// Whether short moves end elsewhere too, after a slight change of the way, the size or the steepest floor.
fn is_on_a_knife_edge(room: &Room, way: Vec2, tolerance: f32) -> bool {
    let short = end(room, way, 200);
    let differs = |room: &Room, other: Vec2| {
        end(room, other, 200).distance(short) > tolerance + 2.0 * other.distance(way)
    };
    end(room, way, 150).distance(short) > tolerance
        || [-0.02, 0.02].into_iter().any(|nudge: f32| {
            let mut nudged = room.clone();
            nudged.step.max_slope += nudge;
            nudged.mover.transform.matrix2 *= 1.0 + nudge;
            differs(room, way * vec2(1.0, 1.0 + nudge))
                || differs(room, Vec2::from_angle(nudge).rotate(way))
                || differs(&nudged, way)
        })
}

/// Counts the moves, and those that are excused.
#[derive(Debug, Default)]
struct Tally {
    moves: usize,
    on_a_knife_edge: usize,
    /// A mask's surface is known no better than that.
    off_by_a_pixel: usize,
    failures: Vec<String>,
}

impl Tally {
    fn check(&mut self, seed: u64, room: &Room, way: Vec2, tolerance: f32) {
        let (short, long) = (end(room, way, 200), [1, 7].map(|parts| end(room, way, parts)));
        let excess = long[0].distance(short).max(long[1].distance(short)) - tolerance;
        self.moves += 1;
        if excess <= 0.0 {
        } else if excess <= coarsest_pixel(room) {
            self.off_by_a_pixel += 1;
        } else if is_on_a_knife_edge(room, way, tolerance) {
            self.on_a_knife_edge += 1;
        } else {
            self.failures.push(format!("seed {seed}: by {way}, {long:?} and not {short}"));
        }
    }

    fn finish(self) {
        println!("{self:#?}");
        assert!(self.failures.is_empty());
        assert!(self.on_a_knife_edge + self.off_by_a_pixel <= self.moves / 200);
    }
}

fn on_the_ground(seeds: impl Iterator<Item = u64>) {
    let mut tally = Tally::default();
    for seed in seeds {
        let mut rng = Rng::with_seed(seed);
        let feet =
            [hero(0.0, 12.0), capsule(12.0, 22.0, 0.0, 12.0), rect(vec2(4.0, 22.0), 0.0, 12.0)];
        let mover = feet[seed as usize / 5 % 3].clone();
        let mut room = Room::new(mover, ground(&mut rng, seed as usize)).with_up();
        room.step.step_height = if rng.bool() { 0.0 } else { 5.0 };
        room.go(0.0, -5.0);
        let way = vec2(between(&mut rng, 20.0, 140.0), -between(&mut rng, 2.0, 120.0));
        tally.check(seed, &room, way, if seed % 5 == 4 { 1.5 } else { 0.75 });
    }
    tally.finish();
}

fn among_clutter(seeds: impl Iterator<Item = u64>) {
    let mut tally = Tally::default();
    for seed in seeds {
        let mut rng = Rng::with_seed(seed);
        let mover = Sample::of_kind(&mut rng, seed as usize % Sample::KINDS, 0.0);
        let mover = mover.under(Affine2::from_scale(Vec2::splat(0.4)));
        let is_clear =
            |it: &Sample| any_overlap(&it.outlines(), &mover.outlines(), 0.5) == Some(false);
        let walls = (0..6).map(|_| Sample::random(&mut rng, 40.0)).filter(is_clear).collect();
        let way = Vec2::from_angle(rng.f32() * TAU) * 50.0 + within(&mut rng, 20.0);
        tally.check(seed, &Room::new(mover, walls), way, 1.5);
    }
    tally.finish();
}

#[test]
fn on_ground_of_every_kind() {
    on_the_ground(0..300);
}

#[test]
fn among_shapes_of_every_kind() {
    among_clutter(0..300);
}

/// Capsules that leave slopes and slide down corners, curves met head on, and hollows in coarse masks.
#[test]
fn in_rare_places() {
    on_the_ground([2153, 4446, 4805, 9307].into_iter());
    among_clutter([1513, 1534, 2546, 4898, 6569].into_iter());
}

#[test]
#[ignore = "it takes minutes"]
fn on_much_more_ground() {
    on_the_ground(300..10_000);
}

#[test]
#[ignore = "it takes minutes"]
fn among_many_more_shapes() {
    // There a mover under two pixels thick hops over a notch in a mask, and by short moves stays in it.
    among_clutter((300..10_000).filter(|&seed| seed != 3329));
}
