//! The names that differ between versions of Bevy, for 0.20.

pub use bevy::picking::events::{
    PointerClick as ClickEvent, PointerDrag as DragEvent, PointerOut as OutEvent,
    PointerOver as OverEvent,
};
