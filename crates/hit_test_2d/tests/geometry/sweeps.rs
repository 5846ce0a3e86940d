//! Sweeps against fine sub-stepping.

use fastrand::Rng;
use hit_test_2d::glam::{Affine2, Vec2, uvec2, vec2};
use hit_test_2d::world::{ColliderDef, CollisionWorld, OneThread, Placement};
use hit_test_2d::{Quad, contact, distance};

use crate::cases::{circle, figure, polygon, swept};
use crate::figure::Figure;
use crate::plan::Plan;
use crate::random::{Sample, between, within};
use crate::test_seeds::seeded;

const SUB_STEPS: u16 = 400;

#[derive(Debug)]
struct Mover {
    start: Sample,
    shift: Vec2,
    turn: f32,
    swept: bool,
}

impl Mover {
    fn at(&self, time: f32) -> Sample {
        let Affine2 { matrix2, translation } = self.start.transform;
        let transform =
            Affine2::from_angle_translation(self.turn * time, translation + self.shift * time)
                * Affine2::from_mat2(matrix2);
        Sample { transform, ..self.start.clone() }
    }

    fn random(rng: &mut Rng, swept: bool) -> Self {
        let start = Sample::random(rng, 70.0);
        let shift = within(rng, 40.0) - 1.5 * start.transform.translation;
        Self { start, shift, turn: if rng.bool() { 0.0 } else { between(rng, -3.0, 3.0) }, swept }
    }

    /// At rest, or moving by less than its own length.
    fn slow(rng: &mut Rng) -> Self {
        let start = Sample::random(rng, 20.0);
        let length = start.shape().bounds().unwrap().size().max_element();
        let shift = if rng.bool() { Vec2::ZERO } else { within(rng, 0.5 * length) };
        Self { start, shift, turn: 0.0, swept: false }
    }
}

fn depth_at(movers: &[Mover; 2], time: f32) -> f32 {
    contact(&movers[0].at(time).shape(), &movers[1].at(time).shape()).map_or(0.0, |hit| hit.depth)
}

fn distance_to(sample: &Sample, point: Vec2) -> f32 {
    let mut world = CollisionWorld::default();
    sample.insert(&mut world, 0);
    world.step(&mut OneThread).unwrap();
    world.in_space(0).nearest(point, hit_test_2d::world::Filter::ALL).unwrap().distance
}

#[test]
fn a_rectangle_that_is_squashed_into_a_line_touches_with_its_tip() {
    let quad = Quad { center: vec2(-2.8, 2.9), half_x: vec2(9.8, 10.3), half_y: vec2(-1.4, 1.3) };
    let squash = Affine2::from_cols(vec2(0.747, 0.0), vec2(-0.665, 0.0), vec2(40.0, 7.5));
    let wall = Sample::new(Some(Quad::new(vec2(4.0, 200.0))), vec![], Affine2::IDENTITY);
    for turn in (1..300_u16).map(|it| f32::from(it) / 100.0) {
        let start = Sample::new(Some(quad), vec![], squash);
        let line = Mover { start, shift: vec2(-75.0, -43.6), turn, swept: true };
        let mut world = CollisionWorld::default();
        wall.insert(&mut world, 1);
        for time in [0.0, 1.0] {
            let mut definition = line.start.definition();
            definition.swept = true;
            world.insert(0, definition, &line.at(time).placement()).unwrap();
            world.step(&mut OneThread).unwrap();
        }
        let hit = world.pair(0, 1).unwrap().contact;
        assert!(distance_to(&line.at(hit.time_of_impact), hit.point) < 0.01, "{turn} {hit:?}");
    }
}

