//! Moving an entity after Bevy has propagated the transforms.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::hierarchy::{Tree, Visited};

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
        let (mut waiting, mut visited) = (Vec::new(), Visited::default());
        let mut next = Some((root, above));
        while let Some((entity, above)) = next {
            if let Ok((local, mut stored)) = self.nodes.get_mut(entity) {
                let global =
                    above.map_or_else(|| (*local).into(), |above| above.mul_transform(*local));
                if writes {
                    stored.set_if_neq(global);
                }
                visit(entity, *local, global);
                let children = self.tree.children(entity).filter(|_| visited.insert(entity));
                waiting.extend(children.into_iter().flatten().map(|&child| (child, Some(global))));
            }
            next = waiting.pop();
        }
    }
}
