//! A top-down stealth game: take every gem with the arrow keys, then leave by the door, unseen.
//! It shows a grid of walls, a mover that slides along them, and true view cones.

use bevy::{
    asset::RenderAssetUsages, camera::visibility::NoFrustumCulling, mesh::PrimitiveTopology,
    prelude::*,
};
use bevy_hit_test::prelude::*;

/// `#` wall, `@` start, `*` gem, `D` door, `E` exit, and `<>^v` a guard with its first heading.
const MAP: &str = "\
#########################
#...#.........*#.......*#
#.@.#..........#..v.....#
#...#..##..##..#....##..#
#......##..##.......##..#
#...#...................#
##.##.>.........#.......#
#...#...........#...##..#
#...#..##..##...#...##..#
#...#..##*.##...#......*#
#...####.########.#######
#...................#...#
#.........<.........D.E.#
#*..##.....##.......#...#
#########################";

const TILE: f32 = 44.0;
const RADIUS: f32 = 13.0;
const THIEF_SPEED: f32 = 190.0;
const GUARD_SPEED: f32 = 70.0;
const GUARD_TURN_SPEED: f32 = 2.0;
const VIEW_RANGE: f32 = 210.0;
const VIEW_ANGLE: f32 = 1.1;

const NIGHT: Color = Color::srgb(0.05, 0.06, 0.10);
const SLATE: Color = Color::srgb(0.17, 0.20, 0.30);
const ICE: Color = Color::srgb(0.55, 0.85, 1.0);
const AMBER: Color = Color::srgb(1.0, 0.72, 0.30);
const PINK: Color = Color::srgb(0.95, 0.40, 0.70);
const GREEN: Color = Color::srgb(0.25, 0.70, 0.50);

// The first layer is left to shapes without `HitLayers`.
const WALLS: u32 = 0b0010;
const THIEF: u32 = 0b0100;
const GOALS: u32 = 0b1000;

#[derive(Resource)]
struct Map(&'static str);

#[derive(Resource, Default)]
struct Score {
    gems_left: u32,
    times_seen: u32,
    escaped: bool,
}

#[derive(Component)]
struct Thief {
    start: Vec3,
}

#[derive(Component)]
struct Guard {
    heading: Dir2,
    /// The outline of what it sees, in the world. It begins with the eye.
    view: Vec<Vec2>,
}

#[derive(Component)]
struct Gem;
#[derive(Component)]
struct Door;
#[derive(Component)]
struct Exit;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, rules))
        .insert_resource(Map(MAP))
        .insert_resource(ClearColor(NIGHT))
        .add_systems(Startup, spawn_view)
        .add_systems(Update, light_views.after(look))
        // By then the mover has been put back out of the walls.
        .add_systems(PostUpdate, (draw, show_score).after(HitTestSystems::Report))
        .run()
}

/// All that needs no window, so that the tests can play it.
fn rules(app: &mut App) {
    let play = (sneak, patrol, look, catch, take_gems, open_door, escape).chain();
    app.add_plugins(HitTestPlugin::default())
        .init_resource::<Score>()
        .add_systems(Startup, spawn_level)
        .add_systems(Update, play.run_if(|score: Res<Score>| !score.escaped));
}

fn spawn_level(map: Res<Map>, mut score: ResMut<Score>, mut commands: Commands) {
    // A grid counts its rows from the bottom.
    let rows: Vec<&str> = map.0.lines().rev().collect();
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let mut walls = HitGrid::new(uvec2(width as u32, rows.len() as u32), Vec2::splat(TILE));
    let solid = HitLayers::new(WALLS, HitLayers::NONE);
    let goal = HitLayers::new(GOALS, THIEF);
    let square =
        |color, side| (Sprite::from_color(color, Vec2::splat(side)), OrientedRect::new(side, side));

    for (y, row) in (0..).zip(rows) {
        for (x, symbol) in (0..).zip(row.chars()) {
            let cell = uvec2(x, y);
            let at = Transform::from_translation(walls.cell_center(cell).extend(0.0));
            let guard = |heading: Dir2| {
                (
                    Guard { heading, view: Vec::new() },
                    at.with_rotation(Quat::from_rotation_z(heading.to_angle())),
                )
            };
            match symbol {
                '#' => {
                    walls.set(cell, true);
                    commands.spawn((Sprite::from_color(SLATE, Vec2::splat(TILE - 2.0)), at))
                }
                '@' => {
                    let body = (
                        HitPoints::circle(RADIUS),
                        HitLayers::new(THIEF, GOALS),
                        HitMover::new(WALLS),
                    );
                    commands.spawn((Thief { start: at.translation }, body, at))
                }
                '*' => {
                    score.gems_left += 1;
                    let on_its_tip = Quat::from_rotation_z(std::f32::consts::FRAC_PI_4);
                    commands.spawn((Gem, square(PINK, 14.0), goal, at.with_rotation(on_its_tip)))
                }
                'D' => commands.spawn((Door, square(PINK.darker(0.25), TILE), solid, at)),
                'E' => commands.spawn((Exit, square(GREEN, TILE * 0.7), goal, at)),
                '>' => commands.spawn(guard(Dir2::X)),
                '<' => commands.spawn(guard(Dir2::NEG_X)),
                '^' => commands.spawn(guard(Dir2::Y)),
                'v' => commands.spawn(guard(Dir2::NEG_Y)),
                _ => continue,
            };
        }
    }
    commands.spawn((walls, solid));
}

