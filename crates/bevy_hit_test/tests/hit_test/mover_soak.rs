//! Several movers in a closed room, while the room and their parents move and turn, and they are
//! reparented, teleported, resized and rolled back. Each step is checked by clipping polygons in
//! `f64`. The geometry crate has a soak of one mover among all kinds of wall.

use std::f32::consts::TAU;

use bevy::math::{DAffine2, DVec2};
use bevy::prelude::*;
use bevy_hit_test::prelude::*;
use fastrand::Rng;

use crate::backup::{Backup, keep};
use crate::movers::{WALLS, touching};
use crate::reference::{Outline, any_overlap};
use crate::rig::*;
use crate::test_seeds::seeded;

const MOVERS: u32 = 0b100;
const HALF: f32 = 80.0;

fn ring(half: f32) -> [Vec2; 4] {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|it| Vec2::from(it) * half)
}

fn polygon(vertices: &[Vec2]) -> Vec<Vec<DVec2>> {
    vec![vertices.iter().map(|&it| it.into()).collect()]
}

const HOOK: [Vec2; 6] = [
    vec2(-6.0, -6.0),
    vec2(6.0, -6.0),
    vec2(6.0, -1.0),
    vec2(-1.0, -1.0),
    vec2(-1.0, 8.0),
    vec2(-6.0, 8.0),
];

/// Gives an entity one of six shapes.
fn dress(mut entity: EntityWorldMut, kind: usize) {
    entity.remove::<(OrientedRect, HitPoints, HitCapsule, HitPolygon, HitMask)>();
    match kind {
        0 => entity.insert(square(12.0)),
        1 => entity.insert(OrientedRect::new(8.0, 14.0).with_offset(Vec2::X * 5.0)),
        2 => entity.insert(HitPoints::circle(6.0)),
        3 => entity.insert(HitCapsule::upright(4.0, 8.0)),
        4 => entity.insert(HitPolygon::new(HOOK)),
        _ => entity.insert(HitMask::from_fn(UVec2::splat(12), |at| at.x < 6 || at.y >= 6)),
    };
}

fn outlines(kind: usize, pose: DAffine2) -> Vec<Outline> {
    let part = |half: Vec2, at: Vec2| {
        pose * DAffine2::from_scale_angle_translation(half.into(), 0.0, at.into())
    };
    match kind {
        0 => vec![Outline::square(part(Vec2::splat(6.0), Vec2::ZERO))],
        1 => vec![Outline::square(part(vec2(4.0, 7.0), Vec2::X * 5.0))],
        2 => vec![Outline::circle(part(Vec2::splat(6.0), Vec2::ZERO))],
        3 => vec![Outline::capsule([DVec2::Y * -4.0, DVec2::Y * 4.0], 4.0, pose)],
        4 => Outline::even_odd(&polygon(&HOOK), pose),
        _ => [part(vec2(3.0, 6.0), Vec2::X * -3.0), part(vec2(6.0, 3.0), Vec2::Y * -3.0)]
            .map(Outline::square)
            .into(),
    }
}

/// Whether walls outrun the movers' own size in a step.
fn is_violent(seed: u64) -> bool {
    seed.is_multiple_of(5)
}

struct Soak {
    rig: Rig,
    scale: f32,
    /// The room, and something else that moves.
    parents: [Entity; 2],
    movers: Vec<Entity>,
    kinds: Vec<usize>,
    all: Vec<Entity>,
}

