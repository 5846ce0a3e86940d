//! Passes each change to a shape on to those who keep something about it.

use super::activity::Activity;
use super::bodies::Bodies;
use super::motion::Motion;
use super::shapes::Shapes;
use super::ways::Ways;
use super::{Carrier, Description, Ended, Placement};
use crate::index::{Flags, Item, Ranked, Source};
use crate::{Bounds, Geometry, Invalid, Layers};

#[derive(Debug, Default)]
pub(super) struct Store {
    pub shapes: Shapes,
    pub bodies: Bodies,
    pub ways: Ways,
    pub activity: Activity,
}

impl Store {
    pub fn describe(&mut self, id: u32, description: Description) -> Result<(), Invalid> {
        let Description { points, geometry, layers, body, swept } = description;
        let body = body.filter(|&body| body != id);
        self.make_room(id.max(body.unwrap_or(0)))?;
        self.ways.count_swept(self.shapes.items()[id as usize].flags().has(Flags::SWEPT), swept);
        let flags = Flags::NONE.with(Flags::PART, body.is_some()).with(Flags::SWEPT, swept);
        self.shapes.describe(id, Geometry::union([points.into(), geometry]), layers, flags);
        self.bodies.set(id, body);
        if self.shapes.is_present(id) {
            self.activity.mark_changed(id);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn place(&mut self, id: u32, placement: &Placement) -> Result<(), Invalid> {
        let before = self.ways.are_followed().then(|| self.shapes.frame(id)).flatten();
        let has_changed = match self.shapes.rows().place(id, placement) {
            Some(has_changed) => has_changed,
            None => self.place_anew(id, *placement)?,
        };
        if has_changed {
            self.activity.mark_changed(id);
            if let Some(before) = before
                && let Some(now) = self.shapes.frame(id)
                && let Some(leg) = Motion::between(before, now, placement.pivot)
            {
                self.ways.extend(&self.shapes.items()[id as usize], leg);
            }
        }
        Ok(())
    }

    /// Returns whether the shape is present.
    #[cold]
    fn place_anew(&mut self, id: u32, placement: Placement) -> Result<bool, Invalid> {
        self.make_room(id)?;
        let outcome = self.shapes.prepare(id, &placement);
        if outcome == Ok(true) {
            self.shapes.rows().place(id, &placement);
        } else {
            self.withdraw(id);
        }
        outcome
    }

    pub fn attach(&mut self, id: u32, carrier: Carrier) {
        if self.shapes.is_present(id) {
            self.ways.attach(id, carrier);
            // It may have moved on its carrier and not in the world.
            self.activity.mark_changed(id);
        }
    }

    pub fn remove(&mut self, id: u32) {
        if (id as usize) < self.shapes.len() {
            self.withdraw(id);
            // This cannot fail, as the id is in range.
            self.describe(id, Description::default()).ok();
            self.shapes.vacate(id);
        }
    }

    fn withdraw(&mut self, id: u32) {
        if self.shapes.is_present(id) {
            self.shapes.withdraw(id);
            self.activity.mark_gone(id);
            self.ways.forget(id);
        }
    }

    fn make_room(&mut self, id: u32) -> Result<(), Invalid> {
        // With 32-bit addresses, the arrays run out first.
        if id >= Item::ID_LIMIT || id as usize > isize::MAX as usize / 128 {
            return Err(Invalid::IdTooLarge);
        }
        if id as usize >= self.shapes.len() {
            self.shapes.make_room(id as usize + 1);
            self.activity.make_room(id as usize + 1);
        }
        Ok(())
    }

    /// A pair that met on the way must be tested again, even if both shapes now stand still.
    pub fn end_ways(&mut self) {
        while let Some(id) = self.ways.pop() {
            self.activity.mark_changed(id);
        }
    }

    pub fn trim(&mut self) {
        let ids = self.shapes.trim(self.bodies.trim().max(self.activity.used_len()));
        self.activity.trim(ids);
        self.ways.trim();
    }

    /// Whether the pair's shapes are still there, in the same bodies.
    pub fn still_make(&self, pair: Ended) -> bool {
        let is_part =
            |(&shape, body)| self.shapes.is_present(shape) && self.bodies.of(shape) == body;
        pair.shapes.iter().zip(pair.bodies).all(is_part)
    }
}

impl Source for Store {
    fn copy_items(&self, order: &[Ranked], items: &mut [Item]) {
        let all = self.shapes.items();
        // These reads are scattered. The shorter their loop, the more are under way at once.
        for (item, ranked) in items.iter_mut().zip(order) {
            *item = all[ranked.id() as usize];
        }
        for (item, ranked) in items.iter_mut().zip(order) {
            item.add_flag(Flags::CHANGED, self.activity.is_changed(ranked.id()));
        }
    }

    #[inline]
    fn bounds(&self, item: &Item) -> Bounds {
        self.ways.bounds(item)
    }

    #[inline]
    fn layers(&self, id: u32) -> Layers {
        self.shapes.layers(id)
    }

    fn has_layers(&self) -> bool {
        self.shapes.has_layers()
    }
}
