//! What counts as a floor, and finding it.

use alloc::vec::Vec;

use glam::DVec2;

use super::hit::{HOP, Hit};
use super::solver::{REACH, Solver};
use super::walls::Obstacle;
use super::{Surface, Touch};
use crate::order::Rank;
use crate::query::{Impact, MoverCast, Wanted};

/// How many gaps it looks down. What is steep is that far down though it is only a gap away.
const PROBE: f64 = 64.0;

/// The ground under a mover, which steps are measured from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tread {
    point: DVec2,
    normal: DVec2,
}

/// What lies beneath, and how far the mover may drop before that.
pub(super) type Beneath = (Hit, f64);

impl Hit {
    /// How far the mover must rise, if it may drop by a distance. A one-way floor does not stop it from
    /// the side, so it can be a little way into that.
    fn sunk(&self, distance: f64) -> f64 {
        if self.impact.is_one_way && distance < -2.0 * self.gap { -distance } else { 0.0 }
    }
}

impl Solver<'_, '_> {
    /// That of the last step, which has come along with the mover.
    pub fn last_tread(&self) -> Option<Tread> {
        let (mover, floor) = (self.mover, self.mover.step.floor?);
        let shift = mover.past.map_or(DVec2::ZERO, |it| mover.anchor - it.anchor.as_dvec2());
        let (point, normal) =
            (floor.point.as_dvec2() + shift + self.now.offset, floor.normal.as_dvec2());
        (mover.past.is_none_or(|it| !it.is_wedged)
            && mover.up.is_some_and(|up| normal.dot(up) > 0.0))
        .then_some(Tread { point, normal })
    }

    pub fn tread_on(&mut self, floor: &Hit) {
        self.tread = Some(Tread { point: floor.impact.point, normal: floor.normal });
        self.note(floor);
    }

    /// How high a point is as a step: above the ground's line, or else above the mover's foot.
    pub fn height_of(&self, point: DVec2, up: DVec2) -> f64 {
        let Some(Tread { point: ground, normal }) = self.tread else {
            return point.dot(up) - self.foot(up);
        };
        (point - ground).dot(up).min((point - ground).dot(normal) / normal.dot(up))
    }

    pub fn highest_step(&self, hit: &Hit) -> f64 {
        self.mover.step_height.max(self.mover.lip).max(HOP * hit.impact.grain) + REACH * hit.gap
    }

    /// How far the steepest floor rises for each unit across.
    pub fn steepest_gradient(&self) -> f64 {
        let flatness = self.mover.flatness;
        libm::sqrt(1.0 - flatness * flatness) / flatness
    }

    /// A round foot meets the edge of a step steeply, and any foot meets a bevel so. With a floor no more
    /// than a step above, that is a floor all the same: while it goes `forward` into it, and on the edge
    /// of a stair at any time.
    pub fn as_floor(&self, hit: &Hit, up: DVec2, forward: DVec2) -> Option<Hit> {
        if self.surface(hit) == Surface::Floor {
            return Some(*hit);
        }
        let (point, gap, is_edge) = (hit.impact.point, hit.gap, hit.is_at_corner());
        let is_climbing = (is_edge || self.tread.is_some()) && hit.normal.dot(forward) < 0.0;
        if hit.impact.normal.dot(up) < 1e-4 || !(is_edge || is_climbing) {
            return None;
        }
        let room = self.highest_step(hit) - self.height_of(point, up);
        let uphill =
            -hit.normal.reject_from_normalized(up).try_normalize().filter(|_| room >= 0.0)?;
        if !is_climbing && !self.ground_goes_on(hit, up, -uphill) {
            return None;
        }
        let (above, farthest) =
            (room + 4.0 * gap, (room / self.steepest_gradient()).min(self.mover.size));
        // The top of a bevel is higher than where it is met. The ground behind a bare line is not.
        let length = above + if is_edge { 4.0 * gap } else { -2.0 * gap };
        let aheads = [2.0 * gap, 0.5 * farthest, farthest];
        aheads[..if is_climbing { 3 } else { 1 }].iter().find_map(|&ahead| {
            let origin = point + uphill * ahead + up * above;
            let (distance, normal) = self.cast_ray(origin, -up, length)?;
            let is_floor = self.surface_facing(normal, hit.impact.grain) == Surface::Floor;
            (distance > 0.0 && is_floor).then(|| {
                let roughness = (origin.dot(up) - distance - self.foot(up)).max(0.0) + 2.0 * gap;
                Hit { normal, roughness, ..*hit }
            })
        })
    }

