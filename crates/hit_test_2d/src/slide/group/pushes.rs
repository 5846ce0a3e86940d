//! Shoving movers out of a pusher's way, the farthest of a row first.

use alloc::vec::Vec;

use glam::DVec2;

use super::{Group, Since};
use crate::slide::outcome::Met;
use crate::slide::solver::{Progress, Solver};
use crate::slide::{Slide, Surface, Touch};

/// These bound the time. What is beyond them blocks as a wall does.
const LONGEST_ROW: usize = 256;
const MOST_TURNS: usize = 16;
const MOST_SHOVES: usize = 1024;

/// One pusher's work.
struct Push {
    pusher: usize,
    row: usize,
    shoves: usize,
}

impl Group<'_, '_> {
    /// Returns whether any was shoved.
    pub(super) fn push(&mut self, order: &[usize]) -> bool {
        let mut any = false;
        for &pusher in order {
            if self.members[pusher].pushes != 0 && self.states[pusher].is_placed {
                let mut push = Push { pusher, row: 0, shoves: 0 };
                self.states[pusher].is_in_row = true;
                let touches = self.clear_way(&mut push, pusher, None);
                self.states[pusher].is_in_row = false;
                self.states[pusher].now.slide.touches.extend(touches);
                any |= push.shoves > 0;
            }
        }
        any
    }

    /// Shoves what is in the way of a member's own move, or of a `shove` that it gets.
    fn clear_way(&mut self, push: &mut Push, index: usize, shove: Option<DVec2>) -> Vec<Touch> {
        let (member, mut touches) = (&self.members[index], Vec::new());
        let reach = shove.unwrap_or(member.mover.wish).length() / member.mover.flatness;
        let region = self.way(index).grown(reach as f32 + member.mover.nearness());
        let mut loose = self.neighbours.near(member.space, region);
        loose.retain(|&other| reach > 0.0 && self.may_shove(push, index, other));

        // One that it meets at two places is shoved by turns at each.
        for _ in 0..MOST_TURNS {
            if loose.is_empty() || push.shoves >= MOST_SHOVES {
                break;
            }
            let start = self.states[index].now.offset;
            let way = self.trial(index, &loose, |it| match shove {
                Some(shove) => it.go(shove),
                None => it.make_own_move(),
            });
            // The lowest goes first, as it takes along those that stand on it.
            let met =
                loose.iter().filter_map(|&it| Some((it, self.shove_for(index, it, way - start)?)));
            let Some((other, (motion, touch))) = met.max_by_key(|&(it, (motion, _))| {
                (usize::MAX - self.states[it].storey, motion.length_squared().to_bits())
            }) else {
                break;
            };
            let moved = self.shove(push, other, motion);
            let is_stuck = moved.dot(motion) < 0.99 * motion.length_squared();
            loose.retain(|&it| it != other || !is_stuck);
            touches.retain(|it: &Touch| !it.is_alike(&touch));
            let pace = moved.as_vec2();
            let velocity = self.members[index].mover.velocity(pace);
            touches.push(Touch { met: Met::PushedMover, pace, velocity, ..touch });
        }
        touches
    }

    fn may_shove(&self, push: &Push, index: usize, other: usize) -> bool {
        self.members[other].layers & self.members[push.pusher].pushes != 0
            && !self.states[other].is_in_row
            && push.row < LONGEST_ROW
            && !self.bears(index, other)
            && !self.bears(other, index)
            && !self.bears(other, push.pusher)
    }

    /// How far another must go for a member to make a move. Under an up direction it goes only across.
    fn shove_for(&self, index: usize, other: usize, way: DVec2) -> Option<(DVec2, Touch)> {
        let look = |it: usize| self.as_seen_by(index, it).filter(|_| it == other);
        let meet = |solver: &mut Solver| {
            let hit = solver.cast(way).filter(|it| self.scenery.owner(it.wall) == Some(other))?;
            let (touch, normal) = (solver.touch(&hit), hit.impact.normal);
            let depth = -way.dot(normal) * (1.0 - hit.impact.free);
            let heading = match self.members[other].mover.up {
                Some(up) => -normal.reject_from_normalized(up).try_normalize()?,
                None => -normal,
            };
            let length = (depth / -heading.dot(normal)).min(way.length() + hit.gap);
            (touch.surface == Surface::Wall && length > 0.0).then_some((heading * length, touch))
        };
        self.solve_among_movers(index, self.afresh(index), &look, meet)
    }

    /// Returns how far it has gone.
    fn shove(&mut self, push: &mut Push, index: usize, motion: DVec2) -> DVec2 {
        (push.row, push.shoves, self.states[index].is_in_row) =
            (push.row + 1, push.shoves + 1, true);
        self.clear_way(push, index, Some(motion));
        let end = self.trial(index, &[], |it| it.go(motion));
        let (up, now) = (self.members[index].mover.up, &mut self.states[index].now);
        let moved = end - now.offset;
        // Being pushed down a slope is none of its fall.
        now.pushed += up.map_or(moved, |up| moved.reject_from_normalized(up));
        self.take_along(index, moved, 0);
        (push.row, self.states[index].is_in_row) = (push.row - 1, false);
        moved
    }

    /// Moves a member, and all that stands on it as far as walls allow.
    fn take_along(&mut self, index: usize, moved: DVec2, height: usize) {
        if moved == DVec2::ZERO {
            return;
        }
        let mut riders = self.near(index);
        riders.retain(|&it| self.bearers(it).next() == Some(index) && !self.states[it].is_in_row);
        let now = &mut self.states[index].now;
        (now.offset, now.is_shoved) = (now.offset + moved, true);
        self.place(index);
        // The foremost makes room for those behind it.
        let lead =
            |&it: &usize| (self.members[it].mover.anchor + self.states[it].now.offset).dot(moved);
        riders.sort_by(|a, b| lead(b).total_cmp(&lead(a)));
        for rider in riders.into_iter().filter(|_| height < LONGEST_ROW) {
            let end = self.trial(rider, &[index], |it| _ = it.glide(moved, false));
            self.take_along(rider, end - self.states[rider].now.offset, height + 1);
        }
    }

    /// Where some work would bring a member if some others were not there.
    fn trial(&self, index: usize, absent: &[usize], work: impl FnOnce(&mut Solver)) -> DVec2 {
        let look = |other| self.as_seen_by(index, other).filter(|_| !absent.contains(&other));
        self.solve(index, self.afresh(index), Since::Now, look, work).0.offset
    }

    fn afresh(&self, index: usize) -> Progress {
        Progress { slide: Slide::default(), ..self.states[index].now }
    }
}
