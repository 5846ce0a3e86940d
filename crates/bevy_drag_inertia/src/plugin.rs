//! The plugin and its system sets.

use bevy::{
    picking::{PickingSystems, hover::HoverMap},
    prelude::*,
    window::WindowFocused,
};

use crate::{
    DragBounds, Draggable, Held, Inertia, drag, grip::Grips, input, press, repair::repair, slide,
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
    /// Moves free bodies by their [`Inertia`], and triggers [`CameToRest`](crate::CameToRest).
    Slide,
    /// Moves held bodies, and triggers [`Grabbed`](crate::Grabbed) and
    /// [`Released`](crate::Released). It runs after `Slide`, so that a body stays under the pointer
    /// while its parent or its camera slides.
    Drag,
}

impl Plugin for DragInertiaPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<Draggable>()
            .register_type::<Inertia>()
            .register_type::<DragBounds>()
            .register_type::<Held>()
            .init_resource::<press::Presses>()
            .init_resource::<Grips>()
            .init_resource::<slide::Unsettled>()
            // Picking can run without `WindowPlugin`, which would add this.
            .add_message::<WindowFocused>()
            .add_observer(press::record_press)
            .add_systems(
                PreUpdate,
                (input::read_pointers, input::cancel_lost_grips)
                    .chain()
                    .after(PickingSystems::Last)
                    .run_if(resource_exists::<HoverMap>),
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
                    (repair::<Draggable>, repair::<Inertia>, repair::<DragBounds>)
                        .in_set(DragInertiaSystems::All)
                        .before(DragInertiaSystems::Slide),
                    slide::slide_bodies.in_set(DragInertiaSystems::Slide),
                    drag::drag_bodies.in_set(DragInertiaSystems::Drag),
                ),
            );
    }
}
