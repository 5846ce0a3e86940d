//! Falling blocks and a wave. It shows the second idea, to cover an irregular shape with a few
//! points, beside the true outlines. A view cone and a lasso ask what lies in a polygon.

mod catch;
mod overlay;
mod pieces;
mod sight;

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Button, Ui},
};

use crate::{
    canvas::Draw,
    lasso, palette,
    panel::{Introduction, Slider, widgets},
    scene::{Open, Scene, SceneSettings},
};
use overlay::Dots;

pub const INTRODUCTION: Introduction = Introduction {
    title: "Cover it with a few points",
    idea: "One dot in each cell of a block, and three on a wave. Two shapes hit when any two \
        dots are nearer than their reach, the sum of their radii. Outlines are exact.",
    by_mouse: "Drag a piece or the lamp, and scroll to turn it. Drag on the floor to lasso.",
    by_touch: "Drag a piece or the lamp, and tap to turn it. Drag on the floor to lasso.",
};

pub fn plugin(app: &mut App) {
    let showing = || resource_equals(Scene::Blocks);
    app.init_settings::<Settings>(Scene::Blocks)
        .add_systems(
            Open(Scene::Blocks),
            ((pieces::spawn, pieces::cover).chain(), sight::spawn, catch::spawn),
        )
        .add_systems(Update, pieces::cover.run_if(resource_changed::<Settings>))
        .add_systems(
            EguiPrimaryContextPass,
            (
                overlay::draw_outlines,
                overlay::draw_dots,
                sight::draw,
                lasso::draw,
                catch::draw,
                overlay::draw_nearest,
            )
                .chain()
                .in_set(Draw::Scene)
                .run_if(showing()),
        );
}

/// What the pieces are tested as.
#[derive(Clone, Copy, PartialEq)]
enum Cover {
    PlacedDots,
    FittedDots,
    Outlines,
}

/// Radii are in the pictures' pixels.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct Settings {
    cover: Cover,
    block_radius: f32,
    wave_radius: f32,
    most_fitted: u32,
    cone_degrees: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cover: Cover::PlacedDots,
            block_radius: 16.0,
            wave_radius: 0.0,
            most_fitted: 12,
            cone_degrees: 50.0,
        }
    }
}

pub fn controls(InMut(ui): InMut<Ui>, mut settings: ResMut<Settings>, dots: Dots) {
    let mut edited = *settings;
    let covers = [
        ("Placed dots", Cover::PlacedDots),
        ("Fitted dots", Cover::FittedDots),
        ("Outlines", Cover::Outlines),
    ];
    widgets::row(ui, covers, |ui, (label, cover)| {
        if ui.add(Button::new(label).selected(edited.cover == cover)).clicked() {
            edited.cover = cover;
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
    if edited.cover == Cover::FittedDots {
        Slider::new("Most dots", &mut edited.most_fitted, 1..=32).show(ui);
    } else if edited.cover == Cover::PlacedDots {
        Slider::new("Block radius", &mut edited.block_radius, 0.0..=32.0).decimals(1).show(ui);
        Slider::new("Wave radius", &mut edited.wave_radius, 0.0..=32.0).decimals(1).show(ui);
    }
    Slider::new("View cone, °", &mut edited.cone_degrees, 10.0..=360.0).show(ui);
    settings.set_if_neq(edited);
}
