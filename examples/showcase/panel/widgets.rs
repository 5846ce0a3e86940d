//! The pieces that every scene's controls are made of.

use bevy_egui::egui::{self, Color32, RichText, Stroke, Ui};

use crate::palette;

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    let text = RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(1.2).weak();
    let rect = ui.label(text).rect;
    let rule = rect.right() + 8.0..=ui.max_rect().right();
    ui.painter().hline(rule, rect.center().y, Stroke::new(1.0, palette::GRID));
}

/// Items of equal width that fill a line.
pub fn row<T>(
    ui: &mut Ui,
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    mut show: impl FnMut(&mut Ui, T),
) {
    let items = items.into_iter();
    ui.columns(items.len(), |columns| {
        for (column, item) in columns.iter_mut().zip(items) {
            column.vertical_centered_justified(|ui| show(ui, item));
        }
    });
}

/// Large numbers with a caption each.
pub fn counters<const N: usize>(ui: &mut Ui, counters: [(&str, String, Color32); N]) {
    row(ui, counters, |ui, (caption, value, color)| {
        egui::Frame::new().fill(palette::BACKDROP).corner_radius(5).inner_margin(5).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(RichText::new(value).size(20.0).color(color));
                ui.label(RichText::new(caption).small().weak());
            },
        );
    });
}
