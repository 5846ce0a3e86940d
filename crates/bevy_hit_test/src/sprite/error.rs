//! What can keep a sprite from being fitted.

use std::fmt;

use hit_test_2d::fit::MaskError;

/// Why a [`FitSprite`](super::FitSprite) could not do as asked. Its text gives the remedy.
///
/// If only the pixels cannot be read, the sprite's quad stands in. Otherwise the entity hits
/// nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FitError {
    /// `alpha_threshold` is not from 0 to 1.
    InvalidAlphaThreshold,
    /// `tolerance` is not from 0 to 1.
    InvalidTolerance,
    /// `max_points` is 0.
    InvalidMaxPoints,
    /// The sprite's size, region or anchor holds NaN or infinity.
    InvalidSprite,
    /// The pixels are kept only on the GPU.
    GpuOnly,
    /// The image is compressed, or in another format whose alpha cannot be read.
    UnreadableFormat,
    /// The app has no `Assets<Image>`.
    NoImageAssets,
    /// The image is too large, or its data too short.
    Mask(MaskError),
    /// The image is a render target or a storage texture, so what it shows is only on the GPU.
    DrawnOnGpu,
    /// The entity has no sprite.
    NoSprite,
    /// The sprite has an atlas, and the app no `Assets<TextureAtlasLayout>`.
    NoAtlasAssets,
    /// The image or the atlas layout has failed to load.
    LoadFailed,
    /// `max_points` is less than 3, for an outline.
    TooFewVertices,
    /// The sprite shows more than 16,384 pixels a side, which no mask holds.
    TooManyPixels,
}

impl fmt::Display for FitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidAlphaThreshold => "`FitSprite::alpha_threshold` must be from 0 to 1",
            Self::InvalidTolerance => "`FitSprite::tolerance` must be from 0 to 1",
            Self::InvalidMaxPoints => "`FitSprite::max_points` must be at least 1",
            Self::InvalidSprite => "the sprite's `custom_size`, `rect` and `Anchor` must be finite",
            Self::GpuOnly => {
                "the pixels are kept only on the GPU; give the image data and \
                 `RenderAssetUsages::MAIN_WORLD`"
            }
            Self::UnreadableFormat => {
                "the pixels are compressed or packed; use an uncompressed image, such as a PNG"
            }
            Self::NoImageAssets => "the app keeps no images; add `AssetPlugin` and `ImagePlugin`",
            Self::DrawnOnGpu => {
                "it is a render target or a storage texture, drawn on the GPU; use \
                 `FitSprite::quad()` or a shape of your own"
            }
            Self::NoSprite => "it has no `Sprite`; put `FitSprite` on the entity that has",
            Self::NoAtlasAssets => "the app keeps no atlas layouts; add `TextureAtlasPlugin`",
            Self::LoadFailed => "its image or atlas layout failed to load; check the path",
            Self::TooFewVertices => "`FitSprite::outline` needs at least 3 vertices",
            Self::TooManyPixels => {
                "`FitSprite::pixels()` takes at most 16,384 pixels a side; split the sprite"
            }
            Self::Mask(error) => return write!(f, "{error}; check the image's size"),
        })
    }
}

impl std::error::Error for FitError {}
