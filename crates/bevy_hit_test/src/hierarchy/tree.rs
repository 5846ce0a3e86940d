//! Walks the hierarchy in linear time, through disabled entities, and around no loop twice.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use smallvec::SmallVec;

use super::Unfiltered;

#[derive(SystemParam)]
pub(crate) struct Tree<'w, 's> {
    parents: Unfiltered<'w, 's, Query<'static, 'static, &'static ChildOf>>,
    children: Unfiltered<'w, 's, Query<'static, 'static, &'static Children>>,
}

/// What has been worked out for ancestors. An entry is `None` while it is being worked out.
pub(crate) type Memo<T> = EntityHashMap<Option<T>>;

impl Tree<'_, '_> {
    #[inline]
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    #[inline]
    pub fn children(&self, entity: Entity) -> Option<&Children> {
        self.children.get(entity).ok()
    }

    /// An entity and its ancestors, the nearest first. In a loop, some come more than once.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        // Brent's test: a mark that is moved ever more seldom is met again only in a loop.
        let (mut mark, mut count) = (entity, 0_usize);
        std::iter::successors(Some(entity), move |&child| {
            count += 1;
            if count.is_power_of_two() {
                mark = child;
            }
            self.parent(child).filter(|&parent| parent != mark)
        })
    }

    /// Visits an entity and all beneath it, parents first. Each visit gets what that of its parent
    /// has returned, and ends its branch with `None`.
    #[inline(always)]
    pub fn walk<T: Copy>(
        &self,
        root: Entity,
        above: T,
        mut visit: impl FnMut(Entity, T) -> Option<T>,
    ) {
        // Few families branch twice, and the others take no allocation.
        let mut waiting = Vec::new();
        let (mut entity, mut siblings, mut above) = (root, &[][..], above);
        loop {
            if let Some(own) = visit(entity, above)
                && let Some(children) = self.children(entity)
            {
                if !siblings.is_empty() {
                    waiting.push((siblings, above));
                }
                (siblings, above) = (children, own);
            }
            // Each has one parent, so a loop beneath the root leads through the root.
            entity = loop {
                match siblings.split_off_last() {
                    Some(&next) if next != root => break next,
                    Some(_) => {}
                    None => match waiting.pop() {
                        Some(next) => (siblings, above) = next,
                        None => return,
                    },
                }
            };
        }
    }

    /// Visits an entity and all beneath it, parents first.
    #[inline(always)]
    pub fn descend(&self, root: Entity, mut visit: impl FnMut(Entity)) {
        self.walk(root, (), |entity, ()| {
            visit(entity);
            Some(())
        });
    }

    /// The value that an entity gets when each, from the root down, makes its own from its parent's.
    /// With one `memo`, any number of calls look at each ancestor once.
    pub fn inherit<T: Copy>(
        &self,
        entity: Entity,
        memo: &mut Memo<T>,
        mut beneath: impl FnMut(Option<T>, Entity) -> T,
    ) -> T {
        let (mut unknown, mut above) = (SmallVec::<[Entity; 8]>::new(), None);
        self.climb(entity, &mut unknown, |ancestor| {
            let mut is_new = false;
            above = *memo.entry(ancestor).or_insert_with(|| {
                is_new = true;
                None
            });
            is_new
        });
        while let Some(ancestor) = unknown.pop() {
            above = Some(beneath(above, ancestor));
            memo.insert(ancestor, above);
        }
        beneath(above, entity)
    }

    /// Lists an entity's ancestors, the nearest first, for as long as they are new. To end a loop,
    /// `is_new` must say so of each only once.
    #[inline]
    pub(super) fn climb(
        &self,
        mut entity: Entity,
        ancestors: &mut impl Extend<Entity>,
        mut is_new: impl FnMut(Entity) -> bool,
    ) {
        while let Some(parent) = self.parent(entity).filter(|&parent| is_new(parent)) {
            ancestors.extend([parent]);
            entity = parent;
        }
    }
}
