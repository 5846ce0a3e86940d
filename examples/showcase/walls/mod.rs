//! A crowd that chases a lure through a level. It shows `HitMover`, `HitCrowd`, `HitGrid` and concave walls.

mod crowd;
mod level;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Slider, Ui},
};
use bevy_hit_test::prelude::*;

use crate::{
    canvas::Draw,
    palette,
    panel::{Introduction, widgets},
    scene::{Open, Scene},
};

pub const INTRODUCTION: Introduction = Introduction {
    title: "Walls that hold",
    idea: "Each runner heads straight for the lure. HitMover slides it along tiles, slopes, a mill \
        and a bow, and HitCrowd keeps it apart from the others.",
    by_mouse: "Drag the lure or the bow. Scroll to turn the bow.",
    by_touch: "Drag the lure or the bow. Tap to turn the bow.",
};

const WALLS: u32 = 0b10;
const RUNNERS: u32 = 0b100;

pub fn plugin(app: &mut App) {
    let showing = || resource_equals(Scene::Walls);
    app.insert_resource(Settings { speed: 260.0, mill_degrees: 40.0 })
        .add_systems(Open(Scene::Walls), (level::spawn, crowd::spawn))
        .add_systems(
            Update,
            (level::turn_mill, crowd::wander, crowd::run).chain().run_if(showing()),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (level::draw, crowd::draw).chain().in_set(Draw::Scene).run_if(showing()),
        );
}

/// Each is for a second.
#[derive(Resource)]
pub struct Settings {
    speed: f32,
    mill_degrees: f32,
}

pub fn controls(InMut(ui): InMut<Ui>, mut settings: ResMut<Settings>, runners: Query<&Touching>) {
    let count = |is: fn(&Touching) -> bool| runners.iter().filter(|it| is(it)).count().to_string();
    widgets::counters(
        ui,
        [
            ("runners", count(|_| true), palette::TEXT),
            ("sliding", count(|touching| touching.iter().next().is_some()), palette::AMBER),
            ("crushed", count(Touching::is_crushed), palette::CORAL),
        ],
    );
    widgets::heading(ui, "Settings");
    let speed = Slider::new(&mut settings.speed, 50.0..=5000.0).logarithmic(true);
    ui.add(speed.integer().text("Speed"));
    ui.add(Slider::new(&mut settings.mill_degrees, -180.0..=180.0).integer().text("Mill, °/s"));
}
