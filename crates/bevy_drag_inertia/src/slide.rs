//! Moves free bodies by their inertia.

use core::mem;

use bevy::{ecs::entity::EntityHashMap, math::DVec2, prelude::*};

use crate::{
    CameToRest, DragBounds, Inertia, events::trigger_if_spawned, fault::Warnings, glide::Glide,
    grip::Grips, hierarchy::Hierarchy, pose::Pose, repair::Repair,
};

/// The bodies that are owed a [`CameToRest`], each as its last step left it.
#[derive(Resource, Default)]
pub(crate) struct Unsettled(EntityHashMap<LastStep>);

#[derive(Clone, Copy, Default)]
struct LastStep {
    inertia: Inertia,
    /// In the parent's space.
    origin: Vec2,
    /// What `f32` could not hold of the move and of the velocity. Short steps far from the origin
    /// consist of nothing else.
    position_rest: DVec2,
    velocity_rest: DVec2,
}

impl Unsettled {
    pub fn insert(&mut self, body: Entity) {
        self.0.entry(body).or_default();
    }
}

pub(crate) fn slide_bodies(
    mut commands: Commands,
    time: Res<Time>,
    grips: Res<Grips>,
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
        let held = grips.holds(entity);
        let mut moved = false;
        let mut last = before.copied().unwrap_or_default();
        if !held && !inertia.is_at_rest() && seconds > 0.0 {
            let mut next = inertia.repaired();
            let stored = hierarchy.pose(entity).and_then(|mut pose| {
                slide(&mut pose, &mut next, &mut last, bounds, seconds);
                hierarchy.store(entity, pose)
            });
            moved = stored.unwrap_or_else(|fault| {
                warnings.cannot_move(entity, fault);
                next.stop();
                false
            });
            inertia.set_if_neq(next);
        }
        if held || !inertia.is_at_rest() {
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
    bounds: Option<&DragBounds>,
    seconds: f64,
) {
    let before = last.inertia;
    // Turn first, so that the walls fit the body as it will be drawn.
    let (angle, spin) = inertia
        .angular_decay()
        .sparing_a_push(before.spin.abs(), inertia.spin.abs())
        .advance(inertia.spin.into(), seconds);
    pose.turn(angle);
    inertia.spin = spin as f32;

    let world = pose.world();
    // What the app has written since is exact as it stands.
    let rest = |is_untouched, rest| if is_untouched { rest } else { DVec2::ZERO };
    let start = Glide {
        position: world.translation + rest(pose.local_origin() == last.origin, last.position_rest),
        velocity: inertia.velocity.as_dvec2()
            + rest(inertia.velocity == before.velocity, last.velocity_rest),
    };
    let decay =
        inertia.linear_decay().sparing_a_push(before.velocity.length(), inertia.velocity.length());
    let walls = bounds.map(|bounds| bounds.walls(world.matrix2));
    let end = start.advance(decay, walls, seconds);
    last.position_rest = pose.shift(end.position - world.translation);
    last.origin = pose.local_origin();
    inertia.velocity = end.velocity.as_vec2();
    last.velocity_rest = end.velocity - inertia.velocity.as_dvec2();
}
