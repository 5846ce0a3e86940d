//! Movers that are walls to each other.
//!
//! First all give way to the world's change together, so that stacks and neighbours ride as one. Then
//! those that overlap are parted. Then those that push clear their way. Then they make their own moves
//! in turn, a storey at a time from the ground up, and each storey first rides on the one below.

mod neighbours;
mod places;
mod pushes;

use alloc::{collections::BTreeMap, collections::VecDeque, vec, vec::Vec};

use glam::DVec2;

use super::Slide;
use super::mover::{Change, Mover};
use super::solver::{Progress, Solver};
use super::walls::{Obstacle, Role};
use crate::Bounds;
use crate::order::Rank;
use neighbours::Neighbours;

/// How often one may be asked to give way again, because another could not.
const MOST_RETRIES: u8 = 6;

/// How far down a stack it is seen that one mover bears another.
const TALLEST_LOAD: usize = 64;

pub(crate) struct Member<'a> {
    pub mover: Mover<'a>,
    /// Around all that goes along with it, on its way so far.
    pub bounds: Bounds,
    pub space: u32,
    /// The members that it stood on, its floor first.
    pub bearers: Vec<usize>,
    /// The layers of its solid parts, and those whose members it pushes.
    pub layers: u32,
    pub pushes: u32,
}

/// The shapes around a group.
pub(crate) trait Scenery<'a> {
    fn rank(&self, id: u32) -> Rank;
    /// The member that a shape goes along with.
    fn owner(&self, id: u32) -> Option<usize>;
    /// Visits at least a member's walls in a region, but for those that have an owner.
    fn walls(&self, member: usize, region: Bounds, visit: &mut dyn FnMut(Obstacle<'a>));
    /// Visits those of its walls that have this owner.
    fn shapes_of(&self, member: usize, owner: usize, visit: &mut dyn FnMut(Obstacle<'a>));
}

#[derive(Clone, Default)]
struct State {
    now: Progress,
    /// How many are stacked beneath it.
    storey: usize,
    /// Its offset before anyone's own move.
    base: DVec2,
    /// What it is to the others.
    role: Role,
    /// Whether it has a place among the others. Until then it is no wall to them.
    is_placed: bool,
    /// How far those beneath it may lift it, and how far it can be lifted if that is less.
    most_lift: f64,
    headroom: Option<DVec2>,
    /// Whether it is in the row that is being pushed.
    is_in_row: bool,
}

/// Since when moves count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Since {
    LastStep,
    OwnMoves,
    Now,
}

struct Group<'g, 'a> {
    members: &'g [Member<'g>],
    scenery: &'g dyn Scenery<'a>,
    states: Vec<State>,
    neighbours: Neighbours,
}

/// The members take their turns in this order, unless one stands on another.
pub(crate) fn solve_together<'a>(members: &[Member], scenery: &dyn Scenery<'a>) -> Vec<Slide> {
    let sizes = members.iter().map(|it| it.mover.size as f32 / members.len() as f32);
    let neighbours =
        Neighbours::new(members.len(), (2.0 * sizes.sum::<f32>()).max(f32::MIN_POSITIVE));
    let states = storeys(members).into_iter().map(|storey| State { storey, ..State::default() });
    let mut group = Group { members, scenery, states: states.collect(), neighbours };
    let mut order: Vec<_> = (0..members.len()).collect();
    // The room that a pusher has made must not be taken before it moves.
    order.sort_by_key(|&index| (group.states[index].storey, members[index].pushes == 0));

    group.give_way(&order, Since::LastStep);
    group.part(&order);
    group.place_newcomers(&order);
    let mut has_ridden = group.push(&order);
    group.measure_headroom(&order);
    let storeys: Vec<_> =
        order.chunk_by(|&a, &b| group.states[a].storey == group.states[b].storey).collect();
    for storey in storeys {
        let is_borne_along = |&index: &usize| {
            group.bearers(index).any(|it| group.states[it].now.offset != group.states[it].base)
        };
        if storey.iter().any(is_borne_along) {
            group.give_way(storey, Since::OwnMoves);
            has_ridden = true;
        }
        storey.iter().for_each(|&index| group.make_own_move(index));
    }
    // Own moves make no overlap, but riding on them may, and they may have made room.
    order.retain(|&index| has_ridden || group.states[index].now.slide.is_crushed);
    group.part(&order);
    let states = group.states.into_iter().zip(members);
    states.map(|(state, member)| state.now.finish(&member.mover, !state.is_placed)).collect()
}

