//! What the shapes of a map of 1,000 × 1,000 tiles cost, against what its loader takes in the same run.
//!
//! `cargo bench -p bevy_hit_test_editors --features ldtk,tiled`

#[path = "../tests/editors/files/ldtk.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod ldtk;
#[path = "../tests/editors/files/tmx.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod tmx;

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::prelude::*;
use bevy_hit_test_editors::{LevelShapesSystems, NoRendererPlugin};

const SIDE: u32 = 1000;
const ROUNDS: usize = 3;

/// The time that has gone into making shapes and into hit testing.
#[derive(Resource)]
struct Stopwatch {
    started: Instant,
    total: Duration,
}

fn start(world: &mut World) {
    world.resource_mut::<Stopwatch>().started = Instant::now();
}

fn stop(world: &mut World) {
    let mut watch = world.resource_mut::<Stopwatch>();
    watch.total = watch.total + watch.started.elapsed();
}

/// Seconds for the loader and for the shapes, from asking for a file to the end of the first step on it.
fn open(name: &'static str, file: &str) -> [f64; 2] {
    let root = Dir::default();
    root.insert_asset(Path::new("tiles.png"), include_bytes!("../../../assets/levels/tiles.png"));
    root.insert_asset_text(Path::new("tiles.tsx"), &tmx::tileset(""));
    root.insert_asset_text(Path::new(name), file);
    let source =
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    let mut app = App::new();
    app.register_asset_source(AssetSourceId::Default, source)
        .add_plugins((
            MinimalPlugins,
            TransformPlugin,
            AssetPlugin::default(),
            NoRendererPlugin,
            HitTestPlugin::default(),
        ))
        .insert_resource(Stopwatch { started: Instant::now(), total: Duration::ZERO })
        .add_systems(PreUpdate, stop.after(LevelShapesSystems))
        .add_systems(
            PostUpdate,
            (
                start.after(TransformSystems::Propagate).before(HitTestSystems::All),
                stop.after(HitTestSystems::All),
            ),
        );

    let (server, start) =
        (app.world().resource::<AssetServer>().clone(), start.before(LevelShapesSystems));
    let began;
    if name.ends_with("tmx") {
        app.add_plugins((TiledPlugin::default(), TiledShapesPlugin::default()))
            .add_systems(PreUpdate, start.after(TiledPreUpdateSystems::ProcessLoadedMaps));
        began = Instant::now();
        app.world_mut().spawn(TiledMap(server.load(name)));
    } else {
        app.add_plugins((LdtkPlugin, LdtkShapesPlugin::default()))
            .add_systems(PreUpdate, start.after(bevy_ecs_ldtk::systems::process_ldtk_levels))
            .insert_resource(LevelSelection::index(0));
        began = Instant::now();
        app.world_mut()
            .spawn(LdtkWorldBundle { ldtk_handle: server.load(name).into(), ..default() });
    }
    let mut grids = app.world_mut().query::<&HitGrid>();
    while grids.iter(app.world()).next().is_none() {
        assert!(began.elapsed().as_secs() < 600, "{name} got no shapes");
        std::thread::sleep(Duration::from_millis(2));
        app.update();
    }
    let shapes = app.world().resource::<Stopwatch>().total;
    [began.elapsed() - shapes, shapes].map(|it| it.as_secs_f64())
}

fn main() {
    let mut random = fastrand::Rng::with_seed(1);
    let waves = |x: u32, y: u32| {
        ops::sin(x as f32 * 0.11) + ops::sin(y as f32 * 0.17) + ops::sin((x + y) as f32 * 0.05)
    };
    // Half rock, with slopes in any orientation along its surface.
    let caves =
        Vec::from_iter((0..SIDE * SIDE).map(|index| match waves(index % SIDE, index / SIDE) {
            0.0.. => 1,
            -0.15.. => 7 | random.u32(..8) << 29,
            _ => 0,
        }));
    // No two neighbours alike: squares, wedges, pairs of shapes, and tiles with none.
    let noise = Vec::from_iter(
        caves.iter().map(|_| [1, 2, 3, 6][random.usize(..4)] | random.u32(..8) << 29),
    );
    let tiled = |kind: usize, gids: &[u32]| {
        tmx::map(
            tmx::KINDS[kind],
            UVec2::splat(SIDE),
            &tmx::layer(r#"name="Ground""#, None, SIDE, gids),
        )
    };
    let rows = caves
        .chunks(SIDE as usize)
        .map(|row| String::from_iter(row.iter().map(|&it| ['.', '1', '2'][it.min(2) as usize])));
    let rows = Vec::from_iter(rows);
    let level = ldtk::level("A", IVec2::ZERO, &Vec::from_iter(rows.iter().map(String::as_str)));

    println!("| Map | Loader, ms | Shapes, ms | Shapes ÷ loader |\n|---|--:|--:|--:|");
    for (title, name, file) in [
        (
            "LDtk, caves",
            "map.ldtk",
            serde_json::to_string(&ldtk::project(vec![level])).expect("it is plain data"),
        ),
        ("Tiled, caves", "map.tmx", tiled(0, &caves)),
        ("Tiled, noise", "map.tmx", tiled(0, &noise)),
        ("Tiled, isometric caves", "map.tmx", tiled(1, &caves)),
        ("Tiled, hexagonal caves", "map.tmx", tiled(4, &caves)),
    ] {
        let mut rounds = [(); ROUNDS].map(|()| open(name, &file));
        rounds.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
        let [loader, shapes] = rounds[ROUNDS / 2];
        println!(
            "| {title} | {:.0} | {:.0} | {:.2} |",
            loader * 1e3,
            shapes * 1e3,
            shapes / loader
        );
    }
}
