//! Selecting a shape with a press, and turning it with the wheel.

use bevy::{input::mouse::MouseScrollUnit, prelude::*};
use bevy_hit_test::prelude::*;

const DEGREES_A_NOTCH: f32 = 7.5;
const PIXELS_A_NOTCH: f32 = 40.0;

pub fn plugin(app: &mut App) {
    app.add_observer(select_on_press).add_observer(deselect_others).add_observer(turn_with_wheel);
}

/// The one shape whose values the panel shows.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Selected;

/// A shape that takes presses without becoming [`Selected`].
#[derive(Component)]
pub struct Unselectable;

#[derive(Component, Default)]
pub struct Turnable;

/// With no filters a shape hits nothing, but it can still be picked.
pub fn press_only() -> HitLayers {
    HitLayers::new(1, HitLayers::NONE)
}

/// How far the wheel or the touchpad went, in notches of a wheel.
pub fn notches(scroll: &Scroll) -> f32 {
    match scroll.unit {
        MouseScrollUnit::Line => scroll.y,
        MouseScrollUnit::Pixel => scroll.y / PIXELS_A_NOTCH,
    }
}

fn select_on_press(
    press: On<Pointer<Press>>,
    shapes: Query<
        (),
        (
            Or<(With<OrientedRect>, With<HitPoints>, With<HitPolygon>, With<HitPolyline>)>,
            Without<Unselectable>,
        ),
    >,
    mut commands: Commands,
) {
    if press.button == PointerButton::Primary && shapes.contains(press.entity) {
        commands.entity(press.entity).try_insert(Selected);
    }
}

fn deselect_others(
    added: On<Add, Selected>,
    selected: Query<Entity, With<Selected>>,
    mut commands: Commands,
) {
    for other in selected.iter().filter(|&other| other != added.entity) {
        commands.entity(other).try_remove::<Selected>();
    }
}

fn turn_with_wheel(scroll: On<Pointer<Scroll>>, mut shapes: Query<&mut Transform, With<Turnable>>) {
    if let Ok(mut transform) = shapes.get_mut(scroll.entity) {
        transform.rotate_z((notches(&scroll) * DEGREES_A_NOTCH).to_radians());
    }
}
