//! Kernels that work straight on the bits of a grid or a mask. What they leave unclear is tested as
//! an [outline](super::outline).

mod aligned;
mod blocks;
mod masks;
mod raster;
mod ray;
mod surface;
#[cfg(test)]
mod tests;
mod under;
mod view;
mod walls;

use fearless_simd::Level;
use glam::{DAffine2, DVec2, IVec2};

use super::convex::Convex;
use super::convex::piece::Verdict;
use crate::Part;
use crate::shape::lattice::{Area, WINDOW};
use crate::shape::{Lattice, NodeId};
pub(crate) use raster::cells_under;

/// The kernels need the tolerance to be less than this share of a cell.
const MOST_MARGIN: f64 = 0.2;

/// A lattice in the world, for one test.
#[derive(Clone, Copy)]
pub(crate) struct PlacedCells<'a> {
    lattice: &'a Lattice,
    to_world: DAffine2,
    to_cells: DAffine2,
    tolerance: f64,
    /// The tolerance in cells, across the columns and the rows.
    margin: DVec2,
}

impl<'a> PlacedCells<'a> {
    /// `to_world` is from its cells. `None` unless they are far larger than the tolerance.
    #[inline(always)]
    pub fn new(lattice: &'a Lattice, to_world: DAffine2, tolerance: f64) -> Option<Self> {
        Self::however_small(lattice, to_world, tolerance)
            .filter(|it| it.margin.max_element() < MOST_MARGIN)
    }

    /// `None` if the cells have no area.
    #[inline(always)]
    fn however_small(lattice: &'a Lattice, to_world: DAffine2, tolerance: f64) -> Option<Self> {
        let to_cells = to_world.matrix2.determinant().is_normal().then(|| to_world.inverse())?;
        let rows = to_cells.matrix2.transpose();
        let margin = DVec2::new(rows.x_axis.length(), rows.y_axis.length()) * tolerance;
        Some(Self { lattice, to_world, to_cells, tolerance, margin })
    }

    /// Whether all cells near something are empty.
    #[inline]
    pub fn is_clear_of(&self, convex: &Convex) -> bool {
        self.is_blank(self.area_under(convex))
    }

    /// The node for all sides that something may come within `margin` of as it goes straight
    /// between two places, if there are any.
    #[inline]
    pub fn node_along(&self, ends: [Convex; 2], margin: f64) -> Option<NodeId> {
        let [[low, high], [other_low, other_high]] = ends.map(|it| it.bounds_in(&self.to_cells));
        let margin = self.margin * (margin / self.tolerance);
        self.lattice
            .node_of(Area::under(low.min(other_low) - margin, high.max(other_high) + margin))
    }

    /// The part that a point is deeper inside of than the tolerance, if any. The outer `None` is
    /// for a point that is near the border of a solid cell, or in a polygon's cell.
    #[inline]
    pub fn plain_part_at(&self, point: DVec2) -> Option<Option<Part>> {
        let point = self.to_cells.transform_point2(point);
        let at = Area::cell_at(point);
        let cell = self.lattice.cells.cell(at);
        if cell.is_empty() {
            return Some(None);
        }
        let is_clear = (point - at.as_dvec2() - 0.5).abs().cmplt(0.5 - self.margin).all();
        (is_clear && cell.is_solid()).then(|| Some(self.lattice.part(at)))
    }

    /// Whether all cells within the tolerance of a point are empty.
    #[inline]
    pub fn is_blank_around(&self, point: DVec2) -> bool {
        let point = self.to_cells.transform_point2(point);
        self.is_blank(Area::under(point - self.margin, point + self.margin))
    }

    #[inline]
    fn is_blank(&self, area: Area) -> bool {
        let cells = &self.lattice.cells;
        match area.size().max_element() {
            ..=WINDOW => cells.window(area) == Some(0),
            _ => cells.is_clear(area.within(cells.bounds())),
        }
    }

    #[inline]
    pub fn test_cells(&self, other: &Self, level: Level) -> Verdict {
        if self.lattice.is_mask && other.lattice.is_mask {
            return masks::test(self, other, level);
        }
        let misses = |a: &Self, b: &Self| a.is_clear_of(&b.convex(b.lattice.cells.bounds()));
        if misses(self, other) || misses(other, self) {
            return Verdict::Miss;
        }
        aligned::test(self, other).unwrap_or(Verdict::Unclear)
    }

    #[inline(always)]
    fn area_under(&self, convex: &Convex) -> Area {
        let [min, max] = convex.bounds_in(&self.to_cells);
        Area::under(min, max)
    }

    #[inline(always)]
    fn convex(&self, area: Area) -> Convex<'static> {
        let (axes, half) = (self.to_world.matrix2, area.size().as_dvec2() * 0.5);
        let center = self.to_world.transform_point2(area.center());
        Convex::parallelogram(center, axes.x_axis * half.x, axes.y_axis * half.y)
    }

    #[inline(always)]
    fn cell_at(&self, point: DVec2) -> IVec2 {
        Area::cell_at(self.to_cells.transform_point2(point))
    }

    #[inline(always)]
    fn pixel_area(&self) -> f64 {
        self.to_world.matrix2.determinant().abs()
    }
}
