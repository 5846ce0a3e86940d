//! A tour of `bevy_hit_test` and `bevy_drag_inertia` in seven scenes.
//!
//! Run it with `cargo run --example showcase`, and add `-- --help` for the options. To learn from
//! it, start at `gallery/bounce.rs`, which turns a collision into a bounce.

// The scenes.
mod blocks;
mod bullets;
mod fitter;
mod gallery;
mod swarm;
mod table;
mod terrain;

// What they share.
mod art;
mod canvas;
mod event_log;
mod lasso;
mod palette;
mod panel;
mod playback;
mod scene;
mod selection;
mod sparks;
mod stage;

// Starting up.
mod headless;
mod launch;
mod options;
mod screenshot;

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_egui::EguiPlugin;
use bevy_hit_test::{HitTestDiagnosticsPlugin, prelude::*};

use launch::Missing;
use options::{Options, Request};

fn main() -> AppExit {
    let options = match Request::from_command_line() {
        Ok(Request::Run(options)) => options,
        Ok(Request::Help) => {
            print!("{}", options::HELP);
            return AppExit::Success;
        }
        Err(mistake) => {
            eprintln!("error: {mistake}\nTry --help.");
            return AppExit::from_code(2);
        }
    };

    match launch::try_window(|| showcase(&options).run()) {
        Ok(exit) => exit,
        Err(Missing::Display) if options.screenshot.is_none() => {
            println!("No display was found, so the gallery plays without a window.");
            headless::play()
        }
        Err(missing) => {
            eprintln!("error: {missing}");
            AppExit::error()
        }
    }
}

fn showcase(options: &Options) -> App {
    let mut app = App::new();
    app.insert_resource(options.clone())
        .add_plugins((launch::bevy_plugins(), EguiPlugin::default()))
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
            panel::plugin,
            playback::plugin,
            scene::plugin,
            screenshot::plugin,
            selection::plugin,
            sparks::plugin,
            stage::plugin,
        ))
        .add_plugins((
            gallery::plugin,
            blocks::plugin,
            bullets::plugin,
            swarm::plugin,
            fitter::plugin,
            terrain::plugin,
            table::plugin,
        ));
    app
}
