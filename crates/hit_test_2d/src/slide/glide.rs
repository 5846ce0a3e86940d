//! Sliding along what blocks a move, while not on the ground.
//!
//! Each surface that is met offers a way along it, and the longest that proves free is taken, for as
//! far as that surface goes. A side that is buried in a seam offers a way into the true surface, so it
//! is never chosen.

use alloc::vec::Vec;

use glam::DVec2;

use super::Surface;
use super::hit::Hit;
use super::solver::{REACH, Solver};
use crate::query::{Impact, Wanted};

/// A hop along a mask needs this many pixels of room ahead. With less, it is in a corner.
const HOPPING_ROOM: f64 = 3.0;

/// A mask's normals are too coarse to slide by if less than this share of the move runs along them.
const LEAST_SLANT: f64 = 0.1;

/// The cosine within which a side is met head on.
const HEAD_ON: f64 = 0.95;

/// How many gaps it goes on by, to be clear of what it has just got past.
pub(super) const CLEARING: f64 = 4.0;

/// How a glide ended.
#[expect(clippy::large_enum_variant, reason = "a box would allocate at each landing")]
pub(super) enum Glided {
    /// It has time left, and a floor to go on along.
    Landed(Hit),
    /// On its last leg, a floor rose faster than it.
    AlongFloor,
    Aloft,
}

impl Solver<'_, '_> {
    /// Goes on with a move, to its end or, if it `lands`, to the first floor.
    pub fn glide(&mut self, wish: DVec2, lands: bool) -> Glided {
        let up = self.mover.up.filter(|_| lands);
        // Each with the way along it, while that is untried.
        let mut planes = Vec::<(Hit, Option<DVec2>)>::new();
        let (mut way, mut guide, mut end) = (wish, None::<Hit>, Glided::Aloft);
        // What it has just left is likely in the way again, and a short cast finds that sooner.
        let mut reach = f64::INFINITY;
        while way != DVec2::ZERO && self.begin_leg() {
            let (length, pace) = guide.as_ref().map_or((reach, way), |it| self.leg(it, way, wish));
            let time = (length / pace.length()).min(self.time_left);
            let (share, hit) = match &guide {
                Some(guide) if guide.roughness > 0.0 => self.hop_along(guide, pace * time, wish),
                _ => self.advance(pace * time),
            };
            reach = guide.as_ref().map_or(f64::INFINITY, |it| self.mover.size.max(8.0 * it.gap));
            if share > 0.0 {
                let is_floor =
                    guide.as_ref().is_some_and(|it| self.note(it).surface == Surface::Floor);
                end = if is_floor { Glided::AlongFloor } else { Glided::Aloft };
                self.spend(time * share);
                planes.clear();
            }
            match hit {
                None if share > 0.0 => {
                    (way, guide) = (wish, None);
                    continue;
                }
                Some(hit) if self.slip_past(&hit, way) || self.slip_around(&hit, way) => {
                    guide.iter().for_each(|guide| _ = self.note(guide));
                    planes.clear();
                    continue;
                }
                Some(hit) => match up
                    .and_then(|up| self.as_floor(&hit, up, wish.reject_from_normalized(up)))
                {
                    Some(floor) => return Glided::Landed(floor),
                    None => self.add_planes(&mut planes, hit, wish),
                },
                None => {}
            }
            let merit = |(hit, way): &&mut (Hit, Option<DVec2>)| {
                let length = way.map(|way| way.length_squared()).filter(|&it| it > 0.0);
                length.map(|length| (hit.roughness > 0.0, length.to_bits()))
            };
            let Some((hit, untried)) = planes.iter_mut().max_by_key(merit) else { break };
            (way, guide) = (untried.take().unwrap_or_default(), Some(*hit));
        }
        planes.iter().for_each(|(hit, _)| _ = self.note(hit));
        end
    }

    /// How long the next leg along a surface is, and how far its pace would take it in a whole step.
    fn leg(&self, guide: &Hit, way: DVec2, wish: DVec2) -> (f64, DVec2) {
        let Impact { radius, grain, .. } = guide.impact;
        let [straight, more] = self.stride(guide, way, grain);
        // It creeps along what it meets head on, and need not creep past the sliver at the end of that.
        let creeps = guide.impact.normal.dot(wish) < -HEAD_ON * wish.length();
        if creeps && straight > REACH * guide.gap {
            return ((straight - self.mover.lip).max(0.5 * straight), way);
        }
        if straight > guide.gap || radius <= more || guide.roughness > 0.0 {
            return (straight + more, way);
        }
        // Around a curve it gathers pace, so it takes that of the leg's middle.
        let (ahead, pace) = way.normalize_and_length();
        let length = more.min(pace * self.time_left);
        let normal = (guide.normal + ahead * 0.5 * length / radius).normalize();
        let midway = self.along(&Hit { normal, ..*guide }, wish).dot(ahead);
        (more, ahead * midway.clamp(pace, 2.0 * pace))
    }

