use core::fmt;

/// A corner of a rectangle, named as it lies before the rectangle is turned or mirrored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Corner {
    /// Number 1.
    BottomLeft,
    /// Number 2.
    BottomRight,
    /// Number 3.
    TopRight,
    /// Number 4.
    TopLeft,
}

impl Corner {
    /// The corners in the order in which they are tried.
    pub const ALL: [Self; 4] = [Self::BottomLeft, Self::BottomRight, Self::TopRight, Self::TopLeft];

    /// 1 to 4, anticlockwise from the bottom left.
    pub const fn number(self) -> u8 {
        self as u8 + 1
    }

    /// Which way the corner lies along the rectangle's own x and y axes.
    pub(crate) const fn signs(self) -> [f32; 2] {
        match self {
            Self::BottomLeft => [-1.0, -1.0],
            Self::BottomRight => [1.0, -1.0],
            Self::TopRight => [1.0, 1.0],
            Self::TopLeft => [-1.0, 1.0],
        }
    }

    pub(crate) const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A set of [`Corner`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Corners(pub(crate) u8);

impl Corners {
    /// Whether the set holds `corner`.
    pub const fn contains(self, corner: Corner) -> bool {
        self.0 & corner.bit() != 0
    }

    /// Whether the set holds no corner.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The corner with the lowest number.
    pub fn first(self) -> Option<Corner> {
        self.iter().next()
    }

    /// The corners, by number.
    pub fn iter(self) -> impl Iterator<Item = Corner> {
        Corner::ALL.into_iter().filter(move |&corner| self.contains(corner))
    }
}

impl FromIterator<Corner> for Corners {
    fn from_iter<I: IntoIterator<Item = Corner>>(corners: I) -> Self {
        Self(corners.into_iter().fold(0, |bits, corner| bits | corner.bit()))
    }
}

impl fmt::Debug for Corners {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
