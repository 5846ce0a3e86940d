//! Which pixels of a picture are opaque.

use alloc::{vec, vec::Vec};
use core::{fmt, ops::Range};

use glam::UVec2;

use crate::math::bits::set_bits;
use crate::{Invalid, Mask};

const WORD_BITS: usize = u64::BITS as usize;

/// Which pixels of a picture are opaque, at one bit a pixel. Pixel (0, 0) is the top-left one.
#[derive(Clone, PartialEq, Eq)]
pub struct AlphaMask {
    size: UVec2,
    /// Each row starts a new word, with its leftmost pixel in the lowest bit.
    words: Vec<u64>,
}

/// Why an [`AlphaMask`] could not be made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaskError {
    /// A side is longer than [`AlphaMask::MAX_SIDE`].
    TooLarge,
    /// The bytes end before the last pixel.
    TooFewBytes,
}

impl fmt::Display for MaskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "a side is over {} pixels", AlphaMask::MAX_SIDE),
            Self::TooFewBytes => f.write_str("the pixel data ends before the last pixel"),
        }
    }
}

impl core::error::Error for MaskError {}

impl AlphaMask {
    /// The longest side in pixels. It keeps a mask within 128 MiB and its pixel count in a `u32`.
    pub const MAX_SIDE: u32 = 1 << 15;

    /// Makes a mask by asking `is_opaque(x, y)` about each pixel.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut is_opaque: impl FnMut(u32, u32) -> bool,
    ) -> Result<Self, MaskError> {
        let mut mask = Self::transparent(width, height)?;
        for y in 0..height {
            let row = mask.row_mut(y);
            for x in 0..width {
                row[x as usize / WORD_BITS] |= u64::from(is_opaque(x, y)) << (x % u64::BITS);
            }
        }
        Ok(mask)
    }

    /// Reads interleaved pixel data, much faster than [`from_fn`](Self::from_fn).
    ///
    /// Pixel (x, y) is opaque when `bytes[x * pixel_stride + y * row_stride] >= min_alpha`, so
    /// `bytes` starts at the first pixel's alpha.
    ///
    /// ```
    /// # use hit_test_2d::fit::AlphaMask;
    /// let rgba = [9, 9, 9, 255, 9, 9, 9, 0];
    /// let mask = AlphaMask::from_alpha_bytes(2, 1, &rgba[3..], 4, 8, 128)?;
    /// assert!(mask.is_opaque(0, 0) && !mask.is_opaque(1, 0));
    /// # Ok::<(), hit_test_2d::fit::MaskError>(())
    /// ```
    pub fn from_alpha_bytes(
        width: u32,
        height: u32,
        bytes: &[u8],
        pixel_stride: usize,
        row_stride: usize,
        min_alpha: u8,
    ) -> Result<Self, MaskError> {
        let mut mask = Self::transparent(width, height)?;
        if width == 0 || height == 0 {
            return Ok(mask);
        }
        let last_column = pixel_stride.saturating_mul(width as usize - 1);
        let last_row = row_stride.saturating_mul(height as usize - 1);
        if last_row.saturating_add(last_column) >= bytes.len() {
            return Err(MaskError::TooFewBytes);
        }
        for y in 0..height {
            for (index, word) in mask.row_mut(y).iter_mut().enumerate() {
                let x = index * WORD_BITS;
                let bytes = &bytes[x * pixel_stride + y as usize * row_stride..];
                let pixels = WORD_BITS.min(width as usize - x);
                *word = pack_word(bytes, pixels, pixel_stride, min_alpha);
            }
        }
        Ok(mask)
    }

    fn transparent(width: u32, height: u32) -> Result<Self, MaskError> {
        if width.max(height) > Self::MAX_SIDE {
            return Err(MaskError::TooLarge);
        }
        Ok(Self {
            size: UVec2::new(width, height),
            words: vec![0; (width as usize).div_ceil(WORD_BITS) * height as usize],
        })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Whether a pixel is opaque. None outside the picture is.
    #[inline]
    pub fn is_opaque(&self, x: u32, y: u32) -> bool {
        x < self.size.x
            && y < self.size.y
            && (self.row(y)[x as usize / WORD_BITS] >> (x % u64::BITS)) & 1 == 1
    }

    /// The number of opaque pixels.
    pub fn opaque_count(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    /// Half as wide and tall. A pixel is opaque if any of its four was.
    pub(super) fn halved(&self) -> Self {
        let size = (self.size + 1) / 2;
        let mut half =
            Self { size, words: vec![0; (size.x as usize).div_ceil(WORD_BITS) * size.y as usize] };
        for y in 0..self.size.y {
            let row = half.row_mut(y / 2);
            for (index, word) in self.row(y).iter().enumerate() {
                let pairs = set_bits((word | word >> 1) & 0x5555_5555_5555_5555);
                row[index / 2] |=
                    pairs.fold(0, |all, bit| all | 1 << (bit / 2)) << (index % 2 * 32);
            }
        }
        half
    }

    /// The columns from a row's first opaque pixel to its last.
    pub(super) fn row_extent(&self, y: u32) -> Option<Range<u32>> {
        let row = self.row(y);
        let first = row.iter().position(|&word| word != 0)?;
        let last = row.iter().rposition(|&word| word != 0)?;
        let start = first as u32 * u64::BITS + row[first].trailing_zeros();
        Some(start..(last as u32 + 1) * u64::BITS - row[last].leading_zeros())
    }

    /// The number of opaque pixels in some columns of a row.
    pub(super) fn count_in_row(&self, y: u32, columns: Range<u32>) -> u32 {
        let row = self.row(y);
        let end = columns.end.min(self.size.x);
        let (mut x, mut count) = (columns.start, 0);
        while x < end {
            let shift = x % u64::BITS;
            let taken = (u64::BITS - shift).min(end - x);
            count += ((row[x as usize / WORD_BITS] >> shift) << (u64::BITS - taken)).count_ones();
            x += taken;
        }
        count
    }

    #[inline]
    fn row_words(&self, y: u32) -> Range<usize> {
        let per_row = (self.size.x as usize).div_ceil(WORD_BITS);
        y as usize * per_row..(y as usize + 1) * per_row
    }

    #[inline]
    pub(crate) fn row(&self, y: u32) -> &[u64] {
        &self.words[self.row_words(y)]
    }

    fn row_mut(&mut self, y: u32) -> &mut [u64] {
        let words = self.row_words(y);
        &mut self.words[words]
    }
}

impl fmt::Debug for AlphaMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AlphaMask")
            .field("size", &self.size)
            .field("opaque_count", &self.opaque_count())
            .finish()
    }
}

