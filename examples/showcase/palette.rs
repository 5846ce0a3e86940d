//! The colours, which go with the pictures in `assets/`.

use bevy::color::Color;
use bevy_egui::egui::Color32;

pub const BACKDROP: Color32 = Color32::from_rgb(15, 17, 26);
pub const PANEL: Color32 = Color32::from_rgb(21, 24, 36);
pub const FLOOR: Color32 = Color32::from_rgb(33, 38, 57);
pub const GRID: Color32 = Color32::from_rgb(39, 45, 67);
pub const EDGE: Color32 = Color32::from_rgb(62, 70, 102);

pub const CREAM: Color32 = Color32::from_rgb(246, 236, 214);
pub const TEXT: Color32 = Color32::from_rgb(208, 213, 228);
pub const MUTED: Color32 = Color32::from_rgb(140, 148, 175);

pub const AMBER: Color32 = Color32::from_rgb(244, 182, 71);
pub const CORAL: Color32 = Color32::from_rgb(255, 115, 95);
pub const RED: Color32 = Color32::from_rgb(235, 35, 50);
pub const SKY: Color32 = Color32::from_rgb(127, 191, 234);
pub const TEAL: Color32 = Color32::from_rgb(72, 201, 186);
pub const VIOLET: Color32 = Color32::from_rgb(164, 138, 232);

/// The same colour, for a sprite.
pub fn tint(color: Color32) -> Color {
    Color::srgb_u8(color.r(), color.g(), color.b())
}
