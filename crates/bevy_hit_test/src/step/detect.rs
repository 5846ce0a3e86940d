//! Runs the collision world, and times its stages.

use bevy::ecs::change_detection::CHECK_TICK_THRESHOLD;
use bevy::ecs::system::SystemState;
use bevy::prelude::*;

use super::easing::Easing;
use crate::HitTestSettings;
use crate::hierarchy::PoseSource;
use crate::mover::Movers;
use crate::state::{HitWorld, TaskPoolRunner};
use crate::sync::{Definer, Gather, Watchers, resume_the_unmoved};

type Inputs<P> =
    (ResMut<'static, HitWorld>, Gather<'static, 'static, P>, Definer<'static, 'static>);

/// Exclusive, like the report that follows, so that a small world waits for no thread to wake and
/// a large one has them all.
pub(super) fn detect<P: PoseSource>(
    world: &mut World,
    mut inputs: Local<Option<(SystemState<Inputs<P>>, Movers, Option<Easing>)>>,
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
    let (inputs, movers, easing) = inputs
        .get_or_insert_with(|| (SystemState::new(world), Movers::new(world), Easing::find(world)));
    easing.iter_mut().for_each(|easing| easing.prepare(world));
    world.get_resource_or_init::<LastStep>().set_changed();
    resume_the_unmoved(world);
    let duration = world.get_resource::<Time>().map(Time::delta_secs);
    let mut hits = world.resource_mut::<HitWorld>();
    hits.timings.restart();
    if let Some(duration) = duration.filter(|_| hits.steps_with_frames) {
        hits.world.set_step_duration(duration);
    }
    movers.take_wishes::<P>(world);
    let Ok((hits, mut gather, definer)) = inputs.get_mut(world) else { return };
    let hits = hits.into_inner();
    hits.unreported = true;
    if hits.world.overloads().len() == 0 {
        hits.only_moves = true;
    }
    gather.gather(hits, &definer, from_scratch);
    movers.slide::<P>(world);

    let hits = world.resource_mut::<HitWorld>().into_inner();
    hits.timings.gather = hits.timings.lap();

    hits.world.set_pair_limit(pair_limit);
    let known: Vec<_> = hits.world.overloads().map(|error| error.space).collect();
    if hits.world.step(&mut TaskPoolRunner(&mut hits.timings)).is_err() {
        hits.only_moves = false;
    }
    if let Some(error) = hits.world.overloads().find(|it| known.binary_search(&it.space).is_err()) {
        error!(
            "Hit testing is suspended: {error}. Spread them out, disable or despawn those not in \
             use, keep them from pairing with `HitLayers`, or raise `HitTestSettings::pair_limit`."
        );
    }
    if hits.world.started().next().is_some() || hits.world.ended().next().is_some() {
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
