//! What an up direction adds: steps, following the ground, and dropping through it.

use alloc::vec::Vec;

use glam::{DVec2, Vec2};

use super::Surface;
use super::outcome::Dropping;
use super::solver::{Hit, Obstacle, Solver};
use super::travel::HOP;
use crate::Bounds;
use crate::narrow::Blocked;

/// A floor within this many gaps is stood on.
const REACH: f64 = 3.0;

impl Solver<'_, '_> {
    /// What takes it far enough into a one-way floor that this no longer holds it.
    pub fn sinking(&self) -> DVec2 {
        let floor = self.step.floor.filter(|it| self.step.drops_through && it.is_one_way);
        floor.map_or(DVec2::ZERO, |it| {
            it.normal.as_dvec2() * -2.0 * REACH * self.widest_gap(it.wall)
        })
    }

    pub fn drops_through(&self, wall: &Obstacle) -> bool {
        let passes = |it: Dropping| it.fall > 0.0 || it.wall == wall.id && wall.path.is_some();
        self.step.drops_through || self.step.dropping.is_some_and(passes)
    }

    pub fn dropping_after(&self, wish: DVec2, moved: DVec2) -> Option<Dropping> {
        let up = self.up.filter(|up| wish.dot(*up) <= 0.0 && self.slide.floor.is_none())?;
        let begun = self.step.floor.filter(|it| self.step.drops_through && it.is_one_way);
        let width = self.bounds.size().dot(up.perp().abs().as_vec2());
        let slope = |normal: DVec2| (normal.perp_dot(up) / normal.dot(up)).abs() as f32;
        let begun = begun
            .map(|it| Dropping { wall: it.wall, fall: width * (0.1 + slope(it.normal.into())) });
        begun
            .or(self.step.dropping)
            .map(|it| Dropping { fall: it.fall + moved.dot(up) as f32, ..it })
    }

    /// The commonest step is along the same floor as before, with nothing in the way. Trying that
    /// first spares finding the floor twice. If it is not so, nothing is done.
    pub fn stroll(&mut self, wish: DVec2) -> bool {
        let Some((up, floor)) = self.up.zip(self.step.floor) else { return false };
        let (start, normal) = (self.offset, floor.normal.as_dvec2());
        let is_calm = self.slide.touches.is_empty() && !self.step.drops_through;
        if !is_calm
            || wish.dot(up) > 0.0
            || wish.dot(normal) > 0.0
            || self.surface(normal) != Surface::Floor
        {
            return false;
        }
        let motion = self.along(normal, wish, true);
        if motion == DVec2::ZERO || self.cast(motion, &|_| true).is_none() {
            self.offset += motion;
            if self.stand(up) && self.slide.floor.is_some_and(|it| it.normal == floor.normal) {
                return true;
            }
        }
        self.slide.touches.clear();
        (self.offset, self.slide.floor) = (start, None);
        false
    }

    /// Finds the floor after a move. A mover that was on one and has not jumped follows it down.
    pub fn set_down(&mut self, wish: DVec2, moved: DVec2) {
        let Some(up) = self.up else { return };
        let floors = self.slide.touches.iter().filter(|it| it.surface == Surface::Floor);
        let steepest = floors.map(|it| it.normal.as_dvec2().dot(up)).reduce(f64::min);
        let has_jumped =
            wish.dot(up) > 0.0 && !(steepest.is_some() && moved.dot(up) > wish.dot(up));
        let was_grounded =
            (self.step.floor.is_some() || steepest.is_some()) && !self.step.drops_through;
        if has_jumped || self.stand(up) || !was_grounded {
            return;
        }
        // It may have shot up over a crest, and the ground may fall away beyond that.
        let gradient = |rise: f64| libm::sqrt((1.0 - rise * rise).max(0.0)) / rise;
        let gradients = gradient(self.flatness) + steepest.map_or(0.0, gradient);
        let drop = moved.reject_from_normalized(up).length() * gradients + self.step_height();
        // A mask's stair steps add to that, and their size is known only once they are met.
        let most = drop + f64::from(self.bounds.size().max_element());
        let Some(hit) = self.cast(-up * most, &|_| true).map(|hit| self.as_ledge(hit, wish)) else {
            return;
        };
        let Blocked { free, normal, grain, .. } = hit.blocked;
        if free * most <= drop + HOP * grain + REACH * hit.gap
            && self.surface(normal) == Surface::Floor
        {
            self.offset -= up * most * free;
            self.slide.floor = Some(self.note(&hit));
            self.stand(up);
        }
    }

