//! Going along the ground's own line, a stretch at a time, so that a long move meets every slope,
//! step and edge that many short ones would.

use glam::DVec2;

use super::Surface;
use super::glide::{CLEARING, Glided};
use super::hit::Hit;
use super::solver::{REACH, Solver};

/// How often it may take up another floor without getting on.
const MOST_STALLS: u32 = 3;

/// A move under an up direction.
#[derive(Clone, Copy)]
struct Gait {
    wish: DVec2,
    up: DVec2,
    /// The unit vector across, and how far it wishes to go that way.
    forward: DVec2,
    pace: f64,
}

impl Gait {
    /// The way along a floor, for each unit across.
    fn along(&self, normal: DVec2) -> DVec2 {
        self.forward - self.up * (self.forward.dot(normal) / self.up.dot(normal))
    }
}

impl Solver<'_, '_> {
    pub fn move_with_up(&mut self, wish: DVec2, up: DVec2) {
        let (forward, pace) = wish.reject_from_normalized(up).normalize_and_length();
        let gait = Gait { wish, up, forward: if pace > 0.0 { forward } else { DVec2::ZERO }, pace };
        let (start, is_rising) = (self.now.offset, wish.dot(up) > 0.0);
        self.tread = self.last_tread().filter(|_| !is_rising);
        if !is_rising && self.stroll(&gait) {
            return;
        }
        self.sink_into_ledge();
        let may_stand = !is_rising && (self.tread.is_some() || self.mover.past.is_none());
        let mut floor = may_stand.then(|| self.set_down(up, 0.0, gait.forward)).flatten();
        let is_grounded = loop {
            if floor.is_some_and(|floor| self.walk(floor, &gait)) {
                break true;
            }
            self.tread = None;
            match self.glide(wish, !is_rising) {
                Glided::Landed(landing) => floor = Some(landing),
                Glided::AlongFloor => break true,
                Glided::Aloft => break !is_rising,
            }
        };
        if is_grounded {
            self.stand(up, gait.forward);
        }
        self.now.slide.dropping = self.dropping_after(wish, self.now.offset - start);
    }

    /// The commonest step is along the same floor as before, to its end or to a tall wall. Trying that
    /// first spares finding the floor twice. If it is not so, nothing is done.
    fn stroll(&mut self, gait: &Gait) -> bool {
        let step = self.mover.step;
        let Some((floor, past)) = step.floor.zip(self.mover.past) else { return false };
        let (start, normal) = (self.now.offset, floor.normal.as_dvec2());
        let is_calm =
            self.now.slide.touches.is_empty() && !step.drops_through && !self.now.is_shoved;
        if !is_calm || self.surface_facing(normal, 0.0) != Surface::Floor {
            return false;
        }
        let motion = gait.along(normal) * gait.pace;
        let (length, side) = (motion.length(), usize::from(motion.dot(normal.perp()) > 0.0));
        let unsure = length - f64::from(past.run[side].max(0.0));
        if unsure > 0.0 && (past.run[0] + past.run[1] <= 0.0 || length > self.mover.size) {
            return false;
        }
        let (share, obstacle) =
            if motion == DVec2::ZERO { (1.0, None) } else { self.advance(motion) };
        if obstacle.as_ref().is_none_or(|it| self.stops_dead(it, gait, past.run)) {
            obstacle.iter().for_each(|it| _ = self.note(it));
            self.spend(share);
            self.stand(gait.up, gait.forward);
            // The floor that it has come to must reach back to where the last one ended.
            let is_whole = f64::from(self.now.run[1 - side]) + self.mover.least_gap() >= unsure;
            if is_whole && self.now.slide.floor.is_some_and(|it| it.normal == floor.normal) {
                return true;
            }
        }
        self.now.slide.touches.clear();
        (self.now.offset, self.now.slide.floor) = (start, None);
        self.now.slide.path.clear();
        (self.now.run, self.now.is_wedged, self.time_left) = ([0.0; 2], false, 1.0);
        false
    }

    /// Whether there is plainly no way over a wall, under it or down beside it. The floor has this `run`.
    fn stops_dead(&self, wall: &Hit, gait: &Gait, run: [f32; 2]) -> bool {
        let (up, lip) = (gait.up, self.mover.lip + REACH * wall.gap);
        self.surface(wall) == Surface::Wall
            && self.height_of(wall.end_toward(up), up)
                > self.highest_step(wall).max(self.longest_slip(wall))
            && wall.impact.normal.dot(up).abs() < 1e-4
            && wall.end_toward(-up).dot(up) < -self.foot(-up) - lip
            && f64::from(run[0].min(run[1])) > lip + gait.pace
    }

