//! A complete little game: fitted sprites, swept bullets, layers and a screen that wraps around.
//!
//! The arrow keys steer, Space fires, Enter starts again and H shows the hit shapes.

use std::f32::consts::TAU;

use bevy::camera::ScalingMode;
use bevy::ecs::entity::EntityHashSet;
use bevy::input::common_conditions::{input_just_pressed, input_pressed};
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

const FIELD: Vec2 = Vec2::new(1280.0, 720.0);
/// How far beyond the field's edge things go before they wrap, so that they jump unseen.
const MARGIN: f32 = 60.0;
const SHIELD_SECONDS: f32 = 3.0;
const RELOAD_SECONDS: f32 = 0.2;
/// At 60 frames a second, a bullet would step right over the tip of a rock without `Swept`.
const BULLET_SPEED: f32 = 1500.0;
const BULLET_SECONDS: f32 = 0.5;
/// The picture, speed and score of each size of rock, the largest first.
const ROCKS: [(&str, f32, u32); 3] = [
    ("shapes/asteroid_large.png", 50.0, 20),
    ("shapes/asteroid_medium.png", 90.0, 50),
    ("shapes/asteroid_small.png", 140.0, 100),
];

enum Layer {
    Ship,
    Bullet,
    Rock,
}

impl HitLayer for Layer {
    fn bits(self) -> u32 {
        1 << self as u32
    }
}

#[derive(Resource, Default)]
struct Game {
    score: u32,
    lives: u32,
    wave: u32,
}

/// Everything in play has this.
#[derive(Component, Default)]
struct Motion {
    velocity: Vec2,
    spin: f32,
}

/// Both are in seconds left.
#[derive(Component)]
struct Ship {
    shield: f32,
    reload: f32,
}

#[derive(Component)]
struct Bullet {
    seconds_left: f32,
}

#[derive(Component)]
struct Rock {
    /// An index into [`ROCKS`].
    size: usize,
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HitTestPlugin::default(), HitTestDebugPlugin))
        .insert_resource(ClearColor(Color::srgb(0.03, 0.03, 0.08)))
        .insert_resource(HitTestDebug::disabled())
        .init_resource::<Game>()
        .add_systems(Startup, (spawn_camera, restart))
        .add_systems(
            Update,
            (
                restart.run_if(input_just_pressed(KeyCode::Enter)),
                toggle_shapes.run_if(input_just_pressed(KeyCode::KeyH)),
                launch_ship.run_if(not(any_with_component::<Ship>)),
                launch_wave.run_if(not(any_with_component::<Rock>)),
                (steer, fade_shield, age_bullets, drift).chain(),
                // After `drift`, so that a bullet is first seen at the gun and swept from there.
                fire.run_if(input_pressed(KeyCode::Space)),
                draw_status,
            )
                .chain(),
        )
        .add_systems(PostUpdate, (shoot_rocks, crash).chain().after(HitTestSystems::Report))
        .run();
}

fn spawn_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: FIELD.x, min_height: FIELD.y };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::Orthographic(projection)));
}

fn restart(mut commands: Commands, in_play: Query<Entity, With<Motion>>, mut game: ResMut<Game>) {
    for entity in &in_play {
        commands.entity(entity).despawn();
    }
    *game = Game { lives: 3, ..default() };
}

fn toggle_shapes(mut debug: ResMut<HitTestDebug>) {
    debug.enabled = !debug.enabled;
}

fn launch_ship(mut commands: Commands, assets: Res<AssetServer>, game: Res<Game>) {
    if game.lives > 0 {
        commands.spawn((
            Ship { shield: SHIELD_SECONDS, reload: 0.0 },
            Motion::default(),
            Sprite::from_image(assets.load("shapes/ship.png")),
            Transform::from_xyz(0.0, 0.0, 1.0).with_scale(Vec3::splat(0.6)),
            FitSprite::points(8),
            // It accepts no layer until its shield has faded.
            HitLayers::new(Layer::Ship, HitLayers::NONE),
        ));
    }
}

fn launch_wave(mut commands: Commands, assets: Res<AssetServer>, mut game: ResMut<Game>) {
    game.wave += 1;
    for _ in 0..game.wave + 3 {
        let heading = random_direction();
        let on_the_edge = heading / heading.abs().max_element() * (FIELD / 2.0 + MARGIN);
        commands.spawn(rock(0, on_the_edge, &assets));
    }
}

fn rock(size: usize, position: Vec2, assets: &AssetServer) -> impl Bundle {
    let (picture, speed, _) = ROCKS[size];
    (
        Rock { size },
        Motion { velocity: random_direction() * speed, spin: fastrand::f32() * 2.0 - 1.0 },
        Sprite::from_image(assets.load(picture)),
        Transform::from_translation(position.extend(0.0)),
        FitSprite::points(8),
        // Rocks pass through each other, so those pairs are never tested.
        HitLayers::new(Layer::Rock, [Layer::Ship, Layer::Bullet]),
    )
}

fn random_direction() -> Vec2 {
    Vec2::from_angle(fastrand::f32() * TAU)
}

