//! One step: changes in the world go into the detector, and what it finds comes out as events.
//!
//! Data flows through [`watch`] and [`gather`], [`describe`], [`detect`] and [`report`], in that
//! order.

mod buffer;
mod delivery;
mod describe;
mod detect;
mod edited;
mod gather;
mod ids;
mod keys;
mod neighbours;
mod order;
mod parking;
mod report;
mod roster;
mod runner;
mod saved;
mod watch;

use std::sync::OnceLock;

use bevy::app::MainScheduleOrder;
use bevy::ecs::message::signal_message_update_system;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use hit_test_2d::detector::{Detector, Pair};

pub(crate) use describe::label;
pub(crate) use detect::Timings;

use crate::hierarchy::{Poses, SpareFilters};
use crate::shapes::{Compiled, RecentPoints, ShapeSource};
use crate::{Collision, Contact, HitTestSystems};
use neighbours::Neighbours;
pub(crate) use report::DespawnMarker;
use roster::Roster;
pub(crate) use runner::TaskPoolRunner;
pub(crate) use saved::SavedShapes;

/// The shapes and pairs as of the last step.
#[derive(Resource, Default)]
pub(crate) struct HitWorld {
    pub detector: Detector,
    pub roster: Roster,
    /// Built when first asked for, so that apps that never ask do not pay.
    neighbours: OnceLock<Neighbours>,
    pub timings: Timings,
    notes: watch::Notes,
    keys: keys::Keys,
    /// Whether an entity may have lost one of its shapes since the last step. Change ticks do not
    /// tell of that, so no compiled geometry is reused.
    shapes_may_be_lost: bool,
    recent_points: RecentPoints,
    /// Whether shapes have done nothing but move since the last complete step.
    only_moves: bool,
    /// Whether a step awaits its report. Run conditions may hold back one set and not the other.
    unreported: bool,
    /// Whether there is a step in each frame, so that steps are as uneven as frames are.
    steps_with_frames: bool,
}

impl HitWorld {
    /// The entity of a shape's body, and that of the shape itself.
    pub fn body_and_shape(&self, id: u32) -> [Entity; 2] {
        [self.detector.body(id), id].map(|id| self.roster.ids.entity(id))
    }

    /// A shape to ask about, unless it is invalid.
    pub fn compile(&self, source: &dyn ShapeSource) -> Option<Compiled> {
        Compiled::new(source, Some(&self.recent_points)).ok()
    }

    pub fn neighbours(&self, id: u32) -> &[u32] {
        self.neighbours
            .get_or_init(|| Neighbours::new(&self.detector, self.roster.ids.len()))
            .of(id)
    }

    #[inline]
    pub fn collision(&self, pair: &Pair) -> Collision {
        let [entity, other] = pair.bodies.map(|id| self.roster.ids.entity(id));
        let shapes = if pair.shapes == pair.bodies {
            [entity, other]
        } else {
            pair.shapes.map(|id| self.roster.ids.entity(id))
        };
        Collision { entity, other, contact: Contact::new(&pair.contact, shapes) }
    }
}

pub(crate) fn build(app: &mut App, schedule: InternedScheduleLabel, writes_collisions: bool) {
    app.init_resource::<HitWorld>().init_resource::<Poses>().init_resource::<detect::LastStep>();
    let mut hits = app.world_mut().resource_mut::<HitWorld>();
    hits.detector.expect_to_read_all_pairs(writes_collisions);
    hits.steps_with_frames = MainScheduleOrder::default().labels.contains(&schedule);
    // Made later, a resource or an observer costs memory for every entity that came before it.
    app.init_resource::<SpareFilters>();
    watch::Watchers::keep_watching(app.world_mut());
    delivery::build(app, writes_collisions);
    let detect = if schedule == PostUpdate.intern() {
        detect::detect::<GlobalTransform>.in_set(HitTestSystems::Detect)
    } else {
        detect::detect::<Transform>.in_set(HitTestSystems::Detect)
    };
    let report = report::report.in_set(HitTestSystems::Report);
    app.add_systems(schedule, (detect, report).before(signal_message_update_system));
}
