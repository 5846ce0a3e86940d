//! The parts of the benchmark. Each prints a table or two.

mod crowd;
mod frames;
mod games;
mod matrix;
pub mod memory;
mod movers;
mod neighbours;
mod queries;
mod scaling;
mod snapshots;
mod stages;
mod swept;
mod variants;
mod views;

use std::{fs, path::Path};

use crate::{
    contender::{self, AnyContender},
    options::Options,
    report::{self, chart},
    scene::{self, Recipe},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Suite {
    Games,
    Crowd,
    Views,
    Game,
    Standard,
    Everyday,
    Cliffs,
    Matrix,
    Outlines,
    Masks,
    Grid,
    Movers,
    Attacks,
    Stretch,
    Swept,
    Rooms,
    Snapshots,
    Scaling,
    Queries,
    Memory,
}

impl Suite {
    pub const ALL: [Self; 20] = [
        Self::Games,
        Self::Crowd,
        Self::Views,
        Self::Game,
        Self::Standard,
        Self::Everyday,
        Self::Cliffs,
        Self::Matrix,
        Self::Outlines,
        Self::Masks,
        Self::Grid,
        Self::Movers,
        Self::Attacks,
        Self::Stretch,
        Self::Swept,
        Self::Rooms,
        Self::Snapshots,
        Self::Scaling,
        Self::Queries,
        Self::Memory,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Games => "games",
            Self::Crowd => "crowd",
            Self::Views => "views",
            Self::Game => "game",
            Self::Standard => "standard",
            Self::Everyday => "everyday",
            Self::Cliffs => "cliffs",
            Self::Matrix => "matrix",
            Self::Outlines => "outlines",
            Self::Masks => "masks",
            Self::Grid => "grid",
            Self::Movers => "movers",
            Self::Attacks => "attacks",
            Self::Stretch => "stretch",
            Self::Swept => "swept",
            Self::Rooms => "rooms",
            Self::Snapshots => "snapshots",
            Self::Scaling => "scaling",
            Self::Queries => "queries",
            Self::Memory => "memory",
        }
    }

    /// The scenes that `--scenes` chooses among. Suites with none have scenes of their own.
    pub fn recipes(self) -> Vec<&'static Recipe> {
        let recipes = match self {
            Self::Games => scene::games::RECIPES,
            Self::Game => scene::game::RECIPES,
            Self::Everyday => scene::everyday::RECIPES,
            Self::Cliffs => return scene::cliffs::ALL.iter().map(|cliff| &cliff.recipe).collect(),
            Self::Standard | Self::Snapshots => scene::standard::RECIPES,
            Self::Rooms => scene::rooms::RECIPES,
            Self::Outlines => scene::outlines::RECIPES,
            Self::Masks => scene::lattices::MASKS,
            Self::Grid => scene::lattices::GRID,
            Self::Movers => scene::walkers::RECIPES,
            Self::Attacks => scene::attacks::RECIPES,
            Self::Stretch => scene::stretch::RECIPES,
            Self::Swept => scene::swept::RECIPES,
            Self::Crowd
            | Self::Views
            | Self::Matrix
            | Self::Scaling
            | Self::Queries
            | Self::Memory => &[],
        };
        recipes.iter().collect()
    }

    fn sizes(self, options: &Options) -> &[usize] {
        options.sizes_or(match self {
            Self::Standard => &[100, 1000, 10_000, 100_000],
            Self::Games | Self::Views => &[1],
            Self::Crowd => &[5000, 50_000],
            Self::Game => &[5000],
            Self::Matrix => &[4000],
            Self::Cliffs => &[8000],
            Self::Grid => &[1000],
            Self::Movers => &[1000, 10_000],
            Self::Outlines | Self::Masks | Self::Attacks | Self::Stretch | Self::Swept => &[10_000],
            Self::Rooms => &[50_000],
            Self::Snapshots => &[1000, 10_000],
            Self::Scaling => &[100_000, 1_000_000],
            Self::Everyday | Self::Queries => &[10_000, 100_000],
            Self::Memory => &[100_000],
        })
    }
}

/// What went wrong so far. A run goes on after a failed check, to show everything that it can.
#[derive(Default)]
struct Failures(Vec<String>);

impl Failures {
    fn check<T>(&mut self, subject: &str, size: usize, result: Result<T, String>) -> Option<T> {
        let size = report::count(size);
        let record = |problem| self.0.push(format!("{subject} {size}: {problem}"));
        result.map_err(record).ok()
    }
}

/// Runs the chosen suites, and returns what went wrong.
pub fn run(options: &Options) -> Vec<String> {
    let mut failures = Failures::default();
    let mut groups = Vec::new();
    for &suite in &options.suites {
        if !suite.recipes().is_empty() && options.recipes(suite).is_empty() {
            continue;
        }
        match suite {
            Suite::Everyday => {
                groups.extend(frames::run(suite, options, &mut failures));
                neighbours::run(suite, options);
            }
            Suite::Games => groups.extend(games::run(options, &mut failures)),
            Suite::Crowd => crowd::run(options, &mut failures),
            Suite::Views => views::run(options, &mut failures),
            Suite::Matrix => matrix::run(options, &mut failures),
            Suite::Cliffs => neighbours::run(suite, options),
            Suite::Game | Suite::Standard | Suite::Outlines | Suite::Attacks => {
                groups.extend(frames::run(suite, options, &mut failures));
            }
            Suite::Masks | Suite::Grid => {
                groups.extend(frames::run(suite, options, &mut failures));
                variants::run(suite, options);
            }
            Suite::Stretch | Suite::Rooms => variants::run(suite, options),
            Suite::Snapshots => snapshots::run(options),
            Suite::Movers => movers::run(options, &mut failures),
            Suite::Swept => swept::run(options, &mut failures),
            Suite::Scaling => scaling::run(options),
            Suite::Queries => queries::run(options, &mut failures),
            Suite::Memory => failures.0.extend(memory::run().err()),
        }
    }
    if options.stages {
        stages::run(options);
    }
    if let Some(path) = &options.chart {
        failures.0.extend(write_chart(path, &groups).err());
    }
    failures.0
}

fn write_chart(path: &Path, groups: &[chart::Group]) -> Result<(), String> {
    let svg = chart::draw(groups)
        .ok_or("--chart needs ours and a peer, in a suite that times whole frames")?;
    fs::write(path, svg).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// Those of the suite's contenders that the options allow.
fn chosen(options: &Options, among: &[AnyContender]) -> Vec<AnyContender> {
    let mut contenders = options.contenders.clone();
    contenders.retain(|contender| among.contains(contender));
    contenders
}

/// Says what a table's times are, which depends on whether there is a bare app to subtract.
fn meaning_of_cost(options: &Options) -> &'static str {
    if options.contenders.contains(&contender::BARE) {
        "A cost is the median frame minus that of the bare app, which has no plugin."
    } else {
        "The bare app did not run, so a cost is the whole median frame."
    }
}
