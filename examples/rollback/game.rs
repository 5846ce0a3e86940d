//! Two fighters on a lift, who walk, punch and shoot at random.

use std::hash::{DefaultHasher, Hash, Hasher};

use bevy::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount, prelude::*};
use bevy_hit_test::prelude::*;

/// An input is a set of the buttons below.
pub type Config = GgrsConfig<u8>;
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const PUNCH: u8 = 4;
const SHOOT: u8 = 8;

const WALLS: u32 = 0b10;
/// The lower keys are for the level and the fighters.
const FIRST_BULLET: u64 = 100;

#[derive(Component)]
struct Lift;

#[derive(Component)]
struct Fighter {
    player: usize,
    /// 1 for right and -1 for left.
    facing: f32,
}

#[derive(Component)]
struct Fist {
    player: usize,
}

#[derive(Component, Clone, Copy)]
struct Bullet {
    step: Vec2,
    last_frame: i32,
}

/// What has happened so far. Both peers must agree on it.
#[derive(Resource, Clone, Debug, Default, Hash, PartialEq)]
pub struct History {
    /// Over every event and contact, in order, and all that the fighters have stood on.
    pub checksum: u64,
    pub punches: u32,
    pub shots_on_target: u32,
    pub frames_on_the_lift: u32,
}

pub fn plugin(app: &mut App) {
    // bevy_ggrs wants every system in order. Bullets need all their components to come back.
    let act = (raise_lift, fly, walk, punch, shoot).chain().before(HitTestSystems::All);
    let react = (sum_up, score).chain().after(HitTestSystems::All);
    app.init_resource::<History>()
        .rollback_resource_with_clone::<History>()
        .checksum_resource_with_hash::<History>()
        .rollback_component_with_copy::<Transform>()
        .rollback_component_with_copy::<HitDisabled>()
        .rollback_component_with_copy::<HitOrder>()
        .rollback_component_with_clone::<HitPoints>()
        .rollback_component_with_clone::<Swept>()
        .rollback_component_with_copy::<Bullet>()
        .add_systems(Startup, spawn)
        .add_systems(ReadInputs, press_buttons)
        .add_systems(GgrsSchedule, (act, react));
}

fn spawn(mut commands: Commands) {
    let wall = HitLayers::new(WALLS, HitLayers::ALL);
    commands.spawn((Lift, Rollback, HitOrder(0), OrientedRect::new(300.0, 10.0), wall));
    for (player, facing) in [(0, 1.0), (1, -1.0)] {
        let key = |nth| HitOrder(10 * (player as u64 + 1) + nth);
        let behind = Transform::from_xyz(-90.0 * facing, 0.0, 0.0);
        commands.spawn((key(0), OrientedRect::new(2.0, 400.0), wall, behind));
        let reach = Transform::from_xyz(22.0 * facing, 8.0, 0.0);
        commands.spawn((
            (Fighter { player, facing }, Rollback, key(1), HitGroup),
            (HitCapsule::upright(10.0, 20.0), HitMover::new(WALLS).with_up(Dir2::Y)),
            Transform::from_xyz(-30.0 * facing, 30.0, 0.0),
            children![(Fist { player }, Rollback, key(2), HitPoints::circle(14.0), reach)],
        ));
    }
}

fn press_buttons(mut commands: Commands, players: Res<LocalPlayers>, mut calls: Local<u64>) {
    *calls += 1;
    let buttons = |player| fastrand::Rng::with_seed(*calls / 5 * 2 + player as u64).u8(..);
    let inputs = players.0.iter().map(|&player| (player, buttons(player)));
    commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
}

fn raise_lift(mut lift: Single<&mut Transform, With<Lift>>, frame: Res<RollbackFrameCount>) {
    let direction = if frame.0 / 50 % 2 == 0 { 1.0 } else { -1.0 };
    lift.translation += vec3(0.3, 1.0, 0.0) * direction;
}

