//! What walls do to a mover before its own move: they carry it, push it, and leave it room or not.

use alloc::{vec, vec::Vec};

use glam::DVec2;

use super::Surface;
use super::solver::{Hit, LEEWAY, Obstacle, Solver};

/// Bounds the search for a way out.
const MOST_PLACES: usize = 32;

/// A push that is deflected may take the mover this many times as far, as out of a wedge of 10°.
const LONGEST_DETOUR: f64 = 12.0;

/// How many times its size a buried mover looks for open space.
const FARTHEST_SEARCH: u32 = 64;

impl Solver<'_, '_> {
    pub fn settle(&mut self) {
        let (mut shifts, mut overlaps) = (Vec::new(), Vec::new());
        let drift = self.step.drift.as_dvec2();
        self.walls.for_each(self.near(-drift), |wall| {
            let shift = self.shift_of(wall);
            if shift != DVec2::ZERO && !self.step.is_teleport {
                shifts.push((wall.id, shift, wall.path.is_some(), wall.pushes));
            }
            overlaps.extend(self.overlap(wall));
        });
        let fastest = shifts.iter().map(|it| it.1.length()).fold(0.0, f64::max);
        // A crushed mover gives way no faster than the walls move, so it never pops out.
        let size = f64::from(self.bounds.size().max_element());
        let most = match self.step.was_crushed {
            true if fastest > 0.0 => 2.0 * fastest + 4.0 * self.gap,
            true => size,
            false => f64::INFINITY,
        };
        if !shifts.is_empty() {
            shifts.sort_unstable_by_key(|it| (self.rank)(it.0));
            let is_floor = |id| self.step.floor.is_some_and(|floor| floor.wall == id);
            if let Some(&(_, shift, ..)) = shifts.iter().find(|it| is_floor(it.0) && it.2) {
                let rank = self.rank;
                self.travel(shift, false, &|wall| {
                    shifts.binary_search_by_key(&rank(wall.id), |it| rank(it.0)).is_err()
                });
            }
            shifts.retain(|it| it.3);
            // One wall's push may lead through another's way.
            for _ in 0..shifts.len().min(2) {
                shifts.iter().for_each(|&(id, shift, ..)| self.yield_to(id, shift));
            }
            overlaps = self.overlaps();
        }
        if !overlaps.is_empty() && !self.escape(self.sorted(overlaps), most) {
            // Between walls that are exactly as far apart as it is wide, rounding needs it all.
            self.leeway = 1.1;
            let overlaps = self.overlaps();
            if !overlaps.is_empty() && !self.escape(overlaps.clone(), most) {
                self.slide.is_crushed = true;
                overlaps.iter().for_each(|overlap| _ = self.note(overlap));
                // It takes what room there is, so as not to jump when there is enough.
                let Hit { wall, blocked, .. } = overlaps[0];
                let (next, _, blocker) =
                    self.pushed(blocked.normal, most.min(-blocked.time), &|it| it.id != wall);
                self.offset = if blocker.is_some() { next } else { self.offset };
            }
        }
    }

    /// How far a wall has moved as seen from the mover, at the mover's foot.
    fn shift_of(&self, wall: &Obstacle) -> DVec2 {
        let own = wall.path.map_or(DVec2::ZERO, |path| {
            let center = self.bounds.center().as_dvec2();
            let foot = self.up.map_or(center, |up| {
                center + up * (self.foot(up) - (center + self.offset).dot(up))
            });
            path.shift_of(foot)
        });
        if wall.drifts_along { own } else { own - self.step.drift.as_dvec2() }
    }

    /// Gets out of the way that a wall has come.
    fn yield_to(&mut self, id: u32, shift: DVec2) {
        let motion = self.offset - shift;
        let region =
            self.near(-self.offset).union(self.near(-self.offset - self.step.drift.as_dvec2()));
        let hit = self.walls.ask(id, region, |wall| self.cast_at(wall, shift, motion, 0.0));
        let Some(hit) = hit else { return };
        let normal = hit.blocked.normal;
        // A floor lifts, and does not push downhill.
        let way = self.up.filter(|_| self.surface(normal) == Surface::Floor).unwrap_or(normal);
        let depth = -motion.dot(normal) * (1.0 - hit.blocked.free) / way.dot(normal);
        self.note(&hit);
        let stays_put = |wall: &Obstacle| wall.id != id && self.shift_of(wall) == DVec2::ZERO;
        let (offset, lacking, blocker) = self.pushed(way, depth, &stays_put);
        self.offset = offset;
        blocker.iter().for_each(|blocker| _ = self.note(blocker));
        self.slide.is_crushed |= lacking > 2.0 * hit.gap && !hit.blocked.is_one_way;
    }

