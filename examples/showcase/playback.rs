//! Pause, single step, and the keys that work in every scene.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*, time::TimeSystems};
use bevy_egui::input::EguiWantsInput;

use crate::{
    event_log::{EventLog, Kind},
    scene::{NextScene, Scene},
};

const STEP: Duration = Duration::from_micros(16_667);

/// A slow machine gets slow motion, not paintings that leap through each other.
pub const LONGEST_FRAME: Duration = Duration::from_millis(40);

pub fn plugin(app: &mut App) {
    app.insert_resource(Time::<Virtual>::from_max_delta(LONGEST_FRAME))
        .init_resource::<StepWanted>()
        .add_systems(First, take_step.after(TimeSystems))
        .add_systems(Update, read_keys.run_if(keys_are_ours));
}

#[derive(Resource, Default)]
struct StepWanted(bool);

#[derive(SystemParam)]
pub struct Playback<'w> {
    time: ResMut<'w, Time<Virtual>>,
    step_wanted: ResMut<'w, StepWanted>,
    scene: Res<'w, Scene>,
    next_scene: ResMut<'w, NextScene>,
    log: ResMut<'w, EventLog>,
}

impl Playback<'_> {
    pub fn scene(&self) -> Scene {
        *self.scene
    }

    pub fn open(&mut self, scene: Scene) {
        self.next_scene.open(scene);
    }

    pub fn reset(&mut self) {
        self.next_scene.reset(*self.scene);
    }

    pub fn is_paused(&self) -> bool {
        self.time.is_paused()
    }

    pub fn toggle_pause(&mut self) {
        self.time.toggle();
        let state = if self.is_paused() { "Paused" } else { "Playing" };
        self.log.add(Kind::Note, state.into());
    }

    pub fn step(&mut self) {
        self.time.pause();
        self.step_wanted.0 = true;
    }
}

fn take_step(
    mut wanted: ResMut<StepWanted>,
    mut clock: ResMut<Time<Virtual>>,
    mut time: ResMut<Time>,
) {
    if std::mem::take(&mut wanted.0) {
        clock.advance_by(STEP);
        *time = clock.as_generic();
    }
}

/// Not while a value is being typed, and not as part of a shortcut such as Ctrl+S.
pub fn keys_are_ours(keys: Res<ButtonInput<KeyCode>>, egui: Res<EguiWantsInput>) -> bool {
    use KeyCode::*;
    let modifiers = [ControlLeft, ControlRight, SuperLeft, SuperRight, AltLeft, AltRight];
    // On a slow machine, a modifier may come and go within one frame.
    let is_shortcut = keys.any_pressed(modifiers) || keys.any_just_released(modifiers);
    !is_shortcut && !egui.wants_any_keyboard_input()
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut playback: Playback) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Digit1 => playback.open(Scene::Gallery),
            KeyCode::Digit2 => playback.open(Scene::Blocks),
            KeyCode::Digit3 => playback.open(Scene::Bullets),
            KeyCode::Digit4 => playback.open(Scene::Swarm),
            KeyCode::Digit5 => playback.open(Scene::Fitter),
            KeyCode::Digit6 => playback.open(Scene::Terrain),
            KeyCode::Digit7 => playback.open(Scene::Table),
            KeyCode::Digit8 => playback.open(Scene::Walls),
            KeyCode::Space => playback.toggle_pause(),
            KeyCode::KeyS => playback.step(),
            KeyCode::KeyR => playback.reset(),
            _ => {}
        }
    }
}
