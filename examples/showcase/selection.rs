//! Selecting a shape with a press.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_observer(select_on_press).add_observer(deselect_others);
}

/// The one shape whose values the panel shows.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Selected;

/// A shape that takes presses without becoming [`Selected`].
#[derive(Component)]
pub struct Unselectable;

/// With no filters a shape hits nothing, but it can still be picked.
pub fn press_only() -> HitLayers {
    HitLayers::new(1, HitLayers::NONE)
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
