//! The picture that a sprite shows, reduced to what a fit depends on.

use bevy::prelude::*;
use hit_test_2d::fit::AlphaMask;

use super::slicing::Bands;
use super::{FitError, FitMode, Look, alpha};

/// A redrawn picture's longer side is kept within these, in pixels.
const REDRAWN_SIDE: (f32, f32) = (256.0, 1024.0);
/// Stretch is rounded to this many steps for each doubling, so that sprites of nearly the same
/// proportions share a fit. What is left over is at most 4.5%.
const STRETCH_STEPS: f32 = 8.0;
/// Below this many pixels a side, a magnified picture's square pixels show in its outline.
const BLOCKY_SIDE: f32 = 32.0;
/// The longest side of a redrawn picture that is only traced.
const TRACED_SIDE: u32 = 2048;
/// A source that takes in less than this of a pixel does so through rounding.
const SLIVER: f32 = 1e-3;
/// Regions are cut off this far out, which keeps their sizes within an `i32`.
const FARTHEST_PIXEL: f32 = 1e8;

/// A mask that spans a sprite's whole quad, before flips. Sprites with equal canvases share a fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Canvas {
    /// The mask's width and height.
    pub size: UVec2,
    /// The image's pixels that it shows. Beyond the image, the edge pixels carry on.
    region: IRect,
    bands: [Bands; 2],
    is_opaque: bool,
}

impl Canvas {
    /// The canvas for `sprite` when it draws `source` at `drawn_size`.
    pub fn new(sprite: &Look, source: Rect, drawn_size: Vec2, mode: FitMode) -> Self {
        let (source, drawn_size) = (Rect::from_corners(source.min, source.max), drawn_size.abs());
        let bands = Bands::of(sprite, source.size(), drawn_size);
        let canvas = match mode {
            FitMode::Pixels => Self::exact(source, bands, u32::MAX),
            FitMode::Outline => Self::exact(source, bands, TRACED_SIDE),
            _ => Self::approximate(source, bands, drawn_size, mode),
        };
        Self { is_opaque: sprite.is_opaque, ..canvas }
    }

    /// Its pixels are the source's, or parts of them. Only a redrawn side is kept to `most`.
    fn exact(source: Rect, bands: [Bands; 2], most: u32) -> Self {
        let whole = |at: Vec2| {
            Vec2::select((at - at.round()).abs().cmplt(Vec2::splat(SLIVER)), at.round(), at)
        };
        let (min, max) = (whole(source.min), whole(source.max));
        let region = region(min.floor(), max.ceil());
        let pixels = region.size().as_vec2();
        let (start, length) = ((min - region.min.as_vec2()) / pixels, (max - min) / pixels);
        let bands = [0, 1].map(|axis| bands[axis].cropped(start[axis], length[axis]));
        let size = [0, 1].map(|axis| match bands[axis] == Bands::STRETCHED {
            true => region.size()[axis] as u32,
            false => bands[axis].exact_size(pixels[axis]).min(most),
        });
        Self { size: size.into(), region, bands, is_opaque: false }
    }

    fn approximate(source: Rect, bands: [Bands; 2], drawn_size: Vec2, mode: FitMode) -> Self {
        let region = region(source.min.round(), source.max.round());
        let pixels = region.size().as_vec2();
        let scale = drawn_size / pixels;
        let stretch_steps = (libm::log2f(scale.x / scale.y) * STRETCH_STEPS).round();
        let is_blocky = pixels.max_element() < BLOCKY_SIDE && scale.min_element() >= 2.0;
        // A rectangle can be stretched after the fit, but round points cannot.
        let is_distorted = mode == FitMode::Points && (stretch_steps != 0.0 || is_blocky);
        let is_oversized = pixels.max_element() > AlphaMask::MAX_SIDE as f32;
        let size = if is_distorted || is_oversized || bands != [Bands::STRETCHED; 2] {
            let stretched = pixels * Vec2::new(libm::exp2f(stretch_steps / STRETCH_STEPS), 1.0);
            let side = pixels.max_element().clamp(REDRAWN_SIDE.0, REDRAWN_SIDE.1);
            // A sprite with no area gives NaN here, which the cast makes 0.
            (stretched / stretched.max_element() * side).round().as_uvec2().max(UVec2::ONE)
        } else {
            pixels.as_uvec2()
        };
        Self { size, region, bands, is_opaque: false }
    }

    pub fn draw(&self, image: &Image, min_alpha: u8) -> Result<AlphaMask, FitError> {
        if self.is_opaque {
            return AlphaMask::from_fn(self.size.x, self.size.y, |_, _| true)
                .map_err(FitError::Mask);
        }
        let image_size = image.size().min(UVec2::splat(FARTHEST_PIXEL as u32)).as_ivec2();
        let min = self.region.min.min(image_size - 1).max(IVec2::ZERO);
        let inside = IRect { min, max: self.region.max.max(min + 1).min(image_size) };
        let pixels = alpha::read(image, inside.as_urect(), min_alpha)?;
        let is_plain = self.bands == [Bands::STRETCHED; 2] && self.size == pixels.size();
        if is_plain && inside == self.region {
            return Ok(pixels);
        }

        // For each column or row: whether it is in the middle band, and the pixel that it shows
        // on the sprite's sides and in its centre.
        let [columns, rows] = [0, 1].map(|axis| -> Vec<(bool, [u32; 2])> {
            let pixel = |share: f32| {
                let along = (share.clamp(0.0, 1.0) * self.region.size()[axis] as f32) as i32;
                let pixel = (self.region.min[axis] + along).min(inside.max[axis] - 1);
                (pixel - inside.min[axis]).max(0) as u32
            };
            (0..self.size[axis])
                .map(|at| self.bands[axis].sample((at as f32 + 0.5) / self.size[axis] as f32))
                .map(|sample| (sample.is_middle, [sample.on_side, sample.in_center].map(pixel)))
                .collect()
        });
        AlphaMask::from_fn(self.size.x, self.size.y, |x, y| {
            let (column, row) = (columns[x as usize], rows[y as usize]);
            let in_center = usize::from(column.0 && row.0);
            pixels.is_opaque(column.1[in_center], row.1[in_center])
        })
        .map_err(FitError::Mask)
    }
}

/// At least one pixel, between two corners that are whole numbers.
fn region(min: Vec2, max: Vec2) -> IRect {
    let [min, max] = [min, max]
        .map(|at| at.clamp(Vec2::splat(-FARTHEST_PIXEL), Vec2::splat(FARTHEST_PIXEL)).as_ivec2());
    IRect { min, max: max.max(min + 1) }
}
