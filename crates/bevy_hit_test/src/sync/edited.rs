//! Finds the entities whose geometry, layers or order have been written to.

use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;

use crate::scan::ChangedRows;
use crate::shapes::{Compilable, HasShape, Reshaped, change_ticks};
use crate::{HitBody, HitLayers, HitOrder};

type Columns = (Compilable, Option<Ref<'static, HitLayers>>, Option<Ref<'static, HitOrder>>);
type MayBeEdited = Or<(HasShape, With<HitLayers>, With<HitOrder>)>;
type IsEdited = Or<(Reshaped, Changed<HitLayers>, Changed<HitOrder>)>;

#[derive(SystemParam)]
pub(crate) struct Edited<'w, 's> {
    tables: Query<'w, 's, (Entity, Has<HitBody>, Columns), MayBeEdited>,
    one_by_one: Query<'w, 's, (Entity, Has<HitBody>), IsEdited>,
    ticks: SystemChangeTick,
}

impl Edited<'_, '_> {
    /// Visits each, with whether it is a body.
    pub fn for_each(&self, mut visit: impl FnMut(Entity, bool)) {
        // An app may disable entities with a sparse component, and then has no whole tables.
        let Ok(tables) = self.tables.contiguous_iter() else {
            return self.one_by_one.iter().for_each(|(entity, is_body)| visit(entity, is_body));
        };
        let mut columns = Vec::new();
        for (entities, is_body, (shapes, layers, orders)) in tables {
            columns.clear();
            columns.extend(change_ticks(shapes));
            columns.extend(layers.map(|it| it.changed_ticks_slice()));
            columns.extend(orders.map(|it| it.changed_ticks_slice()));
            if !columns.is_empty() {
                ChangedRows::new(&columns, &self.ticks)
                    .for_each(|row| visit(entities[row], is_body));
            }
        }
    }
}
