//! The smooth surface that a mask's pixels stand for.

use glam::{DVec2, IVec2};

use super::PlacedCells;
use crate::shape::lattice::{PixelSide, WAYS};

impl PlacedCells<'_> {
    /// The surface's unit normal at an edge pixel. `None` where the `guess` is as good.
    pub(super) fn smooth_normal(&self, pixel: IVec2, guess: DVec2) -> Option<DVec2> {
        let guess = self.to_world.matrix2.transpose() * guess;
        let facing = |side: &PixelSide| guess.dot(-side.way.perp().as_dvec2());
        let side = self.exposed_sides(pixel).max_by(|a, b| facing(a).total_cmp(&facing(b)))?;
        let normal = side.smooth_normal(guess, |pixel| self.lattice.cells.is_solid(pixel))?;
        self.normal_in_world(normal).try_normalize()
    }

    #[inline]
    pub(super) fn normal_in_world(&self, normal: DVec2) -> DVec2 {
        self.to_cells.matrix2.transpose() * normal
    }

    #[inline]
    fn exposed_sides(&self, pixel: IVec2) -> impl Iterator<Item = PixelSide> {
        let sides = WAYS.into_iter().map(move |way| PixelSide { pixel, way });
        sides.filter(|side| !self.lattice.cells.is_solid(side.pixel - side.way.perp()))
    }
}
