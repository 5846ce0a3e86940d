//! What a change to a scene costs us: unequal scale and mirroring, points in place of masks, a
//! larger map, and spaces.

use super::{Suite, chosen, meaning_of_cost};
use crate::{
    contender::{BARE, OURS},
    options::Options,
    race::{self, Entrant},
    report::{count, milliseconds, ratio, table::Table, times},
    scene::Scene,
    simulation::Simulation,
};

/// A column's heading, and its change to the scene.
type Variant = (&'static str, fn(Scene) -> Scene);

pub(super) fn run(suite: Suite, options: &Options) {
    if !options.contenders.contains(&OURS) {
        return;
    }
    let (title, change, variants): (_, _, &[Variant]) = match suite {
        Suite::Masks => (
            "Masks against points",
            "with 16 points fitted to each sprite",
            &[("points, ms", Scene::with_points), ("masks/points", |it| it)],
        ),
        Suite::Grid => (
            "A larger map",
            "on a map of 16 times the area",
            &[("plain, ms", |it| it), ("larger/plain", Scene::on_a_larger_map)],
        ),
        Suite::Rooms => (
            "Rooms",
            "with the rooms on one spot, each in a space of its own",
            &[("spread, ms", |it| it), ("overlaid/spread", Scene::overlaid)],
        ),
        _ => (
            "Stretch",
            "with scale.x from 0.7 to 1.4, and mirrored by rotate_y",
            &[
                ("even, ms", |it| it),
                ("stretched/even", Scene::stretched),
                ("mirrored/even", Scene::mirrored),
            ],
        ),
    };
    let explanation = format!("Ours, {change}. {}", meaning_of_cost(options));
    let headers: Vec<_> =
        ["Scene", "Size"].into_iter().chain(variants.iter().map(|it| it.0)).collect();
    let table = Table::start(title, &explanation, &headers);

    for &size in suite.sizes(options) {
        for recipe in options.recipes(suite) {
            let costs =
                our_costs(variants.iter().map(|(_, change)| change(recipe.build(size))), options);
            let ratios = costs[1..].iter().map(|&cost| times(ratio(cost, costs[0])));
            table.row(
                [recipe.name.into(), count(size), milliseconds(costs[0])].into_iter().chain(ratios),
            );
        }
    }
}

/// What each scene costs us, in one race.
pub(super) fn our_costs(
    scenes: impl IntoIterator<Item = Scene>,
    options: &Options,
) -> Vec<Option<f64>> {
    let contenders = chosen(options, &[BARE, OURS]);
    let mut entrants = Vec::new();
    for scene in scenes {
        let simulations = contenders.iter().map(|&contender| Simulation::new(contender, &scene));
        entrants.extend(simulations.map(|it| Entrant::new(it, options.frames, race::SOME_FRAMES)));
    }
    race::run(&mut entrants, |_| {});
    entrants.chunks(contenders.len()).map(|it| race::cost_of(OURS, it)).collect()
}
