//! A hero who is sized to the level's tiles, and a camera that shows the level.

use bevy::camera::ScalingMode;
use bevy::ecs::system::SystemParam;
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::EditorPixels;

use crate::WALLS;
use crate::open::Chosen;

const HELP: &str = "Arrows walk, Space jumps, G switches gravity, N shows the next level, a click moves, the wheel zooms";

// In tiles and seconds.
const PACE: f32 = 7.0;
const GRAVITY: f32 = 50.0;
const JUMP: f32 = 21.0;
const WIDEST_VIEW: f32 = 80.0;

#[derive(Component)]
struct Hero {
    velocity: Vec2,
    has_gravity: bool,
    tile: f32,
    level: Rect,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.11, 0.13, 0.22)))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(Update, (enter, walk, jump_to_pointer, follow, name_what_is_met).chain());
}

#[derive(SystemParam)]
struct Levels<'w, 's> {
    chosen: ResMut<'w, Chosen>,
    maps: Query<'w, 's, &'static TiledMap, With<EditorPixels>>,
    map_files: Res<'w, Assets<TiledMapAsset>>,
    roots: Query<'w, 's, &'static LdtkProjectHandle>,
    projects: Res<'w, Assets<LdtkProject>>,
    levels: Query<'w, 's, (&'static LevelIid, &'static GlobalTransform), With<Children>>,
}

impl Levels<'_, '_> {
    /// Where the chosen level lies once it is spawned, and the size of its tiles.
    fn shown(&self) -> Option<(Rect, f32)> {
        if let Some(file) = self.maps.iter().find_map(|it| self.map_files.get(&it.0)) {
            return Some((
                Rect::from_center_size(Vec2::ZERO, file.rect.size()),
                file.map.tile_height as f32,
            ));
        }
        let project = self.projects.get(self.roots.single().ok()?)?;
        let (_, level) = self.chosen.level(project)?;
        let min = self.levels.iter().find(|it| *it.0.get() == level.iid)?.1.translation().xy();
        let max = min + ivec2(level.px_wid, level.px_hei).as_vec2();
        Some((Rect { min, max }, project.json_data().default_grid_size as f32))
    }
}

/// Puts the hero above the floor that is nearest to the level's middle.
fn enter(
    heroes: Query<(Entity, &Hero, &Transform)>,
    mut levels: Levels,
    keys: Res<ButtonInput<KeyCode>>,
    mut has_shapes: Local<bool>,
    hits: HitQuery,
    mut commands: Commands,
) {
    if let Ok((entity, hero, transform)) = heroes.single() {
        let goes_on = keys.just_pressed(KeyCode::KeyN);
        levels.chosen.0 += usize::from(goes_on);
        if goes_on
            || hero.has_gravity
                && hero.velocity.y < 0.0
                && transform.translation.y < hero.level.min.y - 60.0 * hero.tile
        {
            commands.entity(entity).despawn();
        }
        return;
    }
    // Queries see a level's shapes after their first step.
    let shown = levels.shown();
    let was_shown = std::mem::replace(&mut *has_shapes, shown.is_some());
    let Some((level, tile)) = shown.filter(|_| was_shown) else { return };
    *has_shapes = false;

    let (shape, walls) =
        (HitCapsule::upright(0.3 * tile, 0.3 * tile), || HitFilter::in_layers(WALLS));
    let places = (-20..=20).flat_map(|y| (-20..=20).map(move |x| ivec2(x, y)));
    let mut places =
        Vec::from_iter(places.map(|it| level.center() + it.as_vec2() * level.size() / 42.0));
    places.sort_by(|a, b| a.distance(level.center()).total_cmp(&b.distance(level.center())));
    places.retain(|it| {
        hits.overlapping(&shape, Transform::from_translation(it.extend(0.0)), walls()).is_empty()
    });
    let on_floor = places
        .iter()
        .find(|&&it| hits.cast_ray(Ray2d::new(it, Dir2::NEG_Y), 4.0 * tile, walls()).is_some());
    let place = on_floor.or(places.first()).copied().unwrap_or(level.center());
    commands.spawn((
        Hero { velocity: Vec2::ZERO, has_gravity: on_floor.is_some(), tile, level },
        Sprite::from_color(Color::srgb(0.94, 0.45, 0.37), vec2(0.5, 0.8) * tile),
        Transform::from_translation(place.extend(500.0)),
        (shape, HitMover::new(WALLS), HitLayers::new(0b100, HitLayers::ALL)),
    ));
}

fn walk(
    hero: Single<(&mut Hero, &mut Transform, &mut HitMover, &Touching)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    use KeyCode::*;
    let (mut hero, mut transform, mut mover, touching) = hero.into_inner();
    hero.has_gravity ^= keys.just_pressed(KeyG);
    mover.up = hero.has_gravity.then_some(Dir2::Y);

    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let mut velocity = PACE * vec2(axis(ArrowLeft, ArrowRight), axis(ArrowDown, ArrowUp));
    let seconds = time.delta_secs().min(0.05);
    if hero.has_gravity {
        let jumps = touching.floor().is_some() && keys.pressed(Space);
        velocity.y =
            if jumps { JUMP } else { touching.clip_velocity(hero.velocity).y - GRAVITY * seconds };
        if keys.just_pressed(ArrowDown) {
            mover.drop_through();
        }
    }
    hero.velocity = velocity;
    transform.translation += (velocity * hero.tile * seconds).extend(0.0);
}

fn jump_to_pointer(
    hero: Single<(&mut Transform, &mut HitMover), With<Hero>>,
    camera: Single<(&Camera, &GlobalTransform)>,
    window: Single<&Window>,
    buttons: Res<ButtonInput<MouseButton>>,
) {
    let pointer = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left));
    if let Some(place) = pointer.and_then(|it| camera.0.viewport_to_world_2d(camera.1, it).ok()) {
        let (mut transform, mut mover) = hero.into_inner();
        transform.translation = place.extend(transform.translation.z);
        mover.teleport();
    }
}

fn follow(
    hero: Single<(Ref<Hero>, &Transform), Without<Camera>>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera>>,
    scroll: Res<AccumulatedMouseScroll>,
) {
    let ((hero, place), (mut transform, projection)) = (hero.into_inner(), camera.into_inner());
    let Projection::Orthographic(projection) = projection.into_inner() else { return };
    let view = (hero.level.size() * 1.1).min(Vec2::splat(WIDEST_VIEW * hero.tile));
    projection.scaling_mode = ScalingMode::AutoMin { min_width: view.x, min_height: view.y };
    projection.scale *= ops::powf(0.9, scroll.delta.y.clamp(-1.0, 1.0));

    let center = if hero.is_added() { hero.level.center() } else { transform.translation.xy() };
    let (place, leash) = (place.translation.xy(), 0.35 * view * projection.scale);
    transform.translation = center.clamp(place - leash, place + leash).extend(0.0);
}

fn name_what_is_met(
    hero: Single<(Entity, &Touching), With<Hero>>,
    collisions: Collisions,
    names: Query<&Name>,
    mut window: Single<&mut Window>,
) {
    let met = collisions.with(hero.0).map(|it| it.other).chain(hero.1.floor().map(|it| it.entity));
    let title = met
        .filter_map(|it| names.get(it).ok())
        .fold(HELP.to_owned(), |title, name| format!("{title} | {name}"));
    if window.title != title {
        window.title = title;
    }
}
