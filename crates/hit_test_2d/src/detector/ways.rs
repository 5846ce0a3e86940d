//! How shapes have moved since the last step. It is kept only while any shape is swept.

use alloc::vec::Vec;
use core::iter::successors;

use glam::{Affine2, DAffine2};

use super::motion::Motion;
use crate::Bounds;
use crate::buffers::{Column, trim};
use crate::index::{Flags, Item};

/// How many carriers above a shape are searched for one that it shares with another. This keeps a
/// long chain of joints linear.
const MOST_CARRIERS: usize = 8;

/// Something that has moved since the last step and takes shapes along, such as a ship.
///
/// It comes from [`Detector::move_carrier`](super::Detector::move_carrier), and lasts for one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Carrier(u32);

#[derive(Debug)]
struct Trip {
    within: Option<Carrier>,
    before: Affine2,
    now: Affine2,
    /// Takes what was on the carrier to where it is now. `None` if the carrier was flat.
    carry: Option<DAffine2>,
}

/// The ways of two shapes, of which at least one has moved.
pub(super) struct PairWays {
    pub motions: [Option<Motion>; 2],
    /// If the two share a carrier, their motions are as seen from it, and this is its own.
    pub carrier: Option<Motion>,
}

#[derive(Debug, Default)]
pub(super) struct Ways {
    /// In the world.
    motions: Column<Motion>,
    carriers: Column<Carrier>,
    trips: Vec<Trip>,
    /// The shapes that were given a motion or a carrier.
    moved: Vec<u32>,
    swept_count: usize,
    /// Whether a swept shape may yet be inserted before the next step.
    expects_sweeps: bool,
}

impl Ways {
    /// Whether moves are noted down.
    #[inline(always)]
    pub fn are_followed(&self) -> bool {
        self.swept_count > 0 || self.expects_sweeps
    }

    pub fn expect_sweeps(&mut self) {
        self.expects_sweeps = true;
    }

    pub fn count_swept(&mut self, was_swept: bool, is_swept: bool) {
        self.swept_count = self.swept_count + usize::from(is_swept) - usize::from(was_swept);
    }

    /// Adds a leg to a shape's way.
    pub fn extend(&mut self, item: &Item, leg: Motion) {
        let way = self.motions.get(item.id()).map_or(leg, |earlier| earlier.then(&leg));
        let way = followed(item, way);
        if self.motions.set(item.id(), way).is_none() && way.is_some() {
            self.moved.push(item.id());
        }
    }

    pub fn forget_motion(&mut self, id: u32) {
        self.motions.set(id, None);
    }

    pub fn forget(&mut self, id: u32) {
        self.forget_motion(id);
        self.carriers.set(id, None);
    }

    pub fn add_carrier(
        &mut self,
        within: Option<Carrier>,
        before: Affine2,
        now: Affine2,
    ) -> Carrier {
        let from = before.as_daffine2();
        let is_whole = from.matrix2.determinant().is_normal();
        let carry = is_whole.then(|| now.as_daffine2() * from.inverse());
        self.trips.push(Trip { within, before, now, carry });
        Carrier(self.trips.len() as u32 - 1)
    }

    pub fn attach(&mut self, id: u32, carrier: Carrier) {
        if self.carriers.set(id, Some(carrier)).is_none() {
            self.moved.push(id);
        }
    }

    /// A box around a shape's way in the world, and as seen from each of its carriers.
    #[inline]
    pub fn bounds(&self, item: &Item) -> Bounds {
        let obb = &item.obb.quad;
        let in_world =
            self.motions.get(item.id()).map_or_else(|| obb.bounds(), |way| way.bounds(obb));
        if self.trips.is_empty() {
            return in_world;
        }
        let ways = self.carriers_of(item).filter_map(|carrier| self.seen_from(carrier, item));
        ways.fold(in_world, |all, way| all.union(way.bounds(obb)))
    }

    /// `None` if neither has moved, but for being carried together.
    #[inline]
    pub fn of_pair(&self, items: [&Item; 2]) -> Option<PairWays> {
        let shared = self.shared_carrier(items);
        let motions = items.map(|item| match shared {
            Some(carrier) => self.seen_from(carrier, item),
            None => self.motions.get(item.id()).copied(),
        });
        motions.iter().any(Option::is_some).then(|| {
            let trip = shared.and_then(|carrier| self.trip(carrier));
            let carrier =
                trip.and_then(|it| Motion::between(it.before, it.now, it.now.translation));
            PairWays { motions, carrier }
        })
    }

    /// A shape's way, and whether that is as seen from a carrier that it shares with a mover.
    #[inline]
    pub fn as_seen_by(&self, mover: Option<&Item>, item: &Item) -> (Option<Motion>, bool) {
        match mover.and_then(|mover| self.shared_carrier([mover, item])) {
            Some(carrier) => (self.seen_from(carrier, item), true),
            None => (self.motions.get(item.id()).copied(), false),
        }
    }

    #[inline]
    fn shared_carrier(&self, [a, b]: [&Item; 2]) -> Option<Carrier> {
        self.carriers_of(a).find(|&carrier| self.carriers_of(b).any(|it| it == carrier))
    }

    /// Takes away the way of one more shape that has one, and tells which. After the last, the
    /// step is over.
    pub fn pop(&mut self) -> Option<u32> {
        while let Some(id) = self.moved.pop() {
            if self.motions.set(id, None).is_some() | self.carriers.set(id, None).is_some() {
                return Some(id);
            }
        }
        self.trips.clear();
        self.expects_sweeps = false;
        None
    }

    pub fn trim(&mut self) {
        self.motions.trim();
        self.carriers.trim();
        trim(&mut self.trips);
        trim(&mut self.moved);
    }

    fn trip(&self, carrier: Carrier) -> Option<&Trip> {
        self.trips.get(carrier.0 as usize)
    }

    /// The nearest first.
    fn carriers_of(&self, item: &Item) -> impl Iterator<Item = Carrier> {
        let nearest = self.carriers.get(item.id()).copied();
        successors(nearest, |&carrier| self.trip(carrier)?.within).take(MOST_CARRIERS)
    }

    /// A shape's way if one of its carriers had been all along where it is now.
    fn seen_from(&self, carrier: Carrier, item: &Item) -> Option<Motion> {
        let own = self.trip(*self.carriers.get(item.id()).filter(|&&own| own != carrier)?)?;
        let before = (self.trip(carrier)?.carry? * own.before.as_daffine2()).as_affine2();
        followed(item, Motion::between(before, own.now, own.now.translation)?)
    }
}

/// A shape that is not swept is followed too, or a swept one could slip through it as it moves.
/// Only a jump longer than the shape itself is taken for a teleport.
fn followed(item: &Item, way: Motion) -> Option<Motion> {
    let obb = &item.obb.quad;
    let is_swept = item.flags().has(Flags::SWEPT);
    (is_swept || way.travel(obb) <= 2.0 * obb.extents().max_element()).then_some(way)
}
