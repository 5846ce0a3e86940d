//! Smooth drawing over a fixed step, with bevy_transform_interpolation.
//!
//! The clock ticks only eight times a second. The upper lane shows that, and the lower one is interpolated.
//! In each, a mover walks over a hill and teleports back, and swept shots stop at it. A walker lights up
//! under the pointer, where it is drawn.

use std::time::Duration;

use bevy::picking::hover::PickingInteraction;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use bevy_hit_test::prelude::*;
use bevy_transform_interpolation::prelude::*;

const WALLS: u32 = 0b010;
const WALKERS: u32 = 0b100;
const EDGE: f32 = 520.0;

/// Each lane's height, and whether it is interpolated.
const LANES: [(f32, bool); 2] = [(100.0, false), (-200.0, true)];

#[derive(Component)]
struct Velocity(Vec2);

fn main() {
    App::new()
        // The interpolation puts true poses back before this schedule, and takes the corrected ones after it.
        .add_plugins((DefaultPlugins, HitTestPlugin::new(FixedPostUpdate), HitTestDebugPlugin))
        .add_plugins(TransformInterpolationPlugin::default())
        .insert_resource(Time::<Fixed>::from_hz(8.0))
        .add_systems(Startup, spawn)
        .add_systems(Update, light_up)
        .add_systems(
            FixedUpdate,
            (advance, wrap, fire.run_if(on_timer(Duration::from_secs(1)))).chain(),
        )
        .run();
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);
    let hill =
        [(-600, -30), (600, -30), (600, 0), (220, 0), (60, 90), (-60, 90), (-220, 0), (-600, 0)];
    let hill = HitPolygon::new(hill.map(|it| IVec2::from(it).as_vec2()));
    for (y, is_smooth) in LANES {
        commands.spawn((
            hill.clone(),
            HitLayers::new(WALLS, HitLayers::ALL),
            Transform::from_xyz(0.0, y, 0.0),
        ));
        let size = vec2(40.0, 70.0);
        commands
            .spawn((
                Sprite::from_color(Color::WHITE, size),
                Transform::from_xyz(-EDGE, y + 40.0, 0.0),
            ))
            .insert((OrientedRect::from_size(size), HitLayers::new(WALKERS, HitLayers::ALL)))
            .insert((HitMover::new(WALLS).with_up(Dir2::Y), Velocity(vec2(220.0, -100.0))))
            .insert_if(TransformInterpolation, || is_smooth)
            .insert(PickingInteraction::default());
    }
}

fn advance(mut all: Query<(&mut Transform, &Velocity)>, time: Res<Time>) {
    for (mut transform, velocity) in &mut all {
        transform.translation += (velocity.0 * time.delta_secs()).extend(0.0);
    }
}

/// A teleport is drawn as a jump, and not as a streak across the window.
fn wrap(
    mut all: Query<(Entity, &mut Transform, Option<&mut HitMover>), With<Velocity>>,
    mut commands: Commands,
) {
    for (entity, mut transform, mover) in
        all.iter_mut().filter(|it| it.1.translation.x.abs() > EDGE)
    {
        match mover {
            Some(mut walker) => {
                transform.translation.x = -EDGE;
                walker.teleport();
            }
            None => commands.entity(entity).despawn(),
        }
    }
}

fn fire(mut commands: Commands) {
    for (y, is_smooth) in LANES {
        commands
            .spawn((
                HitPoints::circle(6.0),
                Swept::default(),
                Velocity(Vec2::X * -900.0),
                Transform::from_xyz(EDGE, y + 120.0, 0.0),
            ))
            .insert_if(TransformInterpolation, || is_smooth)
            .observe(|hit: On<CollisionStart>, mut commands: Commands| {
                commands.entity(hit.entity).try_despawn()
            });
    }
}

fn light_up(mut walkers: Query<(&mut Sprite, &PickingInteraction)>) {
    for (mut sprite, &interaction) in &mut walkers {
        let is_hovered = interaction != PickingInteraction::None;
        sprite.color = if is_hovered { Color::srgb(0.96, 0.71, 0.28) } else { Color::WHITE };
    }
}
