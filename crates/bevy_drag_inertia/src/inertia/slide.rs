//! Moves free bodies by their inertia.

use core::mem;

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};

use super::bend::Bend;
use crate::bodies::formation::{Confines, Formations};
use crate::bodies::settling::{Place, Settling, Settlings};
use crate::bodies::unsettled::{LastStep, Unsettled};
use crate::events::trigger_if_spawned;
use crate::fault::Warnings;
use crate::glide::Glide;
use crate::grip::Grips;
use crate::hierarchy::Hierarchy;
use crate::pose::Pose;
use crate::repair::Repair;
use crate::{CameToRest, Carried, DragBounds, DragSnap, Draggable, Inertia};

/// What may have a say in where a free body goes.
#[derive(SystemParam)]
pub(crate) struct Guides<'w, 's> {
    grips: Res<'w, Grips>,
    formations: Res<'w, Formations>,
    settlings: ResMut<'w, Settlings>,
    carried: Query<'w, 's, (), With<Carried>>,
    snaps: Query<'w, 's, (&'static DragSnap, Option<&'static Draggable>)>,
}

impl Guides<'_, '_> {
    fn snap(&self, body: Entity) -> Option<DragSnap> {
        let (snap, draggable) = self.snaps.get(body).ok()?;
        Some(snap.along(draggable.and_then(|draggable| draggable.axis)))
    }
}

pub(crate) fn slide_bodies(
    mut commands: Commands,
    time: Res<Time>,
    mut guides: Guides,
    mut bodies: Query<(Entity, &mut Inertia, Option<&DragBounds>), With<Transform>>,
    mut hierarchy: Hierarchy,
    mut unsettled: ResMut<Unsettled>,
    mut warnings: Local<Warnings>,
) {
    let seconds = time.delta_secs_f64();
    if seconds > 0.0 {
        warnings.start_run();
    }
    // Rebuilt in each run, so that despawned bodies drop out.
    let previous = mem::take(&mut unsettled.0);
    unsettled.0.reserve(previous.len());

    for (entity, mut inertia, bounds) in &mut bodies {
        let before = previous.get(&entity);
        if before.is_none() && inertia.is_at_rest() {
            continue;
        }
        let held = guides.grips.holds(entity) || guides.carried.contains(entity);
        let (confines, snap) = (guides.formations.confines(entity, bounds), guides.snap(entity));
        let mut moved = false;
        let mut last = before.copied().unwrap_or_default();
        last.owes_snap = !held && (last.owes_snap || !inertia.is_at_rest());
        if !held && !inertia.is_at_rest() && seconds > 0.0 {
            let mut next = inertia.repaired();
            let stored = hierarchy.pose(entity).and_then(|mut pose| {
                slide(&mut pose, &mut next, &mut last, confines, snap, seconds);
                hierarchy.store(entity, pose)
            });
            moved = stored.unwrap_or_else(|fault| {
                warnings.cannot_move(entity, fault);
                next.stop();
                false
            });
            inertia.set_if_neq(next);
        }
        // Whatever bending has left undone, as when a wall or the app stopped the body.
        if inertia.is_at_rest()
            && mem::take(&mut last.owes_snap)
            && let Some(snap) = snap
            && let Ok(pose) = hierarchy.pose(entity)
        {
            let place = Place::snapped(&pose, &snap, confines);
            guides.settlings.start(entity, Settling::new(&pose, place, Settling::SHORT));
        }
        if held || !inertia.is_at_rest() || guides.settlings.contains(entity) {
            unsettled.0.insert(entity, LastStep { inertia: *inertia, ..last });
        } else if moved || before.is_some() {
            commands.queue(trigger_if_spawned(CameToRest { entity }));
        }
    }
}

/// Advances one body by `seconds`.
fn slide(
    pose: &mut Pose,
    inertia: &mut Inertia,
    last: &mut LastStep,
    confines: Confines,
    snap: Option<DragSnap>,
    seconds: f64,
) {
    let before = last.inertia;
    let bend = snap.map(|snap| Bend::plan(pose, inertia, &snap, confines.walls(pose), seconds));
    let bend = bend.unwrap_or_default();
    // Turn first, so that the walls fit the body as it will be drawn.
    let (angle, spin) = inertia
        .angular_decay()
        .sparing_a_push(before.spin.abs(), inertia.spin.abs())
        .advance(inertia.spin.into(), seconds);
    pose.turn(angle + bend.turn);
    inertia.spin = spin as f32;

    let world = pose.world();
    // What the app has written since is exact as it stands.
    let rest = |is_untouched, rest| if is_untouched { rest } else { DVec2::ZERO };
    let start = Glide {
        position: world.translation
            + rest(pose.local_origin() == last.origin, last.position_rest)
            + bend.shift,
        velocity: inertia.velocity.as_dvec2()
            + rest(inertia.velocity == before.velocity, last.velocity_rest),
    };
    let decay =
        inertia.linear_decay().sparing_a_push(before.velocity.length(), inertia.velocity.length());
    let walls = confines.walls(pose);
    let end = start.advance(decay, walls, seconds);
    last.position_rest = pose.shift(end.position - world.translation);
    last.origin = pose.local_origin();
    inertia.velocity = end.velocity.as_vec2();
    last.velocity_rest = end.velocity - inertia.velocity.as_dvec2();
}
