//! How shapes have moved since the last step. It is kept only while any shape is swept or slides.

use alloc::vec::Vec;
use core::iter::successors;

use glam::{Affine2, Vec2};

use super::formers::Formers;
use super::routes::Routes;
use super::shapes::Shapes;
use super::trails::Trails;
use crate::bvh::{Flags, Item, Passage};
use crate::math::buffers::Column;
use crate::query::time_of_impact::motion::Motion;
use crate::{Bounds, ROUNDING};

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

impl Trip {
    #[inline]
    fn is_mirrored(&self) -> bool {
        self.before.matrix2.determinant() * self.now.matrix2.determinant() < 0.0
    }

    fn has_kept_its_axes_on(&self, parent: &Self) -> bool {
        let carried = parent.now.matrix2 * parent.before.matrix2.inverse() * self.before.matrix2;
        let size = self.now.matrix2.x_axis.abs().max(self.now.matrix2.y_axis.abs()).max_element();
        carried.abs_diff_eq(self.now.matrix2, 64.0 * ROUNDING * size)
    }
}

/// The ways of two shapes, of which at least one has moved.
pub(super) struct PairWays {
    pub motions: [Option<Motion>; 2],
    /// If the two share a carrier, their motions are as seen from it, and this is its own.
    pub carrier: Option<Motion>,
    /// If not, they are tested on the way only because one has slid.
    pub is_swept: bool,
}

