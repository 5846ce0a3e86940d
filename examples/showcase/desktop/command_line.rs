//! The command line.

use std::{convert::Infallible, ffi::OsStr, num::NonZeroU16, path::PathBuf};

use pico_args::Arguments;

use crate::{options::Options, scene::Scene};

pub const HELP: &str = "\
A tour of bevy_hit_test and bevy_drag_inertia.

Usage: cargo run --example showcase -- [OPTIONS] [PICTURE]

  PICTURE            A PNG file to open in the fitter
  --scene NAME       Start in gallery (the default), blocks, bullets, swarm, fitter, terrain,
                     table or walls
  --screenshot FILE  Play for a second, save the window as a PNG file, and exit
  --frames N         With --screenshot: save the first N frames, 25 to a second, in numbered files
  --log              Print the event log
  -h, --help         Print this help

Keys: 1 to 8 switch scenes, Space pauses, S steps and R resets.
In the gallery, T tidies up and X sets up the crossed bars.
";

pub enum Request {
    Help,
    Run(CommandLine),
}

pub struct CommandLine {
    pub options: Options,
    pub picture: Option<PathBuf>,
    pub screenshot: Option<PathBuf>,
    pub frames: Option<NonZeroU16>,
}

impl Request {
    pub fn from_command_line() -> Result<Self, Box<dyn std::error::Error>> {
        let mut arguments = Arguments::from_env();
        if arguments.contains(["-h", "--help"]) {
            return Ok(Self::Help);
        }
        let scene: Option<String> = arguments.opt_value_from_str("--scene")?;
        let scene = scene.as_deref().map(str::parse).transpose()?;
        let screenshot = arguments.opt_value_from_os_str("--screenshot", to_path)?;
        let frames: Option<String> = arguments.opt_value_from_str("--frames")?;
        let frames = frames.as_deref().map(parse_frames).transpose()?;
        let log = arguments.contains("--log");

        let mut picture = None;
        for argument in arguments.finish() {
            if argument.as_encoded_bytes().starts_with(b"-") || picture.is_some() {
                return Err(format!("unexpected argument '{}'", argument.display()).into());
            }
            picture = Some(PathBuf::from(argument));
        }
        if frames.is_some() && screenshot.is_none() {
            return Err("--frames needs --screenshot".into());
        }

        let scene = scene.unwrap_or(if picture.is_some() { Scene::Fitter } else { Scene::Gallery });
        let options = Options { scene, log, by_touch: false };
        Ok(Self::Run(CommandLine { options, picture, screenshot, frames }))
    }
}

fn to_path(text: &OsStr) -> Result<PathBuf, Infallible> {
    Ok(text.into())
}

fn parse_frames(text: &str) -> Result<NonZeroU16, String> {
    text.parse().map_err(|_| format!("--frames needs a number from 1 to 65535, not '{text}'"))
}
