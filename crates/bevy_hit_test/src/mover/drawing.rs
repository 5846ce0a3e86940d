//! Keeps a mover from being drawn in a wall while its move awaits the next step, as a drag in `Update`
//! does when steps are fixed. Only its `GlobalTransform` is corrected, so steps go as they would.

use bevy::ecs::archetype::Archetype;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::math::Affine2;
use bevy::prelude::*;

use super::family::Family;
use super::members::{Members, Membership};
use super::touching::Last;
use super::{HitMover, OneWays, Touching};
use crate::hierarchy::Poses;
use crate::state::HitWorld;
use crate::{Swept, affine_2d};

#[derive(SystemParam)]
pub(super) struct Drawing<'w, 's> {
    hits: Res<'w, HitWorld>,
    poses: Res<'w, Poses>,
    membership: Membership<'w, 's>,
    one_ways: OneWays<'w, 's>,
    family: Family<'w, 's>,
    ticks: SystemChangeTick,
}

pub(super) fn draw_out_of_walls(
    movers: Query<(Entity, &HitMover, &Touching, Option<&Swept>, &Archetype)>,
    mut drawing: Drawing,
) {
    let mut corrected = Vec::new();
    for (entity, mover, touching, swept, components) in &movers {
        // An eased pose is no move. If it were marked as changed, it would replace the true one.
        if drawing.poses.easing_states.iter().flatten().any(|&it| components.contains(it)) {
            continue;
        }
        let is_teleport = mover.requests.teleport || swept.is_some_and(|it| it.restart.is_some());
        let last = touching.last_of(entity, drawing.poses.step());
        let last =
            last.filter(|it| !is_teleport && it.parent == drawing.family.tree.parent(entity));
        corrected
            .extend(last.and_then(|last| Some((entity, drawing.correct(mover, touching, &last)?))));
    }
    // Parents go first, as they take all beneath them along.
    corrected.sort_by_cached_key(|&(entity, _)| drawing.family.tree.lineage(entity).count());
    for (entity, drawn) in corrected {
        let family = &mut drawing.family;
        let above = family.tree.parent(entity).and_then(|it| Some(*family.nodes.get(it).ok()?.1));
        // This also marks it as changed, so that Bevy places it anew in the next frame.
        let put = |family: &mut Family, value| {
            Some(std::mem::replace(&mut *family.nodes.get_mut(entity).ok()?.0, value))
        };
        if let Some(wished) = put(family, drawn) {
            family.propagate(entity, above, true, |_, _, _| {});
            put(family, wished);
        }
    }
}

impl Drawing<'_, '_> {
    /// Where the next step would put a mover, unless that is where it is.
    fn correct(&self, mover: &HitMover, touching: &Touching, last: &Last) -> Option<Transform> {
        let wished =
            Some(*self.family.nodes.get(last.mover).ok()?.0).filter(|it| *it != last.transform)?;
        if !wished.is_finite() || touching.is_waiting {
            return Some(last.transform);
        }
        let unmoved = wished.with_translation(last.transform.translation);
        let [before, now] =
            [last.transform, unmoved].map(|it| (last.above * affine_2d(&it.into())).as_daffine2());
        before.matrix2.determinant().is_normal().then_some(())?;
        let reposed =
            if before == now { Affine2::IDENTITY } else { (now * before.inverse()).as_affine2() };

        let (hits, mut ids) = (&*self.hits, Vec::new());
        let Members { all, solid } = self.membership.list(last.mover, hits, &mut ids);
        let wish = last.above.transform_vector2((wished.translation - unmoved.translation).xy());
        let mut rules = last.rules;
        (rules.mover, rules.mover.walls) = (*mover, mover.walls | rules.pushes);
        let step = touching.lead_into(rules.step(wish), hits);
        let slider = rules.slider([&ids[all], &ids[solid]], &step, &[]);
        let accept = |id| !self.has_moved_on(hits.registry.ids.entity(id), last.mover);
        let offset =
            hits.world.slide_reposed(&slider, reposed, accept, self.one_ways.by_id(hits)).offset;
        let shift = (last.above.matrix2.inverse() * offset).extend(0.0);
        (offset != wish).then(|| {
            wished.with_translation(unmoved.translation.with_z(wished.translation.z) + shift)
        })
    }

    /// Whether a wall is no longer where the last step saw it, as seen from a mover. So it is with any
    /// that is drawn between two steps' poses.
    fn has_moved_on(&self, wall: Entity, mover: Entity) -> bool {
        let tree = &self.family.tree;
        let mut own =
            tree.lineage(wall).take_while(|&it| tree.lineage(mover).all(|shared| shared != it));
        let (last_step, now) = (self.poses.last_changed(), self.ticks.this_run());
        own.any(|it| {
            self.family
                .nodes
                .get(it)
                .is_ok_and(|it| it.0.last_changed().is_newer_than(last_step, now))
        })
    }
}
