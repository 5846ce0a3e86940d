//! The `stretch` suite: what unequal scale and mirroring cost us.

use super::{Suite, chosen, meaning_of_cost};
use crate::{
    contender::{BARE, OURS},
    options::Options,
    race::{self, Entrant},
    report::{count, milliseconds, ratio, table::Table, times},
    simulation::Simulation,
};

pub(super) fn run(options: &Options) {
    let contenders = chosen(options, &[BARE, OURS]);
    if !contenders.contains(&OURS) {
        return;
    }
    let explanation = format!(
        "Ours, with scale.x from 0.7 to 1.4, and mirrored by rotate_y. {}",
        meaning_of_cost(options)
    );
    let headers = ["Scene", "Size", "even, ms", "stretched/even", "mirrored/even"];
    let table = Table::start("Stretch", &explanation, &headers);

    for &size in Suite::Stretch.sizes(options) {
        for recipe in options.recipes(Suite::Stretch) {
            let mut entrants = Vec::new();
            for scene in
                [recipe.build(size), recipe.build(size).stretched(), recipe.build(size).mirrored()]
            {
                let entrant = |&contender| {
                    Entrant::new(
                        Simulation::new(contender, &scene),
                        options.frames,
                        race::SOME_FRAMES,
                    )
                };
                entrants.extend(contenders.iter().map(entrant));
            }
            race::run(&mut entrants, |_| {});
            let costs: Vec<_> =
                entrants.chunks(contenders.len()).map(|it| race::cost_of(OURS, it)).collect();
            let [stretched, mirrored] = [1, 2].map(|index| times(ratio(costs[index], costs[0])));
            table.row([
                recipe.name.into(),
                count(size),
                milliseconds(costs[0]),
                stretched,
                mirrored,
            ]);
        }
    }
}
