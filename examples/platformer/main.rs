//! A small platformer: a grid with slopes and one-way ledges, a lift and coins.
//!
//! Arrows run, Space jumps, and Down drops through a ledge. All that keeps the player out of walls
//! is its `HitMover`.

mod level;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use level::{Coin, WALLS};

/// In units a second.
const RUN: f32 = 220.0;
const JUMP: f32 = 620.0;
const GRAVITY: f32 = 1700.0;

fn main() {
    App::new().add_plugins((DefaultPlugins, game)).add_systems(PostStartup, level::paint).run();
}

fn game(app: &mut App) {
    app.add_plugins(HitTestPlugin::default())
        .add_systems(Startup, (level::spawn, spawn_player))
        .add_systems(Update, (steer, level::work_lift));
}

#[derive(Component, Default)]
struct Player {
    velocity: Vec2,
    coins: u32,
}

fn spawn_player(mut commands: Commands) {
    let shape = HitCapsule::upright(11.0, 18.0);
    let mover = HitMover::new(WALLS).with_up(Dir2::Y).with_step_height(6.0);
    let start = Transform::from_xyz(-400.0, -150.0, 1.0);
    commands.spawn((Player::default(), shape, mover, start)).observe(take_coin);
}

fn steer(
    player: Single<(&mut Player, &mut Transform, &mut HitMover, &Touching)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut player, mut transform, mut mover, touching) = player.into_inner();
    let held = |key| f32::from(keys.pressed(key));
    let mut velocity = touching.clip_velocity(player.velocity);
    velocity.x = RUN * (held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft));
    velocity.y -= GRAVITY * time.delta_secs();
    if touching.floor().is_some() && keys.just_pressed(KeyCode::Space) {
        velocity.y = JUMP;
    }
    if keys.just_pressed(KeyCode::ArrowDown) {
        mover.drop_through();
    }
    transform.translation += (velocity * time.delta_secs()).extend(0.0);
    player.velocity = velocity;
}

fn take_coin(
    hit: On<CollisionStart>,
    coins: Query<(), With<Coin>>,
    mut player: Single<&mut Player>,
    mut commands: Commands,
) {
    if coins.contains(hit.other) {
        commands.entity(hit.other).despawn();
        player.coins += 1;
        info!("Coins: {}", player.coins);
    }
}
