//! Finds the fitted sprites that may have changed, without reading any of the others.

use bevy::ecs::change_detection::{CHECK_TICK_THRESHOLD, ContiguousRef};
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use bevy::sprite::Anchor;

use super::compat::OtherSprite;
use super::{FitSprite, SpriteFit};
use crate::scan::ChangedRows;

type Inputs = (
    Entity,
    Ref<'static, FitSprite>,
    Ref<'static, SpriteFit>,
    Option<Ref<'static, Sprite>>,
    Option<Ref<'static, OtherSprite>>,
    Option<Ref<'static, Anchor>>,
);

#[derive(SystemParam)]
pub(super) struct DirtySprites<'w, 's> {
    tables: Query<'w, 's, Inputs>,
    seen: Local<'s, Vec<SeenTable>>,
    ticks: SystemChangeTick,
}

/// No tick tells of an entity that has been enabled or has lost a component, but its row does.
#[derive(Default)]
struct SeenTable {
    entities: Vec<Entity>,
    has_inputs: [bool; 3],
}

impl DirtySprites<'_, '_> {
    /// `None` if any sprite may have changed. One may come twice.
    pub fn find(&mut self) -> Option<Vec<Entity>> {
        // A sparse disabling component leaves no whole tables.
        let tables = self.tables.contiguous_iter().ok()?;
        let age = self.ticks.this_run().get().wrapping_sub(self.ticks.last_run().get());
        if age >= CHECK_TICK_THRESHOLD {
            self.seen.clear();
        }
        let (mut dirty, mut count) = (Vec::new(), 0);
        for (entities, settings, fits, sprites, others, anchors) in tables {
            let optional = [
                sprites.as_ref().map(ContiguousRef::changed_ticks_slice),
                others.as_ref().map(ContiguousRef::changed_ticks_slice),
                anchors.as_ref().map(ContiguousRef::changed_ticks_slice),
            ];
            let mut columns = vec![settings.changed_ticks_slice(), fits.changed_ticks_slice()];
            columns.extend(optional.into_iter().flatten());
            let changed = ChangedRows::new(columns, &self.ticks);
            dirty.extend(changed.map(|row| entities[row]));

            if count == self.seen.len() {
                self.seen.push(SeenTable::default());
            }
            self.seen[count].update(entities, optional.map(|it| it.is_some()), &mut dirty);
            count += 1;
        }
        self.seen.truncate(count);
        Some(dirty)
    }
}

impl SeenTable {
    fn update(&mut self, entities: &[Entity], has_inputs: [bool; 3], newcomers: &mut Vec<Entity>) {
        if std::mem::replace(&mut self.has_inputs, has_inputs) != has_inputs {
            self.entities.clear();
        }
        self.entities.resize(entities.len(), Entity::PLACEHOLDER);
        self.entities.shrink_to(4 * entities.len());
        // Without an early way out, this is done a vector at a time.
        let pairs = self.entities.iter().zip(entities);
        if pairs.clone().fold(0, |any, (seen, now)| any | (seen.to_bits() ^ now.to_bits())) != 0 {
            newcomers.extend(pairs.filter(|(seen, now)| seen != now).map(|(_, now)| now));
            self.entities.copy_from_slice(entities);
        }
    }
}
