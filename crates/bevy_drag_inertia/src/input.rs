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

use crate::{
    grip::{End, Grip, Grips},
    press::Presses,
    throw::Frame,
};

pub(crate) fn read_pointers(
    mut inputs: MessageReader<PointerInput>,
    time: Res<Time<Real>>,
    hover: Res<HoverMap>,
    arrivals: Query<&PointerId, Changed<PointerLocation>>,
    mut presses: ResMut<Presses>,
    mut grips: ResMut<Grips>,
) {
    let frame = Frame { end: time.elapsed_secs_f64(), length: time.delta_secs_f64() };
    expire_unseen(&mut grips);
    for grip in grips.live().filter(|grip| grip.provisional) {
        grip.provisional = false;
        if !grip.announced && is_over_overlay(&hover, grip.pointer) {
            grip.end = Some(End::Blocked);
        }
    }

    for input in inputs.read() {
        let (pointer, location) = (input.pointer_id, &input.location);
        for grip in grips.live().filter(|grip| grip.pointer == pointer) {
            apply(grip, input);
        }
        if let PointerAction::Press(button) = input.action
            && let Some(press) = presses.frontmost(pointer, button, location.position)
            && !grips.live().any(|grip| grip.body == press.body)
        {
            let mut grip = Grip::new(press, pointer, button, location, frame);
            grip.provisional = arrivals.iter().any(|&arrival| arrival == pointer);
            grips.0.push(grip);
        }
    }
    presses.clear();

    for grip in &mut grips.0 {
        let released = grip.end == Some(End::Released);
        grip.tracker.record(grip.position, frame, released);
    }
}

/// Clears up after a frame in which the app kept the drag set from running, so that old presses
/// and throws are not replayed when it runs again.
fn expire_unseen(grips: &mut Grips) {
    grips.0.retain(|grip| grip.follower.is_some());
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
    match input.action {
        PointerAction::Move { .. } => grip.move_to(&input.location),
        PointerAction::Release(button) if button == grip.button => {
            grip.move_to(&input.location);
            grip.end = Some(End::Released);
        }
        // A second press means that the release was lost.
        PointerAction::Press(button) if button == grip.button => grip.end = Some(End::Cancelled),
        PointerAction::Cancel => grip.end = Some(End::Cancelled),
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
        let window = grip.window();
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

        let pointer_present = pointers.iter().any(|(&pointer, location)| {
            pointer == grip.pointer && (location.location.is_some() || !location.is_changed())
        });
        let lost = match grip.end {
            None => window_lost || !pointer_present,
            // Some platforms make up a release when the focus goes.
            Some(End::Released) => window_lost,
            Some(End::Cancelled | End::Blocked) => false,
        };
        if lost {
            grip.end = Some(End::Cancelled);
        }
    }
}