#[derive(Debug, Default)]
pub(super) struct Ways {
    pub trails: Trails,
    pub routes: Routes,
    pub formers: Formers,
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
        self.trails.are_in_use || !self.trips.is_empty() || self.formers.walls != 0
    }

    pub fn expect_sweeps(&mut self) {
        self.expects_sweeps = true;
    }

    pub fn count_swept(&mut self, was_swept: bool, is_swept: bool) {
        self.swept_count = self.swept_count + usize::from(is_swept) - usize::from(was_swept);
    }

    pub fn forget(&mut self, id: u32) {
        self.forget_way(id);
        self.trails.paces.set(id, None);
        self.carriers.set(id, None);
    }

    pub fn forget_way(&mut self, id: u32) {
        self.trails.forget(id);
        self.routes.forget(id);
        self.formers.forget(id);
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
    pub fn attach(&mut self, id: u32, carrier: Carrier, shapes: &Shapes) {
        // One that was kept from an earlier step would never be cleared away.
        self.carriers.set(id, self.trip(carrier).map(|_| carrier));
        if self.has_flipped(carrier) {
            self.follow_flip(id, shapes);
        }
    }

    #[inline]
    fn has_flipped(&self, carrier: Carrier) -> bool {
        self.trip(carrier).is_some_and(Trip::is_mirrored)
    }

    /// A flip takes no time, so what it throws to the other side has only come along with what flipped.
    /// That is not so for one that has itself come from farther away than it now is from the flip.
    #[cold]
    fn follow_flip(&mut self, id: u32, shapes: &Shapes) -> Option<()> {
        let (item, own_before) = (shapes.item(id), self.trails.before(id)?);
        let &Trip { before, now, .. } = self.trip(self.flipped(item)?)?;
        let [thrown, there] =
            [now * before.inverse() * own_before, shapes.frame(id)?].map(|it| it.translation);
        (thrown.distance(there) <= there.distance(now.translation)).then(|| {
            self.trails.replace(item, Motion::between(before, now, now.translation), shapes)
        })
    }

    /// The outermost of a shape's carriers that has been mirrored.
    fn flipped(&self, item: &Item) -> Option<Carrier> {
        self.carriers_of(item).take_while(|&it| self.has_flipped(it)).last()
    }

    /// A box around a shape's way in the world, and as seen from each of its carriers.
    #[inline]
    pub fn bounds(&self, id: u32, shapes: &Shapes) -> Bounds {
        let item = shapes.item(id);
        let obb = &item.obb.quad;
        let ways = self.trails.motion(id, shapes).into_iter().chain(self.on_carriers(item));
        let all = ways.fold(obb.bounds(), |all, way| all.union(way.bounds(obb)));
        let all = all.grown(self.formers.excess(id, shapes).unwrap_or(0.0));
        self.routes
            .extent(id)
            .map_or(all, |(offset, detour)| all.union(all.moved(-offset)).grown(detour))
    }

    /// It holds the same ways, and is tight for a swept shape.
    #[inline(always)]
    pub fn passage(&self, item: &Item, shapes: &Shapes) -> Passage {
        let (id, end) = (item.id(), item.obb.quad.bounds());
        let mut all = Passage { start: end.grown(self.trails.drift(id)), end };
        if item.flags().has(Flags::SWEPT) {
            all = self.trails.motion(id, shapes).map_or(all, |way| way.passage(&item.obb));
        }
        if !self.trips.is_empty() && self.carriers.get(id).is_some() {
            // Seen from its own carrier, it rests.
            all.start = all.start.union(end);
            all = self
                .on_carriers(shapes.item(id))
                .fold(all, |all, way| all.union(way.passage(&item.obb)));
        }
        all.start =
            self.formers.excess(id, shapes).map_or(all.start, |it| all.start.union(end).grown(it));
        if self.routes.any_is_sought
            && let Some((offset, detour)) = self.routes.extent(id)
        {
            let margin =
                detour + 4.0 * (item.obb.tolerance + ROUNDING * offset.abs().max_element());
            all = Passage {
                start: all.start.moved(-offset).grown(margin),
                end: all.end.grown(margin),
            };
        }
        all
    }

    /// `None` if they are to be tested only where they end: neither has moved but for being carried
    /// together, or one has slid among walls of which the other is one.
    #[inline]
    pub fn of_pair(&self, ids @ [a, b]: [u32; 2], shapes: &Shapes) -> Option<PairWays> {
        let (items, routes) = (ids.map(|id| shapes.item(id)), ids.map(|id| self.routes.of(id)));
        let is_swept = (items[0].flags() | items[1].flags()).has(Flags::SWEPT);
        let is_wall_of =
            |wall, mover| shapes.layers(wall).memberships & self.routes.walls(mover) != 0;
        if !is_swept && routes[0] == routes[1] || is_wall_of(a, b) || is_wall_of(b, a) {
            return None;
        }
        let shared = self.shared_carrier(items);
        let motions = items.map(|item| match shared {
            _ if !is_swept && self.is_mirrored(item.id(), shapes) => None,
            Some(carrier) => self.seen_from(carrier, item),
            None => self.trails.motion(item.id(), shapes),
        });
        (motions.iter().any(Option::is_some) || routes[0] != routes[1]).then(|| {
            let trip = shared.and_then(|carrier| self.trip(carrier));
            let carrier =
                trip.and_then(|it| Motion::between(it.before, it.now, it.now.translation));
            PairWays { motions, carrier, is_swept }
        })
    }

    fn is_mirrored(&self, id: u32, shapes: &Shapes) -> bool {
        let frames = self.trails.before(id).zip(shapes.frame(id));
        frames.is_some_and(|(before, now)| {
            before.matrix2.determinant() * now.matrix2.determinant() < 0.0
        })
    }

    #[inline]
    fn shared_carrier(&self, [a, b]: [&Item; 2]) -> Option<Carrier> {
        self.carriers_of(a).find(|&carrier| self.carriers_of(b).any(|it| it == carrier))
    }

    /// Ends the step. No shape but the `moving` ones has a way.
    pub fn end(&mut self, moving: &[u32], shapes: &Shapes) {
        self.trails.end_step(moving, shapes);
        self.routes.clear(moving);
        self.formers.clear();
        if !self.trips.is_empty() {
            moving.iter().for_each(|&id| _ = self.carriers.set(id, None));
        }
        self.busiest = self.busiest.max(self.trips.len());
        self.trips.clear();
        self.was_followed |= self.are_followed();
        self.expects_sweeps = false;
    }

    /// Tells of each shape that loses its pace.
    pub fn trim(&mut self, ids: usize, lost_pace: impl FnMut(u32)) {
        let followed = if core::mem::take(&mut self.was_followed) { ids } else { 0 };
        self.trails.trim(followed);
        self.trails.paces.trim(followed, lost_pace);
        self.routes.trim();
        self.formers.trim();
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
        let own = *self.carriers.get(item.id()).filter(|&&own| own != carrier)?;
        let trip @ Trip { before, now, .. } = self.trip(carrier)?;
        let own = self.trip(self.flipped(item).filter(|_| !trip.is_mirrored()).unwrap_or(own))?;
        // What has only shifted on its parent swings with that.
        let swings_with = |child: &&Trip| {
            let parent = self.trip(child.within.filter(|&it| it != carrier)?)?;
            child.has_kept_its_axes_on(parent).then_some(parent)
        };
        let pivot = successors(Some(own), swings_with).take(MOST_CARRIERS).last()?.now.translation;
        let from = Some(before.as_daffine2()).filter(|it| it.matrix2.determinant().is_normal())?;
        let before = (now.as_daffine2() * from.inverse() * own.before.as_daffine2()).as_affine2();
        let slid = self.routes.extent(item.id()).map_or(Vec2::ZERO, |it| it.0);
        let motion = Motion::between(before, own.now, pivot)?.moved(slid);
        (!self.trails.is_jump(item, motion.stride(&item.obb.quad))).then_some(motion)
    }
}
