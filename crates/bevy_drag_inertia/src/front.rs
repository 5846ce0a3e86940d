//! Brings a grabbed body in front of the others.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use crate::repair::{Repair, Repairs};

/// Brings a body to the front when it is grabbed or carried.
///
/// Bodies with the same range form a stack. A grab spreads their `Transform`s' z evenly over the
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

/// A command that puts each of `lifted` on top of its stack, if it has one.
pub(crate) fn bring_to_front(lifted: EntityHashSet) -> impl FnOnce(&mut World) + Send + 'static {
    move |world| {
        let mut stacks = Vec::new();
        for stack in lifted.iter().filter_map(|&body| world.get::<DragToFront>(body)) {
            if !stacks.contains(&stack.repaired()) {
                stacks.push(stack.repaired());
            }
        }
        for stack in stacks {
            restack(world, stack, &lifted);
        }
    }
}

fn restack(world: &mut World, stack: DragToFront, lifted: &EntityHashSet) {
    let mut bodies = world.query::<(Entity, &DragToFront, &mut Transform)>();
    let mut layers: Vec<_> = bodies
        .iter_mut(world)
        .filter(|(_, other, _)| other.repaired() == stack)
        .map(|(body, _, transform)| (lifted.contains(&body), transform))
        .collect();
    layers.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.translation.z.total_cmp(&b.1.translation.z)));

    let (floor, top) = (f64::from(stack.range.0), f64::from(stack.range.1));
    let step = (top - floor) / layers.len() as f64;
    for (depth, (_, transform)) in layers.into_iter().rev().enumerate() {
        let z = (top - step * depth as f64) as f32;
        transform.map_unchanged(|transform| &mut transform.translation.z).set_if_neq(z);
    }
}
