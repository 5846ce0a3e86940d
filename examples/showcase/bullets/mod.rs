//! A gun, thin walls and a swinging blade. It shows `Swept`, layers and a ray.

mod gun;
mod overlay;
mod range;

use bevy::prelude::*;
use bevy_egui::{
    EguiPostUpdateSet, EguiPrimaryContextPass,
    egui::{Button, Color32, Ui},
};
use bevy_hit_test::prelude::*;

use crate::{
    canvas::Draw,
    event_log::log_collisions,
    palette,
    panel::{Introduction, Slider, widgets},
    scene::{Open, Scene, SceneSettings},
};
use gun::Tally;

pub const INTRODUCTION: Introduction = Introduction {
    title: "Nothing slips through",
    idea: "A fast shot jumps over a thin wall between two frames, unless it is Swept. Layers \
        let glass stop only its own colour. Steel stops all.",
    by_mouse: "Drag the glass. Scroll to turn it.",
    by_touch: "Drag the glass. Tap to turn it.",
};

pub fn plugin(app: &mut App) {
    let showing = || resource_equals(Scene::Bullets);
    app.init_settings::<Settings>(Scene::Bullets)
        .add_systems(Open(Scene::Bullets), (range::spawn, gun::spawn))
        .add_systems(
            Update,
            (
                gun::switch_sweeps.run_if(resource_changed::<Settings>),
                range::swing_blade,
                gun::fly,
                gun::fire,
            )
                .chain()
                .run_if(showing()),
        )
        // A shot is logged and drawn once more before it is despawned.
        .add_systems(
            PostUpdate,
            gun::settle_shots
                .after(log_collisions)
                .after(EguiPostUpdateSet::EndPass)
                .run_if(showing()),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (
                overlay::draw_ray.run_if(|settings: Res<Settings>| settings.ray),
                overlay::draw_bullets,
            )
                .chain()
                .in_set(Draw::Scene)
                .run_if(showing()),
        );
}

#[derive(Clone, Copy)]
enum Layer {
    AmberShot,
    BlueShot,
    Glass,
    Steel,
}

impl HitLayer for Layer {
    fn bits(self) -> u32 {
        1 << self as u32
    }
}

impl Layer {
    fn color(self) -> Color32 {
        match self {
            Self::AmberShot => palette::AMBER,
            Self::BlueShot => palette::SKY,
            Self::Glass | Self::Steel => palette::CREAM,
        }
    }
}

#[derive(Resource)]
pub struct Settings {
    swept: bool,
    /// World units a second.
    speed: f32,
    shots_a_second: f32,
    ray: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { swept: true, speed: 1500.0, shots_a_second: 25.0, ray: true }
    }
}

pub fn controls(InMut(ui): InMut<Ui>, mut settings: ResMut<Settings>, mut tally: ResMut<Tally>) {
    widgets::row(ui, [("Swept on", true), ("Swept off", false)], |ui, (label, swept)| {
        if ui.add(Button::new(label).selected(settings.swept == swept)).clicked() {
            (settings.swept, *tally) = (swept, default());
        }
    });
    widgets::counters(
        ui,
        [
            ("fired", tally.fired.to_string(), palette::TEXT),
            ("caught", tally.caught.to_string(), palette::TEAL),
            ("got away", tally.escaped.to_string(), palette::CORAL),
        ],
    );

    widgets::heading(ui, "Settings");
    Slider::new("Speed", &mut settings.speed, 200.0..=20_000.0).logarithmic().show(ui);
    Slider::new("Shots a second", &mut settings.shots_a_second, 1.0..=25.0).show(ui);
    ui.checkbox(&mut settings.ray, "Cast a ray along the barrel");
}
