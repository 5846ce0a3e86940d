//! Mirroring the rest of a move at each wall.

use glam::{DVec2, Vec2};

use super::course::pace_at;
use super::glide::CLEARING;
use super::hit::Hit;
use super::outcome::Met;
use super::solver::{LEAST_MOVING_SCALE, Solver};
use super::{Surface, Touch};

/// After this many bounces on the spot it is wedged, and slides.
const MOST_STALLS: u32 = 8;

/// One that loses speed stays on a floor that it meets by less than this share of its girth in a step.
const SLOWEST_DROP: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounce {
    pub normal: Vec2,
    wall_velocity: Vec2,
    keeps: f64,
}

impl Bounce {
    /// A velocity after it.
    pub fn turn(&self, velocity: DVec2) -> DVec2 {
        // Were it off by `f32`'s rounding, a ball would gain or lose speed at each bounce.
        let normal = self.normal.as_dvec2().normalize();
        let closing = (velocity - self.wall_velocity.as_dvec2()).dot(normal).min(0.0);
        velocity - normal * closing * (1.0 + self.keeps)
    }
}

impl Solver<'_, '_> {
    /// `way` is what is left of its wish after walls have pushed it.
    #[inline(never)]
    pub fn bounce(&mut self, way: DVec2, keeps: f32) {
        let keeps = if keeps.is_finite() && keeps >= 0.0 { keeps.into() } else { 1.0 };
        let (mut way, mut stalls) = (self.thrown(keeps).unwrap_or(way), 0);
        while way != DVec2::ZERO && self.begin_leg() {
            if stalls == MOST_STALLS {
                self.glide(way, false);
                break;
            }
            let motion = way * self.time_left;
            let Some(hit) = self.cast(motion) else {
                self.now.offset += motion;
                break;
            };
            // With no gap, or it would stray from where mirrors say.
            let share = hit.impact.touch.clamp(0.0, 1.0);
            self.now.offset += motion * share;
            self.spend(self.time_left * share);
            stalls = if share * motion.length() > hit.leeway { 0 } else { stalls + 1 };

            let hit = self.exposed(hit, way);
            let touch = self.touch(&hit);
            let touches = &mut self.now.slide.touches;
            touches.retain(|it| !(it.is_alike(&touch) && it.part == touch.part));
            touches.push(touch);
            let closing = -way.dot(hit.normal);
            way += hit.normal * closing * (1.0 + self.note_bounce(&touch, closing, keeps));
        }
        let rolls = |up: &DVec2| {
            let is_floor = |it: &Bounce| it.normal.as_dvec2().dot(*up) >= self.mover.flatness;
            self.now.slide.bounces.last().is_some_and(|it| it.keeps == 0.0 && is_floor(it))
        };
        if let Some(up) = self.mover.up.filter(rolls) {
            self.stand(up, DVec2::ZERO);
        }
    }

    /// What is left of its move if moving walls have caught up with it. The place that it wishes to
    /// be is mirrored at each.
    fn thrown(&mut self, keeps: f64) -> Option<DVec2> {
        let (pushed, mut aim) = (self.now.pushed, self.mover.wish);
        for index in 0..self.now.slide.touches.len() {
            let touch = self.now.slide.touches[index];
            let normal = touch.normal.as_dvec2();
            let depth = (pushed - aim).dot(normal);
            let carries = self.mover.step.floor.is_some_and(|it| it.is_alike(&touch));
            if depth > 0.0 && !carries && self.pace_of(&touch).dot(touch.normal) > 0.0 {
                aim += normal * depth * (1.0 + self.note_bounce(&touch, f64::INFINITY, keeps));
            }
        }
        let can_move = self.now.scale >= LEAST_MOVING_SCALE;
        (can_move && !self.now.slide.bounces.is_empty()).then_some(aim - pushed)
    }

    /// Returns the share that it keeps. One that loses speed comes to roll, and would else hop for ever.
    fn note_bounce(&mut self, touch: &Touch, closing: f64, keeps: f64) -> f64 {
        let last =
            self.now.slide.bounces.last().map(|it| it.normal).or(self.mover.step.last_bounce);
        let is_floor = touch.surface == Surface::Floor;
        let rolls = keeps < 1.0
            && (last.is_some_and(|it| it.dot(touch.normal) > 0.999)
                || is_floor && closing < SLOWEST_DROP * self.mover.girth);
        let keeps = if rolls { 0.0 } else { keeps };
        // A floor that it stays on carries it.
        let pace = if keeps == 0.0 && is_floor { Vec2::ZERO } else { self.pace_of(touch) };
        let wall_velocity = self.mover.velocity(pace);
        self.now.slide.bounces.push(Bounce { normal: touch.normal, wall_velocity, keeps });
        keeps
    }

    /// As seen from its parent. Movers that take turns with it count as still, so none gains speed from another.
    fn pace_of(&self, touch: &Touch) -> Vec2 {
        let carried = self.mover.change().carried;
        let own = carried.map_or(DVec2::ZERO, |it| pace_at(touch.point.into(), it.inverse()));
        if touch.met == Met::Wall { touch.pace - own.as_vec2() } else { Vec2::ZERO }
    }

    /// The surface to bounce off. A side that is buried in a seam does not block a move along the true one.
    fn exposed(&self, hit: Hit, way: DVec2) -> Hit {
        let along = |hit: &Hit| {
            let tangent = way.reject_from_normalized(hit.impact.normal).try_normalize()?;
            self.cast(tangent * CLEARING * hit.gap)
        };
        let beside = (hit.impact.radius == 0.0).then(|| along(&hit)).flatten();
        let is_true = |it: &Hit| it.impact.normal.dot(way) < 0.0 && along(it).is_none();
        let hit = beside.filter(is_true).unwrap_or(hit);
        // A mask's smooth normal may not face the move, or may send it into the pixel that it has met.
        let mirrored = way.reflect(hit.normal);
        let is_smooth = way.dot(hit.normal) < 0.0 && mirrored.dot(hit.impact.normal) > 0.0;
        if is_smooth { hit } else { Hit { normal: hit.impact.normal, ..hit } }
    }
}
