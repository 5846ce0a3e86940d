//! Reads everything about one entity afresh, whatever has happened to it.

use bevy::ecs::entity::Entities;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hit_test_2d::Invalid;
use hit_test_2d::detector::Description;

use super::HitWorld;
use crate::EndCause;
use crate::hierarchy::{Heredity, Inherited, Memo, Pose};
use crate::shapes::{AnyShape, Compiled, Reshaped};

#[derive(SystemParam)]
pub(super) struct Describer<'w, 's> {
    shapes: Query<'w, 's, AnyShape>,
    reshaped: Query<'w, 's, (), Reshaped>,
    heredity: Heredity<'w, 's>,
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

impl Describer<'_, '_> {
    /// With a `start`, its way begins there and not where the last step saw it.
    pub fn describe(
        &self,
        hits: &mut HitWorld,
        id: u32,
        pose: Option<Pose>,
        start: Option<GlobalTransform>,
        memo: &mut Memo<Inherited>,
    ) {
        let entity = hits.roster.ids.entity(id);
        hits.only_moves = false;
        let (former_absence, former_body) = (hits.roster.absence(id), hits.detector.body(id));
        let absence = match self.insert(hits, id, pose, start, memo) {
            Ok(()) => None,
            Err(Absence::Gone(cause)) => Some(cause),
            Err(Absence::Invalid(fault)) => {
                if former_absence != Some(EndCause::Invalid) {
                    let label = label(entity, self.names.get(entity).ok().and_then(|it| it.name));
                    warn!("{label} is left out of hit testing until it is valid: {fault}.");
                }
                Some(EndCause::Invalid)
            }
        };
        if absence.is_some() {
            hits.roster.may_release(hits.detector.body(id));
            hits.detector.remove(id);
        }
        if former_body != hits.detector.body(id) {
            hits.roster.may_release(former_body);
        }
        hits.roster.set_absence(id, absence);
    }

    fn insert(
        &self,
        hits: &mut HitWorld,
        id: u32,
        pose: Option<Pose>,
        start: Option<GlobalTransform>,
        memo: &mut Memo<Inherited>,
    ) -> Result<(), Absence> {
        let entity = hits.roster.ids.entity(id);
        if !self.entities.contains_spawned(entity) {
            return Err(Absence::Gone(EndCause::Despawned));
        }
        let inherited = self.heredity.of(entity, memo);
        if !inherited.is_enabled {
            return Err(Absence::Gone(EndCause::Disabled));
        }
        let (pose, shape) =
            pose.zip(self.shapes.get(entity).ok()).ok_or(Absence::Gone(EndCause::ShapeRemoved))?;

        let mut description = Description::default();
        let (rect, known) = (shape.0, hits.detector.geometry(id));
        description.geometry =
            if known.is_empty() || hits.shapes_may_be_lost || self.reshaped.contains(entity) {
                Compiled::new(&shape, None).map_err(Absence::Invalid)?.geometry
            } else {
                known.clone()
            };
        description.layers = inherited.layers.plain();
        description.body = Some(hits.roster.id_or_new(inherited.body));
        description.swept = inherited.is_swept;

        let (detector, placement) = (&mut hits.detector, pose.placement(rect));
        let Some(start) = start else {
            return detector.insert(id, description, &placement).map_err(Absence::Invalid);
        };
        // From an invalid start, the way begins where it ends.
        _ = detector.insert(id, description, &pose.at(start).placement(rect));
        detector.teleport(id);
        detector.place(id, &placement).map_err(Absence::Invalid)
    }
}
