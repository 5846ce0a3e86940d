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

// What an app sees.
mod bounds;
mod commands;
mod draggable;
mod events;
mod front;
mod group;
mod inertia;
mod pinch;
mod plugin;
mod snap;
mod zone;

// From pointers to grips, in `PreUpdate`: unblock → press → input → handover → target.
mod finger;
mod grip;
mod handover;
mod input;
mod press;
mod probe;
mod target;
mod unblock;

// Moving bodies, in `Update`: repair → homing → slide → carry, and then drag → hold → landing.
mod bodies;
mod carry;
mod drag;
mod hold;
mod holdup;
mod homing;
mod landing;
mod repair;
mod slide;
mod start;

// Maths.
mod bend;
mod convoy;
mod follow;
mod glide;
mod pose;
mod swing;
mod throw;
mod twist;
mod view;

// Support.
#[cfg_attr(bevy_next, path = "compat_next.rs")]
mod compat;
mod fault;
mod hierarchy;
mod unfiltered;

pub use bounds::DragBounds;
pub use commands::DragCommandsExt;
pub use draggable::{DragAxis, Draggable, Held};
pub use events::{CameToRest, Dropped, Grabbed, Released};
pub use front::DragToFront;
pub use group::{Carried, DragGroup};
pub use inertia::Inertia;
pub use pinch::DragPinch;
pub use plugin::{DragInertiaPlugin, DragInertiaSystems};
pub use snap::DragSnap;
pub use zone::{DragReturn, DropHover, DropKinds, DropZone};

/// Everything that an app needs, safe to import beside Bevy's prelude.
pub mod prelude {
    pub use crate::{
        CameToRest, Carried, DragAxis, DragBounds, DragCommandsExt, DragGroup, DragInertiaPlugin,
        DragInertiaSystems, DragPinch, DragReturn, DragSnap, DragToFront, Draggable, DropHover,
        DropKinds, DropZone, Dropped, Grabbed, Held, Inertia, Released,
    };
}
