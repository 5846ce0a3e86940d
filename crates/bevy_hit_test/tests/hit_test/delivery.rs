//! Who hears which messages, for every way to set up schedules and time.

use std::time::Duration;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hit_test::prelude::*;
use bevy_hit_test::{DroppedKind, MessagesDropped};

use crate::log::logged;
use crate::rig::*;

/// The depths tell the steps apart.
#[derive(Clone, Debug, Default, PartialEq)]
struct Heard {
    starts: usize,
    depths: Vec<f32>,
    ends: usize,
}

/// What each reader has heard, by its schedule. `None` is the reader right after the report.
#[derive(Resource, Default)]
struct Listeners(bevy::platform::collections::HashMap<Option<InternedScheduleLabel>, Heard>);

fn listener(schedule: Option<InternedScheduleLabel>) -> impl System<In = (), Out = ()> {
    IntoSystem::into_system(
        move |mut listeners: ResMut<Listeners>,
              mut starts: MessageReader<CollisionStart>,
              mut hits: MessageReader<Collision>,
              mut ends: MessageReader<CollisionEnd>| {
            let heard = listeners.0.entry(schedule).or_default();
            heard.starts += starts.read().count();
            heard.depths.extend(hits.read().map(|hit| hit.contact.depth));
            heard.ends += ends.read().count();
        },
    )
}

fn listening_in(plugin: InternedScheduleLabel, readers: &[InternedScheduleLabel]) -> Rig {
    Rig::prepared(HitTestPlugin::new(plugin), |app| {
        app.init_resource::<Listeners>()
            .add_systems(plugin, listener(None).after(HitTestSystems::Report));
        readers.iter().for_each(|&reader| _ = app.add_systems(reader, listener(Some(reader))));
    })
}

fn heard(rig: &Rig, schedule: Option<InternedScheduleLabel>) -> Heard {
    rig.world().resource::<Listeners>().0.get(&schedule).cloned().unwrap_or_default()
}

fn clock(rig: &mut Rig) -> Mut<'_, Time<Virtual>> {
    rig.world_mut().resource_mut()
}

fn run(rig: &mut Rig, frames: u32) {
    (0..frames).for_each(|_| rig.update());
}

#[derive(Clone, Copy, Debug)]
struct Rate {
    frames: f64,
    ticks: f64,
    speed: f32,
}

const RATES: [Rate; 5] = [
    Rate { frames: 60.0, ticks: 64.0, speed: 1.0 },
    Rate { frames: 10.0, ticks: 160.0, speed: 1.0 },
    Rate { frames: 144.0, ticks: 2.0, speed: 1.0 },
    Rate { frames: 100.0, ticks: 64.0, speed: 0.02 },
    // A server that runs flat out.
    Rate { frames: 3000.0, ticks: 20.0, speed: 1.0 },
];

/// In each step of running time, it is at another depth in the target, or outside.
fn wander(
    mut mover: Single<&mut Transform, With<HitPoints>>,
    time: Res<Time<Virtual>>,
    mut steps: Local<u16>,
) {
    *steps += u16::from(!time.delta().is_zero());
    mover.translation.x = if *steps % 5 == 4 { 100.0 } else { 5.0 + f32::from(*steps) / 4096.0 };
}

fn every_reader_hears_every_step(plugin: InternedScheduleLabel) {
    let fixed = [FixedFirst.intern(), FixedUpdate.intern(), FixedLast.intern()];
    let each_frame = [First.intern(), Update.intern(), Last.intern()];
    let readers = [fixed, each_frame].concat();
    for (rate, pause) in RATES.into_iter().flat_map(|rate| [0, 1, 70].map(|pause| (rate, pause))) {
        let mut rig = listening_in(plugin, &readers);
        let frame = Duration::from_secs_f64(1.0 / rate.frames);
        rig.insert_resource(TimeUpdateStrategy::ManualDuration(frame))
            .insert_resource(Time::<Fixed>::from_hz(rate.ticks))
            .add_systems(
                plugin,
                wander
                    .after(bevy::time::TimeSystems)
                    .before(TransformSystems::Propagate)
                    .before(HitTestSystems::All),
            );
        clock(&mut rig).set_relative_speed(rate.speed);
        rig.spawn(square(10.0));
        let mover = rig.spawn(HitPoints::circle(2.0));

        let tick = (rate.frames / rate.ticks / f64::from(rate.speed)).ceil() as u32;
        for _ in 0..2 {
            run(&mut rig, tick * 4 / 3 + 5);
            clock(&mut rig).pause();
            run(&mut rig, pause);
            clock(&mut rig).unpause();
        }
        run(&mut rig, tick);
        rig.entity(mover).despawn();
        run(&mut rig, 2 * tick + 2);

        let written = heard(&rig, None);
        assert!(written.starts > 0 && written.ends == written.starts && written.depths.len() > 1);
        for &reader in &readers {
            let (mut heard, mut written) = (heard(&rig, Some(reader)), written.clone());
            if pause > 0 && fixed.contains(&reader) && heard.depths.len() < written.depths.len() {
                // Only a step in a pause gives the same depth again, and those do not wait.
                heard.depths.dedup();
                written.depths.dedup();
            }
            assert!(heard == written, "{plugin:?} to {reader:?} at {rate:?}, paused for {pause}");
        }
    }
}

