//! The picking backend, driven by real `PointerInput` through Bevy's picking.

#![cfg(feature = "picking")]

mod bodies;
mod cameras;
#[cfg_attr(bevy_next, path = "compat_next.rs")]
mod compat;
mod events;
mod order;
mod outlines;
mod settings;
#[cfg(feature = "sprite")]
mod sprites;
mod stage;
mod visibility;
