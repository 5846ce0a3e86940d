//! Passes each change to a shape on to those who keep something about it.

use super::colliders::activity::Activity;
use super::colliders::bodies::Bodies;
use super::colliders::{Colliders, SavedPlace};
use super::motion::Motions;
use super::motion::pace::Pace;
use super::{ColliderDef, Ended, Order, Placement, ReferenceFrame, Route};
use crate::archive::Edits;
use crate::bvh::{Flags, Item, Ranked, Source, SweptBounds};
use crate::math::buffers::Column;
use crate::order::Rank;
use crate::{Geometry, Invalid, Layers, Quad};

#[derive(Debug, Default)]
pub(super) struct Store {
    pub colliders: Colliders,
    pub bodies: Bodies,
    pub motions: Motions,
    pub activity: Activity,
    orders: Column<Order>,
    /// Since the index was built: whether any shape may belong in another tree, or is in another space.
    pub has_regrouped: bool,
    pub has_respaced: bool,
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
    pub body: Option<u32>,
    group: Option<u32>,
    pub space: u32,
    swept: bool,
    order: Option<Order>,
}

impl Store {
    pub fn define(&mut self, id: u32, definition: ColliderDef) -> Result<(), Invalid> {
        let ColliderDef { geometry, layers, body, group, space, swept } = definition;
        let body = body.filter(|&body| body != id);
        self.make_room(id.max(body.unwrap_or(0)))?;
        self.motions.previous.work_out(id, &self.colliders);
        let was_swept = self.is_swept(id);
        self.motions.count_swept(was_swept, swept);
        let flags =
            Flags::NONE.with(Flags::PART, body.or(group).is_some()).with(Flags::SWEPT, swept);
        let fingerprint = |it: &Geometry| it.compiled().map(|it| it.fingerprint);
        if self.motions.formers.watches(id, &self.colliders)
            && fingerprint(&geometry) != fingerprint(self.colliders.geometry(id))
        {
            self.motions.formers.keep(id, &self.colliders, true);
        }
        self.colliders.define(id, geometry, layers, flags);
        self.has_regrouped |= swept != was_swept;
        self.has_respaced |= self.colliders.set_space(id, space);
        self.bodies.set(id, body);
        self.bodies.groups.set(id, group);
        self.note_edit(id);
        Ok(())
    }

    #[inline]
    pub fn is_swept(&self, id: u32) -> bool {
        self.colliders.items()[id as usize].flags().has(Flags::SWEPT)
    }

