//! Falling blocks and a wave. It shows the second idea: cover an irregular shape with a few points.

mod overlay;
mod pieces;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Button, Slider, Ui},
};

use crate::{
    canvas::Draw,
    palette,
    panel::widgets,
    scene::{Open, Scene},
};
use overlay::Dots;

pub fn plugin(app: &mut App) {
    let showing = || resource_equals(Scene::Blocks);
    app.init_resource::<Settings>()
        .add_systems(Open(Scene::Blocks), (pieces::spawn, pieces::cover).chain())
        .add_systems(Update, pieces::cover.run_if(resource_changed::<Settings>))
        .add_systems(
            EguiPrimaryContextPass,
            (overlay::draw_dots, overlay::draw_nearest)
                .chain()
                .in_set(Draw::Scene)
                .run_if(showing()),
        );
}

/// Radii are in the pictures' pixels.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Settings {
    fitted: bool,
    block_radius: f32,
    wave_radius: f32,
    most_fitted: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { fitted: false, block_radius: 16.0, wave_radius: 0.0, most_fitted: 12 }
    }
}

pub fn controls(InMut(ui): InMut<Ui>, mut settings: ResMut<Settings>, dots: Dots) {
    widgets::introduction(
        ui,
        "Cover it with a few points",
        "One dot in each cell of a block, and three on a wave. Two shapes hit when any two dots \
         are nearer than their reach, the sum of their radii.",
        "Drag a piece. Scroll to turn it.",
    );

    let mut edited = *settings;
    widgets::row(ui, [("Placed dots", false), ("Fitted dots", true)], |ui, (label, fitted)| {
        if ui.add(Button::new(label).selected(edited.fitted == fitted)).clicked() {
            edited.fitted = fitted;
        }
    });
    if let Some(nearest) = dots.nearest() {
        let (verdict, color) = nearest.verdict();
        widgets::counters(
            ui,
            [
                ("distance", format!("{:.1}", nearest.distance()), palette::TEXT),
                ("reach", format!("{:.1}", nearest.reach()), palette::TEXT),
                ("verdict", verdict.into(), color),
            ],
        );
    }

    widgets::heading(ui, "Settings");
    if edited.fitted {
        ui.add(Slider::new(&mut edited.most_fitted, 1..=32).text("Most dots"));
    } else {
        ui.add(Slider::new(&mut edited.block_radius, 0.0..=32.0).text("Block radius"));
        ui.add(Slider::new(&mut edited.wave_radius, 0.0..=32.0).text("Wave radius"));
    }
    settings.set_if_neq(edited);
}
