//! Moving an entity after Bevy has propagated the transforms.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::hierarchy::{Tree, compose};

#[derive(SystemParam)]
pub(super) struct Family<'w, 's> {
    pub tree: Tree<'w, 's>,
    pub nodes: Query<'w, 's, (Mut<'static, Transform>, &'static mut GlobalTransform)>,
}

impl Family<'_, '_> {
    /// Visits an entity and all beneath it, each with its `Transform` and where that now puts it.
    /// `above` is where its parent is. If it `writes`, `GlobalTransform`s are brought up to date.
    pub fn propagate(
        &mut self,
        root: Entity,
        above: Option<GlobalTransform>,
        writes: bool,
        mut visit: impl FnMut(Entity, Transform, GlobalTransform),
    ) {
        self.tree.walk(root, above, |entity, above| {
            let (local, mut stored) = self.nodes.get_mut(entity).ok()?;
            let global = compose(above.as_ref(), *local);
            if writes {
                stored.set_if_neq(global);
            }
            visit(entity, *local, global);
            Some(Some(global))
        });
    }
}
