//! What a frame costs each contender.

use super::{Failures, Suite, chosen, meaning_of_cost};
use crate::{
    check::pairs::{self, Found},
    contender::{self, AVIAN, AnyContender, BARE, OURS, PARRY, RAPIER},
    options::Options,
    race::{self, Entrant},
    report::{chart::Group, count, lesser, milliseconds, ratio, table::Table, times},
    scene::{Recipe, Scene},
    simulation::{Layout, Simulation},
};

/// Prints the suite's table, and returns its ratios for the chart.
pub(super) fn run(suite: Suite, options: &Options, failures: &mut Failures) -> Vec<Group> {
    let (title, among): (_, &[_]) = match suite {
        Suite::Game => ("A whole game", &[BARE, OURS, RAPIER, AVIAN]),
        Suite::Everyday => ("Everyday scenes", &[BARE, OURS, RAPIER, AVIAN]),
        Suite::Outlines => ("Capsules and polygons", &[BARE, OURS, RAPIER, AVIAN]),
        Suite::Masks => ("Pixel masks", &[BARE, OURS, RAPIER, AVIAN]),
        Suite::Grid => ("A tile map", &[BARE, OURS, RAPIER, AVIAN]),
        Suite::Attacks => ("Attack scenes", &[BARE, OURS, RAPIER, AVIAN]),
        _ => ("Standard scenes", &contender::ALL),
    };
    let explanation = format!(
        "Costs in ms. {} \"Engine\" is the faster of rapier and avian. \"By means\" is \
         that ratio for mean frames. \"p99\" is our \
         99th-percentile frame against our median. \"Grazing\" is the most pairs on which a peer \
         differed, all of them within its tolerance of touching.",
        meaning_of_cost(options)
    );
    let mut headers = vec!["Scene", "Size"];
    headers.extend(contender::ALL.map(|contender| contender.name()));
    headers.extend([
        "engine/ours",
        "by means",
        "parry/ours",
        "ours/bare",
        "p99",
        "Pairs",
        "Grazing",
    ]);
    let table = Table::start(title, &explanation, &headers);

    let contenders = chosen(options, among);
    let mut groups = Vec::new();
    for &size in suite.sizes(options) {
        for recipe in options.recipes(suite) {
            let heat = Heat::run(&recipe.build(size), &contenders, options.frames);
            let grazing = heat.check(recipe.name, size, failures);
            table.row(heat.cells(recipe, size, grazing));
            groups.push(heat.group(recipe, size));
        }
    }
    groups
}

/// One scene at one size, played by every contender that can.
pub(super) struct Heat {
    pub entrants: Vec<Entrant>,
    /// After the warm-up, and at the last frame that all reach.
    checkpoints: [Checkpoint; 2],
    our_events: Result<(), String>,
}

/// What everyone found in the same frame.
#[derive(Default)]
struct Checkpoint {
    findings: Vec<Found>,
    layout: Option<Layout>,
}

impl Checkpoint {
    fn record(&mut self, simulation: &mut Simulation, scene: &Scene) {
        if let Some(pairs) =
            simulation.comparable_pairs().filter(|_| simulation.contender.finds_all_pairs(scene))
        {
            let contender = simulation.contender;
            self.findings.push(Found { contender, pairs });
            self.layout.get_or_insert_with(|| simulation.layout());
        }
    }
}

impl Heat {
    pub fn run(scene: &Scene, contenders: &[AnyContender], frames: Option<usize>) -> Self {
        Self::run_and_inspect(scene, contenders, frames, |_| {})
    }

    /// `inspect` sees each contender at the last frame that all reach.
    pub fn run_and_inspect(
        scene: &Scene,
        contenders: &[AnyContender],
        frames: Option<usize>,
        mut inspect: impl FnMut(&mut Simulation),
    ) -> Self {
        let [mut early, mut late] = <[Checkpoint; 2]>::default();
        let mut entrants = Vec::new();
        for &contender in contenders.iter().filter(|it| it.can_play(scene)) {
            let fewest = if contender == OURS {
                race::MANY_FRAMES
            } else if contender == BARE {
                race::SOME_FRAMES
            } else {
                race::FEW_FRAMES
            };
            let mut entrant = Entrant::new(Simulation::new(contender, scene), frames, fewest);
            early.record(&mut entrant.simulation, scene);
            entrants.push(entrant);
        }
        race::run(&mut entrants, |simulation| {
            late.record(simulation, scene);
            inspect(simulation);
        });

        let our_events = entrants
            .iter_mut()
            .filter(|entrant| entrant.simulation.contender == OURS)
            .try_for_each(|entrant| pairs::events_add_up(&mut entrant.simulation));
        Self { entrants, checkpoints: [early, late], our_events }
    }

    /// Returns what [`Self::compare_pairs`] does, unless that fails.
    pub fn check(&self, name: &str, size: usize, failures: &mut Failures) -> Option<Option<usize>> {
        failures.check(name, size, self.our_events.clone());
        failures.check(name, size, self.compare_pairs())
    }

    /// At the last frame that all reach.
    pub fn layout(&self) -> Option<&Layout> {
        self.checkpoints[1].layout.as_ref()
    }

    pub fn pair_count(&self) -> Option<usize> {
        self.checkpoints[0].findings.first().map(|found| found.pairs.len())
    }

    /// The most pairs on which two contenders differed excusably, if there are two to compare.
    fn compare_pairs(&self) -> Result<Option<usize>, String> {
        let mut most = None;
        for Checkpoint { findings, layout } in &self.checkpoints {
            if let ([first, others @ ..], Some(layout)) = (&findings[..], layout) {
                for other in others {
                    most = most.max(Some(pairs::compare(first, other, layout)?));
                }
            }
        }
        Ok(most)
    }

    pub fn cost(&self, contender: AnyContender) -> Option<f64> {
        race::cost_of(contender, &self.entrants)
    }

    /// `grazing` is `None` if the pairs differed inexcusably.
    fn cells(&self, recipe: &Recipe, size: usize, grazing: Option<Option<usize>>) -> Vec<String> {
        let ours = self.cost(OURS);
        let tail = race::find(&self.entrants, OURS).and_then(|ours| ours.times().tail_ratio());
        let mean = |contender| race::mean_cost_of(contender, &self.entrants);

        let mut cells = vec![recipe.name.into(), count(size)];
        cells.extend(contender::ALL.map(|contender| milliseconds(self.cost(contender))));
        cells.extend([
            times(ratio(lesser(self.cost(RAPIER), self.cost(AVIAN)), ours)),
            times(ratio(lesser(mean(RAPIER), mean(AVIAN)), mean(OURS))),
            times(ratio(self.cost(PARRY), ours)),
            times(ratio(ours, self.cost(BARE))),
            times(tail),
            count(self.pair_count()),
            grazing.map_or_else(|| "FAILED".into(), count),
        ]);
        cells
    }

    pub fn group(&self, recipe: &Recipe, size: usize) -> Group {
        let against_ours = |peer| Some((peer, ratio(self.cost(peer), self.cost(OURS))?));
        Group {
            scene: recipe.name,
            size,
            ratios: [RAPIER, AVIAN, PARRY].into_iter().filter_map(against_ours).collect(),
        }
    }
}
