/// Which shapes a shape may pair with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers {
    /// The layers that the shape is in, one bit each.
    pub memberships: u32,
    /// The layers that the shape accepts.
    pub filters: u32,
}

impl Layers {
    /// In the first layer, and accepting all.
    pub const DEFAULT: Self = Self { memberships: 1, filters: u32::MAX };

    /// Whether each side's filters meet the other's memberships.
    #[inline]
    pub const fn pairs_with(self, other: Self) -> bool {
        self.filters & other.memberships != 0 && other.filters & self.memberships != 0
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::DEFAULT
    }
}