    /// Where a push takes the mover, sliding along the `chosen` walls. Also returns how much of the
    /// depth is then lacking, and the last wall in the way.
    fn pushed(
        &self,
        normal: DVec2,
        depth: f64,
        chosen: &impl Fn(&Obstacle) -> bool,
    ) -> (DVec2, f64, Option<Hit>) {
        let (mut offset, mut lacking, mut way, mut blocker) = (self.offset, depth, normal, None);
        for _ in 0..3 {
            let motion = way * lacking / way.dot(normal);
            let Some(hit) = self.cast_from(offset, motion, chosen) else {
                return (offset + motion, 0.0, blocker);
            };
            // Right up to it, as there may be no room for a gap.
            let share = hit.blocked.touch;
            (offset, lacking, blocker) =
                (offset + motion * share, lacking * (1.0 - share), Some(hit));
            way = normal.reject_from_normalized(hit.blocked.normal).normalize_or_zero();
            if way.dot(normal) * LONGEST_DETOUR < 1.0 {
                break;
            }
        }
        (offset, lacking, blocker)
    }

    /// Goes to the nearest free place that pushes out of one wall after another lead to.
    fn escape(&mut self, first: Vec<Hit>, most: f64) -> bool {
        let (start, size) = (self.offset, f64::from(self.bounds.size().max_element()));
        // A mover with a past must not pass through any other wall.
        let in_the_way =
            |wall: &Obstacle| !self.step.is_teleport && first.iter().all(|it| it.wall != wall.id);
        let (mut waiting, mut tried) = (vec![(start, None)], Vec::<DVec2>::new());
        while tried.len() < MOST_PLACES
            && let Some((place, cause)) = waiting.pop()
        {
            self.offset = place;
            let overlaps = if tried.is_empty() { first.clone() } else { self.overlaps() };
            if overlaps.is_empty() {
                cause.iter().for_each(|cause| _ = self.note(cause));
                return true;
            }
            tried.push(place);
            for overlap in &overlaps {
                let (next, ..) =
                    self.pushed(overlap.blocked.normal, -overlap.blocked.time, &in_the_way);
                let is_new =
                    tried.iter().all(|it| it.distance(next) > 0.01 * -overlap.blocked.time);
                if is_new && next.distance(start) <= most {
                    waiting.push((next, Some(*overlap)));
                }
            }
            waiting.sort_by(|a, b| {
                b.0.distance_squared(start).total_cmp(&a.0.distance_squared(start))
            });
        }
        self.offset = start;
        self.step.is_teleport && self.leeway > LEEWAY && self.dig_out(size)
    }

    /// Deep among many walls, each one's way out leads into the next. This looks along the axes.
    fn dig_out(&mut self, size: f64) -> bool {
        let (start, up) = (self.offset, self.up.unwrap_or(DVec2::Y));
        let ways = (1..=2 * FARTHEST_SEARCH).flat_map(|steps| {
            [up, up.perp(), -up.perp(), -up].map(|way| way * f64::from(steps) * 0.5 * size)
        });
        for way in ways {
            self.offset = start + way;
            if self.overlaps().is_empty() {
                let (_, wall) = self.advance(-way, &|_| true);
                wall.iter().for_each(|wall| _ = self.note(wall));
                return true;
            }
        }
        self.offset = start;
        false
    }

    fn overlaps(&self) -> Vec<Hit> {
        let mut overlaps = Vec::new();
        self.walls.for_each(self.region(self.offset, DVec2::ZERO), |wall| {
            overlaps.extend(self.overlap(wall))
        });
        self.sorted(overlaps)
    }

    /// A one-way wall counts only while it is the floor, which may have tilted into the mover.
    fn overlap(&self, wall: &Obstacle) -> Option<Hit> {
        let is_floor =
            self.step.floor.is_some_and(|it| it.wall == wall.id) && !self.step.drops_through;
        if wall.one_way.is_some() && !(is_floor && wall.path.is_some()) {
            return None;
        }
        // A little stricter than a cast, so that none starts too deep.
        let ways = self
            .parts
            .iter()
            .filter_map(|it| it.way_out_of(&wall.placed, self.offset, 0.85 * self.leeway));
        let deepest = ways.reduce(|a, b| if b.time < a.time { b } else { a });
        let blocked =
            deepest.filter(|it| wall.one_way.is_none_or(|way| way.dot(it.normal) > 0.5))?;
        Some(Hit { wall: wall.id, blocked, gap: self.gap })
    }

    /// The deepest first.
    fn sorted(&self, mut overlaps: Vec<Hit>) -> Vec<Hit> {
        let rank = |hit: &Hit| (self.rank)(hit.wall);
        overlaps.sort_unstable_by(|a, b| {
            a.blocked.time.total_cmp(&b.blocked.time).then_with(|| rank(a).cmp(&rank(b)))
        });
        overlaps
    }
}
