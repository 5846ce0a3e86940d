//! Random operations on a world, with every frame checked against a plain reference.

mod expected;
mod operations;
mod parts;
mod shapes;

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_hit_test::prelude::*;
use fastrand::Rng;

use crate::backup::{Backup, keep};
use crate::rig::*;
use crate::test_seeds::seeded;
use expected::{Key, Verdict, check_contact, expected, key};
use operations::{Fragile, Marks, Plan, Subject, nudge, operate, populate, subjects};
use parts::{History, Nodes};

#[derive(Resource, Default)]
struct Expected(BTreeMap<Key, Verdict>);

#[derive(Resource, Default, Clone)]
struct LastStep(Nodes);

/// A moment to go back to.
struct Checkpoint {
    backup: Backup,
    last_step: LastStep,
    marks: Vec<(Entity, Marks)>,
    live: BTreeSet<Key>,
}

struct Soak {
    rig: Rig,
    rng: Rng,
    plan: Plan,
    seed: u64,
    live: BTreeSet<Key>,
    causes: BTreeSet<EndCause>,
    /// How many of the reported pairs had each verdict.
    verdicts: BTreeMap<Verdict, usize>,
    /// How many excused pairs were not reported, and how many pushes were checked.
    excused_misses: usize,
    pushes: usize,
}

impl Soak {
    /// Odd seeds run in a fixed schedule.
    fn new(seed: u64, plan: Plan) -> Self {
        let is_global = seed.is_multiple_of(2);
        let plugin =
            if is_global { HitTestPlugin::default() } else { HitTestPlugin::new(FixedPostUpdate) };
        let mut rig = Rig::with(plugin);
        let expect = move |world: &mut World| {
            let LastStep(before) = world.remove_resource().unwrap_or_default();
            let now = parts::read(world, is_global, &before);
            world.insert_resource(Expected(expected(&History { before: &before, now: &now })));
            world.insert_resource(LastStep(now));
        };
        // Before the observers, which change the world.
        let expect = expect.after(HitTestSystems::Detect).before(HitTestSystems::Report);
        if is_global {
            rig.add_systems(PostUpdate, expect)
        } else {
            rig.add_systems(FixedPostUpdate, expect)
        };
        rig.add_observer(
            |start: On<CollisionStart>,
             fragile: Query<(), With<Fragile>>,
             mut commands: Commands| {
                if fragile.contains(start.other) {
                    commands.entity(start.other).try_despawn();
                }
            },
        );
        let mut rng = seeded(seed);
        populate(rig.world_mut(), &mut rng, plan);
        Self {
            rig,
            rng,
            plan,
            seed,
            live: default(),
            causes: default(),
            verdicts: default(),
            excused_misses: 0,
            pushes: 0,
        }
    }

    fn checkpoint(&mut self) -> Checkpoint {
        let world = self.rig.world_mut();
        let all = subjects(world);
        Checkpoint {
            backup: Backup::take(world, &all, &[keep::<Subject>, keep::<Fragile>]),
            last_step: world.get_resource().cloned().unwrap_or_default(),
            marks: all
                .into_iter()
                .filter_map(|it| Some((it, world.get::<Marks>(it)?.clone())))
                .collect(),
            live: self.live.clone(),
        }
    }

    /// If the entities are not put back, all that has happened to them falls into the next step.
    fn restore(&mut self, checkpoint: Checkpoint, puts_back: bool) {
        let Checkpoint { mut backup, last_step, marks, live } = checkpoint;
        let world = self.rig.world_mut();
        let all = subjects(world);
        let mut map = if puts_back { backup.put_back(world, &all) } else { default() };
        backup.snapshot.restore(world);
        world.insert_resource(LastStep(parts::mapped(&last_step.0, &mut map)));
        self.live = live.iter().map(|&[a, b]| key(map.get_mapped(a), map.get_mapped(b))).collect();
        subjects(world)
            .into_iter()
            .for_each(|entity| _ = world.entity_mut(entity).remove::<Marks>());
        for (entity, marks) in marks {
            _ = world.get_entity_mut(map.get_mapped(entity)).map(|mut it| _ = it.insert(marks));
        }
    }

    /// Nudges a share of all entities, and does some operations.
    fn stir(&mut self, share: f32, operations: usize) {
        let Self { rig, rng, plan, .. } = self;
        let world = rig.world_mut();
        for mut transform in world.query_filtered::<&mut Transform, With<Subject>>().iter_mut(world)
        {
            if rng.f32() < share {
                nudge(&mut transform, rng);
            }
        }
        let all = subjects(world);
        (0..operations).for_each(|_| operate(world, &all, rng, *plan));
    }

