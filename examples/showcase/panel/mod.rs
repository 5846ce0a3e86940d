//! The side panel. Each part of it is a system that is handed the `Ui` to draw in.

mod readouts;
mod style;
pub mod widgets;

use bevy::prelude::*;
use bevy_egui::{
    EguiPostUpdateSet, EguiPrimaryContextPass, capture_pointer_input_system,
    egui::{self, Button, RichText, Ui},
};
use bevy_hit_test::prelude::*;

use crate::{
    blocks, bullets,
    canvas::{Canvas, Draw},
    fitter, gallery, palette,
    playback::Playback,
    scene::Scene,
    stage::PANEL_WIDTH,
    swarm, table, terrain,
};

const PADDING: f32 = 16.0;
const SCENES_A_ROW: usize = 4;

pub fn plugin(app: &mut App) {
    let mut debug = app.world_mut().resource_mut::<HitTestDebug>();
    (debug.enabled, debug.shapes, debug.points, debug.contacts) = (false, false, false, false);

    // bevy_egui leaves these two unordered. It may then learn a frame too late that the panel is
    // under the pointer, and a touch on the panel grabs what lies beneath.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::EndPass.before(capture_pointer_input_system));

    app.add_systems(
        EguiPrimaryContextPass,
        (style::apply.run_if(run_once), show_panel).chain().in_set(Draw::Panel),
    );
}

fn show_panel(world: &mut World) -> Result {
    let context = world.resource::<Canvas>().painter.ctx().clone();
    let size = egui::vec2(PANEL_WIDTH, context.content_rect().height());

    // An `Area` keeps presses from the shapes beneath it. A `Panel` lies in egui's background
    // layer, where bevy_egui lets them through.
    let area =
        egui::Area::new("panel".into()).fixed_pos([0.0, 0.0]).constrain(false).fade_in(false);
    let shown = area.show(&context, |ui| {
        let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
        ui.painter().rect_filled(rect, 0.0, palette::PANEL);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink(PADDING)));
        world.run_system_cached_with(header, ui)?;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| body(world, ui)).inner
    });
    shown.inner
}

fn body(world: &mut World, ui: &mut Ui) -> Result {
    match *world.resource::<Scene>() {
        Scene::Gallery => world.run_system_cached_with(gallery::controls, ui)?,
        Scene::Blocks => world.run_system_cached_with(blocks::controls, ui)?,
        Scene::Bullets => world.run_system_cached_with(bullets::controls, ui)?,
        Scene::Swarm => world.run_system_cached_with(swarm::controls, ui)?,
        Scene::Fitter => world.run_system_cached_with(fitter::controls, ui)?,
        Scene::Terrain => world.run_system_cached_with(terrain::controls, ui)?,
        Scene::Table => world.run_system_cached_with(table::controls, ui)?,
    }
    world.run_system_cached_with(debug_overlays, ui)?;
    world.run_system_cached_with(readouts::selected_shape, ui)?;
    world.run_system_cached_with(readouts::live_collisions, ui)?;
    world.run_system_cached_with(readouts::event_log, ui)?;
    Ok(())
}

fn header(InMut(ui): InMut<Ui>, mut playback: Playback) {
    ui.label(RichText::new("bevy_hit_test").size(22.0).color(palette::CREAM));
    ui.add_space(2.0);
    for scenes in Scene::ALL.chunks(SCENES_A_ROW) {
        widgets::row(ui, scenes.iter().copied(), |ui, scene| {
            if ui.add(Button::new(scene.name()).selected(scene == playback.scene())).clicked() {
                playback.open(scene);
            }
        });
    }
    ui.add_space(4.0);

    let paused = playback.is_paused();
    let actions: [(_, _, fn(&mut _)); 3] = [
        (if paused { "▶ Play" } else { "⏸ Pause" }, "Space", Playback::toggle_pause),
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

/// The switches of `HitTestDebugPlugin`.
fn debug_overlays(InMut(ui): InMut<Ui>, mut debug: ResMut<HitTestDebug>) {
    widgets::heading(ui, "Debug overlays");
    ui.horizontal(|ui| {
        ui.checkbox(&mut debug.shapes, "Shapes");
        ui.checkbox(&mut debug.bounds, "Bounds");
        ui.checkbox(&mut debug.contacts, "Contacts");
    });
    debug.points = debug.shapes;
    debug.enabled = debug.shapes || debug.bounds || debug.contacts;
}
