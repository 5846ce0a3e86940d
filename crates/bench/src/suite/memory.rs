//! The `memory` suite: live heap for each rectangle, and allocations in a steady frame.

use std::{alloc::System, any::Any, env, process::Command};

use bevy::prelude::*;
use bevy_hit_test::prelude::*;
use stats_alloc::StatsAlloc;

use super::Suite;
use crate::{
    contender::{AnyContender, BARE},
    options::Options,
    report::{count, number, table::Table},
    samples::Samples,
    scene::{Scene, lattices::is_solid, standard::SWARM},
    simulation::Simulation,
};

/// With the warm-up, a second of play.
const FRAMES: usize = 50;

/// Builds and runs the program that counts allocations, with this one's options.
pub(super) fn run() -> Result<(), String> {
    let manifest = env!("CARGO_MANIFEST_PATH");
    let status = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--release", "--bin", "memory"])
        .args(["--manifest-path", manifest, "--"])
        .args(env::args_os().skip(1))
        .status()
        .map_err(|error| format!("cannot start cargo for the memory suite: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("the memory suite ended with {status}")) }
}

/// The suite itself, as run by that program.
pub fn measure(options: &Options, heap: &StatsAlloc<System>) {
    let table = Table::start(
        "Memory",
        "The swarm with each contender, minus the bare app. Bytes are live heap, with pairs, \
         message buffers and spare capacity. Allocations include reallocations, in the median \
         frame.",
        &["Contender", "Size", "Bytes a rectangle", "Allocations a frame"],
    );
    // The first app starts the process's thread pools, which are nobody's cost.
    Simulation::new(BARE, &SWARM.build(1)).warm_up();

    let frames = options.frames.unwrap_or(FRAMES);
    for &size in Suite::Memory.sizes(options) {
        let scene = SWARM.build(size);
        let bare = Usage::of(BARE, &scene, frames, heap);
        for &contender in options.contenders.iter().filter(|&&it| it != BARE) {
            let usage = Usage::of(contender, &scene, frames, heap);
            table.row([
                contender.name().into(),
                count(size),
                number(Some((usage.live_bytes - bare.live_bytes) / size as f64)),
                format!("{:.0}", usage.allocations - bare.allocations),
            ]);
        }
    }
    lattices(heap);
}

fn lattices(heap: &StatsAlloc<System>) {
    const SIZE: UVec2 = UVec2::splat(2048);
    let table = Table::start(
        "Grids and masks",
        "Live heap for 2,048 × 2,048 cells or pixels. Noise is the worst case.",
        &["Contents", "Bits a cell or pixel"],
    );
    let row = |name: &str, make: &dyn Fn() -> Box<dyn Any>| {
        let at_start = heap.stats();
        let _kept = make();
        let change = heap.stats() - at_start;
        let bytes = change.bytes_allocated as f64 - change.bytes_deallocated as f64;
        table.row([name.into(), number(Some(8.0 * bytes / f64::from(SIZE.element_product())))]);
    };
    let hills = |at: UVec2| at.y as f32 > 1000.0 + 200.0 * (at.x as f32 / 150.0).sin();
    let slope = |_| HitCell::slope(0.0, 0.5).oriented(fastrand::u8(..));
    row("Mask of hills", &|| Box::new(HitMask::from_fn(SIZE, hills)));
    row("Mask of noise", &|| Box::new(HitMask::from_fn(SIZE, |_| fastrand::bool())));
    row("Grid of rooms", &|| {
        Box::new(HitGrid::from_fn(SIZE, Vec2::ONE, |at| is_solid(at.as_ivec2())))
    });
    row("Grid of random slopes", &|| Box::new(HitGrid::from_fn(SIZE, Vec2::ONE, slope)));
}

struct Usage {
    live_bytes: f64,
    allocations: f64,
}

impl Usage {
    fn of(
        contender: AnyContender,
        scene: &Scene,
        frames: usize,
        heap: &StatsAlloc<System>,
    ) -> Self {
        let at_start = heap.stats();
        let mut simulation = Simulation::new(contender, scene);
        simulation.warm_up();
        let allocations_in_a_frame = |_| {
            let before = heap.stats();
            simulation.step();
            let change = heap.stats() - before;
            (change.allocations + change.reallocations) as f64
        };
        let allocations = (0..frames).map(allocations_in_a_frame).collect::<Samples>().median();
        let change = heap.stats() - at_start;
        Self {
            live_bytes: change.bytes_allocated as f64 - change.bytes_deallocated as f64,
            allocations: allocations.expect("there is at least one frame"),
        }
    }
}
