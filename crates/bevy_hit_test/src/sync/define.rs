//! Reads everything about one entity afresh, whatever has happened to it.

use bevy::ecs::entity::Entities;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hit_test_2d::Invalid;
use hit_test_2d::world::ColliderDef;

use crate::EndCause;
use crate::hierarchy::{Inheritance, Inherited, Memo, Pose};
use crate::label::label;
use crate::shapes::{AnyShape, Compiled, Reshaped};
use crate::state::HitWorld;
use crate::state::Presence;

#[derive(SystemParam)]
pub(crate) struct Definer<'w, 's> {
    shapes: Query<'w, 's, AnyShape>,
    reshaped: Query<'w, 's, (), Reshaped>,
    inheritance: Inheritance<'w, 's>,
    names: Query<'w, 's, NameOrEntity>,
    entities: &'w Entities,
}

enum Absence {
    Gone(EndCause),
    Invalid(Invalid),
}

impl Definer<'_, '_> {
    /// With a `start`, its motion begins there and not where the last step saw it.
    pub fn define(
        &self,
        hits: &mut HitWorld,
        id: u32,
        pose: Option<Pose>,
        start: Option<GlobalTransform>,
        memo: &mut Memo<Inherited>,
    ) {
        let entity = hits.registry.ids.entity(id);
        hits.only_moves = false;
        let former_body = hits.world.body(id);
        let inherited = self.is_alive(hits, id).then(|| self.inheritance.of(entity, memo));
        hits.groups.set(id, inherited.and_then(|it| Some([it.nearest_group?, it.group?])));
        let outcome = (inherited.as_ref().ok_or(Absence::Gone(EndCause::Despawned)))
            .and_then(|inherited| self.insert(hits, id, inherited, pose, start));
        let presence = match (outcome, inherited.is_some_and(|it| it.is_switched_off)) {
            (Ok(()), false) => Presence::Present,
            (Ok(()), true) => Presence::SwitchedOff,
            (Err(_), true) => Presence::Gone(EndCause::Disabled),
            (Err(Absence::Gone(cause)), false) => Presence::Gone(cause),
            (Err(Absence::Invalid(fault)), false) => {
                if hits.registry.presence(id) != Presence::Invalid {
                    let label = self.label(entity);
                    warn!("{label} is left out of hit testing until it is valid: {fault}.");
                }
                Presence::Invalid
            }
        };
        match presence {
            Presence::Present => {}
            Presence::SwitchedOff => hits.world.withdraw(id),
            Presence::Invalid | Presence::Gone(_) => {
                hits.registry.may_release(hits.world.body(id));
                hits.world.remove(id);
            }
        }
        if former_body != hits.world.body(id) {
            hits.registry.may_release(former_body);
        }
        hits.registry.set_presence(id, presence);
    }

    pub fn warn_of_equal_keys(&self, hits: &mut HitWorld) {
        let ids = &hits.registry.ids;
        let is_alive = |id| ids.get(id).is_some_and(|it| self.entities.contains_spawned(it));
        if let Some((pair, order)) = hits.keys.first_clash(&hits.world, ids.len(), is_alive) {
            let [first, second] = pair.map(|id| self.label(ids.entity(id)));
            warn!(
                "{first} and {second} both have `HitOrder({})`, so their order depends on the \
                 history of spawning. Give each a key of its own. Further equal keys are not reported.",
                order.key
            );
        }
    }

    /// A restore that was mapped wrongly can leave an entity with a second id.
    fn is_alive(&self, hits: &HitWorld, id: u32) -> bool {
        let entity = hits.registry.ids.entity(id);
        self.entities.contains_spawned(entity) && hits.registry.ids.id(entity) == Some(id)
    }

    fn label(&self, entity: Entity) -> String {
        label(entity, self.names.get(entity).ok().and_then(|it| it.name))
    }

    fn insert(
        &self,
        hits: &mut HitWorld,
        id: u32,
        inherited: &Inherited,
        pose: Option<Pose>,
        start: Option<GlobalTransform>,
    ) -> Result<(), Absence> {
        let entity = hits.registry.ids.entity(id);
        hits.keys.set(&mut hits.world, id, inherited.order);
        if !inherited.is_enabled {
            return Err(Absence::Gone(EndCause::Disabled));
        }
        let (pose, shape) =
            pose.zip(self.shapes.get(entity).ok()).ok_or(Absence::Gone(EndCause::ShapeRemoved))?;

        let mut definition = ColliderDef::default();
        let (rect, known) = (shape.0, hits.world.geometry(id));
        definition.geometry =
            if known.is_empty() || hits.shapes_may_be_lost || self.reshaped.contains(entity) {
                Compiled::new(&shape, None).map_err(Absence::Invalid)?.geometry
            } else {
                known.clone()
            };
        definition.layers = inherited.layers.plain();
        let body = hits.registry.id_or_new(inherited.body);
        hits.keys.set(&mut hits.world, body, inherited.body_order);
        definition.body = Some(body);
        definition.group = inherited.group.map(Entity::index_u32);
        definition.space = inherited.space.0;
        definition.swept = inherited.is_swept;

        let (world, placement) = (&mut hits.world, pose.placement(rect));
        let Some(start) = start else {
            return world.insert(id, definition, &placement).map_err(Absence::Invalid);
        };
        // From an invalid start, the motion begins where it ends.
        _ = world.insert(id, definition, &pose.at(start).placement(rect));
        world.teleport(id);
        world.place(id, &placement).map_err(Absence::Invalid)
    }
}
