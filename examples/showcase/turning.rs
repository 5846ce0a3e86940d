//! Turning a shape with the wheel, a tap or two fingers.

use std::time::Duration;

use bevy::{input::mouse::MouseScrollUnit, prelude::*};
use bevy_drag_inertia::prelude::*;

const DEGREES_A_NOTCH: f32 = 7.5;
const PIXELS_A_NOTCH: f32 = 40.0;

/// A touch that lasts longer, or goes more logical pixels, is no tap.
const LONGEST_TAP: Duration = Duration::from_millis(400);
const FARTHEST_TAP: f32 = 8.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<LatestPress>()
        .add_observer(turn_with_wheel)
        .add_observer(|press: On<Pointer<Press>>, mut latest: ResMut<LatestPress>| {
            latest.0 = press.pointer_location.position;
        })
        .add_observer(turn_with_tap);
}

#[derive(Component)]
#[require(DragPinch = DragPinch::default().without_scaling())]
pub struct Turnable {
    pub degrees_a_tap: f32,
}

impl Default for Turnable {
    fn default() -> Self {
        Self { degrees_a_tap: -15.0 }
    }
}

#[derive(Resource, Default)]
struct LatestPress(Vec2);

/// How far the wheel or the touchpad went, in notches of a wheel.
pub fn notches(scroll: &Scroll) -> f32 {
    match scroll.unit {
        MouseScrollUnit::Line => scroll.y,
        // A browser gives a wheel's notch as a hundred pixels or more.
        MouseScrollUnit::Pixel => (scroll.y / PIXELS_A_NOTCH).clamp(-1.0, 1.0),
    }
}

fn turn_with_wheel(scroll: On<Pointer<Scroll>>, mut shapes: Query<&mut Transform, With<Turnable>>) {
    if let Ok(mut transform) = shapes.get_mut(scroll.entity) {
        transform.rotate_z((notches(&scroll) * DEGREES_A_NOTCH).to_radians());
    }
}

fn turn_with_tap(
    click: On<Pointer<Click>>,
    press: Res<LatestPress>,
    mut shapes: Query<(&mut Transform, &Turnable)>,
) {
    let is_tap = click.pointer_id.is_touch()
        && click.duration <= LONGEST_TAP
        && click.pointer_location.position.distance(press.0) <= FARTHEST_TAP;
    if is_tap && let Ok((mut transform, turnable)) = shapes.get_mut(click.entity) {
        transform.rotate_z(turnable.degrees_a_tap.to_radians());
    }
}
