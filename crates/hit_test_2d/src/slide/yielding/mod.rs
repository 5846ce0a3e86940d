//! Giving way while the world changes from how it was to how it is.
//!
//! Walls and the mover's own shape go through their changes in small stages. Each stage is cast, each
//! meeting adds a plane, and the mover takes the nearest place that the planes leave it. Where they
//! leave none, it is taken to shrink about its anchor, and so stays between them. A mover that starts in
//! a wall or has a new shape grows from its anchor in the same way.

mod escape;
mod overlap;
mod planes;
mod ride;
mod stage;

use alloc::vec::Vec;

use glam::{DAffine2, DVec2};

use super::casts::scaling;
use super::course::{Course, corners, pose_of};
use super::mover::Change;
use super::solver::Solver;
use super::walls::{Obstacle, Role};
use crate::{Bounds, Quad};
use escape::Heeded;
use overlap::Overlap;
use planes::Plane;
use ride::Ride;

/// At this scale it is as good as a point.
const SEED: f64 = 1e-9;

/// In one stage nothing closes in by more than this share of the mover's size, or turns by more than
/// this angle. A plane has no end, so it stands for its wall only nearby.
const STAGE_LENGTH: f64 = 0.25;
const STAGE_ANGLE: f64 = 0.1;

/// These bound the time. Longer stages are less exact, but let nothing through.
const MOST_STAGES: f64 = 32.0;
const MOST_GROWTHS: usize = 8;
const LEAST_GROWTH: f64 = 1e-3;

/// One pass through a change.
pub(super) struct Yielding<'y, 's, 'a> {
    solver: &'y mut Solver<'s, 'a>,
    change: &'y Change,
    /// The walls that it has stopped giving way to, and those of which that is so for one-way parts.
    passed: Vec<u32>,
    passed_ledges: Vec<u32>,
    /// The movers among the first, which must give way themselves.
    overruled: Vec<(u32, Role)>,
    plight: Plight,
    /// The share of its floor's move that is in this stage.
    carry: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Plight {
    None,
    /// It lacked room in the last stage.
    Squeezed,
    /// It began with its anchor in a wall.
    Buried,
    /// Walls have closed right over its anchor.
    RunOver,
}

impl Solver<'_, '_> {
    /// Returns the movers that it could not give way to.
    pub fn give_way(&mut self, change: &Change) -> Vec<(u32, Role)> {
        if self.mover.parts.is_empty() || self.is_calm(change) {
            return Vec::new();
        }
        let start = self.now.offset;
        let mut yielding = Yielding::new(self, change);
        let carried = yielding.go_through_change();
        let overruled = yielding.overruled;
        self.mount_ledge();
        self.now.pushed += self.now.offset - start - carried;
        overruled
    }

    /// A quick test for the commonest case: nothing near it has changed, and it overlaps nothing.
    #[inline]
    fn is_calm(&self, change: &Change) -> bool {
        let Change { is_fresh: false, carried: None, course: None, former_anchor: None } = change
        else {
            return false;
        };
        let (mover, at) = (self.mover, self.now.offset);
        let bounds = mover.bounds.moved(at.as_vec2());
        let disturbs = |wall: &Obstacle| wall.past.is_some() || !self.is_plainly_clear_of(wall);
        self.now.scale == 1.0 && !self.walls.any(bounds.grown(mover.nearness()), disturbs)
    }
}

impl<'y, 's, 'a> Yielding<'y, 's, 'a> {
    pub fn new(solver: &'y mut Solver<'s, 'a>, change: &'y Change) -> Self {
        let (passed, passed_ledges, overruled) = Default::default();
        Self {
            solver,
            change,
            passed,
            passed_ledges,
            overruled,
            plight: Plight::None,
            carry: DVec2::ZERO,
        }
    }

