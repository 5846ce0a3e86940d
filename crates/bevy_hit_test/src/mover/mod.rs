//! Movers: entities whose `Transform` is corrected so that they never enter a wall.
//!
//! In a step, [`wishes`] puts each back where it was, and the world is gathered as usual. Then
//! [`slides`] keeps crowds apart and moves them on as far as walls allow, before pairs are found. The maths is in
//! [`hit_test_2d::slide`].

mod crowd;
mod drawing;
mod family;
mod members;
mod one_way;
mod responses;
mod rules;
mod saved;
mod settings;
mod slides;
mod touching;
mod trials;
mod turns;
mod wishes;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy::transform::systems::{propagate_parent_transforms, sync_simple_transforms};

pub use crowd::HitCrowd;
pub use one_way::OneWay;
use one_way::OneWays;
pub use responses::{CornerSlip, HitBounce, Pushes};
pub(crate) use saved::SavedMovers;
pub use settings::HitMover;
pub use touching::{Touch, Touching};
pub(crate) use trials::Trials;

use crate::hierarchy::PoseSource;

pub(crate) fn build(app: &mut App, schedule: InternedScheduleLabel) {
    app.register_type::<HitMover>().register_type::<OneWay>().register_type::<HitCrowd>();
    app.register_type::<Pushes>().register_type::<CornerSlip>().register_type::<HitBounce>();
    if schedule != PostUpdate.intern() {
        let draw = drawing::draw_out_of_walls.run_if(any_with_component::<HitMover>);
        // As a part of propagation, so that all that comes after that sees the result.
        let draw = draw.after(propagate_parent_transforms).after(sync_simple_transforms);
        app.add_systems(PostUpdate, draw.in_set(TransformSystems::Propagate));
    }
}

/// The two stages, and what passes between them.
pub(crate) struct Movers {
    any: QueryState<(), rules::IsMover>,
    /// Made once there is a mover.
    stages: Option<(
        SystemState<wishes::Wishes<'static, 'static>>,
        SystemState<slides::Slides<'static, 'static>>,
    )>,
    wishes: Vec<wishes::Wish>,
}

impl Movers {
    pub fn new(world: &mut World) -> Self {
        Self { any: QueryState::new(world), stages: None, wishes: Vec::new() }
    }

    pub fn take_wishes<P: PoseSource>(&mut self, world: &mut World) {
        if self.any.iter(world).next().is_none() {
            self.wishes = Vec::new();
            return;
        }
        let (stage, _) =
            self.stages.get_or_insert_with(|| (SystemState::new(world), SystemState::new(world)));
        if let Ok(mut stage) = stage.get_mut(world) {
            stage.take::<P>(&mut self.wishes);
        }
    }

    pub fn slide<P: PoseSource>(&mut self, world: &mut World) {
        if let Some((_, stage)) = self.stages.as_mut().filter(|_| !self.wishes.is_empty())
            && let Ok(mut stage) = stage.get_mut(world)
        {
            stage.run::<P>(&self.wishes);
        }
        self.wishes.clear();
    }
}
