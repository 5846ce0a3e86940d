//! A ray through a grid, from cell to cell.

use glam::{DVec2, IVec2};

use super::PlacedCells;
use crate::query::ray::{CLEARANCE, Ray, RayHit};
use crate::shape::lattice::Area;

/// Beyond this many, the tree is quicker.
const MOST_CELLS: usize = 128;

impl PlacedCells<'_> {
    /// The outer `None` is for a mask, and for a ray that starts near a border, passes near a corner,
    /// comes to a polygon or goes far.
    pub fn cast_ray(&self, ray: &Ray, limit: f64) -> Option<Option<RayHit>> {
        let (start, way) =
            (self.to_cells.transform_point2(ray.origin), self.to_cells.matrix2 * ray.direction);
        let (mut at, margin) = (Area::cell_at(start), CLEARANCE * self.margin);
        let is_clear = |point: DVec2, at: IVec2, axis: usize| {
            (point[axis] - f64::from(at[axis]) - 0.5).abs() < 0.5 - margin[axis]
        };
        if self.lattice.is_mask || !(is_clear(start, at, 0) && is_clear(start, at, 1)) {
            return None;
        }
        let step = IVec2::select(way.cmplt(DVec2::ZERO), IVec2::NEG_ONE, IVec2::ONE);
        let (per_cell, mut distance, mut entered) = (way.abs().recip(), 0.0, None);
        for _ in 0..MOST_CELLS {
            if distance >= limit {
                return Some(None);
            }
            let cell = self.lattice.cells.cell(at);
            if cell.tile().is_some() {
                return None;
            } else if cell.is_solid() {
                let face = |axis: usize| DVec2::AXES[axis] * f64::from(-step[axis]);
                let normal = entered
                    .map_or(-ray.direction, |axis| self.normal_in_world(face(axis)).normalize());
                return Some(Some(RayHit {
                    part: self.lattice.part(at),
                    distance,
                    normal,
                    seam: None,
                }));
            }
            let exits = ((at + step.max(IVec2::ZERO)).as_dvec2() - start).abs() * per_cell;
            let axis = usize::from(exits.y < exits.x);
            (distance, entered) = (exits[axis], Some(axis));
            if !is_clear(start + way * distance, at, 1 - axis) {
                return None;
            }
            at[axis] += step[axis];
        }
        None
    }
}
