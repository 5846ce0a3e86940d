//! One stage of a change: casting it, and finding the place that its planes leave.

use alloc::vec::Vec;

use glam::{DAffine2, DVec2};

use super::planes::{Plane, best_effort, largest_fit, nearest_place};
use super::{Plight, SEED, STAGE_LENGTH, Yielding};
use crate::query::Wanted;
use crate::slide::Surface;
use crate::slide::hit::Hit;
use crate::slide::walls::Role;

/// Bounds the time of a stage.
const MOST_PLANES: usize = 24;

/// One that lacks less room than this many times the leeway is only rounded so, and is not crushed.
const ROUNDED: f64 = 6.0;

impl Yielding<'_, '_, '_> {
    /// Goes from one time to another, to the free place that is nearest to the `wanted` one.
    pub(super) fn pass_stage(&mut self, times: [f64; 2], mut wanted: DVec2, floor: Option<Plane>) {
        let (start, scale) = (self.solver.now.offset, self.solver.now.scale);
        // A point meets few walls, and has none between its parts. So that is tried if nothing else fits.
        let grown = (self.plight <= Plight::Squeezed).then_some((scale + STAGE_LENGTH).min(1.0));
        for largest in grown.into_iter().chain([SEED]) {
            let (from, mut planes) =
                (self.pose(times[0], start, scale.min(largest)), Vec::from_iter(floor));
            for _ in 0..MOST_PLANES {
                let Some(fit) = self.fit(&mut planes, &mut wanted, largest) else { break };
                (self.solver.now.offset, self.solver.now.scale) = fit;
                match self.first_plane(times, from, start) {
                    Some(plane) => planes.push(plane),
                    None => return self.end_stage(&planes),
                }
            }
        }
        self.plight = Plight::RunOver;
    }

    fn end_stage(&mut self, planes: &[Plane]) {
        let (offset, scale) = (self.solver.now.offset, self.solver.now.scale);
        let mut is_squeezed = scale < 1.0 - STAGE_LENGTH / 2.0;
        for plane in planes.iter().filter(|it| it.depth(offset, scale) > -2.0 * it.hit.gap) {
            is_squeezed |= plane.depth(offset, 1.0) > ROUNDED * plane.hit.leeway;
            self.solver.note(&plane.hit);
        }
        if self.plight <= Plight::Squeezed {
            self.plight = if is_squeezed { Plight::Squeezed } else { Plight::None };
        }
    }

    /// The place and scale that some planes leave it. It stops giving way to those that leave none.
    fn fit(
        &mut self,
        planes: &mut Vec<Plane>,
        wanted: &mut DVec2,
        largest: f64,
    ) -> Option<(DVec2, f64)> {
        loop {
            if let Some(place) = nearest_place(planes, *wanted, largest) {
                return Some((place, largest));
            }
            let strength =
                |(_, it): &(usize, &Plane)| (!it.is_soft(), it.role, it.firmness.to_bits());
            let (index, &weakest) = planes.iter().enumerate().rev().min_by_key(strength)?;
            let Plane { hit, role, .. } = weakest;
            if weakest.is_soft() {
                *wanted = best_effort(planes, index, *wanted, largest).unwrap_or(*wanted);
            } else if largest > SEED {
                return largest_fit(planes, *wanted, [SEED, largest]);
            } else if role == Role::Wall {
                self.plight = Plight::RunOver;
            }
            // A grid's one-way cells are let through, and its others still hold.
            let is_ledge = hit.impact.is_one_way;
            planes.retain(|it| it.hit.wall != hit.wall || is_ledge && !it.hit.impact.is_one_way);
            if is_ledge { &mut self.passed_ledges } else { &mut self.passed }.push(hit.wall);
            self.overruled.extend((role < Role::Wall && !is_ledge).then_some((hit.wall, role)));
        }
    }

    /// What first blocks its way from one pose to where it is now taken to be.
    fn first_plane(&self, times: [f64; 2], from: DAffine2, start: DVec2) -> Option<Plane> {
        let solver = &*self.solver;
        let (offset, scale) = (solver.now.offset, solver.now.scale);
        let (to, anchor) = (self.pose(times[1], offset, scale), self.anchor_at(times[1]) + offset);
        let mut first = None::<Plane>;
        solver.walls.for_each(self.region(start, offset), |wall| {
            if self.passed.contains(&wall.id) {
                return;
            }
            let course = self.course_of(wall);
            let poses = times.map(|time| course.map_or(DAffine2::IDENTITY, |it| it.at(time)));
            let [before, after] = poses.map(|it| it.inverse());
            let Some(hit) = self.meet(wall, [before * from, after * to], Wanted::Lasting) else {
                return;
            };
            let (normal, length) =
                (after.matrix2.transpose() * hit.impact.normal).normalize_and_length();
            let tip = poses[1].transform_point2(hit.impact.final_tip);
            let travel = tip - poses[0].transform_point2(hit.impact.final_tip);
            let is_heading_there = normal.dot(self.carry) < 0.0 || self.change.course.is_some();
            let rank = |hit: &Hit| (hit.impact.time, (solver.rank)(hit.wall));
            if wall.role == Role::Blocking && normal.dot(travel) > hit.leeway && !is_heading_there
                || first.as_ref().is_some_and(|first| rank(&first.hit) < rank(&hit))
            {
                return;
            }
            let reach = normal.dot(anchor - tip) / scale;
            // What rounding has done is undone, and no more.
            let is_rounded = hit.impact.final_depth < 3.0 * hit.leeway;
            let hit = Hit { gap: if is_rounded { hit.leeway } else { hit.gap }, ..hit };
            let is_floor = solver.surface_facing(normal, 0.0) == Surface::Floor;
            first = Some(Plane {
                normal,
                base: normal.dot(offset) + hit.impact.final_depth / length - reach * scale,
                reach,
                push: solver.mover.up.filter(|_| is_floor).unwrap_or(normal),
                role: wall.role,
                travel: travel.length(),
                firmness: if course.is_some() {
                    wall.placed.obb.quad.extents().max_element()
                } else {
                    f32::INFINITY
                },
                hit,
            });
        });
        first
    }
}
