//! A small platformer: slopes, one-way ledges, a lift, a ferry, a crate and coins.
//!
//! Arrows run, Space jumps, also off a wall, and Shift dashes. Down crouches, and with Space drops through
//! a ledge. All that keeps the player out of walls is its `HitMover`.

mod level;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use level::{CRATES, Coin, WALLS};

/// In units a second.
const RUN: f32 = 220.0;
const DASH: f32 = 600.0;
const JUMP: f32 = 620.0;
const GRAVITY: f32 = 1700.0;
/// For how many seconds a dash or a wall jump keeps its course.
const LUNGE: f32 = 0.16;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, game))
        .add_systems(PostStartup, level::paint)
        .add_systems(Update, level::dress)
        .run();
}

fn game(app: &mut App) {
    app.add_plugins(HitTestPlugin::default())
        .add_systems(Startup, (level::spawn, spawn_player))
        .add_systems(
            Update,
            ((fall, steer, travel).chain(), crouch, level::work_lift, level::work_ferry),
        );
}

#[derive(Component, Default, Deref, DerefMut)]
struct Velocity(Vec2);

#[derive(Component, Default)]
#[require(Velocity)]
struct Player {
    /// The seconds until it can be steered again.
    lunge: f32,
    has_dashed: bool,
    /// The speed of the floor that it jumped off.
    drift: f32,
    coins: u32,
}

/// Its foot stays where it is.
fn figure(height: f32) -> HitCapsule {
    HitCapsule::between(vec2(0.0, -9.0), vec2(0.0, height - 31.0), 11.0)
}

fn spawn_player(mut commands: Commands) {
    let mover = HitMover::new(WALLS).with_up(Dir2::Y).with_step_height(6.0);
    let body = (figure(40.0), mover, Pushes::new(CRATES), CornerSlip(6.0));
    commands
        .spawn((Player::default(), body, Transform::from_xyz(-410.0, -150.0, 1.0)))
        .observe(take_coin);
}

fn fall(mut movers: Query<(&mut Velocity, &Touching)>, time: Res<Time>) {
    for (mut velocity, touching) in &mut movers {
        velocity.0 = touching.clip_velocity(velocity.0) - Vec2::Y * GRAVITY * time.delta_secs();
    }
}

fn steer(
    player: Single<(&mut Player, &mut Velocity, &mut HitMover, &Touching)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut player, mut velocity, mut mover, touching) = player.into_inner();
    let way =
        f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    player.lunge -= time.delta_secs();
    if player.lunge <= 0.0 {
        if touching.floor().is_some() {
            (player.drift, player.has_dashed) = (0.0, false);
        }
        velocity.x = RUN * way + player.drift;
    } else if velocity.x.abs() == DASH {
        velocity.y = 0.0;
    }

    if keys.just_pressed(KeyCode::ShiftLeft) && way != 0.0 && !player.has_dashed {
        (velocity.0, player.lunge, player.has_dashed) = (Vec2::X * DASH * way, LUNGE, true);
    } else if keys.just_pressed(KeyCode::Space) {
        if keys.pressed(KeyCode::ArrowDown) {
            mover.drop_through();
        } else if let Some(floor) = touching.floor() {
            (velocity.y, player.drift, player.lunge) =
                (JUMP + floor.velocity.y.max(0.0), floor.velocity.x, 0.0);
        } else if let Some(wall) = touching.wall() {
            (velocity.0, player.drift, player.lunge) =
                (vec2(wall.normal.x * RUN, JUMP), 0.0, LUNGE);
        }
    }
}

fn travel(mut movers: Query<(&Velocity, &mut Transform)>, time: Res<Time>) {
    for (velocity, mut transform) in &mut movers {
        transform.translation += (velocity.0 * time.delta_secs()).extend(0.0);
    }
}

/// Under a low ceiling it stays down.
fn crouch(
    player: Single<(Entity, &HitCapsule), With<Player>>,
    keys: Res<ButtonInput<KeyCode>>,
    hits: HitQuery,
    mut commands: Commands,
) {
    let (player, shape) = *player;
    let wanted = figure(if keys.pressed(KeyCode::ArrowDown) { 26.0 } else { 40.0 });
    if wanted != *shape && hits.has_room(player, &wanted) {
        commands.entity(player).insert(wanted);
    }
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
