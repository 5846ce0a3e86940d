//! Outrun a growing horde with the arrow keys, while lightning strikes the nearest three.
//! Each enemy walks straight at the hero. `HitCrowd` keeps them apart, and `HitMover` out of the pillars.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_hit_test::prelude::*;

const PILLARS: u32 = 0b0010;
const HERO: u32 = 0b0100;
const ENEMIES: u32 = 0b1000;

const HERO_SPEED: f32 = 170.0;
const ENEMY_SPEED: f32 = 75.0;
const LIGHTNING_RANGE: f32 = 170.0;
const MOST_ENEMIES: usize = 1500;

#[derive(Component, Default)]
struct Hero {
    wounds: f32,
    kills: usize,
    /// Where the last lightning struck.
    strikes: Vec<Vec2>,
}

#[derive(Component)]
struct Enemy;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, rules))
        .insert_resource(ClearColor(Color::srgb_u8(21, 24, 36)))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(Update, (dress, show))
        .run()
}

/// All that needs no window, so that the test can play it.
fn rules(app: &mut App) {
    let every = |milliseconds| on_timer(Duration::from_millis(milliseconds));
    let play = (run, chase, suffer, strike.run_if(every(250)), send_wave.run_if(every(500)));
    app.add_plugins(HitTestPlugin::default())
        .add_systems(Startup, spawn_field)
        .add_systems(Update, play.chain().run_if(|hero: Single<&Hero>| hero.wounds < 100.0));
}

fn circle(center: Vec2, radius: f32, layer: u32, hits: u32) -> impl Bundle {
    (
        HitPoints::circle(radius),
        HitLayers::new(layer, hits),
        Transform::from_translation(center.extend(0.0)),
    )
}

fn spawn_field(mut commands: Commands) {
    commands.spawn((
        Hero::default(),
        circle(Vec2::ZERO, 11.0, HERO, ENEMIES),
        HitMover::new(PILLARS),
    ));
    // As a sunflower's seeds lie, so that they are spread evenly.
    for nth in (1..400_u16).map(f32::from) {
        let center = Vec2::from_angle(nth * 2.4) * 130.0 * nth.sqrt();
        commands.spawn(circle(center, 20.0 + nth % 3.0 * 8.0, PILLARS, HitLayers::NONE));
    }
}

/// A whole wave starts on one spot, and spreads out by itself.
fn send_wave(
    hero: Single<&Transform, With<Hero>>,
    enemies: Query<(), With<Enemy>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let spot = hero.translation.xy() + Vec2::from_angle(time.elapsed_secs() * 4.8) * 760.0;
    for nth in enemies.count()..MOST_ENEMIES.min(enemies.count() + 25) {
        let (radius, weight) = if nth % 40 == 0 { (18.0, 8.0) } else { (8.0, 1.0) };
        let crowd = HitCrowd::new(ENEMIES | HERO).with_weight(weight);
        commands.spawn((Enemy, circle(spot, radius, ENEMIES, HERO), HitMover::new(PILLARS), crowd));
    }
}

fn run(
    mut hero: Single<&mut Transform, With<Hero>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = vec3(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowDown, KeyCode::ArrowUp),
        0.0,
    );
    hero.translation += way.normalize_or_zero() * HERO_SPEED * time.delta_secs();
}

fn chase(
    mut enemies: Query<&mut Transform, With<Enemy>>,
    hero: Single<&Transform, (With<Hero>, Without<Enemy>)>,
    time: Res<Time>,
) {
    for mut enemy in &mut enemies {
        enemy.translation =
            enemy.translation.move_towards(hero.translation, ENEMY_SPEED * time.delta_secs());
    }
}

/// By the layers, the only pairs are of the hero and an enemy.
fn suffer(mut hero: Single<&mut Hero>, collisions: Collisions, time: Res<Time>) {
    hero.wounds += 3.0 * collisions.len() as f32 * time.delta_secs();
}

fn strike(hero: Single<(&mut Hero, &Transform)>, hits: HitQuery, mut commands: Commands) {
    let (mut hero, transform) = hero.into_inner();
    let victims = hits.nearest_n(
        transform.translation.xy(),
        3,
        LIGHTNING_RANGE,
        HitFilter::in_layers(ENEMIES),
    );
    victims.iter().for_each(|victim| commands.entity(victim.entity).try_despawn());
    hero.kills += victims.len();
    hero.strikes = victims.iter().map(|victim| victim.point).collect();
}

fn dress(
    new: Query<(Entity, &HitPoints, &HitLayers), Added<HitPoints>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    // Shared, so that the horde is drawn in one batch.
    mut looks: Local<std::collections::HashMap<u32, (Mesh2d, MeshMaterial2d<ColorMaterial>)>>,
    mut commands: Commands,
) {
    for (entity, shape, layers) in &new {
        let radius = shape.points[0].radius;
        let color = match layers.memberships {
            HERO => Color::srgb_u8(140, 217, 255),
            ENEMIES => Color::hsl(radius * 2.0 - 10.0, 0.8, 0.64),
            _ => Color::srgb_u8(62, 70, 102),
        };
        let make =
            || (Mesh2d(meshes.add(Circle::new(radius))), MeshMaterial2d(materials.add(color)));
        commands
            .entity(entity)
            .try_insert(looks.entry(radius.to_bits()).or_insert_with(make).clone());
    }
}

fn show(
    hero: Single<(&Hero, &GlobalTransform)>,
    mut camera: Single<&mut Transform, With<Camera>>,
    window: Single<&mut Window>,
    mut gizmos: Gizmos,
) {
    let (hero, place) = *hero;
    camera.translation = place.translation();
    hero.strikes
        .iter()
        .for_each(|&end| gizmos.line_2d(place.translation().xy(), end, Color::WHITE));
    let title = format!(
        "Survivors | Health: {:.0} | Kills: {}",
        (100.0 - hero.wounds).max(0.0),
        hero.kills
    );
    window.into_inner().map_unchanged(|it| &mut it.title).set_if_neq(title);
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::time::TimeUpdateStrategy;

    #[test]
    fn a_hero_who_stands_still_kills_some_and_is_overrun() -> Result {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, rules))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 12))
            .init_resource::<ButtonInput<KeyCode>>()
            .update();
        (0..170).for_each(|_| app.update());
        let hero = app.world_mut().query::<&Hero>().single(app.world())?;
        assert!(hero.kills > 20 && hero.wounds > 1.0, "{}, {}", hero.kills, hero.wounds);
        Ok(())
    }
}
