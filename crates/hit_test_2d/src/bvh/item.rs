use core::ops::BitOr;

use crate::math::obb::Obb;

/// What a pair test needs of a shape, in half a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Item {
    pub obb: Obb,
    /// The id above five bits of flags.
    tag: u32,
}

impl Item {
    /// The first id that does not fit.
    pub const ID_LIMIT: u32 = 1 << 27;

    #[inline]
    pub fn label(&mut self, id: u32, flags: Flags) {
        self.tag = id << 5 | u32::from(flags.0);
    }

    #[inline]
    pub fn add_flag(&mut self, flag: Flags, has: bool) {
        self.tag |= u32::from(Flags::NONE.with(flag, has).0);
    }

    #[inline]
    pub fn id(&self) -> u32 {
        self.tag >> 5
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        Flags(self.tag as u8 & 0x1F)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flags(u8);

impl Flags {
    pub const NONE: Self = Self(0);
    /// Its pairs must be tested again.
    pub const CHANGED: Self = Self(1);
    /// It is more than a rectangle, so its box only tells when it misses.
    pub const COMPILED: Self = Self(1 << 1);
    /// It is a part of a body, or in a group.
    pub const PART: Self = Self(1 << 2);
    pub const SWEPT: Self = Self(1 << 3);
    /// It is one circle on its origin, so its box tells all about it after all.
    pub const DISC: Self = Self(1 << 4);

    #[inline(always)]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    /// A bit for each of some shapes' flags that has this one.
    #[inline(always)]
    pub fn among(self, all: &[Self; 64]) -> u64 {
        all.as_chunks::<8>().0.iter().rev().fold(0, |bits, eight| {
            let bytes = u64::from_le_bytes(eight.map(|it| it.0)) >> self.0.trailing_zeros();
            // The product gathers the lowest bit of each byte in its highest byte.
            bits << 8 | (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }

    #[inline(always)]
    pub fn without(self, flag: Self) -> Self {
        Self(self.0 & !flag.0)
    }

    #[inline(always)]
    pub fn with(self, flag: Self, has: bool) -> Self {
        Self(self.0 | (flag.0 * u8::from(has)))
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
