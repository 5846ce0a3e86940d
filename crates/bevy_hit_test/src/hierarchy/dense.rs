//! A map from entities that takes no hash, and keeps its values side by side.

use bevy::prelude::*;

const VACANT: u32 = u32::MAX;

/// Of entities with the same index, it holds only the last that was inserted.
#[derive(Default)]
pub(super) struct DenseMap<T> {
    /// By the entity's index.
    rows: Vec<u32>,
    entries: Vec<(Entity, T)>,
}

impl<T: Default> DenseMap<T> {
    /// It stays the same until an entity is removed.
    #[inline(always)]
    pub fn row_of(&self, entity: Entity) -> Option<usize> {
        let row = self.row(entity);
        (self.entries.get(row)?.0 == entity).then_some(row)
    }

    #[inline(always)]
    pub fn at(&self, row: usize) -> &T {
        &self.entries[row].1
    }

    #[inline(always)]
    pub fn at_mut(&mut self, row: usize) -> &mut T {
        &mut self.entries[row].1
    }

    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        Some(self.at(self.row_of(entity)?))
    }

    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        Some(self.at_mut(self.row_of(entity)?))
    }

    #[inline(always)]
    pub fn get_or_default(&mut self, entity: Entity) -> &mut T {
        let row = self.row_of(entity).unwrap_or_else(|| self.insert(entity));
        self.at_mut(row)
    }

    pub fn remove(&mut self, entity: Entity) -> Option<T> {
        self.get(entity)?;
        let row = std::mem::replace(&mut self.rows[entity.index_u32() as usize], VACANT);
        let (_, value) = self.entries.swap_remove(row as usize);
        if let Some((moved, _)) = self.entries.get(row as usize) {
            self.rows[moved.index_u32() as usize] = row;
        }
        Some(value)
    }

    pub fn keys(&self) -> impl Iterator<Item = Entity> {
        self.entries.iter().map(|&(entity, _)| entity)
    }

    /// Gives back the memory of a spike.
    pub fn trim(&mut self) {
        if self.entries.capacity() > 8 * self.entries.len() + 1024 {
            self.rows
                .truncate(self.keys().map(|it| it.index_u32() as usize + 1).max().unwrap_or(0));
            self.rows.shrink_to_fit();
            self.entries.shrink_to_fit();
        }
    }

    #[inline(always)]
    fn row(&self, entity: Entity) -> usize {
        self.rows.get(entity.index_u32() as usize).copied().unwrap_or(VACANT) as usize
    }

    #[cold]
    fn insert(&mut self, entity: Entity) -> usize {
        let (index, row) = (entity.index_u32() as usize, self.row(entity));
        if let Some(entry) = self.entries.get_mut(row) {
            *entry = (entity, T::default());
        } else {
            self.rows.resize(self.rows.len().max(index + 1), VACANT);
            self.rows[index] = self.entries.len() as u32;
            self.entries.push((entity, T::default()));
        }
        self.row(entity)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use bevy::ecs::entity::{EntityGeneration, EntityIndex};

    use super::*;

    #[test]
    fn it_agrees_with_a_plain_map() {
        let (mut dense, mut plain) = (DenseMap::<u32>::default(), BTreeMap::new());
        let mut rng = fastrand::Rng::with_seed(1);
        for value in 0..2000 {
            let entity = Entity::from_index_and_generation(
                EntityIndex::from_raw_u32(rng.u32(..40)).unwrap(),
                EntityGeneration::FIRST.after_versions(rng.u32(..2)),
            );
            assert_eq!(dense.get(entity), plain.get(&entity));
            if rng.bool() {
                assert_eq!(dense.remove(entity), plain.remove(&entity));
            } else {
                *dense.get_or_default(entity) = value;
                plain.retain(|other: &Entity, _| other.index() != entity.index());
                plain.insert(entity, value);
            }
            assert_eq!(dense.keys().count(), plain.len());
        }
    }
}
