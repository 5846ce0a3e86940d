//! What a scene costs us against its ordinary neighbour.

use super::{Suite, meaning_of_cost, variants::our_costs};
use crate::{
    contender::OURS,
    options::Options,
    report::{count, milliseconds, ratio, table::Table, times},
    scene::{Recipe, Scene, cliffs, seeded, standard::SWARM},
};

pub(super) fn run(suite: Suite, options: &Options) {
    if !options.contenders.contains(&OURS) {
        return;
    }
    let explanation = format!("Ours, in ms. {}", meaning_of_cost(options));
    let headers = ["Scene", "Size", "Cost", "Held against", "Its cost", "Ratio"];
    let table = Table::start("Against a neighbour", &explanation, &headers);
    let row = |recipe: &Recipe, size, against: &str, neighbour: Scene| {
        let costs = our_costs([recipe.build(size), neighbour], options);
        let [own, other] = [costs[0], costs[1]].map(milliseconds);
        let ratio = times(ratio(costs[0], costs[1]));
        table.row([recipe.name.into(), count(size), own, against.into(), other, ratio]);
    };
    for recipe in options.recipes(suite) {
        match cliffs::ALL.iter().find(|cliff| cliff.recipe.name == recipe.name) {
            Some(cliff) => {
                for &size in options.sizes_or(&[cliff.size]) {
                    row(recipe, size, cliff.against, seeded(cliff.neighbour, size));
                }
            }
            None => {
                for &size in suite.sizes(options) {
                    row(recipe, size, SWARM.name, SWARM.build(size));
                }
            }
        }
    }
}
