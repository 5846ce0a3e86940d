//! Deal cards from a deck, and drop each on the pile of its colour. A miss glides back.

use bevy::{color::palettes::tailwind, picking::pointer::PointerId, prelude::*};
use bevy_drag_inertia::prelude::*;

const CARD: Vec2 = Vec2::new(100.0, 140.0);
const SUITS: [Srgba; 3] = [tailwind::ROSE_400, tailwind::AMBER_300, tailwind::TEAL_400];
const DECK: Transform = Transform::from_xyz(0.0, -160.0, 0.0);

fn main() {
    App::new()
        // Bevy's own backend picks any sprite that has `Pickable`.
        .add_plugins((DefaultPlugins, DragInertiaPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, light_up)
        .add_observer(|drop: On<Dropped>| info!("{} landed on {}", drop.entity, drop.zone))
        .run();
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);
    let back = Sprite::from_color(tailwind::INDIGO_400, CARD);
    commands.spawn((back, Pickable::default(), DECK)).observe(on_press);
    for (suit, color) in SUITS.into_iter().enumerate() {
        commands.spawn((
            (Sprite::from_color(color, CARD + 30.0), Pickable::default()),
            Transform::from_xyz(200.0 * (suit as f32 - 1.0), 120.0, 0.0),
            DropZone::default().accepting(1 << suit).centering(),
        ));
    }
}

// Keep the first for Bevy 0.19, or the second for 0.20.
#[cfg(not(bevy_next))]
fn on_press(press: On<Pointer<Press>>, commands: Commands) {
    deal(press.pointer_id, commands);
}
#[cfg(bevy_next)]
fn on_press(press: On<PointerPress>, commands: Commands) {
    deal(press.pointer.id, commands);
}

fn deal(pointer: PointerId, mut commands: Commands) {
    let suit = fastrand::usize(..SUITS.len());
    commands
        .spawn((
            (Sprite::from_color(SUITS[suit], CARD), Pickable::default(), DECK),
            (Draggable::default(), DropKinds(1 << suit), DragReturn::default()),
            DragToFront::default(),
        ))
        .start_drag(pointer);
}

fn light_up(mut piles: Query<(&mut Sprite, Has<DropHover>), With<DropZone>>) {
    for (mut sprite, is_hovered) in &mut piles {
        sprite.color.set_alpha(if is_hovered { 0.6 } else { 0.12 });
    }
}
