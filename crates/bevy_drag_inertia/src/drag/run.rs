//! Runs the grips, and tells the app when one begins and ends.

use bevy::prelude::*;

use crate::bodies::Bodies;
use crate::drop::landing::Parting;
use crate::events::trigger_if_spawned;
use crate::fault::Fault;
use crate::grip::targets::Landing;
use crate::grip::{Caught, End, Grip, Grips};
use crate::pointer::view::View;
use crate::{Dropped, Grabbed, Held, Inertia, Released};

pub(crate) fn drag_bodies(mut grips: ResMut<Grips>, cameras: Query<&Camera>, mut bodies: Bodies) {
    bodies.warnings.start_run();
    // Parents first, since moving one moves a child that another finger holds.
    grips.0.sort_by_key(|grip| bodies.hierarchy.ancestors(grip.body).count());
    let moving = grips.0.iter().filter(|grip| matches!(grip.end, None | Some(End::Released)));
    let held: Vec<_> = moving.map(|grip| grip.body).collect();

    for grip in &mut grips.0 {
        // The app may have left the body as something that this grip cannot go on holding.
        let has_lost_held = grip.announced.is_some() && !bodies.held.contains(grip.body);
        let settings = bodies.settings(grip.body).filter(|settings| settings.draggable.is_some());
        match settings.filter(|_| !has_lost_held) {
            None => grip.end = Some(End::Cancelled),
            Some(settings) if matches!(grip.end, None | Some(End::Released)) => {
                let transform = bodies.hierarchy.global(grip.camera);
                let view = cameras.get(grip.camera).map(|camera| View { camera, transform });
                let view = view.or(Err(Fault::NoCamera));
                match view.and_then(|view| bodies.hold(grip, &view, &settings, &held)) {
                    Ok(has_grown) => announce(&mut bodies, grip, has_grown),
                    Err(fault) => {
                        bodies.warnings.cannot_move(grip.body, fault);
                        grip.end = Some(End::Cancelled);
                    }
                }
            }
            Some(_) => {}
        }
        if let Some(end) = grip.end {
            let_go(&mut bodies, grip, end);
        }
    }
    grips.0.retain(|grip| grip.end.is_none());
}

/// Adds `Held` and triggers `Grabbed`, as soon as no overlay can take the press back.
fn announce(bodies: &mut Bodies, grip: &mut Grip, group_has_grown: bool) {
    let certain = !grip.provisional || grip.is_dragging() || grip.end.is_some();
    let Some(caught) = grip.caught.as_ref().filter(|_| certain) else { return };
    let (entity, pointer) = (grip.body, grip.finger.pointer);
    let before = grip.announced.replace(pointer);
    if before.is_none() || group_has_grown {
        let lifted = bodies.formations.members(entity).chain([entity]).collect();
        bodies.bring_to_front(&lifted);
    }
    if before != Some(pointer) {
        bodies.commands.entity(entity).try_insert(Held { pointer });
    }
    if before.is_none() {
        let point = caught.follower.pressed_point.as_vec2();
        bodies.commands.queue(trigger_if_spawned(Grabbed { entity, pointer, point }));
    }
}

fn let_go(bodies: &mut Bodies, grip: &Grip, end: End) {
    let Some(Caught { start, follower, .. }) = &grip.caught else {
        return;
    };
    let (entity, pointer, dragged) = (grip.body, grip.finger.pointer, follower.is_dragging());
    let throw = match end {
        End::Released => grip.throw,
        End::Cancelled => Inertia::default(),
        End::Blocked => follower.caught,
    };
    let lands =
        end == End::Released && grip.drops().iter().all(|it| bodies.zones.contains(it.zone));
    let drops = if lands { bodies.still_in_hand(entity, grip.drops()) } else { Vec::new() };
    let zone = drops.first().map(|it| it.zone);
    let left_at = bodies.hierarchy.locate(entity, Vec3::ZERO).unwrap_or(start.origin);
    if dragged {
        bodies.unsettled.insert(entity);
    }
    if drops.iter().any(|it| Some(it.zone) != zone) {
        bodies.land_members_apart(entity, &drops);
    }
    let is_thrown = bodies.land(entity, &Parting { start: *start, dragged, zone, throw });
    if end != End::Released || !is_thrown {
        let Inertia { velocity, spin, .. } = if is_thrown { throw } else { default() };
        // A command reaches the body even while it is disabled.
        bodies.commands.queue(move |world: &mut World| {
            if let Some(mut inertia) = world.get_mut::<Inertia>(entity) {
                (inertia.velocity, inertia.spin) = (velocity, spin);
            }
        });
    }
    if grip.announced.is_none() {
        return;
    }

    // Observers often reparent in place, which would go by the last frame's poses.
    for entity in drops.iter().flat_map(|it| [it.body, it.zone]) {
        let global = bodies.hierarchy.global(entity);
        bodies.commands.queue(move |world: &mut World| {
            if let Some(mut stored) = world.get_mut::<GlobalTransform>(entity) {
                *stored = global;
            }
        });
    }
    bodies.commands.entity(entity).try_remove::<Held>();
    bodies.commands.queue(trigger_if_spawned(Released {
        entity,
        pointer,
        velocity: throw.velocity,
        spin: throw.spin,
        dragged,
        cancelled: end != End::Released,
        start: start.origin.as_vec2(),
        end: left_at.as_vec2(),
        zone,
    }));
    let point = follower.target.as_vec2();
    for Landing { body: entity, zone } in drops {
        bodies.commands.queue(trigger_if_spawned(Dropped { entity, zone, pointer, point }));
    }
}