/// Those that stand on each other in a ring are taken to stand on the ground.
fn storeys(members: &[Member]) -> Vec<usize> {
    let (mut storeys, mut riders) = (vec![0; members.len()], vec![Vec::new(); members.len()]);
    let mut unknown: Vec<_> = members.iter().map(|it| it.bearers.len()).collect();
    for (index, member) in members.iter().enumerate() {
        member.bearers.iter().for_each(|&bearer| riders[bearer].push(index));
    }
    let mut known: Vec<_> = (0..members.len()).filter(|&it| unknown[it] == 0).collect();
    while let Some(bearer) = known.pop() {
        for &rider in &riders[bearer] {
            storeys[rider] = storeys[rider].max(storeys[bearer] + 1);
            unknown[rider] -= 1;
            known.extend((unknown[rider] == 0).then_some(rider));
        }
    }
    storeys
}

impl<'a> Group<'_, 'a> {
    /// Each gives way to walls and to those beneath it. Then each is stopped by the others, and one that
    /// cannot be pushes them.
    fn give_way(&mut self, movers: &[usize], since: Since) {
        let starts: BTreeMap<_, _> =
            movers.iter().map(|&it| (it, self.states[it].now.clone())).collect();
        let give_way = |group: &Self, index: usize, heeds_all: bool| {
            let mover = &group.members[index].mover;
            let change = if since == Since::LastStep { mover.change() } else { Change::default() };
            let role = |other: usize| match group.bearers(index).any(|it| it == other) {
                _ if !starts.contains_key(&other) && !group.bears(index, other) => {
                    Some(Role::Cornered)
                }
                true => Some(group.states[other].role.max(Role::Pushing)),
                false if !heeds_all || since == Since::OwnMoves && group.bears(index, other) => {
                    None
                }
                false => Some(group.states[other].role),
            };
            let look = |other: usize| Some((role(other)?, group.states[other].now.offset));
            let start = Progress { is_disturbed: false, ..starts[&index].clone() };
            group.solve(index, start, since, look, |solver| solver.give_way(&change))
        };
        for &index in movers {
            (self.states[index].now, self.states[index].role) =
                (give_way(self, index, false).0, Role::Blocking);
            if self.states[index].is_placed
                || since == Since::LastStep && !self.needs_a_place(index)
            {
                self.place(index);
            }
        }

        let is_due = |it: &usize| self.states[*it].is_placed && self.states[*it].now.is_disturbed;
        let mut waiting: VecDeque<_> = movers.iter().copied().filter(is_due).collect();
        let mut retries: BTreeMap<_, _> = waiting.iter().map(|&it| (it, (0, true))).collect();
        while let Some(index) = waiting.pop_front() {
            retries.entry(index).and_modify(|(_, is_waiting)| *is_waiting = false);
            if self.near(index).iter().all(|&it| it == index) {
                continue;
            }
            let (now, overruled) = give_way(self, index, true);
            let state = &mut self.states[index];
            let has_moved = now.offset.distance(state.now.offset)
                > 0.25 * self.members[index].mover.least_gap();
            let outranking = |it: &(u32, Role)| {
                if it.1 == Role::Blocking { Role::Pushing } else { Role::Cornered }
            };
            (state.now, state.role) =
                (now, overruled.iter().map(outranking).fold(state.role, Role::max));
            self.place(index);
            let others = match has_moved {
                true => self.near(index),
                false => overruled.iter().filter_map(|it| self.scenery.owner(it.0)).collect(),
            };
            for other in others.into_iter().filter(|&it| it != index && starts.contains_key(&it)) {
                let (count, is_waiting) = retries.entry(other).or_default();
                if !*is_waiting && *count < MOST_RETRIES {
                    (*count, *is_waiting) = (*count + 1, true);
                    waiting.push_back(other);
                }
            }
        }
    }

    /// One that bears others rises only as far as they can be lifted.
    fn measure_headroom(&mut self, order: &[usize]) {
        for &index in order {
            let lift = |bearer: usize| {
                let mover = &self.members[bearer].mover;
                let climb =
                    if mover.wish == DVec2::ZERO { 0.0 } else { mover.step_height + mover.lip };
                self.states[bearer].most_lift + mover.wish.length() / mover.flatness + climb
            };
            let most_lift = self.bearers(index).map(lift).fold(0.0, f64::max);
            let state = &mut self.states[index];
            (state.base, state.most_lift) = (state.now.offset, most_lift);
        }
        for &index in order.iter().rev() {
            let State { now, most_lift, .. } = &self.states[index];
            let Some(up) = self.members[index].mover.up.filter(|_| *most_lift > 0.0) else {
                continue;
            };
            let (lift, look) = (up * most_lift, |other| self.as_seen_by(index, other));
            let start = Progress { slide: Slide::default(), ..*now };
            let (_, (share, _)) = self.solve(index, start, Since::Now, look, |it| it.advance(lift));
            self.states[index].headroom = (share < 1.0).then_some(lift * share);
        }
    }

    fn make_own_move(&mut self, index: usize) {
        let (start, is_placed) =
            (core::mem::take(&mut self.states[index].now), self.states[index].is_placed);
        let look = |other| self.as_seen_by(index, other).filter(|_| is_placed);
        self.states[index].now =
            self.solve(index, start, Since::LastStep, look, |it| it.make_own_move()).0;
        if is_placed {
            self.place(index);
        }
    }

    /// Those that a mover bears are in its way only where they can be lifted no higher.
    fn as_seen_by(&self, index: usize, other: usize) -> Option<(Role, DVec2)> {
        let State { now, headroom, .. } = &self.states[other];
        let lift = if self.bears(index, other) { (*headroom)? } else { DVec2::ZERO };
        Some((Role::Cornered, now.offset + lift))
    }

    fn bearers(&self, index: usize) -> impl Iterator<Item = usize> {
        let is_lower = move |&it: &usize| self.states[it].storey < self.states[index].storey;
        self.members[index].bearers.iter().copied().filter(is_lower)
    }

    fn bears(&self, index: usize, other: usize) -> bool {
        let beneath = core::iter::successors(Some(other), |&it| self.bearers(it).next());
        let higher = beneath.take_while(|&it| self.states[it].storey > self.states[index].storey);
        higher.take(TALLEST_LOAD).any(|it| self.bearers(it).any(|bearer| bearer == index))
    }

    fn way(&self, index: usize) -> Bounds {
        let Member { bounds, mover, .. } = &self.members[index];
        let there = bounds.moved(self.states[index].now.offset.as_vec2());
        if mover.past.is_some_and(|it| !it.is_heaped) { there.union(*bounds) } else { there }
    }

    fn place(&mut self, index: usize) {
        self.neighbours.add(index, self.members[index].space, self.way(index));
        self.states[index].is_placed = true;
    }

    fn near(&self, index: usize) -> Vec<usize> {
        let Member { mover, space, .. } = &self.members[index];
        self.neighbours.near(*space, self.way(index).grown(0.05 * mover.size as f32))
    }

    /// Has a member do some work. `look` says what each other is to it, and at what offset.
    fn solve<T>(
        &self,
        index: usize,
        start: Progress,
        since: Since,
        look: impl Fn(usize) -> Option<(Role, DVec2)>,
        work: impl FnOnce(&mut Solver) -> T,
    ) -> (Progress, T) {
        let search = |region: Bounds, visit: &mut dyn FnMut(Obstacle<'a>)| {
            self.scenery.walls(index, region, &mut |wall| {
                visit(if since == Since::LastStep {
                    wall
                } else {
                    Obstacle { past: None, ..wall }
                });
            });
            self.others(index, region, since, &look, visit);
        };
        let rank = |id| self.scenery.rank(id);
        let mut solver = Solver::new(&self.members[index].mover, &rank, &search, start);
        let outcome = work(&mut solver);
        (solver.now, outcome)
    }

    /// The same with the others as all its walls, at rest.
    fn solve_among_movers<T>(
        &self,
        index: usize,
        start: Progress,
        look: &dyn Fn(usize) -> Option<(Role, DVec2)>,
        work: impl FnOnce(&mut Solver) -> T,
    ) -> T {
        let search = |region: Bounds, visit: &mut dyn FnMut(Obstacle<'a>)| {
            self.others(index, region, Since::Now, look, visit);
        };
        let rank = |id| self.scenery.rank(id);
        work(&mut Solver::new(&self.members[index].mover, &rank, &search, start))
    }

    fn others(
        &self,
        index: usize,
        region: Bounds,
        since: Since,
        look: &dyn Fn(usize) -> Option<(Role, DVec2)>,
        visit: &mut dyn FnMut(Obstacle<'a>),
    ) {
        let others = self.neighbours.near(self.members[index].space, region);
        for other in others.into_iter().filter(|&it| it != index) {
            let Some((role, offset)) = look(other) else { continue };
            self.scenery.shapes_of(index, other, &mut |wall| {
                let from = match since {
                    Since::LastStep => return visit(Obstacle { role, ..wall.moved(offset) }),
                    Since::OwnMoves => self.states[other].base,
                    Since::Now => offset,
                };
                let resting = wall.at_rest(from);
                visit(Obstacle { role, ..resting.moved(offset - from) });
            });
        }
    }
}
