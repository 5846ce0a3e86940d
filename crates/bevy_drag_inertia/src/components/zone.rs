//! The components that say where a body may be dropped, and what happens if it is not.

use bevy::prelude::*;

use crate::repair::{Repair, Repairs};

/// Lets dragged bodies be dropped on this entity, or on one of its descendants. It can be anything
/// that a picking backend can hit.
///
/// The topmost zone under the pointer that accepts the body gets the drop, as of the frame of the
/// release. With none there, or while a wall holds the body back, it is the one under the body's
/// origin. The body is not thrown, and [`Dropped`](crate::Dropped) is triggered on it.
///
/// Neither the held body nor others that lie on the zone hide it. What blocks picking from a higher
/// layer does, such as a UI panel, and so does a `Pickable` that blocks without being hoverable.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct DropZone {
    /// Bits of which a body's [`DropKinds`] must have at least one. `None`, the default, accepts
    /// every body.
    pub accepts: Option<u64>,
    /// Whether a dropped body's origin goes to the zone's: at once, or in a short glide if it has
    /// [`Inertia`](crate::Inertia). The default is `false`.
    pub centers: bool,
}

impl DropZone {
    /// Sets [`accepts`](Self::accepts).
    #[must_use]
    pub const fn accepting(mut self, kinds: u64) -> Self {
        self.accepts = Some(kinds);
        self
    }

    /// Turns [`centers`](Self::centers) on.
    #[must_use]
    pub const fn centering(mut self) -> Self {
        self.centers = true;
        self
    }

    pub(crate) fn takes(&self, kinds: Option<&DropKinds>) -> bool {
        self.accepts.is_none_or(|wanted| kinds.is_some_and(|kinds| kinds.0 & wanted != 0))
    }
}

/// What a body is to [`DropZone::accepts`], as bits whose meaning is yours.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct DropKinds(pub u64);

/// Marks a [`DropZone`] while letting go would drop a body on it, so that it can light up.
///
/// The plugin adds and removes it. It is neither saved nor cloned.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[component(storage = "SparseSet", clone_behavior = Ignore)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[non_exhaustive]
pub struct DropHover {
    /// The body that would land, or one of them.
    pub body: Entity,
}

/// Makes a body glide back to the place and angle that it was taken from, unless it is dropped on
/// a [`DropZone`]. A pinch is undone, and z stays as it is. A cancelled drag goes back too.
///
/// A time that is negative or not finite is replaced by the default, with a warning.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct DragReturn {
    /// How long the glide takes: in virtual time, or in real time while that is paused. At zero
    /// the body is back at once. The default is 0.25.
    pub seconds: f32,
}

impl Default for DragReturn {
    fn default() -> Self {
        Self::new(0.25)
    }
}

impl DragReturn {
    /// A glide that takes `seconds`.
    pub const fn new(seconds: f32) -> Self {
        Self { seconds }
    }
}

impl Repair for DragReturn {
    fn repair(&mut self, repairs: &mut Repairs) {
        repairs.finite_and_not_negative("seconds", &mut self.seconds, Self::default().seconds);
    }
}
