//! The components that make bodies move together.

use bevy::prelude::*;

/// Dragging this body carries along every other [`Draggable`](crate::Draggable) in the same group,
/// whatever their parents. For a selection, add `DragGroup::default()` to what is selected.
///
/// The group moves as one rigid piece, by the settings of the body that was grabbed, and keeps
/// every member in its own [`DragBounds`](crate::DragBounds). Members can join and leave until the
/// release. One that is an ancestor of the grabbed body stays where it is.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct DragGroup(pub u32);

/// Marks a member of a [`DragGroup`] from when another is grabbed until that one is put down, or
/// its throw has ended.
///
/// The plugin adds and removes it. It is neither saved nor cloned.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[component(storage = "SparseSet", clone_behavior = Ignore)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[non_exhaustive]
pub struct Carried {
    /// The body that was grabbed.
    pub by: Entity,
}
