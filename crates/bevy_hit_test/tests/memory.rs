//! Memory, as counted by the allocator. One test, since the count is shared by the whole process.

use std::alloc::System;
use std::time::Duration;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hit_test::prelude::*;
use bevy_hit_test::{HitShape, HitTestOverload, MessagesDropped};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, Stats, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const KB: isize = 1024;
const MB: isize = 1024 * KB;

fn live_bytes() -> isize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated as isize - stats.bytes_deallocated as isize
}

fn allocated_by(work: impl FnOnce()) -> isize {
    let before = ALLOCATOR.stats().bytes_allocated;
    work();
    (ALLOCATOR.stats().bytes_allocated - before) as isize
}

fn app(plugin: Option<HitTestPlugin>) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(16)));
    if let Some(plugin) = plugin {
        app.add_plugins(plugin);
    }
    app.update();
    app
}

fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.update());
}

/// Each square overlaps the next one in its row.
fn in_rows(index: u32) -> Transform {
    Transform::from_xyz((index % 1000) as f32 * 8.0, (index / 1000) as f32 * 20.0, 0.0)
}

fn spawn(app: &mut App, count: u32, place: fn(u32) -> Transform) -> Vec<Entity> {
    app.world_mut()
        .spawn_batch((0..count).map(|index| (OrientedRect::new(10.0, 10.0), place(index))))
        .collect()
}

#[test]
fn memory() {
    a_steady_step_reuses_its_buffers();
    no_pair_of_kinds_allocates();
    #[cfg(feature = "sprite")]
    changing_frame_allocates_nothing();
    a_query_allocates_only_its_result();
    messages_take_about_the_room_that_they_need();
    copies_of_a_polygon_hold_it_once();
    geometry_is_compiled_once();
    for plugin in [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate)] {
        for paused in [false, true] {
            churn_with_no_reader_stays_flat(plugin.clone(), paused);
        }
    }
    a_parked_pool_is_refused_and_its_memory_comes_back();
    catch_up_steps_do_not_multiply_a_crowd();
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

