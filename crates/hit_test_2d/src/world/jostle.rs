//! Keeps the members of a crowd apart, by changing what they wish before they slide.
//!
//! Pushing alone makes a crowd that presses on boil. So each member first gives up the part of its walk
//! that would take it deeper into a neighbour, and is then pushed by some of the depth that is left.
//! All see the others where they start, so the order of the work does not matter.

use alloc::{vec, vec::Vec};

use glam::{DVec2, Vec2};

use super::owners::Owners;
use super::{CollisionWorld, Rank, Runner};
use crate::bvh::{Area, Flags, Item, Scope};
use crate::math::heading;
use crate::query::{Clearance, clearance_of_discs};
use crate::runner::{scratch_for, threads_for};
use crate::{Bounds, MAX_COORDINATE};

/// Equals walk into each other by this share of their width.
const GIVE: f64 = 0.03;

/// The share of what is left of that which they take up in a step.
const EASING: f64 = 0.3;

/// A neighbour that moves off is expected to go this many times as far as in the last step. With less, a
/// queue that sets out never gathers pace.
const ANTICIPATION: f64 = 2.0;

/// A walk that would make less than this share of its headway is shortened, so that a jam comes to rest.
const LEAST_HEADWAY: f64 = 0.2;

/// The share of an overlap that is undone in a step, and the most for all of one member's together.
/// More would overshoot.
const STIFFNESS: f64 = 0.4;
const MOST_STIFFNESS: f64 = 1.2;

/// An overlap of less than this share of their width is undone whole.
const SLIVER: f64 = 0.005;

/// A move of more than this many widths is a leap, which no neighbour holds back.
const LONGEST_WALK: f64 = 2.0;

/// One whose middle is in the boxes of more others than this is in a heap, and only gets away from there.
const MOST_OVERLAPS: usize = 12;

const MEMBERS_PER_THREAD: usize = 128;
const MEMBERS_PER_JOB: usize = 64;

/// A member of a crowd.
#[derive(Clone, Copy, Debug)]
pub struct Jostler<'a> {
    /// All shapes that go along with it.
    pub shapes: &'a [u32],
    /// Those of them that keep apart from others.
    pub solid: &'a [u32],
    /// The layers whose members it keeps apart from.
    pub layers: u32,
    /// The unit vector along which it gives way, if only along one.
    pub axis: Option<Vec2>,
    /// Of two, the lighter gives way more. It must be above 0.
    pub weight: f32,
    /// The move that it would make alone.
    pub wish: Vec2,
    /// How far it went in the last step.
    pub last_move: Vec2,
}

struct Neighbour {
    /// That of its shape, and which of the member's own is beside that.
    rank: (Rank, usize),
    toward: DVec2,
    depth: f64,
    /// How much of that is this member's to undo.
    share: f64,
    /// How far the member may walk that way.
    room: f64,
}

struct Crowd<'a> {
    world: &'a CollisionWorld,
    members: &'a [Jostler<'a>],
    owners: Owners,
}

impl CollisionWorld {
    /// What each member of a crowd should wish instead. [Index](Self::index) first.
    pub fn keep_apart(&self, members: &[Jostler], runner: &impl Runner) -> Vec<Vec2> {
        let owners = Owners::new(members.iter().map(|it| it.shapes));
        let (crowd, mut wishes) =
            (Crowd { world: self, members, owners }, vec![Vec2::ZERO; members.len()]);
        let threads = threads_for(runner, members.len(), MEMBERS_PER_THREAD);
        let jobs = members.chunks(MEMBERS_PER_JOB).zip(wishes.chunks_mut(MEMBERS_PER_JOB));
        runner.for_each(
            scratch_for(&mut Vec::new(), threads),
            jobs,
            |neighbours, (members, wishes)| {
                for (member, wish) in members.iter().zip(wishes) {
                    *wish = crowd.wish_of(member, neighbours).unwrap_or(member.wish);
                }
            },
        );
        wishes
    }
}

