//! What is at a point. The outline of a lone shape is not inside it, but a seam is inside the whole.

use alloc::vec::Vec;

use glam::{DVec2, Vec2};

use super::query::{Filter, Space};
use crate::bvh::Area;
use crate::{Bounds, Part, ROUNDING};

/// A point is on a seam if the places around it are all covered. They are this many tolerances away,
/// and off the rows, columns and diagonals that seams mostly follow.
const AROUND: [[f64; 2]; 8] = [
    [8.0, 3.0],
    [3.0, 8.0],
    [-3.0, 8.0],
    [-8.0, 3.0],
    [-8.0, -3.0],
    [-3.0, -8.0],
    [3.0, -8.0],
    [8.0, -3.0],
];

impl Space<'_> {
    /// Visits the shapes that `point` is strictly inside of, with the part that it is deepest in. On a
    /// seam between flush shapes or parts, it counts as being in one of them.
    pub fn at_point(
        &self,
        point: Vec2,
        filter: Filter<impl Fn(u32) -> bool>,
        mut visit: impl FnMut(u32, Part),
    ) {
        let (exact, mut on_outline) = (point.as_dvec2(), None::<f32>);
        let crack = Vec2::splat(2.0 * ROUNDING * point.abs().max_element());
        self.search(&Area(Bounds::around(point, crack)), &filter, 0.0, |id, placed, _| {
            if let Some(part) = placed.part_at(exact) {
                visit(id, part);
            } else if placed.reaches(exact) {
                on_outline = Some(placed.obb.tolerance.max(on_outline.unwrap_or(0.0)));
            }
        });
        if let Some(tolerance) = on_outline {
            self.on_seam(point, tolerance, &filter)
                .into_iter()
                .for_each(|(id, part)| visit(id, part));
        }
    }

    /// The shapes on one side of the seam that a point is on, if it is on any.
    #[cold]
    fn on_seam(
        &self,
        point: Vec2,
        tolerance: f32,
        filter: &Filter<impl Fn(u32) -> bool>,
    ) -> Vec<(u32, Part)> {
        let places = AROUND.map(|way| point.as_dvec2() + DVec2::from(way) * f64::from(tolerance));
        let (mut are_covered, mut holders) = ([false; AROUND.len()], AROUND.map(|_| Vec::new()));
        let area = Area(Bounds::around(point, Vec2::splat(10.0 * tolerance)));
        self.search(&area, filter, 0.0, |id, placed, _| {
            if placed.part_at(point.as_dvec2()).is_none() {
                for (index, place) in places.into_iter().enumerate() {
                    are_covered[index] |= placed.reaches(place);
                    holders[index].extend(placed.part_at(place).map(|part| (id, part)));
                }
            }
        });
        let side = holders.into_iter().find(|it| !it.is_empty());
        side.filter(|_| !are_covered.contains(&false)).unwrap_or_default()
    }
}