    /// Whether there is a floor just beyond an edge, no more than a step down.
    pub fn ground_goes_on(&self, edge: &Hit, up: DVec2, outward: DVec2) -> bool {
        let Impact { point, grain, .. } = edge.impact;
        let ahead = (2.0 * edge.gap).max(0.5 * grain);
        let drop = ahead * self.steepest_gradient() + self.highest_step(edge) + edge.gap;
        let ground = self.cast_ray(point + outward * ahead + up * edge.gap, -up, drop);
        ground.is_some_and(|(_, normal)| self.surface_facing(normal, grain) == Surface::Floor)
    }

    /// The floor that it would come down on within a distance, or else what it would meet instead.
    #[expect(clippy::result_large_err, reason = "both outcomes are common, and as large")]
    pub fn look_down(
        &self,
        up: DVec2,
        distance: f64,
        forward: DVec2,
    ) -> Result<Beneath, Option<Beneath>> {
        let length = distance + PROBE * self.mover.least_gap();
        let hit = self
            .cast(-up * length)
            .filter(|it| self.is_within(it, distance, length, up))
            .ok_or(None)?;
        let free = hit.impact.free * length;
        if let Some(floor) = self.as_floor(&hit, up, forward) {
            return Ok((floor, free));
        }
        // At the foot of a steep slope, that may be met first.
        let length = free.max(0.0) + self.standing_reach(hit.gap);
        let floor =
            self.cast_from(self.now.offset, -up * length, Wanted::Facing(self.mover.flatness));
        let floor = floor.filter(|it| self.surface(it) == Surface::Floor);
        floor.map(|floor| (floor, free)).ok_or(Some((hit, free)))
    }

    pub fn set_down(&mut self, up: DVec2, distance: f64, forward: DVec2) -> Option<Hit> {
        let (floor, distance) = self.look_down(up, distance, forward).ok()?;
        self.come_down(&floor, up, distance);
        Some(floor)
    }

    pub fn come_down(&mut self, floor: &Hit, up: DVec2, distance: f64) {
        if distance > 0.25 * floor.gap {
            self.now.offset -= up * distance;
        } else if floor.sunk(distance) > 0.0 {
            self.advance(up * floor.sunk(distance));
        }
    }

    fn standing_reach(&self, gap: f64) -> f64 {
        REACH * gap / self.mover.flatness
    }

    /// Whether it would be right beside what a cast of some length has met, after dropping by a distance.
    fn is_within(&self, hit: &Hit, distance: f64, length: f64, up: DVec2) -> bool {
        (hit.impact.touch * length - distance) * hit.impact.normal.dot(up)
            <= self.standing_reach(hit.gap)
    }

