//! The `swept` suite: what it costs to catch fast bullets, and how many are lost without it.

use super::{Failures, Suite, chosen, meaning_of_cost};
use crate::{
    check::sweeps,
    contender::{BARE, OURS, RAPIER},
    options::Options,
    race::{self, Entrant},
    report::{count, milliseconds, ratio, table::Table, times},
    scene::{Scene, Twist},
    simulation::Simulation,
};

pub(super) fn run(options: &Options, failures: &mut Failures) {
    let explanation = format!(
        "{} Impacts are counted in one frame, by an exact test of each bullet's path. Rapier \
         sweeps sensors only on dynamic bodies that it moves itself, and avian not at all.",
        meaning_of_cost(options)
    );
    let headers =
        ["Contender", "Swept", "Bullets", "Cost, ms", "Against ours", "Impacts", "Caught"];
    let table = Table::start("Fast bullets among thin walls", &explanation, &headers);

    for &size in Suite::Swept.sizes(options) {
        for recipe in options.recipes(Suite::Swept) {
            let mut entrants = enter(recipe.build(size), options);
            race::run(&mut entrants, |_| {});

            let costs: Vec<_> = entrants.iter().map(|it| race::cost(it, &entrants)).collect();
            let ours = race::cost_of(OURS, &entrants);
            for (Entrant { simulation, .. }, cost) in entrants.iter_mut().zip(costs) {
                if simulation.contender == BARE {
                    continue;
                }
                let name = simulation.contender.name();
                let is_swept = simulation.twist == Twist::Swept;
                let subject = format!("{name} in {}", recipe.name);
                let catches = failures.check(&subject, size, sweeps::count_catches(simulation));
                if let Some(catches) = catches.as_ref().filter(|_| is_swept) {
                    failures.check(&subject, size, catches.are_complete());
                }
                table.row([
                    name.into(),
                    if is_swept { "yes" } else { "no" }.into(),
                    count(size),
                    milliseconds(cost),
                    times(ratio(cost, ours)),
                    count(catches.as_ref().map(|catches| catches.impacts)),
                    count(catches.as_ref().map(|catches| catches.caught)),
                ]);
            }
        }
    }
}

/// Everyone who can sweep, and then ours again without sweeping.
fn enter(mut scene: Scene, options: &Options) -> Vec<Entrant> {
    let mut entrants = Vec::new();
    for (twist, among) in [(Twist::Swept, &[BARE, OURS, RAPIER][..]), (Twist::None, &[OURS])] {
        scene.twist = twist;
        for contender in chosen(options, among) {
            let simulation = Simulation::new(contender, &scene);
            entrants.push(Entrant::new(simulation, options.frames, race::SOME_FRAMES));
        }
    }
    entrants
}
