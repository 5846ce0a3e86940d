//! Passes each change to a shape on to those who keep something about it.

use super::activity::Activity;
use super::bodies::Bodies;
use super::pace::Pace;
use super::shapes::{SavedPlace, Shapes};
use super::ways::Ways;
use super::{Carrier, Description, Ended, Order, Placement, Route};
use crate::archive::Edits;
use crate::bvh::{Flags, Item, Passage, Ranked, Source};
use crate::math::buffers::Column;
use crate::order::Rank;
use crate::{Geometry, Invalid, Layers, Quad};

#[derive(Debug, Default)]
pub(super) struct Store {
    pub shapes: Shapes,
    pub bodies: Bodies,
    pub ways: Ways,
    pub activity: Activity,
    orders: Column<Order>,
    /// Whether any shape has changed its space, or whether it is swept, since the index was built.
    pub has_regrouped: bool,
    /// For snapshots: the shapes whose [`SavedTraits`] have changed, and whose [`SavedPlace`].
    pub edits: Edits,
    pub moves: Edits,
    /// Threads that place shapes only mark them as changed.
    pub has_unnoted_moves: bool,
}

/// All but the place of a shape in a snapshot.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct SavedTraits {
    geometry: Geometry,
    quad: Option<Quad>,
    layers: Layers,
    body: Option<u32>,
    group: Option<u32>,
    space: u32,
    swept: bool,
    order: Option<Order>,
}

impl Store {
    pub fn describe(&mut self, id: u32, description: Description) -> Result<(), Invalid> {
        let Description { geometry, layers, body, group, space, swept } = description;
        let body = body.filter(|&body| body != id);
        self.make_room(id.max(body.unwrap_or(0)))?;
        self.ways.trails.work_out(id, &self.shapes);
        let was_swept = self.is_swept(id);
        self.ways.count_swept(was_swept, swept);
        let flags =
            Flags::NONE.with(Flags::PART, body.or(group).is_some()).with(Flags::SWEPT, swept);
        let fingerprint = |it: &Geometry| it.compiled().map(|it| it.fingerprint);
        if self.ways.formers.watches(id, &self.shapes)
            && fingerprint(&geometry) != fingerprint(self.shapes.details().geometry(id))
        {
            self.ways.formers.keep(id, &self.shapes, true);
        }
        self.shapes.describe(id, geometry, layers, flags);
        self.has_regrouped |= self.shapes.set_space(id, space) || swept != was_swept;
        self.bodies.set(id, body);
        self.bodies.groups.set(id, group);
        self.note_edit(id);
        Ok(())
    }

    #[inline]
    pub fn is_swept(&self, id: u32) -> bool {
        self.shapes.items()[id as usize].flags().has(Flags::SWEPT)
    }

    /// Whether its pairs are looked for along its way.
    #[inline]
    pub fn passes(&self, id: u32) -> bool {
        self.is_swept(id) || self.ways.routes.may_hit(id)
    }

    pub fn set_order(&mut self, id: u32, order: Option<Order>) -> Result<(), Invalid> {
        if self.order(id) != order {
            self.make_room(id)?;
            self.orders.set(id, order);
            self.note_edit(id);
        }
        Ok(())
    }

    #[inline]
    pub fn order(&self, id: u32) -> Option<Order> {
        self.orders.get(id).copied()
    }

    /// If not, ranks are in the order of the ids.
    #[inline]
    pub fn has_orders(&self) -> bool {
        self.orders.may_have_values()
    }

    #[inline]
    pub fn rank(&self, id: u32) -> Rank {
        Rank::new(self.order(id).or_else(|| self.order(self.bodies.of(id))), id)
    }

    fn note_edit(&mut self, id: u32) {
        self.edits.note(id);
        self.moves.note(id);
        if self.shapes.is_present(id) {
            self.activity.mark_changed(id);
        }
    }

    pub fn note_moves(&mut self) {
        if core::mem::take(&mut self.has_unnoted_moves) && self.moves.is_watched() {
            self.activity.changed().for_each(|id| self.moves.note(id));
        }
    }

    #[inline(always)]
    pub fn place(&mut self, id: u32, placement: &Placement) -> Result<(), Invalid> {
        let before = self.ways.are_followed().then(|| self.shapes.frame(id)).flatten();
        if before.is_some() {
            self.ways.trails.work_out(id, &self.shapes);
            if self.ways.formers.watches(id, &self.shapes)
                && self.shapes.rows().is_deformed_by(id, placement)
            {
                let is_reshaped = self.shapes.rows().is_reshaped_by(id, placement.quad);
                self.ways.formers.keep(id, &self.shapes, is_reshaped);
            }
        }
        if self.put(id, placement)?
            && let Some(before) = before
            && let Some(now) = self.shapes.frame(id)
        {
            self.ways.trails.extend(id, &self.shapes, [before, now], placement.pivot);
        }
        Ok(())
    }

    pub fn place_again(
        &mut self,
        id: u32,
        placement: &Placement,
        route: Route,
        walls: u32,
    ) -> Result<(), Invalid> {
        let before = self.shapes.frame(id);
        self.ways.trails.work_out(id, &self.shapes);
        if self.put(id, placement)?
            && let Some((before, now)) = before.zip(self.shapes.frame(id))
        {
            self.ways.trails.shift(self.shapes.item(id), [before, now]);
            let (layers, routes) = (self.shapes.layers(id), &mut self.ways.routes);
            routes.follow(id, route, walls, layers.filters);
            routes.any_is_sought |=
                routes.any_may_hit || layers.memberships & self.ways.formers.walls != 0;
            self.has_regrouped |= routes.any_may_hit;
        }
        Ok(())
    }

