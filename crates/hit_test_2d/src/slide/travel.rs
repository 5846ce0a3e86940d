//! Sliding along what blocks a move.
//!
//! Each surface that is met offers a way along it, and the longest that proves free is taken. A side
//! that is buried in a seam offers a way into the true surface, so it is never chosen or reported.

use alloc::vec::Vec;

use glam::DVec2;

use super::Surface;
use super::solver::{Hit, Obstacle, Solver};

/// Bounds the time of any move. What is left of it then is lost.
const MOST_CASTS: usize = 32;

/// How many pixels a mover rises off a mask to get over its stair steps.
pub(super) const HOP: f64 = 2.5;

impl Solver<'_, '_> {
    /// Moves as far as the `chosen` walls allow. Floors are walked on if it `walks`.
    pub fn travel(&mut self, wish: DVec2, walks: bool, chosen: &impl Fn(&Obstacle) -> bool) {
        // Each with the way along it, while that is untried.
        let mut planes = Vec::<(Hit, Option<DVec2>)>::new();
        let (mut left, mut motion, mut guide) = (wish, wish, None::<Hit>);
        for _ in 0..MOST_CASTS {
            if motion == DVec2::ZERO {
                break;
            }
            let rough = guide.filter(|it| it.blocked.is_rough);
            let (share, hit) = match rough {
                Some(guide) => self.hop_along(&guide, motion, walks, chosen),
                None => self.advance(motion, chosen),
            };
            if share > 0.0 {
                guide.iter().for_each(|guide| _ = self.note(guide));
                left *= 1.0 - share;
                planes.clear();
            }
            if share == 1.0 {
                return;
            }
            if let Some(hit) = hit.map(|hit| if walks { self.as_ledge(hit, wish) } else { hit }) {
                if walks && let Some(share) = self.step_up(&hit, left, wish, chosen) {
                    (left, guide) = (left * (1.0 - share), None);
                    planes.clear();
                    motion = left;
                    continue;
                }
                if share == 0.0 && self.squeeze_past(&hit, motion, chosen) {
                    guide.iter().for_each(|guide| _ = self.note(guide));
                    planes.clear();
                    continue;
                }
                let is_known = |it: &(Hit, _)| {
                    it.0.blocked.is_rough == hit.blocked.is_rough
                        && it.0.blocked.normal.dot(hit.blocked.normal) > 1.0 - 1e-12
                };
                if !planes.iter().any(is_known) {
                    planes.push((hit, Some(self.along(hit.blocked.normal, left, walks))));
                }
            } else if share > 0.0 {
                (motion, guide) = (left, None);
                continue;
            }
            let length =
                |it: &&mut (Hit, Option<DVec2>)| it.1.map(|way| way.length_squared().to_bits());
            let Some((hit, way)) = planes.iter_mut().max_by_key(length) else { return };
            (motion, guide) = (way.take().unwrap_or_default(), Some(*hit));
        }
        planes.iter().for_each(|(hit, _)| _ = self.note(hit));
    }

    /// Goes as far as is free, and returns that share with what is in the way.
    pub fn advance(
        &mut self,
        motion: DVec2,
        chosen: &impl Fn(&Obstacle) -> bool,
    ) -> (f64, Option<Hit>) {
        let hit = self.cast(motion, chosen);
        // Creeping by less than the gap would never come to rest.
        let worthwhile =
            |it: Hit| Some(it.blocked.free).filter(|free| free * motion.length() > 0.25 * it.gap);
        let share = hit.map_or(1.0, |it| worthwhile(it).unwrap_or(0.0));
        self.offset += motion * share;
        (share, hit)
    }

    /// Gives up its gap from a wall beside it, if that is all that keeps it out of a passage.
    fn squeeze_past(
        &mut self,
        hit: &Hit,
        motion: DVec2,
        chosen: &impl Fn(&Obstacle) -> bool,
    ) -> bool {
        let (start, across) = (self.offset, motion.perp().normalize());
        let away = across
            * (self.bounds.center().as_dvec2() + start - hit.blocked.point).dot(across).signum();
        let aside = away * 2.0 * hit.gap;
        if hit.blocked.point.dot(away) - self.foot(away) > 2.0 * hit.gap {
            return false;
        }
        let Some(beside) = self.cast(aside, chosen).filter(|it| it.blocked.touch > 0.01) else {
            return false;
        };
        let flush = start + aside * beside.blocked.touch;
        let gets_on = |it: Hit| it.blocked.free * motion.length() > 4.0 * it.gap;
        if self.cast_from(flush, motion, chosen).is_none_or(gets_on) {
            self.offset = flush;
        }
        self.offset != start
    }

    /// What is left of a wish along a surface.
    pub fn along(&self, normal: DVec2, wish: DVec2, walks: bool) -> DVec2 {
        let along = |wish: DVec2| wish - normal * wish.dot(normal).min(0.0);
        let Some(up) = self.up.filter(|_| walks) else { return along(wish) };
        let (rise, across) = (up * wish.dot(up), wish.reject_from_normalized(up));
        if self.surface(normal) == Surface::Floor {
            // Falling is lost, so nothing creeps, and walking keeps its pace across.
            across + up * (-across.dot(normal) / up.dot(normal)).max(wish.dot(up))
        } else if along(wish).dot(up) > wish.dot(up).max(0.0) {
            // What is too steep is not climbed by pushing.
            along(rise)
        } else {
            along(wish)
        }
    }

    /// Goes along a surface that it cannot slide on: off it, ahead, and back onto it.
    fn hop_along(
        &mut self,
        guide: &Hit,
        motion: DVec2,
        walks: bool,
        chosen: &impl Fn(&Obstacle) -> bool,
    ) -> (f64, Option<Hit>) {
        let (start, normal) = (self.offset, guide.blocked.normal);
        let up = self.up.filter(|_| walks && self.surface(normal) == Surface::Floor);
        let (share, ahead, landing) =
            self.hop(up.unwrap_or(normal) * HOP * guide.blocked.grain, motion, chosen);
        let is_climb =
            |it: Hit| self.surface(self.as_ledge(it, DVec2::ZERO).blocked.normal) != Surface::Floor;
        let has_risen =
            up.is_some_and(|up| (self.offset - start - motion * share).dot(up) > guide.gap);
        if (self.offset - start).dot(motion) > 0.0
            && !(has_risen && landing.is_some_and(is_climb))
            && share > 0.0
        {
            return (share, ahead);
        }
        self.offset = start;
        (0.0, ahead.or(landing))
    }

    /// Moves by `lift`, by `motion` and back. Returns the share of the motion that was free, what was
    /// in its way, and what it came down on.
    pub fn hop(
        &mut self,
        lift: DVec2,
        motion: DVec2,
        chosen: &impl Fn(&Obstacle) -> bool,
    ) -> (f64, Option<Hit>, Option<Hit>) {
        let (risen, _) = self.advance(lift, chosen);
        let (share, ahead) = self.advance(motion, chosen);
        (share, ahead, self.advance(-lift * risen, chosen).1)
    }
}
