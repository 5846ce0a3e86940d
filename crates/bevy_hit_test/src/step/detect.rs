//! Runs the detector, and times its stages.

use std::time::Duration;

use bevy::ecs::change_detection::CHECK_TICK_THRESHOLD;
use bevy::ecs::system::SystemState;
use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::HitWorld;
use super::describe::Describer;
use super::gather::Gather;
use super::runner::TaskPoolRunner;
use super::watch::Watchers;
use crate::HitTestSettings;
use crate::hierarchy::PoseSource;
use crate::mover::Movers;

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
    fn restart(&mut self) {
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

type Inputs<P> =
    (ResMut<'static, HitWorld>, Gather<'static, 'static, P>, Describer<'static, 'static>);

/// Exclusive, like the report that follows, so that a small world waits for no thread to wake and
/// a large one has them all.
pub(super) fn detect<P: PoseSource>(
    world: &mut World,
    mut inputs: Local<Option<(SystemState<Inputs<P>>, Movers)>>,
) {
    // A step's starts and ends must be told before the next replaces them. This comes first, as
    // taking the inputs marks all changes as seen.
    if world.get_resource::<HitWorld>().is_none_or(|hits| hits.unreported) {
        return;
    }
    let saw_everything = Watchers::keep_watching(world);
    let from_scratch = inputs.is_none() || !saw_everything || last_step_is_long_ago(world);
    if from_scratch {
        *inputs = None;
    }
    let Some(&HitTestSettings { pair_limit }) = world.get_resource() else { return };
    let (inputs, movers) =
        inputs.get_or_insert_with(|| (SystemState::new(world), Movers::new(world)));
    world.get_resource_or_init::<LastStep>().set_changed();
    super::parking::resume_the_unmoved(world);
    let duration = world.get_resource::<Time>().map(Time::delta_secs);
    let mut hits = world.resource_mut::<HitWorld>();
    hits.timings.restart();
    if let Some(duration) = duration.filter(|_| hits.steps_with_frames) {
        hits.detector.set_step_duration(duration);
    }
    movers.take_wishes::<P>(world);
    let Ok((hits, mut gather, describer)) = inputs.get_mut(world) else { return };
    let hits = hits.into_inner();
    hits.unreported = true;
    if hits.detector.overloads().len() == 0 {
        hits.only_moves = true;
    }
    gather.gather(hits, &describer, from_scratch);
    movers.slide::<P>(world);

    let hits = world.resource_mut::<HitWorld>().into_inner();
    hits.timings.gather = hits.timings.lap();

    hits.detector.set_pair_limit(pair_limit);
    let known: Vec<_> = hits.detector.overloads().map(|error| error.space).collect();
    if hits.detector.step(&mut TaskPoolRunner(&mut hits.timings)).is_err() {
        hits.only_moves = false;
    }
    if let Some(error) =
        hits.detector.overloads().find(|it| known.binary_search(&it.space).is_err())
    {
        error!(
            "Hit testing is suspended: {error}. Spread them out, disable or despawn those not in \
             use, keep them from pairing with `HitLayers`, or raise `HitTestSettings::pair_limit`."
        );
    }
    if hits.detector.started().next().is_some() || hits.detector.ended().next().is_some() {
        hits.neighbours.take();
    }
}

/// It counts as changed by each step, and by nothing else.
#[derive(Resource, Default)]
pub(super) struct LastStep;

/// Change ticks wrap, and Bevy clamps those of resources but not that of a `SystemState`.
fn last_step_is_long_ago(world: &World) -> bool {
    let last_step = world.get_resource_change_ticks::<LastStep>().map(|ticks| ticks.changed.get());
    let now = world.read_change_tick().get();
    last_step.is_none_or(|then| now.wrapping_sub(then) >= CHECK_TICK_THRESHOLD)
}
