//! Which cells of a lattice a shape overlaps.
//!
//! An area is halved only where the shape's outline runs through it, so the work follows that.

use alloc::vec::Vec;

use glam::{Affine2, DVec2, UVec2, Vec2};

use super::PlacedCells;
use crate::query::convex::Convex;
use crate::query::outline::Outline;
use crate::query::placed::Placed;
use crate::query::tree::Tree;
use crate::shape::Lattice;
use crate::shape::lattice::{Area, CHUNK, Rows};
use crate::{Geometry, ROUNDING, Shape, overlaps};

pub(crate) struct Raster<'a> {
    shape: Placed<'a>,
    cells: PlacedCells<'a>,
}

impl<'a> Raster<'a> {
    /// `None` if the shape hits nothing, or the cells have no area.
    pub fn new(lattice: &'a Lattice, transform: Affine2, shape: &Shape<'a>) -> Option<Self> {
        let hits = || overlaps(&Shape::from(&Geometry::from(lattice.clone())).at(transform), shape);
        let shape = Placed::of(shape).filter(|_| transform.is_finite())?;
        // No more than that of any later test of the two, so what is carved is no longer hit.
        let tolerance = shape.obb.tolerance + ROUNDING * transform.translation.abs().max_element();
        // A point or a line can hit right on a seam. Then it takes the cells on both sides.
        let is_thin =
            shape.lone_piece().is_some_and(|it| it.convex.spine(tolerance.into()).is_some());
        let tolerance = if is_thin && hits() { -tolerance } else { tolerance };
        Some(Self {
            shape,
            cells: PlacedCells::however_small(
                lattice,
                transform.as_daffine2() * lattice.placement(),
                tolerance.into(),
            )?,
        })
    }

    /// Around all cells that the shape may overlap.
    pub fn area(&self) -> Area {
        self.cells
            .area_under(&Convex::quad(&self.shape.obb.quad))
            .grown(1)
            .within(self.cells.lattice.cells.area())
    }

    /// Marks the cells that the shape overlaps, in a part of one chunk.
    pub fn rows(&self, area: Area) -> Rows {
        let mut rows = [0; _];
        self.for_each_area(area, &|_| true, &mut |found| {
            let own = found.moved(-(area.min & -CHUNK));
            rows[own.rows()].iter_mut().for_each(|row| *row |= own.columns());
        });
        rows
    }

    /// Visits areas whose every square the shape overlaps. They may overlap each other.
    fn for_each_area(
        &self,
        area: Area,
        matters: &impl Fn(Area) -> bool,
        visit: &mut impl FnMut(Area),
    ) {
        self.shape.for_each_tree(|tree| self.descend(tree, area, matters, visit));
    }

    fn descend(
        &self,
        tree: &Tree,
        area: Area,
        matters: &impl Fn(Area) -> bool,
        visit: &mut impl FnMut(Area),
    ) {
        if area.is_empty() || !matters(area) {
            return;
        }
        let square = self.cells.convex(area);
        let center = Convex::point(square.center);
        if !tree.comes_within(&Tree::probe(square), -self.cells.tolerance) {
            if Outline::of(tree).is_some_and(|outline| outline.encloses(square.center)) {
                visit(area);
            }
            return;
        }
        let is_within_a_piece =
            || tree.comes_within(&Tree::probe(center), -square.lever(square.center));
        match area.halves().filter(|_| !is_within_a_piece()) {
            Some(halves) => {
                halves.into_iter().for_each(|half| self.descend(tree, half, matters, visit))
            }
            None => visit(area),
        }
    }
}

/// The cells whose contents a shape overlaps, row by row.
pub(crate) fn cells_under(lattice: &Lattice, transform: Affine2, shape: &Shape) -> Vec<UVec2> {
    let Some(raster) = Raster::new(lattice, transform, shape) else { return Vec::new() };
    let (cells, mut found) = (&lattice.cells, Vec::new());
    let mut areas = Vec::new();
    raster
        .for_each_area(raster.area(), &|area| !cells.is_clear(area), &mut |area| areas.push(area));
    while let Some(area) = areas.pop() {
        match area.halves().filter(|_| area.size().max_element() > CHUNK) {
            _ if cells.is_clear(area) => {}
            Some(halves) => areas.extend(halves),
            None => found.extend(area.cells().filter(|&cell| !cells.cell(cell).is_empty())),
        }
    }
    found.sort_unstable_by_key(|cell| (cell.y, cell.x));
    found.dedup();
    found.retain(|&cell| {
        cells.cell(cell).vertices().is_none_or(|vertices| {
            let place = |vertex: &Vec2| {
                lattice
                    .placement()
                    .transform_point2(cell.as_dvec2() + DVec2::from(*vertex))
                    .as_vec2()
            };
            let polygon = Geometry::polygon([vertices.iter().map(place).collect::<Vec<_>>()]);
            polygon.is_ok_and(|polygon| overlaps(&Shape::from(&polygon).at(transform), shape))
        })
    });
    found.into_iter().map(|cell| cell.as_uvec2()).collect()
}