impl Soak {
    fn new(seed: u64, scale: f32, center: Vec2) -> Self {
        let plugins = [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate)];
        let (mut rig, mut rng) = (Rig::with(plugins[seed as usize % 2].clone()), seeded(seed));
        let pose = at(center.x, center.y).with_scale(Vec3::splat(scale));
        let parents @ [room, _] = [(); 2].map(|()| rig.spawn((pose, Swept::default())));
        let (layers, mut all) = (HitLayers::new(WALLS, 0), parents.to_vec());
        let mut wall = || *all.push_mut(rig.spawn((layers, Swept::default(), ChildOf(room))));
        let walls = [(); 4].map(|()| wall());
        let is_rim = |at: UVec2| at.min_element() == 0 || at.max_element() > 10;
        match rng.u8(..4) {
            0 => rig.set(walls[0], HitPolygon::new(ring(HALF + 1.0)).with_hole(ring(HALF))),
            1 => rig.set(walls[0], HitPolyline::new(ring(HALF).into_iter().cycle().take(5))),
            2 => rig
                .set(walls[0], HitGrid::from_fn(UVec2::splat(12), Vec2::splat(HALF / 5.0), is_rim)),
            _ => (0_u8..).zip(walls).for_each(|(turns, wall)| {
                let side = Rot2::degrees(90.0 * f32::from(turns)) * Vec2::Y * (HALF + 0.5);
                let pose = turned(side.x, side.y, 90.0 * f32::from(turns));
                rig.set(wall, (OrientedRect::new(2.0 * HALF + 2.0, 1.0), pose));
            }),
        }
        let mut settings = HitMover::new(if rng.u8(..4) == 0 { WALLS } else { WALLS | MOVERS });
        settings.up = (rng.u8(..3) > 0).then_some(Dir2::Y);
        let (mut movers, kinds): (_, Vec<_>) =
            (Vec::new(), (0..6).map(|_| rng.usize(..6)).collect());
        for (key, &kind) in (0..).zip(&kinds) {
            let start = pose * at(0.0, key as f32 * 20.0 - 60.0);
            movers.push(rig.spawn((settings, HitLayers::new(MOVERS, 0), HitOrder(key), start)));
            dress(rig.entity(movers[key as usize]), kind);
        }
        all.extend(&movers);
        rig.step();
        Self { rig, scale, parents, movers, kinds, all }
    }

    fn global(&self, entity: Entity) -> GlobalTransform {
        *self.rig.world().get(entity).unwrap()
    }

    fn pose(&self, entity: Entity) -> DAffine2 {
        bevy_hit_test::affine_2d(&self.global(entity)).as_daffine2()
    }

    fn play(&mut self, seed: u64, step: u64) {
        // The pace of the parents lasts for some steps.
        let (mut slow, mut rng) = (seeded(seed << 16 | (step / 8)), seeded(!(seed << 16 | step)));
        let any = |rng: &mut Rng, choices: &[f32]| {
            choices[rng.usize(..choices.len())] * (2.0 * rng.f32() - 1.0)
        };
        let scale = self.scale;
        for index in 0..self.movers.len() {
            let (mover, roll, room) =
                (self.movers[index], rng.u8(..40), self.global(self.parents[0]));
            let parent = self.parents.get(rng.usize(..3)).map(|&it| (it, self.global(it)));
            let (global, mut entity) = (self.global(mover), self.rig.entity(mover));
            let above =
                global.affine() * entity.get::<Transform>().unwrap().compute_affine().inverse();
            let wish =
                vec3(any(&mut rng, &[0.0, 2.0, 40.0]), any(&mut rng, &[0.0, 0.0, 20.0]) - 3.0, 0.0);
            let mut local = *entity.get::<Transform>().unwrap();
            match (roll, parent) {
                (0, Some((parent, pose))) => {
                    local = global.reparented_to(&pose);
                    entity.insert(ChildOf(parent));
                }
                (0, None) => {
                    local = global.compute_transform();
                    entity.remove::<ChildOf>();
                }
                (1, _) => local.scale.x *= -1.0,
                (2, _) => local.rotate_z(any(&mut rng, &[0.1, TAU])),
                (3, _) => local.scale *= if global.scale().y.abs() < scale { 1.2 } else { 0.8 },
                (4, _) => {
                    self.kinds[index] = rng.usize(..6);
                    dress(entity, self.kinds[index]);
                }
                // The room is about to move on, so only its middle is sure to be in it.
                (5, _) if entity.get::<ChildOf>().is_none() => {
                    local.translation = room.translation();
                    entity.get_mut::<HitMover>().unwrap().teleport();
                }
                _ => local.translation += above.inverse().transform_vector3(wish * scale),
            }
            self.rig.set(mover, local);
        }
        for parent in self.parents {
            let mut transform = self.rig.world_mut().get_mut::<Transform>(parent).unwrap();
            let (speed, spin) = if is_violent(seed) { (40.0, 0.3) } else { (8.0, 0.04) };
            let speeds = [0.0, 0.0, 2.0, speed];
            transform.translation +=
                vec3(any(&mut slow, &speeds), any(&mut slow, &speeds), 0.0) * scale;
            transform.rotate_z(any(&mut slow, &[0.0, 0.0, 0.02, spin]));
        }
        self.rig.step();
    }

    /// Returns how many stand on another, and how many are crushed.
    fn check(&self, margin: f64) -> Result<[usize; 2], &'static str> {
        let room = self.pose(self.parents[0]);
        let inside = [Outline::square(room * DAffine2::from_scale(DVec2::splat(HALF.into())))];
        let fence =
            Outline::even_odd(&[HALF, 2.0 * HALF].map(|it| polygon(&ring(it)).remove(0)), room);
        let shapes: Vec<_> = self
            .movers
            .iter()
            .zip(&self.kinds)
            .map(|(&it, &kind)| outlines(kind, self.pose(it)))
            .collect();
        let is_crushed = |index: usize| touching(&self.rig, self.movers[index]).is_crushed();
        let heeds_others =
            self.rig.world().get::<HitMover>(self.movers[0]).unwrap().walls & MOVERS != 0;
        for (index, own) in shapes.iter().enumerate() {
            let overlaps = |other: &[Outline], margin| any_overlap(own, other, margin);
            let others = || (0..shapes.len()).filter(|&it| heeds_others && it != index);
            if overlaps(&inside, margin) == Some(false) {
                return Err("it has left the room");
            } else if is_crushed(index) {
                if others().all(|it| overlaps(&shapes[it], f64::from(self.scale)) == Some(false)) {
                    return Err("it is crushed with room to spare");
                }
            } else if overlaps(&fence, margin) == Some(true) {
                return Err("it is in a wall");
            } else if others()
                .any(|it| !is_crushed(it) && overlaps(&shapes[it], margin) == Some(true))
            {
                return Err("it is in another");
            }
        }
        let floors = self.movers.iter().filter_map(|&it| touching(&self.rig, it).floor());
        let stacked = floors.filter(|it| self.movers.contains(&it.entity)).count();
        Ok([stacked, (0..shapes.len()).filter(|&it| is_crushed(it)).count()])
    }
}

