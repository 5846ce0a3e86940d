//! What a grid or a mask does with the cells under a shape.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Affine2, UVec2};

use super::raster::{Raster, cells_under};
use crate::{Grid, Mask, Shape};

impl Grid {
    /// The cells whose contents `shape` overlaps when the grid is placed by `transform`, row by row.
    pub fn overlapping_cells(&self, transform: Affine2, shape: &Shape) -> Vec<UVec2> {
        cells_under(&self.0, transform, shape)
    }
}

impl Mask {
    /// Clears every pixel that `shape` overlaps when the mask is placed by `transform`. Returns the
    /// columns and rows around those that changed, if any did.
    pub fn carve(&mut self, transform: Affine2, shape: &Shape) -> Option<Range<UVec2>> {
        self.paint(transform, shape, false)
    }

    /// Like [`carve`](Self::carve), but makes them solid. The mask does not grow.
    pub fn fill(&mut self, transform: Affine2, shape: &Shape) -> Option<Range<UVec2>> {
        self.paint(transform, shape, true)
    }

    fn paint(&mut self, transform: Affine2, shape: &Shape, solid: bool) -> Option<Range<UVec2>> {
        // The raster reads a clone, which shares the pixels.
        let before = self.0.clone();
        let raster = Raster::new(&before, transform, shape)?;
        let changed = self.0.cells.paint(raster.area(), solid, |area| raster.rows(area));
        (!changed.is_empty()).then(|| changed.min.as_uvec2()..changed.max.as_uvec2())
    }
}