/// `HitMover` turns this move into a slide along the walls.
fn sneak(
    mut thief: Single<&mut Transform, With<Thief>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = vec2(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowDown, KeyCode::ArrowUp),
    );
    thief.translation += (way.normalize_or_zero() * THIEF_SPEED * time.delta_secs()).extend(0.0);
}

/// A guard walks to within a tile of a wall or the closed door, and turns on the spot before it walks back.
fn patrol(mut guards: Query<(&mut Guard, &mut Transform)>, hits: HitQuery, time: Res<Time>) {
    let walls = || HitFilter::in_layers(WALLS);
    for (mut guard, mut transform) in &mut guards {
        let ahead = Quat::from_rotation_z(guard.heading.to_angle());
        if transform.rotation.angle_between(ahead) > 0.01 {
            transform.rotation =
                transform.rotation.rotate_towards(ahead, GUARD_TURN_SPEED * time.delta_secs());
        } else if hits
            .cast_shape(&HitPoints::circle(RADIUS), *transform, guard.heading, TILE, walls())
            .is_some()
        {
            guard.heading = -guard.heading;
        } else {
            transform.translation += (guard.heading * GUARD_SPEED * time.delta_secs()).extend(0.0);
        }
    }
}

fn look(mut guards: Query<(&mut Guard, &Transform)>, hits: HitQuery) {
    for (mut guard, transform) in &mut guards {
        let facing = Dir2::new(transform.right().xy()).unwrap_or(guard.heading);
        let (eye, walls) = (transform.translation.xy(), HitFilter::in_layers(WALLS));
        guard.view = hits.field_of_view(eye, facing, VIEW_ANGLE, VIEW_RANGE, walls);
    }
}

/// Tests the outline that is drawn against where the last step saw the thief.
fn catch(
    guards: Query<(&Guard, &Transform), Without<Thief>>,
    thief: Single<(&Thief, &mut Transform, &mut HitMover)>,
    hits: HitQuery,
    mut score: ResMut<Score>,
) {
    let is_seen = guards.iter().any(|(guard, transform)| {
        let eye = transform.translation.xy();
        let cone = HitPolygon::new(guard.view.iter().copied());
        // Bumping into a guard's back counts too.
        let senses = (cone, HitPoints::new([eye], RADIUS));
        !hits.overlapping(&senses, Transform::IDENTITY, HitFilter::in_layers(THIEF)).is_empty()
    });
    if is_seen {
        let (thief, mut transform, mut mover) = thief.into_inner();
        transform.translation = thief.start;
        // Or the first wall on the way home would stop the thief.
        mover.teleport();
        score.times_seen += 1;
    }
}

fn take_gems(
    gems: Query<Entity, With<Gem>>,
    collisions: Collisions,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    // By their layers, gems and the exit can be hit by the thief alone.
    for gem in gems.iter().filter(|&gem| collisions.is_hit(gem)) {
        commands.entity(gem).despawn();
        score.gems_left -= 1;
    }
}

fn open_door(door: Single<Entity, With<Door>>, score: Res<Score>, mut commands: Commands) {
    if score.gems_left == 0 {
        commands.entity(*door).despawn();
    }
}

fn escape(exit: Single<Entity, With<Exit>>, collisions: Collisions, mut score: ResMut<Score>) {
    if collisions.is_hit(*exit) {
        score.escaped = true;
    }
}

fn draw(
    thief: Single<&Transform, With<Thief>>,
    guards: Query<(&Guard, &Transform)>,
    mut gizmos: Gizmos,
) {
    for (guard, transform) in &guards {
        gizmos.lineloop_2d(guard.view.iter().copied(), AMBER.with_alpha(0.4));
        disc(&mut gizmos, transform.translation.xy(), AMBER);
    }
    disc(&mut gizmos, thief.translation.xy(), ICE);
}

