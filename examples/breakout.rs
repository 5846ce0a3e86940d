//! Breakout: the arrows move the paddle. All that the ball needs to bounce is `HitBounce`.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

const WALLS: u32 = 0b10;
const COURT: Vec2 = vec2(400.0, 320.0);
const BALL_SPEED: f32 = 480.0;
const PADDLE_SPEED: f32 = 620.0;

#[derive(Component)]
struct Ball {
    velocity: Vec2,
    lost: u32,
}

#[derive(Component)]
struct Paddle;
#[derive(Component)]
struct Brick;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, rules))
        .insert_resource(ClearColor(Color::srgb_u8(21, 24, 36)))
        .add_systems(PostStartup, dress)
        .add_systems(Update, show_score)
        .run()
}

/// All that needs no window, so that the test can play it.
fn rules(app: &mut App) {
    app.add_plugins(HitTestPlugin::default()).add_systems(Startup, spawn_court).add_systems(
        Update,
        (steer, break_bricks, fly, lay_bricks.run_if(not(any_with_component::<Brick>))),
    );
}

fn block(center: Vec2, size: Vec2, color: Color) -> impl Bundle {
    let shape = (OrientedRect::from_size(size), HitLayers::new(WALLS, HitLayers::NONE));
    (shape, Sprite::from_color(color, size), Transform::from_translation(center.extend(0.0)))
}

fn spawn_court(mut commands: Commands) {
    for side in [Vec2::NEG_X, Vec2::X, Vec2::Y] {
        let size = (side.perp() * COURT * 2.0).abs() + 16.0;
        commands.spawn(block(side * COURT, size, Color::srgb_u8(62, 70, 102)));
    }
    // An oval, so that where it is hit decides where the ball goes.
    let oval = Transform::from_xyz(0.0, 30.0 - COURT.y, 0.0).with_scale(vec3(5.0, 1.0, 1.0));
    commands.spawn((Paddle, HitPoints::circle(14.0), HitLayers::new(WALLS, HitLayers::NONE), oval));
    let ball = Ball { velocity: vec2(0.1, -1.0), lost: 0 };
    commands.spawn((ball, HitPoints::circle(8.0), HitMover::new(WALLS), HitBounce::default()));
}

fn lay_bricks(mut commands: Commands) {
    for (column, row) in (0..60_u8).map(|it| (f32::from(it % 12), f32::from(it / 12))) {
        let center = vec2((column - 5.5) * 62.0, 110.0 + row * 28.0);
        commands.spawn((
            Brick,
            block(center, vec2(58.0, 24.0), Color::hsl(180.0 - row * 42.0, 0.65, 0.6)),
        ));
    }
}

fn steer(
    mut paddle: Single<&mut Transform, With<Paddle>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let way =
        f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    let x = paddle.translation.x + way * PADDLE_SPEED * time.delta_secs();
    paddle.translation.x = x.clamp(100.0 - COURT.x, COURT.x - 100.0);
}

fn break_bricks(ball: Single<&Touching>, bricks: Query<(), With<Brick>>, mut commands: Commands) {
    for touch in ball.iter().filter(|touch| bricks.contains(touch.entity)) {
        commands.entity(touch.entity).try_despawn();
    }
}

fn fly(ball: Single<(&mut Ball, &mut Transform, &mut HitMover, &Touching)>, time: Res<Time>) {
    let (mut ball, mut transform, mut mover, touching) = ball.into_inner();
    let mut way = touching.clip_velocity(ball.velocity).normalize_or(Vec2::Y);
    // A ball that flies level would never come down.
    way.y = way.y.abs().max(0.25).copysign(way.y);
    ball.velocity = way.normalize() * BALL_SPEED;
    transform.translation += (ball.velocity * time.delta_secs()).extend(0.0);
    if transform.translation.y < -COURT.y - 200.0 {
        (transform.translation, ball.velocity, ball.lost) =
            (Vec3::ZERO, vec2(0.1, -1.0), ball.lost + 1);
        mover.teleport();
    }
}

fn dress(
    round: Query<(Entity, &HitPoints)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    commands.spawn(Camera2d);
    let cream = MeshMaterial2d(materials.add(Color::srgb_u8(240, 232, 214)));
    for (entity, shape) in &round {
        let mesh = Mesh2d(meshes.add(Circle::new(shape.points[0].radius)));
        commands.entity(entity).insert((mesh, cream.clone()));
    }
}

fn show_score(ball: Single<&Ball>, bricks: Query<(), With<Brick>>, window: Single<&mut Window>) {
    let title = format!("Breakout | Bricks left: {} | Balls lost: {}", bricks.count(), ball.lost);
    window.into_inner().map_unchanged(|it| &mut it.title).set_if_neq(title);
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::time::TimeUpdateStrategy;
    use std::time::Duration;

    #[test]
    fn a_paddle_that_follows_the_ball_breaks_most_bricks() -> Result {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, rules))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30))
            .init_resource::<ButtonInput<KeyCode>>()
            .update();
        let mut fewest = 60;
        for _ in 0..3000 {
            let world = app.world_mut();
            let ball = world.query_filtered::<&Transform, With<Ball>>().single(world)?.translation;
            assert!(ball.x.abs() < COURT.x && ball.y < COURT.y || ball.y < -COURT.y, "{ball}");
            let paddle =
                world.query_filtered::<&Transform, With<Paddle>>().single(world)?.translation;
            fewest = world.query::<&Brick>().iter(world).count().min(fewest);
            let mut keys = ButtonInput::default();
            keys.press(if ball.x < paddle.x { KeyCode::ArrowLeft } else { KeyCode::ArrowRight });
            app.insert_resource(keys).update();
        }
        assert!(fewest < 30, "{fewest}");
        Ok(())
    }
}
