//! Random operations on a world, with every frame checked against a plain reference.

mod expected;
mod operations;
mod parts;
mod shapes;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use bevy::ecs::entity_disabling::Disabled;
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
    tally: Tally,
}

/// It adds up over several worlds, as one alone is too small for its shares to be steady.
#[derive(Debug, Default)]
struct Tally {
    causes: BTreeSet<EndCause>,
    /// How many of the reported pairs had each verdict.
    verdicts: BTreeMap<Verdict, usize>,
    /// How many excused pairs were not reported, and how many pushes were checked.
    excused_misses: usize,
    pushes: usize,
}

impl Tally {
    fn check(self, sweeps: bool) {
        println!("{self:?}");
        let count = |verdict| self.verdicts.get(&verdict).copied().unwrap_or(0);
        let all = self.verdicts.values().sum::<usize>();
        let share = |divisor: usize| if sweeps { all / divisor } else { 0 };
        assert!(self.causes.len() == 6 && all > 4000 && self.pushes > all / 20);
        assert!(count(Verdict::Excused) <= share(25) && self.excused_misses <= share(1));
        assert!(count(Verdict::Parted) <= share(100) && count(Verdict::Grazing) <= all / 100);
        assert_eq!(count(Verdict::MetOnTheWay) > 40, sweeps);
    }
}

impl Soak {
    /// Odd seeds run in a fixed schedule.
    fn new(seed: u64, plan: Plan, tally: Tally) -> Self {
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
        Self { rig, rng, plan, seed, live: default(), tally }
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
        let all = subjects(world);
        for &entity in &all {
            if world.get::<Disabled>(entity).is_none() && rng.f32() < share {
                nudge(&mut world.get_mut(entity).unwrap(), rng);
            }
        }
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
            *self.tally.verdicts.entry(*verdict).or_default() += 1;
            let (contact, is_new) = (&hit.contact, starts.contains(&key(hit.entity, hit.other)));
            assert!(
                contact.normal.is_normalized() && (0.0..=1.0).contains(&contact.time_of_impact),
                "{hit:?}"
            );
            assert!(is_new || contact.time_of_impact > 0.0, "an old pair that has parted: {hit:?}");
            if contact.time_of_impact == 1.0 && contact.depth > 0.0 {
                self.tally.pushes +=
                    usize::from(check_contact(contact, &rig.world().resource::<LastStep>().0));
            }
        }
        let is_excused_miss =
            |it: &(&Key, &Verdict)| *it.1 == Verdict::Excused && !hits.contains(it.0);
        self.tally.excused_misses += expected.iter().filter(is_excused_miss).count();
        let mut certain = expected.iter().filter(|(_, verdict)| **verdict >= Verdict::MetOnTheWay);
        assert_eq!(
            certain.find(|(pair, _)| !hits.contains(*pair)),
            None,
            "missed, seed {seed}, {plan:?}"
        );
        self.tally.causes.extend(frame.causes());
    }

    fn finish(mut self) -> Tally {
        let world = self.rig.world_mut();
        subjects(world).into_iter().for_each(|entity| _ = world.try_despawn(entity));
        assert_eq!(self.rig.step().ends.len(), self.live.len());
        self.tally
    }
}

fn small_worlds(seeds: Range<u64>, sweeps: bool, operations: usize) {
    seeds.fold(default(), |tally, seed| small_world(seed, sweeps, operations, tally)).check(sweeps);
}

fn small_world(seed: u64, sweeps: bool, operations: usize, tally: Tally) -> Tally {
    let mut soak = Soak::new(seed, Plan { population: 60, sweeps }, tally);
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
    soak.finish()
}

/// One for each kind of schedule.
fn large_worlds(plan: Plan, shares: &[f32]) {
    let play = |tally, seed| {
        let mut soak = Soak::new(seed, plan, tally);
        for &share in shares {
            soak.stir(share, (plan.population / 20).max(150));
            soak.step();
        }
        soak.finish()
    };
    (0..2).fold(default(), play).check(plan.sweeps);
}

#[test]
fn short_soak() {
    small_worlds(0..4, true, 4000);
}

#[test]
fn short_soak_without_sweeps() {
    small_worlds(0..4, false, 4000);
}

/// Shapes that keep moving are placed on a second thread from 8,192 in a table, and their pairs
/// fill many shards. In the calm steps they settle.
#[test]
fn thousands_of_entities_in_bodies() {
    let plan = Plan { population: 30_000, sweeps: false };
    large_worlds(plan, &[0.0, 1.0, 1.0, 0.01, 0.01, 0.01]);
}

#[test]
fn thousands_of_entities_with_sweeps() {
    let plan = Plan { population: 1500, sweeps: true };
    large_worlds(plan, &[0.0, 1.0, 0.01, 0.5, 0.01, 0.01, 0.01]);
}

/// With the next, a million operations. In fewer worlds, Bevy's empty archetypes would take all the time.
#[test]
#[ignore = "it takes minutes"]
fn long_soak() {
    small_worlds(10..60, true, 10_000);
}

#[test]
#[ignore = "it takes minutes"]
fn long_soak_without_sweeps() {
    small_worlds(60..110, false, 10_000);
}
