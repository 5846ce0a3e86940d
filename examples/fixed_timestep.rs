//! Hit testing on Bevy's fixed clock, so that the same hits are logged at any frame rate.
//!
//! The clock is slow here, to show the steps. In each, a bullet jumps much farther than the blade
//! is thick, and `Swept` still catches it.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_hit_test::prelude::*;

#[derive(Component)]
struct Bullet;

#[derive(Component)]
struct Blade;

fn main() {
    App::new()
        // Things move in `FixedUpdate`, and are tested right after it.
        .add_plugins((DefaultPlugins, HitTestPlugin::new(FixedPostUpdate), HitTestDebugPlugin))
        .insert_resource(Time::<Fixed>::from_hz(10.0))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, turn)
        .add_systems(FixedUpdate, (fly, fire.run_if(on_timer(Duration::from_millis(300)))).chain())
        .run();
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Blade, OrientedRect::new(4.0, 400.0), Transform::from_xyz(250.0, 0.0, 0.0)));
}

fn turn(mut blade: Single<&mut Transform, With<Blade>>, time: Res<Time>) {
    blade.rotate_z(0.5 * time.delta_secs());
}

fn fly(
    mut commands: Commands,
    mut bullets: Query<(Entity, &mut Transform), With<Bullet>>,
    time: Res<Time>,
) {
    for (bullet, mut transform) in &mut bullets {
        transform.translation.x += 900.0 * time.delta_secs();
        if transform.translation.x > 700.0 {
            commands.entity(bullet).despawn();
        }
    }
}

fn fire(mut commands: Commands) {
    let muzzle = Transform::from_xyz(-600.0, 100.0, 0.0);
    commands.spawn((Bullet, HitPoints::circle(8.0), Swept::default(), muzzle)).observe(stop);
}

/// Observers run within the fixed step, so the bullet is gone before the next one.
fn stop(hit: On<CollisionStart>, mut commands: Commands, time: Res<Time<Fixed>>) {
    let Contact { point, time_of_impact, .. } = hit.contact;
    let seconds = time.elapsed_secs() - (1.0 - time_of_impact) * time.delta_secs();
    info!("hit at {point:.1} after {seconds:.3} s");
    commands.entity(hit.entity).despawn();
}
