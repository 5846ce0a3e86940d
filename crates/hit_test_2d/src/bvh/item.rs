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
