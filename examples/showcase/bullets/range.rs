//! What there is to hit.

use std::f32::consts::FRAC_PI_2;

use bevy::{prelude::*, sprite::Anchor};
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::prelude::*;

use super::{Layer, Settings};
use crate::{
    art::Stencils,
    palette::{self, tint},
    scene::Prop,
    selection::Selected,
    stage::{STAGE, pose},
    turning::Turnable,
};

const THICKNESS: f32 = 4.0;
const BLADE_SIZE: Vec2 = vec2(300.0, 6.0);
const BLADE_PIVOT: Vec2 = vec2(190.0, 190.0);

#[derive(Component, Default)]
pub struct Blade {
    seconds: f32,
}

pub fn spawn(mut commands: Commands, settings: Res<Settings>, stencils: Res<Stencils>) {
    let steel = HitLayers::new(Layer::Steel, [Layer::AmberShot, Layer::BlueShot]);

    // It covers the gun's whole arc, so a shot that gets away has passed through it.
    let size = vec2(THICKNESS, STAGE.height());
    commands.spawn((
        Prop,
        Name::new("Back wall"),
        OrientedRect::from_size(size),
        steel,
        Sprite::from_color(tint(palette::CREAM), size),
        pose(Vec2::X * 380.0, 0.0, 0.0),
    ));

    let hub = Sprite {
        image: stencils.disc.clone(),
        color: tint(palette::MUTED),
        custom_size: Some(Vec2::splat(30.0)),
        ..default()
    };
    commands
        .spawn((
            (Prop, Selected, Name::new("Blade"), Blade::default()),
            OrientedRect::from_size(BLADE_SIZE).with_offset(Vec2::X * BLADE_SIZE.x / 2.0),
            steel,
            (Sprite::from_color(tint(palette::CREAM), BLADE_SIZE), Anchor::CENTER_LEFT),
            pose(BLADE_PIVOT, -90.0, 1.0),
            children![(hub, Transform::from_xyz(0.0, 0.0, 1.0))],
        ))
        .insert_if(Swept::default(), || settings.swept);

    for (name, stops, position, degrees) in [
        ("Amber glass", Layer::AmberShot, vec2(-80.0, 110.0), 14.0),
        ("Blue glass", Layer::BlueShot, vec2(-10.0, -130.0), -16.0),
        ("Amber glass", Layer::AmberShot, vec2(220.0, -235.0), -28.0),
        ("Blue glass", Layer::BlueShot, vec2(60.0, 230.0), 26.0),
    ] {
        let size = vec2(THICKNESS, 170.0);
        let color = tint(stops.color());
        // A hair is hard to grab, so a wider glow takes the press and passes it up to the glass.
        let glow = Sprite {
            image: stencils.blurred_square.clone(),
            color: color.with_alpha(0.07),
            custom_size: Some(size + vec2(80.0, 40.0)),
            ..default()
        };
        commands.spawn((
            (Prop, Turnable::default(), Name::new(name)),
            OrientedRect::from_size(size),
            HitLayers::new(Layer::Glass, stops),
            Sprite::from_color(color, size),
            pose(position, degrees, 3.0),
            (Draggable::default(), DragBounds::new(STAGE).with_body_size(size)),
            children![(glow, Pickable::default(), Transform::from_xyz(0.0, 0.0, -0.5))],
        ));
    }
}

pub fn swing_blade(blade: Single<(&mut Blade, &mut Transform)>, time: Res<Time>) {
    let (mut blade, mut transform) = blade.into_inner();
    blade.seconds += time.delta_secs();
    transform.rotation = Quat::from_rotation_z((blade.seconds * 2.6).sin() * 0.62 - FRAC_PI_2);
}
