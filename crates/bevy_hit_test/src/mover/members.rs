//! Which shapes a mover is made of.

use std::ops::Range;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::HitBody;
use crate::hierarchy::Tree;
use crate::shapes::HasShape;
use crate::state::HitWorld;

/// Where a mover's ids are in a list that all share.
#[derive(Clone)]
pub(super) struct Members {
    /// Of all shapes on and beneath it that take part, and of those that walls stop.
    pub all: Range<usize>,
    pub solid: Range<usize>,
}

#[derive(SystemParam)]
pub(super) struct Membership<'w, 's> {
    tree: Tree<'w, 's>,
    with_solid_part: Query<'w, 's, (), Or<(HasShape, With<HitBody>)>>,
    #[cfg(feature = "sprite")]
    fits: Query<'w, 's, &'static crate::SpriteFit>,
    #[cfg(feature = "sprite")]
    frames: Query<'w, 's, &'static crate::HitFrames>,
}

impl Membership<'_, '_> {
    pub fn list(&self, mover: Entity, hits: &HitWorld, ids: &mut Vec<u32>) -> Members {
        let (first, own) = (ids.len(), hits.registry.ids.id(mover));
        let id_of = |member| hits.registry.ids.id(member).filter(|&id| hits.world.contains(id));
        if self.tree.children(mover).is_none() {
            ids.extend(own.filter(|&id| hits.world.contains(id)));
            return Members { all: first..ids.len(), solid: first..ids.len() };
        }
        self.tree.descend(mover, |member| ids.extend(id_of(member)));
        let all = &mut ids[first..];
        if hits.world.may_have_orders() {
            all.sort_by_key(|&id| hits.world.rank(id));
        }
        let is_all_solid = !self.with_solid_part.contains(mover) && !self.is_unfitted(mover);
        let is_solid = |&id: &u32| {
            is_all_solid || own.is_some_and(|own| own == id || own == hits.world.body(id))
        };
        all.sort_by_key(|id| !is_solid(id));
        Members { solid: first..first + all.partition_point(is_solid), all: first..ids.len() }
    }

    /// For a mover with no solid part: whether a sprite has yet to give it one.
    pub fn awaits_shape(&self, mover: Entity) -> bool {
        let mut any = false;
        self.tree.descend(mover, |member| any |= self.is_unfitted(member));
        any
    }

    #[cfg(feature = "sprite")]
    fn is_unfitted(&self, entity: Entity) -> bool {
        self.fits.get(entity).is_ok_and(|fit| !fit.is_ready())
            || self.frames.get(entity).is_ok_and(|frames| frames.indices().len() == 0)
    }

    #[cfg(not(feature = "sprite"))]
    fn is_unfitted(&self, _: Entity) -> bool {
        false
    }
}
