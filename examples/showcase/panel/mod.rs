//! The panel. Each part of it is a system that is handed the `Ui` to draw in.

mod readouts;
mod slider;
mod style;
mod switcher;
pub mod widgets;

use bevy::prelude::*;
use bevy_egui::{
    EguiPostUpdateSet, EguiPrimaryContextPass, capture_pointer_input_system,
    egui::{self, Color32, RichText, Ui},
};
use bevy_hit_test::prelude::*;

use crate::{
    blocks, bullets,
    canvas::{Canvas, Draw},
    fitter,
    framing::Framing,
    gallery,
    options::Options,
    palette,
    scene::Scene,
    swarm, table, terrain, walls,
};

pub use slider::Slider;

const PADDING: Vec2 = vec2(16.0, 16.0);
const TIGHT_PADDING: Vec2 = vec2(12.0, 8.0);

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

/// What a scene shows, and how to play with it.
pub struct Introduction {
    pub title: &'static str,
    pub idea: &'static str,
    pub by_mouse: &'static str,
    pub by_touch: &'static str,
}

fn show_panel(world: &mut World) -> Result {
    let context = world.resource::<Canvas>().painter.ctx().clone();
    let Framing { bar, panel, caption, .. } = *world.resource::<Framing>();
    let is_small = bar.is_some();

    // An `Area` keeps presses from the shapes beneath it. A `Panel` lies in egui's background
    // layer, where bevy_egui lets them through.
    let area = |name, place: Rect, fill, show: &mut dyn FnMut(&mut Ui) -> Result| {
        let area = egui::Area::new(egui::Id::new(name)).fixed_pos(place.min.to_array());
        let shown = area.constrain(false).fade_in(false).show(&context, |ui| {
            let (rect, _) =
                ui.allocate_exact_size(place.size().to_array().into(), egui::Sense::hover());
            ui.painter().rect_filled(rect, 0.0, fill);
            let padding = if is_small { TIGHT_PADDING } else { PADDING };
            let inner = egui::UiBuilder::new().max_rect(rect.shrink2(padding.to_array().into()));
            let ui = &mut ui.new_child(inner);
            if is_small {
                style::suit_fingers(ui);
            }
            show(ui)
        });
        shown.inner
    };
    if let Some(place) = bar {
        area("bar", place, palette::PANEL, &mut |ui| {
            Ok(world.run_system_cached_with(switcher::bar, ui)?)
        })?;
    }
    if let Some(place) = caption {
        area("caption", place, Color32::TRANSPARENT, &mut |ui| {
            Ok(world.run_system_cached_with(introduce, ui)?)
        })?;
    }
    if let Some(place) = panel {
        area("panel", place, palette::PANEL, &mut |ui| {
            if !is_small {
                world.run_system_cached_with(switcher::header, ui)?;
            }
            // The log is always in view, and has all the room that the rest leaves.
            let room = ui.available_height() - readouts::least_log_height(ui);
            let scroll = egui::ScrollArea::vertical().id_salt(world.resource::<Scene>());
            let scroll =
                scroll.auto_shrink([false, true]).min_scrolled_height(0.0).max_height(room);
            scroll.show(ui, |ui| body(world, ui)).inner?;
            Ok(world.run_system_cached_with(readouts::event_log, ui)?)
        })?;
    }
    Ok(())
}

fn introduce(InMut(ui): InMut<Ui>, scene: Res<Scene>, options: Res<Options>) {
    let Introduction { title, idea, by_mouse, by_touch } = match *scene {
        Scene::Gallery => gallery::INTRODUCTION,
        Scene::Blocks => blocks::INTRODUCTION,
        Scene::Bullets => bullets::INTRODUCTION,
        Scene::Swarm => swarm::INTRODUCTION,
        Scene::Fitter => fitter::INTRODUCTION,
        Scene::Terrain => terrain::INTRODUCTION,
        Scene::Table => table::INTRODUCTION,
        Scene::Walls => walls::INTRODUCTION,
    };
    ui.label(RichText::new(title).size(17.0).color(palette::AMBER));
    ui.label(idea);
    ui.label(RichText::new(if options.by_touch { by_touch } else { by_mouse }).size(12.5).weak());
    ui.add_space(4.0);
}

fn body(world: &mut World, ui: &mut Ui) -> Result {
    world.run_system_cached_with(introduce, ui)?;
    match *world.resource::<Scene>() {
        Scene::Gallery => world.run_system_cached_with(gallery::controls, ui)?,
        Scene::Blocks => world.run_system_cached_with(blocks::controls, ui)?,
        Scene::Bullets => world.run_system_cached_with(bullets::controls, ui)?,
        Scene::Swarm => world.run_system_cached_with(swarm::controls, ui)?,
        Scene::Fitter => world.run_system_cached_with(fitter::controls, ui)?,
        Scene::Terrain => world.run_system_cached_with(terrain::controls, ui)?,
        Scene::Table => world.run_system_cached_with(table::controls, ui)?,
        Scene::Walls => world.run_system_cached_with(walls::controls, ui)?,
    }
    world.run_system_cached_with(debug_overlays, ui)?;
    world.run_system_cached_with(readouts::selected_shape, ui)?;
    world.run_system_cached_with(readouts::live_collisions, ui)?;
    Ok(())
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
