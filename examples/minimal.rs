//! A turned bar and a ball overlap, and each logs the hit.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HitTestPlugin::default(), HitTestDebugPlugin))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Camera2d);
            commands.spawn(OrientedRect::new(400.0, 40.0).with_angle(0.5));
            commands.spawn((HitPoints::circle(60.0), Transform::from_xyz(150.0, 20.0, 0.0)));
        })
        .add_observer(|hit: On<CollisionStart>| info!("{} hit {}", hit.entity, hit.other))
        .run();
}
