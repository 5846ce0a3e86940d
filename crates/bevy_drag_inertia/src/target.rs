//! Finds the zone under each dragging pointer, and marks it.
//!
//! It reads the backends' hits, since the hover map ends at the held body.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    picking::backend::PointerHits,
    prelude::*,
};

use crate::{
    Carried, DropHover, DropKinds, DropZone, convoy::Convoys, grip::Grips, hierarchy::lineage,
    unfiltered::Unfiltered,
};

pub(crate) fn find_zones(
    mut reports: MessageReader<PointerHits>,
    zones: Zones,
    mut grips: ResMut<Grips>,
) {
    if grips.0.is_empty() || zones.zones.is_empty() {
        grips.0.iter_mut().for_each(|grip| grip.zone = None);
        return reports.clear();
    }
    let reports: Vec<_> = reports.read().collect();
    for grip in &mut grips.0 {
        let pointer = grip.fingers().find(|finger| !finger.lifted).unwrap_or(&grip.finger).pointer;
        let mut hits = Vec::new();
        for report in reports.iter().filter(|report| report.pointer == pointer) {
            let layer = report.order;
            let picks = report.picks.iter();
            hits.extend(picks.map(|(entity, hit)| Hit {
                entity: *entity,
                layer,
                depth: hit.depth,
            }));
        }
        hits.sort_by(|a, b| b.layer.total_cmp(&a.layer).then(a.depth.total_cmp(&b.depth)));
        grip.zone = zones.topmost(&hits, grip.body);
    }
}

struct Hit {
    entity: Entity,
    layer: f32,
    depth: f32,
}

#[derive(SystemParam)]
pub(crate) struct Zones<'w, 's> {
    zones: Query<'w, 's, &'static DropZone>,
    kinds: Query<'w, 's, &'static DropKinds>,
    pickables: Query<'w, 's, &'static Pickable>,
    carried: Query<'w, 's, &'static Carried>,
    parents: Unfiltered<'w, 's, Query<'static, 'static, &'static ChildOf>>,
    convoys: Res<'w, Convoys>,
}

impl Zones<'_, '_> {
    /// The first zone among `hits`, nearest first, that takes `body` and all that it carries.
    fn topmost(&self, hits: &[Hit], body: Entity) -> Option<Entity> {
        let is_in_hand = |it| it == body || self.carried.get(it).is_ok_and(|it| it.by == body);
        let takes_all = |zone: &DropZone| {
            let mut bodies = self.convoys.members(body).chain([body]);
            bodies.all(|body| zone.takes(self.kinds.get(body).ok()))
        };
        let mut covered_below = f32::NEG_INFINITY;
        for hit in hits.iter().filter(|hit| !lineage(&self.parents, hit.entity).any(is_in_hand)) {
            let pickable = self.pickables.get(hit.entity).cloned().unwrap_or_default();
            if hit.layer < covered_below || (pickable.should_block_lower && !pickable.is_hoverable)
            {
                return None;
            }
            let mut lineage = lineage(&self.parents, hit.entity);
            let zone = lineage.find(|&entity| self.zones.get(entity).is_ok_and(takes_all));
            if pickable.is_hoverable && zone.is_some() {
                return zone;
            }
            if pickable.should_block_lower {
                covered_below = hit.layer;
            }
        }
        None
    }
}

pub(crate) fn mark_zones(
    mut commands: Commands,
    grips: Res<Grips>,
    mut marked: Local<EntityHashMap<Entity>>,
) {
    let dragging = grips.0.iter().filter(|grip| grip.is_dragging());
    let hovered: EntityHashMap<_> = dragging.filter_map(|it| Some((it.zone?, it.body))).collect();
    for &zone in marked.keys().filter(|&zone| !hovered.contains_key(zone)) {
        commands.entity(zone).try_remove::<DropHover>();
    }
    for (&zone, &body) in hovered.iter().filter(|&(zone, body)| marked.get(zone) != Some(body)) {
        commands.entity(zone).try_insert(DropHover { body });
    }
    *marked = hovered;
}
