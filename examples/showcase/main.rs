//! A tour of `bevy_hit_test` and `bevy_drag_inertia` in eight scenes.
//!
//! Run it with `cargo run --example showcase`, and add `-- --help` for the options. `web/build` makes
//! a web page of it. To learn from it, start at `gallery/bounce.rs`, which turns a hit into a bounce.

// The scenes.
mod blocks;
mod bullets;
mod fitter;
mod gallery;
mod swarm;
mod table;
mod terrain;
mod walls;

// What they share.
mod art;
mod canvas;
mod event_log;
mod framing;
mod lasso;
mod naming;
mod options;
mod palette;
mod panel;
mod playback;
mod scene;
mod selection;
mod sparks;
mod stage;
mod turning;

// Where it runs. The two have the same few items.
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop/mod.rs")]
mod host;

use bevy::{
    app::PluginGroupBuilder,
    log::{Level, LogPlugin},
    prelude::*,
    render::RenderPlugin,
};
use bevy_drag_inertia::prelude::*;
use bevy_egui::EguiPlugin;
use bevy_hit_test::{HitTestDiagnosticsPlugin, prelude::*};

use options::Options;

/// These crates warn of things that do no harm here.
const LOG_FILTER: &str = "wgpu=error,winit=error,bevy_egui::render=error";

fn main() -> AppExit {
    host::run()
}

fn bevy_plugins(window: Window) -> PluginGroupBuilder {
    let window = Window { title: "bevy_hit_test showcase".into(), ..window };
    DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::WARN, filter: LOG_FILTER.into(), ..default() })
        // Otherwise the gallery's opening shot is over before the shaders are ready to show it.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
}

fn showcase(options: Options, window: Window) -> App {
    let mut app = App::new();
    app.insert_resource(options)
        .add_plugins((bevy_plugins(window), EguiPlugin::default()))
        .add_plugins((
            HitTestPlugin::default(),
            HitTestDebugPlugin,
            HitTestDiagnosticsPlugin,
            DragInertiaPlugin::default(),
        ))
        .add_plugins((
            art::plugin,
            canvas::plugin,
            event_log::plugin,
            framing::plugin,
            panel::plugin,
            playback::plugin,
            scene::plugin,
            selection::plugin,
            sparks::plugin,
            stage::plugin,
            turning::plugin,
        ))
        .add_plugins((
            gallery::plugin,
            blocks::plugin,
            bullets::plugin,
            swarm::plugin,
            fitter::plugin,
            terrain::plugin,
            table::plugin,
            walls::plugin,
        ));
    app
}
