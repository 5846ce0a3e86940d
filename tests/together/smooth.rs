//! Beside bevy_transform_interpolation, with four frames to a fixed step.

use bevy::ecs::system::RunSystemOnce;
use bevy::picking::hover::HoverMap;
use bevy_transform_interpolation::prelude::*;

use super::*;

#[path = "../../crates/bevy_hit_test/tests/hit_test/log.rs"]
mod log;

/// In each step.
#[derive(Component)]
struct Pace(Vec2);

#[derive(Resource, Default)]
struct Story(Vec<String>);

fn game(plugin: HitTestPlugin, is_eased: bool) -> App {
    log::capture();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, PickingPlugin, InteractionPlugin, plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .insert_resource(Time::<Fixed>::from_duration(4 * FRAME))
        .init_resource::<Story>()
        .add_systems(FixedUpdate, |mut all: Query<(&mut Transform, &Pace)>| {
            all.iter_mut()
                .for_each(|(mut transform, pace)| transform.translation += pace.0.extend(0.0));
        });
    if is_eased {
        app.add_plugins(TransformInterpolationPlugin::interpolate_all());
    }
    app.finish();
    app.update();
    app
}

fn fixed() -> HitTestPlugin {
    HitTestPlugin::new(FixedPostUpdate)
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

/// Where an entity is drawn in each of the next frames.
fn film(app: &mut App, entity: Entity, frames: usize) -> Vec<Vec2> {
    let frame = |_| {
        app.update();
        app.world().get::<GlobalTransform>(entity).unwrap().translation().xy()
    };
    (0..frames).map(frame).collect()
}

#[test]
fn movers_sweeps_and_questions_go_as_they_do_without_it_and_are_drawn_smoothly() {
    let play = |is_eased| {
        let mut app = game(fixed(), is_eased);
        let world = app.world_mut();
        let ground = [
            vec2(-50.0, -50.0),
            vec2(400.0, -50.0),
            vec2(400.0, 40.0),
            vec2(160.0, 40.0),
            vec2(80.0, 0.0),
            vec2(-50.0, 0.0),
        ];
        world.spawn(HitPolygon::new(ground));
        world.spawn((OrientedRect::new(2.0, 400.0), at(250.0, 0.0)));
        let hero = (HitCapsule::upright(5.0, 10.0), HitMover::default().with_up(Dir2::Y));
        let hero = world.spawn((hero, Pace(vec2(12.0, -6.0)), at(0.0, 30.0))).id();
        world.spawn((
            HitPoints::circle(1.0),
            Swept::default(),
            Pace(Vec2::X * 70.0),
            at(0.0, 100.0),
        ));
        let cart = world.spawn((Pace(Vec2::X * 16.0), at(0.0, 150.0))).id();
        let load = world.spawn((OrientedRect::new(8.0, 8.0), ChildOf(cart))).id();

        let ask = move |hits: HitQuery, mut story: ResMut<Story>| {
            story.0.push(hits.fits(load, at(8.0, 0.0), HitFilter::default()).to_string());
        };
        let note =
            |mut hits: MessageReader<Collision>,
             hero: Single<&Transform, With<HitMover>>,
             mut story: ResMut<Story>| {
                story.0.extend(hits.read().map(|hit| {
                    format!("hit {} {}", hit.contact.point, hit.contact.time_of_impact)
                }));
                story.0.push(hero.translation.to_string());
            };
        app.add_systems(FixedUpdate, ask)
            .add_systems(FixedPostUpdate, note.after(HitTestSystems::All));
        (film(&mut app, hero, 120), app.world_mut().remove_resource::<Story>().unwrap().0)
    };
    let ((stepped, expected), (eased, story)) = (play(false), play(true));
    assert_eq!(story, expected);
    assert!(
        ["hit", "false", "true"].iter().all(|word| story.iter().any(|it| it.starts_with(word)))
    );
    let longest =
        |film: &[Vec2]| film.windows(2).map(|it| it[0].distance(it[1])).fold(0.0, f32::max);
    assert!(longest(&stepped) > 12.0 && longest(&eased) < 3.5, "{eased:?}");
    assert!(eased.iter().all(|it| it.x <= 244.0) && eased[119].x > 243.9);
}

/// Walls would correct an eased pose that cuts the corner of a hill, or is off the floor by rounding.
#[test]
fn a_walker_keeps_its_pace_over_hills() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let (height, pace) = (rng.f32() * 400.0 - 200.0, vec2(15.0 + rng.f32() * 15.0, -12.5));
        let end = |is_eased| {
            let mut app = game(fixed(), is_eased);
            let hill = [(-600, -30), (900, -30), (900, 0), (220, 0), (0, 90), (-220, 0), (-600, 0)];
            let hill = HitPolygon::new(hill.map(|it| IVec2::from(it).as_vec2()));
            // As when only the walker is interpolated.
            app.world_mut().spawn((hill, at(0.0, height), NoTransformEasing));
            let walker = (OrientedRect::new(40.0, 70.0), HitMover::default().with_up(Dir2::Y));
            let walker =
                app.world_mut().spawn((walker, Pace(pace), at(-520.0, height + 40.0))).id();
            film(&mut app, walker, 160);
            // This puts the true pose back, if it is eased.
            _ = app.world_mut().try_run_schedule(FixedFirst);
            app.world().get::<Transform>(walker).unwrap().translation
        };
        assert_eq!(end(true), end(false), "at {height} and {pace}");
    }
}

