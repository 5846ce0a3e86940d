//! What can keep a sprite from being fitted.

use std::fmt;

use hit_test_2d::fit::MaskError;

/// Why a [`FitSprite`](super::FitSprite) could not do as asked. Its text gives the remedy.
///
/// With an `Invalid…` cause the entity hits nothing. With any other, the pixels cannot be read
/// and the sprite's quad stands in.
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
            Self::Mask(error) => return write!(f, "{error}; check the image's size"),
        })
    }
}

impl std::error::Error for FitError {}
