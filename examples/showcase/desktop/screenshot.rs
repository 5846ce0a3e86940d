//! `--screenshot` and `--frames`.

use std::{
    error::Error,
    num::NonZeroU16,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    time::TimeUpdateStrategy,
};

/// Time moves in equal steps, so the pictures are the same on a fast machine and a slow one.
const FRAME: Duration = Duration::from_millis(20);

/// Every other frame is saved.
const STRIDE: u32 = 2;

/// How many frames play before a lone screenshot.
const STILL_FRAME: u32 = 50;

/// Time stands still until this frame, since the panel takes a few to find its size.
const FIRST_FRAME: u32 = 4;

pub fn arrange(app: &mut App, path: &Path, frames: Option<NonZeroU16>) {
    let shots: Vec<_> = match frames {
        None => vec![(FIRST_FRAME + STILL_FRAME, path.into())],
        Some(count) => (0..u32::from(count.get()))
            .map(|index| (FIRST_FRAME + index * STRIDE, numbered(path, index)))
            .collect(),
    };
    app.insert_resource(Shoot { unsaved: shots.len(), shots, frame: 0 })
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
        .add_systems(Last, take_shots);
}

#[derive(Resource)]
struct Shoot {
    /// Which frame goes into which file.
    shots: Vec<(u32, PathBuf)>,
    unsaved: usize,
    frame: u32,
}

fn numbered(path: &Path, index: u32) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().display();
    path.with_file_name(format!("{stem}-{index:04}.png"))
}

fn take_shots(mut commands: Commands, mut shoot: ResMut<Shoot>) {
    shoot.frame += 1;
    if shoot.frame == FIRST_FRAME {
        commands.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    }
    let Some((_, path)) = shoot.shots.iter().find(|(frame, _)| *frame == shoot.frame).cloned()
    else {
        return;
    };
    commands.spawn(Screenshot::primary_window()).observe(
        move |shot: On<ScreenshotCaptured>,
              mut shoot: ResMut<Shoot>,
              mut exit: MessageWriter<AppExit>| {
            shoot.unsaved -= 1;
            if let Err(error) = save(&shot.image, &path) {
                eprintln!("error: cannot save {}: {error}", path.display());
                exit.write(AppExit::error());
            } else if shoot.unsaved == 0 {
                exit.write(AppExit::Success);
            }
        },
    );
}

fn save(image: &Image, path: &Path) -> Result<(), Box<dyn Error>> {
    let pixels = image.clone().try_into_dynamic()?.to_rgb8();
    Ok(pixels.save_with_format(path, image::ImageFormat::Png)?)
}
