//! Three trees. Those of the moving and the swept shapes are built anew in every step, and that of
//! the static rest seldom. Swept shapes are apart as their long motions would loosen the others' nodes.

use alloc::vec::Vec;
use core::mem::take;

use fearless_simd::Level;
use glam::{DVec2, Vec2};

use super::Runner;
use super::store::Store;
use crate::bvh::{Area, CurveOrder, Item, Probe, Ranked, Scope, Source, SweptBounds, Tree, search};
use crate::math::buffers::trim;
use crate::runner::threads_for;
use crate::{Bounds, Layers};

/// How many shapes one thread can place in a tree in the time it takes to wake another.
const SHAPES_PER_THREAD: usize = 4096;

#[derive(Debug, Default)]
pub(super) struct BroadPhase {
    pub moving: Tree,
    pub swept: Tree,
    pub statics: Tree,
    /// Whether a swept shape has come to rest there.
    pub has_swept_statics: bool,
    /// Where in its tree each static shape is, by id.
    static_places: Vec<u32>,
    static_count: usize,
    /// How often an unchanged shape has been sorted into the moving tree since the last settling.
    wasted: usize,
    order: CurveOrder,
    swept_order: CurveOrder,
    swept_ids: Vec<u32>,
    settling: Vec<u32>,
    /// That of the last update. Before the first, there is nothing to find.
    level: Option<Level>,
}

impl BroadPhase {
    pub fn len(&self) -> usize {
        self.moving_count() + self.static_count
    }

    fn moving_count(&self) -> usize {
        self.moving.items().len() + self.swept.items().len()
    }

    pub fn trees(&self) -> [&Tree; 3] {
        [&self.statics, &self.moving, &self.swept]
    }

    pub fn update(&mut self, store: &mut Store, level: Level, runner: &impl Runner) {
        self.level = Some(level);
        for id in store.activity.take_woken() {
            self.statics.vacate(self.static_places[id as usize] as usize);
            self.static_count -= 1;
        }
        let vacant = self.statics.items().len() - self.static_count;
        let listed = store.activity.moving().len();
        store.activity.drop_departed();

        // Settling costs a tree of all unchanged shapes. It is done once carrying them among the
        // moving has cost more than that, so no pattern of rest and movement is costly.
        let idle = store.activity.moving().len() - store.activity.changed_count();
        self.wasted = if idle == 0 { 0 } else { self.wasted + idle };
        let settles = self.wasted > 2 * (self.static_count + idle) || vacant > self.static_count;
        if settles {
            self.settle(store, level, runner);
        }
        // Shapes only join the list between steps, and only leave it here.
        let same_shapes =
            listed == self.moving_count() && listed == store.activity.moving().len() && !settles;
        let is_unchanged = !take(&mut store.has_regrouped) && same_shapes;
        let may_reuse = !take(&mut store.has_respaced) && !settles;
        self.sort(store, level, is_unchanged, may_reuse);
        self.build(&*store, store.motions.may_have_any(), level, runner);
    }

    /// Unless it `is_unchanged`, shapes may have come, gone or changed trees.
    fn sort(&mut self, store: &Store, level: Level, is_unchanged: bool, may_reuse: bool) {
        let (all, center) = (store.activity.moving(), |id| store.colliders.obb(id).quad.center);
        if !is_unchanged {
            self.swept_ids.clear();
            if store.motions.has_swept() || store.motions.routes.any_may_hit {
                self.swept_ids.extend(all.iter().filter(|&&id| store.passes(id)));
            }
        }
        let swept = &self.swept_ids;
        // Bullets that come and go leave the order of all else as it is.
        let serves = |order: &mut CurveOrder, count: usize, passes: bool| {
            let belongs = |id| store.activity.is_moving(id) && store.passes(id) == passes;
            let last = order.last();
            may_reuse
                && (is_unchanged || last.len() == count && last.iter().all(|it| belongs(it.id())))
                && order.can_be_reused(center)
        };
        if !serves(&mut self.swept_order, swept.len(), true) {
            self.swept_order.sort(level, (swept.iter().copied(), swept.len()), center, store);
        }
        if !serves(&mut self.order, all.len() - swept.len(), false) {
            let others = all.iter().copied().filter(|&id| swept.is_empty() || !store.passes(id));
            self.order.sort(level, (others, all.len() - swept.len()), center, store);
        }
    }

