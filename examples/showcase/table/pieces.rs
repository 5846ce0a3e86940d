//! The pieces, and the slot that each of them snaps into.

use std::f32::consts::FRAC_PI_2;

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

/// A piece fits its slot if it is tilted by fewer degrees, and comes to rest nearer.
const MOST_TILT: f32 = 40.0;
const REACH: f32 = 30.0;

/// A piece that is not home yet.
#[derive(Component)]
pub struct Loose {
    /// The bit that its slot accepts.
    kind: u64,
    pub home: Vec2,
}

/// A piece that is home, on its way to this very pose.
#[derive(Component)]
pub struct Settling(Transform);

/// What a piece loses as it gets home.
type Handling = (Loose, Draggable, DragToFront, DragGroup, Turnable, DragSnap, Inertia);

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
            .insert((
                Loose { kind, home: cutout.home },
                DropKinds(0),
                pose(position, degrees, index as f32),
            ))
            .insert((Draggable::default(), Inertia::default().with_damping(7.0, 7.0)))
            .insert((DragToFront::default(), Turnable { degrees_a_tap: -90.0 }))
            .insert(DragBounds::new(STAGE).with_margin(70.0))
            .observe(turn_a_quarter);
    }
}

/// A slot takes its piece only if that is nearly the right way up. `DragSnap` does the rest.
pub fn fit_when_upright(mut pieces: Query<(&Loose, &Transform, &mut DropKinds)>) {
    for (loose, transform, mut kinds) in &mut pieces {
        kinds.set_if_neq(DropKinds(if is_upright(transform) { loose.kind } else { 0 }));
    }
}

fn is_upright(piece: &Transform) -> bool {
    piece.rotation.angle_between(Quat::IDENTITY) < MOST_TILT.to_radians()
}

fn turn_a_quarter(press: On<Pointer<Press>>, mut pieces: Query<&mut Transform, With<Loose>>) {
    if press.button == PointerButton::Secondary
        && let Ok(mut transform) = pieces.get_mut(press.entity)
    {
        transform.rotate_z(-FRAC_PI_2);
    }
}

/// Goes by where a piece lies, however it got there: dropped, thrown, carried or turned.
pub fn come_home(
    pieces: Query<(Entity, &Name, &Loose, Ref<Transform>, Has<Held>, Has<Carried>)>,
    mut log: ResMut<EventLog>,
    mut commands: Commands,
) {
    let mut to_go = pieces.count();
    for (piece, name, loose, transform, is_held, is_carried) in &pieces {
        let is_at_rest = !(transform.is_changed() || is_held || is_carried);
        if is_at_rest
            && is_upright(&transform)
            && transform.translation.xy().distance(loose.home) < REACH
        {
            let home = Settling(pose(loose.home, 0.0, HOME_LAYER));
            commands.entity(piece).remove::<Handling>().insert((home, Pickable::IGNORE));
            log.add(Kind::Hit, format!("{name} is home"));
            to_go -= 1;
            if to_go == 0 {
                log.add(Kind::Hit, "Solved".into());
            }
        }
    }
}

pub fn settle(
    mut pieces: Query<(Entity, &mut Transform, &Settling)>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    for (piece, mut transform, &Settling(home)) in &mut pieces {
        let seconds = time.delta_secs();
        transform.translation = transform
            .translation
            .with_z(HOME_LAYER)
            .move_towards(home.translation, 200.0 * seconds);
        transform.rotation = transform.rotation.rotate_towards(home.rotation, 5.0 * seconds);
        if transform.translation == home.translation
            && transform.rotation.angle_between(home.rotation) < 0.01
        {
            *transform = home;
            commands.entity(piece).remove::<Settling>();
        }
    }
}
