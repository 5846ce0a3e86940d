//! Paintings to throw about. It shows the first idea: test in the target's frame.

mod bounce;
mod focus;
mod inset;
mod looks;
mod overlay;
mod room;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Button, Ui},
};
use bevy_hit_test::prelude::*;

use crate::{
    canvas::Draw,
    palette,
    panel::{Introduction, Slider, widgets},
    playback::keys_are_ours,
    scene::{NextScene, Open, Scene, SceneSettings},
};
use bounce::Surface;
use overlay::Exhibits;
use room::Layout;

pub const INTRODUCTION: Introduction = Introduction {
    title: "Test in the target's frame",
    idea: "Upright boxes overlap where paintings do not. Seen from a painting's own frame, \"is \
        this corner inside?\" is four comparisons.",
    by_mouse: "Drag to throw. Scroll to turn. Pause to stack.",
    by_touch: "Flick to throw. Tap, or use two fingers, to turn.",
};

/// The part that needs no window.
pub fn simulation(app: &mut App) {
    app.add_plugins(bounce::plugin)
        .init_settings::<Settings>(Scene::Gallery)
        .init_settings::<Surface>(Scene::Gallery)
        .add_systems(Open(Scene::Gallery), (room::spawn_walls, room::spawn_exhibits))
        .add_systems(Update, apply_damping.before(DragInertiaSystems::All))
        .add_systems(PostUpdate, focus::follow.after(HitTestSystems::Report))
        .add_observer(focus::forget)
        .add_observer(room::tighten_bounds)
        .add_observer(room::loosen_bounds);
}

pub fn plugin(app: &mut App) {
    let showing = || resource_equals(Scene::Gallery);
    app.add_plugins((simulation, looks::plugin))
        .add_systems(Update, read_keys.run_if(showing()).run_if(keys_are_ours))
        .add_systems(
            PostUpdate,
            (overlay::light_corners, overlay::strike_sparks)
                .after(HitTestSystems::Report)
                .run_if(showing()),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (
                overlay::draw_boxes.run_if(|settings: Res<Settings>| settings.boxes),
                overlay::draw_corners.run_if(|settings: Res<Settings>| settings.corners),
                overlay::tag_false_alarms.run_if(|settings: Res<Settings>| settings.boxes),
                inset::draw,
            )
                .chain()
                .in_set(Draw::Scene)
                .run_if(showing()),
        );
}

#[derive(Resource)]
pub struct Settings {
    layout: Layout,
    damping: f32,
    boxes: bool,
    corners: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { layout: Layout::Break, damping: 0.6, boxes: true, corners: true }
    }
}

fn apply_damping(settings: Res<Settings>, mut paintings: Query<&mut Inertia, With<room::Exhibit>>) {
    for mut inertia in &mut paintings {
        inertia.set_if_neq(inertia.with_damping(settings.damping, settings.damping * 1.5));
    }
}

fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    mut settings: ResMut<Settings>,
    mut next_scene: ResMut<NextScene>,
) {
    for (key, layout) in [(KeyCode::KeyT, Layout::Tidy), (KeyCode::KeyX, Layout::CrossedBars)] {
        if keys.just_pressed(key) {
            settings.layout = layout;
            next_scene.open(Scene::Gallery);
        }
    }
}

pub fn controls(
    InMut(ui): InMut<Ui>,
    mut settings: ResMut<Settings>,
    mut surface: ResMut<Surface>,
    mut next_scene: ResMut<NextScene>,
    exhibits: Exhibits,
) {
    let layouts = [
        ("Break", Layout::Break),
        ("Tidy up", Layout::Tidy),
        ("Crossed bars", Layout::CrossedBars),
    ];
    widgets::row(ui, layouts, |ui, (label, layout)| {
        if ui.add(Button::new(label).selected(settings.layout == layout)).clicked() {
            settings.layout = layout;
            next_scene.open(Scene::Gallery);
        }
    });
    if settings.layout == Layout::CrossedBars {
        ui.label("These bars overlap with no corner inside. So separating axes decide a hit.");
    }
    let (alarms, false_alarms) = (exhibits.alarms().count(), exhibits.false_alarms().count());
    widgets::counters(
        ui,
        [
            ("box alarms", alarms.to_string(), palette::TEXT),
            ("false", false_alarms.to_string(), palette::AMBER),
            ("true hits", (alarms - false_alarms).to_string(), palette::CORAL),
        ],
    );

    widgets::heading(ui, "Settings");
    Slider::new("Bounciness", &mut surface.bounciness, 0.0..=0.95).decimals(2).show(ui);
    Slider::new("Edge friction", &mut surface.friction, 0.0..=1.0).decimals(2).show(ui);
    Slider::new("Floor drag", &mut settings.damping, 0.0..=5.0).decimals(2).show(ui);
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.boxes, "Upright boxes");
        ui.checkbox(&mut settings.corners, "Corner numbers");
    });
}
