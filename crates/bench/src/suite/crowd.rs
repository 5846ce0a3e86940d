//! The `crowd` suite: circles press toward one point among pillars, with `HitCrowd` or as rapier's dynamic balls.

use std::{collections::HashMap, time::Instant};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_hit_test::prelude::*;
use bevy_rapier2d::{prelude::*, rapier::dynamics::IntegrationParameters};

use super::{Failures, Suite, chosen};
use crate::{
    contender::{AnyContender, BARE, OURS, RAPIER},
    options::Options,
    report::{count, milliseconds, number, ratio, table::Table, times},
    samples::Samples,
    simulation::TIMESTEP,
};

const RADIUS: f32 = 8.0;
const PILLAR_RADIUS: f32 = 20.0;
const MEMBERS_PER_PILLAR: usize = 75;
/// In units a step.
const PACE: f32 = 1.25;
const PILLARS: u32 = 0b10;
const MEMBERS: u32 = 0b100;

/// They start all but packed, and press on before any step is timed: for this many times the root of their number.
const SETTLING: usize = 3;
const TURNS: usize = 4;
/// Beyond this, rapier would take many minutes.
const MOST_FOR_RAPIER: usize = 10_000;

#[derive(Component)]
struct Member;

struct Crowd {
    contender: AnyContender,
    size: usize,
    app: App,
    times: Samples,
}

pub(super) fn run(options: &Options, failures: &mut Failures) {
    let explanation = "Circles 16 wide walk 1.25 a step toward one point. A cost is the median frame less \
        that of the bare app. Overlap is the deepest, and movement the mean in a step.";
    let headers =
        ["Contender", "Size", "Cost, ms", "Against ours, first size", "Overlap", "Movement"];
    let table = Table::start("A pressing crowd", explanation, &headers);
    let mut crowds = Vec::new();
    for &size in Suite::Crowd.sizes(options) {
        let contenders = chosen(options, &[BARE, OURS, RAPIER]).into_iter();
        let contenders = contenders.filter(|&it| it != RAPIER || size <= MOST_FOR_RAPIER);
        crowds.extend(contenders.map(|it| Crowd::new(it, size)));
    }
    for _ in 0..TURNS {
        crowds.iter_mut().for_each(|it| it.time(options.frames.unwrap_or(40).div_ceil(TURNS)));
    }

    let (mut bare, mut first) = (0.0, None);
    for mut crowd in crowds {
        let frame = crowd.times.median();
        if crowd.contender == BARE {
            bare = frame.unwrap_or(0.0);
            continue;
        }
        let (cost, [overlap, movement]) = (frame.map(|it| it - bare), crowd.unrest());
        if crowd.contender == OURS {
            first = first.or(cost);
            let is_calm = (0.01..RADIUS).contains(&overlap) && movement < 0.15;
            let verdict = is_calm.then_some(()).ok_or("ours is not packed and at rest".into());
            failures.check("crowd", crowd.size, verdict);
        }
        let cells = [
            crowd.contender.name().into(),
            count(crowd.size),
            milliseconds(cost),
            times(ratio(cost, first)),
        ];
        table.row(cells.into_iter().chain([overlap, movement].map(|it| number(Some(it.into())))));
    }
}

/// As a sunflower's seeds lie.
fn spiral(count: usize, spacing: f32) -> impl Iterator<Item = Transform> {
    (1..=count).map(move |nth| {
        let angle = (nth as f64 * 2.399_963_229_728_653 % std::f64::consts::TAU) as f32;
        Transform::from_translation(
            (Vec2::from_angle(angle) * spacing * (nth as f32).sqrt()).extend(0.0),
        )
    })
}

fn wish(transform: &Transform) -> Vec2 {
    transform.translation.xy().normalize_or_zero() * -PACE
}

fn walk(mut members: Query<&mut Transform, With<Member>>) {
    for mut transform in &mut members {
        let way = wish(&transform);
        transform.translation += way.extend(0.0);
    }
}