    fn build(
        &mut self,
        source: &impl Source,
        has_motion: bool,
        level: Level,
        runner: &impl Runner,
    ) {
        fill(&mut self.moving, self.order.last(), (source, has_motion), level, runner);
        fill(&mut self.swept, self.swept_order.last(), (source, has_motion), level, runner);
    }

    /// Keeps the shapes of some spaces from pairing until the next update. Queries find them.
    pub fn mute(
        &mut self,
        store: &Store,
        is_muted: &(dyn Fn(u32) -> bool + Sync),
        level: Level,
        runner: &impl Runner,
    ) {
        self.build(&Muted(store, is_muted), store.motions.may_have_any(), level, runner);
    }

    fn settle(&mut self, store: &mut Store, level: Level, runner: &impl Runner) {
        store.activity.settle(&mut self.settling);
        let center = |id| store.colliders.obb(id).quad.center;
        self.order.sort(level, (self.settling.iter().copied(), self.settling.len()), center, store);
        fill(&mut self.statics, self.order.last(), (&*store, false), level, runner);
        self.has_swept_statics =
            store.motions.has_swept() && self.settling.iter().any(|&id| store.is_swept(id));

        self.static_places.resize(self.settling.last().map_or(0, |&id| id as usize + 1), 0);
        for (place, item) in (0..).zip(self.statics.items()) {
            self.static_places[item.id() as usize] = place;
        }
        (self.static_count, self.wasted) = (self.settling.len(), 0);
        self.settling.clear();
    }

    /// Visits the shapes in a scope whose upright boxes a probe meets within the limit.
    #[inline]
    pub fn search(
        &self,
        probe: &impl Probe,
        scope: Scope,
        limit: f32,
        mut visit: impl FnMut(&Item, &mut f32),
    ) {
        if let Some(level) = self.level {
            search((level, self.trees()), probe, scope, limit, &mut visit);
        }
    }

    /// Whether any accepted shape covers a point.
    #[cold]
    pub fn covers(
        &self,
        store: &Store,
        point: DVec2,
        scope: Scope,
        accept: impl Fn(u32) -> bool,
    ) -> bool {
        let mut any = false;
        self.search(&Area(Bounds::around(point.as_vec2(), Vec2::ZERO)), scope, 0.0, |item, _| {
            any = any
                || accept(item.id())
                    && store.colliders.placed(item).part_within(point, 0.0).is_some();
        });
        any
    }

    pub fn trim(&mut self, store: &Store) {
        self.moving.trim();
        self.swept.trim();
        self.statics.trim();
        self.swept_order.trim(self.swept_ids.len());
        trim(&mut self.swept_ids);
        self.order.trim(store.activity.moving().len());
        trim(&mut self.static_places);
        trim(&mut self.settling);
    }
}

fn fill(
    tree: &mut Tree,
    order: &[Ranked],
    (source, has_motion): (&impl Source, bool),
    level: Level,
    runner: &impl Runner,
) {
    let threads = threads_for(runner, order.len(), SHAPES_PER_THREAD);
    tree.build((level, runner, threads), order, source, has_motion);
}

struct Muted<'a>(&'a Store, &'a (dyn Fn(u32) -> bool + Sync));

impl Source for Muted<'_> {
    fn copy_items(&self, order: &[Ranked], items: &mut [Item]) {
        self.0.copy_items(order, items);
    }

    fn swept_bounds(&self, item: &Item) -> SweptBounds {
        self.0.swept_bounds(item)
    }

    fn layers(&self, id: u32) -> Layers {
        let layers = self.0.layers(id);
        if self.1(self.space(id)) { Layers { filters: 0, ..layers } } else { layers }
    }

    fn has_layers(&self) -> bool {
        true
    }

    fn space(&self, id: u32) -> u32 {
        self.0.space(id)
    }

    fn has_spaces(&self) -> bool {
        self.0.has_spaces()
    }
}
