//! Every kind of mover in closed rooms of every kind, while the room, the things in it and the mover
//! itself move and change. Each step is checked by clipping polygons in `f64`.

use std::f32::consts::TAU;

use fastrand::Rng;
use hit_test_2d::Cell;
use hit_test_2d::glam::{Affine2, DAffine2, DVec2, Vec2, uvec2, vec2};

use crate::cases::{figure, rect};
use crate::figure::Figure;
use crate::plan::Plan;
use crate::random::{Sample, between, within};
use crate::reference::{Outline, any_overlap};
use crate::slides::Room;

/// From the middle of the room to its walls.
pub const HALF: f32 = 60.0;
pub const FENCES: usize = 6;

/// Thin boxes, a bare or a thick line, a frame, tiles or pixels.
pub fn fence(kind: usize) -> Vec<Sample> {
    let ring = |half: f32| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|it| Vec2::from(it) * half)
            .to_vec()
    };
    let side = |turns: u8| {
        rect(vec2(2.0 * HALF + 1.0, 0.5), 0.0, HALF + 0.25)
            .under(Affine2::from_angle(f32::from(turns) * TAU / 4.0))
    };
    let cells = |count: u32, sign: f32| {
        let step = vec2(1.0, sign) * 2.0 * HALF / count as f32;
        Plan::from_fn(uvec2(count + 2, count + 2), step, |at| {
            (at.min_element() == 0 || at.max_element() > count).into()
        })
    };
    match kind % FENCES {
        0 => (0..4).map(side).collect(),
        1 => vec![figure(Figure::Polyline(ring(HALF), 0.0))],
        2 => vec![figure(Figure::Polyline(ring(HALF + 1.0), 1.0))],
        3 => vec![figure(Figure::Polygon(vec![ring(HALF), ring(HALF + 2.0)]))],
        4 => vec![figure(Figure::Grid(cells(10, 1.0)))],
        _ => vec![figure(Figure::Mask(cells(60, -1.0)))],
    }
}

#[derive(Debug, Default)]
struct Tally {
    steps: usize,
    pushed: usize,
    crushed: usize,
    failures: Vec<String>,
}

fn small(rng: &mut Rng, kind: usize) -> Sample {
    let sample = Sample::of_kind(rng, kind % Sample::KINDS, 0.0);
    sample.under(Affine2::from_scale(Vec2::splat(0.4)))
}

fn outlines(samples: &[Sample]) -> Vec<Outline> {
    samples.iter().flat_map(Sample::outlines).collect()
}

fn moved(sample: &Sample, offset: DVec2) -> Vec<Outline> {
    sample.moved(offset.as_vec2()).outlines()
}

/// Now and then it flips, turns or resizes the mover, or gives it another shape. Returns which.
fn change(room: &mut Room, rng: &mut Rng, scale: f32) -> u8 {
    let (roll, size) =
        (rng.u8(..16), room.mover.shape().bounds().unwrap().size().max_element() / scale);
    let axes = &mut room.mover.transform.matrix2;
    match roll {
        0 => axes.x_axis *= -1.0,
        1 => *axes = Affine2::from_angle(rng.f32() * TAU).matrix2 * *axes,
        2 | 3 => *axes = Affine2::from_angle(between(rng, -0.1, 0.1)).matrix2 * *axes,
        4 => *axes *= if size < 20.0 { between(rng, 1.0, 1.4) } else { 0.7 },
        5 => {
            let place = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, room.at());
            let kind = rng.usize(..);
            room.mover = small(rng, kind).under(place);
        }
        _ => {}
    }
    roll
}

