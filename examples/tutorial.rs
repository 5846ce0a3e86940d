//! The finished game of `docs/tutorial.md`. The arrows walk, and Space holds out the sword.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HitTestPlugin::default(), HitTestDebugPlugin))
        .add_plugins((level, hero, coins, enemies, sword))
        .run();
}

// Layers, one bit each. The first is left to shapes that are given none.
const WALLS: u32 = 1 << 1;
const HERO: u32 = 1 << 2;
const THINGS: u32 = 1 << 3;
const SWORD: u32 = 1 << 4;

const TILE: f32 = 48.0;
const MAP: [&str; 11] = [
    "###################",
    "#o      #       o #",
    "#       #    e    #",
    "#  ###     ####   #",
    "#    #  o         #",
    "# h       ##    o #",
    "#    #    ##      #",
    "#  ###         e  #",
    "#       #   o     #",
    "#o      #         #",
    "###################",
];

/// The middle of each tile that has this sign. The map's centre is the world's origin.
fn places(sign: char) -> impl Iterator<Item = Transform> {
    let middle = vec2(MAP[0].len() as f32 - 1.0, MAP.len() as f32 - 1.0) / 2.0;
    MAP.iter().rev().enumerate().flat_map(move |(y, row)| {
        row.match_indices(sign).map(move |(x, _)| {
            Transform::from_translation(((vec2(x as f32, y as f32) - middle) * TILE).extend(0.0))
        })
    })
}

fn level(app: &mut App) {
    app.add_systems(Startup, spawn_level);
}

fn spawn_level(mut commands: Commands) {
    commands.spawn(Camera2d);
    for place in places('#') {
        commands
            .spawn((Sprite::from_color(Color::srgb(0.2, 0.26, 0.49), Vec2::splat(TILE)), place));
    }
    // A grid counts its rows from the bottom.
    let is_wall =
        |cell: UVec2| MAP[MAP.len() - 1 - cell.y as usize].as_bytes()[cell.x as usize] == b'#';
    let size = uvec2(MAP[0].len() as u32, MAP.len() as u32);
    commands.spawn((
        HitGrid::from_fn(size, Vec2::splat(TILE), is_wall),
        HitLayers::new(WALLS, HitLayers::NONE),
    ));
}

#[derive(Component)]
struct Hero;

fn hero(app: &mut App) {
    app.add_systems(Startup, spawn_hero).add_systems(Update, walk);
}

fn spawn_hero(mut commands: Commands) {
    for place in places('h') {
        commands.spawn((
            (Hero, Sprite::from_color(Color::WHITE, Vec2::splat(22.0)), place),
            HitPoints::circle(16.0),
            HitLayers::new(HERO, THINGS),
            HitMover::new(WALLS),
        ));
    }
}

fn walk(
    mut hero: Single<&mut Transform, With<Hero>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    use KeyCode::*;
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    if let Some(way) = vec2(axis(ArrowLeft, ArrowRight), axis(ArrowDown, ArrowUp)).try_normalize() {
        hero.translation += (way * 220.0 * time.delta_secs()).extend(0.0);
        hero.rotation = Quat::from_rotation_z(way.to_angle());
    }
}

#[derive(Component)]
struct Coin;

fn coins(app: &mut App) {
    app.add_systems(Startup, spawn_coins);
}

fn spawn_coins(mut commands: Commands) {
    for place in places('o') {
        let sprite = Sprite::from_color(Color::srgb(0.96, 0.71, 0.28), Vec2::splat(14.0));
        commands
            .spawn((Coin, sprite, place, HitPoints::circle(10.0), HitLayers::new(THINGS, HERO)))
            .observe(collect);
    }
}

fn collect(hit: On<CollisionStart>, coins: Query<&Coin>, mut commands: Commands) {
    commands.entity(hit.entity).despawn();
    match coins.count() - 1 {
        0 => info!("You win!"),
        left => info!("{left} coins to go"),
    }
}

#[derive(Component)]
struct Enemy;

fn enemies(app: &mut App) {
    app.add_systems(Startup, spawn_enemies).add_systems(Update, (chase, catch_hero));
}

fn spawn_enemies(mut commands: Commands) {
    for place in places('e') {
        commands.spawn((
            (Enemy, Sprite::from_color(Color::srgb(0.94, 0.45, 0.37), Vec2::splat(32.0)), place),
            OrientedRect::new(32.0, 32.0),
            HitLayers::new(THINGS, HERO | SWORD),
            HitMover::new(WALLS),
        ));
    }
}

fn chase(
    mut enemies: Query<&mut Transform, With<Enemy>>,
    hero: Single<&Transform, (With<Hero>, Without<Enemy>)>,
    hits: HitQuery,
    time: Res<Time>,
) {
    for mut enemy in &mut enemies {
        let eye = enemy.translation.xy();
        let Ok((way, distance)) = Dir2::new_and_length(hero.translation.xy() - eye) else {
            continue;
        };
        let wall = hits.cast_ray(Ray2d::new(eye, way), distance, HitFilter::in_layers(WALLS));
        if wall.is_none() {
            enemy.translation += (way * 110.0 * time.delta_secs()).extend(0.0);
        }
    }
}

fn catch_hero(
    mut starts: MessageReader<CollisionStart>,
    hero: Single<(Entity, &mut Transform, &mut HitMover), With<Hero>>,
    enemies: Query<(), With<Enemy>>,
) {
    let (hero, mut transform, mut mover) = hero.into_inner();
    for _ in starts.read().filter_map(|start| start.between(hero, &enemies)) {
        info!("Caught!");
        *transform = places('h').next().unwrap_or_default();
        mover.teleport();
    }
}

#[derive(Component)]
struct Sword;

fn sword(app: &mut App) {
    app.add_systems(Update, (draw_sword, sheathe_sword));
}

fn draw_sword(
    hero: Single<Entity, With<Hero>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::Space) {
        let size = vec2(44.0, 8.0);
        commands
            .spawn((
                (Sword, Sprite::from_color(Color::srgb(0.5, 0.75, 0.92), size)),
                (ChildOf(*hero), Transform::from_xyz(38.0, 0.0, 1.0)),
                OrientedRect::from_size(size),
                HitLayers::new(SWORD, THINGS),
            ))
            .observe(|hit: On<CollisionStart>, mut commands: Commands| {
                commands.entity(hit.other).try_despawn();
            });
    }
}

fn sheathe_sword(
    swords: Query<Entity, With<Sword>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut commands: Commands,
) {
    for sword in swords.iter().filter(|_| !keys.pressed(KeyCode::Space)) {
        commands.entity(sword).despawn();
    }
}
