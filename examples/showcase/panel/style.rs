//! The panel's look.

use bevy::prelude::*;
use bevy_egui::egui::{self, FontId, Stroke, TextStyle, Ui};

use crate::{canvas::Canvas, options::Options, palette};

pub fn apply(canvas: Res<Canvas>, options: Res<Options>) {
    let context = canvas.painter.ctx();
    if options.by_touch {
        super::slider::expect_fingers(context);
    }
    context.set_theme(egui::Theme::Dark);
    // The canvas counts on egui's points being the window's logical pixels.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Monospace, FontId::monospace(11.0)),
        ]);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(4.0, 3.0);
        // It shows whenever there is more to scroll to.
        style.spacing.scroll = egui::style::ScrollStyle {
            bar_width: 5.0,
            foreground_color: true,
            ..egui::style::ScrollStyle::solid()
        };
        style.spacing.interact_size.x = 52.0;

        let visuals = &mut style.visuals;
        visuals.selection.bg_fill = palette::AMBER;
        visuals.selection.stroke = Stroke::new(1.0, palette::BACKDROP);
        visuals.window_fill = palette::PANEL;
        visuals.window_stroke.color = palette::EDGE;
        visuals.extreme_bg_color = palette::BACKDROP;
        visuals.weak_text_color = Some(palette::MUTED);

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = palette::TEXT;
        for (widget, fill, text) in [
            (&mut widgets.inactive, palette::GRID, palette::TEXT),
            (&mut widgets.hovered, palette::EDGE, palette::CREAM),
            (&mut widgets.active, palette::EDGE, palette::CREAM),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            widget.fg_stroke.color = text;
            widget.corner_radius = 4.into();
        }
    });
}

pub fn suit_fingers(ui: &mut Ui) {
    ui.spacing_mut().interact_size.y = 30.0;
}
