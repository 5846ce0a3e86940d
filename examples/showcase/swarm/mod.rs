//! Up to 100,000 shapes on the move, and what each stage of hit testing costs.

mod motes;
mod plot;

use bevy::{diagnostic::DiagnosticsStore, prelude::*};
use bevy_egui::egui::{RichText, Ui};
use bevy_hit_test::{HitTestDiagnosticsPlugin as Diagnostics, prelude::*};

use crate::{
    palette,
    panel::{Introduction, Slider, widgets},
    scene::{NextScene, Open, Scene, SceneSettings},
};

pub const INTRODUCTION: Introduction = Introduction {
    title: "Up to a hundred thousand",
    idea: "Every shape moves and turns in every frame, and lights up while it overlaps another.",
    by_mouse: "The plot times hit testing alone, not drawing.",
    by_touch: "Add shapes in the panel. Its plot times hit testing alone, not drawing.",
};

pub fn plugin(app: &mut App) {
    let showing = || resource_equals(Scene::Swarm);
    app.init_settings::<Settings>(Scene::Swarm)
        .add_systems(Open(Scene::Swarm), (motes::spawn, plot::clear))
        .add_systems(Update, motes::drift.run_if(showing()))
        .add_systems(PostUpdate, motes::light_up.after(HitTestSystems::Report).run_if(showing()));
}

#[derive(Resource)]
pub struct Settings {
    count: u32,
    speed: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { count: 3000, speed: 1.0 }
    }
}

pub fn controls(
    InMut(ui): InMut<Ui>,
    mut settings: ResMut<Settings>,
    mut next_scene: ResMut<NextScene>,
    diagnostics: Res<DiagnosticsStore>,
    collisions: Collisions,
    mut is_pending: Local<bool>,
) {
    let count = Slider::new("Shapes", &mut settings.count, 100..=100_000).logarithmic().show(ui);
    // Spawning is slow, so it waits until the value is final.
    *is_pending |= count.is_changed;
    if !count.is_in_use && std::mem::take(&mut *is_pending) {
        next_scene.open(Scene::Swarm);
    }
    Slider::new("Speed", &mut settings.speed, 0.0..=4.0).decimals(1).show(ui);

    let latest = |path| diagnostics.get_measurement(&path).map_or(0.0, |latest| latest.value);
    widgets::counters(
        ui,
        [
            ("shapes", latest(Diagnostics::SHAPES).to_string(), palette::TEXT),
            ("pairs tested", latest(Diagnostics::CANDIDATES).to_string(), palette::AMBER),
            ("hits", collisions.len().to_string(), palette::CORAL),
        ],
    );
    let is_still = latest(Diagnostics::CANDIDATES) == 0.0 && !collisions.is_empty();
    let note = if is_still {
        "Nothing moves, so hits are kept with no new test."
    } else {
        "Only pairs that are close together are tested."
    };
    ui.label(RichText::new(note).small().weak());
    plot::show(ui, &diagnostics);
    if cfg!(debug_assertions) {
        let warning = "This is not a release build. For true timings:";
        ui.label(RichText::new(warning).size(12.5).color(palette::AMBER));
        ui.monospace("cargo run --release --example showcase");
    }
}
