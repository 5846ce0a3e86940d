//! The command line.

use std::{collections::BTreeSet, path::PathBuf};

use pico_args::Arguments;

use crate::{
    contender::{self, AnyContender},
    scene::{
        Recipe,
        matrix::{KINDS, Kind},
    },
    suite::Suite,
};

/// What to run. An absent value leaves the choice to each suite.
pub struct Options {
    pub suites: Vec<Suite>,
    pub contenders: Vec<AnyContender>,
    pub frames: Option<usize>,
    pub stages: bool,
    pub one_thread: bool,
    pub chart: Option<PathBuf>,
    /// The matrix has the pairs of these.
    pub kinds: Vec<&'static Kind>,
    scenes: Option<Vec<&'static Recipe>>,
    sizes: Option<Vec<usize>>,
}

impl Options {
    pub fn parse(mut arguments: Arguments) -> Result<Self, String> {
        let suites = list(&mut arguments, "--suites", |name| {
            choose(name, Suite::ALL, |suite| suite.name())
        })?;
        let scenes =
            list(&mut arguments, "--scenes", |name| choose(name, recipes(), |recipe| recipe.name))?;
        let contenders = list(&mut arguments, "--contenders", |name| {
            choose(name, contender::ALL, |contender| contender.name())
        })?;
        let kinds = list(&mut arguments, "--kinds", |name| choose(name, KINDS, |kind| kind.name))?;
        let is_chosen = |kind: &&Kind| kinds.as_ref().is_none_or(|it| it.contains(kind));
        let mut options = Self {
            kinds: KINDS.iter().filter(is_chosen).collect(),
            suites: Vec::new(),
            contenders: contender::ALL.to_vec(),
            sizes: list(&mut arguments, "--sizes", count)?,
            frames: value(&mut arguments, "--frames", count)?,
            chart: value(&mut arguments, "--chart", |path| Ok(path.into()))?,
            stages: arguments.contains("--stages"),
            one_thread: arguments.contains("--one-thread"),
            scenes,
        };
        if let Some(extra) = arguments.finish().first() {
            return Err(format!("unknown or repeated option {extra:?}"));
        }

        if let Some(chosen) = contenders {
            options.contenders.retain(|&known| chosen.contains(&known));
        }
        // It divides its work by the number of threads in the pool, which is then 0.
        options.contenders.retain(|&it| !(options.one_thread && it == contender::AVIAN));
        options.suites = suites.unwrap_or_else(|| options.implied_suites());
        for &recipe in options.scenes.iter().flatten() {
            let plays = |suite: &Suite| suite.recipes().iter().any(|own| own.name == recipe.name);
            if !options.suites.iter().any(plays) {
                let name = recipe.name;
                return Err(format!("--scenes: none of the chosen suites has {name:?}"));
            }
        }
        Ok(options)
    }

    /// The chosen sizes, or else the suite's own.
    pub fn sizes_or<'a>(&'a self, default: &'a [usize]) -> &'a [usize] {
        self.sizes.as_deref().unwrap_or(default)
    }

    /// The chosen scenes among the suite's own.
    pub fn recipes(&self, suite: Suite) -> Vec<&'static Recipe> {
        let is_chosen = |recipe: &&Recipe| match &self.scenes {
            Some(chosen) => chosen.iter().any(|chosen| chosen.name == recipe.name),
            None => true,
        };
        suite.recipes().into_iter().filter(is_chosen).collect()
    }

    /// Naming scenes leaves only the suites that have them.
    fn implied_suites(&self) -> Vec<Suite> {
        let is_implied = |&suite: &Suite| self.scenes.is_none() || !self.recipes(suite).is_empty();
        Suite::ALL.into_iter().filter(is_implied).collect()
    }
}

/// Every recipe of every suite, once.
fn recipes() -> impl Iterator<Item = &'static Recipe> {
    let mut seen = BTreeSet::new();
    Suite::ALL.into_iter().flat_map(Suite::recipes).filter(move |recipe| seen.insert(recipe.name))
}

pub fn help() -> String {
    let suites = Suite::ALL.map(Suite::name).join(", ");
    let contenders = contender::ALL.map(|contender| contender.name()).join(", ");
    let kinds = KINDS.iter().map(|kind| kind.name).collect::<Vec<_>>().join(", ");
    let scenes: Vec<_> =
        recipes().map(|recipe| format!("  {:<11} {}", recipe.name, recipe.summary)).collect();
    let scenes = scenes.join("\n");
    format!(
        "\
Compares bevy_hit_test with its peers, and fails if their answers differ.

Usage: cargo run --release --manifest-path crates/bench/Cargo.toml -- [OPTIONS]

Options (a LIST is separated by commas):
  --suites LIST      {suites}
  --scenes LIST      Only these scenes, and only the suites that have them
  --kinds LIST       For the matrix: {kinds}
  --sizes LIST       Numbers of shapes, in place of each suite's own. For games, multiples
  --contenders LIST  {contenders}
                     Without bare, the app with no plugin, times are of whole frames
  --frames N         Timed frames for every contender. By default slow ones get fewer
  --one-thread       Run on one thread, as on the web. This leaves out avian
  --stages           Also print the time of each of our stages
  --chart FILE       Write an SVG chart of the ratios at the first size
  -h, --help         Print this

Scenes:
{scenes}

To profile: --scenes swarm --sizes 100000 --contenders ours --frames 2000
"
    )
}

fn value<T>(
    arguments: &mut Arguments,
    option: &'static str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    let text: Option<String> =
        arguments.opt_value_from_str(option).map_err(|error| error.to_string())?;
    text.map(|text| parse(&text).map_err(|problem| format!("{option}: {problem}"))).transpose()
}

fn list<T>(
    arguments: &mut Arguments,
    option: &'static str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<Vec<T>>, String> {
    value(arguments, option, |text| text.split(',').map(&parse).collect())
}

fn count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| format!("{text:?} is not a count above zero, such as 10000"))
}

fn choose<T>(
    name: &str,
    choices: impl IntoIterator<Item = T>,
    name_of: impl Fn(&T) -> &'static str,
) -> Result<T, String> {
    let mut names = Vec::new();
    for choice in choices {
        if name_of(&choice) == name {
            return Ok(choice);
        }
        names.push(name_of(&choice));
    }
    Err(format!("{name:?} is not one of {}", names.join(", ")))
}
