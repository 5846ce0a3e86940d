//! Runs the benchmark. See `--help`.

use std::process::ExitCode;

fn main() -> ExitCode {
    bench::run_suites()
}
