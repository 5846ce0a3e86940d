//! What is known about each shape, by id, and which shapes have changed.

use alloc::vec::Vec;

use super::details::Details;
use super::motion::Motion;
use super::ways::Ways;
use super::{Carrier, Description, Ended, Placement};
use crate::buffers::{Column, resize, trim, used_len};
use crate::index::{Item, Ranked, Source};
use crate::narrow::{FewCircles, Solid};
use crate::shape::Hull;
use crate::{Bounds, Invalid, Layers, Shape};

/// The bits of a shape's state. The lowest four travel with it in an [`Item`].
pub(super) mod flag {
    /// Its pairs must be tested again.
    pub const CHANGED: u16 = 1;
    /// It has points, so its hull only tells when it misses.
    pub const POINTS: u16 = 1 << 1;
    /// It is a part of a body.
    pub const PART: u16 = 1 << 2;
    pub const SWEPT: u16 = 1 << 3;
    /// It is placed, valid and not empty.
    pub const PRESENT: u16 = 1 << 4;
    /// It is in [`Store::lively`](super::Store::lively).
    pub const LIVELY: u16 = 1 << 5;
    /// It is in the tree of resting shapes.
    pub const RESTING: u16 = 1 << 6;
    /// It was changed at the last search that was not given up.
    pub const MOVER: u16 = 1 << 7;
    /// Its transform is kept in the details: it has points, is swept, or its hull does not show it.
    pub const DETAILED: u16 = 1 << 8;
}
use flag::*;

/// A plain rectangle takes up only a hull and a state.
#[derive(Debug, Default)]
pub(super) struct Store {
    /// As items for their alignment: building a tree reads them in scattered order.
    pub hulls: Vec<Item>,
    pub states: Vec<u16>,
    pub details: Details,
    layers: Column<Layers>,
    bodies: Column<u32>,
    /// How many parts each body has, if any.
    part_counts: Column<u32>,
    pub ways: Ways,
    swept_count: usize,
    /// Whether a swept shape may yet be inserted before the next step.
    pub expects_sweeps: bool,
    /// The shapes that have changed lately, and so are not resting.
    pub lively: Vec<u32>,
    /// The shapes that were resting, and have changed.
    pub woken: Vec<u32>,
    /// The shapes that have left since the last step.
    departed: Vec<u32>,
    pub changed_count: usize,
    /// Whether any shape but the movers has changed.
    pub stirred: bool,
}

impl Store {
    pub fn describe(&mut self, id: u32, description: Description) -> Result<(), Invalid> {
        let Description { points, layers, body, swept } = description;
        let body = body.filter(|&body| body != id);
        self.make_room(id)?;
        if let Some(body) = body {
            self.make_room(body)?;
        }
        let traits = [(!points.is_empty(), POINTS), (body.is_some(), PART), (swept, SWEPT)]
            .into_iter()
            .fold(0, |traits, (has, flag)| if has { traits | flag } else { traits });
        let state = &mut self.states[id as usize];
        self.swept_count = self.swept_count + usize::from(swept) - usize::from(*state & SWEPT != 0);
        *state = *state & !(POINTS | PART | SWEPT) | traits;

        if traits & (POINTS | SWEPT) != 0 {
            self.keep_detail(id);
        }
        self.details.set_points(id, points);
        self.layers.set(id, Some(layers).filter(|&layers| layers != Layers::DEFAULT));
        self.set_body(id, body);
        if self.is_present(id) {
            self.mark_changed(id);
        }
        Ok(())
    }

    /// Whether moves are noted down.
    #[inline(always)]
    pub fn follows_moves(&self) -> bool {
        self.swept_count > 0 || self.expects_sweeps
    }

    fn keep_detail(&mut self, id: u32) {
        if self.states[id as usize] & DETAILED == 0 {
            self.states[id as usize] |= DETAILED;
            self.details.add(id, Motion::frame_of(&self.hulls[id as usize].hull.quad));
        }
    }

    fn set_body(&mut self, id: u32, body: Option<u32>) {
        for (body, change) in [(self.bodies.set(id, body), -1), (body, 1)] {
            let Some(body) = body else { continue };
            let count = self.part_counts.get(body).unwrap_or(&0).wrapping_add_signed(change);
            self.part_counts.set(body, Some(count).filter(|&count| count > 0));
        }
    }

