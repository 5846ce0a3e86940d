//! Grenades that bounce off hills and blast craters. It shows `HitMask`, its normals and `HitBounce`.

mod grenades;
mod ground;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Button, Ui},
};

use crate::{
    canvas::Draw,
    panel::{Introduction, Slider, widgets},
    scene::{Open, Scene, SceneSettings},
};

pub const INTRODUCTION: Introduction = Introduction {
    title: "Every pixel counts",
    idea: "The ground is one HitMask. A blast changes only the pixels that it covers, and \
        grenades bounce off the slope, not off its stair steps.",
    by_mouse: "Click to lob a grenade there.",
    by_touch: "Tap to lob a grenade there.",
};

pub fn plugin(app: &mut App) {
    let showing = || resource_equals(Scene::Terrain);
    app.init_settings::<Settings>(Scene::Terrain)
        .add_systems(Open(Scene::Terrain), (ground::spawn, grenades::spawn_mortar))
        .add_systems(
            Update,
            (grenades::fire_by_itself, grenades::fly, grenades::burst).chain().run_if(showing()),
        )
        .add_systems(EguiPrimaryContextPass, grenades::draw.in_set(Draw::Scene).run_if(showing()));
}

#[derive(Resource)]
pub struct Settings {
    blast_radius: f32,
    /// The share of its speed into the ground that a grenade keeps.
    bounce: f32,
    fills: bool,
    fires_itself: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { blast_radius: 46.0, bounce: 0.55, fills: false, fires_itself: true }
    }
}

pub fn controls(InMut(ui): InMut<Ui>, mut settings: ResMut<Settings>) {
    widgets::row(
        ui,
        [("Carve craters", false), ("Fill with earth", true)],
        |ui, (label, fills)| {
            if ui.add(Button::new(label).selected(settings.fills == fills)).clicked() {
                settings.fills = fills;
            }
        },
    );
    widgets::heading(ui, "Settings");
    Slider::new("Blast radius", &mut settings.blast_radius, 8.0..=120.0).show(ui);
    Slider::new("Bounce", &mut settings.bounce, 0.0..=0.95).decimals(2).show(ui);
    ui.checkbox(&mut settings.fires_itself, "Keep firing");
}