fn soak(seeds: std::ops::Range<u64>) {
    let (mut failures, mut stacked, mut crushed, mut moves) = (Vec::new(), 0, 0, 0);
    for seed in seeds {
        // In pixels, in metres, and far from the origin.
        let (scale, center) =
            [(1.0, Vec2::ZERO), (0.02, Vec2::ONE), (1.0, vec2(3e4, -1e4))][seed as usize % 3];
        let mut soak = Soak::new(seed, scale, center);
        for step in 0..80 {
            let backup = (step % 7 == 0).then(|| {
                (
                    Backup::take(
                        soak.rig.world(),
                        &soak.all,
                        &[keep::<GlobalTransform>, keep::<HitMask>],
                    ),
                    soak.kinds.clone(),
                )
            });
            soak.play(seed, step);
            if let Some((mut backup, kinds)) = backup {
                let poses =
                    |soak: &Soak| Vec::from_iter(soak.movers.iter().map(|&it| soak.global(it)));
                let first_time = poses(&soak);
                backup.put_back(soak.rig.world_mut(), &soak.all);
                backup.snapshot.restore(soak.rig.world_mut());
                soak.kinds = kinds;
                soak.play(seed, step);
                assert_eq!(poses(&soak), first_time, "seed {seed}, step {step}");
            }
            match soak.check(f64::from(2e-3 * scale + 2e-6 * center.x)) {
                Ok([on_others, without_room]) => {
                    (stacked, crushed) = (stacked + on_others, crushed + without_room)
                }
                Err(fault) => {
                    failures.push(format!("seed {seed}, step {step}: {fault}"));
                    break;
                }
            }
            moves += soak.movers.len();
        }
    }
    println!("{moves} moves, {stacked} on another, {crushed} crushed: {failures:#?}");
    assert!(failures.is_empty() && stacked > moves / 50 && crushed < moves / 200);
}

#[test]
fn short_soak() {
    soak(0..60);
}

#[test]
#[ignore = "it takes minutes"]
fn long_soak() {
    soak(100..700);
}
