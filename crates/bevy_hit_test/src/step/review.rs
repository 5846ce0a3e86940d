//! Reads everything about one entity afresh, whatever has happened to it.

use bevy::ecs::entity::Entities;
use bevy::ecs::system::SystemParam;
use bevy::math::DAffine2;
use bevy::prelude::*;
use hit_test_2d::Invalid;
use hit_test_2d::detector::Description;

use super::HitWorld;
use super::pose::Standing;
use crate::{EndCause, HitLayers, HitPoints, OrientedRect, Swept};

#[derive(SystemParam)]
pub(super) struct Review<'w, 's> {
    /// Matches every entity that is not disabled.
    enabled: Query<
        'w,
        's,
        (
            Option<&'static OrientedRect>,
            Option<&'static HitPoints>,
            Option<&'static HitLayers>,
            Has<Swept>,
        ),
    >,
    names: Query<'w, 's, NameOrEntity>,
    entities: &'w Entities,
}

/// How a warning names an entity.
pub(crate) fn label(entity: Entity, name: Option<&Name>) -> String {
    match name {
        Some(name) => format!("Entity {entity} ({name})"),
        None => format!("Entity {entity}"),
    }
}

enum Absence {
    Gone(EndCause),
    Invalid(Invalid),
}

impl Review<'_, '_> {
    /// With `carry`, the shape is put there and not where it stands.
    pub fn review(
        &self,
        hits: &mut HitWorld,
        id: u32,
        standing: Option<Standing>,
        carry: Option<DAffine2>,
    ) {
        let entity = hits.slots.entity(id);
        hits.only_moves = false;
        let former = hits.slots.get(id).absence;
        match self.insert(hits, id, standing, carry) {
            Ok(()) => hits.slots.set_valid(id, true),
            Err(Absence::Gone(cause)) => {
                hits.detector.remove(id);
                hits.slots.retire(id, cause);
            }
            Err(Absence::Invalid(fault)) => {
                hits.detector.remove(id);
                hits.slots.set_valid(id, false);
                if former != Some(EndCause::Invalid) {
                    let name = self.names.get(entity).ok().and_then(|item| item.name);
                    let label = label(entity, name);
                    warn!("{label} is left out of hit testing until it is valid: {fault}.");
                }
            }
        }
    }

    fn insert(
        &self,
        hits: &mut HitWorld,
        id: u32,
        standing: Option<Standing>,
        carry: Option<DAffine2>,
    ) -> Result<(), Absence> {
        let entity = hits.slots.entity(id);
        if !self.entities.contains_spawned(entity) {
            return Err(Absence::Gone(EndCause::Despawned));
        }
        let components =
            |entity| self.enabled.get(entity).map_err(|_| Absence::Gone(EndCause::Disabled));
        let (rect, points, layers, swept) = components(entity)?;
        let standing = standing
            .filter(|_| rect.is_some() || points.is_some())
            .ok_or(Absence::Gone(EndCause::ShapeRemoved))?;
        let body = standing.body.unwrap_or(entity);
        let (.., body_layers, body_swept) =
            if body == entity { (None, None, None, false) } else { components(body)? };

        let body = hits.slots.id_or_new(body);
        hits.slots.set_body(id, body);

        let mut description = Description::default();
        description.points = points
            .map(HitPoints::point_set)
            .transpose()
            .map_err(Absence::Invalid)?
            .unwrap_or_default();
        description.layers = layers.or(body_layers).copied().unwrap_or_default().plain();
        description.body = Some(body);
        description.swept = swept || body_swept;
        let mut placement = standing.placement(rect);
        if let Some(carry) = carry {
            placement.transform = (carry * placement.transform.as_daffine2()).as_affine2();
        }
        hits.detector.insert(id, description, &placement).map_err(Absence::Invalid)
    }
}
