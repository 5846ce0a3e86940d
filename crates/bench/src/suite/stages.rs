//! `--stages`: where our time goes. These are runs of their own, so that keeping diagnostics is no
//! part of our cost in the other tables.

use bevy::diagnostic::{Diagnostic, DiagnosticPath, DiagnosticsStore};
use bevy_hit_test::HitTestDiagnosticsPlugin as Diagnostics;

use crate::{
    contender::OURS,
    options::Options,
    race,
    report::{count, number, table::Table},
    samples::Samples,
    scene::Scene,
    simulation::Simulation,
};

const COUNTS: &[DiagnosticPath] = &[Diagnostics::CANDIDATES, Diagnostics::PAIRS];

fn paths() -> impl Iterator<Item = &'static DiagnosticPath> {
    Diagnostics::STAGES.iter().chain(COUNTS)
}

pub(super) fn run(options: &Options) {
    let mut headers = vec!["Scene", "Size"];
    headers.extend(paths().filter_map(|path| path.components().last()));
    let table = Table::start("Our stages", "Medians, with times in ms.", &headers);

    let frames = options.frames.unwrap_or(race::SOME_FRAMES);
    for &suite in &options.suites {
        for &size in suite.sizes(options) {
            for recipe in options.recipes(suite) {
                let medians = measure(&recipe.build(size), frames);
                let (times, counts) = medians.split_at(Diagnostics::STAGES.len());
                let times = times.iter().map(|&time| number(time));
                let counts = counts.iter().map(|median| count(median.map(|it| it as usize)));
                table.row([recipe.name.into(), count(size)].into_iter().chain(times).chain(counts));
            }
        }
    }
}

fn measure(scene: &Scene, frames: usize) -> Vec<Option<f64>> {
    let mut samples: Vec<_> = paths().map(|_| Samples::default()).collect();
    let mut simulation = Simulation::with_plugins(OURS, scene, Diagnostics);
    simulation.warm_up();
    for _ in 0..frames {
        simulation.step();
        let store = simulation.app.world().resource::<DiagnosticsStore>();
        for (path, samples) in paths().zip(&mut samples) {
            if let Some(value) = store.get(path).and_then(Diagnostic::value) {
                samples.push(value);
            }
        }
    }
    samples.iter().map(Samples::median).collect()
}