fn play(seed: u64, tally: &mut Tally) -> Result<(), String> {
    let (mut rng, round) = (Rng::with_seed(seed), seed as usize);
    // In pixels, in metres, and far from the origin.
    let (scale, center) =
        [(1.0, Vec2::ZERO), (0.02, Vec2::ONE), (1.0, vec2(3e4, -1e4))][rng.usize(..3)];
    let margin = f64::from(2e-3 * scale + 2e-6 * center.x);
    let mut frame =
        Affine2::from_scale_angle_translation(Vec2::splat(scale), rng.f32() * TAU, center);
    // In an empty room there is always room to spare.
    let (fence, is_empty) = (fence(round / Sample::KINDS), rng.bool());
    let mut clutter: Vec<_> =
        (0..if is_empty { 0 } else { 5 }).map(|_| Sample::random(&mut rng, HALF - 15.0)).collect();
    let mover = small(&mut rng, round);
    clutter.retain(|it| any_overlap(&it.outlines(), &mover.outlines(), 0.5) == Some(false));
    let walls = |frame: Affine2, clutter: &[Sample]| {
        fence.iter().chain(clutter).map(|it| it.under(frame)).collect()
    };
    let mut room = Room::new(mover.under(frame), walls(frame, &clutter));
    room.step.up = rng.bool().then_some(Vec2::Y);
    room.step.step_height = if rng.bool() { 4.0 * scale } else { 0.0 };
    room.go(0.0, 0.0);

    let (mut wish, mut drift, mut spin, mut growth) = (Vec2::ZERO, Vec2::ZERO, 0.0, 1.0);
    for step in 0..60 {
        if step % 6 == 0 {
            let mut any = |choices: &[f32]| {
                choices[rng.usize(..choices.len())] * between(&mut rng, -1.0, 1.0)
            };
            wish = vec2(any(&[0.3, 5.0, 30.0, 2000.0]), any(&[0.3, 5.0, 30.0])) * scale;
            drift = vec2(any(&[0.0, 1.0, 10.0, 80.0]), any(&[0.0, 1.0, 10.0, 80.0])) * scale;
            (spin, growth) = (any(&[0.0, 0.0, 0.02, 0.3, 1.5]), any(&[0.0, 0.0, 0.02]));
        }
        let stretch = frame.matrix2.x_axis.length() / scale;
        frame.matrix2 *= Affine2::from_angle(spin).matrix2
            * (1.0 + growth / stretch).clamp(0.9 / stretch, 1.3 / stretch);
        frame.translation += drift;
        let mut is_rigid = true;
        for thing in &mut clutter {
            let roll = rng.u8(..40);
            is_rigid &= roll >= 10;
            match roll {
                0 => *thing = Sample::random(&mut rng, 0.0).moved(thing.transform.translation),
                1 => thing.transform.matrix2.x_axis *= -1.0,
                2..6 => thing.transform.translation += within(&mut rng, 8.0),
                6..10 => {
                    thing.transform.matrix2 *=
                        Affine2::from_angle(between(&mut rng, -0.4, 0.4)).matrix2
                }
                _ => {}
            }
        }
        room.walls = walls(frame, &clutter);
        let (before, roll) = (room.at(), change(&mut room, &mut rng, scale));
        let (wanted, slid) = (room.at() + wish, room.go(wish.x, wish.y));
        let fail = |fault: &str| Err(format!("seed {seed}, step {step}, change {roll}: {fault}"));

        // Crushed, it sticks out of the room, though not wholly.
        let (own, all) = (room.mover.outlines(), outlines(&room.walls));
        let inside =
            Outline::square(frame.as_daffine2() * DAffine2::from_scale(DVec2::splat(HALF.into())));
        if any_overlap(&own, &[inside], margin) == Some(false) {
            return fail("it has left the room");
        }
        // A needle's tip enters a joint until it is as wide as the tolerance.
        let axes = room.mover.transform.matrix2;
        let is_needle = axes.determinant().abs()
            < 0.01 * axes.x_axis.length_squared().max(axes.y_axis.length_squared());
        let depth = if is_needle && center.x > 1e4 { 4.0 * margin } else { margin };
        if !slid.is_crushed && any_overlap(&own, &all, depth) == Some(true) {
            return fail("it is in a wall");
        }
        let near = || (-2..=2).flat_map(|x| (-2..=2).map(move |y| DVec2::new(x.into(), y.into())));
        let unit = f64::from(room.mover.shape().bounds().unwrap().size().max_element()) / 32.0;
        let is_free = |at: DVec2| {
            any_overlap(&moved(&room.mover, at * unit), &all, 4.0 * unit + margin) == Some(false)
        };
        // A thing that moves in the room may have run right over it, which counts for that step.
        let stays_crushed = || is_rigid || room.clone().go(0.0, 0.0).is_crushed;
        if slid.is_crushed && (is_empty || near().any(is_free) && stays_crushed()) {
            return fail("it is crushed with room to spare");
        }
        tally.steps += 1;
        tally.crushed += usize::from(slid.is_crushed);
        tally.pushed +=
            usize::from(room.at().distance(before) > (wanted - before).length() + scale);
    }
    Ok(())
}

