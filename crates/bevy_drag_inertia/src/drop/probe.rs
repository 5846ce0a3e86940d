//! Asks the picking backends what lies under each body in hand.
//!
//! They answer only for pointers. So during a drag in a world with zones, each body has one at its origin
//! while they run. It is gone before hovering is worked out, and so makes no events.

use bevy::{
    picking::pointer::{Location, PointerId, PointerLocation},
    prelude::*,
};

use crate::bodies::formation::Formations;
use crate::grip::{Grip, Grips};
use crate::pointer::view::View;
use crate::pose::flatten;
use crate::{DragBounds, Draggable, DropZone};

/// Each costs the backends as much as a finger. A larger group is dropped by its leader alone.
const MOST_MEMBERS: usize = 64;

pub(crate) struct Probe {
    pub body: Entity,
    pub pointer: PointerId,
    entity: Entity,
}

/// Those of this frame.
#[derive(Resource, Default)]
pub(crate) struct Probes(pub Vec<Probe>);

pub(crate) fn spawn_probes(
    mut commands: Commands,
    (grips, formations): (Res<Grips>, Res<Formations>),
    zones: Query<(), With<DropZone>>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    cameras: Query<(&Camera, &GlobalTransform)>,
    drawn: Query<(&GlobalTransform, &Draggable, Option<&DragBounds>)>,
    mut probes: ResMut<Probes>,
) {
    for grip in grips.0.iter().filter(|_| !zones.is_empty()) {
        let pointer = pointers.iter().find(|(id, _)| **id == grip.finger.pointer);
        let location =
            pointer.and_then(|it| it.1.location()).filter(|it| it.target == grip.finger.target);
        let (Some(location), Ok((camera, eye))) = (location, cameras.get(grip.camera)) else {
            continue;
        };
        let view = View { camera, transform: *eye };
        let shift = drawn
            .get(grip.body)
            .ok()
            .and_then(|leader| coming_move(grip, &view, location.position, leader));
        let is_small = formations.members(grip.body).count() <= MOST_MEMBERS;
        for body in
            [grip.body].into_iter().chain(formations.members(grip.body).filter(|_| is_small))
        {
            let origin =
                drawn.get(body).ok().map(|it| it.0.translation() + shift.unwrap_or_default());
            let pixel = origin.and_then(|it| camera.world_to_viewport(eye, it).ok());
            let Some(pixel) = pixel else { continue };
            // No platform numbers its fingers from the top.
            let pointer = PointerId::Touch(u64::MAX - probes.0.len() as u64);
            let location = Location { position: pixel, ..location.clone() };
            let entity = commands.spawn((pointer, PointerLocation::new(location))).id();
            probes.0.push(Probe { body, pointer, entity });
        }
    }
}

/// How far the held body has yet to follow the pointer's move of this frame.
fn coming_move(
    grip: &Grip,
    view: &View,
    pointer: Vec2,
    (drawn, draggable, bounds): (&GlobalTransform, &Draggable, Option<&DragBounds>),
) -> Option<Vec3> {
    let (plane, pose) = ((drawn.translation(), Vec3::Z), flatten(drawn.affine()));
    let pull = view.point(pointer, plane)? - view.point(grip.finger.followed, plane)?;
    let end = pose.translation + draggable.allowed(pull);
    let end = bounds.map_or(end, |it| it.walls(pose.matrix2).confine(end));
    (!grip.is_held_up).then(|| (end - pose.translation).as_vec2().extend(0.0))
}

pub(crate) fn despawn_probes(mut commands: Commands, probes: Res<Probes>) {
    probes.0.iter().for_each(|probe| commands.entity(probe.entity).try_despawn());
}
