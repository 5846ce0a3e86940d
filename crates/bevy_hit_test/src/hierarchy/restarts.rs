//! The motions that begin somewhere else than where the last step saw them.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use super::compose;
use crate::components::Restart;

/// Those of one step.
#[derive(Default)]
pub(super) struct Restarts {
    /// Each with where its parent was in the last step, if that is known.
    pub asked: EntityHashMap<(Restart, Option<GlobalTransform>)>,
    /// Where the motions of those, and of all beneath them, begin.
    pub starts: EntityHashMap<GlobalTransform>,
}

impl Restarts {
    #[inline(always)]
    pub fn concern(&self, entity: Entity, parent: Option<Entity>) -> bool {
        !self.asked.is_empty()
            && (self.asked.contains_key(&entity)
                || parent.is_some_and(|it| self.starts.contains_key(&it)))
    }

    /// Notes where its motion begins, and returns that if it has itself moved from there.
    #[cold]
    pub fn begin(
        &mut self,
        entity: Entity,
        local: Transform,
        now: GlobalTransform,
        parent: Option<(Entity, GlobalTransform)>,
    ) -> Option<GlobalTransform> {
        let parents_start = parent.and_then(|(parent, _)| self.starts.get(&parent));
        let parent_now = parent.as_ref().map(|(_, now)| now);
        let (start, has_moved) = match (self.asked.get(&entity), parents_start) {
            (Some((Restart::At(from), parents_last)), _) => {
                let parent = parents_start.or(parents_last.as_ref()).or(parent_now);
                (compose(parent, *from), *from != local)
            }
            (None, Some(start)) if Some(start) != parent_now => (start.mul_transform(local), false),
            _ => (now, false),
        };
        self.starts.insert(entity, start);
        has_moved.then_some(start)
    }
}