    /// Inlined into the caller's loop, where the placement never leaves the registers.
    #[inline(always)]
    pub fn place(&mut self, id: u32, placement: &Placement) -> Result<(), Invalid> {
        let Placement { quad, transform, pivot, lineage } = *placement;
        if let Some(local) = quad
            && Motion::shows_frame(&local)
            && !self.follows_moves()
            && self.states.get(id as usize).is_some_and(|state| state & DETAILED == 0)
            && let hull = Hull::new(local, transform, lineage)
            && hull.is_valid()
        {
            self.set_hull(id, hull);
            return Ok(());
        }
        self.place_in_detail(id, &Placement { quad, transform, pivot, lineage })
    }

    #[inline(always)]
    fn place_in_detail(&mut self, id: u32, placement: &Placement) -> Result<(), Invalid> {
        self.make_room(id)?;
        let &Placement { quad, transform, pivot, lineage } = placement;
        if quad.is_some_and(|quad| !Motion::shows_frame(&quad)) {
            self.keep_detail(id);
        }
        let (state, former_hull) = (self.states[id as usize], self.hulls[id as usize].hull.quad);
        let has_detail = state & DETAILED != 0;
        let shape =
            Shape::new(quad, has_detail.then(|| self.details.points(id)).flatten()).at(transform);
        let Some(local) = shape.local_hull() else {
            self.withdraw(id);
            return Ok(());
        };
        let hull = Hull::new(local, transform, lineage);
        if !hull.is_valid() {
            let fault = shape.fault();
            self.withdraw(id);
            return Err(fault);
        }

        let frames = match has_detail.then(|| self.details.place(id, quad, transform)) {
            Some(None) => None,
            Some(Some(before)) => {
                // The points can move within a hull that stays.
                self.mark_changed(id);
                Some((before, transform))
            }
            None => Some((Motion::frame_of(&former_hull), Motion::frame_of(&hull.quad))),
        };
        self.set_hull(id, hull);
        if let Some((before, now)) = frames.filter(|_| self.follows_moves() && state & PRESENT != 0)
            && let Some(leg) = Motion::between(before, now, pivot)
        {
            let mut item = self.hulls[id as usize];
            item.label(id, state);
            self.ways.extend(&item, leg);
        }
        Ok(())
    }

    pub fn attach(&mut self, id: u32, carrier: Carrier) {
        if self.is_present(id) {
            self.ways.attach(id, carrier);
            // It may have moved on its carrier and not in the world.
            self.mark_changed(id);
        }
    }

    #[inline(always)]
    fn set_hull(&mut self, id: u32, hull: Hull) {
        if self.hulls[id as usize].hull.replace(hull) || !self.is_present(id) {
            self.states[id as usize] |= PRESENT;
            self.mark_changed(id);
        }
    }

    pub fn remove(&mut self, id: u32) {
        if (id as usize) < self.states.len() {
            self.withdraw(id);
            // This cannot fail, as the id is in range.
            self.describe(id, Description::default()).ok();
            self.states[id as usize] &= !DETAILED;
        }
    }

    #[cold]
    fn withdraw(&mut self, id: u32) {
        if self.is_present(id) {
            self.mark_changed(id);
            self.states[id as usize] &= !PRESENT;
            self.departed.push(id);
            self.ways.forget(id);
        }
    }

    #[inline]
    fn make_room(&mut self, id: u32) -> Result<(), Invalid> {
        if (id as usize) < self.states.len() { Ok(()) } else { self.grow(id) }
    }

    #[cold]
    fn grow(&mut self, id: u32) -> Result<(), Invalid> {
        // With 32-bit addresses, the arrays run out first.
        if id >= Item::ID_LIMIT || id as usize > isize::MAX as usize / 128 {
            return Err(Invalid::IdTooLarge);
        }
        resize(&mut self.hulls, id as usize + 1);
        resize(&mut self.states, id as usize + 1);
        Ok(())
    }

    #[inline(always)]
    fn mark_changed(&mut self, id: u32) {
        let state = self.states[id as usize];
        self.states[id as usize] = state & !RESTING | CHANGED | LIVELY;
        self.changed_count += usize::from(state & CHANGED == 0);
        if state & MOVER == 0 {
            self.stirred = true;
            if state & LIVELY == 0 {
                self.lively.push(id);
            }
            if state & RESTING != 0 {
                self.woken.push(id);
            }
        }
    }

