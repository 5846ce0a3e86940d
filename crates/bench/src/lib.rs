//! Compares `bevy_hit_test` with `bevy_rapier2d`, `avian2d` and `parry2d`.
//!
//! A `scene` says what to spawn and how it moves. A `simulation` is one `contender` playing that
//! scene in a headless app. A `race` times several simulations in turn, and `check` holds their
//! answers against each other. Each `suite` puts these together and prints a `report`.
//!
//! A contender's **cost** is the median time of a whole `App::update`, minus that of the same app
//! without a plugin. Only ratios carry over from one run to another.

mod check;
mod contender;
mod options;
mod probe;
mod race;
mod report;
mod samples;
mod scene;
mod simulation;
mod suite;
mod threads;

use std::{alloc::System, process::ExitCode};

use stats_alloc::StatsAlloc;

use crate::options::Options;

/// Runs the suites that the command line asks for, and fails if any of their checks does.
pub fn run_suites() -> ExitCode {
    with_options(|options| {
        let failures = suite::run(options);
        for failure in &failures {
            eprintln!("FAILED: {failure}");
        }
        if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    })
}

/// Measures memory and allocations. `heap` must be the program's global allocator.
pub fn run_memory_suite(heap: &StatsAlloc<System>) -> ExitCode {
    with_options(|options| {
        suite::memory::measure(options, heap);
        ExitCode::SUCCESS
    })
}

fn with_options(run: impl FnOnce(&Options) -> ExitCode) -> ExitCode {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        print!("{}", options::help());
        return ExitCode::SUCCESS;
    }
    match Options::parse(arguments) {
        Ok(options) => {
            if options.one_thread {
                threads::keep_to_one();
            }
            run(&options)
        }
        Err(problem) => {
            eprintln!("error: {problem}\nSee --help.");
            ExitCode::from(2)
        }
    }
}
