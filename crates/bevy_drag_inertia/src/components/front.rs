//! The component that brings a grabbed body in front of the others.

use bevy::prelude::*;

use crate::repair::{Repair, Repairs};

/// Brings a body to the front when it is grabbed or carried.
///
/// Bodies with the same range form a stack. A grab spreads their z in the world evenly over the
/// range, in the order that they had, with the grabbed one on top. So z never grows out of it.
///
/// A range that is empty or not finite is replaced by the default, with a warning.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct DragToFront {
    /// The z that the whole stack lies above, and the z of its top. The default is 0 and 100.
    pub range: (f32, f32),
}

impl Default for DragToFront {
    fn default() -> Self {
        Self::new(0.0, 100.0)
    }
}

impl DragToFront {
    /// A stack that lies above the z of `floor`, and reaches up to `top`.
    pub const fn new(floor: f32, top: f32) -> Self {
        Self { range: (floor, top) }
    }
}

impl Repair for DragToFront {
    fn repair(&mut self, repairs: &mut Repairs) {
        let (floor, top) = self.range;
        let usable = floor.is_finite() && top.is_finite() && floor < top;
        let default = Self::default().range;
        repairs.require(usable, "range", "finite and rising", &mut self.range, default);
    }
}