#[test]
fn a_teleport_is_not_drawn_as_a_streak() {
    for by_mover in [true, false] {
        let mut app = game(fixed(), true);
        let hero = app.world_mut().spawn((HitPoints::circle(5.0), Pace(Vec2::X * 8.0))).id();
        let mut entity = app.world_mut().entity_mut(hero);
        _ = if by_mover {
            entity.insert(HitMover::default())
        } else {
            entity.insert(Swept::default())
        };
        let wrap = |hero: Single<(&mut Transform, AnyOf<(&mut HitMover, &mut Swept)>)>| {
            let (mut transform, (mover, swept)) = hero.into_inner();
            if transform.translation.x > 30.0 {
                transform.translation.x = -1000.0;
                mover.into_iter().for_each(|mut it| it.teleport());
                swept.into_iter().for_each(|mut it| it.teleport());
            }
        };
        app.add_systems(FixedPreUpdate, wrap);
        let film = film(&mut app, hero, 40);
        assert!(
            film.iter().all(|it| it.x >= 0.0 || it.x < -900.0) && film[39].x < -900.0,
            "{film:?}"
        );
    }
}

#[test]
fn a_shape_is_picked_where_it_is_drawn() {
    let mut app = game(fixed(), true);
    let world = app.world_mut();
    world.spawn(PointerId::Mouse);
    world.spawn((Camera2d, camera()));
    let window = world.spawn((Window::default(), PrimaryWindow)).id();
    let target = world.spawn((HitPoints::circle(5.0), Pace(Vec2::X * 60.0))).id();
    film(&mut app, target, 8);
    for frame in 0..8 {
        let drawn = film(&mut app, target, 1)[0];
        // Picking comes first in a frame, and so goes by the picture of the one before.
        let (point, is_on_it) = if frame < 4 {
            (drawn, true)
        } else {
            ((drawn / 60.0 + 0.01).ceil() * 60.0 * Vec2::X, false)
        };
        let location = Location {
            target: RenderTarget::default().normalize(Some(window)).unwrap(),
            position: WINDOW / 2.0 + point,
        };
        app.world_mut().write_message(PointerInput::new(
            PointerId::Mouse,
            location,
            PointerAction::Move { delta: Vec2::X },
        ));
        app.world_mut().run_schedule(PreUpdate);
        let is_hovered =
            app.world().resource::<HoverMap>().values().any(|it| it.contains_key(&target));
        assert_eq!(is_hovered, is_on_it, "frame {frame}: drawn at {drawn}");
    }
}

#[test]
fn in_any_other_schedule_walls_still_hold_and_a_warning_names_the_remedy() {
    let plugins =
        [HitTestPlugin::default(), HitTestPlugin::new(Update), HitTestPlugin::new(FixedLast)];
    for (index, plugin) in plugins.into_iter().enumerate() {
        let mut app = game(plugin, true);
        app.world_mut().spawn((OrientedRect::new(2.0, 4000.0), at(50.0, 0.0)));
        let name = Name::new(format!("Jittery {index}"));
        let hero = app
            .world_mut()
            .spawn((
                name.clone(),
                HitPoints::circle(5.0),
                HitMover::default(),
                Pace(vec2(20.0, 4.0)),
            ))
            .id();
        let end = film(&mut app, hero, 100)[99];
        assert!(end.abs_diff_eq(vec2(44.0, 100.0), 0.1), "{index}: {end}");
        let true_pose = |hero: Single<&Transform, With<HitMover>>| -> Vec3 { hero.translation };
        app.world_mut().run_schedule(FixedFirst);
        assert_eq!(app.world_mut().run_system_once(true_pose).unwrap().xy(), end);
        assert!(matches!(&log::logged(&name)[..], [it] if it.contains("FixedPostUpdate")));
    }
}
