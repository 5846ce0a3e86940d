//! Throws grenades, bounces them, and lets them burst.

use bevy::prelude::*;
use bevy_egui::egui::Stroke;
use bevy_hit_test::prelude::*;

use super::{Settings, ground};
use crate::{
    canvas::Canvas,
    event_log::{EventLog, Kind},
    palette,
    scene::Prop,
    selection::{Unselectable, press_only},
    sparks::Spark,
    stage::{STAGE, pose},
};

const MUZZLE: Vec2 = vec2(-400.0, 190.0);
/// Earth is heaped no higher, so that the mortar stays free.
const HIGHEST_EARTH: f32 = MUZZLE.y - 50.0;
const RADIUS: f32 = 7.0;
const GRAVITY: Vec2 = vec2(0.0, -700.0);
/// In seconds, as are the next two.
const FUSE: f32 = 2.4;
const FLIGHT: f32 = 1.1;
const RELOAD: f32 = 0.7;
/// The share of its speed that a grenade keeps in a frame on the ground.
const GRIP: f32 = 0.92;

#[derive(Component)]
pub struct Mortar {
    reload: Timer,
    rng: fastrand::Rng,
}

#[derive(Component)]
pub struct Grenade {
    velocity: Vec2,
    fuse: Timer,
    trail: Vec<Vec2>,
    last_bounce: Option<Ray2d>,
}

pub fn spawn_mortar(mut commands: Commands) {
    let mortar = Mortar {
        reload: Timer::from_seconds(RELOAD, TimerMode::Repeating),
        rng: fastrand::Rng::with_seed(3),
    };
    // As large as the stage, to take the presses.
    let sky = (OrientedRect::from_size(STAGE.size()), press_only(), pose(Vec2::ZERO, 0.0, 5.0));
    commands.spawn((Prop, Unselectable, mortar, sky)).observe(throw_at_pointer);
    commands.spawn(grenade(vec2(-110.0, -60.0)));
}

/// It passes through `target`, unless something is in the way.
fn grenade(target: Vec2) -> impl Bundle {
    let velocity = (target - MUZZLE) / FLIGHT - GRAVITY * FLIGHT / 2.0;
    let fuse = Timer::from_seconds(FUSE, TimerMode::Once);
    (
        (Prop, Grenade { velocity, fuse, trail: Vec::new(), last_bounce: None }),
        (HitPoints::circle(RADIUS), press_only()),
        (HitMover::new(ground::LAYER), HitBounce::default()),
        pose(MUZZLE, 0.0, 1.0),
    )
}

fn throw_at_pointer(press: On<Pointer<Press>>, mut commands: Commands, mut log: ResMut<EventLog>) {
    if let Some(Vec3 { x, y, .. }) = press.hit.position {
        commands.spawn(grenade(vec2(x, y)));
        log.add(
            Kind::Hand,
            format!("Grenade is thrown at {}, {}", x.round() + 0.0, y.round() + 0.0),
        );
    }
}

pub fn fire_by_itself(
    mut commands: Commands,
    mut mortar: Single<&mut Mortar>,
    settings: Res<Settings>,
    time: Res<Time>,
) {
    if mortar.reload.tick(time.delta()).just_finished() && settings.fires_itself {
        commands.spawn(grenade(vec2(mortar.rng.f32() * 600.0 - 320.0, -60.0)));
    }
}

pub fn fly(
    mut grenades: Query<(&mut Grenade, &mut HitBounce, &Touching, &mut Transform)>,
    settings: Res<Settings>,
    time: Res<Time>,
) {
    for (mut grenade, mut bounce, touching, mut transform) in &mut grenades {
        bounce.keeps = settings.bounce;
        if let Some(touch) = touching.wall() {
            grenade.velocity = touching.clip_velocity(grenade.velocity) * GRIP;
            grenade.last_bounce =
                Dir2::new(touch.normal).ok().map(|it| Ray2d::new(touch.point, it));
        }
        if time.delta_secs() > 0.0 {
            grenade.trail.push(transform.translation.xy());
            grenade.velocity += GRAVITY * time.delta_secs();
            transform.translation += (grenade.velocity * time.delta_secs()).extend(0.0);
        }
    }
}

pub fn burst(
    mut commands: Commands,
    mut grenades: Query<(Entity, &mut Grenade, &Transform)>,
    ground: Single<(&mut HitMask, &GlobalTransform, &Sprite)>,
    mut images: ResMut<Assets<Image>>,
    settings: Res<Settings>,
    mut log: ResMut<EventLog>,
    time: Res<Time>,
) -> Result {
    let (mut mask, &place, sprite) = ground.into_inner();
    for (entity, mut grenade, &at) in &mut grenades {
        if !STAGE.contains(at.translation.xy().min(Vec2::new(f32::MAX, STAGE.max.y))) {
            commands.entity(entity).despawn();
        } else if grenade.fuse.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
            commands.spawn(Spark::new(
                at.translation.xy(),
                settings.blast_radius * 1.4,
                palette::AMBER,
            ));
            let blast = HitPoints::circle(settings.blast_radius);
            let (changed, deed) = match settings.fills {
                true => (heap_up(&mut mask, place, &blast, at), "heaps up earth"),
                false => (mask.carve(place, &blast, at), "blasts a crater"),
            };
            if let Some((changed, mut image)) = changed.zip(images.get_mut(&sprite.image)) {
                ground::redraw(&mut image, &mask, changed)?;
                log.add(
                    Kind::Hit,
                    format!("Grenade {deed}, {} × {}", changed.width(), changed.height()),
                );
            }
        }
    }
    Ok(())
}

fn heap_up(
    mask: &mut HitMask,
    place: GlobalTransform,
    earth: &HitPoints,
    at: Transform,
) -> Option<URect> {
    let filled = mask.fill(place, earth, at)?;
    let sky = OrientedRect::from_size(STAGE.size())
        .with_offset(Vec2::Y * (HIGHEST_EARTH + STAGE.half_size().y));
    mask.carve(place, &sky, Transform::IDENTITY);
    Some(filled)
}

pub fn draw(grenades: Query<(&Grenade, &Transform)>, canvas: Res<Canvas>) {
    for (grenade, transform) in &grenades {
        canvas.dashes(&grenade.trail, Stroke::new(1.0, palette::MUTED.gamma_multiply(0.7)));
        if let Some(normal) = grenade.last_bounce {
            canvas.line(normal.origin, normal.get_point(34.0), Stroke::new(2.0, palette::AMBER));
        }
        let color = palette::CREAM.lerp_to_gamma(palette::RED, grenade.fuse.fraction().powi(2));
        canvas.circle(
            transform.translation.xy(),
            RADIUS,
            color,
            Stroke::new(1.5, palette::BACKDROP),
        );
    }
    canvas.circle(MUZZLE, 20.0, palette::EDGE, Stroke::new(2.0, palette::MUTED));
    canvas.circle(MUZZLE, 9.0, palette::BACKDROP, Stroke::NONE);
}

#[test]
fn no_heap_of_earth_buries_the_mortar() {
    let mut mask = HitMask::from_fn(STAGE.size().as_uvec2(), |_| false);
    heap_up(&mut mask, default(), &HitPoints::circle(120.0), pose(MUZZLE, 0.0, 0.0));
    let is_earth =
        |below: f32| mask.pixel_at(MUZZLE - Vec2::Y * below).is_some_and(|it| mask.get(it));
    assert_eq!([-100.0, 0.0, 3.0 * RADIUS, 100.0].map(is_earth), [false, false, false, true]);
}
