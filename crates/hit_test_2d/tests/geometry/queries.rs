//! Queries against asking every shape, with the reference where the answer is a matter of geometry.

use std::f32::consts::TAU;

use fastrand::Rng;
use hit_test_2d::glam::{Affine2, Vec2};
use hit_test_2d::world::{CollisionWorld, Filter, OneThread};
use hit_test_2d::{Quad, contact};

use crate::random::{Sample, dot, within};
use crate::reference::{Outline, any_overlap};
use crate::test_seeds::seeded;

const REACH: f32 = 400.0;

struct World {
    world: CollisionWorld,
    samples: Vec<Sample>,
    outlines: Vec<Vec<Outline>>,
    rng: Rng,
}

/// Leaves out every seventh shape.
const FILTER: Filter<fn(u32) -> bool> = Filter { layers: 1, accept: |id| id % 7 != 0 };

impl World {
    /// Some shapes are static, some move, and some have left gaps among the static.
    fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        let mut world = CollisionWorld::default();
        let mut samples: Vec<_> = (0..600).map(|_| Sample::random(&mut rng, REACH)).collect();
        samples.iter().enumerate().for_each(|(id, sample)| sample.insert(&mut world, id));
        for moving in [0, 10, 10, 10, 10, 150] {
            for (id, sample) in samples.iter_mut().enumerate().take(moving) {
                *sample = sample.moved(within(&mut rng, 30.0));
                sample.insert(&mut world, id);
            }
            world.step(&mut OneThread).unwrap();
        }
        Self { world, outlines: samples.iter().map(Sample::outlines).collect(), samples, rng }
    }

    fn verdicts(&self, probe: &Sample, margin: f64) -> impl Iterator<Item = (u32, Option<bool>)> {
        let probe = probe.outlines();
        (0..).zip(&self.outlines).map(move |(id, outlines)| {
            (
                id,
                if (FILTER.accept)(id) {
                    any_overlap(&probe, outlines, margin)
                } else {
                    Some(false)
                },
            )
        })
    }

    fn assert_finds(&self, probe: &Sample, found: &[u32]) {
        for (id, verdict) in self.verdicts(probe, 2e-3) {
            let times = found.iter().filter(|&&found| found == id).count();
            assert!(
                verdict.is_none_or(|hit| times == usize::from(hit)),
                "{probe:?} {:?}",
                self.samples[id as usize]
            );
        }
    }

    fn assert_clear(&self, probe: &Sample) {
        assert_eq!(
            self.verdicts(probe, 2e-3).find(|(_, verdict)| *verdict == Some(true)),
            None,
            "{probe:?}"
        );
    }

    fn assert_reaches(&self, probe: &Sample, id: u32) {
        assert_ne!(
            self.verdicts(probe, 0.01).nth(id as usize).unwrap().1,
            Some(false),
            "{probe:?}"
        );
    }

    fn direction(&mut self) -> Vec2 {
        if self.rng.u8(..4) == 0 {
            Vec2::AXES[self.rng.usize(..2)]
        } else {
            Vec2::from_angle(self.rng.f32() * TAU)
        }
    }
}

fn segment(origin: Vec2, way: Vec2) -> Sample {
    Sample::new(
        Some(Quad { center: origin + way * 0.5, half_x: way * 0.5, half_y: Vec2::ZERO }),
        Vec::new(),
        Affine2::IDENTITY,
    )
}

#[test]
fn at_point() {
    let (mut scene, mut total) = (World::new(1), 0);
    for _ in 0..1000 {
        let (point, mut found) = (within(&mut scene.rng, REACH), Vec::new());
        scene.world.in_space(0).at_point(point, FILTER, |id, _| found.push(id));
        scene.assert_finds(&dot(point), &found);
        total += found.len();
    }
    assert!(total > 100);
}

#[test]
fn overlapping() {
    let (mut scene, mut total) = (World::new(2), 0);
    for _ in 0..400 {
        let (probe, mut found) = (Sample::random(&mut scene.rng, REACH), Vec::new());
        scene.world.in_space(0).overlapping(&probe.shape(), FILTER, |id, hit| {
            assert_eq!(Some(hit), contact(&probe.shape(), &scene.samples[id as usize].shape()));
            found.push(id);
        });
        scene.assert_finds(&probe, &found);
        total += found.len();
    }
    assert!(total > 200);
}