    /// Returns how far its floor has carried it.
    fn go_through_change(&mut self) -> DVec2 {
        let (mover, home) = (self.solver.mover, self.solver.now.offset);
        let (mut overlap, mut any_moves, mut any_near) = (Overlap::None, false, false);
        self.solver.walls.for_each(self.region(home, home), |wall| {
            let course = self.course_of(wall);
            (any_near, any_moves) = (true, any_moves || course.is_some());
            if wall.role == Role::Wall && overlap < Overlap::Deep {
                overlap = overlap.max(self.overlap(wall, course.as_ref(), 0.0));
            }
        });
        let changes = self.change.course.is_some() || self.change.former_anchor.is_some();
        let is_shrunk = self.solver.now.scale < 1.0;
        if !(any_moves || overlap != Overlap::None || any_near && changes || is_shrunk) {
            return DVec2::ZERO;
        }
        self.solver.now.is_disturbed = true;

        if overlap == Overlap::Deep || self.change.former_anchor.is_some() {
            self.grow_anew(home);
        }
        let ride = self.ride();
        let stages = self.stages(ride.as_ref());
        let shift_by = |time| ride.as_ref().map_or(DVec2::ZERO, |it| it.shift_by(time));
        for stage in 0..stages as usize {
            let times = [0.0, 1.0].map(|end| (stage as f64 + end) / stages);
            self.carry = shift_by(times[1]) - shift_by(times[0]);
            self.pass_stage(times, self.solver.now.offset + self.carry, None);
        }
        self.carry = DVec2::ZERO;
        // Only a concave mover's sides are cast, so it is not pushed by what has got within them.
        if !mover.is_convex() && self.solver.now.scale == 1.0 && self.is_deep_in_a_wall() {
            self.solver.now.scale = SEED;
        }
        if self.solver.now.scale < 1.0 {
            self.recover();
        }
        self.solver.now.is_run_over |=
            self.plight == Plight::RunOver && self.passed.len() > self.overruled.len();
        self.solver.now.slide.is_crushed = self.lacks_room();

        let carried = shift_by(1.0);
        if let Some((up, ride)) = mover.up.zip(ride).filter(|_| !mover.step.drops_through) {
            // A floor that tilts or shrinks may sink beneath one side of it.
            let then = ride.course.at(0.0);
            let sink = |corner: DVec2| (then.transform_point2(corner) - corner + carried).dot(up);
            let corners = corners(pose_of(&mover.cover)).map(|it| it + self.solver.now.offset);
            let most = corners.into_iter().map(sink).fold(0.0, f64::max);
            if most > mover.least_gap() {
                self.solver.set_down(up, most / mover.flatness, DVec2::ZERO);
            }
        }
        carried
    }

    /// Starts again from its anchor, among the walls as they were.
    fn grow_anew(&mut self, home: DVec2) {
        let (mover, anchor) = (self.solver.mover, self.anchor_at(0.0));
        self.solver.now.offset += self.change.former_anchor.map_or(DVec2::ZERO, |it| it - anchor);
        self.solver.now.scale = SEED;
        // Walls that hold the anchor have no side to keep. Those are seen to at the end.
        let around = self.walls_around(anchor + self.solver.now.offset, 0.0);
        if !around.is_empty() {
            return (self.passed, self.plight) = (around, Plight::Buried);
        }
        // Its new shape may reach into a one-way floor, which would not hold it from there.
        let floor = mover.step.floor.filter(|it| it.is_one_way && !mover.step.drops_through);
        let floor = floor.filter(|_| mover.past.is_some()).map(|floor| {
            let point =
                self.change.carried.unwrap_or_default().transform_point2(floor.point.into());
            self.floor_plane(floor.wall, point, self.floor_normal(floor.normal))
        });
        let noted = self.solver.now.slide.touches.len();
        self.grow(0.0, home, floor);
        self.solver.now.slide.touches.truncate(noted);
    }

    /// Grows as far as there is room, as near to `home` as it can.
    fn grow(&mut self, time: f64, home: DVec2, floor: Option<Plane>) {
        let noted = self.solver.now.slide.touches.len();
        for _ in 0..MOST_GROWTHS {
            let (offset, scale) = (self.solver.now.offset, self.solver.now.scale);
            self.solver.now.slide.touches.truncate(noted);
            self.pass_stage([time; 2], home, floor);
            let now = &self.solver.now;
            let rests = now.offset.distance(offset) < self.solver.mover.least_gap();
            if rests && now.scale - scale < LEAST_GROWTH || now.scale == 1.0 && now.offset == home {
                break;
            }
        }
    }

