//! Reads which pixels of an image are opaque.

use bevy::prelude::*;
use hit_test_2d::fit::{AlphaMask, MaskError};
use hit_test_2d::{MAX_CELLS_A_SIDE, Mask};
use wgpu_types::TextureFormat::{
    Bgra8Unorm, Bgra8UnormSrgb, Rg16Uint, Rgba8Uint, Rgba8Unorm, Rgba8UnormSrgb, Rgba16Uint,
    Rgba16Unorm,
};

use super::FitError;

/// Makes a mask of a picture of this size. One that is too large is not read at all.
pub(super) fn exact(
    size: UVec2,
    read: impl FnOnce() -> Result<AlphaMask, FitError>,
) -> Result<Mask, FitError> {
    if size.max_element() > MAX_CELLS_A_SIDE {
        return Err(FitError::TooManyPixels);
    }
    Mask::try_from(&read()?).map_err(|_| FitError::TooManyPixels)
}

/// Reads `region`, which must lie within the image, from its first layer and mip level.
pub(super) fn read(image: &Image, region: URect, min_alpha: u8) -> Result<AlphaMask, FitError> {
    let format = image.texture_descriptor.format;
    let pixel = format.block_copy_size(None).filter(|_| format.block_dimensions() == (1, 1));
    let pixel = pixel.ok_or(FitError::UnreadableFormat)? as usize;
    let data = image.data.as_deref().ok_or(FitError::GpuOnly)?;
    let row = pixel.saturating_mul(image.width() as usize);
    if data.len() < row.saturating_mul(image.height() as usize) {
        return Err(FitError::Mask(MaskError::TooFewBytes));
    }

    let UVec2 { x: width, y: height } = region.size();
    let first = region.min.y as usize * row + region.min.x as usize * pixel;
    let mask = match format {
        // The last byte is the alpha, or its high half. Bevy loads 16-bit grey with alpha as
        // `Rg16Uint`.
        Rgba8Unorm | Rgba8UnormSrgb | Rgba8Uint | Bgra8Unorm | Bgra8UnormSrgb | Rgba16Unorm
        | Rgba16Uint | Rg16Uint => {
            let alpha = data.get(first + pixel - 1..).unwrap_or_default();
            AlphaMask::from_alpha_bytes(width, height, alpha, pixel, row, min_alpha)
        }
        _ if format.components() < 4 => AlphaMask::from_fn(width, height, |_, _| true),
        _ if image.get_color_at(0, 0).is_ok() => AlphaMask::from_fn(width, height, |x, y| {
            let color = image.get_color_at(region.min.x + x, region.min.y + y);
            color.is_ok_and(|color| (color.alpha() * 255.0).round() >= f32::from(min_alpha))
        }),
        _ => return Err(FitError::UnreadableFormat),
    };
    mask.map_err(FitError::Mask)
}
