//! A `bevy_picking` backend on the true shapes.

mod backend;
mod neighbours;
mod view;
mod wishes;

use bevy::picking::PickingSystems;
use bevy::picking::backend::ray::RayMap;
use bevy::prelude::*;

use backend::pick;
use neighbours::{OwnHits, judge_foreign_hits, restore_blocking, suspend_blocking};
use wishes::Unblocked;

/// Settings for the picking backend, which [`HitTestPlugin`](crate::HitTestPlugin) adds.
///
/// A shape is picked where it was in the last step, or where bevy_transform_interpolation draws it. That is in its entity's plane, and the highest z is on
/// top. It must be visible and share a render layer with the camera. A shape that is not drawn
/// itself takes both from its ancestors. It must also be in the camera's [`HitSpace`](crate::HitSpace).
///
/// Pointer events go to the shape's [`HitBody`](crate::HitBody) if it has one. The body's [`Pickable`] then decides
/// about hovering and blocking, and [`Pickable::IGNORE`] on a part leaves that part out.
///
/// An entity with a shape is picked by that shape alone. Other backends' hits outside it are
/// dropped, so a sprite's empty corners neither pick it nor hide what lies beneath. Entities without a shape
/// are left to those backends, and all hits are sorted together.
///
/// To press a shape that is too thin to aim at, give it a larger child whose
/// [`HitLayers`](crate::HitLayers) accept no layer. That collides with nothing, and its pointer
/// events bubble up. A shape that is a member of no layer is not picked.
#[derive(Resource, Reflect, Clone, Debug, PartialEq)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[non_exhaustive]
pub struct HitPickingSettings {
    /// If `false`, shapes are not picked and other backends are left alone. `true` by default.
    pub enabled: bool,
    /// If `true`, a shape is picked only if it or its body has [`Pickable`]. `false` by default.
    pub require_pickable: bool,
}

impl Default for HitPickingSettings {
    fn default() -> Self {
        Self { enabled: true, require_pickable: false }
    }
}

pub(crate) fn build(app: &mut App) {
    use PickingSystems::{Backend, Hover, ProcessInput};

    let is_active = |settings: Res<HitPickingSettings>, rays: Option<Res<RayMap>>| {
        settings.enabled && rays.is_some()
    };
    app.register_type::<HitPickingSettings>()
        .init_resource::<HitPickingSettings>()
        .init_resource::<OwnHits>()
        .init_resource::<Unblocked>()
        .add_systems(
            PreUpdate,
            (
                suspend_blocking.run_if(is_active).after(ProcessInput).before(Backend),
                pick.run_if(is_active).in_set(Backend),
                (restore_blocking, judge_foreign_hits.run_if(is_active))
                    .chain()
                    .after(Backend)
                    .before(Hover),
            ),
        );
}