    /// Finds room again, now that the walls are where they end.
    fn recover(&mut self) {
        let (at, plight) = (self.solver.now.offset, self.plight);
        let is_buried = self.is_buried();
        if !is_buried {
            (self.passed, self.plight) =
                (self.overruled.iter().map(|it| it.0).collect(), Plight::None);
            self.grow(1.0, at, None);
        }
        let scope = match plight {
            _ if !is_buried && !self.lacks_room() => None,
            _ if self.change.is_fresh => Some(Heeded::Anywhere),
            _ if !is_buried => Some(Heeded::Nearby),
            Plight::Buried if !self.solver.mover.step.was_crushed => Some(Heeded::OnItsSide),
            // The far side of a wall that has run over it is no way out.
            _ => None,
        };
        if scope.is_some_and(|scope| self.solver.find_room(scope)) {
            self.plight = Plight::None;
        } else if is_buried || plight == Plight::RunOver {
            self.plight = Plight::RunOver;
        }
    }

    fn lacks_room(&self) -> bool {
        self.plight != Plight::None
    }

    fn stages(&self, ride: Option<&Ride>) -> f64 {
        let (mover, at) = (self.solver.mover, self.solver.now.offset);
        let carried = ride.map_or(DVec2::ZERO, |it| it.shift_by(1.0));
        let corners = corners(pose_of(&mover.cover));
        let length = STAGE_LENGTH * mover.size.max(mover.least_gap());
        let needs = |course: &Course, at: DVec2, carried: DVec2| {
            let back = course.at(0.0);
            let way = |it: DVec2| (it + at - back.transform_point2(it + at) - carried).length();
            (corners.into_iter().map(way).fold(0.0, f64::max) / length)
                .max(course.angle.abs() / STAGE_ANGLE)
        };
        let mut most = self.change.course.map_or(0.0, |it| needs(&it, DVec2::ZERO, DVec2::ZERO));
        self.solver.walls.for_each(self.region(at, at + carried), |wall| {
            let resting = carried.length() / length;
            most = most
                .max(self.course_of(wall).map_or(resting, |it| needs(&it, at + carried, carried)));
        });
        libm::ceil(most).clamp(1.0, MOST_STAGES)
    }

    fn course_of(&self, wall: &Obstacle) -> Option<Course> {
        wall.course(self.change.carried.as_ref(), self.solver.mover)
            .filter(|_| !self.change.is_fresh)
    }

    fn own_pose(&self, time: f64) -> DAffine2 {
        self.change.course.map_or(DAffine2::IDENTITY, |it| it.at(time))
    }

    fn anchor_at(&self, time: f64) -> DVec2 {
        self.own_pose(time).transform_point2(self.solver.mover.anchor)
    }

    fn pose(&self, time: f64, offset: DVec2, scale: f64) -> DAffine2 {
        let own = self.own_pose(time);
        let shrinking = scaling(own.transform_point2(self.solver.mover.anchor), scale);
        DAffine2::from_translation(offset) * shrinking * own
    }

    /// In the world, around all places that it has between two offsets at any time.
    fn region(&self, from: DVec2, to: DVec2) -> Bounds {
        let mover = self.solver.mover;
        let mut region = self.solver.swept_bounds(from, to - from).grown(mover.nearness());
        if let Some(course) = self.change.course {
            let before = corners(course.at(0.0) * pose_of(&mover.cover));
            let places =
                before.into_iter().flat_map(|it| [it + from, it + to]).map(|it| it.as_vec2());
            region = region.union(Bounds::of(places)).grown((0.2 * mover.size) as f32);
        }
        let Some(carried) = self.change.carried else { return region };
        let back = carried.inverse();
        let before = corners(back * pose_of(&Quad::filling(region)));
        let shift = back.transform_point2(mover.anchor).distance(mover.anchor) + mover.size;
        // An arc strays from its chord by no more than this.
        let sagitta = 0.25 * shift * (back.matrix2.x_axis.normalize_or_zero() - DVec2::X).length();
        region.union(Bounds::of(before.map(|it| it.as_vec2()))).grown(sagitta as f32)
    }
}
