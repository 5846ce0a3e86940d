//! Gives each shape and body a small id for the collision world.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy::prelude::*;

/// An entity's id, and whether a move is all that can have happened to it, in one read.
#[derive(Clone, Copy)]
struct Entry(u32);

impl Entry {
    const NONE: Self = Self(u32::MAX);
    const STALE: u32 = 1 << 31;

    fn id(self) -> u32 {
        self.0 & !Self::STALE
    }

    #[inline(always)]
    fn id_if_current(self) -> Option<u32> {
        (self.0 & Self::STALE == 0).then_some(self.0)
    }
}

/// Doubling would leave up to half of a list unused.
pub(crate) fn lengthen<T: Clone>(list: &mut Vec<T>, len: usize, value: T) {
    if len > list.capacity() {
        list.reserve_exact(len + len / 32 + 64 - list.len());
    }
    list.resize(len, value);
}

#[derive(Default)]
pub(crate) struct Ids {
    /// By the entity's index, which spares a hash for every shape that moves.
    entries: Vec<Entry>,
    entities: Vec<Option<Entity>>,
    /// The lowest is reused first, so that the arrays can shrink after a spike.
    free: BinaryHeap<Reverse<u32>>,
}

impl Ids {
    #[inline]
    pub fn id(&self, entity: Entity) -> Option<u32> {
        let id = self.entries.get(entity.index_u32() as usize)?.id();
        (self.entities.get(id as usize) == Some(&Some(entity))).then_some(id)
    }

    /// Gives an entity's id if a move is all that can have happened. This is the only read for most
    /// shapes.
    #[inline(always)]
    pub fn current_lookup(&self) -> impl Fn(Entity) -> Option<u32> + Copy {
        let entries = self.entries.as_slice();
        // An entity whose index has been reused was despawned, which made it stale.
        move |entity| entries.get(entity.index_u32() as usize)?.id_if_current()
    }

    pub(crate) fn set_stale(&mut self, id: u32, is_stale: bool) {
        let index = self.entity(id).index_u32() as usize;
        if let Some(entry) = self.entries.get_mut(index).filter(|entry| entry.id() == id) {
            *entry = Entry(if is_stale { id | Entry::STALE } else { id });
        }
    }

    /// The id must be in use.
    #[inline]
    pub fn entity(&self, id: u32) -> Entity {
        self.entities[id as usize].unwrap_or(Entity::PLACEHOLDER)
    }

    pub(crate) fn get(&self, id: u32) -> Option<Entity> {
        *self.entities.get(id as usize)?
    }

    pub(crate) fn in_use(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.entities).filter_map(|(id, entity)| entity.map(|_| id))
    }

    /// Prepares for this many scattered calls of [`Self::entity`]. If they would fetch most of its
    /// cache lines one by one, reading all in order first is quicker.
    pub fn warm(&self, calls: usize) {
        const PER_LINE: usize = 64 / size_of::<Entity>();
        if calls > self.entities.len() / PER_LINE {
            let lines = self.entities.iter().step_by(PER_LINE);
            std::hint::black_box(
                lines.fold(0, |all, entity| all ^ entity.map_or(0, Entity::to_bits)),
            );
        }
    }

    /// One more than the highest id.
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    /// Gives an entity the lowest unused id, which is stale.
    pub(crate) fn add(&mut self, entity: Entity) -> u32 {
        let id = self.free.pop().map_or(self.len() as u32, |Reverse(id)| id);
        if id as usize == self.len() {
            lengthen(&mut self.entities, id as usize + 1, None);
        }
        self.entities[id as usize] = Some(entity);
        *self.entry(entity) = Entry(id | Entry::STALE);
        id
    }

    fn entry(&mut self, entity: Entity) -> &mut Entry {
        let index = entity.index_u32() as usize;
        if index >= self.entries.len() {
            lengthen(&mut self.entries, index + 1, Entry::NONE);
        }
        &mut self.entries[index]
    }

    /// Gives each of some ids to an entity or to none. They are stale.
    pub(crate) fn reassign(
        &mut self,
        owners: &[(u32, Option<Entity>)],
        is_alive: impl Fn(Entity) -> bool,
    ) {
        for &(id, _) in owners {
            self.free.extend((self.len() as u32..=id).map(Reverse));
            self.entities.resize(self.len().max(id as usize + 1), None);
            if let Some(former) = self.get(id).filter(|&it| self.id(it) == Some(id)) {
                *self.entry(former) = Entry::NONE;
            }
            self.free(id);
        }
        for &(id, owner) in owners {
            self.entities[id as usize] = owner;
            // The index of one that is gone may be another's by now.
            if let Some(owner) = owner.filter(|&it| is_alive(it) || !self.holds_index_of(it)) {
                *self.entry(owner) = Entry(id | Entry::STALE);
            }
        }
        self.free.retain(|&Reverse(id)| self.entities[id as usize].is_none());
    }

    fn holds_index_of(&self, entity: Entity) -> bool {
        let holder = self.entries.get(entity.index_u32() as usize).and_then(|it| self.get(it.id()));
        holder.is_some_and(|holder| holder != entity && holder.index() == entity.index())
    }

    pub(crate) fn free(&mut self, id: u32) {
        if self.entities[id as usize].take().is_some() {
            self.free.push(Reverse(id));
        }
    }

    /// Gives back the memory of a spike, and returns whether it did.
    pub(crate) fn shrink(&mut self) -> bool {
        if self.free.len() <= self.len() / 2 + 1024 || self.entities.last() != Some(&None) {
            return false;
        }
        let len = self.entities.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.entities.truncate(len);
        self.free.retain(|&Reverse(id)| (id as usize) < len);
        let indices = self.entities.iter().flatten().map(|entity| entity.index_u32());
        self.entries.truncate(indices.max().map_or(0, |last| last as usize + 1));
        self.entities.shrink_to_fit();
        self.free.shrink_to_fit();
        self.entries.shrink_to_fit();
        true
    }
}
