//! Hit testing with no window or renderer, as on a game server.
//!
//! A ball rolls through a turned crate, each collision is printed, and the app exits.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

#[derive(Component)]
struct Ball;

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, TransformPlugin, HitTestPlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, roll)
        // After `Report`, a move is heard of in the frame that made it.
        .add_systems(PostUpdate, print_collisions.after(HitTestSystems::Report))
        .run();
}

fn spawn(mut commands: Commands) {
    commands.spawn((Ball, HitPoints::circle(10.0), Transform::from_xyz(-70.0, 0.0, 0.0)));
    commands.spawn((Name::new("the crate"), OrientedRect::new(60.0, 40.0).with_angle(0.5)));
}

fn roll(mut ball: Single<&mut Transform, With<Ball>>, mut exit: MessageWriter<AppExit>) {
    ball.translation.x += 20.0;
    if ball.translation.x > 70.0 {
        exit.write(AppExit::Success);
    }
}

fn print_collisions(
    mut starts: MessageReader<CollisionStart>,
    mut collisions: MessageReader<Collision>,
    mut ends: MessageReader<CollisionEnd>,
    ball: Single<Entity, With<Ball>>,
    names: Query<&Name>,
) -> Result {
    // A pair comes in either order. `seen_from` turns it so that `entity` is the ball.
    for start in starts.read().filter_map(|start| start.seen_from(*ball)) {
        println!("the ball met {}", names.get(start.other)?);
    }
    for hit in collisions.read().filter_map(|hit| hit.seen_from(*ball)) {
        let Contact { depth, normal, point, .. } = hit.contact;
        println!("  {depth:.1} deep at {point:.1}, along {normal:.2}");
    }
    for end in ends.read().filter_map(|end| end.seen_from(*ball)) {
        println!("the ball left {}: {:?}", names.get(end.other)?, end.cause);
    }
    Ok(())
}
