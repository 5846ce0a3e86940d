//! Notices two entities with the same [`HitOrder`](crate::HitOrder).

use bevy::platform::collections::HashMap;
use hit_test_2d::world::{CollisionWorld, Order};

#[derive(Default)]
pub(crate) struct Keys {
    /// Nobody tells of a key that is given up, so each entry is checked before it is believed.
    holders: HashMap<Order, u32>,
    /// The ids that have been given a new key in this step.
    unchecked: Vec<u32>,
    has_clashed: bool,
}

impl Keys {
    pub fn set(&mut self, world: &mut CollisionWorld, id: u32, order: Option<Order>) {
        if world.order(id) != order && world.set_order(id, order).is_ok() {
            self.unchecked.extend(order.map(|_| id));
        }
    }

    /// Two ids that share a key, but only the first time that any do. It waits until all are
    /// defined, since one may be taking over the other's key. There are no more than `ids` in use.
    pub fn first_clash(
        &mut self,
        world: &CollisionWorld,
        ids: usize,
        is_alive: impl Fn(u32) -> bool,
    ) -> Option<([u32; 2], Order)> {
        let holds = |id, order| world.order(id) == Some(order) && is_alive(id);
        if self.holders.len() > 2 * ids + 64 {
            self.holders.retain(|&order, &mut id| holds(id, order));
            self.holders.shrink_to_fit();
        }
        let unchecked = std::mem::take(&mut self.unchecked);
        let clash = unchecked.into_iter().take_while(|_| !self.has_clashed).find_map(|id| {
            let order = world.order(id)?;
            let other = self.holders.insert(order, id)?;
            (other != id && holds(other, order)).then_some(([other, id], order))
        })?;
        *self = Self { has_clashed: true, ..Self::default() };
        Some(clash)
    }
}
