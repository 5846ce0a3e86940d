//! Shapes that follow a sprite.

mod alpha;
mod assets;
mod bare;
mod cache;
mod canvas;
#[cfg_attr(bevy_next, path = "compat_next.rs")]
mod compat;
mod dirty;
mod drawn;
mod error;
mod frames;
mod look;
mod outcome;
mod settings;
mod shape;
mod slicing;
mod update;

use bevy::asset::{AssetEventSystems, AssetTrackingSystems};
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

pub use error::FitError;
pub use outcome::SpriteFit;
pub use settings::{FitMode, FitSprite};

use crate::{HitFrames, HitTestSystems};
use look::{Look, Renderer};

pub(crate) fn build(app: &mut App, schedule: InternedScheduleLabel) {
    app.register_type::<FitSprite>()
        .init_resource::<assets::AssetWatches>()
        .init_resource::<cache::FitCache>()
        // Every frame, whatever the plugin's schedule: one that runs seldom would miss events.
        .add_systems(
            PostUpdate,
            assets::follow_asset_events.after(AssetEventSystems).before(HitTestSystems::Fit),
        )
        .add_systems(
            schedule,
            (update::fit_sprites, frames::follow_frames.run_if(any_with_component::<HitFrames>))
                .in_set(HitTestSystems::Fit)
                .after(AssetTrackingSystems),
        );
}