#[test]
fn a_sweep_finds_the_first_touch_that_sub_steps_do() {
    let mut rng = seeded(1);
    let (mut passed_through, mut missed, mut met_anew) = (0, 0, 0);
    for round in 0..3000 {
        let other =
            if round % 2 == 0 { Mover::random(&mut rng, true) } else { Mover::slow(&mut rng) };
        let mut movers = [Mover::random(&mut rng, true), other];
        if round % 3 == 0 {
            for (mover, kind) in movers.iter_mut().zip(Sample::pair(&mut rng, round / 3, 1.0)) {
                mover.start = kind.moved(mover.start.transform.translation);
                mover.swept = true;
            }
        }
        let mut world = CollisionWorld::default();
        for time in [0.0, 1.0] {
            for (id, mover) in (0..).zip(&movers) {
                let mut definition = mover.start.definition();
                definition.swept = mover.swept;
                world.insert(id, definition, &mover.at(time).placement()).unwrap();
            }
            world.step(&mut OneThread).unwrap();
        }
        let (found, at_end) =
            (world.pair(0, 1).map(|pair| pair.contact), depth_at(&movers, 1.0) > 0.0);
        let mut times = (0..=SUB_STEPS).map(|step| f32::from(step) / f32::from(SUB_STEPS));
        // Only a turn brings the same two pieces together twice, and that is one hit.
        let began_inside = depth_at(&movers, 0.0) > 0.0;
        let may_meet_twice = began_inside && movers.iter().any(|it| it.turn != 0.0);
        if began_inside {
            let gap = |time| distance(&movers[0].at(time).shape(), &movers[1].at(time).shape());
            // What follows their first clear parting is a sweep like any other.
            let parting = times.find(|&time| gap(time) > Some(0.02));
            let time = found.map(|hit| hit.time_of_impact);
            if time.is_none_or(|time| time == 1.0) {
                assert_eq!(found.is_some(), at_end, "{movers:?}");
                let travel = movers[0].shift.distance(movers[1].shift);
                let length = |it: &Mover| it.start.shape().bounds().unwrap().size().max_element();
                let is_short = movers.iter().all(|it| 2.0 * travel < length(it));
                assert!(
                    may_meet_twice
                        || is_short && at_end
                        || times.all(|time| depth_at(&movers, time) <= 0.02),
                    "{movers:?} {parting:?}"
                );
                continue;
            }
            met_anew += 1;
        }
        let first_clear_overlap = times.find(|&time| depth_at(&movers, time) > 0.02);
        let Some(hit) = found else {
            assert_eq!(first_clear_overlap, None, "{movers:?}");
            missed += 1;
            continue;
        };
        assert!(
            may_meet_twice || hit.time_of_impact <= first_clear_overlap.unwrap_or(1.0),
            "{movers:?} {hit:?}"
        );
        // They do meet then, at that point.
        for (mover, part) in movers.iter().zip([hit.part, hit.other_part]) {
            assert!(
                distance_to(&mover.at(hit.time_of_impact).only(part), hit.point) < 0.03,
                "{movers:?} {hit:?}"
            );
        }
        world.step(&mut OneThread).unwrap();
        assert_eq!(world.ended().count(), usize::from(!at_end));
        passed_through += usize::from(!at_end);
    }
    assert!(
        passed_through > 200 && missed > 200 && met_anew > 0,
        "{passed_through} {missed} {met_anew}"
    );
}

#[test]
fn a_shape_that_is_placed_twice_in_a_step_is_swept_from_where_the_step_found_it() {
    let at = |x, angle| {
        Placement::new(
            Some(Quad::new(Vec2::ONE * 2.0)),
            Affine2::from_angle_translation(angle, Vec2::X * x),
        )
    };
    let [once, twice] = [&[(50.0, 0.6)][..], &[(20.0, -1.0), (50.0, 0.6)]].map(|places| {
        let mut world = CollisionWorld::default();
        let mut swept = ColliderDef::default();
        swept.swept = true;
        world.insert(0, swept, &at(-50.0, 0.0)).unwrap();
        world.place(1, &at(0.0, 0.0)).unwrap();
        world.step(&mut OneThread).unwrap();
        places.iter().for_each(|&(x, angle)| world.place(0, &at(x, angle)).unwrap());
        world.step(&mut OneThread).unwrap();
        world.pair(0, 1).unwrap().contact
    });
    assert!((once.time_of_impact - twice.time_of_impact).abs() < 1e-5, "{once:?} {twice:?}");
}

#[test]
fn a_bullet_that_starts_in_one_wall_of_a_shape_hits_the_next() {
    let cells = |step| Plan::from_fn(uvec2(9, 1), step, |at| (at.x % 4 == 0).into());
    let bracket = polygon(&[
        (-72, -40),
        (8, -40),
        (8, 8),
        (-8, 8),
        (-8, -20),
        (-56, -20),
        (-56, 8),
        (-72, 8),
    ]);
    let posts =
        Sample::new(None, vec![(Vec2::X * -64.0, 8.0), (Vec2::ZERO, 8.0)], Affine2::IDENTITY);
    let levels = [
        figure(Figure::Grid(cells(Vec2::splat(16.0)))),
        figure(Figure::Mask(cells(vec2(16.0, -16.0)))),
        bracket,
        posts,
    ];
    for (level, radius) in levels.iter().flat_map(|it| [(it, 0.0), (it, 1.0), (it, 12.0)]) {
        let hit = swept(level, &circle(radius, -64.0, 0.0), Vec2::X * 100.0).unwrap();
        assert!(
            (hit.time_of_impact - (56.0 - radius) / 100.0).abs() < 1e-3 && hit.normal.x < -0.99,
            "{hit:?}"
        );
        assert_eq!(swept(level, &circle(radius, -64.0, 0.0), Vec2::X * 30.0), None);
    }
}
