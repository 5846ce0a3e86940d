//! Brings grabbed bodies in front of the others.

use bevy::{ecs::entity::EntityHashSet, prelude::*};

use crate::DragToFront;
use crate::bodies::Bodies;
use crate::repair::Repair;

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
