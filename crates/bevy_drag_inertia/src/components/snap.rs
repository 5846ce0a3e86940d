//! The component that puts a body on a grid.

use core::f64::consts::PI;

use bevy::{math::DVec2, prelude::*};

use crate::DragAxis;
use crate::glide::Walls;
use crate::pose::{ANGLE_TOLERANCE, wrap};
use crate::repair::{Repair, Repairs};

/// Puts a released or thrown body's origin on the nearest point of a grid, and turns it to the
/// nearest of some angles.
///
/// A body without [`Inertia`](crate::Inertia) is put there at once. One with it glides there, and
/// a throw is bent to end there. Points outside its [`DragBounds`](crate::DragBounds), or off its
/// [`axis`](crate::Draggable::axis), are passed over.
///
/// A value that is not finite, or a negative step, is replaced by zero, with a warning.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct DragSnap {
    /// The grid's steps along the world's axes. Zero, the default, leaves that axis free.
    pub cell: Vec2,
    /// One point of the grid, in world space. The default is zero.
    pub origin: Vec2,
    /// The step of the `Transform`'s angle, in radians. Zero, the default, leaves it free.
    pub angle_step: f32,
    /// Whether the body also snaps while it is dragged. The default is `false`.
    pub while_held: bool,
}

impl DragSnap {
    /// Snaps to the multiples of `cell`.
    pub const fn grid(cell: Vec2) -> Self {
        Self { cell, origin: Vec2::ZERO, angle_step: 0.0, while_held: false }
    }

    /// Snaps to the multiples of `step` radians, and to no grid.
    pub const fn angles(step: f32) -> Self {
        Self::grid(Vec2::ZERO).with_angle_step(step)
    }

    /// Sets [`origin`](Self::origin).
    #[must_use]
    pub const fn with_origin(mut self, origin: Vec2) -> Self {
        self.origin = origin;
        self
    }

    /// Sets [`angle_step`](Self::angle_step).
    #[must_use]
    pub const fn with_angle_step(mut self, step: f32) -> Self {
        self.angle_step = step;
        self
    }

    /// Turns [`while_held`](field@Self::while_held) on.
    #[must_use]
    pub const fn while_held(mut self) -> Self {
        self.while_held = true;
        self
    }

    /// A usable copy that keeps a body on its `axis`.
    pub(crate) fn along(&self, axis: Option<DragAxis>) -> Self {
        let mut snap = self.repaired();
        match axis {
            Some(DragAxis::X) => snap.cell.y = 0.0,
            Some(DragAxis::Y) => snap.cell.x = 0.0,
            None => {}
        }
        snap
    }

    /// The nearest point within `walls`. An axis that has none there is left free.
    pub(crate) fn nearest_point(&self, point: DVec2, walls: Option<Walls>) -> DVec2 {
        let Walls { min, max, .. } = walls.unwrap_or(Walls::OPEN);
        DVec2::from_array([0, 1].map(|axis| {
            let origin = f64::from(self.origin[axis]);
            let [value, min, max] = [point, min, max].map(|it| it[axis] - origin);
            nearest_multiple(value, self.cell[axis], min, max).map_or(point[axis], |it| it + origin)
        }))
    }

    /// The turn that takes `angle` to the nearest step.
    pub(crate) fn turn_from(&self, angle: f64) -> f64 {
        let angle = wrap(angle);
        let nearest = nearest_multiple(angle, self.angle_step, -PI, PI);
        let turn = nearest.map_or(0.0, |nearest| nearest - angle);
        if turn.abs() > ANGLE_TOLERANCE { turn } else { 0.0 }
    }
}

/// The multiple of `step` from `min` to `max` that is nearest to `value`, if there is one.
fn nearest_multiple(value: f64, step: f32, min: f64, max: f64) -> Option<f64> {
    /// A multiple that only rounding has put this share of a step out of range still counts.
    const SLACK: f64 = 1e-4;

    let step = f64::from(step);
    let (first, last) = ((min / step - SLACK).ceil(), (max / step + SLACK).floor());
    (step > 0.0 && first <= last).then(|| (value / step).round().clamp(first, last) * step)
}

impl Repair for DragSnap {
    fn repair(&mut self, repairs: &mut Repairs) {
        let usable = self.cell.is_finite() && self.cell.min_element() >= 0.0;
        repairs.require(usable, "cell", "finite, and zero or more", &mut self.cell, Vec2::ZERO);
        repairs.require(self.origin.is_finite(), "origin", "finite", &mut self.origin, Vec2::ZERO);
        repairs.finite_and_not_negative("angle_step", &mut self.angle_step, 0.0);
    }
}
