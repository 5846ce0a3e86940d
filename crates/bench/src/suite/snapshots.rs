//! What it costs to take a snapshot and to go back to one, against a step of the same world.

use std::time::Instant;

use bevy::prelude::*;
use bevy_hit_test::{HitOrder, HitSnapshot};

use super::Suite;
use crate::{
    contender::{BARE, OURS},
    options::Options,
    race,
    report::{count, milliseconds, ratio, table::Table, times},
    samples::Samples,
    scene::{Scene, motion::Motion},
    simulation::{PieceId, Simulation},
};

/// How many steps each restore goes back.
const DISTANCE: usize = 4;

pub(super) fn run(options: &Options) {
    if !options.contenders.contains(&OURS) {
        return;
    }
    let table = Table::start(
        "Snapshots",
        "Ours, with a snapshot after each step and a restore after every fourth. \
         A replay is the step that follows a restore. Keyed is a step with HitOrder on every shape.",
        &["Scene", "Size", "Step, ms", "take/step", "restore/step", "replay/step", "keyed/step"],
    );
    let frames = options.frames.unwrap_or(race::SOME_FRAMES);
    for &size in Suite::Snapshots.sizes(options) {
        for recipe in options.recipes(Suite::Snapshots) {
            let [step, rest @ ..] = measure(&recipe.build(size), frames);
            let ratios = rest.map(|cost| times(ratio(cost, step)));
            table.row(
                [recipe.name.into(), count(size), milliseconds(step)].into_iter().chain(ratios),
            );
        }
    }
}

fn measure(scene: &Scene, rounds: usize) -> [Option<f64>; 5] {
    let mut apps = [BARE, OURS, OURS, OURS].map(|contender| Simulation::new(contender, scene));
    give_keys(apps[2].app.world_mut());
    apps.iter_mut().for_each(|it| _ = it.warm_up());
    let [others @ .., rolling] = &mut apps;
    let mut frames = <[Samples; 3]>::default();
    let [mut take, mut restore, mut replay] = <[Samples; 3]>::default();
    for _ in 0..rounds {
        for (simulation, frames) in others.iter_mut().zip(&mut frames) {
            simulation.step();
            (0..DISTANCE).for_each(|_| frames.push(simulation.step()));
        }

        let world = rolling.app.world_mut();
        let mut moving = world.query::<(&mut Transform, &mut Motion)>();
        let saved: Vec<_> = moving.iter(world).map(|(at, motion)| (*at, *motion)).collect();
        let snapshot = HitSnapshot::take(world);
        for _ in 0..DISTANCE {
            rolling.step();
            take.push(seconds(|| drop(HitSnapshot::take(rolling.app.world()))));
        }
        let world = rolling.app.world_mut();
        for ((mut at, mut motion), &saved) in moving.iter_mut(world).zip(&saved) {
            (*at, *motion) = saved;
        }
        restore.push(seconds(|| snapshot.restore(world)));
        replay.push(rolling.step());
    }
    let [bare, step, keyed] = frames;
    let cost = |frames: Samples| Some(frames.median()? - bare.median()?);
    [cost(step), take.median(), restore.median(), cost(replay), cost(keyed)]
}

/// In another order than that of spawning, as a peer's may be.
fn give_keys(world: &mut World) {
    let key = |id: &PieceId| HitOrder(id.0.reverse_bits().into());
    let keys: Vec<_> =
        world.query::<(Entity, &PieceId)>().iter(world).map(|(it, id)| (it, key(id))).collect();
    world.insert_batch(keys);
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}