    /// Returns whether it is still on the ground when its move is done or blocked.
    fn walk(&mut self, mut floor: Hit, gait: &Gait) -> bool {
        let Gait { wish, up, forward, pace } = *gait;
        if self.leaves_ground(&floor, gait) && wish.dot(floor.impact.normal) > 0.0 {
            return false;
        }
        let mut stalls = 0;
        loop {
            self.tread_on(&floor);
            if pace == 0.0 || !self.begin_leg() {
                return true;
            }
            let (start, way) = (self.now.offset, gait.along(floor.normal) * pace);
            let [straight, more] =
                self.stride(&floor, way, 4.0 * floor.impact.grain).map(|it| it / way.length());
            let time = (straight + more).min(self.time_left);
            let risen = match floor.roughness > 0.0 {
                true => floor.roughness * self.advance(up * floor.roughness).0,
                false => 0.0,
            };
            let (mut share, mut obstacle) = self.advance(way * time);
            let unsure = (time * share - straight).max(0.0);

            if share == 0.0 {
                self.now.offset = start;
            } else if obstacle.is_some() && risen == 0.0 && unsure == 0.0 {
                floor.impact.point +=
                    if floor.is_at_corner() { DVec2::ZERO } else { way * time * share };
            } else {
                // It may have shot up over a crest, and the ground may fall away beyond that.
                let gradients = self.steepest_gradient() + (way.dot(up) / pace).max(0.0);
                let drop = unsure * pace * gradients + self.highest_step(&floor);
                let level = self.now.offset - up * risen;
                match self.look_down(up, risen + drop, forward) {
                    Ok((next, distance)) if !self.leaves_ground(&next, gait) => {
                        self.come_down(&next, up, distance);
                        floor = next;
                    }
                    // It has hopped onto something that is too steep.
                    Err(Some((steep, distance))) if distance < risen - steep.gap => {
                        (self.now.offset, share, obstacle) = (start, 0.0, Some(steep));
                    }
                    _ => {
                        // Beyond the edge it went its own way, and not the ground's.
                        self.advance(level - self.now.offset + up * (wish - way).dot(up) * unsure);
                        self.spend(time * share);
                        return false;
                    }
                }
            }
            self.spend(time * share);
            stalls = if share > 0.0 { 0 } else { stalls + 1 };

            let Some(obstacle) = obstacle else { continue };
            self.tread_on(&floor);
            let next = self.as_floor(&obstacle, up, forward).filter(|_| stalls < MOST_STALLS);
            if let Some(next) = next.or_else(|| self.step_up(&obstacle, gait)) {
                floor = next;
            } else if !self.slip_past(&obstacle, way) && !self.slip_around(&obstacle, way) {
                self.note(&obstacle);
                // Against a wall, it may stand on no more than a lip in that.
                return !(wish.dot(up) < 0.0 && self.slip_past(&floor, up * wish.dot(up)));
            }
        }
    }

    /// A round foot would roll down around any edge. It does only where the ground goes on, or its
    /// wish presses it down.
    fn leaves_ground(&self, floor: &Hit, gait: &Gait) -> bool {
        let Gait { wish, up, forward, .. } = *gait;
        let (normal, grain) = (floor.impact.normal, floor.impact.grain);
        let is_held =
            wish.dot(normal) <= 0.0 && self.surface_facing(normal, grain) == Surface::Floor;
        let falls_away =
            floor.is_at_corner() && normal.dot(forward) > 1e-6 && floor.impact.smooth.is_none();
        falls_away && !is_held && !self.ground_goes_on(floor, up, forward)
    }

    /// Gets onto something low that is in the way, and returns that as the new floor.
    fn step_up(&mut self, hit: &Hit, gait: &Gait) -> Option<Hit> {
        let Gait { up, forward, pace, .. } = *gait;
        let (start, top, highest) = (self.now.offset, hit.end_toward(up), self.highest_step(hit));
        let room = highest - self.height_of(top, up);
        if room < 0.0 {
            return None;
        }
        // No higher than it takes at first, as there may be a lintel.
        let needed = (top.dot(up) - self.foot(up)).max(0.0) + hit.gap;
        for lift in [needed, needed + room] {
            let risen = lift * self.advance(up * lift).0;
            if self.advance(forward * CLEARING * hit.gap).1.is_none()
                && let Ok((tread, distance)) = self.look_down(up, risen + REACH * hit.gap, forward)
                && self.height_of(tread.impact.point, up) <= highest
            {
                self.come_down(&tread, up, distance);
                self.spend(CLEARING * hit.gap / pace);
                return Some(tread);
            }
            self.now.offset = start;
        }
        None
    }
}
