//! Parting movers that overlap, and finding places for new ones.

use alloc::{collections::BTreeMap, vec::Vec};
use core::iter::successors;

use glam::{DVec2, IVec2, Vec2};

use super::{Group, Since, State};
use crate::Bounds;
use crate::math::heading;
use crate::shape::lattice::Area;
use crate::slide::mover::Change;
use crate::slide::solver::{Progress, Solver};
use crate::slide::walls::Role;
use crate::slide::yielding::Yielding;

/// One whose middle is in the boxes of more others than this is in a heap, and is given a new place.
const MOST_OVERLAPS: usize = 8;

/// How many places in a row one tries for that in a step, before it looks ever farther out.
const MOST_SPOTS: u32 = 16;

/// The spots lie as a sunflower's seeds do: by this angle apart, and this many sizes times the root of
/// their number from the middle. Circles then just fit.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
const SPOT_SPACING: f64 = 0.65;

/// Heaps within a square of this many sizes share their spots.
const HEAP_SIZE: f64 = 16.0;

impl Group<'_, '_> {
    /// Newcomers find their places after the others.
    pub(super) fn needs_a_place(&self, index: usize) -> bool {
        let past = self.members[index].mover.past;
        past.is_none_or(|it| it.is_heaped) || self.overlapping_boxes(index) > MOST_OVERLAPS
    }

    fn overlapping_boxes(&self, index: usize) -> usize {
        let (member, offset) = (&self.members[index], self.states[index].now.offset);
        let middle = Bounds::around((member.mover.anchor + offset).as_vec2(), Vec2::ZERO);
        self.neighbours.near(member.space, middle).len()
    }

    /// Takes each out of those that it overlaps.
    pub(super) fn part(&mut self, movers: &[usize]) {
        for &index in movers {
            let State { now, is_placed, .. } = &self.states[index];
            if *is_placed
                && (now.scale < 1.0
                    || now.slide.is_crushed
                    || self.overlaps_others(index, now.offset))
            {
                self.states[index].now = self.pushed_out(index);
                self.place(index);
            }
        }
    }

    pub(super) fn place_newcomers(&mut self, order: &[usize]) {
        let mut unplaced: Vec<_> =
            order.iter().copied().filter(|&it| !self.states[it].is_placed).collect();
        // From the ground up and from the walls in, so that each has somewhere to give way to.
        let priority = |index: usize| {
            let (mover, now) = (&self.members[index].mover, &self.states[index].now);
            (mover.up.map_or(0.0, |up| up.dot(mover.anchor + now.offset)), !now.is_disturbed)
        };
        unplaced.sort_by(|&a, &b| {
            let [a, b] = [a, b].map(priority);
            a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
        });
        // The middle of each heap, and the number of its next spot.
        let mut heaps = BTreeMap::<(u32, [i32; 2]), (DVec2, u32)>::new();
        for index in unplaced {
            let (member, start) = (&self.members[index], &self.states[index].now);
            let has_room = |now: &Progress| !self.overlaps_others(index, now.offset);
            let nearby = || {
                let is_in_the_open = !self.among_others(index, start.offset, |it| it.is_buried());
                is_in_the_open
                    .then(|| self.pushed_out(index))
                    .filter(|it| !it.slide.is_crushed && has_room(it))
            };
            let found = Some(start.clone()).filter(has_room).or_else(nearby).or_else(|| {
                let at = member.mover.anchor + start.offset;
                let square: IVec2 = Area::cell_at(at / (HEAP_SIZE * member.mover.size));
                let (middle, next) = heaps.entry((member.space, square.into())).or_insert((at, 0));
                let spacing = SPOT_SPACING * member.mover.size;
                let radius = |number: u32| spacing * libm::sqrt(number.into());
                let keep_within = |solver: &mut Solver, number: u32| {
                    let reach = Vec2::splat((radius(number) + member.mover.size) as f32);
                    solver.walls.keep_to(Bounds::around(middle.as_vec2(), reach));
                };
                let is_free = |solver: &mut Solver, number: u32| {
                    let way = heading(GOLDEN_ANGLE * f64::from(number));
                    solver.now.offset = start.offset;
                    solver.advance(*middle + way * radius(number) - at);
                    has_room(&solver.now)
                };
                let find = |solver: &mut Solver| {
                    keep_within(solver, *next + MOST_SPOTS);
                    let is_near = (0..MOST_SPOTS).any(|_| {
                        *next += 1;
                        is_free(solver, *next)
                    });
                    // A crowd may stand on all those, step after step. It cannot reach beyond these.
                    let leaps = successors(Some(MOST_SPOTS), |it| it.checked_mul(2));
                    let mut leaps = leaps.take_while(|&it| it as usize <= 8 * self.members.len());
                    is_near
                        || leaps.any(|leap| {
                            keep_within(solver, *next + leap);
                            is_free(solver, *next + leap)
                        })
                };
                let (now, is_found) = self.solve(index, start.clone(), Since::Now, |_| None, find);
                is_found.then_some(now)
            });
            if let Some(now) = found {
                self.states[index].now = now;
                self.place(index);
            }
        }
    }

    fn overlaps_others(&self, index: usize, offset: DVec2) -> bool {
        !self.among_others(index, offset, |it| it.is_clear())
    }

    /// Asks about a member at some offset, as if the others were all its walls.
    fn among_others(&self, index: usize, offset: DVec2, ask: impl Fn(&Yielding) -> bool) -> bool {
        let look = |other: usize| Some((Role::Wall, self.states[other].now.offset));
        let start = Progress { offset, ..Progress::default() };
        self.solve_among_movers(index, start, &look, |it| ask(&Yielding::new(it, &Change::FRESH)))
    }

    fn pushed_out(&self, index: usize) -> Progress {
        let look = |other: usize| Some((Role::Wall, self.states[other].now.offset));
        let work = |solver: &mut Solver| solver.give_way(&Change::default());
        let mut start = self.states[index].now.clone();
        start.slide.is_crushed &= start.is_run_over;
        self.solve(index, start, Since::Now, look, work).0
    }
}