#[test]
fn from_fixed_schedules() {
    [FixedUpdate.intern(), FixedPostUpdate.intern()]
        .into_iter()
        .for_each(every_reader_hears_every_step);
}

#[test]
fn from_schedules_before_the_fixed_ones() {
    [First.intern(), PreUpdate.intern()].into_iter().for_each(every_reader_hears_every_step);
}

#[test]
fn from_schedules_after_the_fixed_ones() {
    [PostUpdate.intern(), Last.intern()].into_iter().for_each(every_reader_hears_every_step);
}

fn spawn_pairs(rig: &mut Rig, count: u16) -> Vec<Entity> {
    let places = (0..2 * count).map(|index| (square(10.0), at(f32::from(index / 2) * 20.0, 0.0)));
    rig.world_mut().spawn_batch(places).collect()
}

#[test]
fn a_whole_levels_starts_wait_for_a_slow_or_paused_reader() {
    for plugin in [FixedPostUpdate.intern(), PostUpdate.intern()] {
        let mut rig = listening_in(plugin, &[FixedUpdate.intern()]);
        spawn_pairs(&mut rig, 5000);
        rig.update();
        clock(&mut rig).set_relative_speed(0.001);
        run(&mut rig, 70);
        clock(&mut rig).pause();
        run(&mut rig, 5);
        clock(&mut rig).unpause();
        clock(&mut rig).set_relative_speed(1.0);
        rig.update();
        assert_eq!(heard(&rig, Some(FixedUpdate.intern())).starts, 5000, "{plugin:?}");
    }
}

fn dropped(rig: &mut Rig) -> Vec<DroppedKind> {
    let mut messages = rig.world_mut().resource_mut::<Messages<MessagesDropped>>();
    messages.drain().map(|dropped| dropped.kind).collect()
}

#[test]
fn the_app_is_told_once_of_each_kind_that_a_pause_drops() {
    let mut rig = Rig::new();
    let mut pairs = spawn_pairs(&mut rig, 2000);
    clock(&mut rig).pause();
    run(&mut rig, 10);
    assert_eq!(dropped(&mut rig), [DroppedKind::Collision]);

    for _ in 0..12 {
        pairs.drain(..).for_each(|entity| rig.entity(entity).despawn());
        pairs = spawn_pairs(&mut rig, 2000);
        rig.update();
    }
    assert_eq!(dropped(&mut rig), [DroppedKind::CollisionStart, DroppedKind::CollisionEnd]);
    assert_eq!(logged("`CollisionEnd` messages while time is paused").len(), 1);
    // A reader that runs in every frame has lost nothing.
    assert_eq!(rig.step().counts(), [13 * 2000, 23 * 2000, 12 * 2000]);
}

#[test]
fn a_pause_drops_nothing_from_a_fixed_schedule() {
    let mut rig = Rig::with(HitTestPlugin::new(FixedPostUpdate));
    spawn_pairs(&mut rig, 1);
    rig.update();
    clock(&mut rig).pause();
    run(&mut rig, 200);
    assert_eq!(dropped(&mut rig), []);
}

#[test]
fn a_reader_that_sits_out_a_pause_hears_nothing_twice() {
    for rate in RATES {
        let mut rig = listening_in(PostUpdate.intern(), &[FixedUpdate.intern()]);
        let is_playing = |time: Res<Time<Virtual>>| !time.is_paused();
        rig.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
            1.0 / rate.frames,
        )))
        .insert_resource(Time::<Fixed>::from_hz(rate.ticks))
        .add_systems(Update, wander)
        .add_systems(Last, listener(Some(Last.intern())).run_if(is_playing));
        rig.spawn(square(10.0));
        rig.spawn(HitPoints::circle(2.0));
        run(&mut rig, 6);
        let before = heard(&rig, Some(Last.intern())).depths;
        clock(&mut rig).pause();
        run(&mut rig, 10);
        clock(&mut rig).unpause();
        run(&mut rig, 200);
        // The last depth is also that of the steps in the pause.
        let earlier = &before[..before.len() - 1];
        let count = |reader: InternedScheduleLabel| {
            heard(&rig, Some(reader)).depths.iter().filter(|it| earlier.contains(it)).count()
        };
        assert_eq!(
            [count(Last.intern()), count(FixedUpdate.intern())],
            [earlier.len(); 2],
            "{rate:?}"
        );
    }
}
