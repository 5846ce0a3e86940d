//! How shapes have moved since the last step. It is kept only while any shape is swept.

use alloc::vec::Vec;
use core::iter::successors;

use glam::Affine2;

use super::motion::Motion;
use super::shapes::Shapes;
use super::trails::Trails;
use crate::Bounds;
use crate::buffers::Column;
use crate::index::{Flags, Item, Passage};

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
}

/// The ways of two shapes, of which at least one has moved.
pub(super) struct PairWays {
    pub motions: [Option<Motion>; 2],
    /// If the two share a carrier, their motions are as seen from it, and this is its own.
    pub carrier: Option<Motion>,
}

#[derive(Debug, Default)]
pub(super) struct Ways {
    pub trails: Trails,
    carriers: Column<Carrier>,
    trips: Vec<Trip>,
    swept_count: usize,
    /// Whether a swept shape may yet be inserted before the next step.
    expects_sweeps: bool,
    /// Since the last trim: whether any step was followed, and the most trips in one.
    was_followed: bool,
    busiest: usize,
}

impl Ways {
    /// Whether moves are noted down.
    #[inline(always)]
    pub fn are_followed(&self) -> bool {
        self.has_swept() || self.expects_sweeps || self.trails.are_in_use
    }

    #[inline(always)]
    pub fn has_swept(&self) -> bool {
        self.swept_count > 0
    }

    /// If not, no shape has a way.
    pub fn may_have_any(&self) -> bool {
        self.trails.are_in_use || !self.trips.is_empty()
    }

    pub fn expect_sweeps(&mut self) {
        self.expects_sweeps = true;
    }

    pub fn count_swept(&mut self, was_swept: bool, is_swept: bool) {
        self.swept_count = self.swept_count + usize::from(is_swept) - usize::from(was_swept);
    }

    pub fn forget(&mut self, id: u32) {
        self.trails.forget(id);
        self.carriers.set(id, None);
    }

    #[inline]
    pub fn add_carrier(
        &mut self,
        within: Option<Carrier>,
        before: Affine2,
        now: Affine2,
    ) -> Carrier {
        self.trips.push(Trip { within, before, now });
        Carrier(self.trips.len() as u32 - 1)
    }

    #[inline]
    pub fn attach(&mut self, id: u32, carrier: Carrier) {
        // One that was kept from an earlier step would never be cleared away.
        self.carriers.set(id, self.trip(carrier).map(|_| carrier));
    }

    /// A box around a shape's way in the world, and as seen from each of its carriers.
    #[inline]
    pub fn bounds(&self, item: &Item, shapes: &Shapes) -> Bounds {
        let obb = &item.obb.quad;
        let ways = self.trails.motion(item, shapes).into_iter().chain(self.on_carriers(item));
        ways.fold(obb.bounds(), |all, way| all.union(way.bounds(obb)))
    }

    /// It holds the same ways, and is tight for a swept shape.
    #[inline(always)]
    pub fn passage(&self, item: &Item, shapes: &Shapes) -> Passage {
        let end = item.obb.quad.bounds();
        let mut all = Passage { start: end.grown(self.trails.drift(item.id())), end };
        if item.flags().has(Flags::SWEPT) {
            all = self.trails.motion(item, shapes).map_or(all, |way| way.passage(&item.obb));
        }
        if !self.trips.is_empty() && self.carriers.get(item.id()).is_some() {
            // Seen from its own carrier, it rests.
            all.start = all.start.union(end);
            all = self.on_carriers(item).fold(all, |all, way| all.union(way.passage(&item.obb)));
        }
        all
    }

    /// `None` if neither has moved, but for being carried together.
    #[inline]
    pub fn of_pair(&self, items: [&Item; 2], shapes: &Shapes) -> Option<PairWays> {
        let shared = self.shared_carrier(items);
        let motions = items.map(|item| match shared {
            Some(carrier) => self.seen_from(carrier, item),
            None => self.trails.motion(item, shapes),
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
    pub fn as_seen_by(
        &self,
        mover: Option<&Item>,
        item: &Item,
        shapes: &Shapes,
    ) -> (Option<Motion>, bool) {
        match mover.and_then(|mover| self.shared_carrier([mover, item])) {
            Some(carrier) => (self.seen_from(carrier, item), true),
            None => (self.trails.motion(item, shapes), false),
        }
    }

    #[inline]
    fn shared_carrier(&self, [a, b]: [&Item; 2]) -> Option<Carrier> {
        self.carriers_of(a).find(|&carrier| self.carriers_of(b).any(|it| it == carrier))
    }

    /// Ends the step. No shape but the `moving` ones has a way.
    pub fn end(&mut self, moving: &[u32]) {
        self.trails.forget_all(moving);
        if !self.trips.is_empty() {
            moving.iter().for_each(|&id| _ = self.carriers.set(id, None));
        }
        self.busiest = self.busiest.max(self.trips.len());
        self.trips.clear();
        self.was_followed |= self.are_followed();
        self.expects_sweeps = false;
    }

    pub fn trim(&mut self, ids: usize) {
        self.trails.trim(if core::mem::take(&mut self.was_followed) { ids } else { 0 });
        self.carriers.trim();
        self.trips.shrink_to(2 * core::mem::take(&mut self.busiest));
    }

    fn trip(&self, carrier: Carrier) -> Option<&Trip> {
        self.trips.get(carrier.0 as usize)
    }

    /// The nearest first.
    fn carriers_of(&self, item: &Item) -> impl Iterator<Item = Carrier> {
        let nearest = self.carriers.get(item.id()).copied();
        successors(nearest, |&carrier| self.trip(carrier)?.within).take(MOST_CARRIERS)
    }

    #[inline]
    fn on_carriers(&self, item: &Item) -> impl Iterator<Item = Motion> {
        self.carriers_of(item).skip(1).filter_map(|carrier| self.seen_from(carrier, item))
    }

    /// A shape's way if one of its carriers had been all along where it is now.
    fn seen_from(&self, carrier: Carrier, item: &Item) -> Option<Motion> {
        let own = self.trip(*self.carriers.get(item.id()).filter(|&&own| own != carrier)?)?;
        let Trip { before, now, .. } = self.trip(carrier)?;
        let from = Some(before.as_daffine2()).filter(|it| it.matrix2.determinant().is_normal())?;
        let before = (now.as_daffine2() * from.inverse() * own.before.as_daffine2()).as_affine2();
        Motion::between(before, own.now, own.now.translation)?.if_followed(item)
    }
}
