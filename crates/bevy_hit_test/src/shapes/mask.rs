use std::ops::Range;

use bevy::math::Affine2;
use bevy::prelude::*;
use hit_test_2d::{Geometry, Invalid, Mask, Shape};
use serde::{Deserialize, Serialize};

use super::runs::{Damage, Runs};
use super::{Compiled, Compiler, Piece, ShapeSource};
use crate::{HitShape, affine_2d};

/// A shape of square pixels, for pixel-exact sprites and destructible terrain.
/// `FitSprite::pixels()` makes one from a sprite.
///
/// It is centred on its entity, one unit to a pixel, with pixel (0, 0) at the top left, as an image
/// is. Verdicts and distances are those of the squares. Normals follow the surface over a few pixels,
/// so a ball bounces off a slope and not off its stair steps.
///
/// Clones share their pixels. An edit leaves the others as they were, and takes only as long as its
/// own size needs.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// let mut ground = HitMask::from_fn(uvec2(2048, 1024), |pixel| pixel.y >= 512);
/// ground.carve(Transform::IDENTITY, &HitPoints::circle(40.0), Transform::from_xyz(100.0, 0.0, 0.0));
/// assert!(!ground.get(uvec2(1124, 540)) && ground.get(uvec2(1124, 560)));
/// ```
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_hit_test"]
#[serde(try_from = "Stored", into = "Stored")]
#[require(Transform)]
pub struct HitMask(pub(crate) Result<Mask, Invalid>);

impl HitMask {
    /// Asks whether each pixel is solid, row by row from the top.
    ///
    /// With more than 16,384 pixels a side, nothing is asked. Then the mask has no pixels, and
    /// [`geometry`](Self::geometry) and a warning say why.
    pub fn from_fn(size: UVec2, is_solid: impl FnMut(UVec2) -> bool) -> Self {
        Self(Mask::from_fn(size, is_solid))
    }

    /// With its centre here, in the entity's own space.
    #[must_use]
    pub fn with_offset(self, offset: Vec2) -> Self {
        Self(self.0.and_then(|mask| mask.placed(offset, mask.pixel_size())))
    }

    /// With each pixel this wide and tall. A negative size flips the mask.
    #[must_use]
    pub fn with_pixel_size(self, pixel_size: Vec2) -> Self {
        Self(self.0.and_then(|mask| mask.placed(mask.center(), pixel_size)))
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.mask().size()
    }

    /// See [`with_offset`](Self::with_offset).
    pub fn offset(&self) -> Vec2 {
        self.mask().center()
    }

    /// See [`with_pixel_size`](Self::with_pixel_size).
    pub fn pixel_size(&self) -> Vec2 {
        self.mask().pixel_size()
    }

    /// Whether a pixel is solid. None beyond the mask is.
    pub fn get(&self, pixel: UVec2) -> bool {
        self.mask().get(pixel)
    }

    /// Returns whether that is a change. Beyond the mask, it does nothing.
    pub fn set(&mut self, pixel: UVec2, is_solid: bool) -> bool {
        self.0.as_mut().is_ok_and(|mask| mask.set(pixel, is_solid))
    }

    /// The pixel, solid or not, that a point of the entity's own space is in.
    pub fn pixel_at(&self, point: Vec2) -> Option<UVec2> {
        self.mask().pixel_at(point)
    }

    /// Clears every pixel that a shape overlaps, so that the shape no longer hits the mask. The mask
    /// is placed by `transform`, and the shape by `shape_transform`.
    ///
    /// Returns the pixels to draw anew, from `min` up to but not including `max`, if any changed. A
    /// shape that is not valid changes nothing.
    pub fn carve<'a>(
        &mut self,
        transform: impl Into<GlobalTransform>,
        shape: impl Into<HitShape<'a>>,
        shape_transform: impl Into<GlobalTransform>,
    ) -> Option<URect> {
        self.paint(Mask::carve, [transform.into(), shape_transform.into()], shape.into())
    }

    /// Like [`carve`](Self::carve), but makes the pixels solid. The mask does not grow.
    pub fn fill<'a>(
        &mut self,
        transform: impl Into<GlobalTransform>,
        shape: impl Into<HitShape<'a>>,
        shape_transform: impl Into<GlobalTransform>,
    ) -> Option<URect> {
        self.paint(Mask::fill, [transform.into(), shape_transform.into()], shape.into())
    }

    /// The mask as plain geometry, in the entity's own space.
    ///
    /// # Errors
    ///
    /// If it was too large, or its offset or pixel size not finite or out of range.
    pub fn geometry(&self) -> Result<Geometry, Invalid> {
        self.0.as_ref().map(Geometry::from).map_err(|invalid| *invalid)
    }

    fn paint(
        &mut self,
        paint: fn(&mut Mask, Affine2, &Shape) -> Option<Range<UVec2>>,
        transforms: [GlobalTransform; 2],
        shape: HitShape,
    ) -> Option<URect> {
        let [own, there] = transforms.each_ref().map(affine_2d);
        let shape = Compiled::new(shape.0, None).ok()?;
        let changed = paint(self.0.as_mut().ok()?, own, &shape.at(there))?;
        Some(URect { min: changed.start, max: changed.end })
    }

    pub(crate) fn mask(&self) -> &Mask {
        static EMPTY: Mask = Mask::EMPTY;
        self.0.as_ref().unwrap_or(&EMPTY)
    }
}

impl Default for HitMask {
    fn default() -> Self {
        Self(Ok(Mask::EMPTY))
    }
}

impl ShapeSource for HitMask {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
        compiler.add(self.geometry())
    }

    fn copy_to(&self, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Mask(self.clone()));
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "HitMask")]
struct Stored {
    size: [u32; 2],
    offset: [f32; 2],
    pixel_size: [f32; 2],
    /// Row by row from the top. Each row starts a new word, with its first pixel in the lowest bit.
    words: Runs<u64>,
}

impl TryFrom<Stored> for HitMask {
    type Error = Damage;

    fn try_from(Stored { size, offset, pixel_size, words }: Stored) -> Result<Self, Damage> {
        let mut words =
            words.values(u64::from(size[0].div_ceil(u64::BITS)) * u64::from(size[1]))?;
        let mask = Mask::from_words(size.into(), |_| words.next().unwrap_or(0))?;
        Ok(Self(Ok(mask.placed(offset.into(), pixel_size.into())?)))
    }
}

impl From<HitMask> for Stored {
    fn from(mask: HitMask) -> Self {
        Self {
            size: mask.size().into(),
            offset: mask.offset().into(),
            pixel_size: mask.pixel_size().into(),
            words: Runs::of(mask.mask().words()),
        }
    }
}
