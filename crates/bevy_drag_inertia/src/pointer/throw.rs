//! Estimates a pointer's velocity from its recent positions.
//!
//! Pointer input has no timestamps, so a report is dated by the end of its frame. Times are real
//! seconds and positions are logical pixels, because a throw is a gesture of the hand.

use bevy::{math::DVec2, prelude::*};

/// The velocity is fitted to this much of the latest motion: enough to smooth uneven reports, and
/// little enough to follow a flick.
const FIT_SPAN: f64 = 0.1;

/// A silence shorter than this is never a stop.
const MIN_PATIENCE: f64 = 0.045;

/// A silence longer than this is always a stop, unless frames are too slow to tell.
const MAX_PATIENCE: f64 = 0.11;

/// A silence is a stop once it is this many times the gap between the last two reports.
const PATIENCE_IN_GAPS: f64 = 1.5;

/// A pointer that reports every other frame is silent for two, and is still moving.
const PATIENCE_IN_FRAMES: f64 = 2.5;

/// Motion that ends within this many pixels of where it began is the wobble of letting go. One
/// pixel in one short frame would otherwise pass for a throw.
const WOBBLE: f64 = 3.0;

/// One frame of real time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub end: f64,
    pub length: f64,
}

impl Frame {
    pub fn latest(time: &Time<Real>) -> Self {
        Self { end: time.elapsed_secs_f64(), length: time.delta_secs_f64() }
    }
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    time: f64,
    position: DVec2,
}

pub(crate) struct ThrowTracker {
    latest: Sample,
    /// The reports before `latest` since the last stop, oldest first.
    earlier: Vec<Sample>,
    /// The time between the last two reports.
    gap: f64,
    /// Where the pointer last stood still.
    stopped_at: DVec2,
    velocity: DVec2,
}

impl ThrowTracker {
    pub fn new(position: Vec2, frame: Frame) -> Self {
        Self {
            latest: Sample { time: frame.end, position: position.as_dvec2() },
            earlier: Vec::new(),
            gap: 0.0,
            stopped_at: position.as_dvec2(),
            velocity: DVec2::ZERO,
        }
    }

    /// Pixels a second, with y down.
    pub fn velocity(&self) -> DVec2 {
        self.velocity
    }

    /// Takes the pointer's position at the end of each frame, whether or not it moved.
    pub fn record(&mut self, position: Vec2, frame: Frame, released: bool) {
        let sample = Sample { time: frame.end, position: position.as_dvec2() };
        let silence = sample.time - self.latest.time;
        let longest = MAX_PATIENCE.max(PATIENCE_IN_FRAMES * frame.length);
        let patience = (PATIENCE_IN_GAPS * self.gap).clamp(MIN_PATIENCE, longest);
        if sample.position == self.latest.position {
            if silence > patience {
                self.velocity = DVec2::ZERO;
            }
            return;
        }

        let continues = silence > 0.0 && silence <= patience.max(PATIENCE_IN_FRAMES * frame.length);
        let velocity = if continues { self.extend(sample) } else { self.restart(sample, frame) };
        self.latest = sample;
        self.gap = silence.max(frame.length);

        // The button came up partway through the frame, so its motion took less than the whole.
        let cut_short = released
            && continues
            && velocity.dot(self.velocity) > 0.0
            && velocity.length() < self.velocity.length();
        let wobble =
            self.velocity == DVec2::ZERO && sample.position.distance(self.stopped_at) <= WOBBLE;
        if !cut_short && !wobble {
            self.velocity = velocity;
        }
    }

    /// The velocity of a motion that goes on to `sample`.
    fn extend(&mut self, sample: Sample) -> DVec2 {
        self.earlier.retain(|old| sample.time - old.time <= FIT_SPAN);
        // Kept however old, since a slope needs two points.
        self.earlier.push(self.latest);
        slope(self.earlier.iter().copied().chain([sample]))
    }

    /// The velocity of a motion that begins with `sample`. When it began is unknown, so it is
    /// taken to fill the frame, and that guess is left out of later fits.
    fn restart(&mut self, sample: Sample, frame: Frame) -> DVec2 {
        self.earlier.clear();
        self.stopped_at = self.latest.position;
        self.velocity = DVec2::ZERO;
        let start = Sample { time: frame.end - frame.length, position: self.latest.position };
        slope([start, sample].into_iter())
    }
}

/// The least-squares velocity, or zero if no time passed.
fn slope(samples: impl Iterator<Item = Sample> + Clone) -> DVec2 {
    let count = samples.clone().count() as f64;
    let mean_time = samples.clone().map(|sample| sample.time).sum::<f64>() / count;
    let mean_position = samples.clone().map(|sample| sample.position).sum::<DVec2>() / count;
    let (mut covariance, mut variance) = (DVec2::ZERO, 0.0);
    for sample in samples {
        let time = sample.time - mean_time;
        covariance += (sample.position - mean_position) * time;
        variance += time * time;
    }
    if variance > 0.0 { covariance / variance } else { DVec2::ZERO }
}

/// Nothing below `min` speed, and no more than `max`.
pub(crate) fn limit_speed(velocity: DVec2, min: f32, max: f32) -> DVec2 {
    let (direction, speed) = velocity.normalize_and_length();
    if speed < f64::from(min) { DVec2::ZERO } else { direction * speed.min(max.into()) }
}
