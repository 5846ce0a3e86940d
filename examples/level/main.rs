//! Opens any LDtk project or Tiled map, draws it with its shapes, and lets you walk in it.
//!
//! `cargo run --example level -- [FILE] [--at X,Y]...`
//!
//! With `--at` it opens no window, and prints what is at those pixels of the editor.

mod open;
mod probe;
mod walk;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_ecs_ldtk::LdtkPlugin;
use bevy_ecs_tiled::prelude::TiledPlugin;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::prelude::*;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/levels/meadow.ldtk");

/// Shapes are in the first layer unless a rule says otherwise.
const WALLS: u32 = 0b01;
const OTHERS: u32 = 0b10;

fn main() -> AppExit {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error}\nusage: level [FILE.ldtk | FILE.tmx] [--at X,Y]...");
        AppExit::error()
    })
}

fn run() -> Result<AppExit, String> {
    let mut arguments = pico_args::Arguments::from_env();
    let places = arguments.values_from_str("--at").map_err(|error| error.to_string())?;
    let path = match &arguments.finish()[..] {
        [] => PathBuf::from(SAMPLE),
        [path] => path.into(),
        [_, other, ..] => return Err(format!("{other:?} is one argument too many")),
    };
    let file = open::LevelFile::at(&path)?;
    if !places.is_empty() {
        probe::what_is_at(&file, &places)?.iter().for_each(|line| println!("{line}"));
        return Ok(AppExit::Success);
    }
    let mut app = file.app();
    app.add_plugins((
        DefaultPlugins.set(ImagePlugin::default_nearest()).set(open::assets(true)),
        HitTestDebugPlugin,
    ));
    add_levels(&mut app, &file);
    Ok(app.add_plugins(walk::plugin).run())
}

fn add_levels(app: &mut App, file: &open::LevelFile) {
    let (mut ldtk, mut tiled) = (LdtkShapesPlugin::default(), TiledShapesPlugin::default());
    // Any other file shows what you get with no rules.
    if file.is_sample() {
        let no_wall = HitLayers::new(OTHERS, HitLayers::ALL);
        let spikes = [(0.0, 0.0), (0.25, 0.625), (0.5, 0.0), (0.75, 0.625), (1.0, 0.0)];
        ldtk = ldtk
            .with(ShapeRule::class("Slope").cell(HitCell::slope(0.0, 1.0)))
            .with(ShapeRule::class("Ledge").cell(HitCell::slope(0.25, 0.25).flipped_y()).one_way())
            .with(
                ShapeRule::class("Spikes")
                    .cell(HitCell::polygon(spikes.map(Vec2::from)).unwrap_or_default()),
            )
            .with(ShapeRule::name("Water").insert(no_wall))
            .with(ShapeRule::name("Coin").insert((
                no_wall,
                Sprite::from_color(Srgba::rgb(0.96, 0.71, 0.28), Vec2::splat(6.0)),
            )));
        tiled = tiled
            .with(ShapeRule::class("Ledge").one_way())
            .with(ShapeRule::class("Water").insert(no_wall))
            .with(ShapeRule::class("Coin").insert(no_wall));
    }
    app.add_plugins((
        HitTestPlugin::default(),
        LdtkPlugin,
        ldtk,
        TiledPlugin::default(),
        tiled,
        open::plugin,
    ));
}
