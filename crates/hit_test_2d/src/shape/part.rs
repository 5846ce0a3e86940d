use core::fmt;

use glam::UVec2;

use crate::{Corners, MAX_CELLS_A_SIDE};

/// The part of a shape that was hit: its rectangle, its capsule, or a point, side, segment, cell
/// or pixel.
// Packed into 32 bits, since every overlapping pair carries two: a tag above an index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part(u32);

impl Part {
    const INDEX: u32 = (1 << 28) - 1;
    const POINT: u32 = 0;
    const SIDE: u32 = 1 << 28;
    const SEGMENT: u32 = 2 << 28;
    const CELL: u32 = 4 << 28;
    const PIXEL: u32 = 5 << 28;
    const RECT: u32 = 8 << 28;
    pub(crate) const CAPSULE: Self = Self(3 << 28);

    #[inline]
    pub(crate) const fn rect(inside: Corners) -> Self {
        Self(Self::RECT | inside.0 as u32)
    }

    pub(crate) const fn of_point(index: u32) -> Self {
        Self(Self::POINT | index)
    }

    pub(crate) const fn of_side(index: u32) -> Self {
        Self(Self::SIDE | index)
    }

    pub(crate) const fn of_segment(index: u32) -> Self {
        Self(Self::SEGMENT | index)
    }

    pub(crate) const fn of_cell(cell: UVec2) -> Self {
        Self(Self::CELL | (cell.y * MAX_CELLS_A_SIDE + cell.x))
    }

    pub(crate) const fn of_pixel(pixel: UVec2) -> Self {
        Self(Self::PIXEL | (pixel.y * MAX_CELLS_A_SIDE + pixel.x))
    }

    /// Whether this is the shape's rectangle.
    pub const fn is_rect(self) -> bool {
        self.index(Self::RECT).is_some()
    }

    /// Whether this is the shape's capsule.
    pub const fn is_capsule(self) -> bool {
        self.0 == Self::CAPSULE.0
    }

    /// The rectangle's corners that are inside the other shape.
    ///
    /// There may be none, as when two bars cross. Other parts have none.
    pub const fn corners(self) -> Corners {
        Corners(if self.is_rect() { self.0 as u8 } else { 0 })
    }

    /// The index of the point, counted from 0, if this is one of a set of points.
    pub const fn point(self) -> Option<usize> {
        self.index(Self::POINT)
    }

    /// If this is a polygon's side, the index of the vertex that it begins at. The vertices of
    /// holes are counted on from those before them.
    pub const fn side(self) -> Option<usize> {
        self.index(Self::SIDE)
    }

    /// If this is a polyline's segment, the index of the vertex that it begins at.
    pub const fn segment(self) -> Option<usize> {
        self.index(Self::SEGMENT)
    }

    /// If this is a grid's cell, its column and row from the bottom left.
    pub const fn cell(self) -> Option<UVec2> {
        self.place(Self::CELL)
    }

    /// If this is a mask's pixel, its column and row from the top left.
    pub const fn pixel(self) -> Option<UVec2> {
        self.place(Self::PIXEL)
    }

    const fn place(self, tag: u32) -> Option<UVec2> {
        let Some(index) = self.index(tag) else { return None };
        Some(UVec2::new(index as u32 % MAX_CELLS_A_SIDE, index as u32 / MAX_CELLS_A_SIDE))
    }

    const fn index(self, tag: u32) -> Option<usize> {
        if self.0 & !Self::INDEX == tag { Some((self.0 & Self::INDEX) as usize) } else { None }
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let index = self.0 & Self::INDEX;
        let (x, y) = (index % MAX_CELLS_A_SIDE, index / MAX_CELLS_A_SIDE);
        match self.0 & !Self::INDEX {
            Self::CELL => write!(f, "Cell({x}, {y})"),
            Self::PIXEL => write!(f, "Pixel({x}, {y})"),
            Self::POINT => write!(f, "Point({index})"),
            Self::SIDE => write!(f, "Side({index})"),
            Self::SEGMENT => write!(f, "Segment({index})"),
            Self::RECT => write!(f, "Rect({:?})", self.corners()),
            _ => f.write_str("Capsule"),
        }
    }
}
