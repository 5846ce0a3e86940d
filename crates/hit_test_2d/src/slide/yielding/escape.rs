//! Looking for room, for a mover that is buried in a wall or squeezed where it is.

use glam::DVec2;

use super::{SEED, Yielding};
use crate::Bounds;
use crate::query::{MoverCast, Wanted};
use crate::slide::casts::LEEWAY;
use crate::slide::mover::Change;
use crate::slide::solver::{Progress, Solver};
use crate::slide::walls::{Obstacle, Role};

/// It looks in this many directions, on rings that are apart by this share of its size, or of their
/// radius if that is more.
const DIRECTIONS: u32 = 16;
const SPACING: f64 = 0.125;

/// A squeezed mover is moved by no more than this share of its size, so that it never pops out.
const FARTHEST_SQUIRM: f64 = 0.5;

/// These bound the time. The last ring is a million sizes out.
const MOST_RINGS: usize = 128;
const MOST_GROWTHS: u32 = 12;

/// Where it may look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heeded {
    Nearby,
    OnItsSide,
    Anywhere,
}

impl Obstacle<'_> {
    pub(super) fn is_solid_at(&self, point: DVec2) -> bool {
        self.one_way.is_none() && self.placed.is_solid_at(point)
    }
}

impl Solver<'_, '_> {
    /// Whether its anchor would be in a wall.
    fn is_buried(&self, offset: DVec2) -> bool {
        let point = self.mover.anchor + offset;
        self.walls.any(self.around([point; 2]), |it| it.role == Role::Wall && it.is_solid_at(point))
    }

    /// Goes to about the nearest place that has room for it, and returns whether there is one.
    pub(super) fn find_room(&mut self, scope: Heeded) -> bool {
        let (mover, before) = (self.mover, self.now.clone());
        let size = mover.size.max(8.0 * mover.least_gap());
        let mut farthest =
            if scope == Heeded::Nearby { FARTHEST_SQUIRM * size } else { f64::INFINITY };
        let first = mover.up.unwrap_or(DVec2::Y);
        let (sin, cos) = libm::sincos(core::f64::consts::TAU / f64::from(DIRECTIONS));
        let mut ways = [Some(first); DIRECTIONS as usize];
        for index in 1..ways.len() {
            ways[index] = ways[index - 1].map(|way| DVec2::new(cos, sin).rotate(way));
        }
        let (mut radius, mut growths, mut best) = (0.0, 0, None::<(f64, Progress)>);
        for _ in 0..MOST_RINGS {
            radius += SPACING * size.max(radius);
            if radius > farthest * 1.001 {
                break;
            }
            for open_way in &mut ways {
                let Some(place) = open_way.map(|way| before.offset + way * radius) else {
                    continue;
                };
                if scope != Heeded::Anywhere && self.crosses_a_wall(before.offset, place) {
                    *open_way = None;
                }
                if open_way.is_none() || self.is_buried(place) {
                    continue;
                }
                self.now = Progress { offset: place, scale: 1.0, ..before.clone() };
                if !self.settle_toward(before.offset, scope, &mut growths) {
                    continue;
                }
                let distance = self.now.offset.distance(before.offset);
                if best.as_ref().is_none_or(|it| distance < it.0 - mover.least_gap()) {
                    best = Some((distance, self.now.clone()));
                }
                (*open_way, farthest) = (None, farthest.min(radius));
            }
        }
        let has_room = best.is_some();
        self.now = best.map_or(before, |it| it.1);
        has_room
    }

    /// If it fits where it is, or can grow to, goes from there as near to `home` as it can.
    fn settle_toward(&mut self, home: DVec2, scope: Heeded, growths: &mut u32) -> bool {
        let (place, is_convex) = (self.now.offset, self.mover.is_convex());
        let mut yielding = Yielding::new(self, &Change::FRESH);
        let fits = yielding.is_clear();
        if !fits && (scope == Heeded::Nearby || *growths == MOST_GROWTHS) {
            return false;
        }
        // Only by growing is it sure to have no wall between its parts.
        if !(fits && is_convex) {
            (*growths, yielding.solver.now.scale) = (*growths + u32::from(!fits), SEED);
            yielding.grow(1.0, place, None);
        }
        if yielding.lacks_room() {
            return false;
        }
        let roomy = yielding.solver.now.clone();
        yielding.grow(1.0, home, None);
        if yielding.lacks_room() {
            self.now = roomy;
        }
        true
    }

    /// Whether a wall was in its anchor's way between two offsets, before any was edited. One that has
    /// appeared around it was not.
    fn crosses_a_wall(&self, from: DVec2, to: DVec2) -> bool {
        let [from, to] = [from, to].map(|it| it + self.mover.anchor);
        let point = self.mover.parts[0].shrunk_to(from);
        self.walls.any(self.around([from, to]), |wall| {
            let placed = wall.unedited().unwrap_or(wall.placed);
            let cast = MoverCast {
                warp: None,
                start: DVec2::ZERO,
                motion: to - from,
                wanted: Wanted::Facing(0.0),
                depth: LEEWAY * self.mover.tolerance(&placed),
                gap: 0.0,
                one_way: wall.one_way,
                ledges: None,
            };
            !placed.is_solid_at(from) && point.cast_at(&placed, &cast, f64::INFINITY).is_some()
        })
    }

    fn around(&self, points: [DVec2; 2]) -> Bounds {
        Bounds::of(points.map(|it| it.as_vec2())).grown(16.0 * self.mover.own_tolerance)
    }
}
