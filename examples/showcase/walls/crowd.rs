//! The runners, and the lure that they chase.

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_egui::egui::{Color32, Stroke};
use bevy_hit_test::prelude::*;

use super::{RUNNERS, Settings, WALLS, light::Lit};
use crate::{
    canvas::Canvas,
    event_log::{EventLog, Kind},
    naming::Numbered,
    palette,
    scene::Prop,
    selection::{Unselectable, press_only},
    stage::{STAGE, pose},
};

const COUNT: u8 = 48;
const LURE_RADIUS: f32 = 13.0;
/// In world units a second.
const LURE_SPEED: f32 = 330.0;
/// How many seconds the lure stays where it is put.
const LURE_REST: f32 = 3.0;

#[derive(Component)]
pub struct Runner {
    velocity: Vec2,
    /// Its share of the speed that is set.
    pace: f32,
    radius: f32,
    color: Color32,
}

#[derive(Component, Default)]
pub struct Lure {
    seconds: f32,
    rests_until: f32,
}

pub fn spawn(mut commands: Commands, mut log: ResMut<EventLog>) {
    let mut random = fastrand::Rng::with_seed(2);
    for index in 0..COUNT {
        let row = [-280.0, 240.0, 275.0][usize::from(index / 16)];
        let position = vec2(f32::from(index % 16) * 38.0 - 285.0, row);
        let (pace, radius) = (0.6 + 0.4 * random.f32(), 8.0 + 6.0 * random.f32());
        let color = palette::TEAL.lerp_to_gamma(palette::SKY, random.f32());
        commands.spawn((
            (
                Prop,
                Runner { velocity: Vec2::ZERO, pace, radius, color },
                Numbered("Runner", u32::from(index) + 1),
            ),
            (HitPoints::circle(radius), pose(position, 0.0, 0.0)),
            (HitMover::new(WALLS), HitCrowd::new(RUNNERS), HitLayers::new(RUNNERS, RUNNERS)),
        ));
    }
    commands.spawn((
        (Prop, Name::new("Lure"), Lure::default(), Unselectable, pose(Vec2::X * 300.0, 0.0, 2.0)),
        // Large enough for a finger.
        (HitPoints::circle(3.0 * LURE_RADIUS), press_only()),
        (Draggable::default(), DragBounds::new(STAGE)),
    ));
    log.add(Kind::Note, format!("{COUNT} runners set off"));
}

pub fn wander(lure: Single<(&mut Lure, &mut Transform, Has<Held>)>, time: Res<Time>) {
    let (mut lure, mut transform, is_held) = lure.into_inner();
    lure.seconds += time.delta_secs();
    if is_held {
        lure.rests_until = lure.seconds + LURE_REST;
    } else if lure.seconds >= lure.rests_until {
        let goal = vec2((lure.seconds * 0.7).cos() * 330.0, (lure.seconds * 0.47).sin() * -250.0);
        let goal = goal.extend(transform.translation.z);
        transform.translation =
            transform.translation.move_towards(goal, LURE_SPEED * time.delta_secs());
    }
}

/// There is nothing about walls or other runners here, but for losing the speed that walls block.
pub fn run(
    mut runners: Query<(&mut Runner, &mut Transform, &Touching)>,
    lure: Single<&Transform, (With<Lure>, Without<Runner>)>,
    settings: Res<Settings>,
    time: Res<Time>,
) {
    for (mut runner, mut transform, touching) in &mut runners {
        let way = (lure.translation - transform.translation).xy().normalize_or_zero();
        let wish = way * settings.speed * runner.pace;
        runner.velocity = touching.clip_velocity(runner.velocity);
        runner.velocity.smooth_nudge(&wish, 4.0, time.delta_secs());
        transform.translation += (runner.velocity * time.delta_secs()).extend(0.0);
    }
}

pub fn draw(
    runners: Query<(Entity, &Runner, &Transform, &Touching)>,
    lure: Single<&Transform, With<Lure>>,
    (lit, settings): (Res<Lit>, Res<Settings>),
    canvas: Res<Canvas>,
) {
    for (entity, runner, transform, touching) in &runners {
        let color = if touching.is_crushed() { palette::RED } else { runner.color };
        let shade = if settings.shines && !lit.0.contains(&entity) { 0.55 } else { 0.0 };
        let color = color.lerp_to_gamma(palette::FLOOR, shade);
        let center = transform.translation.xy();
        canvas.circle(center, runner.radius, color, Stroke::NONE);
        let eye = center.move_towards(lure.translation.xy(), runner.radius * 0.45);
        canvas.circle(eye, runner.radius * 0.3, palette::BACKDROP, Stroke::NONE);
    }
    for touch in runners.iter().flat_map(|(.., touching)| touching.iter()) {
        canvas.dot(touch.point, 3.5, palette::AMBER, Stroke::NONE);
    }
    let center = lure.translation.xy();
    canvas.circle(center, 2.0 * LURE_RADIUS, palette::AMBER.gamma_multiply(0.2), Stroke::NONE);
    canvas.circle(center, LURE_RADIUS, palette::AMBER, Stroke::new(2.0, palette::CREAM));
}
