//! Getting onto one-way floors, and dropping through them.

use glam::DVec2;

use super::Surface;
use super::outcome::Dropping;
use super::solver::{REACH, Solver};
use super::walls::Obstacle;
use crate::query::Wanted;

/// One that is put this deep in a one-way floor, as a share of its height, was meant to be on top.
/// An app's gravity acts before the step that first sees it there.
const PUT_ON_TOP: f64 = 0.2;

/// The same for one that stood on it before it was edited.
const WAS_ON_TOP: f64 = 0.5;

impl Solver<'_, '_> {
    pub fn drops_through(&self, wall: &Obstacle) -> bool {
        let step = self.mover.step;
        let passes = |it: Dropping| it.fall > 0.0 || it.wall == wall.id && wall.past.is_some();
        step.drops_through || step.dropping.is_some_and(passes)
    }

    /// Goes far enough into a one-way floor that it no longer seems to stand there.
    pub fn sink_into_ledge(&mut self) {
        let step = self.mover.step;
        if let Some(floor) = step.floor.filter(|it| step.drops_through && it.is_one_way) {
            self.advance(floor.normal.as_dvec2() * -2.0 * REACH * self.mover.least_gap());
        }
    }

    pub fn dropping_after(&self, wish: DVec2, moved: DVec2) -> Option<Dropping> {
        let step = self.mover.step;
        let up =
            self.mover.up.filter(|up| wish.dot(*up) <= 0.0 && self.now.slide.floor.is_none())?;
        let begun = step.floor.filter(|it| step.drops_through && it.is_one_way);
        let width = self.mover.bounds.size().dot(up.perp().abs().as_vec2());
        let slope = |normal: DVec2| (normal.perp_dot(up) / normal.dot(up)).abs() as f32;
        let least = (0.1 * width).max((2.0 * REACH * self.mover.least_gap()) as f32);
        let begun = begun
            .map(|it| Dropping { wall: it.wall, fall: least + width * slope(it.normal.into()) });
        begun.or(step.dropping).map(|it| Dropping { fall: it.fall + moved.dot(up) as f32, ..it })
    }

    /// Rises out of a one-way floor that it is in through no move of its own or of that floor.
    pub fn mount_ledge(&mut self) {
        let (mover, step) = (self.mover, self.mover.step);
        let floor = step.floor.filter(|it| it.is_one_way).map(|it| it.wall);
        let Some(up) = mover.up.filter(|_| step.is_teleport || floor.is_some()) else { return };
        let height = mover.bounds.size().as_dvec2().dot(up.abs());
        let lift = up * height * if step.is_teleport { PUT_ON_TOP } else { WAS_ON_TOP };
        let mut first = None;
        self.walls.for_each(self.region(self.now.offset, lift), |wall| {
            if step.is_teleport || floor == Some(wall.id) && wall.unedited().is_some() {
                let hit = self.cast_at(wall, self.now.offset + lift, -lift, Wanted::Facing(0.0));
                self.keep_first(&mut first, hit.filter(|it| it.impact.is_one_way));
            }
        });
        if let Some(top) = first.filter(|it| self.surface(it) == Surface::Floor) {
            self.advance(lift * (1.0 - top.impact.free));
            self.now.is_disturbed = true;
        }
    }
}
