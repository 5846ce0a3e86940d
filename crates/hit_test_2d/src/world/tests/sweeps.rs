//! Worlds with swept shapes, against sweeping every pair with no index and no jotted moves.

use std::{vec, vec::Vec};

use fastrand::Rng;
use glam::{Affine2, Vec2};

use super::threads::Threads;
use crate::query::time_of_impact::motion::Motion;
use crate::test_seeds::seeded;
use crate::world::{ColliderDef, CollisionWorld, Placement};
use crate::{Geometry, Quad};

const SHAPES: u32 = 400;

#[derive(Clone, Copy)]
struct Pose {
    at: Vec2,
    angle: f32,
    quad: Option<Quad>,
    /// From its origin.
    pivot: Vec2,
}

impl Pose {
    fn placement(self) -> Placement {
        let transform = Affine2::from_angle_translation(self.angle, self.at);
        Placement { pivot: self.at + self.pivot, ..Placement::new(self.quad, transform) }
    }
}

fn vector(rng: &mut Rng, reach: f32) -> Vec2 {
    (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach
}

fn populate(world: &mut CollisionWorld, rng: &mut Rng) -> Vec<Pose> {
    let add = |id: u32| {
        let quad =
            (!id.is_multiple_of(3)).then(|| Quad::new(vector(rng, 40.0)).moved(vector(rng, 10.0)));
        let pivot = vector(rng, [0.0, 30.0][id as usize % 2]);
        let pose = Pose { at: vector(rng, 500.0), angle: 0.0, quad, pivot };
        let mut definition = ColliderDef { swept: id.is_multiple_of(5), ..ColliderDef::default() };
        if quad.is_none() {
            definition.geometry = Geometry::capsule(Vec2::ZERO, vector(rng, 20.0), 3.0).unwrap();
        }
        world.insert(id, definition, &pose.placement()).unwrap();
        pose
    };
    (0..SHAPES).map(add).collect()
}

#[test]
fn every_pair_that_meets_on_the_way_is_found() {
    let (mut rng, mut world) = (seeded(1), CollisionWorld::default());
    let mut poses = populate(&mut world, &mut rng);
    world.step(&mut Threads(1)).unwrap();
    let (mut passes, mut had_swept_statics) = (0, false);

    for share in [1.0, 1.0, 1.0, 0.03, 0.03, 0.03, 0.03, 0.03, 0.03, 0.5, 1.0, 1.0] {
        let earlier: Vec<_> =
            (0..SHAPES).map(|id| world.store.colliders.pose(id).unwrap()).collect();
        let convoy = vector(&mut rng, 300.0);
        for (id, pose) in (0..).zip(&mut poses) {
            if rng.f32() < share {
                pose.angle += [0.0, 0.1, 3.0][rng.usize(..3)] * (rng.f32() - 0.5);
                let reach = if world.store.is_swept(id) { 300.0 } else { 25.0 };
                let way = if id % 10 == 0 { convoy } else { vector(&mut rng, reach) };
                pose.at += if (pose.at + way).length() > 900.0 { -way } else { way };
            }
        }
        let rows = (0..SHAPES).map(|id| (id as usize, Some(id)));
        world.place_known(
            &Threads(2),
            rows,
            |row| poses[row].placement(),
            |_, it| panic!("{it:?}"),
        );
        let (store, mut jumps) = (&world.store, vec![]);
        for (item, &before) in store.colliders.items().iter().zip(&earlier) {
            let now = store.colliders.pose(item.id()).unwrap();
            let stride = Motion::stride_between(before, now, &item.obb.quad);
            jumps.push(store.motions.previous.is_jump(item, stride));
        }
        world.step(&mut Threads(2)).unwrap();
        had_swept_statics |= world.broad_phase.has_swept_statics;

        let (shapes, mut motions) = (&world.store.colliders, vec![]);
        for (item, pose) in shapes.items().iter().zip(&poses) {
            let (before, now) = (earlier[item.id() as usize], shapes.pose(item.id()).unwrap());
            let motion = Motion::between(before, now, pose.placement().pivot);
            let sweep = motion.filter(|_| !jumps[item.id() as usize]).map(|it| it.sweep());
            motions.push((item.id(), shapes.placed(item), sweep.unwrap_or_default()));
        }
        for (index, (id, a, sweep)) in motions.iter().enumerate() {
            for (other, b, other_sweep) in &motions[index + 1..] {
                let is_swept = world.store.is_swept(*id) || world.store.is_swept(*other);
                let touch = is_swept.then(|| a.first_touch(sweep, b, other_sweep)).flatten();
                let (found, ends_within) = (world.pair(*id, *other), a.contact(b).is_some());
                match touch.map(|it| it.contact.time_of_impact) {
                    // That counts only if it is news.
                    Some(0.0) if !ends_within => {}
                    Some(time) if time > 0.0 => {
                        assert_eq!(found.map(|it| it.contact.time_of_impact), Some(time));
                        passes += usize::from(!ends_within);
                    }
                    _ => assert_eq!(found.is_some(), ends_within, "{id} and {other}"),
                }
            }
        }
    }
    assert!(passes > 500 && had_swept_statics, "{passes} {had_swept_statics}");
}

#[test]
fn a_fast_convoy_makes_hardly_more_candidates_than_a_slow_one() {
    let [slow, fast] = [1.0, 800.0].map(|speed| {
        let (mut rng, mut world) = (seeded(2), CollisionWorld::default());
        let starts: Vec<_> = (0..SHAPES).map(|_| vector(&mut rng, 400.0)).collect();
        for offset in [0.0, speed] {
            for (id, &start) in (0..).zip(&starts) {
                let quad = Some(Quad::new(Vec2::splat(20.0)));
                let pose = Pose { at: start + offset, angle: 0.0, quad, pivot: Vec2::ZERO };
                let definition = ColliderDef { swept: true, ..ColliderDef::default() };
                world.insert(id, definition, &pose.placement()).unwrap();
            }
            world.step(&mut Threads(1)).unwrap();
        }
        world.counts().candidates
    });
    assert!(slow > 100 && fast < slow + slow / 10, "{slow} {fast}");
}