fn steer(mut members: Query<(&Transform, &mut Velocity)>) {
    for (transform, mut velocity) in &mut members {
        velocity.linear = wish(transform) / TIMESTEP.as_secs_f32();
    }
}

impl Crowd {
    fn new(contender: AnyContender, size: usize) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(TIMESTEP));
        if contender == RAPIER {
            let context = RapierContextInitialization::InitializeDefaultRapierContext {
                integration_parameters: IntegrationParameters {
                    length_unit: 2.0 * RADIUS,
                    ..default()
                },
                rapier_configuration: RapierConfiguration {
                    gravity: Vec2::ZERO,
                    ..RapierConfiguration::new(1.0)
                },
            };
            app.insert_resource(TimestepMode::Fixed { dt: TIMESTEP.as_secs_f32(), substeps: 1 })
                .add_plugins(
                    RapierPhysicsPlugin::<NoUserData>::default()
                        .with_custom_initialization(context),
                )
                .add_systems(Update, steer);
        } else {
            app.add_systems(Update, walk);
        }
        if contender == OURS {
            app.add_plugins(HitTestPlugin::default());
        }
        app.finish();
        app.cleanup();

        let pillars = spiral(size / MEMBERS_PER_PILLAR, 80.0).map(|it| (it, false));
        for (place, is_member) in pillars.chain(spiral(size, 9.3).map(|it| (it, true))) {
            let (mut entity, radius) =
                (app.world_mut().spawn(place), if is_member { RADIUS } else { PILLAR_RADIUS });
            if contender == OURS {
                let layer = if is_member { MEMBERS } else { PILLARS };
                entity.insert((HitPoints::circle(radius), HitLayers::new(layer, 0)));
            } else if contender == RAPIER {
                entity.insert((
                    Collider::ball(radius),
                    ColliderScale::Absolute(Vec2::ONE),
                    Friction::new(0.0),
                ));
            }
            if is_member && contender == RAPIER {
                entity.insert((
                    Member,
                    RigidBody::Dynamic,
                    Velocity::zero(),
                    LockedAxes::ROTATION_LOCKED,
                ));
            } else if is_member {
                entity.insert((Member, HitMover::new(PILLARS), HitCrowd::new(MEMBERS)));
            }
        }
        crate::threads::choose_executor(&mut app);
        (0..SETTLING * size.isqrt()).for_each(|_| app.update());
        Self { contender, size, app, times: Samples::default() }
    }

    fn time(&mut self, frames: usize) {
        // This refills the caches.
        self.app.update();
        for _ in 0..frames {
            let start = Instant::now();
            self.app.update();
            self.times.push(start.elapsed().as_secs_f64());
        }
    }

    fn places(&mut self) -> Vec<Vec2> {
        let world = self.app.world_mut();
        world
            .query_filtered::<&Transform, With<Member>>()
            .iter(world)
            .map(|it| it.translation.xy())
            .collect()
    }

    /// The deepest overlap, and the mean length of a move.
    fn unrest(&mut self) -> [f32; 2] {
        let before = self.places();
        self.app.update();
        let (places, mut cells, mut nearest) =
            (self.places(), HashMap::<_, Vec<Vec2>>::new(), 2.0 * RADIUS);
        for &place in &places {
            let cell = (place / (2.0 * RADIUS)).floor().as_ivec2();
            let others =
                (0..9).filter_map(|it| cells.get(&(cell + ivec2(it % 3, it / 3) - 1))).flatten();
            nearest = others.map(|it| it.distance(place)).fold(nearest, f32::min);
            cells.entry(cell).or_default().push(place);
        }
        let moved: f32 = before.iter().zip(&places).map(|(from, &to)| from.distance(to)).sum();
        [2.0 * RADIUS - nearest, moved / places.len().max(1) as f32]
    }
}
