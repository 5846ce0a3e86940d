//! The `views` suite: a full field of view against single rays, in the `sight` dungeon.

use std::{f32::consts::TAU, hint::black_box, time::Instant};

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_hit_test::prelude::*;

use super::{Failures, Suite};
use crate::{
    contender::OURS,
    options::Options,
    report::{count, number, ratio, table::Table},
    samples::Samples,
    scene::script::Habit,
    simulation::Simulation,
};

const RAYS: u16 = 100;
const ROUNDS: usize = 21;

pub(super) fn run(options: &Options, failures: &mut Failures) {
    let recipe =
        Suite::Games.recipes().into_iter().find(|it| it.name == "sight").expect("it is a game");
    let explanation =
        "Each guard looks all around, and casts a fan of rays as far. Times are medians, in ns.";
    let table = Table::start(
        "Fields of view",
        explanation,
        &["Size", "A view", "A ray", "Rays a view", "Vertices"],
    );
    for &size in Suite::Views.sizes(options) {
        let scene = recipe.build(size);
        let range = scene.twist.script().asks.expect("its guards ask").range;
        let mut simulation = Simulation::new(OURS, &scene);
        simulation.warm_up();
        let world = simulation.app.world_mut();
        let mut guards =
            world.query_filtered::<(Entity, &Transform), (With<Habit>, With<HitPoints>)>();
        let guards: Vec<_> =
            guards.iter(world).map(|(guard, it)| (guard, it.translation.xy())).collect();
        let mut state = SystemState::<HitQuery>::new(world);
        let hits = state.get_mut(world).expect("the plugin is there");

        let fan: Vec<_> = (0..RAYS)
            .map(|it| Rot2::turn_fraction(f32::from(it) / f32::from(RAYS)) * Dir2::X)
            .collect();
        let others = |guard| HitFilter::default().except(guard);
        let look = |(guard, eye)| hits.field_of_view(eye, Dir2::X, TAU, range, others(guard));
        let cast = |(guard, eye), way| hits.cast_ray(Ray2d::new(eye, way), range, others(guard));
        let nanoseconds_each = |ask: &dyn Fn((Entity, Vec2))| {
            let start = Instant::now();
            guards.iter().copied().for_each(ask);
            start.elapsed().as_secs_f64() * 1e9 / guards.len() as f64
        };
        let (mut views, mut rays) = (Samples::default(), Samples::default());
        for _ in 0..ROUNDS {
            views.push(nanoseconds_each(&|guard| _ = black_box(look(guard))));
            rays.push(
                nanoseconds_each(&|guard| {
                    fan.iter().for_each(|&way| _ = black_box(cast(guard, way)))
                }) / f64::from(RAYS),
            );
        }

        // Both measure the same area, though a fan only roughly.
        let (mut areas, mut vertices) = ([0.0; 2], 0);
        for &guard in &guards {
            let ring: Vec<_> = look(guard).iter().map(|it| it - guard.1).collect();
            let lengths = fan.iter().map(|&way| cast(guard, way).map_or(range, |it| it.distance));
            areas[0] += ring
                .iter()
                .zip(ring.iter().cycle().skip(1))
                .map(|(from, &to)| from.perp_dot(to))
                .sum::<f32>();
            areas[1] += lengths.map(|it| it * it * TAU / f32::from(RAYS)).sum::<f32>();
            vertices += ring.len();
        }
        let agree = (areas[0] / areas[1] - 1.0).abs() < 0.03;
        failures.check(
            "views",
            size,
            agree.then_some(()).ok_or(format!("views and rays see {areas:?}")),
        );
        let (view, ray) = (views.median(), rays.median());
        table.row([
            count(size),
            number(view),
            number(ray),
            number(ratio(view, ray)),
            count(vertices / guards.len().max(1)),
        ]);
    }
}
