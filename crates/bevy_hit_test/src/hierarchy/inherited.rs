//! What an entity takes from its ancestors, apart from its pose.

use bevy::ecs::component::ComponentId;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hit_test_2d::world::Order;

use super::{Memo, Tree, Unfiltered};
use crate::{HitBody, HitDisabled, HitGroup, HitLayers, HitOrder, HitSpace, Swept};

/// How an entity's shape takes part.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    /// The nearest [`HitBody`], or else the entity itself.
    pub body: Entity,
    /// The outermost [`HitGroup`], which holds all that any inner one does.
    pub group: Option<Entity>,
    pub nearest_group: Option<Entity>,
    pub space: HitSpace,
    pub layers: HitLayers,
    pub is_swept: bool,
    /// Neither it nor its body has one of Bevy's disabling components.
    pub is_enabled: bool,
    /// It or an ancestor has [`HitDisabled`].
    pub is_switched_off: bool,
    /// Its own key, and that of its body.
    pub order: Option<Order>,
    pub body_order: Option<Order>,
    /// What the nearest [`HitBody`] hands down to its parts.
    from_body: Option<Bequest>,
}

impl Inherited {
    pub fn takes_part(&self) -> bool {
        self.is_enabled && !self.is_switched_off
    }
}

#[derive(Clone, Copy)]
struct Bequest {
    body: Entity,
    order: Option<Order>,
    layers: HitLayers,
    is_swept: bool,
    is_enabled: bool,
}

#[derive(QueryData)]
#[query_data(derive(Default))]
struct Own {
    is_body: Has<HitBody>,
    is_group: Has<HitGroup>,
    is_switched_off: Has<HitDisabled>,
    space: Option<&'static HitSpace>,
    order: Option<&'static HitOrder>,
    layers: Option<&'static HitLayers>,
    is_swept: Has<Swept>,
}

#[derive(SystemParam)]
pub(crate) struct Inheritance<'w, 's> {
    pub tree: Tree<'w, 's>,
    own: Unfiltered<'w, 's, Query<'static, 'static, Own>>,
    roots: Query<'w, 's, (Option<&'static HitSpace>, Has<HitDisabled>), Without<ChildOf>>,
    /// Bevy's default filters know every disabling component.
    enabled: Query<'w, 's, ()>,
}

impl Inheritance<'_, '_> {
    /// The components that are read here. Whoever gains or loses one is looked at again, with all
    /// beneath it.
    pub fn components(world: &mut World) -> [ComponentId; 7] {
        [
            world.register_component::<HitBody>(),
            world.register_component::<HitGroup>(),
            world.register_component::<HitDisabled>(),
            world.register_component::<HitSpace>(),
            world.register_component::<HitOrder>(),
            world.register_component::<HitLayers>(),
            world.register_component::<Swept>(),
        ]
    }

    pub fn of(&self, entity: Entity, memo: &mut Memo<Inherited>) -> Inherited {
        self.supposing_enabled(entity, memo, |_| false)
    }

    /// Its space, unless it is switched off. For a root, that is quicker to tell than the rest.
    pub fn space_if_on(&self, entity: Entity, memo: &mut Memo<Inherited>) -> Option<HitSpace> {
        if let Ok((space, is_switched_off)) = self.roots.get(entity) {
            return (!is_switched_off).then(|| space.copied().unwrap_or_default());
        }
        let inherited = self.of(entity, memo);
        (!inherited.is_switched_off).then_some(inherited.space)
    }

    /// As it would be if some entities were not disabled.
    pub fn supposing_enabled(
        &self,
        entity: Entity,
        memo: &mut Memo<Inherited>,
        is_excused: impl Fn(Entity) -> bool,
    ) -> Inherited {
        self.tree.inherit(entity, memo, |parent, entity| {
            self.beneath(parent, entity, is_excused(entity))
        })
    }

    fn beneath(&self, parent: Option<Inherited>, entity: Entity, is_excused: bool) -> Inherited {
        let own = self.own.get(entity).unwrap_or_default();
        let space = own.space.copied().or(parent.map(|parent| parent.space)).unwrap_or_default();
        let order = own.order.map(|&HitOrder(key)| Order { key, space: space.0 });

        let above = parent.and_then(|parent| parent.from_body).filter(|_| !own.is_body);
        let (body, body_order) = above.map_or((entity, order), |above| (above.body, above.order));
        let layers = own.layers.copied().or(above.map(|above| above.layers)).unwrap_or_default();
        let is_swept = own.is_swept || above.is_some_and(|above| above.is_swept);
        let is_enabled = (is_excused || self.enabled.contains(entity))
            && above.is_none_or(|above| above.is_enabled);
        let as_body = own.is_body.then_some(Bequest { body, order, layers, is_swept, is_enabled });
        Inherited {
            body,
            group: parent.and_then(|parent| parent.group).or(own.is_group.then_some(entity)),
            nearest_group: own
                .is_group
                .then_some(entity)
                .or(parent.and_then(|it| it.nearest_group)),
            space,
            layers,
            is_swept,
            is_enabled,
            is_switched_off: own.is_switched_off && !is_excused
                || parent.is_some_and(|parent| parent.is_switched_off),
            order,
            body_order,
            from_body: as_body.or(above),
        }
    }
}