    /// Lists all floors right beneath it.
    pub fn stand(&mut self, up: DVec2, forward: DVec2) {
        let mut touches = core::mem::take(&mut self.now.slide.touches);
        let (at, earlier) = (self.now.offset, touches.len());
        let (mut main, mut steep, mut sunk) = (None::<Hit>, None, 0.0_f64);
        let depth = (PROBE * self.mover.least_gap()).max(0.05 * self.mover.size);
        self.walls.for_each(self.region(at, -up * depth), |wall| {
            let gap = self.mover.gap_from(&wall.placed);
            let length = (PROBE * gap).max(self.standing_reach(gap));
            let cast = |facing| {
                let hit = self.cast_at(wall, at, -up * length, Wanted::Facing(facing));
                hit.filter(|it| self.is_within(it, 0.0, length, up))
            };
            let mut floor = cast(0.0);
            if let Some(hit) = floor.filter(|it| self.surface(it) != Surface::Floor) {
                self.keep_first(&mut steep, floor);
                let flatter =
                    || cast(self.mover.flatness).filter(|it| self.surface(it) == Surface::Floor);
                floor = self.as_floor(&hit, up, forward).or_else(flatter);
            }
            let Some(floor) = &floor else { return };
            touches.push(self.touch(floor));
            self.add_cells(&mut touches, wall, floor, up, length);
            sunk = sunk.max(floor.sunk(floor.impact.free * length));
            if main.as_ref().is_none_or(|main| self.floor_rank(floor) < self.floor_rank(main)) {
                main = Some(*floor);
            }
        });
        touches[earlier..].sort_by_key(|it| (self.rank)(it.wall));
        // Each takes the place of an earlier touch of the same surface.
        for index in (0..earlier).rev() {
            let (old, new) = (touches[index], &touches[index + 1..]);
            if new.iter().any(|it| it.is_alike(&old)) {
                touches.remove(index);
            }
        }
        self.now.slide.touches = touches;

        if let Some(main) = &main {
            let (along, run) = (at.dot(main.normal.perp()), main.impact.run);
            let run = [along - run[0], run[1] - along].map(|it| it as f32);
            self.now.run = if main.roughness == 0.0 { run } else { [0.0; 2] };
            self.now.slide.floor = Some(self.touch(main));
            if sunk > 0.0 {
                self.advance(up * sunk);
            }
        } else if let Some(steep) = steep.filter(|it| self.is_wedged(it, up)) {
            self.now.slide.floor = Some(self.note(&Hit { normal: up, ..steep }));
            self.now.is_wedged = true;
        }
    }

    /// It stays with the floor that has carried it until it rolls off that, and else takes the nearest.
    fn floor_rank(&self, floor: &Hit) -> (bool, f64, Rank) {
        let is_known = self.mover.step.floor.is_some_and(|it| it.wall == floor.wall);
        let rolls = floor.is_at_corner() && floor.impact.radius > 0.0;
        (!is_known || rolls, floor.impact.time, (self.rank)(floor.wall))
    }

    /// Each cell of a grid that it stands on.
    fn add_cells(
        &self,
        touches: &mut Vec<Touch>,
        wall: &Obstacle,
        floor: &Hit,
        up: DVec2,
        length: f64,
    ) {
        if floor.part.cell().is_none()
            || matches!(self.mover.parts, [part] if part.has_round_foot(up))
        {
            return;
        }
        let first = touches.len() - 1;
        let (warp, cast_ray) =
            (self.shrinking(), |from, way, most| self.ray_length(from, way, most));
        for body in self.mover.parts {
            let cast = MoverCast {
                warp: warp.as_ref(),
                start: self.now.offset,
                motion: -up * length,
                ..self.cast_for(body, wall, Wanted::Facing(self.mover.flatness), &cast_ray)
            };
            body.for_each_blocking_cell(&wall.placed, &cast, |impact, part| {
                let hit = Hit::new(wall, part, impact, &cast);
                if self.is_within(&hit, 0.0, length, up)
                    && touches[first..].iter().all(|it| it.part != part)
                {
                    touches.push(self.touch(&hit));
                }
            });
        }
    }

    /// Whether it cannot slide down what is beneath it, though that is too steep to stand on.
    fn is_wedged(&mut self, steep: &Hit, up: DVec2) -> bool {
        let least = (2.0 * REACH * steep.gap / steep.impact.normal.dot(up).max(0.1))
            .max(steep.impact.grain);
        let slope = steep.normal.perp_dot(up).abs().max(0.01);
        -self.try_glide(-up * 4.0 * least / (slope * slope)).dot(up) < least
    }
}
