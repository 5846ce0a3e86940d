//! Times several simulations in turn, so that a change in the machine's speed touches all alike.

use std::time::Duration;

use crate::{
    contender::{self, AnyContender},
    samples::Samples,
    simulation::Simulation,
};

/// Each entrant's frames are split into blocks, and more of them if all have frames to spare.
const FEWEST_TURNS: usize = 4;
const MOST_TURNS: usize = 20;
/// The first frame of a block refills the caches. It is left untimed, unless the block is shorter
/// than this: then the frames are so slow that the caches hardly matter.
const LONG_BLOCK: usize = 3;
/// An entrant gets the frames that fit in this time, within its limits.
const TIME_ALLOWED: Duration = Duration::from_millis(500);
const MOST_FRAMES: usize = 1000;
/// Enough for the median of a slow peer, whose frames are long and alike.
pub const FEW_FRAMES: usize = 8;
/// Enough for a median that a small cost is the difference of.
pub const SOME_FRAMES: usize = 32;
/// Enough for a 99th percentile.
pub const MANY_FRAMES: usize = 200;

pub struct Entrant {
    pub simulation: Simulation,
    /// Frame times in seconds.
    times: Samples,
    frames: usize,
    /// Steps since the warm-up, timed or not.
    steps: usize,
}

impl Entrant {
    /// Warms the simulation up, and gives it exactly `frames` frames to time, or else as many as
    /// its speed allows but at least `fewest`.
    pub fn new(mut simulation: Simulation, frames: Option<usize>, fewest: usize) -> Self {
        let affordable = TIME_ALLOWED.div_duration_f64(simulation.warm_up()) as usize;
        Self {
            simulation,
            times: Samples::default(),
            frames: frames.unwrap_or(affordable.clamp(fewest, MOST_FRAMES)),
            steps: 0,
        }
    }

    pub fn times(&self) -> &Samples {
        &self.times
    }

    fn take_turn(&mut self, timed: usize, after_step: &mut impl FnMut(&mut Simulation, usize)) {
        let untimed = usize::from(timed >= LONG_BLOCK);
        for frame in 0..untimed + timed {
            let time = self.simulation.step();
            if frame >= untimed {
                self.times.push(time);
            }
            self.steps += 1;
            after_step(&mut self.simulation, self.steps);
        }
    }
}

/// Times all entrants. `inspect` sees each of them at the same late frame.
pub fn run(entrants: &mut [Entrant], mut inspect: impl FnMut(&mut Simulation)) {
    let common_step = entrants.iter().map(|entrant| entrant.frames).min().unwrap_or(0);
    let turns = (common_step / FEW_FRAMES).clamp(FEWEST_TURNS, MOST_TURNS);
    for turn in 0..turns {
        for entrant in entrants.iter_mut() {
            entrant.take_turn((entrant.frames + turn) / turns, &mut |simulation, step| {
                if step == common_step {
                    inspect(simulation);
                }
            });
        }
    }
}

pub fn find(entrants: &[Entrant], contender: AnyContender) -> Option<&Entrant> {
    entrants.iter().find(|entrant| entrant.simulation.contender == contender)
}

/// The entrant's median frame in seconds, less that of the bare app if that is among `rivals`.
pub fn cost(entrant: &Entrant, rivals: &[Entrant]) -> Option<f64> {
    cost_by(Samples::median, entrant, rivals)
}

/// The contender's [`cost`], if it took part.
pub fn cost_of(contender: AnyContender, entrants: &[Entrant]) -> Option<f64> {
    cost(find(entrants, contender)?, entrants)
}

/// The same by mean frames, from which work that is done only now and then cannot hide.
pub fn mean_cost_of(contender: AnyContender, entrants: &[Entrant]) -> Option<f64> {
    cost_by(Samples::mean, find(entrants, contender)?, entrants)
}

fn cost_by(
    typical: fn(&Samples) -> Option<f64>,
    entrant: &Entrant,
    rivals: &[Entrant],
) -> Option<f64> {
    let frame = typical(&entrant.times)?;
    match find(rivals, contender::BARE) {
        Some(bare) if entrant.simulation.contender != contender::BARE => {
            Some(frame - typical(&bare.times)?)
        }
        _ => Some(frame),
    }
}
