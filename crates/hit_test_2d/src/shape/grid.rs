use core::fmt;
use glam::{UVec2, Vec2};

use super::lattice::{Cells, Lattice};
use super::{Cell, Geometry};
use crate::Invalid;

/// A tile map: cells that are empty, solid or a polygon, with no seams between them.
///
/// It is centred on its origin, with cell (0, 0) at the bottom left. Clones share all that neither
/// has changed, so cloning, editing and making a [`Geometry`] take constant time.
///
/// ```
/// use hit_test_2d::{Geometry, Grid, Quad, Shape, contact, glam::{Vec2, uvec2, vec2}};
///
/// let floor = Grid::from_fn(uvec2(10, 4), Vec2::splat(16.0), |cell| cell.y < 2)?;
/// let feet = Quad::new(Vec2::splat(12.0)).moved(vec2(8.0, 5.5));
///
/// let hit = contact(&Shape::from(&Geometry::from(&floor)), &feet.into()).unwrap();
/// assert_eq!((hit.normal, hit.depth, hit.part.cell()), (Vec2::Y, 0.5, Some(uvec2(5, 1))));
/// # Ok::<(), hit_test_2d::Invalid>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Grid(pub(crate) Lattice);

impl Grid {
    /// A grid of no cells.
    pub const EMPTY: Self =
        Self(Lattice { cells: Cells::NONE, center: Vec2::ZERO, step: Vec2::ONE, is_mask: false });

    /// With every cell empty.
    ///
    /// # Errors
    ///
    /// As for [`from_fn`](Self::from_fn).
    pub fn new(size: UVec2, cell_size: Vec2) -> Result<Self, Invalid> {
        Lattice::new(Cells::from_words(size, |_| 0)?, Vec2::ZERO, cell_size.abs(), false).map(Self)
    }

    /// Asks for each cell, row by row from the bottom. The answer is a [`Cell`] or a `bool`.
    ///
    /// A negative `cell_size` counts as its magnitude, and cells with no area hit nothing.
    ///
    /// # Errors
    ///
    /// If a side is over [`MAX_CELLS_A_SIDE`](crate::MAX_CELLS_A_SIDE), which is refused before any
    /// cell is asked for, or `cell_size` is not finite or out of range.
    pub fn from_fn<C: Into<Cell>>(
        size: UVec2,
        cell_size: Vec2,
        mut cell: impl FnMut(UVec2) -> C,
    ) -> Result<Self, Invalid> {
        let cells = Cells::from_fn(size, |at| cell(at).into())?;
        Lattice::new(cells, Vec2::ZERO, cell_size.abs(), false).map(Self)
    }

    /// As geometry with its centre elsewhere, and scaled. A negative scale flips it.
    ///
    /// # Errors
    ///
    /// If a number is not finite or out of range.
    pub fn placed(&self, center: Vec2, scale: Vec2) -> Result<Geometry, Invalid> {
        Lattice::new(self.0.cells.clone(), center, self.0.step * scale, false).map(Geometry::from)
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.0.cells.area().size().as_uvec2()
    }

    /// The width and height of one cell.
    pub fn cell_size(&self) -> Vec2 {
        self.0.step
    }

    /// What a cell holds. Beyond the grid, that is nothing.
    #[inline]
    pub fn get(&self, cell: UVec2) -> &Cell {
        self.0.cells.cell(cell.as_ivec2())
    }

    /// Returns whether that is a change. Beyond the grid, it does nothing.
    pub fn set(&mut self, cell: UVec2, contents: impl Into<Cell>) -> bool {
        self.0.cells.set(cell.as_ivec2(), contents.into())
    }

    /// The cell, empty or not, that a point of the grid's own space is in.
    pub fn cell_at(&self, point: Vec2) -> Option<UVec2> {
        self.0.cell_at(point).map(|cell| cell.as_uvec2())
    }

    /// The middle of a cell, in the grid's own space.
    pub fn cell_center(&self, cell: UVec2) -> Vec2 {
        self.0.placement().transform_point2(cell.as_dvec2() + 0.5).as_vec2()
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl From<&Grid> for Geometry {
    fn from(grid: &Grid) -> Self {
        grid.0.clone().into()
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Grid")
            .field("size", &self.size())
            .field("cell_size", &self.cell_size())
            .finish_non_exhaustive()
    }
}
