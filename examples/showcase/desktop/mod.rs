//! The showcase as a program with a window. `browser.rs` is its twin.

mod command_line;
pub mod headless;
mod launch;
mod screenshot;

use std::{
    fs::File,
    io::{self, BufReader, Write},
    path::Path,
};

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use crate::{
    fitter::PictureFile,
    framing::WINDOW_SIZE,
    scene::{NextScene, Scene},
    showcase,
};
use command_line::{CommandLine, Request};
use launch::Missing;

pub fn run() -> AppExit {
    let request = match Request::from_command_line() {
        Ok(Request::Run(request)) => request,
        Ok(Request::Help) => {
            print!("{}", command_line::HELP);
            return AppExit::Success;
        }
        Err(mistake) => {
            eprintln!("error: {mistake}\nTry --help.");
            return AppExit::from_code(2);
        }
    };

    match launch::try_window(|| app(&request).run()) {
        Ok(exit) => exit,
        Err(Missing::Display) if request.screenshot.is_none() => {
            println!("No display was found, so the gallery plays without a window.");
            headless::play()
        }
        Err(missing) => {
            eprintln!("error: {missing}");
            AppExit::error()
        }
    }
}

fn app(request: &CommandLine) -> App {
    let window = Window {
        resolution: WINDOW_SIZE.as_uvec2().into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 320.0,
            min_height: 320.0,
            ..default()
        },
        ..default()
    };
    let mut app = showcase(request.options, window);
    app.add_systems(Update, take_dropped_file);
    if let Some(path) = &request.picture {
        app.insert_resource(open(path));
    }
    if let Some(path) = &request.screenshot {
        screenshot::arrange(&mut app, path, request.frames);
    }
    app
}

fn take_dropped_file(
    mut drops: MessageReader<FileDragAndDrop>,
    mut next_scene: ResMut<NextScene>,
    mut commands: Commands,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            commands.insert_resource(open(path_buf));
            next_scene.open(Scene::Fitter);
        }
    }
}

fn open(path: &Path) -> PictureFile {
    let file = path.metadata().and_then(|metadata| match metadata.is_file() {
        true => File::open(path),
        false => Err(io::Error::other("it is not a file")),
    });
    PictureFile::new(path.display().to_string(), file.map(BufReader::new))
}

pub fn print(line: &str) {
    // Unlike `println!`, this survives a closed pipe.
    _ = writeln!(io::stdout(), "{line}");
}

/// Shows the way to open a picture of one's own.
pub fn offer_own_picture(ui: &mut Ui) {
    ui.weak("Or drop a PNG of your own on the window.");
}

pub fn copy(ui: &Ui, text: String) {
    ui.ctx().copy_text(text);
}
