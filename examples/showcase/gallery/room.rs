//! The walls, the paintings, and the ways to lay them out.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_egui::egui::Color32;
use bevy_hit_test::prelude::*;

use super::{Settings, inset::INSET, overlay::CornerGlow};
use crate::{
    art::{Png, png},
    palette,
    scene::Prop,
    selection::Selected,
    stage::{STAGE, pose},
    turning::Turnable,
};

/// Deep enough that whatever sinks into a wall is pushed back into the room.
const WALL_DEPTH: f32 = 1000.0;

const WALLS: u32 = 0b010;
const INSET_LAYER: u32 = 0b100;

/// In logical pixels a second.
pub const FASTEST_THROW: f32 = 3000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// One painting is sent into the others, as in a game of pool.
    Break,
    Tidy,
    CrossedBars,
}

/// A painting or a bar.
#[derive(Component, Clone, Copy)]
#[require(Prop, Turnable, CornerGlow)]
pub enum Exhibit {
    Painting { file: Png },
    Bar { color: Color32 },
}

struct Painting {
    name: &'static str,
    file: Png,
    size: Vec2,
    tidy: Vec2,
    /// The position and the angle in degrees before the break.
    racked: (Vec2, f32),
}

const PAINTINGS: [Painting; 6] = [
    Painting {
        name: "Sunset",
        file: png!("paintings" / "sunset"),
        size: vec2(220.0, 150.0),
        tidy: vec2(-300.0, -250.0),
        racked: (vec2(-315.0, -250.0), 18.0),
    },
    Painting {
        name: "Peaks",
        file: png!("paintings" / "peaks"),
        size: vec2(140.0, 196.0),
        tidy: vec2(-300.0, 230.0),
        racked: (vec2(-10.0, -30.0), -24.0),
    },
    Painting {
        name: "Arches",
        file: png!("paintings" / "arches"),
        size: vec2(110.0, 146.0),
        tidy: vec2(-110.0, 230.0),
        racked: (vec2(-235.0, 110.0), 28.0),
    },
    Painting {
        name: "Vase",
        file: png!("paintings" / "still_life"),
        size: vec2(146.0, 166.0),
        tidy: vec2(70.0, 230.0),
        racked: (vec2(200.0, -30.0), 20.0),
    },
    Painting {
        name: "Dunes",
        file: png!("paintings" / "dunes"),
        size: vec2(200.0, 116.0),
        tidy: vec2(20.0, -250.0),
        racked: (vec2(-20.0, 205.0), -16.0),
    },
    Painting {
        name: "Tiles",
        file: png!("paintings" / "quarters"),
        size: vec2(136.0, 136.0),
        tidy: vec2(310.0, -250.0),
        racked: (vec2(-45.0, -248.0), 38.0),
    },
];

pub fn spawn_walls(mut commands: Commands) {
    let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|outward| {
        let center = outward * (STAGE.half_size() + WALL_DEPTH / 2.0);
        ("Wall", WALLS, Rect::from_center_size(center, Vec2::splat(WALL_DEPTH)))
    });
    // The inset is solid, so that it never hides a painting.
    let inset =
        ("Inset", WALLS | INSET_LAYER, Rect::from_corners(INSET.min, INSET.min + WALL_DEPTH));

    for (name, layers, rect) in sides.into_iter().chain([inset]) {
        commands.spawn((
            Prop,
            Name::new(name),
            OrientedRect::from_size(rect.size()),
            pose(rect.center(), 0.0, 0.0),
            // Walls meet the first layer, where exhibits are by default, and not each other.
            HitLayers::new(layers, 0b01),
            Pickable::IGNORE,
        ));
    }
}

pub fn spawn_exhibits(mut commands: Commands, settings: Res<Settings>) {
    if settings.layout == Layout::CrossedBars {
        commands.spawn((bar("Teal bar", palette::TEAL, 20.0, 0.0), Selected));
        commands.spawn(bar("Violet bar", palette::VIOLET, 100.0, 1.0));
        return;
    }

    for (index, painting) in PAINTINGS.iter().enumerate() {
        let is_break = settings.layout == Layout::Break;
        let (position, degrees) = if is_break { painting.racked } else { (painting.tidy, 0.0) };
        let inertia = match index {
            0 if is_break => Inertia::new(vec2(960.0, 720.0)).with_spin(-1.5),
            _ => Inertia::default(),
        };
        let draggable = Draggable::default()
            .with_swing(painting.size.x / 2.0)
            .with_throw_speeds(50.0, FASTEST_THROW);
        commands
            .spawn((
                Name::new(painting.name),
                Exhibit::Painting { file: painting.file },
                OrientedRect::from_size(painting.size),
                pose(position, degrees, index as f32),
                draggable,
                inertia.with_rest_speed(6.0),
                loose_bounds(),
            ))
            .insert_if(Selected, || index == 0);
    }
}

/// Without `Inertia`, bars do not bounce apart.
fn bar(name: &'static str, color: Color32, degrees: f32, layer: f32) -> impl Bundle {
    (
        Name::new(name),
        Exhibit::Bar { color },
        OrientedRect::new(440.0, 56.0),
        pose(vec2(-70.0, -50.0), degrees, layer),
        Draggable::default(),
    )
}

/// A free painting may sink into a wall for a frame, because that overlap is what makes it bounce
/// and spin. Only its centre is fenced in.
fn loose_bounds() -> DragBounds {
    DragBounds::new(STAGE).with_bounce(0.5)
}

pub fn loosen_bounds(
    release: On<Released>,
    mut exhibits: Query<&mut DragBounds, With<Exhibit>>,
    mut commands: Commands,
) {
    if let Ok(mut bounds) = exhibits.get_mut(release.entity) {
        *bounds = loose_bounds();
        commands.entity(release.entity).try_remove::<HitMover>();
    }
}

/// Walls cannot push back on a held exhibit, so all of it is fenced in, and it slides around the inset.
pub fn tighten_bounds(
    grab: On<Grabbed>,
    exhibits: Query<&OrientedRect, With<Exhibit>>,
    mut commands: Commands,
) {
    if let Ok(rect) = exhibits.get(grab.entity) {
        commands
            .entity(grab.entity)
            .insert((DragBounds::new(STAGE).with_body_size(rect.size), HitMover::new(INSET_LAYER)));
    }
}
