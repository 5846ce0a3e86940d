//! Where the pictures are, and those that are made on the spot.

use bevy::{asset::RenderAssetUsages, prelude::*};
use image::{Rgba, RgbaImage};

/// An absolute path, so that the working folder does not matter.
pub const ASSET_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");

pub fn plugin(app: &mut App) {
    app.init_resource::<Stencils>();
}

/// White shapes, to be tinted and stretched.
#[derive(Resource)]
pub struct Stencils {
    pub disc: Handle<Image>,
    pub blurred_square: Handle<Image>,
}

impl FromWorld for Stencils {
    fn from_world(world: &mut World) -> Self {
        let fade = |at: f32| SmoothStepCurve.sample_clamped((1.0 - at.abs()) * 3.0);
        Self {
            disc: world.add_asset(stencil(|at| (1.0 - at.length()) * 24.0)),
            blurred_square: world.add_asset(stencil(|at| fade(at.x) * fade(at.y))),
        }
    }
}

/// A picture whose opacity is a function of the position, which runs from −1 to 1.
fn stencil(opacity: impl Fn(Vec2) -> f32) -> Image {
    const SIDE: u32 = 64;
    to_image(RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let at = (UVec2::new(x, y).as_vec2() + 0.5) / SIDE as f32 * 2.0 - 1.0;
        Rgba([255, 255, 255, (opacity(at).clamp(0.0, 1.0) * 255.0) as u8])
    }))
}

pub fn to_image(pixels: RgbaImage) -> Image {
    Image::from_dynamic(pixels.into(), true, RenderAssetUsages::default())
}