    /// On a mask there are two: the smooth surface, and the pixel's own side for where it cannot hop.
    fn add_planes(&self, planes: &mut Vec<(Hit, Option<DVec2>)>, hit: Hit, wish: DVec2) {
        let exact = Hit { normal: hit.impact.normal, roughness: 0.0, ..hit };
        let is_same_kind = hit.roughness > 0.0 && self.surface(&exact) == self.surface(&hit);
        for hit in [hit].into_iter().chain(is_same_kind.then_some(exact)) {
            let is_known = |(it, _): &(Hit, _)| {
                it.roughness == hit.roughness && it.normal.dot(hit.normal) > 1.0 - 1e-12
            };
            if !planes.iter().any(is_known) {
                let way = self.along(&hit, wish);
                let is_sure = hit.roughness == 0.0 || way.length() > LEAST_SLANT * wish.length();
                planes.push((hit, is_sure.then_some(way)));
            }
        }
    }

    /// What is left of a wish along a surface.
    fn along(&self, hit: &Hit, wish: DVec2) -> DVec2 {
        let normal = hit.normal;
        let along = wish - normal * wish.dot(normal).min(0.0);
        let Some(up) = self.mover.up else { return along };
        let across = wish.reject_from_normalized(up);
        if self.surface(hit) == Surface::Floor {
            // Falling is lost, so nothing creeps, and it keeps its pace across.
            across + up * (-across.dot(normal) / up.dot(normal)).max(wish.dot(up))
        } else if normal.dot(up) > 1e-9 && wish.dot(normal) < 0.0 {
            // Pushing neither climbs what is too steep, nor slows the slide down that.
            let (uphill, rise) = (up.reject_from_normalized(normal).normalize(), wish.dot(up));
            let most = if rise > 0.0 { rise / uphill.dot(up) } else { rise * uphill.dot(up) };
            uphill * wish.dot(uphill).min(most)
        } else {
            along
        }
    }

    /// Steps aside if only a sliver of a wall is in the way, and another wall is right beside it: over
    /// a lip in that one, or up to it and into a passage. `way` is that of the whole step.
    pub fn slip_past(&mut self, hit: &Hit, way: DVec2) -> bool {
        let (start, ahead, gap) = (self.now.offset, way.normalize(), hit.gap);
        let side =
            (self.mover.cover.center.as_dvec2() + start - hit.impact.point).dot(ahead.perp());
        let away = ahead.perp() * side.signum();
        let (sliver, most) =
            (hit.end_toward(away).dot(away) - self.foot(away), self.mover.lip + REACH * gap);
        if sliver > most {
            return false;
        }
        let aside = away * (sliver.max(0.0) + gap);
        let place = match self.cast(aside * 2.0) {
            Some(beside) if beside.impact.touch < 0.5 => {
                start + aside * 2.0 * beside.impact.touch.max(0.0)
            }
            // It slides by itself over a lip that is round or slanted.
            _ if hit.impact.radius > 0.0 || hit.impact.normal.dot(ahead) > -HEAD_ON => {
                return false;
            }
            None if self.cast(-away * (most + gap)).is_none() => return false,
            _ => start + aside,
        };
        let onward = ahead * CLEARING * gap;
        if self.cast_from(place, onward, Wanted::Facing(0.0)).is_some() {
            return false;
        }
        self.now.offset = place + onward;
        self.spend(CLEARING * gap / way.length());
        true
    }

    /// Goes along a surface that it cannot slide on: off it, ahead, and back onto it.
    fn hop_along(&mut self, guide: &Hit, motion: DVec2, wish: DVec2) -> (f64, Option<Hit>) {
        let (start, lift) = (self.now.offset, guide.normal * guide.roughness);
        let (risen, _) = self.advance(lift);
        let room = HOPPING_ROOM * guide.impact.grain;
        let look = motion.clamp_length_min(room);
        let ahead = self.cast(look);
        let free = ahead.map_or(1.0, |it| it.impact.free) * look.length();
        if ahead.is_some_and(|it| free < if it.impact.grain > 0.0 { room } else { it.gap }) {
            self.now.offset = start;
            return (0.0, None);
        }
        let share = (free / motion.length()).min(1.0);
        self.now.offset += motion * share;
        self.advance(-lift * risen);
        // What would send it back is the other side of a hollow.
        let next = self.cast(wish.normalize() * guide.impact.grain);
        if next.is_some_and(|it| self.along(&it, wish).dot(motion) < 0.0) {
            self.now.offset = start;
            return (0.0, None);
        }
        (share, ahead.filter(|_| share < 1.0))
    }
}
