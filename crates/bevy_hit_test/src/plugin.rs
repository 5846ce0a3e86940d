use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use crate::snapshot::Snapshots;
use crate::{
    HitBody, HitDisabled, HitGroup, HitLayers, HitOrder, HitSpace, HitTestSettings, HitTestSystems,
    Swept, mover, shapes, step,
};

/// Finds which shapes overlap, and reports it.
///
/// By default it runs in [`PostUpdate`], after transform propagation, so a move in [`Update`] is
/// reported in the same frame.
#[derive(Clone, Debug)]
pub struct HitTestPlugin {
    schedule: InternedScheduleLabel,
    writes_collisions: bool,
    despawn_marker: step::DespawnMarker,
}

impl HitTestPlugin {
    /// Runs a step each time `schedule` runs, for instance [`FixedPostUpdate`].
    ///
    /// Outside [`PostUpdate`], `GlobalTransform` is stale, so shapes are placed from the current
    /// `Transform`s of the entity and its ancestors.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), writes_collisions: true, despawn_marker: default() }
    }

    /// Writes no [`Collision`](crate::Collision) messages, which come for every pair in every step
    /// and are much of the cost of a crowded or resting world.
    ///
    /// Starts, ends and [`Collisions`](crate::Collisions) give the same answers as ever.
    #[must_use]
    pub fn without_collision_messages(self) -> Self {
        Self { writes_collisions: false, ..self }
    }

    /// Takes an entity with this disabling component to be despawned. Its pairs end for that cause, and
    /// its observers do not run.
    ///
    /// It is for rollback that hides an entity on one peer while another despawns it, as bevy_ggrs does
    /// with `RollbackDespawned`.
    #[must_use]
    pub fn with_despawn_marker<C: Component>(self) -> Self {
        Self { despawn_marker: step::DespawnMarker::of::<C>(), ..self }
    }

    /// The schedule that it steps in, for plugins that add systems beside it.
    pub fn schedule(&self) -> InternedScheduleLabel {
        self.schedule
    }
}

impl Default for HitTestPlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

impl Plugin for HitTestPlugin {
    fn build(&self, app: &mut App) {
        use HitTestSystems::{All, Detect, Fit, Report};

        app.register_type::<HitLayers>()
            .register_type::<HitBody>()
            .register_type::<HitGroup>()
            .register_type::<HitDisabled>()
            .register_type::<HitSpace>()
            .register_type::<HitOrder>()
            .register_type::<Swept>()
            .register_type::<HitTestSettings>()
            .init_resource::<HitTestSettings>()
            .init_resource::<Snapshots>()
            .insert_resource(self.despawn_marker)
            .configure_sets(
                self.schedule,
                (Fit, Detect.after(TransformSystems::Propagate), Report).chain().in_set(All),
            );
        shapes::build(app);
        mover::build(app, self.schedule);
        step::build(app, self.schedule, self.writes_collisions);
        #[cfg(feature = "sprite")]
        crate::sprite::build(app, self.schedule);
        #[cfg(feature = "picking")]
        crate::picking::build(app);
    }
}
