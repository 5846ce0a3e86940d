//! Finds the zones under each dragging pointer and the bodies in its hand, and marks them.
//!
//! It reads the backends' hits, since the hover map ends at the held body.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    picking::{backend::PointerHits, pointer::PointerId},
    prelude::*,
};

use super::probe::Probes;
use crate::bodies::formation::Formations;
use crate::grip::Grips;
use crate::grip::targets::{Landing, Targets};
use crate::hierarchy::lineage;
use crate::unfiltered::Unfiltered;
use crate::{Carried, DropHover, DropKinds, DropZone};

pub(crate) fn find_zones(
    mut reports: MessageReader<PointerHits>,
    zones: Zones,
    mut probes: ResMut<Probes>,
    mut grips: ResMut<Grips>,
) {
    let probes = core::mem::take(&mut probes.0);
    if grips.0.is_empty() || zones.zones.is_empty() {
        grips.0.iter_mut().for_each(|grip| grip.targets = default());
        return reports.clear();
    }
    let reports: Vec<_> = reports.read().collect();
    for grip in &mut grips.0 {
        let (leader, pointer) = (
            grip.body,
            grip.fingers().find(|finger| !finger.lifted).unwrap_or(&grip.finger).pointer,
        );
        let all: Vec<_> = zones.formations.group(leader).collect();
        let all_on = |zone: Option<Entity>| {
            Vec::from_iter(
                zone.iter().flat_map(|&zone| all.iter().map(move |&body| Landing { body, zone })),
            )
        };
        let under_pointer = zones.search(&hits(&reports, pointer), leader, &all, f32::NEG_INFINITY);
        // A panel under the pointer may not answer for a probe.
        let under = |body: Entity, taken: &[Entity]| {
            let probe = probes.iter().find(|probe| probe.body == body)?;
            zones
                .search(&hits(&reports, probe.pointer), leader, taken, under_pointer.covered_below)
                .zone
        };
        let each_own = all.iter().map(|&body| Some(Landing { body, zone: under(body, &[body])? }));
        grip.targets = Targets {
            by_pointer: all_on(under_pointer.zone),
            by_origins: each_own
                .collect::<Option<_>>()
                .unwrap_or_else(|| all_on(under(leader, &all))),
        };
    }
}

/// The nearest first.
fn hits(reports: &[&PointerHits], pointer: PointerId) -> Vec<Hit> {
    let mut hits = Vec::new();
    for report in reports.iter().filter(|report| report.pointer == pointer) {
        let (layer, picks) = (report.order, report.picks.iter());
        hits.extend(picks.map(|(entity, hit)| Hit { entity: *entity, layer, depth: hit.depth }));
    }
    hits.sort_by(|a, b| b.layer.total_cmp(&a.layer).then(a.depth.total_cmp(&b.depth)));
    hits
}

struct Found {
    zone: Option<Entity>,
    /// The layers beneath this are hidden.
    covered_below: f32,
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
    formations: Res<'w, Formations>,
}

impl Zones<'_, '_> {
    /// The first zone among `hits` that takes all the `bodies`, looking past all that `leader` carries.
    fn search(
        &self,
        hits: &[Hit],
        leader: Entity,
        bodies: &[Entity],
        mut covered_below: f32,
    ) -> Found {
        let is_in_hand = |it| it == leader || self.carried.get(it).is_ok_and(|it| it.by == leader);
        let takes_all =
            |zone: &DropZone| bodies.iter().all(|&body| zone.takes(self.kinds.get(body).ok()));
        for hit in hits.iter().filter(|hit| !lineage(&self.parents, hit.entity).any(is_in_hand)) {
            let pickable = self.pickables.get(hit.entity).cloned().unwrap_or_default();
            if hit.layer < covered_below || (pickable.should_block_lower && !pickable.is_hoverable)
            {
                return Found { zone: None, covered_below: covered_below.max(hit.layer) };
            }
            let mut lineage = lineage(&self.parents, hit.entity);
            let zone = lineage.find(|&entity| self.zones.get(entity).is_ok_and(takes_all));
            if pickable.is_hoverable && zone.is_some() {
                return Found { zone, covered_below };
            }
            if pickable.should_block_lower {
                covered_below = hit.layer;
            }
        }
        Found { zone: None, covered_below }
    }
}

pub(crate) fn mark_zones(
    mut commands: Commands,
    grips: Res<Grips>,
    mut marked: Local<EntityHashMap<Entity>>,
) {
    // The held body comes last, and so is the one that a shared zone names.
    let landings = grips.0.iter().flat_map(|grip| grip.drops().iter().rev());
    let hovered: EntityHashMap<_> = landings.map(|it| (it.zone, it.body)).collect();
    for &zone in marked.keys().filter(|&zone| !hovered.contains_key(zone)) {
        commands.entity(zone).try_remove::<DropHover>();
    }
    for (&zone, &body) in hovered.iter().filter(|&(zone, body)| marked.get(zone) != Some(body)) {
        commands.entity(zone).try_insert(DropHover { body });
    }
    *marked = hovered;
}
