//! The `games` suite: worlds written as games are.
//!
//! Besides finding the same pairs, all must give the same answers and pushes, keep their walkers
//! walking, and have about as many hits with what they treat in their own ways.

use bevy::prelude::*;
use bevy_hit_test::CollisionEnd;

use super::{Failures, Suite, chosen, frames::Heat, meaning_of_cost, movers::are_walking};
use crate::{
    check::answers::{self, Answered},
    contender::{AVIAN, BARE, OURS, RAPIER},
    options::Options,
    probe::Probe,
    race,
    report::{chart::Group, count, lesser, milliseconds, ratio, table::Table, times},
    scene::{
        Role, Scene,
        script::{Interview, Push},
    },
    simulation::{Layout, Simulation},
};

/// How many of a frame's answers are checked. Each takes a look at the whole level.
const ANSWERS_CHECKED: usize = 200;

pub(super) fn run(options: &Options, failures: &mut Failures) -> Vec<Group> {
    let explanation = format!(
        "Costs in ms. {} A size is a multiple of the usual one. \"Engine\" is the faster of rapier \
         and avian, and \"By means\" is that ratio for mean frames.",
        meaning_of_cost(options)
    );
    let headers =
        ["Scene", "Size", "bare", "ours", "rapier", "avian", "engine/ours", "by means", "Pairs"];
    let table = Table::start("Games", &explanation, &headers);
    let (all, mut groups) = ([BARE, OURS, RAPIER, AVIAN], Vec::new());
    for &size in Suite::Games.sizes(options) {
        for recipe in options.recipes(Suite::Games) {
            let (scene, mut work) = (recipe.build(size), Vec::new());
            let note = |simulation: &mut _| work.extend(Work::of(simulation));
            let mut heat =
                Heat::run_and_inspect(&scene, &chosen(options, &all), options.frames, note);
            heat.check(recipe.name, size, failures);
            if let Some(([first, others @ ..], layout)) = Some(&work[..]).zip(heat.layout()) {
                for other in others {
                    failures.check(recipe.name, size, first.compare(other, &scene, layout));
                }
            }
            for entrant in heat.entrants.iter_mut().filter(|it| it.simulation.contender != BARE) {
                failures.check(recipe.name, size, are_walking(&mut entrant.simulation, &scene));
            }

            let leads = [race::cost_of, race::mean_cost_of].map(|cost| {
                let [ours, rapier, avian] =
                    [OURS, RAPIER, AVIAN].map(|it| cost(it, &heat.entrants));
                times(ratio(lesser(rapier, avian), ours))
            });
            let costs = all.map(|it| milliseconds(heat.cost(it)));
            let cells = [recipe.name.into(), count(size)].into_iter().chain(costs).chain(leads);
            table.row(cells.chain([count(heat.pair_count())]));
            groups.push(heat.group(recipe, size));
        }
    }
    groups
}

/// What one contender has done in a frame.
struct Work {
    probes: Vec<Probe>,
    answered: Answered,
    /// The lengths of all pushes, added up.
    pushed: f32,
    /// The pairs of darts, and of walkers' hitboxes.
    other_pairs: usize,
}

impl Work {
    fn of(simulation: &mut Simulation) -> Option<Self> {
        let other_pairs = simulation.pairs()?.len() - simulation.comparable_pairs()?.len();
        let world = simulation.app.world_mut();
        let other_pairs = other_pairs + left_by_darts(world);
        let pushed = world.query::<&Push>().iter(world).map(|push| push.0.length()).sum();
        let Interview { probes, answers } = world.remove_resource().unwrap_or_default();
        world.init_resource::<Interview>();
        let stride = probes.len() / ANSWERS_CHECKED + 1;
        let identify = |&(entity, distance): &_| (simulation.id_of(entity), distance);
        let hits = answers.iter().step_by(stride).map(|it| it.iter().map(identify).collect());
        let answered = Answered { contender: simulation.contender, hits: hits.collect() };
        let probes = probes.into_iter().step_by(stride).collect();
        Some(Self { probes, answered, pushed, other_pairs })
    }

    fn compare(&self, other: &Self, scene: &Scene, layout: &Layout) -> Result<(), String> {
        let [first, second] = [self, other].map(|it| it.answered.contender.name());
        let [mine, yours] = [self.other_pairs, other.other_pairs];
        if mine.abs_diff(yours) > mine.max(yours) / 4 {
            return Err(format!(
                "darts and hitboxes hit {mine} times for {first}, and {yours} for {second}"
            ));
        }
        let [mine, yours] = [self.pushed, other.pushed];
        if (mine - yours).abs() > 0.01 * mine {
            return Err(format!("pushes add up to {mine} for {first}, and {yours} for {second}"));
        }
        scene.twist.script().asks.map_or(Ok(()), |asks| {
            answers::compare(asks.question, &self.probes, [&self.answered, &other.answered], layout)
        })
    }
}

/// A peer's capsule also covers what a dart was in as the step began. For us, that pair has ended.
fn left_by_darts(world: &World) -> usize {
    let ends = world.get_resource::<Messages<CollisionEnd>>().into_iter();
    let is_dart = |entity| world.get(entity) == Some(&Role::Dart);
    let ends = ends.flat_map(Messages::iter_current_update_messages);
    ends.filter(|end| end.seen_from(is_dart).is_some()).count()
}
