mod determinism;
mod sweeps;
mod threads;
