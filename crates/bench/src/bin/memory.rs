//! The `memory` suite, which the main program starts.
//!
//! It is a program of its own because counting allocations slows those who allocate most, and
//! would distort the timings.

use std::{alloc::System, process::ExitCode};

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() -> ExitCode {
    bench::run_memory_suite(HEAP)
}