    /// Runs a frame, and checks it.
    fn step(&mut self) {
        let Self { rig, plan, seed, live, .. } = self;
        let frame = rig.step();
        let is_ended = |end: &CollisionEnd| live.remove(&key(end.entity, end.other));
        assert!(frame.ends.iter().all(is_ended), "an end without a start");
        let is_new = |start: &CollisionStart| live.insert(key(start.entity, start.other));
        assert!(frame.starts.iter().all(is_new), "a second start");
        let hits: BTreeSet<_> = frame.hits.iter().map(|hit| key(hit.entity, hit.other)).collect();
        assert!(hits == *live && hits.len() == frame.hits.len());

        let starts: BTreeSet<_> = frame.starts.iter().map(|it| key(it.entity, it.other)).collect();
        let Expected(expected) = rig.world().resource();
        for hit in &frame.hits {
            let verdict = expected.get(&key(hit.entity, hit.other));
            let verdict =
                verdict.unwrap_or_else(|| panic!("false: {hit:?}, seed {seed}, {plan:?}"));
            *self.verdicts.entry(*verdict).or_default() += 1;
            let (contact, is_new) = (&hit.contact, starts.contains(&key(hit.entity, hit.other)));
            assert!(
                contact.normal.is_normalized() && (0.0..=1.0).contains(&contact.time_of_impact),
                "{hit:?}"
            );
            assert!(is_new || contact.time_of_impact > 0.0, "an old pair that has parted: {hit:?}");
            if contact.time_of_impact == 1.0 && contact.depth > 0.0 {
                self.pushes +=
                    usize::from(check_contact(contact, &rig.world().resource::<LastStep>().0));
            }
        }
        let is_excused_miss =
            |it: &(&Key, &Verdict)| *it.1 == Verdict::Excused && !hits.contains(it.0);
        self.excused_misses += expected.iter().filter(is_excused_miss).count();
        let mut certain = expected.iter().filter(|(_, verdict)| **verdict >= Verdict::MetOnTheWay);
        assert_eq!(
            certain.find(|(pair, _)| !hits.contains(*pair)),
            None,
            "missed, seed {seed}, {plan:?}"
        );
        self.causes.extend(frame.causes());
    }

    fn finish(mut self) {
        let count = |verdict| self.verdicts.get(&verdict).copied().unwrap_or(0);
        let (all, summary) = (
            self.verdicts.values().sum::<usize>(),
            (&self.verdicts, self.excused_misses, self.pushes, &self.causes),
        );
        println!("{:?}: {summary:?}", self.plan);
        assert!(self.causes.len() == 6 && all > 2000, "{summary:?}");
        let share = |divisor: usize| if self.plan.sweeps { all / divisor } else { 0 };
        assert!(
            count(Verdict::Excused) <= share(25) && self.excused_misses <= share(1),
            "{summary:?}"
        );
        assert!(
            count(Verdict::Parted) <= share(25) && count(Verdict::Grazing) <= all / 25,
            "{summary:?}"
        );
        assert!(self.pushes > all / 20, "{summary:?}");
        assert_eq!(count(Verdict::MetOnTheWay) > 20, self.plan.sweeps, "{summary:?}");

        let world = self.rig.world_mut();
        subjects(world).into_iter().for_each(|entity| _ = world.try_despawn(entity));
        assert_eq!(self.rig.step().ends.len(), self.live.len());
    }
}

fn small_world(seed: u64, sweeps: bool, operations: usize) {
    let mut soak = Soak::new(seed, Plan { population: 60, sweeps });
    let (mut done, mut checkpoints) = (0, Vec::new());
    while done < operations {
        let batch = [0, 1, 2, 5, 60][soak.rng.usize(..5)];
        let share = [0.0, 0.0, 0.5][soak.rng.usize(..3)];
        soak.stir(share, batch);
        match soak.rng.u8(..16) {
            0..3 => checkpoints.push(soak.checkpoint()),
            roll @ 3..6 if !checkpoints.is_empty() => {
                soak.restore(checkpoints.swap_remove(checkpoints.len() / 2), roll > 3);
            }
            _ => {}
        }
        soak.step();
        done += batch;
    }
    soak.finish();
}

fn large_world(seed: u64, plan: Plan, shares: &[f32]) {
    let mut soak = Soak::new(seed, plan);
    for &share in shares {
        soak.stir(share, (plan.population / 20).max(150));
        soak.step();
    }
    soak.finish();
}

#[test]
fn short_soak() {
    (0..4).for_each(|seed| small_world(seed, true, 4000));
}

#[test]
fn short_soak_without_sweeps() {
    (0..4).for_each(|seed| small_world(seed, false, 4000));
}

/// Shapes that keep moving are placed on a second thread from 8,192 in a table, and their pairs
/// fill many shards. In the calm steps they settle.
#[test]
fn thousands_of_entities_in_bodies() {
    let plan = Plan { population: 30_000, sweeps: false };
    (0..2).for_each(|seed| large_world(seed, plan, &[0.0, 1.0, 1.0, 0.01, 0.01, 0.01]));
}

#[test]
fn thousands_of_entities_with_sweeps() {
    let plan = Plan { population: 1500, sweeps: true };
    (0..2).for_each(|seed| large_world(seed, plan, &[0.0, 1.0, 0.01, 0.5, 0.01, 0.01, 0.01]));
}

#[test]
#[ignore = "a million operations take many minutes"]
fn long_soak() {
    (10..14).for_each(|seed| small_world(seed, seed < 12, 250_000));
}
