//! The buttons that switch, pause and reset scenes.

use bevy::prelude::*;
use bevy_egui::egui::{Button, Popup, RichText, Ui};

use super::widgets;
use crate::{framing::Unfolded, palette, playback::Playback, scene::Scene};

const SCENES_A_ROW: usize = 4;

/// At the top of the panel, in a large window.
pub fn header(InMut(ui): InMut<Ui>, mut playback: Playback) {
    ui.label(RichText::new("bevy_hit_test").size(22.0).color(palette::CREAM));
    ui.add_space(2.0);
    for scenes in Scene::ALL.chunks(SCENES_A_ROW) {
        // A short last row keeps the same columns.
        widgets::row(ui, 0..SCENES_A_ROW, |ui, column| {
            if let Some(&scene) = scenes.get(column) {
                tab(ui, scene, &mut playback);
            }
        });
    }
    ui.add_space(4.0);

    let actions: [(_, _, fn(&mut _)); 3] = [
        (if playback.is_paused() { "▶ Play" } else { "⏸ Pause" }, "Space", Playback::toggle_pause),
        ("⏭ Step", "S", Playback::step),
        ("⟲ Reset", "R", Playback::reset),
    ];
    widgets::row(ui, actions, |ui, (label, key, act)| {
        if ui.button(label).on_hover_text(key).clicked() {
            act(&mut playback);
        }
    });
    ui.add_space(4.0);
}

/// Across the top of a small window.
pub fn bar(InMut(ui): InMut<Ui>, mut playback: Playback, mut unfolded: ResMut<Unfolded>) {
    let keys = if playback.is_paused() { 6.0 } else { 5.0 };
    let (height, gap) = (ui.available_height(), ui.spacing().item_spacing.x);
    let key_width = (ui.available_width() / 9.0).min(56.0);
    let name_width = ui.available_width() - keys * (key_width + gap);
    let key = |ui: &mut Ui, button| ui.add_sized([key_width, height], button).clicked();
    let scene = playback.scene();

    ui.horizontal(|ui| {
        unfolded.0 ^= key(ui, Button::new("☰").selected(unfolded.0));
        if key(ui, Button::new("⬅")) {
            playback.open(scene.after(-1));
        }
        let name = RichText::new(scene.name()).size(16.0).color(palette::CREAM);
        Popup::menu(&ui.add_sized([name_width, height], Button::new(name))).show(|ui| {
            ui.set_width(name_width);
            ui.spacing_mut().interact_size.y = height;
            Scene::ALL.into_iter().for_each(|scene| tab(ui, scene, &mut playback));
        });
        if key(ui, Button::new("➡")) {
            playback.open(scene.after(1));
        }
        if playback.is_paused() && key(ui, Button::new("⏭")) {
            playback.step();
        }
        if key(ui, Button::new("⏸").selected(playback.is_paused())) {
            playback.toggle_pause();
        }
        if key(ui, Button::new("⟲")) {
            playback.reset();
        }
    });
}

fn tab(ui: &mut Ui, scene: Scene, playback: &mut Playback) {
    if ui.add(Button::new(scene.name()).selected(scene == playback.scene())).clicked() {
        playback.open(scene);
    }
}
