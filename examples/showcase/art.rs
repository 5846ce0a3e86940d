//! The pictures that are built in, and those that are made on the spot.

use bevy::{asset::RenderAssetUsages, prelude::*};
use image::{ImageResult, Rgba, RgbaImage};

/// A file of `assets/`. These are part of the program, so that no scene opens without its pictures.
#[derive(Clone, Copy)]
pub struct Png {
    pub name: &'static str,
    pub bytes: &'static [u8],
}

macro_rules! png {
    ($folder:literal / $name:literal) => {
        $crate::art::Png {
            name: concat!($name, ".png"),
            bytes: include_bytes!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                concat!("/assets/", $folder, "/", $name, ".png")
            )),
        }
    };
}
pub(crate) use png;

impl Png {
    pub fn decode(self) -> ImageResult<Image> {
        Ok(to_image(image::load_from_memory(self.bytes)?.into_rgba8()))
    }
}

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
