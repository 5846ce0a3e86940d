//! Follows many shapes from step to step.
//!
//! ```
//! use hit_test_2d::{Quad, world::*, glam::{Affine2, Vec2}};
//!
//! let tile_at = |x| Placement::new(Some(Quad::new(Vec2::splat(10.0))), Affine2::from_translation(Vec2::X * x));
//!
//! let mut world = CollisionWorld::default();
//! world.place(0, &tile_at(0.0))?;
//! world.place(1, &tile_at(8.0))?;
//! world.step(&mut OneThread)?;
//! assert_eq!(world.started().next().unwrap().contact.depth, 2.0);
//!
//! world.place(1, &tile_at(50.0))?;
//! world.step(&mut OneThread)?;
//! assert_eq!(world.ended().next().unwrap().bodies, [0, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Data flows through `store`, `broad_phase`, `narrow_phase` and `pairs`, in that order. The store is
// made of `colliders` and their `motion`.
mod broad_phase;
mod bulk;
mod colliders;
mod crowd;
mod jostle;
mod motion;
mod narrow_phase;
mod overload;
mod owners;
mod pair;
mod pairs;
mod point_query;
mod query;
mod sight;
mod snapshot;
mod store;
#[cfg(test)]
mod tests;
mod walls;

use fearless_simd::Level;
use glam::Affine2;

pub use crate::order::{Order, Rank};
pub use crate::runner::{OneThread, Runner, Stage};
pub use colliders::input::{ColliderDef, Placement};
pub use crowd::TooManyPairs;
pub use jostle::Jostler;
pub use motion::frames::ReferenceFrame;
pub use motion::routes::Route;
pub use pair::{Ended, Pair};
pub use query::{CastHit, Filter, Nearest, Space};
pub use snapshot::{Restored, Snapshot};
pub use walls::{OneWays, Slider};

use crate::{Geometry, Invalid, Layers};
use broad_phase::BroadPhase;
use bulk::Bulk;
use narrow_phase::tester::Scene;
use narrow_phase::{Finder, budget, findings};
use overload::Overloads;
use pairs::Tracker;
use store::Store;

/// How often unused memory is given back, in steps. Seldom enough not to fight a busy spell.
const TRIM_PERIOD: u32 = 128;

/// Finds which shapes overlap, and which pairs began and ceased to since the last step.
///
/// You choose the shapes' ids. They index arrays, so keep them small and reuse them, but let a
/// step pass first, or the new shape takes over the old one's pairs.
///
/// Everything is reported in the order of the ids. Shapes that have not changed are not tested
/// against each other again.
#[derive(Debug)]
pub struct CollisionWorld {
    store: Store,
    bulk: Bulk,
    broad_phase: BroadPhase,
    /// Whether the index has been brought up to date ahead of the next step.
    is_indexed_early: bool,
    finder: Finder,
    tracker: Tracker,
    overloads: Overloads,
    /// Whether the last step was given up, and would go just the same way again.
    is_stuck: bool,
    level: Level,
    pair_limit: usize,
    steps: u32,
}

/// How much there was to do in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Shapes that take part.
    pub shapes: usize,
    /// Pairs of shapes whose upright boxes overlapped, and that were tested exactly.
    pub candidates: usize,
    /// Pairs of bodies that overlap.
    pub pairs: usize,
}

impl Default for CollisionWorld {
    fn default() -> Self {
        Self {
            store: Store::default(),
            bulk: Bulk::default(),
            broad_phase: BroadPhase::default(),
            is_indexed_early: false,
            finder: Finder::default(),
            tracker: Tracker::default(),
            overloads: Overloads::default(),
            is_stuck: false,
            level: crate::query::best_level(),
            pair_limit: Self::DEFAULT_PAIR_LIMIT,
            steps: 0,
        }
    }
}

impl CollisionWorld {
    /// The most overlapping pairs of shapes that a step accepts, unless told otherwise.
    pub const DEFAULT_PAIR_LIMIT: usize = budget::DEFAULT_PAIR_LIMIT;

    /// Sets how many overlapping pairs of shapes a step accepts. More than 2²⁶ counts as that.
    pub fn set_pair_limit(&mut self, limit: usize) {
        let former = core::mem::replace(&mut self.pair_limit, limit.min(findings::MOST_PAIRS));
        self.is_stuck &= former == self.pair_limit;
    }

    /// Says whether all [`pairs`](Self::pairs) will be read after most steps, as is assumed at first.
    /// If not, a step is quicker and reading all is slower. The answers are the same.
    pub fn expect_to_read_all_pairs(&mut self, expects: bool) {
        self.tracker.leaves_pairs = !expects;
    }

    /// Adds a shape, or replaces all that is known about it. A move to another space is not swept.
    ///
    /// # Errors
    ///
    /// An invalid shape sits out until it is placed validly.
    pub fn insert(
        &mut self,
        id: u32,
        definition: ColliderDef,
        placement: &Placement,
    ) -> Result<(), Invalid> {
        let changes_space = definition.space != self.space(id);
        self.store.define(id, definition)?;
        self.store.place(id, placement)?;
        if changes_space {
            self.teleport(id);
        }
        Ok(())
    }