impl Crowd<'_> {
    /// `None` if it keeps its own.
    fn wish_of(&self, member: &Jostler, neighbours: &mut Vec<Neighbour>) -> Option<Vec2> {
        let (colliders, wish) = (&self.world.store.colliders, member.wish.as_dvec2());
        let solid = || member.solid.iter().filter(|&&id| self.world.contains(id));
        let bounds = solid().map(|&id| colliders.obb(id).quad.bounds()).reduce(Bounds::union)?;
        let width = f64::from(bounds.size().min_element().max(0.1 * bounds.size().max_element()));
        let on_axis =
            |way: DVec2| member.axis.map_or(way, |it| way.project_onto_normalized(it.into()));
        let walk = Some(on_axis(wish)).filter(|it| it.length() <= LONGEST_WALK * width);
        let walk = walk.unwrap_or_default();

        neighbours.clear();
        if !self.find_neighbours(member, bounds, [width, 2.0 * walk.length()], neighbours) {
            let way = scatter(self.world.rank(*solid().next()?));
            return Some((wish + on_axis(way) * width).as_vec2());
        }
        neighbours.sort_unstable_by_key(|it| it.rank);
        let change = held_back(walk, neighbours) - walk + push(neighbours, width);
        (change != DVec2::ZERO && change.length() < MAX_COORDINATE.into())
            .then(|| (wish + change).as_vec2())
    }

    /// Those within `reach`. Returns `false` in a heap.
    fn find_neighbours(
        &self,
        member: &Jostler,
        bounds: Bounds,
        [width, reach]: [f64; 2],
        neighbours: &mut Vec<Neighbour>,
    ) -> bool {
        let (world, colliders, first) = (self.world, &self.world.store.colliders, member.solid[0]);
        let (group, memberships) = (world.group(first), world.memberships(member.solid));
        let area = Area(bounds.grown(reach as f32));
        let scope = Scope { space: world.space(first), layers: member.layers };
        let (middle, mut overlaps) = (Bounds::around(bounds.center(), Vec2::ZERO), 0);
        world.broad_phase.search(&area, scope, 0.0, |other, limit| {
            let id = other.id();
            if id == first
                || member.shapes.len() > 1 && member.shapes.contains(&id)
                || group.is_some() && world.group(id) == group
            {
                return;
            }
            let owner = self.owners.of(id).map(|it| &self.members[it]);
            if owner.is_some_and(|it| it.shapes.len() > it.solid.len() && !it.solid.contains(&id)) {
                return;
            }
            overlaps += usize::from(owner.is_some() && other.obb.quad.bounds().overlaps(middle));
            if overlaps > MOST_OVERLAPS {
                return *limit = -1.0;
            }
            for (part, &own) in member.solid.iter().enumerate().filter(|it| world.contains(*it.1)) {
                let clearance = self.clearance(colliders.item(own), other, member.axis);
                let Some((toward, depth)) = clearance.filter(|it| it.1 > -reach) else { continue };
                let peer = owner.filter(|it| it.layers & memberships != 0);
                let share = peer.map_or(1.0, |it| {
                    1.0 / (1.0 + f64::from(member.weight) / f64::from(it.weight))
                });
                let leaving = owner.map_or(0.0, |it| it.last_move.as_dvec2().dot(toward).max(0.0));
                // A heavy one walks deep into a light one, and so pushes that one fast.
                let give = EASING * (0.5 * GIVE * width / share - depth.max(0.0));
                let room =
                    (ANTICIPATION * leaving + give - share.max(0.5) * depth.min(0.0)).max(0.0);
                neighbours.push(Neighbour {
                    rank: (world.rank(id), part),
                    toward,
                    depth,
                    share,
                    room,
                });
            }
        });
        overlaps <= MOST_OVERLAPS
    }

    #[inline]
    fn clearance(&self, own: &Item, other: &Item, axis: Option<Vec2>) -> Option<Clearance> {
        let are_discs = own.flags().has(Flags::DISC) && other.flags().has(Flags::DISC);
        let quick = (are_discs && axis.is_none()).then(|| clearance_of_discs(&own.obb, &other.obb));
        quick.flatten().or_else(|| self.clearance_of_any(own, other, axis))
    }

    #[inline(never)]
    fn clearance_of_any(&self, own: &Item, other: &Item, axis: Option<Vec2>) -> Option<Clearance> {
        let place = |item: &Item| scatter(self.world.rank(item.id()));
        let tie = || (place(other) - place(own)).normalize_or(DVec2::X);
        let [mine, yours] = [own, other].map(|it| self.world.store.colliders.placed(it));
        match axis {
            Some(axis) => mine.clearance_along(&yours, axis.into(), tie),
            None => mine.clearance(&yours, tie),
        }
    }
}

/// The nearest move to a walk that all neighbours leave room for. Standing still always is one.
fn held_back(walk: DVec2, neighbours: &[Neighbour]) -> DVec2 {
    let mut way = walk;
    for (index, &Neighbour { toward, room, .. }) in neighbours.iter().enumerate() {
        if way.dot(toward) > room {
            let (aside, mut range) = (toward.perp(), [f64::NEG_INFINITY, f64::INFINITY]);
            for earlier in &neighbours[..index] {
                let rate = earlier.toward.dot(aside);
                let limit = (earlier.room - room * earlier.toward.dot(toward)) / rate;
                if rate > 1e-6 {
                    range[1] = range[1].min(limit);
                } else if rate < -1e-6 {
                    range[0] = range[0].max(limit);
                }
            }
            way = toward * room + aside * walk.dot(aside).min(range[1]).max(range[0]);
        }
    }
    if way == walk {
        return walk;
    }
    way * (way.dot(walk) / (LEAST_HEADWAY * walk.length_squared())).clamp(0.0, 1.0)
}

fn push(neighbours: &[Neighbour], width: f64) -> DVec2 {
    let overlapping = || neighbours.iter().filter(|it| it.depth > 0.0);
    let stiffness = STIFFNESS.min(MOST_STIFFNESS / overlapping().map(|it| it.share).sum::<f64>());
    let undone = |depth: f64| (stiffness * depth).max(depth.min(SLIVER * width));
    overlapping().map(|it| it.toward * -undone(it.depth) * it.share).sum()
}

/// A place in the unit circle. Those of successive ranks fill it evenly.
fn scatter(rank: Rank) -> DVec2 {
    // One over the plastic number and over its square, whose multiples spread well together.
    let [turn, area] = [0xC13F_A9A9_02A6_328F, 0x91E1_0DA5_C79E_7B1D].map(|it: u64| {
        (rank.seed().wrapping_add(1).wrapping_mul(it) >> 11) as f64 / (1_u64 << 53) as f64
    });
    heading(turn * core::f64::consts::TAU) * libm::sqrt(area)
}