    /// Whether its pairs are looked for along its motion.
    #[inline]
    pub fn passes(&self, id: u32) -> bool {
        self.is_swept(id) || self.motions.routes.may_hit(id)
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
        if self.colliders.is_present(id) {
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
        let before = self.motions.are_followed().then(|| self.colliders.pose(id)).flatten();
        if before.is_some() {
            self.motions.previous.work_out(id, &self.colliders);
            if self.motions.formers.watches(id, &self.colliders)
                && self.colliders.rows().is_deformed_by(id, placement)
            {
                let is_reshaped = self.colliders.rows().is_reshaped_by(id, placement.quad);
                self.motions.formers.keep(id, &self.colliders, is_reshaped);
            }
        }
        if self.put(id, placement)?
            && let Some(before) = before
            && let Some(now) = self.colliders.pose(id)
        {
            self.motions.previous.extend(id, &self.colliders, [before, now], placement.pivot);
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
        let before = self.colliders.pose(id);
        self.motions.previous.work_out(id, &self.colliders);
        if self.put(id, placement)?
            && let Some((before, now)) = before.zip(self.colliders.pose(id))
        {
            self.motions.previous.shift(self.colliders.item(id), [before, now]);
            let (layers, routes) = (self.colliders.layers(id), &mut self.motions.routes);
            routes.follow(id, route, walls, layers.filters);
            routes.any_is_sought |=
                routes.any_may_hit || layers.memberships & self.motions.formers.walls != 0;
            self.has_regrouped |= routes.any_may_hit;
        }
        Ok(())
    }

    /// Places a shape with no regard to its motion, and returns whether that is a change.
    #[inline(always)]
    fn put(&mut self, id: u32, placement: &Placement) -> Result<bool, Invalid> {
        let has_changed = match self.colliders.rows().place(id, placement) {
            Some(poses) => poses.is_some(),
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
        let outcome = self.colliders.prepare(id, &placement);
        if outcome == Ok(true) {
            self.colliders.rows().place(id, &placement);
        } else {
            self.withdraw(id);
        }
        outcome
    }

    #[inline]
    pub fn attach(&mut self, id: u32, frame: ReferenceFrame) {
        if self.colliders.is_present(id) {
            self.motions.attach(id, frame, &self.colliders);
            // It may have moved on its reference frame and not in the world.
            self.activity.mark_changed(id);
        }
    }

    pub fn remove(&mut self, id: u32) {
        if (id as usize) < self.colliders.len() {
            self.withdraw(id);
            // This cannot fail, as the id is in range.
            self.define(id, ColliderDef::default()).ok();
            self.colliders.vacate(id);
        }
    }

    pub fn withdraw(&mut self, id: u32) {
        if self.colliders.is_present(id) {
            self.moves.note(id);
            self.colliders.withdraw(id);
            self.activity.mark_gone(id);
            self.motions.forget(id);
        }
    }

    fn make_room(&mut self, id: u32) -> Result<(), Invalid> {
        // With 32-bit addresses, the arrays run out first.
        if id >= Item::ID_LIMIT || id as usize > isize::MAX as usize / 128 {
            return Err(Invalid::IdTooLarge);
        }
        if id as usize >= self.colliders.len() {
            self.colliders.make_room(id as usize + 1);
            self.activity.make_room(id as usize + 1);
        }
        Ok(())
    }

    pub fn end_motions(&mut self) {
        self.has_regrouped |= self.motions.routes.any_may_hit;
        self.motions.end(self.activity.moving(), &self.colliders);
    }

    pub fn trim(&mut self) {
        let ids = self.bodies.trim().max(self.orders.trim()).max(self.activity.used_len());
        let ids = self.colliders.trim(ids);
        self.activity.trim(ids);
        self.motions.trim(ids, |id| self.moves.note(id));
    }

    /// Whether the pair's shapes are still there, in the same bodies and in one space.
    pub fn still_make(&self, pair: Ended) -> bool {
        let is_part =
            |(&shape, body)| self.colliders.is_present(shape) && self.bodies.of(shape) == body;
        let [a, b] = pair.shapes.map(|shape| self.colliders.space(shape));
        pair.shapes.iter().zip(pair.bodies).all(is_part) && a == b
    }
}

/// Snapshots. Restoring returns whether that is a change.
impl Store {
    /// `None` stands for the defaults.
    pub fn saved_traits(&self, id: u32) -> Option<SavedTraits> {
        let (colliders, flags) =
            (&self.colliders, self.colliders.items().get(id as usize)?.flags());
        let traits = SavedTraits {
            geometry: colliders.geometry(id).clone(),
            quad: colliders.quad(id),
            layers: colliders.layers(id),
            body: Some(self.bodies.of(id)).filter(|&body| body != id),
            group: self.bodies.groups.get(id).copied(),
            space: colliders.space(id),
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
        let definition =
            ColliderDef { geometry, layers, body, group, space, swept, ..ColliderDef::default() };
        // These cannot fail, as the ids have been in use.
        self.define(id, definition).and(self.set_order(id, order)).ok();
        self.colliders.set_quad(id, quad);
        true
    }

    #[inline]
    pub fn restore_place(&mut self, id: u32, place: Option<&SavedPlace>) -> bool {
        if self.colliders.saved_place(id).as_ref() == place || self.make_room(id).is_err() {
            return false;
        }
        let was_present = self.colliders.is_present(id);
        self.colliders.restore_place(id, place);
        self.moves.note(id);
        if was_present || self.colliders.is_present(id) {
            self.test_again(id);
        }
        true
    }

    pub fn restore_pace(&mut self, id: u32, pace: Option<&Pace>) {
        if self.motions.previous.paces.get(id).as_ref() != pace {
            self.motions.previous.paces.set(id, pace.copied());
            self.moves.note(id);
        }
    }

    /// Has the next step look at a shape's pairs, which end if it is absent.
    #[inline]
    pub fn test_again(&mut self, id: u32) {
        if self.colliders.is_present(id) {
            self.activity.mark_changed(id);
        } else if self.make_room(id).is_ok() {
            self.activity.mark_gone(id);
        }
    }
}

impl Source for Store {
    fn copy_items(&self, order: &[Ranked], items: &mut [Item]) {
        let all = self.colliders.items();
        // These reads are scattered. The shorter their loop, the more are under way at once.
        for (item, ranked) in items.iter_mut().zip(order) {
            *item = all[ranked.id() as usize];
        }
        for (item, ranked) in items.iter_mut().zip(order) {
            item.add_flag(Flags::CHANGED, self.activity.is_changed(ranked.id()));
        }
        if self.motions.routes.any_may_hit {
            items.iter_mut().for_each(|it| it.add_flag(Flags::SWEPT, self.passes(it.id())));
        }
    }

    #[inline(always)]
    fn swept_bounds(&self, item: &Item) -> SweptBounds {
        self.motions.swept_bounds(item, &self.colliders)
    }

    #[inline]
    fn layers(&self, id: u32) -> Layers {
        self.colliders.layers(id)
    }

    fn has_layers(&self) -> bool {
        self.colliders.has_layers()
    }

    #[inline]
    fn space(&self, id: u32) -> u32 {
        self.colliders.space(id)
    }

    fn has_spaces(&self) -> bool {
        self.colliders.has_spaces()
    }
}
