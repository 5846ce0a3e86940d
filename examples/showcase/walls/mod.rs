//! A crowd that chases a lure through a level. It shows `HitMover`, `HitCrowd`, `HitGrid`, concave walls
//! and a field of view.

mod crowd;
mod level;
mod light;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui::Ui};
use bevy_hit_test::prelude::*;

use crate::{
    canvas::Draw,
    palette,
    panel::{Introduction, Slider, widgets},
    scene::{Open, Scene, SceneSettings},
};

pub const INTRODUCTION: Introduction = Introduction {
    title: "Walls that hold",
    idea: "Each runner heads straight for the lure. HitMover slides it along tiles, slopes, a mill \
        and a bow, and HitCrowd keeps it apart from the others. The light is a field_of_view.",
    by_mouse: "Drag the lure or the bow. Scroll to turn the bow.",
    by_touch: "Drag the lure or the bow. Tap to turn the bow.",
};

const WALLS: u32 = 0b10;
const RUNNERS: u32 = 0b100;

pub fn plugin(app: &mut App) {
    let showing = || resource_equals(Scene::Walls);
    app.init_settings::<Settings>(Scene::Walls)
        .init_resource::<light::Lit>()
        .add_systems(Open(Scene::Walls), (level::spawn, crowd::spawn))
        .add_systems(
            Update,
            (level::turn_mill, crowd::wander, crowd::run).chain().run_if(showing()),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (light::draw, level::draw, crowd::draw).chain().in_set(Draw::Scene).run_if(showing()),
        );
}

#[derive(Resource)]
pub struct Settings {
    /// This and the next are for a second.
    speed: f32,
    mill_degrees: f32,
    shines: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { speed: 260.0, mill_degrees: 40.0, shines: true }
    }
}

pub fn controls(
    InMut(ui): InMut<Ui>,
    mut settings: ResMut<Settings>,
    runners: Query<&Touching>,
    lit: Res<light::Lit>,
) {
    let count = |is: fn(&Touching) -> bool| runners.iter().filter(|it| is(it)).count().to_string();
    widgets::counters(
        ui,
        [
            ("in the light", lit.0.len().to_string(), palette::TEXT),
            ("sliding", count(|touching| touching.iter().next().is_some()), palette::AMBER),
            ("crushed", count(Touching::is_crushed), palette::CORAL),
        ],
    );
    widgets::heading(ui, "Settings");
    Slider::new("Speed", &mut settings.speed, 50.0..=5000.0).logarithmic().show(ui);
    Slider::new("Mill, °/s", &mut settings.mill_degrees, -180.0..=180.0).show(ui);
    ui.checkbox(&mut settings.shines, "The lure shines");
}
