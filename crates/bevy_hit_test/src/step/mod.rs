//! One step: [`detect`] has the changes synced, slides the movers and finds the pairs, and [`report`]
//! turns those into events.

mod detect;
mod easing;
mod report;

use bevy::app::MainScheduleOrder;
use bevy::ecs::message::signal_message_update_system;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

pub(crate) use report::DespawnMarker;

use crate::HitTestSystems;
use crate::events::delivery;
use crate::hierarchy::{Poses, SpareFilters};
use crate::state::HitWorld;
use crate::sync::Watchers;

pub(crate) fn build(app: &mut App, schedule: InternedScheduleLabel, writes_collisions: bool) {
    app.init_resource::<HitWorld>().init_resource::<Poses>().init_resource::<detect::LastStep>();
    let mut hits = app.world_mut().resource_mut::<HitWorld>();
    hits.world.expect_to_read_all_pairs(writes_collisions);
    let steps_with_frames = MainScheduleOrder::default().labels.contains(&schedule);
    hits.steps_with_frames = steps_with_frames;
    app.insert_resource(easing::SeesTruePoses::in_schedule(schedule, steps_with_frames));
    // Made later, a resource or an observer costs memory for every entity that came before it.
    app.init_resource::<SpareFilters>();
    Watchers::keep_watching(app.world_mut());
    delivery::build(app, writes_collisions);
    let detect = if schedule == PostUpdate.intern() {
        detect::detect::<GlobalTransform>.in_set(HitTestSystems::Detect)
    } else {
        detect::detect::<Transform>.in_set(HitTestSystems::Detect)
    };
    let report = report::report.in_set(HitTestSystems::Report);
    app.add_systems(schedule, (detect, report).before(signal_message_update_system));
}
