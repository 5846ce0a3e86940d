//! The `scaling` suite: whether our cost for each shape stays level as the world grows.

use super::{Suite, chosen, meaning_of_cost};
use crate::{
    contender::{BARE, OURS},
    options::Options,
    race::{self, Entrant},
    report::{count, milliseconds, number, ratio, table::Table, times},
    scene::standard::SWARM,
    simulation::Simulation,
};

pub(super) fn run(options: &Options) {
    let contenders = chosen(options, &[BARE, OURS]);
    if !contenders.contains(&OURS) {
        return;
    }
    let explanation = format!("Ours in the swarm, at equal density. {}", meaning_of_cost(options));
    let headers = ["Size", "bare, ms", "ours, ms", "ns a shape", "Against the first"];
    let table = Table::start("Scaling", &explanation, &headers);

    // All sizes are in one race, because the result is a ratio between them.
    let sizes = Suite::Scaling.sizes(options);
    let mut entrants = Vec::new();
    for &size in sizes {
        let scene = SWARM.build(size);
        for &contender in &contenders {
            let simulation = Simulation::new(contender, &scene);
            entrants.push(Entrant::new(simulation, options.frames, race::SOME_FRAMES));
        }
    }
    race::run(&mut entrants, |_| {});

    let mut first = None;
    for (&size, entrants) in sizes.iter().zip(entrants.chunks(contenders.len())) {
        let cost = race::cost_of(OURS, entrants);
        let nanoseconds_each = cost.map(|cost| cost * 1e9 / size as f64);
        first = first.or(nanoseconds_each);
        table.row([
            count(size),
            milliseconds(race::cost_of(BARE, entrants)),
            milliseconds(cost),
            number(nanoseconds_each),
            times(ratio(nanoseconds_each, first)),
        ]);
    }
}