/// One bit for each of the first `pixels` alpha values.
fn pack_word(bytes: &[u8], pixels: usize, stride: usize, min_alpha: u8) -> u64 {
    // Whole words of 8-bit RGBA take a loop of fixed shape, which the compiler vectorises.
    if (pixels, stride) == (WORD_BITS, 4)
        && let Some(rgba) = bytes.as_chunks::<4>().0.first_chunk::<WORD_BITS>()
    {
        let mut flags = [0; WORD_BITS];
        for (flag, pixel) in flags.iter_mut().zip(rgba) {
            *flag = u8::from(u32::from_le_bytes(*pixel) as u8 >= min_alpha);
        }
        // The product gathers the lowest bit of each of eight bytes in its top byte.
        let gather = |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let eights = flags.as_chunks::<8>().0.iter().rev();
        return eights.fold(0, |word, &eight| (word << 8) | gather(eight));
    }
    (0..pixels).fold(0, |word, x| word | (u64::from(bytes[x * stride] >= min_alpha) << x))
}

impl TryFrom<&AlphaMask> for Mask {
    type Error = Invalid;

    fn try_from(alpha: &AlphaMask) -> Result<Self, Invalid> {
        Self::from_words(alpha.size(), |first| alpha.row(first.y)[(first.x / u64::BITS) as usize])
    }
}
