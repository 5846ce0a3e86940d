use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::HitGroup;
use crate::hierarchy::{Tree, Unfiltered};

/// Gets from a shape to its [`HitGroup`].
#[derive(SystemParam)]
pub struct HitGroups<'w, 's> {
    tree: Tree<'w, 's>,
    groups: Unfiltered<'w, 's, Query<'static, 'static, (), With<HitGroup>>>,
}

impl HitGroups<'_, '_> {
    /// The nearest group that an entity is or lies beneath.
    pub fn of(&self, entity: Entity) -> Option<Entity> {
        self.all(entity).next()
    }

    /// Every such group, the nearest first.
    pub fn all(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.tree.lineage(entity).filter(|&it| self.groups.contains(it))
    }
}