fn spawn_view(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) {
    commands.spawn(Camera2d);
    let light = MeshMaterial2d(materials.add(AMBER.with_alpha(0.06)));
    commands.spawn((Mesh2d(meshes.add(Circle::new(1.0))), light, NoFrustumCulling));
}

/// The one mesh holds a fan of triangles for each view.
fn light_views(guards: Query<&Guard>, light: Single<&Mesh2d>, mut meshes: ResMut<Assets<Mesh>>) {
    let fans = guards
        .iter()
        .flat_map(|Guard { view, .. }| view.windows(2).map(|side| [view[0], side[0], side[1]]));
    let corners: Vec<_> = fans.flatten().map(|corner| corner.extend(0.0)).collect();
    if let Some(mut mesh) = meshes.get_mut(&light.0).filter(|_| !corners.is_empty()) {
        *mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Z; corners.len()])
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vec![Vec2::ZERO; corners.len()])
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners);
    }
}

/// Gizmos have no fill, so a disc is rings within rings.
fn disc(gizmos: &mut Gizmos, center: Vec2, color: Color) {
    for radius in 0..RADIUS as u16 {
        gizmos.circle_2d(center, f32::from(radius), color);
    }
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    if score.is_changed() {
        let goal = match score.gems_left {
            _ if score.escaped => "You got away!".into(),
            0 => "The door is open".into(),
            left => format!("Gems left: {left}"),
        };
        window.title = format!("Stealth | {goal} | Times seen: {}", score.times_seen);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::time::TimeUpdateStrategy;
    use std::time::Duration;

    fn start(map: &'static str) -> App {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, rules))
            .insert_resource(Map(map))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
            .init_resource::<ButtonInput<KeyCode>>()
            .update();
        app
    }

    /// Holds the keys for some frames, and tells where the thief is then, in tiles from its start.
    fn hold(app: &mut App, keys: &[KeyCode], frames: u32) -> Result<Vec2> {
        let mut input = ButtonInput::default();
        keys.iter().for_each(|&key| input.press(key));
        app.insert_resource(input);
        (0..frames).for_each(|_| app.update());
        let (thief, transform) =
            app.world_mut().query::<(&Thief, &Transform)>().single(app.world())?;
        Ok((transform.translation - thief.start).xy() / TILE)
    }

    fn score(app: &App) -> &Score {
        app.world().resource()
    }

    /// How far the thief can get from the centre of a tile toward a wall beside it.
    const SLACK: f32 = 0.5 - RADIUS / TILE;

    #[test]
    fn walls_hold_the_thief_who_slides_along_them() -> Result {
        let mut app = start("#####\n#@..#\n#####");
        let at = hold(&mut app, &[KeyCode::ArrowRight, KeyCode::ArrowUp], 120)?;
        assert!(at.abs_diff_eq(vec2(2.0 + SLACK, SLACK), 0.01), "{at}");
        Ok(())
    }

    #[test]
    fn a_guard_sees_the_thief_in_the_open_and_not_behind_a_wall() -> Result {
        for (map, is_seen) in [(">...@", true), (">..#@", false), ("<...@", false)] {
            let mut app = start(map);
            hold(&mut app, &[], 10)?;
            assert_eq!(score(&app).times_seen > 0, is_seen, "{map}");
        }
        Ok(())
    }

    #[test]
    fn being_seen_sends_the_thief_back_past_walls() -> Result {
        let mut app = start("@#\n.#\n..........<");
        hold(&mut app, &[KeyCode::ArrowDown], 28)?;
        let mut at = Vec2::NAN;
        for _ in 0..90 {
            if score(&app).times_seen == 0 {
                at = hold(&mut app, &[KeyCode::ArrowRight], 1)?;
            }
        }
        assert_eq!(at, Vec2::ZERO);
        Ok(())
    }

    #[test]
    fn the_door_holds_until_the_gems_are_taken() -> Result {
        let mut app = start("#**@DE#");
        let at = hold(&mut app, &[KeyCode::ArrowRight], 60)?;
        assert!(at.abs_diff_eq(vec2(SLACK, 0.0), 0.01), "{at}");

        hold(&mut app, &[KeyCode::ArrowLeft], 14)?;
        let at = hold(&mut app, &[KeyCode::ArrowRight], 60)?;
        assert_eq!(score(&app).gems_left, 1);
        assert!(at.abs_diff_eq(vec2(SLACK, 0.0), 0.01), "{at}");

        hold(&mut app, &[KeyCode::ArrowLeft], 60)?;
        hold(&mut app, &[KeyCode::ArrowRight], 90)?;
        assert!(score(&app).escaped);
        Ok(())
    }
}
