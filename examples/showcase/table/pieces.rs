//! The pieces, and the slot that each of them snaps into.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;

use super::cut::Jigsaw;
use crate::{
    event_log::{EventLog, Kind},
    palette::{self, tint},
    scene::Prop,
    selection::{Unselectable, press_only},
    stage::{STAGE, pose},
    turning::Turnable,
};

/// Where each piece lies at first, and its angle in degrees. The others are home already.
const SCATTERED: [(usize, Vec2, f32); 8] = [
    (2, vec2(-340.0, 250.0), 80.0),
    (3, vec2(-110.0, 275.0), -14.0),
    (5, vec2(330.0, -240.0), 12.0),
    (6, vec2(-345.0, -20.0), -20.0),
    (7, vec2(-290.0, -265.0), 170.0),
    (9, vec2(345.0, 30.0), -75.0),
    (10, vec2(40.0, -275.0), 25.0),
    (11, vec2(220.0, 270.0), 100.0),
];
const HOME_LAYER: f32 = -2.0;

/// A piece that is not home yet. It fits the slot that accepts this bit.
#[derive(Component)]
pub struct Loose(u64);

/// What a piece loses as it gets home.
type Handling = (Loose, Draggable, DragToFront, DragGroup, Turnable);

pub fn spawn(mut commands: Commands, jigsaw: Res<Jigsaw>) {
    for (index, cutout) in jigsaw.0.iter().enumerate() {
        let (sprite, kind) = (Sprite::from_image(cutout.picture.clone()), 1 << index);
        commands.spawn((
            (Prop, Unselectable, pose(cutout.home, 0.0, HOME_LAYER - 1.0)),
            Sprite { color: tint(palette::CREAM).with_alpha(0.05), ..sprite.clone() },
            (cutout.outline.clone(), press_only(), DropZone::default().accepting(kind).centering()),
            // A lasso can begin on it.
            Pickable { should_block_lower: false, is_hoverable: true },
        ));

        let name = Name::new(format!("Piece {}", index + 1));
        let mut piece = commands.spawn((Prop, name, sprite, cutout.outline.clone(), press_only()));
        let Some(&(_, position, degrees)) = SCATTERED.iter().find(|it| it.0 == index) else {
            piece.insert((pose(cutout.home, 0.0, HOME_LAYER), Pickable::IGNORE));
            continue;
        };
        piece
            .insert((Loose(kind), DropKinds(0), pose(position, degrees, index as f32)))
            .insert((Draggable::default(), Inertia::default().with_damping(7.0, 7.0)))
            .insert((DragToFront::default(), Turnable { degrees_a_tap: -90.0 }))
            .insert(DragBounds::new(STAGE).with_margin(70.0))
            .observe(turn_a_quarter)
            .observe(come_home);
    }
}

/// A slot takes its piece only if that is nearly the right way up. `DragSnap` does the rest.
pub fn fit_when_upright(mut pieces: Query<(&Loose, &Transform, &mut DropKinds)>) {
    for (&Loose(kind), transform, mut kinds) in &mut pieces {
        let is_upright = transform.rotation.angle_between(Quat::IDENTITY) < FRAC_PI_4;
        kinds.set_if_neq(DropKinds(if is_upright { kind } else { 0 }));
    }
}

fn turn_a_quarter(press: On<Pointer<Press>>, mut pieces: Query<&mut Transform, With<Loose>>) {
    if press.button == PointerButton::Secondary
        && let Ok(mut transform) = pieces.get_mut(press.entity)
    {
        transform.rotate_z(-FRAC_PI_2);
    }
}

fn come_home(
    drop: On<Dropped>,
    mut pieces: Query<(&Name, &mut Transform)>,
    mut log: ResMut<EventLog>,
    mut commands: Commands,
) -> Result {
    let (name, mut transform) = pieces.get_mut(drop.entity)?;
    log.add(Kind::Hit, format!("{name} is home"));
    transform.translation.z = HOME_LAYER;
    commands.entity(drop.entity).remove::<Handling>().insert(Pickable::IGNORE);
    Ok(())
}