fn steer(
    ship: Single<(&mut Ship, &mut Motion, &Transform)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut ship, mut motion, transform) = ship.into_inner();
    let held = |key| f32::from(keys.pressed(key));
    motion.spin = 4.0 * (held(KeyCode::ArrowLeft) - held(KeyCode::ArrowRight));
    motion.velocity += transform.up().xy() * held(KeyCode::ArrowUp) * 500.0 * time.delta_secs();
    motion.velocity *= ops::exp(-0.7 * time.delta_secs());
    ship.reload -= time.delta_secs();
}

fn fade_shield(
    ship: Single<(&mut Ship, &mut HitLayers, &Transform)>,
    time: Res<Time>,
    mut gizmos: Gizmos,
) {
    let (mut ship, mut layers, transform) = ship.into_inner();
    ship.shield -= time.delta_secs();
    if ship.shield > 0.0 {
        let color = Color::srgba(0.4, 0.8, 1.0, ship.shield / SHIELD_SECONDS);
        gizmos.circle_2d(transform.translation.xy(), 42.0, color);
    } else {
        layers.set_if_neq(HitLayers::new(Layer::Ship, Layer::Rock));
    }
}

fn fire(mut commands: Commands, ship: Single<(&mut Ship, &Transform)>) {
    let (mut ship, transform) = ship.into_inner();
    if ship.reload > 0.0 {
        return;
    }
    ship.reload = RELOAD_SECONDS;
    let (size, nose) = (Vec2::new(3.0, 14.0), transform.translation + transform.up() * 30.0);
    commands.spawn((
        Bullet { seconds_left: BULLET_SECONDS },
        Motion { velocity: transform.up().xy() * BULLET_SPEED, spin: 0.0 },
        Sprite::from_color(Color::srgb(1.0, 0.85, 0.3), size),
        Transform::from_translation(nose).with_rotation(transform.rotation),
        OrientedRect::from_size(size),
        HitLayers::new(Layer::Bullet, Layer::Rock),
        Swept::default(),
    ));
}

fn age_bullets(mut commands: Commands, mut bullets: Query<(Entity, &mut Bullet)>, time: Res<Time>) {
    for (entity, mut bullet) in &mut bullets {
        bullet.seconds_left -= time.delta_secs();
        if bullet.seconds_left < 0.0 {
            commands.entity(entity).despawn();
        }
    }
}

fn drift(mut in_play: Query<(&Motion, &mut Transform, Option<&mut Swept>)>, time: Res<Time>) {
    let edge = FIELD / 2.0 + MARGIN;
    for (motion, mut transform, swept) in &mut in_play {
        let mut position = transform.translation.xy() + motion.velocity * time.delta_secs();
        if position.abs().cmpgt(edge).any() {
            position = (position + edge).rem_euclid(edge * 2.0) - edge;
            // Otherwise the bullet would sweep back across the whole field.
            if let Some(mut swept) = swept {
                swept.teleport();
            }
        }
        transform.translation = position.extend(transform.translation.z);
        transform.rotate_z(motion.spin * time.delta_secs());
    }
}

fn shoot_rocks(
    mut commands: Commands,
    bullets: Query<Entity, With<Bullet>>,
    rocks: Query<(&Rock, &Transform)>,
    collisions: Collisions,
    assets: Res<AssetServer>,
    mut game: ResMut<Game>,
) -> Result {
    let mut broken = EntityHashSet::new();
    // A swept bullet may cross several rocks in one step. The first one stops it.
    for hit in bullets.iter().filter_map(|bullet| collisions.earliest(bullet, &rocks)) {
        commands.entity(hit.entity).despawn();
        // Two bullets may reach one rock in the same step.
        if broken.insert(hit.other) {
            let (&Rock { size }, transform) = rocks.get(hit.other)?;
            let (_, _, score) = ROCKS[size];
            game.score += score;
            commands.entity(hit.other).despawn();
            if size + 1 < ROCKS.len() {
                commands.spawn(rock(size + 1, transform.translation.xy(), &assets));
                commands.spawn(rock(size + 1, transform.translation.xy(), &assets));
            }
        }
    }
    Ok(())
}

fn crash(
    mut commands: Commands,
    ship: Single<Entity, With<Ship>>,
    collisions: Collisions,
    mut game: ResMut<Game>,
) {
    // The layers let nothing but a rock hit the ship.
    if collisions.is_hit(*ship) {
        game.lives -= 1;
        commands.entity(*ship).despawn();
    }
}

fn draw_status(game: Res<Game>, mut gizmos: Gizmos) {
    let mut write = |y, size, text: &str| {
        gizmos.text_2d(Vec2::Y * y, text, size, Vec2::ZERO, Color::WHITE);
    };
    let Game { score, lives, wave } = *game;
    write(325.0, 20.0, &format!("Score {score}    Lives {lives}    Wave {wave}"));
    write(-335.0, 14.0, "Arrows steer    Space fires    Enter restarts    H shows shapes");
    if lives == 0 {
        write(0.0, 56.0, "GAME OVER");
    }
}