/// It walks about on a one-way floor that moves and tilts, while it changes.
fn ride_a_ledge(seed: u64) -> Result<(), String> {
    let mut rng = Rng::with_seed(seed);
    let cells = Plan::from_fn(uvec2(80, 1), Vec2::splat(16.0), |_| Cell::SOLID.one_way());
    let line = (-40..=40_i8).map(|x| vec2(f32::from(x) * 16.0, 0.0)).collect();
    let tile = |x: i8| rect(vec2(32.0, 4.0), f32::from(x) * 32.0, -2.0);
    let (ledge, one_way) = match seed % 4 {
        0 => (vec![rect(vec2(1280.0, 1.0), 0.0, -0.5)], 1),
        1 => (vec![figure(Figure::Grid(cells)).moved(Vec2::Y * -8.0)], 0),
        2 => (vec![figure(Figure::Polyline(line, 0.0))], 1),
        _ => ((-20..=20).map(tile).collect(), 41),
    };
    let mover = small(&mut rng, seed as usize / 4).moved(Vec2::Y * 40.0);
    let mut room = Room::new(mover, ledge.clone()).with_up().with_one_way(one_way);
    room.go(0.0, -80.0);
    let (mut at, mut tilt) = (Vec2::ZERO, 0.0_f32);
    for step in 0..30 {
        at += within(&mut rng, 6.0);
        tilt = (tilt + between(&mut rng, -0.03, 0.03)).clamp(-0.4, 0.4);
        let frame = Affine2::from_angle_translation(tilt, at);
        room.walls = ledge.iter().map(|it| it.under(frame)).collect();
        let roll = change(&mut room, &mut rng, 1.0);
        room.go(between(&mut rng, -5.0, 5.0), -3.0);
        // It may sink in by its lip.
        let width = f64::from(room.mover.shape().bounds().unwrap().size().x);
        let beneath = rect(vec2(2000.0, 200.0), 0.0, -100.0).under(frame).outlines();
        if any_overlap(&room.mover.outlines(), &beneath, 0.025 * width + 2e-3) == Some(true) {
            return Err(format!(
                "seed {seed}, step {step}, change {roll}: it is through the ledge"
            ));
        }
    }
    Ok(())
}

fn soak(seeds: std::ops::Range<u64>) {
    let mut tally = Tally::default();
    for seed in seeds {
        let outcome = play(seed, &mut tally);
        tally.failures.extend([outcome, ride_a_ledge(seed)].into_iter().filter_map(Result::err));
    }
    println!("{tally:#?}");
    let Tally { steps, pushed, crushed, failures } = tally;
    assert!(failures.is_empty() && pushed > steps / 10 && (1..steps / 10).contains(&crushed));
}

#[test]
fn short_soak() {
    soak(0..(2 * Sample::KINDS * FENCES) as u64);
}

/// A line unfolds on a one-way ledge, and a short line gets within a mask's sides.
#[test]
fn rare_rooms() {
    assert_eq!((ride_a_ledge(2788), play(6309, &mut Tally::default())), (Ok(()), Ok(())));
}

#[test]
#[ignore = "it takes minutes"]
fn long_soak() {
    soak(1000..11_000);
}
