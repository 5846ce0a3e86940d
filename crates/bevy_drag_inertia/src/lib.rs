//! Drag, throw and slide 2D entities in Bevy.
//!
//! Add [`DragInertiaPlugin`], then put [`Draggable`] on anything that a picking backend can hit.
//! The spot that you press stays under the mouse or finger, under any camera and any parent. With
//! [`Inertia`] the body flies off when you let go, and slides to a stop. [`DragBounds`] keeps it on
//! the table.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_drag_inertia::prelude::*;
//!
//! fn deal(mut commands: Commands) {
//!     let table = Rect::new(-600.0, -340.0, 600.0, 340.0);
//!     commands
//!         .spawn((
//!             // Add a sprite, a mesh or a hit shape, so that the pointer has something to press.
//!             Draggable::default().with_swing(40.0),
//!             Inertia::new(Vec2::X * 900.0),
//!             DragBounds::new(table)
//!                 .with_body_size(Vec2::new(80.0, 120.0))
//!                 .with_bounce(0.5),
//!         ))
//!         .observe(|released: On<Released>| info!("thrown at {}", released.velocity))
//!         .observe(|rest: On<CameToRest>| info!("{} has stopped", rest.entity));
//! }
//!
//! let mut app = App::new();
//! // A game would use `DefaultPlugins`. Without picking, as here, bodies only slide.
//! app.add_plugins((MinimalPlugins, TransformPlugin, DragInertiaPlugin::default()))
//!     .add_systems(Startup, deal);
//! app.update();
//! ```
//!
//! From [`Grabbed`] to [`Released`] a body has the [`Held`] component. Your own systems may change
//! its `Transform` and [`Inertia`] at any time; order them with [`DragInertiaSystems`]. Nothing in
//! a component causes a panic: an unusable value is replaced, with one warning that names it.
//!
//! For cards, puzzles and editors, add any of these:
//!
//! | To | Use |
//! |---|---|
//! | Drop a body on something | [`DropZone`] and [`Dropped`], with [`DropKinds`], [`DropHover`] and [`DragReturn`] |
//! | Snap to a grid, or to angles | [`DragSnap`] |
//! | Turn and scale with two fingers | [`DragPinch`] |
//! | Drag a selection | [`DragGroup`] |
//! | Bring what is grabbed to the front | [`DragToFront`] |
//! | Start or cancel a drag from code | [`DragCommandsExt`] |
//!
//! The `serialize` feature implements serde's traits for the components that you spawn.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod bodies;
mod components;
mod drag;
mod drop;
mod grip;
mod group;
mod inertia;
mod plugin;
mod pointer;

// What they all use.
#[cfg_attr(bevy_next, path = "compat_next.rs")]
mod compat;
mod events;
mod fault;
mod glide;
mod hierarchy;
mod pose;
mod repair;
mod unfiltered;

pub use components::bounds::DragBounds;
pub use components::draggable::{DragAxis, Draggable, Held};
pub use components::front::DragToFront;
pub use components::group::{Carried, DragGroup};
pub use components::inertia::Inertia;
pub use components::pinch::DragPinch;
pub use components::snap::DragSnap;
pub use components::zone::{DragReturn, DropHover, DropKinds, DropZone};
pub use events::{CameToRest, Dropped, Grabbed, Released};
pub use grip::commands::DragCommandsExt;
pub use plugin::{DragInertiaPlugin, DragInertiaSystems};

/// Everything that an app needs, safe to import beside Bevy's prelude.
pub mod prelude {
    pub use crate::{
        CameToRest, Carried, DragAxis, DragBounds, DragCommandsExt, DragGroup, DragInertiaPlugin,
        DragInertiaSystems, DragPinch, DragReturn, DragSnap, DragToFront, Draggable, DropHover,
        DropKinds, DropZone, Dropped, Grabbed, Held, Inertia, Released,
    };
}
