//! The `matrix` suite: every pair of kinds, and rays and casts against each kind.

use std::collections::BTreeMap;

use super::{
    Failures, Suite, chosen, frames::Heat, meaning_of_cost, queries::Panel, variants::our_costs,
};
use crate::{
    contender::{BARE, OURS, RAPIER},
    options::Options,
    probe::Question,
    report::{count, milliseconds, number, ratio, table::Table, times},
    scene::{Scene, matrix::Kind},
};

pub(super) fn run(options: &Options, failures: &mut Failures) {
    for &size in Suite::Matrix.sizes(options) {
        time_pairs(size, options, failures);
        time_changes(size, options);
        time_queries(size, options, failures);
    }
}

/// Each kind with itself and then with those before it. A ground meets no other.
fn pairs(options: &Options) -> impl Iterator<Item = [&'static Kind; 2]> {
    let all = options.kinds.iter().enumerate().flat_map(|(index, &second)| {
        options.kinds[..=index].iter().rev().map(move |&first| [first, second])
    });
    all.filter(|[first, _]| !first.is_ground())
}

fn name([first, second]: [&Kind; 2]) -> String {
    format!("{} × {}", first.name, second.name)
}

fn time_pairs(size: usize, options: &Options, failures: &mut Failures) {
    let explanation = format!(
        "Two teams with {} shapes between them, or one on a ground. Costs in ms. {} \"Unmixed\" is \
         the dearer of each kind against itself.",
        count(size),
        meaning_of_cost(options)
    );
    let headers =
        ["Pair of kinds        ", "ours", "rapier", "rapier/ours", "ours/unmixed", "Pairs"];
    let table = Table::start("Pairs of kinds", &explanation, &headers);
    let (contenders, mut unmixed) = (chosen(options, &[BARE, OURS, RAPIER]), BTreeMap::new());
    for pair @ [first, second] in pairs(options) {
        let heat = Heat::run(&first.against(second, size), &contenders, options.frames);
        heat.check(&name(pair), size, failures);
        let (ours, rapier) = (heat.cost(OURS), heat.cost(RAPIER));
        if first == second {
            unmixed.extend(ours.map(|cost| (first.name, cost)));
        }
        let dearer = unmixed.get(first.name).zip(unmixed.get(second.name)).map(|(a, b)| a.max(*b));
        table.row([
            name(pair),
            milliseconds(ours),
            milliseconds(rapier),
            times(ratio(rapier, ours)),
            times(ratio(ours, dearer)),
            count(heat.pair_count()),
        ]);
    }
}

fn time_changes(size: usize, options: &Options) {
    let explanation = "Our cost against the plain pair's: with the first team swept, with all \
                       mirrored by rotate_y, and with scale.x from 0.7 to 1.4.";
    let headers = ["Pair of kinds        ", "plain, ms", "swept", "mirrored", "stretched"];
    let table = Table::start("Pairs of kinds, changed", explanation, &headers);
    for pair @ [first, second] in pairs(options) {
        let changes = [|it| it, Scene::half_swept, Scene::mirrored, Scene::stretched];
        let costs = our_costs(changes.map(|change| change(first.against(second, size))), options);
        let ratios = costs[1..].iter().map(|&cost| times(ratio(cost, costs[0])));
        table.row([name(pair), milliseconds(costs[0])].into_iter().chain(ratios));
    }
}

fn time_queries(size: usize, options: &Options, failures: &mut Failures) {
    let explanation = "Median ns for a ray, and for the cast of a rectangle, among one team.";
    let headers = ["Kind", "ray", "rapier/ours", "shape cast", "rapier/ours"];
    let table = Table::start("Rays and casts", explanation, &headers);
    for kind in &options.kinds {
        let (scene, arena) = kind.alone(size);
        let mut panel = Panel::new(&scene, arena, &chosen(options, &[OURS, RAPIER]));
        let cells = [Question::Ray, Question::ShapeCast].into_iter().flat_map(|question| {
            let results = panel.ask(question, options);
            let subject = format!("{} against {}", question.name(), kind.name);
            failures.check(&subject, size, results.disagreement.map_or(Ok(()), Err));
            let [ours, rapier, _] = results.nanoseconds.map(|samples| samples.median());
            [number(ours), times(ratio(rapier, ours))]
        });
        table.row([kind.name.into()].into_iter().chain(cells));
    }
}
