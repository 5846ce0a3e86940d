//! Brings a grabbed body in front of the others.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use super::bodies::Bodies;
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

impl Bodies<'_, '_> {
    /// Puts each of `lifted` on top of its stack, with what is beneath it in the hierarchy.
    pub fn bring_to_front(&mut self, lifted: &EntityHashSet) {
        let mut stacks = Vec::new();
        for (_, stack) in lifted.iter().filter_map(|&body| self.stacked.get(body).ok()) {
            if !stacks.contains(&stack.repaired()) {
                stacks.push(stack.repaired());
            }
        }
        for stack in stacks {
            self.restack(stack, lifted);
        }
    }

    fn restack(&mut self, stack: DragToFront, lifted: &EntityHashSet) {
        let hierarchy = &mut self.hierarchy;
        let is_lifted =
            |body| hierarchy.ancestors(body).chain([body]).any(|it| lifted.contains(&it));
        let mut layers: Vec<_> = (self.stacked.iter())
            .filter(|(_, other)| other.repaired() == stack)
            .map(|(body, _)| (is_lifted(body), hierarchy.global(body).translation().z, body))
            .collect();
        layers.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        let (floor, top) = (f64::from(stack.range.0), f64::from(stack.range.1));
        let step = (top - floor) / layers.len() as f64;
        for (depth, (_, z, _)) in layers.iter_mut().rev().enumerate() {
            *z = (top - step * depth as f64) as f32;
        }
        // Parents first, as they take their children along.
        layers.sort_by_cached_key(|&(.., body)| hierarchy.ancestors(body).count());
        layers.into_iter().for_each(|(_, z, body)| hierarchy.raise_to(body, z));
    }
}
