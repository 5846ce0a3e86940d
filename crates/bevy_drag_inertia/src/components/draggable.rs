//! The components that say what can be dragged, and what is being dragged.

use bevy::{math::DVec2, picking::pointer::PointerId, prelude::*};

use crate::repair::{Repair, Repairs};

/// Lets a mouse or a finger drag this entity, by pressing it or one of its descendants.
///
/// The grabbed spot stays under the pointer, and `Transform`'s z is left alone without
/// [`DragToFront`](crate::DragToFront). The body stops on release unless it has
/// [`Inertia`](crate::Inertia).
///
/// A setting that is NaN or negative is replaced by its default, with a warning.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[require(Transform)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
// Saved worlds name the type by this path, so it must not follow the private modules.
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Draggable {
    /// The button that drags. A touch counts as the default, `Primary`.
    #[cfg_attr(feature = "serialize", serde(with = "StoredButton"))]
    pub button: PointerButton,
    /// How far the pointer must get from the pressed spot before the body follows, in logical
    /// pixels, so that a shaky click moves nothing. The default is 3.
    pub threshold: f32,
    /// The only world axis along which the body is dragged and thrown. The default is `None`.
    pub axis: Option<DragAxis>,
    /// Makes the body's origin trail behind the grabbed spot, so that it turns when pulled by a
    /// corner and leaves with spin. The value is how far its mass lies from its origin, in world
    /// units: a third of its width looks natural, and more turns less. The default is `None`.
    pub swing: Option<f32>,
    /// A pointer slower than this throws nothing, in logical pixels a second. The default is 50.
    pub min_throw_speed: f32,
    /// A pointer faster than this throws at this speed, in logical pixels a second. The default
    /// is 8,000.
    pub max_throw_speed: f32,
}

impl Default for Draggable {
    fn default() -> Self {
        Self {
            button: PointerButton::Primary,
            threshold: 3.0,
            axis: None,
            swing: None,
            min_throw_speed: 50.0,
            max_throw_speed: 8000.0,
        }
    }
}

impl Draggable {
    /// Sets [`button`](Self::button).
    #[must_use]
    pub const fn with_button(mut self, button: PointerButton) -> Self {
        self.button = button;
        self
    }

    /// Sets [`threshold`](Self::threshold).
    #[must_use]
    pub const fn with_threshold(mut self, pixels: f32) -> Self {
        self.threshold = pixels;
        self
    }

    /// Sets [`axis`](Self::axis).
    #[must_use]
    pub const fn with_axis(mut self, axis: DragAxis) -> Self {
        self.axis = Some(axis);
        self
    }

    /// Sets [`swing`](Self::swing).
    #[must_use]
    pub const fn with_swing(mut self, radius: f32) -> Self {
        self.swing = Some(radius);
        self
    }

    /// Sets [`min_throw_speed`](Self::min_throw_speed) and
    /// [`max_throw_speed`](Self::max_throw_speed).
    #[must_use]
    pub const fn with_throw_speeds(mut self, min: f32, max: f32) -> Self {
        self.min_throw_speed = min;
        self.max_throw_speed = max;
        self
    }

    /// The part of a world-space motion that the axis lock allows.
    pub(crate) fn allowed(&self, motion: DVec2) -> DVec2 {
        match self.axis {
            None => motion,
            Some(DragAxis::X) => motion.with_y(0.0),
            Some(DragAxis::Y) => motion.with_x(0.0),
        }
    }
}

impl Repair for Draggable {
    fn repair(&mut self, repairs: &mut Repairs) {
        let default = Self::default();
        repairs.not_negative("threshold", &mut self.threshold, default.threshold);
        let (min, max) = (&mut self.min_throw_speed, &mut self.max_throw_speed);
        repairs.not_negative("min_throw_speed", min, default.min_throw_speed);
        repairs.not_negative("max_throw_speed", max, default.max_throw_speed);
        let usable = self.swing.is_none_or(|radius| radius >= 0.0);
        repairs.require(usable, "swing", "zero or more", &mut self.swing, None);
    }
}

/// A world axis to which [`Draggable::axis`] locks a drag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum DragAxis {
    /// Left and right.
    X,
    /// Up and down.
    Y,
}

/// Marks a body from [`Grabbed`](crate::Grabbed) until [`Released`](crate::Released).
///
/// The plugin adds and removes it. Remove it yourself to cancel the drag. It is neither saved with
/// a world nor copied to a clone of the entity, since no pointer holds those.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[component(storage = "SparseSet", clone_behavior = Ignore)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[non_exhaustive]
pub struct Held {
    /// The pointer that holds the body.
    pub pointer: PointerId,
}

/// Bevy's `PointerButton` does not implement serde's traits.
#[cfg(feature = "serialize")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "PointerButton")]
enum StoredButton {
    Primary,
    Secondary,
    Middle,
}