/// The bytes and the allocations of a mean step, while all shapes but a grid move.
fn allocated_in_a_step(spawn: impl FnOnce(&mut App), least_pairs: usize) -> [usize; 2] {
    const STEPS: usize = 30;
    let mut app = app(Some(HitTestPlugin::new(Step)));
    spawn(&mut app);
    app.add_systems(Update, |mut all: Query<&mut Transform, Without<HitGrid>>| {
        all.iter_mut().for_each(|mut it| it.translation.y += 0.01)
    });
    let mut step = || {
        app.update();
        let region = Region::new(ALLOCATOR);
        app.world_mut().run_schedule(Step);
        let Stats { bytes_allocated, allocations, reallocations, .. } = region.change();
        assert!(app.world().resource::<Messages<Collision>>().len() >= least_pairs);
        [bytes_allocated, allocations + reallocations]
    };
    // Until the buffers for messages have been fitted to what they hold.
    (0..40).for_each(|_| _ = step());
    let sum = (0..STEPS).map(|_| step()).fold([0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    sum.map(|it| it / STEPS)
}

fn a_steady_step_reuses_its_buffers() {
    let [bytes, _] = allocated_in_a_step(|app| _ = spawn(app, 40_000, in_rows), 39_000);
    // Each wait for the task pool allocates over 4 KB, and a busy machine has about ten in a step.
    // The smallest buffer takes 8 bytes a pair.
    assert!(bytes < 3 * 40_000, "{bytes} bytes");
}

fn no_pair_of_kinds_allocates() {
    let spawn = |app: &mut App| {
        let slope = |at: UVec2| HitCell::slope(0.0, (at.x % 2 + 1) as f32 / 2.0);
        app.world_mut().spawn(HitGrid::from_fn(uvec2(340, 1), Vec2::splat(8.0), slope));
        let star = || cog(12).zip([1.0, 2.0].into_iter().cycle()).map(|(it, by)| it * by);
        // Each kind meets every other, still or swept, in a heap of its own.
        for index in 0..120 * 8_u16 {
            let (heap, turn) = (f32::from(index / 8), f32::from(index));
            let place = Vec2::X * (22.0 * heap - 1320.0) + Vec2::from_angle(turn) * 2.0;
            let pose = Transform::from_translation(place.extend(0.0));
            let mut entity = app.world_mut().spawn(pose.with_rotation(Quat::from_rotation_z(turn)));
            match index % 8 {
                0 => entity.insert(OrientedRect::new(10.0, 6.0)),
                1 => entity.insert(HitPoints::circle(4.0)),
                2 => entity.insert(HitCapsule::between(Vec2::ZERO, Vec2::X * 4.0, 3.0)),
                3 => entity.insert(HitPolygon::new(cog(12).step_by(2))),
                4 => entity.insert(HitPolygon::new(star())),
                5 => entity.insert(HitPoints::new(star(), 1.5)),
                6 => entity.insert(HitPolyline::new(star()).with_radius(1.0)),
                _ => entity.insert(HitMask::from_fn(UVec2::splat(12), |at| at.x + at.y > 5)),
            };
            if index / 8 % 2 == 0 {
                entity.insert(Swept::default());
            }
        }
    };
    // Any two kinds make 60 swept pairs and 60 others. The task pool allocates about 15 times.
    let [_, allocations] = allocated_in_a_step(spawn, 120 * 28);
    assert!(allocations < 50, "{allocations}");
}

fn a_query_allocates_only_its_result() {
    let mut app = app(Some(HitTestPlugin::default()));
    let own = spawn(&mut app, 50, in_rows)[0];
    app.world_mut().spawn(HitGrid::from_fn(UVec2::splat(40), Vec2::splat(8.0), |at| at.y < 18));
    app.update();
    let ask = move |hits: HitQuery, grids: Query<(), With<HitGrid>>| {
        let (at, from) = (vec2(24.0, 1.0), Transform::from_xyz(24.0, 40.0, 0.0));
        let (ray, circle) = (Ray2d::new(Vec2::ZERO, Dir2::NEG_Y), HitPoints::circle(1.0));
        let shapes = (OrientedRect::new(2.0, 2.0), HitCapsule::upright(1.0, 1.0));
        let filter = || HitFilter::default().except(own);
        let all_found = || {
            let region = Region::new(ALLOCATOR);
            assert!(hits.cast_ray(ray, 99.0, filter().only(&grids)).is_some());
            assert!(hits.nearest(vec2(0.0, 50.0), filter()).is_some());
            assert_eq!(hits.at_point(at, filter()).len(), 1);
            for shape in [HitShape::from(&shapes.0), (&shapes.1).into(), (&circle).into()] {
                assert!(hits.cast_shape(shape, from, Dir2::NEG_Y, 99.0, filter()).is_some());
                let there = Transform::from_translation(at.extend(0.0));
                assert_eq!(hits.overlapping(shape, there, filter()).len(), 1);
            }
            region.change().allocations + region.change().reallocations
        };
        all_found();
        assert_eq!(all_found(), 4);
    };
    app.world_mut().run_system_once(ask).unwrap();
}

fn messages_take_about_the_room_that_they_need() {
    let mut app = app(Some(HitTestPlugin::default()));
    // Growing a little makes a list double.
    spawn(&mut app, 20_000, in_rows);
    run(&mut app, 3);
    spawn(&mut app, 100, |index| in_rows(20_000 + index));
    run(&mut app, 40);
    let (messages, before) = (app.world().resource::<Messages<Collision>>().len(), live_bytes());
    app.world_mut().remove_resource::<Messages<Collision>>();
    let each = (before - live_bytes()) as usize / messages;
    assert!(each < size_of::<Collision>() * 13 / 10, "{each} bytes for each of {messages}");
}

fn cog(vertices: u16) -> impl Iterator<Item = Vec2> {
    let turn = std::f32::consts::TAU / f32::from(vertices);
    (0..vertices)
        .map(move |i| Vec2::from_angle(turn * f32::from(i)) * (3.0 + f32::from(i % 2) * turn))
}

fn copies_of_a_polygon_hold_it_once() {
    let [small, large] = [4, 400].map(|vertices| {
        let (before, mut app) = (live_bytes(), app(Some(HitTestPlugin::default())));
        for index in 0..10_000 {
            app.world_mut().spawn((HitPolygon::new(cog(vertices)), in_rows(3 * index)));
        }
        run(&mut app, 2);
        live_bytes() - before
    });
    assert!(large - small < 256 * KB, "{large} against {small} bytes");
}

fn geometry_is_compiled_once() {
    let mut app = app(Some(HitTestPlugin::default()));
    let shape = (HitPolygon::new(cog(10_000)), HitPoints::new(cog(10_000), 0.001));
    let entity = app.world_mut().spawn((shape.clone(), Swept::default())).id();
    app.add_systems(Update, move |hits: HitQuery| {
        assert!(hits.overlapping(&shape, in_rows(900), default()).is_empty());
        assert!(hits.fits(entity, in_rows(5), default()));
    });
    run(&mut app, 3);
    let allocated = allocated_by(|| {
        for index in 0..4 {
            let mut entity = app.world_mut().entity_mut(entity);
            entity.insert((HitLayers::new(1 << index, 1), in_rows(index)));
            entity.get_mut::<Swept>().unwrap().teleport();
            app.update();
        }
    });
    // Compiling either takes over 500 KB.
    assert!(allocated < 300 * KB, "{allocated} bytes");
}

fn churn_with_no_reader_stays_flat(plugin: HitTestPlugin, paused: bool) {
    let mut app = app(Some(plugin));
    let mut entities = spawn(&mut app, 100, in_rows);
    app.update();
    if paused {
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
    }
    let mut churn = |frames| {
        for _ in 0..frames {
            entities.drain(50..).for_each(|entity| _ = app.world_mut().despawn(entity));
            entities.extend(spawn(&mut app, 50, |index| in_rows(50 + index)));
            app.update();
        }
        live_bytes()
    };
    let (early, late) = (churn(600), churn(3000));
    assert!(late - early < 64 * KB, "grew by {} bytes, paused: {paused}", late - early);
}

fn a_parked_pool_is_refused_and_its_memory_comes_back() {
    // Bevy keeps its tables at their largest, so what it keeps without the plugin is taken off.
    let [bare, ours] = [None, Some(HitTestPlugin::default())].map(|plugin| {
        let (has_plugin, before) = (plugin.is_some(), live_bytes());
        let mut app = app(plugin);
        let pool = spawn(&mut app, 100_000, |_| Transform::default());
        let allocated = allocated_by(|| app.update());
        if has_plugin {
            assert!(allocated < 400 * MB, "{allocated} bytes for a step that was given up");
            let overload =
                app.world_mut().resource_mut::<Messages<HitTestOverload>>().drain().next().unwrap();
            assert_eq!((overload.limit, overload.place), (2_000_000, Vec2::ZERO));
        }

        (0..).zip(&pool).for_each(|(index, &entity)| {
            _ = app.world_mut().entity_mut(entity).insert(in_rows(index))
        });
        app.update();
        if has_plugin {
            assert_eq!(app.world().resource::<Messages<CollisionStart>>().len(), 99_900);
        }

        pool.into_iter().for_each(|entity| _ = app.world_mut().despawn(entity));
        run(&mut app, 400);
        live_bytes() - before
    });
    assert!(ours - bare < MB, "{} bytes are still held", ours - bare);
}

fn catch_up_steps_do_not_multiply_a_crowd() {
    let before = live_bytes();
    let mut app = app(Some(HitTestPlugin::new(FixedPostUpdate)));
    spawn(&mut app, 1900, |_| Transform::default());
    let mut steps = 0;
    // Checked after every step, so that a fault cannot exhaust the machine.
    let check = move |mut hits: MessageReader<Collision>| {
        assert!(live_bytes() - before < 1000 * 1000 * 1000, "{} bytes", live_bytes() - before);
        assert_eq!(hits.read().count(), if steps == 0 { 0 } else { 1900 * 1899 / 2 });
        steps += 1;
    };
    app.add_systems(FixedUpdate, check);
    for steps in [16, 3] {
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(steps)).update();
        assert!(!app.world().resource::<Messages<MessagesDropped>>().is_empty());
    }
}

#[cfg(feature = "sprite")]
fn changing_frame_allocates_nothing() {
    let mut app = app(Some(HitTestPlugin::default()));
    let star = |index: usize| HitPolygon::from(Annulus::new(1.0, 2.0 + index as f32 * 0.01));
    let frames = (1..40).fold(HitFrames::default(), |frames, it| frames.with(it, &star(it)));
    for index in 0..200 {
        app.world_mut().spawn((Sprite::default(), in_rows(index), children![frames.clone()]));
    }
    let mut sprites = app.world_mut().query::<&mut Sprite>();
    let mut play = |pace: usize| {
        let region = Region::new(ALLOCATOR);
        for step in 0..80 {
            for (row, mut sprite) in sprites.iter_mut(app.world_mut()).enumerate() {
                let index = (step * pace + row % 3) % 40;
                sprite.texture_atlas = Some(TextureAtlas { index, ..default() });
                sprite.flip_x = step * pace % 3 == 1;
            }
            app.update();
        }
        region.change().allocations
    };
    let [_, _, changing, still] = [1, 1, 1, 0].map(&mut play);
    // Bevy's own frames allocate, and not always equally often.
    assert!(changing <= still + 40, "{changing} allocations against {still}");
}
