//! The `queries` suite: what it costs to ask about the swarm.

use std::time::Instant;

use bevy::math::Rect;
use fastrand::Rng;

use super::{Failures, Suite, chosen};
use crate::{
    check::answers::{self, Answered},
    contender::{AVIAN, Answerer, AnyContender, OURS, RAPIER},
    options::Options,
    probe::{Answer, Probe, Question},
    report::{count, lesser, number, ratio, table::Table, times},
    samples::Samples,
    scene::{
        Scene, centered_square,
        standard::{SWARM, SWARM_SPACING},
    },
    simulation::Simulation,
};

const CONTENDERS: [AnyContender; 3] = [OURS, RAPIER, AVIAN];
const FRAMES: usize = 7;
/// Avian's time for a nearest shape grows with the world, and above this would fill the whole run.
const LARGEST_FOR_AVIAN_NEAREST: usize = 10_000;

pub(super) fn run(options: &Options, failures: &mut Failures) {
    let explanation = "Median ns for a query in the swarm, asked in a batch after each frame. \
                       \"Engine\" is the faster of rapier and avian.";
    let mut headers = vec!["Query", "Size"];
    headers.extend(CONTENDERS.map(|contender| contender.name()));
    headers.extend(["engine/ours", "Hits a query"]);
    let table = Table::start("Queries", explanation, &headers);

    for &size in Suite::Queries.sizes(options) {
        let (scene, arena) = (SWARM.build(size), centered_square(SWARM_SPACING, size));
        let mut panel = Panel::new(&scene, arena, &chosen(options, &CONTENDERS));
        for question in Question::ALL {
            let results = panel.ask(question, options);
            let [ours, rapier, avian] = results.nanoseconds.map(|samples| samples.median());
            table.row([
                question.name().into(),
                count(size),
                number(ours),
                number(rapier),
                number(avian),
                times(ratio(lesser(rapier, avian), ours)),
                number(results.hits_a_query.median()),
            ]);
            failures.check(question.name(), size, results.disagreement.map_or(Ok(()), Err));
        }
    }
}

/// The measurements for one kind of question.
#[derive(Default)]
pub(super) struct Results {
    /// In the order of [`CONTENDERS`].
    pub nanoseconds: [Samples; 3],
    pub hits_a_query: Samples,
    pub disagreement: Option<String>,
}

/// The contenders' apps, all at the same frame.
pub(super) struct Panel {
    members: Vec<(Simulation, Answerer)>,
    size: usize,
    arena: Rect,
    rng: Rng,
}

impl Panel {
    /// The probes will lie in the arena.
    pub fn new(scene: &Scene, arena: Rect, contenders: &[AnyContender]) -> Self {
        let member = |&contender: &AnyContender| {
            let answerer = contender.answerer()?;
            let mut simulation = Simulation::new(contender, scene);
            simulation.warm_up();
            Some((simulation, answerer))
        };
        Self {
            members: contenders.iter().filter_map(member).collect(),
            size: scene.pieces.len(),
            arena,
            rng: Rng::with_seed(3),
        }
    }

    pub fn ask(&mut self, question: Question, options: &Options) -> Results {
        let mut results = Results::default();
        for _ in 0..options.frames.unwrap_or(FRAMES) {
            self.ask_batch(question, &mut results);
        }
        results
    }

    /// Has each member play a frame and answer the same batch of probes.
    fn ask_batch(&mut self, question: Question, results: &mut Results) {
        let arena = self.arena;
        let probes: Vec<_> =
            (0..question.batch_size()).map(|_| Probe::random(arena, &mut self.rng)).collect();
        let mut answered = Vec::new();
        for (simulation, answerer) in &mut self.members {
            // Made beforehand, so that the harness's own allocations are not timed.
            let mut answers: Vec<_> = probes.iter().map(|_| Answer::with_capacity(8)).collect();
            simulation.step();
            let contender = simulation.contender;
            if contender == AVIAN
                && question == Question::Nearest
                && self.size > LARGEST_FOR_AVIAN_NEAREST
            {
                continue;
            }
            let start = Instant::now();
            answerer(simulation.app.world_mut(), question, &probes, &mut answers);
            let nanoseconds = start.elapsed().as_secs_f64() * 1e9 / probes.len() as f64;

            if let Some(column) = CONTENDERS.iter().position(|&it| it == contender) {
                results.nanoseconds[column].push(nanoseconds);
            }
            let identify = |&(entity, distance): &_| (simulation.id_of(entity), distance);
            let hits = answers.iter().map(|answer| answer.iter().map(identify).collect());
            answered.push(Answered { contender, hits: hits.collect() });
        }

        let [first, others @ ..] = &answered[..] else {
            return;
        };
        let hits: usize = first.hits.iter().map(Vec::len).sum();
        results.hits_a_query.push(hits as f64 / probes.len() as f64);
        if others.is_empty() || results.disagreement.is_some() {
            return;
        }
        let layout = self.members[0].0.layout();
        results.disagreement = others
            .iter()
            .find_map(|other| answers::compare(question, &probes, [first, other], &layout).err());
    }
}
