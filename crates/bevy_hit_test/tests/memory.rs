//! Memory, as counted by the allocator. One test, since the count is shared by the whole process.

use std::alloc::System;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hit_test::prelude::*;
use bevy_hit_test::{HitTestOverload, MessagesDropped};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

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
    a_steady_frame_reuses_its_buffers();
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

fn a_steady_frame_reuses_its_buffers() {
    let [bare, ours] = [None, Some(HitTestPlugin::default())].map(|plugin| {
        let mut app = app(plugin);
        spawn(&mut app, 10_000, in_rows);
        app.add_systems(Update, |mut all: Query<&mut Transform>| {
            all.iter_mut().for_each(|mut it| it.translation.y += 1.0)
        });
        run(&mut app, 80);
        // On a busy machine, a thread may get its first share of the work, and its buffers, at any time.
        (0..3).map(|_| allocated_by(|| run(&mut app, 40)) / 40).min().unwrap()
    });
    // Handing work to the task pool allocates a little. A buffer for the pairs would be 480 KB.
    assert!(ours - bare < 32 * KB, "{ours} against {bare} bytes a frame");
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
