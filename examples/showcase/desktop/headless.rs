//! The gallery without a window.

use std::{thread, time::Duration};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_drag_inertia::prelude::*;
use bevy_hit_test::prelude::*;

use crate::{event_log, gallery, options::Options, scene};

const FRAMES_A_SECOND: u32 = 60;
const SECONDS: u32 = 4;

/// Plays the opening shot, and prints the event log.
pub fn play() -> AppExit {
    let frame = Duration::from_secs(1) / FRAMES_A_SECOND;
    let mut app = gallery_app(Options { log: true, ..default() }, frame);
    for _ in 0..SECONDS * FRAMES_A_SECOND {
        app.update();
        thread::sleep(frame);
    }
    AppExit::Success
}

/// An app in which each update takes the gallery on by `frame`.
pub fn gallery_app(options: Options, frame: Duration) -> App {
    let mut app = App::new();
    app.insert_resource(options)
        .add_plugins((MinimalPlugins, TransformPlugin))
        .add_plugins((HitTestPlugin::default(), DragInertiaPlugin::default()))
        .add_plugins((event_log::plugin, scene::plugin, gallery::simulation))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    app.finish();
    app.cleanup();
    app
}
