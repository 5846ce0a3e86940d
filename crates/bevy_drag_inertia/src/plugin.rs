//! The plugin and its system sets.

use bevy::{
    picking::{PickingSystems, backend::ray::RayMap, hover::HoverMap, pointer::PointerInput},
    prelude::*,
    window::WindowFocused,
};

use crate::bodies::{formation::Formations, settling::Settlings, unsettled::Unsettled};
use crate::drag::run;
use crate::drop::{probe, settle, target};
use crate::grip::{Grips, handover, input, unblock};
use crate::group;
use crate::inertia::slide;
use crate::pointer::press;
use crate::repair::repair;
use crate::{
    Carried, DragBounds, DragGroup, DragPinch, DragReturn, DragSnap, DragToFront, Draggable,
    DropHover, DropKinds, DropZone, Held, Inertia,
};

/// Moves entities that have [`Draggable`] or [`Inertia`].
///
/// Dragging needs Bevy's picking plugins and a backend. Without them it stays idle, and bodies
/// still slide.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DragInertiaPlugin;

/// The systems that write `Transform`. They run in [`Update`], so transform propagation and
/// anything else in `PostUpdate` see the result in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DragInertiaSystems {
    /// Both of the sets below. Move cameras and parents before it, and push bodies apart after it.
    All,
    /// Moves free bodies by their [`Inertia`] or glides them into place, and triggers
    /// [`CameToRest`](crate::CameToRest).
    Slide,
    /// Moves held bodies, and triggers [`Grabbed`](crate::Grabbed), [`Released`](crate::Released)
    /// and [`Dropped`](crate::Dropped). It runs after `Slide`, so that a body stays under the
    /// pointer while its parent or its camera slides.
    Drag,
}

impl Plugin for DragInertiaPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<Draggable>()
            .register_type::<Inertia>()
            .register_type::<DragBounds>()
            .register_type::<Held>()
            .register_type::<DragSnap>()
            .register_type::<DragPinch>()
            .register_type::<DragGroup>()
            .register_type::<Carried>()
            .register_type::<DragToFront>()
            .register_type::<DragReturn>()
            .register_type::<DropZone>()
            .register_type::<DropKinds>()
            .register_type::<DropHover>()
            .init_resource::<Formations>()
            .init_resource::<Settlings>()
            .init_resource::<unblock::Unblocked>()
            .init_resource::<handover::Handovers>()
            .init_resource::<press::Presses>()
            .init_resource::<probe::Probes>()
            .init_resource::<Grips>()
            .init_resource::<Unsettled>()
            // Picking can run without `WindowPlugin`, which would add this.
            .add_message::<WindowFocused>()
            .add_observer(press::record_press)
            .add_systems(
                PreUpdate,
                (
                    input::read_pointers,
                    handover::hand_over,
                    input::cancel_lost_grips,
                    target::find_zones,
                )
                    .chain()
                    .after(PickingSystems::Last)
                    .run_if(resource_exists::<HoverMap>),
            )
            .add_systems(
                PreUpdate,
                (
                    unblock::suspend_blocking
                        .after(PickingSystems::ProcessInput)
                        .before(PickingSystems::Backend),
                    probe::spawn_probes.after(PointerInput::receive).before(RayMap::repopulate),
                    (unblock::restore_blocking, probe::despawn_probes)
                        .after(PickingSystems::Backend)
                        .before(PickingSystems::Hover),
                )
                    .run_if(resource_exists::<HoverMap>)
                    // A backend may do the same. Each puts back only what it changed.
                    .ambiguous_with_all(),
            )
            .configure_sets(
                Update,
                (DragInertiaSystems::Slide, DragInertiaSystems::Drag)
                    .chain()
                    .in_set(DragInertiaSystems::All),
            )
            .add_systems(
                Update,
                (
                    (
                        repair::<Draggable>,
                        repair::<Inertia>,
                        repair::<DragBounds>,
                        repair::<DragSnap>,
                        repair::<DragPinch>,
                        repair::<DragReturn>,
                        repair::<DragToFront>,
                    )
                        .in_set(DragInertiaSystems::All)
                        .before(DragInertiaSystems::Slide),
                    // Observers see every body in its place, as commands wait for the whole chain.
                    (settle::settle_bodies, slide::slide_bodies, group::carry_thrown_groups)
                        .chain_ignore_deferred()
                        .in_set(DragInertiaSystems::Slide),
                    (run::drag_bodies, target::mark_zones)
                        .chain_ignore_deferred()
                        .in_set(DragInertiaSystems::Drag),
                ),
            );
    }
}