fn walk(mut fighters: Query<(&Fighter, &mut Transform)>, inputs: Res<PlayerInputs<Config>>) {
    for (fighter, mut transform) in &mut fighters {
        let held = |button| f32::from(inputs[fighter.player].0 & button != 0);
        // They lean toward the middle, so that they keep meeting.
        let lean = -0.01 * transform.translation.x;
        transform.translation += vec3(3.0 * (held(RIGHT) - held(LEFT)) + lean, -2.0, 0.0);
    }
}

fn punch(fists: Query<(Entity, &Fist)>, inputs: Res<PlayerInputs<Config>>, mut commands: Commands) {
    for (entity, fist) in &fists {
        if inputs[fist.player].0 & PUNCH != 0 {
            commands.entity(entity).remove::<HitDisabled>();
        } else {
            commands.entity(entity).insert_if_new(HitDisabled);
        }
    }
}

fn shoot(
    fighters: Query<(&Fighter, &Transform)>,
    inputs: Res<PlayerInputs<Config>>,
    frame: Res<RollbackFrameCount>,
    mut commands: Commands,
) {
    for (&Fighter { player, facing }, transform) in &fighters {
        if inputs[player].0 & SHOOT != 0 && frame.0 % 3 == 0 {
            let muzzle = transform.translation + vec3(13.0 * facing, -10.0, 0.0);
            commands.spawn((
                (Bullet { step: Vec2::X * 35.0 * facing, last_frame: frame.0 + 6 }, Rollback),
                HitOrder(FIRST_BULLET + frame.0 as u64 * 2 + player as u64),
                (HitPoints::circle(1.0), Swept::default(), Transform::from_translation(muzzle)),
            ));
        }
    }
}

fn fly(
    mut bullets: Query<(Entity, &Bullet, &mut Transform)>,
    frame: Res<RollbackFrameCount>,
    mut commands: Commands,
) {
    for (entity, bullet, mut transform) in &mut bullets {
        transform.translation += bullet.step.extend(0.0);
        if frame.0 > bullet.last_frame {
            commands.entity(entity).despawn();
        }
    }
}

fn sum_up(
    mut starts: MessageReader<CollisionStart>,
    mut collisions: MessageReader<Collision>,
    mut ends: MessageReader<CollisionEnd>,
    fighters: Query<(&HitOrder, &Touching)>,
    keys: Query<&HitOrder>,
    mut history: ResMut<History>,
) {
    // Entity ids differ from one replay to the next, and keys do not.
    let keys = |entities: [Entity; 2]| entities.map(|entity| keys.get(entity).ok());
    let bits = |Contact { normal, point, depth, time_of_impact, .. }| {
        [normal.x, normal.y, point.x, point.y, depth, time_of_impact].map(f32::to_bits)
    };
    let sum = &mut DefaultHasher::new();
    history.hash(sum);
    starts.read().for_each(|it| (keys([it.entity, it.other]), bits(it.contact)).hash(sum));
    collisions.read().for_each(|it| (keys([it.entity, it.other]), bits(it.contact)).hash(sum));
    ends.read().for_each(|it| (keys([it.entity, it.other]), it.cause).hash(sum));
    for (key, touching) in fighters.iter().sort::<&HitOrder>() {
        (key, touching.floor().map(|floor| floor.point.to_array().map(f32::to_bits))).hash(sum);
        history.frames_on_the_lift += u32::from(touching.floor().is_some());
    }
    history.checksum = sum.finish();
}

fn score(
    mut starts: MessageReader<CollisionStart>,
    fighters: Query<(), With<Fighter>>,
    fists: Query<(), With<Fist>>,
    bullets: Query<(), With<Bullet>>,
    mut history: ResMut<History>,
    mut commands: Commands,
) {
    for start in starts.read() {
        history.punches += u32::from(start.between(&fists, &fighters).is_some());
        if let Some(shot) = start.between(&bullets, &fighters) {
            history.shots_on_target += 1;
            commands.entity(shot.entity).try_despawn();
        }
    }
}
