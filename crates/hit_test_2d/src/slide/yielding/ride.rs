//! What a mover's floor does for it while things change.

use glam::{DVec2, Vec2};

use super::Yielding;
use super::planes::Plane;
use crate::Part;
use crate::query::Impact;
use crate::slide::course::Course;
use crate::slide::hit::Hit;
use crate::slide::outcome::Met;
use crate::slide::walls::Role;

/// How the mover's floor takes it along.
pub(super) struct Ride {
    pub course: Course,
    /// Where its foot starts and ends.
    foot: [DVec2; 2],
}

impl Ride {
    pub fn shift_by(&self, time: f64) -> DVec2 {
        let [start, end] = self.foot;
        let on_floor = |time| self.course.at(time).transform_point2(end);
        on_floor(time) - start + (start - on_floor(0.0)) * (1.0 - time)
    }
}

impl Yielding<'_, '_, '_> {
    pub(super) fn ride(&self) -> Option<Ride> {
        let (mover, at) = (self.solver.mover, self.solver.now.offset);
        let (floor, up) = mover.step.floor.zip(mover.up)?;
        let mut found = None;
        self.solver.walls.for_each(self.region(at, at), |wall| {
            if let Some(past) =
                wall.past.as_ref().filter(|it| wall.id == floor.wall && !it.has_jumped)
            {
                found = self.course_of(wall).map(|course| (course, past.rigidly_back));
            }
        });
        let (course, back) = found?;
        let carry = self.change.carried.unwrap_or_default();
        // The floor's point beneath its anchor.
        let (anchor, normal) = (self.anchor_at(0.0) + at, self.floor_normal(floor.normal));
        let height =
            (anchor - at - carry.transform_point2(floor.point.into())).dot(normal) / normal.dot(up);
        let foot = anchor - up * if height.abs() < 2.0 * mover.size { height } else { 0.0 };
        // What a parent mirrors stays where the parent puts it.
        let back = Some(carry * back)
            .filter(|it| it.matrix2.determinant() > 0.0)
            .unwrap_or(course.at(0.0));
        Some(Ride { course, foot: [foot, back.inverse().transform_point2(foot)] })
    }

    pub(super) fn floor_plane(&self, wall: u32, point: DVec2, normal: DVec2) -> Plane {
        let (mover, own) = (self.solver.mover, self.own_pose(0.0));
        let (way, length) = (own.matrix2.transpose() * normal).normalize_and_length();
        let lowest = mover.parts.iter().map(|it| it.lowest(way)).fold(f64::INFINITY, f64::min);
        let (gap, impact) =
            (mover.least_gap(), Impact { point, is_one_way: true, ..Impact::default() });
        Plane {
            normal,
            base: normal.dot(point - self.anchor_at(0.0)),
            reach: (mover.anchor.dot(way) - lowest) * length,
            push: mover.up.filter(|up| up.dot(normal) > 0.0).unwrap_or(normal),
            role: Role::Wall,
            travel: 0.0,
            firmness: 0.0,
            hit: Hit {
                wall,
                part: Part::CAPSULE,
                impact,
                normal,
                roughness: 0.0,
                gap,
                leeway: 0.25 * gap,
                pace: Vec2::ZERO,
                met: Met::Wall,
            },
        }
    }

    /// Takes that of the last step along with its parent.
    pub(super) fn floor_normal(&self, normal: Vec2) -> DVec2 {
        let axes = self.change.carried.unwrap_or_default().matrix2;
        (axes.inverse().transpose() * normal.as_dvec2()).normalize()
    }
}
