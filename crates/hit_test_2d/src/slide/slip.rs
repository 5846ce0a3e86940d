//! Stepping aside for a corner that is barely in the way, so that the move is not lost.

use glam::DVec2;

use super::Surface;
use super::glide::CLEARING;
use super::hit::Hit;
use super::solver::Solver;
use crate::query::Wanted;

/// How many sides it gets past on its way aside, and how often it then halves its way past a curve.
const MOST_SHIFTS: usize = 6;
const HALVINGS: usize = 8;

/// On a mask the way must be free for this many pixels, or each stair step would be a corner.
const FREE_PIXELS: f64 = 6.0;

impl Solver<'_, '_> {
    /// Negative if it does not slip.
    #[inline]
    pub fn longest_slip(&self, hit: &Hit) -> f64 {
        let most = f64::from(self.mover.step.corner_slip);
        if most > 0.0 { most + hit.leeway } else { -1.0 }
    }

    /// Returns whether it has. It does once in a step. `way` is that of the whole step.
    #[inline]
    pub fn slip_around(&mut self, hit: &Hit, way: DVec2) -> bool {
        self.longest_slip(hit) > 0.0 && !self.now.has_slipped && self.try_to_slip(hit, way)
    }

    #[inline(never)]
    fn try_to_slip(&mut self, hit: &Hit, way: DVec2) -> bool {
        let (up, ahead) = (self.mover.up.unwrap_or_default(), self.blocked_direction(hit, way));
        // Nobody wants to slip off the ledge that they land on.
        if self.surface(hit) == Surface::Floor || ahead.dot(up) < -0.5 || way.dot(ahead) <= 0.0 {
            return false;
        }
        let is_head_on = way.dot(ahead) >= way.dot(ahead.perp()).abs();
        let ways_out = [ahead.perp(), -ahead.perp()]
            .into_iter()
            .filter(|away| is_head_on || away.dot(up) > 0.5)
            .filter_map(|away| self.way_past(hit, ahead, away));
        let Some(aside) = ways_out.min_by_key(|it| it.length_squared().to_bits()) else {
            return false;
        };
        let lead = CLEARING * hit.gap;
        (self.now.offset, self.now.has_slipped) = (self.now.offset + aside + ahead * lead, true);
        self.spend(lead / way.dot(ahead));
        true
    }

    /// Into a side. A corner or a curve has no direction of its own.
    fn blocked_direction(&self, hit: &Hit, way: DVec2) -> DVec2 {
        match self.mover.up {
            _ if !hit.is_at_corner() => -hit.impact.normal,
            Some(up) => {
                let axis = if way.dot(up).abs() > way.perp_dot(up).abs() { up } else { up.perp() };
                axis * axis.dot(way).signum()
            }
            None => way.normalize(),
        }
    }

    /// The shortest free move to one side after which the way ahead is free too.
    fn way_past(&self, hit: &Hit, ahead: DVec2, away: DVec2) -> Option<DVec2> {
        let (start, foot) = (self.now.offset, self.foot(away));
        let room = hit.impact.radius.min(self.mover.size) + FREE_PIXELS * hit.impact.grain;
        let onward = ahead * (room + 2.0 * CLEARING * hit.gap);
        let blocker =
            |shift: f64| self.cast_from(start + away * shift, onward, Wanted::Facing(0.0));
        let most = self.longest_slip(hit);
        let most = most * self.cast(away * most).map_or(1.0, |it| it.impact.time);
        let (mut next, mut shift) = (*hit, 0.0_f64);
        for _ in 0..MOST_SHIFTS {
            shift = (next.end_toward(away).dot(away) - foot).max(shift);
            if shift > most {
                return None;
            }
            let Some(hit) = blocker(shift) else { return Some(away * shift) };
            next = hit;
        }
        // A curve does not tell how far it reaches.
        let halve = |[blocked, free]: [f64; 2], _| {
            let middle = blocked.midpoint(free);
            if blocker(middle).is_some() { [middle, free] } else { [blocked, middle] }
        };
        let most = most - hit.leeway;
        blocker(most).is_none().then(|| away * (0..HALVINGS).fold([shift, most], halve)[1])
    }
}