    /// Lists all floors right beneath it, and returns whether there is one.
    fn stand(&mut self, up: DVec2) -> bool {
        let mut floors = Vec::new();
        let reach = |gap: f64| -up * REACH * gap / self.flatness;
        self.walls.for_each(self.near(reach(self.gap)), |wall| {
            let down = reach(self.gap_from(wall));
            let mut floor = self
                .cast_at(wall, self.offset, down, 0.0)
                .map(|hit| self.as_ledge(hit, DVec2::ZERO));
            // At the foot of a steep slope, that may be met first.
            if floor.is_some_and(|hit| self.surface(hit.blocked.normal) != Surface::Floor) {
                floor = self.cast_at(wall, self.offset, down, self.flatness);
                floor = floor.filter(|hit| self.surface(hit.blocked.normal) == Surface::Floor);
            }
            floors.extend(floor);
        });
        floors.sort_unstable_by_key(|it| (self.rank)(it.wall));
        // It stays with the one that has carried it, and else takes the nearest.
        let is_new = |it: &Hit| self.step.floor.is_none_or(|floor| floor.wall != it.wall);
        let main = floors.iter().min_by_key(|it| (is_new(it), it.blocked.time.to_bits())).copied();
        floors.iter().for_each(|floor| _ = self.note(floor));
        self.slide.floor = main.map(|main| self.note(&main)).or(self.slide.floor);
        main.is_some()
    }

    /// Walks onto something low that is in the way. Returns the share of `left` that this took.
    pub fn step_up(
        &mut self,
        hit: &Hit,
        left: DVec2,
        wish: DVec2,
        chosen: &impl Fn(&Obstacle) -> bool,
    ) -> Option<f64> {
        let is_walking = |up: &DVec2| self.step.floor.is_some() && wish.dot(*up) <= 0.0;
        let up = self.up.filter(|up| self.step_height() > 0.0 && is_walking(up))?;
        let across = left.reject_from_normalized(up);
        if self.surface(hit.blocked.normal) != Surface::Wall
            || across.dot(hit.blocked.normal) >= 0.0
        {
            return None;
        }
        let (start, highest) = (self.offset, self.tread(up) + self.step_height() + REACH * hit.gap);
        let (share, _, landing) =
            self.hop(up * (self.step_height() + 2.0 * hit.gap), across, chosen);
        let is_tread = |it: Hit| {
            let is_floor = |it: Hit| self.surface(it.blocked.normal) == Surface::Floor;
            is_floor(self.as_ledge(it, wish))
                && (it.blocked.point.dot(up) <= highest
                    || self.foot(up) >= it.blocked.point.dot(up) - it.gap)
        };
        if share > 0.0
            && share * across.length() > hit.gap.min(0.5 * across.length())
            && landing.is_none_or(is_tread)
        {
            return Some(share);
        }
        self.offset = start;
        None
    }

    /// A round foot meets the edge of a step steeply. That is a floor all the same, to hop along.
    pub fn as_ledge(&self, hit: Hit, wish: DVec2) -> Hit {
        let Some(up) = self.up.filter(|up| self.step_height() > 0.0 && wish.dot(*up) <= 0.0) else {
            return hit;
        };
        let Blocked { normal, point, grain, .. } = hit.blocked;
        let height = point.dot(up) - self.foot(up);
        if self.surface(normal) != Surface::Wall
            || normal.dot(up) < 1e-4
            || point.dot(up) - self.tread(up) > self.step_height() + REACH * hit.gap
        {
            return hit;
        }
        let above =
            point + (up * 8.0 - normal.reject_from_normalized(up).normalize() * 2.0) * hit.gap;
        let region = Bounds::around(point.as_vec2(), Vec2::splat(16.0 * hit.gap as f32));
        let top =
            self.walls.ask(hit.wall, region, |it| it.placed.cast_ray(above, -up, 16.0 * hit.gap));
        let top = top.filter(|it| it.distance > 0.0 && self.surface(it.normal) == Surface::Floor);
        let grain = grain.max((height + 2.0 * hit.gap) / HOP);
        top.map_or(hit, |top| Hit {
            blocked: Blocked { normal: top.normal, grain, is_rough: true, ..hit.blocked },
            ..hit
        })
    }

    /// The height that a step is measured from. A round foot hangs below the edge that it is on.
    fn tread(&self, up: DVec2) -> f64 {
        let foot = self.foot(up);
        let edge = self.step.floor.map_or(foot, |floor| floor.point.as_dvec2().dot(up));
        edge.max(foot).min(foot + self.step_height())
    }

    /// The height of the mover's lowest point, for any way up.
    pub fn foot(&self, up: DVec2) -> f64 {
        self.parts.iter().map(|it| it.lowest(up)).fold(f64::INFINITY, f64::min)
            + self.offset.dot(up)
    }

    fn step_height(&self) -> f64 {
        if self.step.step_height.is_finite() { self.step.step_height.max(0.0).into() } else { 0.0 }
    }

    fn gap_from(&self, wall: &Obstacle) -> f64 {
        self.parts.iter().map(|it| it.tolerance(&wall.placed).into()).fold(self.gap, f64::max)
    }

    fn widest_gap(&self, id: u32) -> f64 {
        self.walls.ask(id, self.near(DVec2::ZERO), |it| Some(self.gap_from(it))).unwrap_or(self.gap)
    }
}