    /// Moves or resizes a shape, and keeps its definition. A new id gets the default one.
    ///
    /// However often a shape is placed, its motion runs from where the last step saw it to its last
    /// place. A new rectangle in the same transform is no move.
    ///
    /// # Errors
    ///
    /// An invalid shape sits out until it is placed validly.
    #[inline(always)]
    pub fn place(&mut self, id: u32, placement: &Placement) -> Result<(), Invalid> {
        self.store.place(id, placement)
    }

    /// Does what [`place`](Self::place) would for many shapes in turn, on several threads.
    ///
    /// Each shape has a *row*: its place in your own lists. `rows` gives rising rows, each with its
    /// shape's id if it has one yet. No id may come twice, unless it is too large. `placement` may be
    /// asked twice about a row. `refused` hears, in order, of each row that `place` would fail for, and
    /// with no fault of each that has no id.
    #[inline(always)]
    pub fn place_known(
        &mut self,
        runner: &impl Runner,
        rows: impl Iterator<Item = (usize, Option<u32>)> + Clone + Sync,
        placement: impl Fn(usize) -> Placement + Sync,
        refused: impl FnMut(usize, Option<Invalid>),
    ) {
        self.bulk.place(&mut self.store, runner, rows, placement, refused);
    }

    /// The shapes of one space, to ask about.
    #[inline]
    pub fn in_space(&self, space: u32) -> Space<'_> {
        Space { world: self, space, has_one_way_cells: true }
    }

    /// Declares that the shape jumped to where it was just placed, so it is not swept there.
    pub fn teleport(&mut self, id: u32) {
        self.store.motions.forget_motion(id);
    }

    /// Says how long the next step is, in seconds, if steps differ. Call it before placing anything.
    ///
    /// A shape that is not swept may go as much farther in a longer step without that counting as a teleport.
    pub fn set_step_duration(&mut self, seconds: f32) {
        self.store.motions.previous.paces.clock.set_duration(seconds);
    }

    /// Declares that a swept shape may be inserted before the next step.
    ///
    /// Moves are followed only while there is a swept shape, so without this call the first one
    /// misses the moves that were made before it was inserted.
    pub fn expect_sweeps(&mut self) {
        self.store.motions.expect_sweeps();
    }

    /// Declares that a reference frame, such as a ship, has gone from `before` to `now` since the last
    /// step, while itself `within` another. Both transforms are to the world.
    ///
    /// Two shapes on one reference frame are swept as seen from it, so its move cannot make them hit.
    /// Returns `None` while no shape is swept or expected to be.
    #[inline]
    pub fn move_frame(
        &mut self,
        within: Option<ReferenceFrame>,
        before: Affine2,
        now: Affine2,
    ) -> Option<ReferenceFrame> {
        self.store
            .motions
            .are_followed()
            .then(|| self.store.motions.frames.add(within, before, now))
    }

    /// Declares that a placed shape has kept its place on a reference frame since the last step. One that
    /// has moved on it is attached to a reference frame of its own, within that one.
    #[inline]
    pub fn attach(&mut self, id: u32, frame: ReferenceFrame) {
        self.store.attach(id, frame);
    }

    /// Takes a shape out. Its pairs end in the next step.
    pub fn remove(&mut self, id: u32) {
        self.store.remove(id);
    }

    /// Takes a shape out until it is placed again, and keeps its definition.
    pub fn withdraw(&mut self, id: u32) {
        self.store.withdraw(id);
    }

    /// Gives a shape or a body an order, which stays until it is set again, even if it is removed.
    ///
    /// Contacts and every tie then follow [ranks](Self::rank) and not ids, though pairs are still
    /// listed by id. After changing a body's order, define its parts again.
    ///
    /// # Errors
    ///
    /// If the id is too large.
    pub fn set_order(&mut self, id: u32, order: Option<Order>) -> Result<(), Invalid> {
        self.store.set_order(id, order)
    }

    /// The order that was set for this id.
    #[inline]
    pub fn order(&self, id: u32) -> Option<Order> {
        self.store.order(id)
    }

    /// If this is `false`, no id has an order.
    pub fn may_have_orders(&self) -> bool {
        self.store.has_orders()
    }

    /// By the shape's order, or else that of its body, and then by its id.
    #[inline]
    pub fn rank(&self, id: u32) -> Rank {
        self.store.rank(id)
    }

    /// The group that the shape was defined with.
    #[inline]
    pub fn group(&self, id: u32) -> Option<u32> {
        self.store.bodies.groups.get(id).copied()
    }

    /// The space that the shape was defined with.
    #[inline]
    pub fn space(&self, id: u32) -> u32 {
        self.store.colliders.space(id)
    }

    /// The layers that the shape was defined with.
    pub fn layers(&self, id: u32) -> Layers {
        self.store.colliders.layers(id)
    }

    /// Whether the layers, bodies, groups and spaces of two shapes let them pair.
    pub fn may_pair(&self, a: u32, b: u32) -> bool {
        self.layers(a).pairs_with(self.layers(b))
            && self.space(a) == self.space(b)
            && !self.store.bodies.are_related(a, b)
    }

    /// All that the shape was defined as. Equal geometry is kept once, so
    /// defining a shape with this again builds nothing.
    pub fn geometry(&self, id: u32) -> &Geometry {
        self.store.colliders.geometry(id)
    }

    /// The body that the shape was defined with, or else its own id.
    #[inline]
    pub fn body(&self, id: u32) -> u32 {
        self.store.bodies.of(id)
    }

    /// Whether any other shape was defined with this body.
    pub fn has_parts(&self, body: u32) -> bool {
        self.store.bodies.has_parts(body)
    }

    /// Whether the shape takes part: it is placed, valid and not empty.
    pub fn contains(&self, id: u32) -> bool {
        self.store.colliders.is_present(id)
    }

    /// Brings the pairs and the queries up to date.
    ///
    /// # Errors
    ///
    /// With more pairs than the limit, the step is given up in the most crowded spaces, and this is
    /// the first of the [`overloads`](Self::overloads). The pairs there stay as they were, except
    /// that those of removed shapes end. Only if several such spaces together hold more than the
    /// limit do those of some end too. Queries are up to date all the same.
    pub fn step(&mut self, runner: &mut impl Runner) -> Result<(), TooManyPairs> {
        self.tracker.forget_changes();
        self.store.note_moves();
        self.finder.candidates = 0;
        self.bulk.expected = self.store.activity.changed_count();
        // An early index has already counted out the shapes that left.
        let must_test = core::mem::take(&mut self.is_indexed_early)
            || self.store.activity.changed_count() > 0
            || self.tracker.shape_pairs() > self.pair_limit;
        if !self.is_stuck || self.store.activity.has_news() {
            (self.overloads, self.is_stuck) = (Overloads::default(), false);
            if must_test {
                self.test(runner);
            }
        }
        self.store.end_motions();
        self.finder.take_continuous_hits().for_each(|id| self.store.activity.mark_changed(id));

        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(TRIM_PERIOD) {
            self.store.trim();
            self.broad_phase.trim(&self.store);
            self.finder.trim(must_test);
            self.tracker.trim();
        }
        self.overloads().next().map_or(Ok(()), Err)
    }

    /// Each space in which the last step was given up, in order.
    pub fn overloads(&self) -> impl ExactSizeIterator<Item = TooManyPairs> {
        self.overloads.errors()
    }

    /// Whether the last step was given up in a space.
    #[inline]
    pub fn is_overloaded(&self, space: u32) -> bool {
        self.overloads.contains(space)
    }

    fn test(&mut self, runner: &mut impl Runner) {
        self.broad_phase.update(&mut self.store, self.level, runner);
        runner.finished(Stage::Index);

        let fits = self.find(runner);
        if !fits {
            self.find_around_crowds(runner);
        }
        runner.finished(Stage::Test);

        if fits {
            let Self { store, finder, tracker, .. } = self;
            let activity = &store.activity;
            tracker.merge(finder, store, runner, activity.has_newcomers(), |pair| {
                activity.are_unchanged(pair.shapes)
            });
            store.activity.end_step(|_| true);
        } else {
            self.track_around_crowds(runner);
        }
        runner.finished(Stage::Track);
    }

    /// Returns whether the pairs outside the overloaded spaces are within the limit.
    fn find(&mut self, runner: &impl Runner) -> bool {
        let Self { store, broad_phase, finder, tracker, overloads, pair_limit, .. } = self;
        finder.find(Scene { store, broad_phase, level: self.level }, runner, *pair_limit)
            && tracker.has_room_for(finder.len(), *pair_limit, |pair| {
                store.activity.are_unchanged(pair.shapes)
                    && !overloads.contains(store.colliders.space(pair.shapes[0]))
            })
    }

    /// Every pair of bodies that overlaps, in batches of known length, which are quick to copy.
    pub fn pairs(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = &Pair>> {
        self.tracker.pairs()
    }

    /// The pair of these two bodies, given in either order, if they overlap.
    pub fn pair(&self, a: u32, b: u32) -> Option<&Pair> {
        self.tracker.pair([a.min(b), a.max(b)])
    }

    /// The pairs that began to overlap in the last step.
    pub fn started(&self) -> impl Iterator<Item = &Pair> {
        self.tracker.started()
    }

    /// The pairs that ceased to overlap in the last step.
    pub fn ended(&self) -> impl Iterator<Item = &Ended> {
        self.tracker.ended()
    }

    /// How much there was to do in the last step.
    pub fn counts(&self) -> Counts {
        Counts {
            shapes: self.broad_phase.len(),
            candidates: self.finder.candidates,
            pairs: self.tracker.body_pairs(),
        }
    }
}
