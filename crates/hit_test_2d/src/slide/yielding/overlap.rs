//! How a mover lies in its walls.

use alloc::vec::Vec;

use glam::{DAffine2, DVec2};

use super::Yielding;
use crate::query::{Body, MoverCast, Wanted};
use crate::slide::casts::LEEWAY;
use crate::slide::course::Course;
use crate::slide::hit::Hit;
use crate::slide::solver::Solver;
use crate::slide::walls::{Obstacle, Role};

/// It gives way from this share of the leeway on, so that no cast of its own move starts too deep.
const STRICTNESS: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Overlap {
    None,
    /// No more than rounding and slow changes make. The next cast still tells the right way out.
    Shallow,
    Deep,
}

impl Solver<'_, '_> {
    /// It may fail to see that it is.
    #[inline]
    pub(super) fn is_plainly_clear_of(&self, wall: &Obstacle) -> bool {
        let (mover, at) = (self.mover, self.now.offset);
        let is_clear = |part: &Body| {
            let depth = STRICTNESS * LEEWAY * f64::from(part.tolerance(&wall.placed));
            part.is_plainly_clear_of(&wall.placed, at, depth)
        };
        wall.one_way.is_some()
            || !mover.may_meet(wall, mover.bounds.moved(at.as_vec2()))
            || mover.parts.iter().all(is_clear)
    }
}

impl Yielding<'_, '_, '_> {
    /// Whether it overlaps no wall where that ends.
    pub fn is_clear(&self) -> bool {
        let region = self.solver.region(self.solver.now.offset, DVec2::ZERO);
        !self.solver.walls.any(region, |wall| self.overlap(wall, None, 1.0) != Overlap::None)
    }

    /// Where that ends.
    pub(super) fn is_deep_in_a_wall(&self) -> bool {
        let region = self.solver.region(self.solver.now.offset, DVec2::ZERO);
        self.solver.walls.any(region, |wall| {
            wall.role == Role::Wall && self.overlap(wall, None, 1.0) == Overlap::Deep
        })
    }

    /// How it overlaps the solid part of a wall at some time, at its full size.
    pub(super) fn overlap(&self, wall: &Obstacle, course: Option<&Course>, time: f64) -> Overlap {
        let (mover, offset) = (self.solver.mover, self.solver.now.offset);
        let is_plain = course.is_none() && self.change.course.is_none();
        if wall.one_way.is_some() || is_plain && self.solver.is_plainly_clear_of(wall) {
            return Overlap::None;
        }
        let back = course.map_or(DAffine2::IDENTITY, |it| it.at(time).inverse());
        let pose = back * self.pose(time, offset, 1.0);
        let meets = |least| self.meet(wall, [pose; 2], Wanted::Overlap(least)).is_some();
        // One may lie wholly within the other, and meet no side.
        let is_within = |part: &Body| match part.is_convex() {
            true => {
                !wall.placed.is_convex() && wall.is_solid_at(pose.transform_point2(part.anchor()))
            }
            false if wall.placed.has_one_way_cells() => {
                wall.is_solid_at(pose.transform_point2(part.anchor()))
            }
            false => part.placed.moved(pose.as_affine2()).overlaps(&wall.placed),
        };
        let touches = meets(0.0);
        if touches && meets(2.0 * mover.gap_from(&wall.placed)) || mover.parts.iter().any(is_within)
        {
            Overlap::Deep
        } else if touches {
            Overlap::Shallow
        } else {
            Overlap::None
        }
    }

    /// Whether its anchor is in a wall where that ends.
    pub fn is_buried(&self) -> bool {
        !self.walls_around(self.solver.mover.anchor + self.solver.now.offset, 1.0).is_empty()
    }

    /// The walls that hold a point at some time, if they do so by more than rounding.
    pub(super) fn walls_around(&self, point: DVec2, time: f64) -> Vec<u32> {
        let (mover, offset) = (self.solver.mover, point - self.anchor_at(time));
        let probes = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let (mut walls, mut are_solid) = (Vec::new(), [false; 5]);
        self.solver.walls.for_each(self.region(offset, offset), |wall| {
            let back = self.course_of(wall).map_or(DAffine2::IDENTITY, |it| it.at(time).inverse());
            let holds = probes.map(|way| {
                let point =
                    back.transform_point2(point + way * 2.0 * mover.tolerance(&wall.placed));
                wall.role == Role::Wall && wall.is_solid_at(point)
            });
            walls.extend(holds.contains(&true).then_some((wall.id, holds.contains(&false))));
            are_solid = core::array::from_fn(|index| are_solid[index] || holds[index]);
        });
        // It may be on a seam between walls, or deep in one and against another.
        let is_on_seam =
            !are_solid.contains(&false) && walls.iter().all(|&(_, is_at_edge)| is_at_edge);
        walls
            .into_iter()
            .filter(|&(_, is_at_edge)| is_on_seam || !is_at_edge)
            .map(|it| it.0)
            .collect()
    }

    /// `warp` is in the wall's present frame, where that is at rest.
    pub(super) fn meet(&self, wall: &Obstacle, warp: [DAffine2; 2], wanted: Wanted) -> Option<Hit> {
        let cast_ray = |from, way, most| Some(wall.placed.cast_ray(from, way, most)?.distance);
        let holds = wanted == Wanted::Lasting && !self.passed_ledges.contains(&wall.id);
        self.solver.meet(wall, |part| {
            let cast = self.solver.cast_for(part, wall, wanted, &cast_ray);
            let depth = STRICTNESS * cast.depth;
            MoverCast { warp: Some(&warp), depth, ledges: cast.ledges.filter(|_| holds), ..cast }
        })
    }
}
