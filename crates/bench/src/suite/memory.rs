//! The `memory` suite: live heap for each rectangle, and allocations in a steady frame.

use std::{alloc::System, env, process::Command};

use stats_alloc::StatsAlloc;

use super::Suite;
use crate::{
    contender::{AnyContender, BARE},
    options::Options,
    report::{count, number, table::Table},
    samples::Samples,
    scene::{Scene, standard::SWARM},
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
