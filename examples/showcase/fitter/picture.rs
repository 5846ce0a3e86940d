//! Reads a PNG file for the fitter.

use std::{
    error::Error,
    path::{Path, PathBuf},
};

use bevy::{image::ImageSampler, prelude::*};
use bevy_hit_test::geometry::fit::AlphaMask;
use image::{ImageFormat, ImageReader, imageops};

use crate::art::to_image;

/// The most room that the picture takes, in world units.
const ROOM: Vec2 = vec2(780.0, 640.0);
/// A pixel at least this opaque is part of the shape.
const MIN_ALPHA: u8 = 128;

/// A larger picture is shown reduced to this, which any graphics card can hold. The fit sees it all.
const LONGEST_TEXTURE_SIDE: f32 = 1024.0;

#[derive(Resource)]
pub struct Picture {
    pub path: PathBuf,
    pub mask: AlphaMask,
    pub texture: Handle<Image>,
}

impl Picture {
    pub fn read(path: &Path, images: &mut Assets<Image>) -> Result<Self, Box<dyn Error>> {
        if !path.metadata()?.is_file() {
            return Err("it is not a file".into());
        }
        let reader = ImageReader::new(std::io::BufReader::new(std::fs::File::open(path)?));
        let reader = reader.with_guessed_format()?;
        if reader.format() != Some(ImageFormat::Png) {
            return Err("it is not a PNG picture".into());
        }
        let mut pixels = reader.decode()?.into_rgba8();
        let (width, height) = pixels.dimensions();
        let mask = AlphaMask::from_fn(width, height, |x, y| pixels[(x, y)][3] >= MIN_ALPHA)?;

        let size = mask.size().as_vec2();
        if size.max_element() > LONGEST_TEXTURE_SIDE {
            let reduced = (size * LONGEST_TEXTURE_SIDE / size.max_element()).ceil().as_uvec2();
            pixels = imageops::thumbnail(&pixels, reduced.x, reduced.y);
        }
        // Unsmoothed, to show the very pixels that are fitted.
        let texture = images.add(Image { sampler: ImageSampler::nearest(), ..to_image(pixels) });
        Ok(Self { path: path.into(), mask, texture })
    }

    /// World units to a pixel.
    pub fn zoom(&self) -> f32 {
        (ROOM / self.size()).min_element()
    }

    /// In pixels.
    pub fn size(&self) -> Vec2 {
        self.mask.size().as_vec2()
    }
}
