use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

/// How long the stages of the last step took.
#[derive(Default)]
pub(crate) struct Timings {
    /// The clock is read only for the diagnostics, as some targets have none.
    pub enabled: bool,
    pub gather: Duration,
    pub index: Duration,
    pub test: Duration,
    pub track: Duration,
    pub report: Duration,
    lap_start: Option<Instant>,
}

impl Timings {
    pub fn restart(&mut self) {
        *self = Self { enabled: self.enabled, ..default() };
        self.lap();
    }

    /// The time since the last call.
    pub fn lap(&mut self) -> Duration {
        let now = self.enabled.then(Instant::now);
        std::mem::replace(&mut self.lap_start, now)
            .zip(now)
            .map_or(Duration::ZERO, |(start, now)| now - start)
    }
}
