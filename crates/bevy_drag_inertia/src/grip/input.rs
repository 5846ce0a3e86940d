//! Starts, updates and ends grips from pointer input.
//!
//! Only the press comes from picking's events. They say nothing of a cancelled pointer that is off
//! the body, and do not keep the order of a release and a new press within one frame.

use bevy::{
    picking::{
        hover::HoverMap,
        pointer::{PointerAction, PointerId, PointerInput, PointerLocation},
    },
    prelude::*,
    window::WindowFocused,
};

use super::{End, Grip, Grips};
use crate::pointer::finger::Finger;
use crate::pointer::press::Presses;
use crate::pointer::throw::Frame;
use crate::{DragGroup, DragPinch};

pub(crate) fn read_pointers(
    mut inputs: MessageReader<PointerInput>,
    time: Res<Time<Real>>,
    hover: Res<HoverMap>,
    arrivals: Query<&PointerId, Changed<PointerLocation>>,
    (groups, pinchable): (Query<&DragGroup>, Query<(), With<DragPinch>>),
    mut presses: ResMut<Presses>,
    mut grips: ResMut<Grips>,
) {
    let frame = Frame::latest(&time);
    expire_unseen(&mut grips);
    for grip in grips.live().filter(|grip| grip.provisional) {
        grip.provisional = false;
        if grip.announced.is_none() && is_over_overlay(&hover, grip.finger.pointer) {
            grip.end = Some(End::Blocked);
        }
    }

    for input in inputs.read() {
        let (pointer, location) = (input.pointer_id, &input.location);
        grips.live().for_each(|grip| apply(grip, input));
        let PointerAction::Press(button) = input.action else { continue };
        let Some(press) = presses.frontmost(pointer, button, location.position) else { continue };

        let finger = Finger::new(pointer, button, location, frame);
        let group = groups.get(press.body).ok();
        let holder = grips.live().find(|grip| {
            grip.body == press.body || (group.is_some() && groups.get(grip.body).ok() == group)
        });
        match holder {
            None => grips.0.push(Grip {
                hit_position: press.hit.position,
                provisional: arrivals.iter().any(|&arrival| arrival == pointer),
                ..Grip::new(press.body, finger, press.hit.camera, frame)
            }),
            Some(grip) => {
                let has_room = pinchable.contains(grip.body) && grip.second.is_none();
                if has_room && grip.finger.pointer != pointer && grip.camera == press.hit.camera {
                    grip.second = Some(finger);
                }
            }
        }
    }
    presses.clear();

    for grip in &mut grips.0 {
        grip.frame = frame;
        for finger in grip.fingers_mut() {
            finger.tracker.record(finger.position, frame, finger.lifted);
        }
    }
}

/// Clears up after a frame in which the app kept the drag set from running, so that old presses
/// and throws are not replayed when it runs again.
fn expire_unseen(grips: &mut Grips) {
    grips.0.retain(|grip| grip.caught.is_some());
    for grip in &mut grips.0 {
        if grip.end == Some(End::Released) {
            grip.end = Some(End::Cancelled);
        }
    }
}

/// Whether egui has claimed the pointer. It reports a hit on its own camera, with no position,
/// for where the pointer was a frame ago.
fn is_over_overlay(hover: &HoverMap, pointer: PointerId) -> bool {
    hover.get(&pointer).is_some_and(|hits| {
        hits.iter().any(|(&entity, hit)| entity == hit.camera && hit.position.is_none())
    })
}

fn apply(grip: &mut Grip, input: &PointerInput) {
    let pointer = input.pointer_id;
    let Some(finger) = grip.finger_of(pointer) else { return };
    match input.action {
        PointerAction::Move { .. } => finger.move_to(&input.location),
        PointerAction::Release(button) if button == finger.button => {
            finger.move_to(&input.location);
            grip.lift(pointer, End::Released);
        }
        // A second press means that the release was lost.
        PointerAction::Press(button) if button == finger.button => {
            grip.lift(pointer, End::Cancelled)
        }
        PointerAction::Cancel => grip.lift(pointer, End::Cancelled),
        _ => {}
    }
}

/// Cancels the grips whose release may never arrive.
pub(crate) fn cancel_lost_grips(
    mut focus_changes: MessageReader<WindowFocused>,
    windows: Query<&Window>,
    pointers: Query<(&PointerId, Ref<PointerLocation>)>,
    mut grips: ResMut<Grips>,
) {
    let focus_changes: Vec<_> = focus_changes.read().collect();
    for grip in &mut grips.0 {
        let window = grip.finger.window();
        let focused = window.and_then(|window| Some(windows.get(window).ok()?.focused));
        // Only a change counts: a window that never had focus can still be used.
        let window_lost = match (grip.window_focused, focused) {
            (Some(true), Some(false)) | (Some(_), None) => true,
            _ => focus_changes
                .iter()
                .rfind(|change| Some(change.window) == window)
                .is_some_and(|change| !change.focused),
        };
        grip.window_focused = focused;

        // Some platforms make up a release when the focus goes.
        if window_lost && matches!(grip.end, None | Some(End::Released)) {
            grip.end = Some(End::Cancelled);
        }

        let second = grip.second.as_ref().map(|second| second.pointer);
        for pointer in [grip.finger.pointer].into_iter().chain(second) {
            let is_present = pointers.iter().any(|(&id, location)| {
                id == pointer && (location.location.is_some() || !location.is_changed())
            });
            if !is_present && grip.end.is_none() {
                grip.lift(pointer, End::Cancelled);
            }
        }
    }
}