    /// Places a shape with no regard to its way, and returns whether that is a change.
    #[inline(always)]
    fn put(&mut self, id: u32, placement: &Placement) -> Result<bool, Invalid> {
        let has_changed = match self.shapes.rows().place(id, placement) {
            Some(has_changed) => has_changed,
            None => self.place_anew(id, *placement)?,
        };
        if has_changed {
            self.activity.mark_changed(id);
            self.moves.note(id);
        }
        Ok(has_changed)
    }

    /// Returns whether the shape is present.
    #[cold]
    fn place_anew(&mut self, id: u32, placement: Placement) -> Result<bool, Invalid> {
        self.make_room(id)?;
        self.edits.note(id);
        let outcome = self.shapes.prepare(id, &placement);
        if outcome == Ok(true) {
            self.shapes.rows().place(id, &placement);
        } else {
            self.withdraw(id);
        }
        outcome
    }

    #[inline]
    pub fn attach(&mut self, id: u32, carrier: Carrier) {
        if self.shapes.is_present(id) {
            self.ways.attach(id, carrier, &self.shapes);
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

    pub fn withdraw(&mut self, id: u32) {
        if self.shapes.is_present(id) {
            self.moves.note(id);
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

    pub fn end_ways(&mut self) {
        self.has_regrouped |= self.ways.routes.any_may_hit;
        self.ways.end(self.activity.moving(), &self.shapes);
    }

    pub fn trim(&mut self) {
        let ids = self.bodies.trim().max(self.orders.trim()).max(self.activity.used_len());
        let ids = self.shapes.trim(ids);
        self.activity.trim(ids);
        self.ways.trim(ids, |id| self.moves.note(id));
    }

    /// Whether the pair's shapes are still there, in the same bodies and in one space.
    pub fn still_make(&self, pair: Ended) -> bool {
        let is_part =
            |(&shape, body)| self.shapes.is_present(shape) && self.bodies.of(shape) == body;
        let [a, b] = pair.shapes.map(|shape| self.shapes.space(shape));
        pair.shapes.iter().zip(pair.bodies).all(is_part) && a == b
    }
}

/// Snapshots. Restoring returns whether that is a change.
impl Store {
    /// `None` stands for the defaults.
    pub fn saved_traits(&self, id: u32) -> Option<SavedTraits> {
        let (shapes, flags) = (&self.shapes, self.shapes.items().get(id as usize)?.flags());
        let traits = SavedTraits {
            geometry: shapes.details().geometry(id).clone(),
            quad: shapes.details().quad(id),
            layers: shapes.layers(id),
            body: Some(self.bodies.of(id)).filter(|&body| body != id),
            group: self.bodies.groups.get(id).copied(),
            space: shapes.space(id),
            swept: flags.has(Flags::SWEPT),
            order: self.order(id),
        };
        (traits != SavedTraits::default()).then_some(traits)
    }

    pub fn restore_traits(&mut self, id: u32, traits: Option<&SavedTraits>) -> bool {
        if self.saved_traits(id).as_ref() == traits {
            return false;
        }
        let SavedTraits { geometry, quad, layers, body, group, space, swept, order } =
            traits.cloned().unwrap_or_default();
        let description =
            Description { geometry, layers, body, group, space, swept, ..Description::default() };
        // These cannot fail, as the ids have been in use.
        self.describe(id, description).and(self.set_order(id, order)).ok();
        self.shapes.set_quad(id, quad);
        true
    }

    #[inline]
    pub fn restore_place(&mut self, id: u32, place: Option<&SavedPlace>) -> bool {
        if self.shapes.saved_place(id).as_ref() == place || self.make_room(id).is_err() {
            return false;
        }
        let was_present = self.shapes.is_present(id);
        self.shapes.restore_place(id, place);
        self.moves.note(id);
        if was_present || self.shapes.is_present(id) {
            self.test_again(id);
        }
        true
    }

    pub fn restore_pace(&mut self, id: u32, pace: Option<&Pace>) {
        if self.ways.trails.paces.get(id).as_ref() != pace {
            self.ways.trails.paces.set(id, pace.copied());
            self.moves.note(id);
        }
    }

    /// Has the next step look at a shape's pairs, which end if it is absent.
    #[inline]
    pub fn test_again(&mut self, id: u32) {
        if self.shapes.is_present(id) {
            self.activity.mark_changed(id);
        } else if self.make_room(id).is_ok() {
            self.activity.mark_gone(id);
        }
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
        if self.ways.routes.any_may_hit {
            items.iter_mut().for_each(|it| it.add_flag(Flags::SWEPT, self.passes(it.id())));
        }
    }

    #[inline(always)]
    fn passage(&self, item: &Item) -> Passage {
        self.ways.passage(item, &self.shapes)
    }

    #[inline]
    fn layers(&self, id: u32) -> Layers {
        self.shapes.layers(id)
    }

    fn has_layers(&self) -> bool {
        self.shapes.has_layers()
    }

    #[inline]
    fn space(&self, id: u32) -> u32 {
        self.shapes.space(id)
    }

    fn has_spaces(&self) -> bool {
        self.shapes.has_spaces()
    }
}
