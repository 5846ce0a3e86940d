//! The time that each stage took in the latest frames, stacked.

use bevy::{
    diagnostic::{DEFAULT_MAX_HISTORY_LENGTH, Diagnostic, DiagnosticPath, DiagnosticsStore},
    prelude::*,
};
use bevy_egui::egui::{self, Color32, RichText, Ui};
use bevy_hit_test::HitTestDiagnosticsPlugin as Diagnostics;

use crate::{palette, panel::widgets};

const HEIGHT: f32 = 96.0;

const STAGES: [(&str, DiagnosticPath, Color32); 5] = [
    ("gather", Diagnostics::GATHER, palette::VIOLET),
    ("index", Diagnostics::INDEX, palette::SKY),
    ("test", Diagnostics::TEST, palette::TEAL),
    ("track", Diagnostics::TRACK, palette::AMBER),
    ("report", Diagnostics::REPORT, palette::CORAL),
];

pub fn clear(mut diagnostics: ResMut<DiagnosticsStore>) {
    diagnostics.iter_mut().for_each(Diagnostic::clear_history);
}

pub fn show(ui: &mut Ui, diagnostics: &DiagnosticsStore) {
    // Milliseconds for each stage and frame, oldest first.
    let stages = STAGES.map(|(name, path, color)| {
        let times = diagnostics.get(&path).into_iter().flat_map(Diagnostic::values);
        (name, times.map(|&time| time as f32).collect::<Vec<_>>(), color)
    });
    let frames = stages.iter().map(|(_, times, _)| times.len()).min().unwrap_or(0);
    let total = |frame: usize| stages.iter().map(|(_, times, _)| times[frame]).sum();
    let typical = median((0..frames).map(total).collect());

    widgets::heading(ui, &format!("Milliseconds a step: {typical:.2}"));
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), HEIGHT));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 5.0, palette::BACKDROP);
    // The scale follows the median, so that one slow frame does not flatten the rest.
    let pixels_a_millisecond = HEIGHT / 2.2 / typical.max(0.001);
    let width = rect.width() / DEFAULT_MAX_HISTORY_LENGTH as f32;
    let mut bars = egui::Mesh::default();
    for frame in 0..frames {
        let left = rect.right() - (frames - frame) as f32 * width;
        let mut bottom = rect.bottom();
        for (_, times, color) in &stages {
            let top = bottom - times[frame] * pixels_a_millisecond;
            bars.add_colored_rect(
                egui::Rect::from_x_y_ranges(left..=left + width, top..=bottom),
                *color,
            );
            bottom = top;
        }
    }
    painter.add(bars);

    widgets::row(ui, stages, |ui, (name, times, color)| {
        ui.label(RichText::new(format!("{name}\n{:.2}", median(times))).small().color(color));
    });
}

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
