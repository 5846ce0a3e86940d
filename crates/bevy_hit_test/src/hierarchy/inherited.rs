//! What an entity takes from its ancestors, apart from its pose.

use bevy::ecs::component::ComponentId;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Memo, Tree, Unfiltered};
use crate::{HitBody, HitLayers, Swept};

/// How an entity's shape takes part.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    /// The nearest [`HitBody`], or else the entity itself.
    pub body: Entity,
    pub layers: HitLayers,
    pub is_swept: bool,
    pub is_enabled: bool,
    /// What the nearest [`HitBody`] hands down to its parts.
    from_body: Option<Bequest>,
}

#[derive(Clone, Copy)]
struct Bequest {
    body: Entity,
    layers: HitLayers,
    is_swept: bool,
    is_enabled: bool,
}

#[derive(QueryData)]
struct Own {
    is_body: Has<HitBody>,
    layers: Option<&'static HitLayers>,
    is_swept: Has<Swept>,
}

#[derive(SystemParam)]
pub(crate) struct Heredity<'w, 's> {
    pub tree: Tree<'w, 's>,
    own: Unfiltered<'w, 's, Query<'static, 'static, Own>>,
    /// Bevy's default filters know every disabling component.
    enabled: Query<'w, 's, ()>,
}

impl Heredity<'_, '_> {
    /// The components that are read here. Whoever gains or loses one is looked at again, with all
    /// beneath it.
    pub fn components(world: &mut World) -> [ComponentId; 3] {
        [
            world.register_component::<HitBody>(),
            world.register_component::<HitLayers>(),
            world.register_component::<Swept>(),
        ]
    }

    pub fn of(&self, entity: Entity, memo: &mut Memo<Inherited>) -> Inherited {
        self.supposing_enabled(entity, memo, |_| false)
    }

    /// As it would be if some entities were not disabled.
    pub fn supposing_enabled(
        &self,
        entity: Entity,
        memo: &mut Memo<Inherited>,
        is_excused: impl Fn(Entity) -> bool,
    ) -> Inherited {
        self.tree.inherit(entity, memo, |parent, entity| {
            self.beneath(parent, entity, self.enabled.contains(entity) || is_excused(entity))
        })
    }

    fn beneath(&self, parent: Option<Inherited>, entity: Entity, is_enabled: bool) -> Inherited {
        let nothing = OwnItem { is_body: false, layers: None, is_swept: false };
        let own = self.own.get(entity).unwrap_or(nothing);
        let above = parent.and_then(|parent| parent.from_body).filter(|_| !own.is_body);
        let body = above.map_or(entity, |above| above.body);
        let layers = own.layers.copied().or(above.map(|above| above.layers)).unwrap_or_default();
        let is_swept = own.is_swept || above.is_some_and(|above| above.is_swept);
        let is_enabled = is_enabled && above.is_none_or(|above| above.is_enabled);
        let as_body = own.is_body.then_some(Bequest { body, layers, is_swept, is_enabled });
        Inherited { body, layers, is_swept, is_enabled, from_body: as_body.or(above) }
    }
}
