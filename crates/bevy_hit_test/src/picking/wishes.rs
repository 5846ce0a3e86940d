//! What the app has asked for with `Pickable`.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::HitPickingSettings;

/// The entities whose [`Pickable::should_block_lower`] is off while the backends run, each with the
/// time at which the app last changed that component.
#[derive(Resource, Default)]
pub(super) struct Unblocked(pub EntityHashMap<Tick>);

#[derive(SystemParam)]
pub(super) struct Preferences<'w, 's> {
    settings: Res<'w, HitPickingSettings>,
    unblocked: Res<'w, Unblocked>,
    pickables: Query<'w, 's, &'static Pickable>,
}

impl Preferences<'_, '_> {
    /// Whether a shape may be picked, for its body.
    pub fn allow(&self, shape: Entity, body: Entity) -> bool {
        let wish = |entity| {
            let pickable = self.pickables.get(entity).ok()?;
            Some(*pickable != Pickable::IGNORE || self.unblocked.0.contains_key(&entity))
        };
        wish(shape).or_else(|| wish(body)).unwrap_or(!self.settings.require_pickable)
    }
}
