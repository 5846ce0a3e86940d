//! Gives each shape and body a small id for the detector.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::EndCause;

/// Set beside an entity's id unless a move is all that can have happened to it. That makes
/// the id too large for the detector.
const STALE: u32 = 1 << 31;

/// How much room the queue keeps between steps.
const QUEUE_KEPT: usize = 1 << 14;

#[derive(Default)]
pub(crate) struct Slots {
    /// By the entity's index, which spares a hash for every shape that moves.
    ids: Vec<u32>,
    entities: Vec<Entity>,
    slots: Vec<Slot>,
    /// The body of each shape that is a part of another entity.
    bodies: HashMap<u32, u32>,
    /// How many others are parts of each body that has any.
    part_counts: HashMap<u32, u32>,
    /// The lowest is reused first, so that the arrays can shrink after a spike.
    free: BinaryHeap<Reverse<u32>>,
    /// To be looked at again in the next step.
    queued: Vec<u32>,
    /// Perhaps unused, but still needed to report this step's ends.
    leaving: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    /// Why its shape takes no part, or `None` if it does.
    pub absence: Option<EndCause>,
    queued: bool,
}

impl Slots {
    #[inline]
    pub fn id(&self, entity: Entity) -> Option<u32> {
        let id = *self.ids.get(entity.index_u32() as usize)? & !STALE;
        (self.entities.get(id as usize) == Some(&entity)).then_some(id)
    }

    /// Gives an entity's id if a move is all that can have happened, and otherwise one that the
    /// detector refuses. This is the only read for most shapes.
    #[inline(always)]
    pub fn id_lookup(&self) -> impl Fn(Entity) -> u32 + Copy {
        let ids = self.ids.as_slice();
        // An entity whose index has been reused was despawned, which made it stale.
        move |entity| ids.get(entity.index_u32() as usize).copied().unwrap_or(STALE)
    }

    /// Records what a review found, if the entity has a shape.
    pub fn set_valid(&mut self, id: u32, valid: bool) {
        self.get_mut(id).absence = (!valid).then_some(EndCause::Invalid);
        self.set_stale(id, !valid || self.get(id).queued);
    }

    fn set_stale(&mut self, id: u32, stale: bool) {
        let index = self.entity(id).index_u32() as usize;
        if let Some(entry) = self.ids.get_mut(index).filter(|entry| **entry & !STALE == id) {
            *entry = if stale { id | STALE } else { id };
        }
    }

    #[inline]
    pub fn entity(&self, id: u32) -> Entity {
        self.entities[id as usize]
    }

    #[inline]
    pub fn get(&self, id: u32) -> &Slot {
        &self.slots[id as usize]
    }

    fn get_mut(&mut self, id: u32) -> &mut Slot {
        &mut self.slots[id as usize]
    }

    /// The id of the body that a shape belongs to, which may be its own.
    #[inline]
    pub fn body(&self, id: u32) -> u32 {
        self.bodies.get(&id).copied().unwrap_or(id)
    }

    /// The entity of a shape's body, and that of the shape itself.
    pub fn body_and_shape(&self, id: u32) -> [Entity; 2] {
        [self.body(id), id].map(|id| self.entity(id))
    }

    /// Prepares for this many scattered calls of [`Self::entity`]. If they would fetch most of its
    /// cache lines one by one, reading all in order first is quicker.
    pub fn warm(&self, calls: usize) {
        const PER_LINE: usize = 64 / size_of::<Entity>();
        if calls > self.entities.len() / PER_LINE {
            let lines = self.entities.iter().step_by(PER_LINE);
            std::hint::black_box(lines.fold(0, |all, entity| all ^ entity.to_bits()));
        }
    }

    /// One more than the highest id.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn id_or_new(&mut self, entity: Entity) -> u32 {
        if let Some(id) = self.id(entity) {
            return id;
        }
        let id = self.free.pop().map_or(self.slots.len() as u32, |Reverse(id)| id);
        let slot = Slot { absence: Some(EndCause::ShapeRemoved), queued: false };
        if id as usize == self.slots.len() {
            if self.slots.len() == self.slots.capacity() {
                // Doubling would leave up to half of them unused.
                let more = self.slots.len() / 16 + 64;
                self.entities.reserve_exact(more);
                self.slots.reserve_exact(more);
            }
            self.entities.push(entity);
            self.slots.push(slot);
        } else {
            (self.entities[id as usize], self.slots[id as usize]) = (entity, slot);
        }
        let index = entity.index_u32() as usize;
        if index >= self.ids.len() {
            self.ids.resize(index + 1, u32::MAX);
        }
        self.ids[index] = id | STALE;
        id
    }

    pub fn queue(&mut self, id: u32) {
        if !std::mem::replace(&mut self.get_mut(id).queued, true) {
            self.queued.push(id);
            self.set_stale(id, true);
        }
    }

    pub fn queue_all(&mut self) {
        for id in 0..self.slots.len() as u32 {
            if self.entity(id) != Entity::PLACEHOLDER {
                self.queue(id);
            }
        }
    }

    pub fn next_queued(&mut self) -> Option<u32> {
        let id = self.queued.pop()?;
        self.get_mut(id).queued = false;
        Some(id)
    }

    pub fn set_body(&mut self, id: u32, body: u32) {
        let former = if body == id {
            self.bodies.remove(&id)
        } else {
            *self.part_counts.entry(body).or_default() += 1;
            self.bodies.insert(id, body)
        };
        if let Some(former) = former {
            let entry = self.part_counts.entry(former);
            entry.and_replace_entry_with(|_, count| (count > 1).then(|| count - 1));
            self.leaving.push(former);
        }
    }

    /// Notes that the entity has no shape to track any more.
    pub fn retire(&mut self, id: u32, cause: EndCause) {
        self.get_mut(id).absence = Some(cause);
        self.set_body(id, id);
        self.leaving.push(id);
    }

    /// Frees the ids that fell out of use in this step, once its ends are known.
    pub fn release(&mut self) {
        // Spawning a level queues every shape, and few steps after it do.
        self.queued.shrink_to(QUEUE_KEPT);
        while let Some(id) = self.leaving.pop() {
            let Slot { absence, queued } = *self.get(id);
            let has_shape = matches!(absence, None | Some(EndCause::Invalid));
            let is_needed = has_shape || queued || self.part_counts.contains_key(&id);
            if !is_needed && self.entity(id) != Entity::PLACEHOLDER {
                self.entities[id as usize] = Entity::PLACEHOLDER;
                self.free.push(Reverse(id));
            }
        }
        if self.free.len() > self.slots.len() / 2 + 1024
            && self.entities.last() == Some(&Entity::PLACEHOLDER)
        {
            self.shrink();
        }
    }

    fn shrink(&mut self) {
        let len = self
            .entities
            .iter()
            .rposition(|&entity| entity != Entity::PLACEHOLDER)
            .map_or(0, |last| last + 1);
        self.entities.truncate(len);
        self.slots.truncate(len);
        self.free.retain(|&Reverse(id)| (id as usize) < len);
        let indices = self
            .entities
            .iter()
            .filter(|&&entity| entity != Entity::PLACEHOLDER)
            .map(|entity| entity.index_u32());
        self.ids.truncate(indices.max().map_or(0, |last| last as usize + 1));

        self.entities.shrink_to_fit();
        self.slots.shrink_to_fit();
        self.free.shrink_to_fit();
        self.bodies.shrink_to_fit();
        self.part_counts.shrink_to_fit();
        for list in [&mut self.ids, &mut self.queued, &mut self.leaving] {
            list.shrink_to_fit();
        }
    }
}