#[test]
fn rays() {
    let (mut scene, mut total) = (World::new(3), 0);
    for _ in 0..400 {
        let (origin, direction, mut all) =
            (within(&mut scene.rng, REACH), scene.direction(), Vec::new());
        scene.world.in_space(0).cast_ray_all(origin, direction, 150.0, FILTER, |hit| all.push(hit));
        scene.assert_finds(
            &segment(origin, direction * 150.0),
            &all.iter().map(|hit| hit.id).collect::<Vec<_>>(),
        );

        let first = scene.world.in_space(0).cast_ray(origin, direction, 150.0, FILTER);
        assert_eq!(first, all.iter().copied().min_by_key(|hit| (hit.distance.to_bits(), hit.id)));
        let Some(hit) = first else { continue };
        scene.assert_reaches(&dot(hit.point), hit.id);
        assert!(hit.point.abs_diff_eq(origin + direction * hit.distance, 1e-3));
        assert!(hit.normal.is_normalized() && hit.normal.dot(direction) <= 0.0);
        if hit.distance > 0.0 {
            scene.assert_clear(&segment(origin, direction * hit.distance));
            // A convex part lies wholly behind the tangent.
            let tangent = segment(hit.point - hit.normal.perp() * 20.0, hit.normal.perp() * 40.0);
            let part = scene.samples[hit.id as usize].only(hit.part);
            let is_cut = any_overlap(&tangent.outlines(), &part.outlines(), 0.01) == Some(true);
            assert!(!(is_cut && part.is_convex()), "{hit:?}");
            // A mask's smooth normal may lead into the next stair step.
            let outward = if hit.part.pixel().is_some() { -direction } else { hit.normal };
            assert!(!part.shape().contains(hit.point + outward * 0.003), "{hit:?} {part:?}");
            total += 1;
        }
    }
    assert!(total > 150);
}

#[test]
fn shape_casts() {
    let (mut scene, mut total) = (World::new(4), 0);
    for _ in 0..600 {
        let (probe, direction) = (Sample::random(&mut scene.rng, REACH), scene.direction());
        let hit = scene.world.in_space(0).cast_shape(&probe.shape(), direction, 60.0, FILTER);
        // An overlap at the start may be left, so it says nothing about the way.
        if scene.verdicts(&probe, 2e-3).any(|(_, verdict)| verdict != Some(false)) {
            continue;
        }
        let free = hit.map_or(60.0, |hit| hit.distance);
        if let Some(hit) = hit {
            scene.assert_reaches(&probe.moved(direction * free), hit.id);
            scene.assert_reaches(&dot(hit.point), hit.id);
        }
        if free > 0.0 {
            (0..=20_u8).for_each(|step| {
                scene.assert_clear(&probe.moved(direction * free * f32::from(step) / 20.0))
            });
            let stopped = probe.moved(direction * free);
            scene
                .world
                .in_space(0)
                .overlapping(&stopped.shape(), FILTER, |_, hit| panic!("stopped inside: {hit:?}"));
            total += usize::from(hit.is_some());
        }
    }
    assert!(total > 100);
}

#[test]
fn nearest() {
    let mut scene = World::new(5);
    for _ in 0..400 {
        let point = within(&mut scene.rng, 1.2 * REACH);
        let found = scene.world.in_space(0).nearest(point, FILTER).unwrap();
        assert!((found.point.distance(point) - found.distance).abs() < 1e-3);
        scene.assert_reaches(&dot(found.point), found.id);
        if found.distance > 0.0 {
            scene.assert_clear(&Sample::new(
                None,
                vec![(point, found.distance)],
                Affine2::IDENTITY,
            ));
        }
    }
}

#[test]
fn a_query_looks_at_few_shapes() {
    let scene = World::new(6);
    let asked = std::cell::Cell::new(0);
    let filter =
        Filter { layers: u32::MAX, accept: |_| asked.replace(asked.get() + 1) < usize::MAX };
    let probe = dot(Vec2::ONE);
    scene.world.in_space(0).at_point(Vec2::ONE, filter, |_, _| {});
    scene.world.in_space(0).overlapping(&probe.shape(), filter, |_, _| {});
    assert!(scene.world.in_space(0).cast_ray(Vec2::ONE, Vec2::X, f32::INFINITY, filter).is_some());
    assert!(
        scene
            .world
            .in_space(0)
            .cast_shape(&probe.shape(), Vec2::X, f32::INFINITY, filter)
            .is_some()
    );
    assert!(scene.world.in_space(0).nearest(Vec2::ONE, filter).is_some());
    assert!(asked.get() < 40, "{} of 600", asked.get());
}
