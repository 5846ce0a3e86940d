//! Puts pairs and hits in the order of their [keys](crate::HitOrder). The collision world lists them by id.

use std::borrow::Cow;

use bevy::prelude::*;
use hit_test_2d::world::{CollisionWorld, Order, Pair, Rank};

use super::HitWorld;
use crate::Collision;

impl HitWorld {
    /// The key of one side of a pair.
    fn key(&self, body: u32, shape: u32) -> Option<Order> {
        self.world.order(body).or_else(|| self.world.order(shape))
    }

    fn ranks(&self, bodies: [u32; 2], shapes: [u32; 2]) -> [Rank; 2] {
        [0, 1].map(|side| Rank::new(self.key(bodies[side], shapes[side]), bodies[side]))
    }

    /// Sorts events, each given with its bodies and shapes, and turns the lower key to the front.
    pub fn in_order<E>(
        &self,
        events: impl Iterator<Item = (E, [u32; 2], [u32; 2])>,
        flipped: fn(&E) -> E,
    ) -> Vec<E> {
        let mut ranked: Vec<_> = events
            .map(|(event, bodies, shapes)| match self.ranks(bodies, shapes) {
                [first, second] if first < second => ([first, second], event),
                [first, second] => ([second, first], flipped(&event)),
            })
            .collect();
        ranked.sort_unstable_by_key(|&(ranks, _)| ranks);
        ranked.into_iter().map(|(_, event)| event).collect()
    }

    /// Some pairs, in the order that they are reported in.
    #[inline]
    pub fn collisions<'a>(
        &self,
        pairs: impl Iterator<Item = &'a Pair>,
    ) -> impl Iterator<Item = Collision> {
        let (mut by_id, mut by_key) = (Some(pairs), Vec::new());
        if let Some(pairs) = by_id.take_if(|_| self.world.may_have_orders()) {
            let events = pairs.map(|pair| (self.collision(pair), pair.bodies, pair.shapes));
            by_key = self.in_order(events, Collision::flipped);
        }
        by_id.into_iter().flatten().map(|pair| self.collision(pair)).chain(by_key)
    }

    /// The bodies that one overlaps, by when it met them and then by rank.
    pub fn neighbours_in_order(&self, id: u32) -> Cow<'_, [u32]> {
        let (mut others, world) = (Cow::from(self.neighbours(id)), &self.world);
        let is_early =
            |&other: &u32| world.pair(id, other).is_some_and(|it| it.contact.time_of_impact < 1.0);
        if others.len() > 1 && (world.may_have_orders() || others.iter().any(is_early)) {
            others.to_mut().sort_by_cached_key(|&other| {
                let pair = world.pair(id, other)?;
                let rank = self.ranks(pair.bodies, pair.shapes)[usize::from(id < other)];
                Some((pair.contact.time_of_impact.abs().to_bits(), rank))
            });
        }
        others
    }
}

/// What decides between equal hits of a query: the shape's body, and then the shape. Without keys
/// it goes by their entities, so that the result does not depend on the index.
pub(crate) fn query_rank(world: &CollisionWorld, id: u32, entities: [Entity; 2]) -> [Rank; 2] {
    let ([body, shape], own) = (entities.map(Entity::index_u32), world.order(id));
    [Rank::new(world.order(world.body(id)).or(own), body), Rank::new(own, shape)]
}