    /// Leaves only present shapes among the lively ones, and in the count of changed ones.
    pub fn drop_departed(&mut self) {
        if self.departed.is_empty() {
            return;
        }
        self.lively.retain(|&id| {
            let state = &mut self.states[id as usize];
            if *state & PRESENT == 0 {
                *state &= !(LIVELY | MOVER);
                self.changed_count -= 1;
            }
            *state & PRESENT != 0
        });
    }

    /// Unless their pairs were `tested`, the changed shapes remain so.
    pub fn end_step(&mut self, tested: bool) {
        for id in self.departed.drain(..) {
            if self.states[id as usize] & PRESENT == 0 {
                self.states[id as usize] &= !CHANGED;
            }
        }
        if tested {
            for &id in &self.lively {
                let state = &mut self.states[id as usize];
                *state =
                    *state & !(CHANGED | MOVER) | if *state & CHANGED != 0 { MOVER } else { 0 };
            }
            (self.changed_count, self.stirred) = (0, false);
        }
    }

    /// A pair that met on the way must be tested again, even if both shapes now stand still.
    pub fn end_ways(&mut self) {
        self.expects_sweeps = false;
        while let Some(id) = self.ways.pop() {
            self.mark_changed(id);
        }
    }

    pub fn trim(&mut self) {
        let shapes = used_len(&self.states, |&state| state != 0);
        let len = shapes.max(self.part_counts.trim()).max(self.layers.trim());
        self.states.truncate(len);
        self.hulls.truncate(len);
        trim(&mut self.states);
        trim(&mut self.hulls);
        let described = &self.states[..self.details.len().min(len)];
        self.details.trim(used_len(described, |state| state & DETAILED != 0));
        self.bodies.trim();
        self.ways.trim();
        [&mut self.lively, &mut self.woken, &mut self.departed].into_iter().for_each(trim);
    }

    /// Whether each of the shapes is a body by itself.
    #[inline(always)]
    pub fn are_whole_bodies(&self, shapes: [u32; 2]) -> bool {
        let is_whole = |id| self.bodies.get(id).or(self.part_counts.get(id)).is_none();
        !self.part_counts.may_have_values() || shapes.into_iter().all(is_whole)
    }

    #[inline]
    pub fn is_present(&self, id: u32) -> bool {
        self.states.get(id as usize).is_some_and(|state| state & PRESENT != 0)
    }

    #[inline]
    pub fn are_unchanged(&self, [a, b]: [u32; 2]) -> bool {
        (self.states[a as usize] | self.states[b as usize]) & CHANGED == 0
    }

    /// Whether the pair's shapes are still there, in the same bodies.
    pub fn still_make(&self, pair: Ended) -> bool {
        (0..2).all(|side| {
            self.is_present(pair.shapes[side]) && self.body(pair.shapes[side]) == pair.bodies[side]
        })
    }

    #[inline]
    pub fn hull(&self, id: u32) -> &Hull {
        &self.hulls[id as usize].hull
    }

    #[inline]
    pub fn body(&self, id: u32) -> u32 {
        self.bodies.get(id).copied().unwrap_or(id)
    }

    #[inline(always)]
    pub fn few_circles(&self, item: &Item) -> Option<FewCircles<'_>> {
        if item.flags() & POINTS != 0 { self.details.few_circles(item.id()) } else { None }
    }

    #[inline(always)]
    pub fn solid(&self, item: &Item) -> Solid<'_> {
        if item.flags() & POINTS != 0 {
            Solid::new(&self.details.shape(item.id()), item.hull)
        } else {
            Solid::filling(item.hull)
        }
    }
}

impl Source for Store {
    fn copy_items(&self, order: &[Ranked], items: &mut [Item]) {
        let (hulls, states) = (self.hulls.as_slice(), self.states.as_slice());
        // These reads are scattered. The shorter their loop, the more are under way at once.
        for (item, ranked) in items.iter_mut().zip(order) {
            *item = hulls[ranked.id() as usize];
        }
        for (item, ranked) in items.iter_mut().zip(order) {
            item.label(ranked.id(), states[ranked.id() as usize]);
        }
    }

    #[inline]
    fn bounds(&self, item: &Item) -> Bounds {
        self.ways.bounds(item)
    }

    #[inline]
    fn layers(&self, id: u32) -> Layers {
        self.layers.get(id).copied().unwrap_or_default()
    }

    fn has_layers(&self) -> bool {
        self.layers.may_have_values()
    }
}
