//! A jigsaw. It shows drop zones, snapping, pinching and dragging a selection.

mod cut;
mod pieces;
#[cfg(test)]
mod tests;

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_drag_inertia::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{Stroke, Ui},
};
use bevy_hit_test::prelude::*;

use crate::{
    canvas::{Canvas, Draw},
    lasso::{self, Lasso},
    palette,
    panel::{Introduction, widgets},
    scene::{Open, Scene, SceneSettings},
    stage::{GRID_SPACING, STAGE},
};
use cut::Jigsaw;
use pieces::Loose;

pub const INTRODUCTION: Introduction = Introduction {
    title: "A table for puzzles",
    idea: "Pieces are picked by their true outline. Each has a DropZone, which lights up when \
        it is held there the right way up.",
    by_mouse: "Drag a piece home. Turn it with a right click or the wheel. Drag on the floor to \
        lasso several, and move them together.",
    by_touch: "Drag a piece home. Tap it, or use two fingers, to turn it. Drag on the floor to \
        lasso several.",
};

/// The part that needs no window.
fn simulation(app: &mut App) {
    let showing = || resource_equals(Scene::Table);
    let spawn = (cut::cut.run_if(not(resource_exists::<Jigsaw>)), pieces::spawn, spawn_lasso);
    let prepare = (apply_settings, pieces::fit_when_upright);
    app.init_settings::<Settings>(Scene::Table)
        .add_systems(Open(Scene::Table), spawn.chain())
        .add_systems(Update, prepare.before(DragInertiaSystems::All).run_if(showing()))
        .add_systems(
            Update,
            (pieces::come_home, pieces::settle).after(DragInertiaSystems::All).run_if(showing()),
        );
}

pub fn plugin(app: &mut App) {
    let draw = (lasso::draw, draw_highlights, draw_solved.run_if(not(any_with_component::<Loose>)));
    app.add_plugins(simulation).add_systems(
        EguiPrimaryContextPass,
        draw.chain().in_set(Draw::Scene).run_if(resource_equals(Scene::Table)),
    );
}

#[derive(Resource, Default)]
pub struct Settings {
    snaps_to_grid: bool,
    glides_back: bool,
}

fn apply_settings(
    settings: Res<Settings>,
    pieces: Query<(Entity, Has<DragGroup>), With<Loose>>,
    mut commands: Commands,
) {
    let cell = Vec2::splat(if settings.snaps_to_grid { GRID_SPACING as f32 } else { 0.0 });
    for (piece, is_selected) in &pieces {
        // A group turns as one, so straightening the grabbed piece would tilt the others.
        let angle_step = if is_selected { 0.0 } else { FRAC_PI_2 };
        commands
            .entity(piece)
            .insert(DragSnap::grid(cell).with_origin(STAGE.min).with_angle_step(angle_step))
            .remove::<DragReturn>()
            .insert_if(DragReturn::default(), || settings.glides_back);
    }
}

fn spawn_lasso(mut commands: Commands) {
    Lasso::default().spawn(&mut commands).observe(deselect).observe(select);
}

fn deselect(
    _: On<Pointer<Press>>,
    selected: Query<Entity, With<DragGroup>>,
    mut commands: Commands,
) {
    selected.iter().for_each(|piece| _ = commands.entity(piece).remove::<DragGroup>());
}

fn select(
    _: On<Pointer<DragEnd>>,
    mut lasso: Single<&mut Lasso>,
    pieces: Query<(), With<Loose>>,
    hits: HitQuery,
    mut commands: Commands,
) {
    for piece in lasso.catch(&hits).filter(|&it| pieces.contains(it)) {
        commands.entity(piece).insert(DragGroup::default());
    }
    lasso.0.clear();
}

/// Outlines the selection, and the slot that would take the held piece.
fn draw_highlights(
    lit: Query<
        (&HitPolygon, &GlobalTransform, Has<DropHover>),
        Or<(With<DragGroup>, With<DropHover>)>,
    >,
    canvas: Res<Canvas>,
) -> Result {
    for (outline, transform, is_slot) in &lit {
        let color = if is_slot { palette::TEAL } else { palette::SKY };
        canvas.geometry(&outline.geometry()?, transform, Stroke::new(2.5, color));
    }
    Ok(())
}

fn draw_solved(canvas: Res<Canvas>) {
    canvas.banner(Vec2::Y * 260.0, "Solved!", palette::TEAL);
}

pub fn controls(
    InMut(ui): InMut<Ui>,
    mut settings: ResMut<Settings>,
    loose: Query<Has<DragGroup>, With<Loose>>,
) {
    let selected = loose.iter().filter(|&is_selected| is_selected).count();
    widgets::counters(
        ui,
        [
            ("pieces to go", loose.count().to_string(), palette::TEAL),
            ("selected", selected.to_string(), palette::SKY),
        ],
    );
    widgets::heading(ui, "A piece that lands elsewhere");
    ui.checkbox(&mut settings.snaps_to_grid, "Snaps to the floor's grid");
    ui.checkbox(&mut settings.glides_back, "Glides back");
}
