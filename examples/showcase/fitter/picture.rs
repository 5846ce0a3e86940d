//! Reads a PNG file for the fitter.

use std::{
    error::Error,
    io::{self, BufRead, Cursor, Seek},
};

use bevy::{image::ImageSampler, prelude::*};
use bevy_hit_test::geometry::{MAX_CELLS_A_SIDE, fit::AlphaMask};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, imageops};

use crate::art::{Png, to_image};

/// The most room that the picture takes, in world units.
const ROOM: Vec2 = vec2(780.0, 640.0);
/// A pixel at least this opaque is part of the shape.
const MIN_ALPHA: u8 = 128;

/// More would not fit in the memory that a phone gives a page.
const MOST_PIXELS: u32 = 70_000_000;

/// A larger picture is shown reduced to this, which any graphics card can hold. The fit sees it all.
const LONGEST_TEXTURE_SIDE: f32 = 1024.0;

trait Contents: BufRead + Seek + Send + Sync + 'static {}
impl<T: BufRead + Seek + Send + Sync + 'static> Contents for T {}

/// As a resource, the file to read when the scene next opens.
#[derive(Resource)]
pub struct PictureFile {
    pub name: String,
    contents: io::Result<Box<dyn Contents>>,
}

impl PictureFile {
    pub fn new(
        name: String,
        contents: io::Result<impl BufRead + Seek + Send + Sync + 'static>,
    ) -> Self {
        Self { name, contents: contents.map(|contents| Box::new(contents) as _) }
    }
}

impl From<Png> for PictureFile {
    fn from(png: Png) -> Self {
        Self::new(png.name.into(), Ok(Cursor::new(png.bytes)))
    }
}

#[derive(Resource)]
pub struct Picture {
    pub name: String,
    pub mask: AlphaMask,
    pub texture: Handle<Image>,
}

impl Picture {
    pub fn read(file: PictureFile, images: &mut Assets<Image>) -> Result<Self, Box<dyn Error>> {
        let reader = ImageReader::new(file.contents?).with_guessed_format()?;
        if reader.format() != Some(ImageFormat::Png) {
            return Err("it is not a PNG picture".into());
        }
        let damaged = |error| format!("the file is damaged ({error})");
        let decoder = reader.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > MAX_CELLS_A_SIDE || width * height > MOST_PIXELS {
            let millions = MOST_PIXELS / 1_000_000;
            return Err(format!("it is {width} × {height}, and the most is {MAX_CELLS_A_SIDE} pixels a side and {millions} million in all").into());
        }
        let mut pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
        let mask = AlphaMask::from_fn(width, height, |x, y| pixels[(x, y)][3] >= MIN_ALPHA)?;
        if mask.opaque_count() == 0 {
            return Err("it is transparent: no pixel is even half opaque".into());
        }

        let size = mask.size().as_vec2();
        if size.max_element() > LONGEST_TEXTURE_SIDE {
            let reduced = (size * LONGEST_TEXTURE_SIDE / size.max_element()).ceil().as_uvec2();
            pixels = imageops::thumbnail(&pixels, reduced.x, reduced.y);
        }
        // Unsmoothed, to show the very pixels that are fitted.
        let texture = images.add(Image { sampler: ImageSampler::nearest(), ..to_image(pixels) });
        Ok(Self { name: file.name, mask, texture })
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

#[test]
fn a_picture_that_cannot_be_fitted_is_refused_with_the_cause() {
    let png = |width, height, alpha| {
        let mut bytes = Cursor::new(Vec::new());
        image::RgbaImage::from_pixel(width, height, [0, 0, 0, alpha].into())
            .write_to(&mut bytes, ImageFormat::Png)
            .unwrap();
        bytes.into_inner()
    };
    for (bytes, cause) in [
        (png(17_000, 4, 255), "17000 × 4"),
        (png(8, 8, 100), "transparent"),
        (png(8, 8, 255)[..50].into(), "damaged"),
        (b"\xFF\xD8\xFF\xE0 a JPEG".into(), "not a PNG"),
    ] {
        let file = PictureFile::new(String::new(), Ok(Cursor::new(bytes)));
        let refusal = Picture::read(file, &mut default()).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
