use core::fmt;

use glam::{UVec2, Vec2};

use super::Geometry;
use super::lattice::{CHUNK, Cells, Lattice};
use crate::Invalid;

/// Rows are counted downward.
const DOWN: Vec2 = Vec2::new(1.0, -1.0);

/// A shape of square pixels, with no seams between them.
///
/// It is centred on its origin, one unit to a pixel, with pixel (0, 0) at the top left. Verdicts and
/// distances are those of the squares. Normals follow the surface over a few pixels.
///
/// Clones share all that neither has changed, so cloning and making a [`Geometry`] take constant
/// time, and an edit takes as long as its own size needs.
///
/// ```
/// use hit_test_2d::{Geometry, Mask, PointSet, Shape, overlaps, glam::{Affine2, Vec2, uvec2}};
///
/// let mut ground = Mask::from_fn(uvec2(200, 100), |pixel| pixel.y >= 50)?;
/// let blast = PointSet::new([(Vec2::ZERO, 20.0)])?;
/// ground.carve(Affine2::IDENTITY, &Shape::from(&blast));
///
/// assert!(!overlaps(&Shape::from(&Geometry::from(&ground)), &Shape::from(&blast)));
/// # Ok::<(), hit_test_2d::Invalid>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Mask(pub(crate) Lattice);

impl Mask {
    /// A mask of no pixels.
    pub const EMPTY: Self = Self::plain(Cells::NONE);

    const fn plain(cells: Cells) -> Self {
        Self(Lattice { cells, center: Vec2::ZERO, step: DOWN, is_mask: true })
    }

    /// Asks whether each pixel is solid, row by row from the top.
    ///
    /// # Errors
    ///
    /// If a side is over [`MAX_CELLS_A_SIDE`](crate::MAX_CELLS_A_SIDE), which is refused before any
    /// pixel is asked for.
    pub fn from_fn(size: UVec2, mut is_solid: impl FnMut(UVec2) -> bool) -> Result<Self, Invalid> {
        Self::from_words(size, |first| {
            let pixels = 0..(size.x - first.x).min(u64::BITS);
            pixels.fold(0, |word, x| word | u64::from(is_solid(first + UVec2::X * x)) << x)
        })
    }

    /// Like [`from_fn`](Self::from_fn), for 64 pixels of a row at a time: those from the given one
    /// on, which is the lowest bit. Bits beyond the row's end are ignored.
    ///
    /// # Errors
    ///
    /// As for [`from_fn`](Self::from_fn).
    pub fn from_words(size: UVec2, word: impl FnMut(UVec2) -> u64) -> Result<Self, Invalid> {
        Cells::from_words(size, word).map(Self::plain)
    }

    /// The pixels, as [`from_words`](Self::from_words) asks for them.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let (cells, size) = (&self.0.cells, self.0.cells.area().size());
        (0..size.y).flat_map(move |y| {
            let firsts = (0..size.x).step_by(CHUNK as usize);
            firsts.map(move |x| cells.chunk((x, y).into()).solid[(y % CHUNK) as usize])
        })
    }

    /// The same pixels, around another centre and with another size for each. A negative size flips
    /// the mask, and pixels with no area hit nothing.
    ///
    /// # Errors
    ///
    /// If a number is not finite, or the mask would be out of range.
    pub fn placed(&self, center: Vec2, pixel_size: Vec2) -> Result<Self, Invalid> {
        Lattice::new(self.0.cells.clone(), center, pixel_size * DOWN, true).map(Self)
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.0.cells.area().size().as_uvec2()
    }

    /// As it was [placed](Self::placed).
    pub fn center(&self) -> Vec2 {
        self.0.center
    }

    /// As it was [placed](Self::placed).
    pub fn pixel_size(&self) -> Vec2 {
        self.0.step * DOWN
    }

    /// Whether both have the same pixels, wherever they are placed. It is quick for clones.
    pub fn has_same_pixels(&self, other: &Self) -> bool {
        self.0.cells == other.0.cells
    }

    /// Whether a pixel is solid. None beyond the mask is.
    #[inline]
    pub fn get(&self, pixel: UVec2) -> bool {
        self.0.cells.is_solid(pixel.as_ivec2())
    }

    /// Returns whether that is a change. Beyond the mask, it does nothing.
    pub fn set(&mut self, pixel: UVec2, is_solid: bool) -> bool {
        self.0.cells.set(pixel.as_ivec2(), is_solid.into())
    }

    /// The pixel, solid or not, that a point of the mask's own space is in.
    pub fn pixel_at(&self, point: Vec2) -> Option<UVec2> {
        self.0.cell_at(point).map(|pixel| pixel.as_uvec2())
    }
}

impl Default for Mask {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl From<&Mask> for Geometry {
    fn from(mask: &Mask) -> Self {
        mask.0.clone().into()
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Mask")
            .field("size", &self.size())
            .field("center", &self.center())
            .field("pixel_size", &self.pixel_size())
            .finish_non_exhaustive()
    }
}
