//! The `movers` suite: characters that run, jump and fall in a tile level.
//!
//! All get the same wishes, but then go their own ways. So the check is only that each contender's
//! characters keep moving and stay out of the level's cells.

use bevy::prelude::*;

use super::{Failures, Suite, chosen, meaning_of_cost};
use crate::{
    contender::{AVIAN, BARE, OURS, RAPIER},
    options::Options,
    race::{self, Entrant},
    report::{count, lesser, milliseconds, ratio, table::Table, times},
    scene::{
        Scene,
        walkers::{Walker, is_in_a_wall},
    },
    simulation::Simulation,
};

pub(super) fn run(options: &Options, failures: &mut Failures) {
    let explanation = format!("Costs in ms. {}", meaning_of_cost(options));
    let headers = ["Scene", "Size", "ours", "rapier", "avian", "engine/ours"];
    let table = Table::start("Movers", &explanation, &headers);
    for &size in Suite::Movers.sizes(options) {
        for recipe in options.recipes(Suite::Movers) {
            let scene = recipe.build(size);
            let entrant = |contender| {
                let mut simulation = Simulation::new(contender, &scene);
                // Until they have landed.
                (0..4).for_each(|_| _ = simulation.warm_up());
                Entrant::new(simulation, options.frames, race::SOME_FRAMES)
            };
            let mut entrants: Vec<_> =
                chosen(options, &[BARE, OURS, RAPIER, AVIAN]).into_iter().map(entrant).collect();
            race::run(&mut entrants, |_| {});
            for entrant in entrants.iter_mut().filter(|it| it.simulation.contender != BARE) {
                failures.check(recipe.name, size, are_walking(&mut entrant.simulation, &scene));
            }
            let costs @ [ours, rapier, avian] =
                [OURS, RAPIER, AVIAN].map(|it| race::cost_of(it, &entrants));
            let lead = times(ratio(lesser(rapier, avian), ours));
            table.row(
                [recipe.name.into(), count(size)]
                    .into_iter()
                    .chain(costs.map(milliseconds))
                    .chain([lead]),
            );
        }
    }
}

pub(super) fn are_walking(simulation: &mut Simulation, scene: &Scene) -> Result<(), String> {
    let places = |simulation: &mut Simulation| -> Vec<Vec2> {
        let world = simulation.app.world_mut();
        let mut walkers = world.query_filtered::<&Transform, With<Walker>>();
        walkers.iter(world).map(|it| it.translation.xy()).collect()
    };
    let before = places(simulation);
    simulation.step();
    let after = places(simulation);
    let moving = before.iter().zip(&after).filter(|(a, b)| (a.x - b.x).abs() > 0.5).count();
    let buried = after.iter().filter(|&&at| is_in_a_wall(scene, at)).count();
    let name = simulation.contender.name();
    // Rapier's controller lets one in a thousand sink into a slope.
    let excused = if simulation.contender == OURS { 0 } else { after.len() / 500 };
    if buried > excused || moving < after.len() / 2 {
        return Err(format!("{name} has {buried} characters in walls, and {moving} that move"));
    }
    Ok(())
}
