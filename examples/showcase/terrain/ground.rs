//! The hills, as a mask and a picture that follows it.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use bevy_hit_test::prelude::*;
use image::{Rgba, RgbaImage};

use crate::{
    art::to_image,
    palette::{self, tint},
    scene::Prop,
    selection::Unselectable,
    stage::STAGE,
};

pub const LAYER: u32 = 0b10;

const STRATA: [Color32; 3] = [
    Color32::from_rgb(150, 104, 76),
    Color32::from_rgb(124, 84, 70),
    Color32::from_rgb(96, 68, 68),
];
/// In pixels.
const TURF: f32 = 9.0;

pub fn spawn(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let size = STAGE.size().as_uvec2();
    let heights: Vec<_> = (0..size.x).map(|x| height(x as f32)).collect();
    let depth = |pixel: UVec2| pixel.y as f32 - heights[pixel.x as usize];
    let is_cave =
        |pixel: UVec2| ((pixel.as_vec2() - vec2(600.0, 610.0)) / vec2(130.0, 45.0)).length() < 1.0;
    let mask = HitMask::from_fn(size, |pixel| depth(pixel) > 0.0 && !is_cave(pixel));

    let picture = RgbaImage::from_fn(size.x, size.y, |x, y| {
        let depth = depth(uvec2(x, y));
        let stratum = ((depth + 0.4 * y as f32 - 140.0) / 150.0) as usize;
        let color =
            if depth < TURF { palette::TEAL } else { STRATA[stratum.min(STRATA.len() - 1)] };
        Rgba(if mask.get(uvec2(x, y)) { color } else { Color32::TRANSPARENT }.to_array())
    });
    let sprite = Sprite::from_image(images.add(to_image(picture)));
    commands.spawn((Prop, Unselectable, sprite, mask, HitLayers::new(LAYER, HitLayers::NONE)));
}

/// In pixels from the top.
fn height(x: f32) -> f32 {
    470.0 - 85.0 * (x / 95.0 + 0.9).sin() - 45.0 * (x / 210.0 + 4.0).sin() - 10.0 * (x / 31.0).sin()
}

/// Brings the picture up to date where the mask has changed.
pub fn redraw(image: &mut Image, mask: &HitMask, URect { min, max }: URect) -> Result {
    for pixel in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| uvec2(x, y))) {
        let was_solid = image.get_color_at(pixel.x, pixel.y)?.alpha() > 0.0;
        if was_solid != mask.get(pixel) {
            let color = if was_solid { Color::NONE } else { tint(palette::AMBER) };
            image.set_color_at(pixel.x, pixel.y, color)?;
        }
    }
    Ok(())
}
