//! Queries that also see disabled entities.
//!
//! `Allow` lifts one disabling component that is known by type, and Bevy has no filter that lifts
//! them all. But a query takes its default filters from a resource when it is made, and a system's
//! parameters are made in order. So the filters are set aside while these are.

use std::ops::{Deref, DerefMut};

use bevy::ecs::entity_disabling::DefaultQueryFilters;
use bevy::ecs::system::{StaticSystemParam, SystemParam, SystemParamItem};
use bevy::prelude::*;

/// The parameter `P`, with queries that no disabling component hides anything from.
///
/// `P` must not hold another `Unfiltered`.
#[derive(SystemParam)]
pub(crate) struct Unfiltered<'w, 's, P: SystemParam + 'static> {
    _set_aside: Local<'s, SwapFilters>,
    param: StaticSystemParam<'w, 's, P>,
    _put_back: Local<'s, SwapFilters>,
}

impl<'w, 's, P: SystemParam> Deref for Unfiltered<'w, 's, P> {
    type Target = SystemParamItem<'w, 's, P>;

    fn deref(&self) -> &Self::Target {
        &self.param
    }
}

impl<P: SystemParam> DerefMut for Unfiltered<'_, '_, P> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.param
    }
}

/// Every entity with a component, for those who have no query.
pub(crate) fn all_with<C: Component>(world: &World) -> impl Iterator<Item = (Entity, &C)> {
    let id = world.component_id::<C>();
    let archetypes =
        world.archetypes().iter().filter(move |it| id.is_some_and(|id| it.contains(id)));
    let entities = archetypes.flat_map(|archetype| archetype.entities()).map(|it| it.id());
    entities.filter_map(|entity| Some((entity, world.get(entity)?)))
}

#[derive(Resource)]
pub(crate) struct SpareFilters(DefaultQueryFilters);

impl Default for SpareFilters {
    fn default() -> Self {
        Self(DefaultQueryFilters::empty())
    }
}

struct SwapFilters;

impl FromWorld for SwapFilters {
    fn from_world(world: &mut World) -> Self {
        world.init_resource::<SpareFilters>();
        world.resource_scope(|world, mut spare: Mut<SpareFilters>| {
            if let Some(mut filters) = world.get_resource_mut::<DefaultQueryFilters>() {
                std::mem::swap(filters.bypass_change_detection(), &mut spare.0);
            }
        });
        Self
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::entity_disabling::Disabled;
    use bevy::ecs::system::RunSystemOnce;

    use super::*;

    #[derive(Component)]
    struct Parked;

    #[test]
    fn it_sees_through_every_disabling_component_and_its_neighbours_do_not() {
        type Names<'w, 's> = Query<'w, 's, &'static Name>;
        let mut world = World::new();
        world.register_disabling_component::<Parked>();
        world.spawn((Name::default(), Disabled));
        world.spawn((Name::default(), Parked));
        let count = |before: Names, all: Unfiltered<Names<'static, 'static>>, after: Names| {
            assert_eq!([before.count(), all.count(), after.count()], [0, 2, 0]);
        };
        world.run_system_once(count).unwrap();
    }
}
