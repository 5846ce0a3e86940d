//! The component that lets two fingers turn and scale a body.

use core::f32::consts::PI;

use bevy::prelude::*;

use crate::repair::{Repair, Repairs};

/// Lets a second finger on a held body turn and scale it about the point between the two.
///
/// When either lifts, the other drags on. When both lift within a tenth of a second, a body with
/// [`Inertia`](crate::Inertia) leaves with their spin. A body that starts outside a limit is not
/// made to jump, but goes no further out.
///
/// Limits that are NaN, out of order or out of range are removed, with a warning.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct DragPinch {
    /// Whether the fingers turn the body. The default is `true`.
    pub turns: bool,
    /// Whether the fingers scale the body's x and y. The default is `true`.
    pub scales: bool,
    /// The least and the greatest angle of the `Transform`, in radians from −π to π. The default is
    /// `None`.
    pub angle_limits: Option<(f32, f32)>,
    /// The least and the greatest size of the `Transform`'s x scale. Its y scale keeps in
    /// proportion. The default is `None`.
    pub scale_limits: Option<(f32, f32)>,
}

impl Default for DragPinch {
    fn default() -> Self {
        Self { turns: true, scales: true, angle_limits: None, scale_limits: None }
    }
}

impl DragPinch {
    /// Turns [`turns`](Self::turns) off.
    #[must_use]
    pub const fn without_turning(mut self) -> Self {
        self.turns = false;
        self
    }

    /// Turns [`scales`](Self::scales) off.
    #[must_use]
    pub const fn without_scaling(mut self) -> Self {
        self.scales = false;
        self
    }

    /// Sets [`angle_limits`](Self::angle_limits).
    #[must_use]
    pub const fn with_angle_limits(mut self, min: f32, max: f32) -> Self {
        self.angle_limits = Some((min, max));
        self
    }

    /// Sets [`scale_limits`](Self::scale_limits).
    #[must_use]
    pub const fn with_scale_limits(mut self, min: f32, max: f32) -> Self {
        self.scale_limits = Some((min, max));
        self
    }
}

impl Repair for DragPinch {
    fn repair(&mut self, repairs: &mut Repairs) {
        let usable =
            self.angle_limits.is_none_or(|(min, max)| -PI <= min && min <= max && max <= PI);
        let rule = "in order, from −π to π";
        repairs.require(usable, "angle_limits", rule, &mut self.angle_limits, None);

        let usable = self.scale_limits.is_none_or(|(min, max)| {
            (0.0..f32::INFINITY).contains(&min) && min <= max && max > 0.0
        });
        let rule = "in order, from zero or more to more than zero";
        repairs.require(usable, "scale_limits", rule, &mut self.scale_limits, None);
    }
}
