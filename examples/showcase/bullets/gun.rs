//! Fires shots, moves them, and counts what becomes of them.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use super::{Layer, Settings, range::Blade};
use crate::{
    art::Stencils,
    naming::StopsAtFirstHit,
    palette::{self, tint},
    scene::Prop,
    sparks::Spark,
    stage::{STAGE, pose},
};

pub const BULLET_RADIUS: f32 = 3.5;
const BARREL_LENGTH: f32 = 70.0;

/// How far the gun turns to each side, in radians.
const ARC: f32 = 0.36;

#[derive(Resource, Default)]
pub struct Tally {
    pub fired: u32,
    pub caught: u32,
    pub escaped: u32,
}

#[derive(Component, Default)]
pub struct Gun {
    seconds: f32,
    /// It fires when this reaches 1.
    loaded: f32,
    shots: u32,
}

#[derive(Component)]
pub struct Bullet {
    pub velocity: Vec2,
    pub muzzle: Vec2,
    pub(super) layer: Layer,
}

/// From the muzzle, along the barrel.
pub fn line_of_fire(gun: &Transform) -> Ray2d {
    let direction = Dir2::new(gun.right().xy()).unwrap_or(Dir2::X);
    Ray2d::new(gun.translation.xy() + direction * BARREL_LENGTH, direction)
}

pub fn spawn(mut commands: Commands, stencils: Res<Stencils>) {
    let disc = |color, diameter, layer| {
        let (image, custom_size) = (stencils.disc.clone(), Some(Vec2::splat(diameter)));
        (
            Sprite { image, color: tint(color), custom_size, ..default() },
            pose(Vec2::ZERO, 0.0, layer),
        )
    };
    let tube = |color, size: Vec2, end: f32, layer| {
        (Sprite::from_color(tint(color), size), pose(Vec2::X * (end - size.x / 2.0), 0.0, layer))
    };
    commands.insert_resource(Tally::default());
    commands.spawn((
        (Prop, Gun::default(), Visibility::default()),
        pose(Vec2::X * -390.0, 0.0, 0.0),
        children![
            disc(palette::EDGE, 76.0, 0.0),
            tube(palette::MUTED, vec2(BARREL_LENGTH, 16.0), BARREL_LENGTH, 0.1),
            tube(palette::CREAM, vec2(10.0, 22.0), BARREL_LENGTH, 0.2),
            disc(palette::CREAM, 46.0, 0.3),
            disc(palette::CORAL, 22.0, 0.4),
        ],
    ));
}

pub fn fire(
    mut commands: Commands,
    gun: Single<(&mut Gun, &mut Transform)>,
    settings: Res<Settings>,
    mut tally: ResMut<Tally>,
    time: Res<Time>,
) {
    let (mut gun, mut transform) = gun.into_inner();
    gun.seconds += time.delta_secs();
    transform.rotation = Quat::from_rotation_z((gun.seconds * 2.9).sin() * ARC);

    gun.loaded += time.delta_secs() * settings.shots_a_second;
    if gun.loaded < 1.0 {
        return;
    }
    gun.loaded = gun.loaded.fract();
    gun.shots += 1;
    tally.fired += 1;

    let Ray2d { origin, direction } = line_of_fire(&transform);
    let layer = if gun.shots.is_multiple_of(2) { Layer::AmberShot } else { Layer::BlueShot };
    commands
        .spawn((
            (Prop, StopsAtFirstHit, Name::new(format!("Shot {}", gun.shots))),
            Bullet { velocity: direction * settings.speed, muzzle: origin, layer },
            HitPoints::circle(BULLET_RADIUS),
            HitLayers::new(layer, [Layer::Glass, Layer::Steel]),
            pose(origin, 0.0, 0.0),
        ))
        .insert_if(Swept::default(), || settings.swept);
}

pub fn switch_sweeps(
    movers: Query<(Entity, Has<Swept>), Or<(With<Bullet>, With<Blade>)>>,
    settings: Res<Settings>,
    mut commands: Commands,
) {
    for (entity, _) in movers.iter().filter(|&(_, is_swept)| is_swept != settings.swept) {
        commands.entity(entity).remove::<Swept>().insert_if(Swept::default(), || settings.swept);
    }
}

pub fn fly(mut bullets: Query<(&Bullet, &mut Transform)>, time: Res<Time>) {
    for (bullet, mut transform) in &mut bullets {
        transform.translation += (bullet.velocity * time.delta_secs()).extend(0.0);
    }
}

pub fn settle_shots(
    mut commands: Commands,
    bullets: Query<(Entity, &Bullet, &Transform)>,
    collisions: Collisions,
    mut tally: ResMut<Tally>,
) {
    for (entity, bullet, transform) in &bullets {
        // A swept shot may cross several walls in one step. The earliest is the one that stops it.
        if let Some(hit) = collisions.earliest(entity, |_| true) {
            tally.caught += 1;
            commands.spawn(Spark::new(hit.contact.point, 26.0, bullet.layer.color()));
            commands.entity(entity).despawn();
        } else if !STAGE.contains(transform.translation.xy()) {
            tally.escaped += 1;
            let edge = transform.translation.xy().clamp(STAGE.min, STAGE.max);
            commands.spawn(Spark::new(edge, 18.0, palette::RED));
            commands.entity(entity).despawn();
        }
    }
}
