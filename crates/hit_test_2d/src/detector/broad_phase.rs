//! Two trees: one of the moving shapes, built anew in every step, and one of the static rest.

use alloc::vec::Vec;

use fearless_simd::Level;
use glam::{DVec2, Vec2};

use super::Runner;
use super::store::Store;
use crate::Bounds;
use crate::buffers::trim;
use crate::index::{Area, CurveOrder, Item, Probe, Ranked, Source, Tree};
use crate::runner::threads_for;

/// How many shapes one thread can place in a tree in the time it takes to wake another.
const SHAPES_PER_THREAD: usize = 4096;

#[derive(Debug, Default)]
pub(super) struct BroadPhase {
    pub moving: Tree,
    pub statics: Tree,
    /// Where in its tree each static shape is, by id.
    static_places: Vec<u32>,
    static_count: usize,
    /// How often an unchanged shape has been sorted into the moving tree since the last settling.
    wasted: usize,
    order: CurveOrder,
    settling: Vec<u32>,
}

impl BroadPhase {
    pub fn len(&self) -> usize {
        self.moving.items().len() + self.static_count
    }

    pub fn update(&mut self, store: &mut Store, level: Level, runner: &impl Runner) {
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
        let same_shapes = listed == self.moving.items().len()
            && listed == store.activity.moving().len()
            && !settles;

        let center = |id| store.shapes.obb(id).quad.center;
        if same_shapes && let Some(order) = self.order.reuse(center) {
            fill(&mut self.moving, order, store, level, runner);
        } else {
            fill(
                &mut self.moving,
                self.order.sort(level, store.activity.moving(), center, |id| store.layers(id)),
                store,
                level,
                runner,
            );
        }
    }

    fn settle(&mut self, store: &mut Store, level: Level, runner: &impl Runner) {
        store.activity.settle(&mut self.settling);
        let center = |id| store.shapes.obb(id).quad.center;
        let order = self.order.sort(level, &self.settling, center, |id| store.layers(id));
        fill(&mut self.statics, order, store, level, runner);

        self.static_places.resize(self.settling.last().map_or(0, |&id| id as usize + 1), 0);
        for (place, item) in (0..).zip(self.statics.items()) {
            self.static_places[item.id() as usize] = place;
        }
        (self.static_count, self.wasted) = (self.settling.len(), 0);
        self.settling.clear();
    }

    /// Visits the shapes in these layers whose upright boxes a probe meets within the limit.
    #[inline]
    pub fn search(
        &self,
        probe: &impl Probe,
        layers: u32,
        mut limit: f32,
        mut visit: impl FnMut(&Item, &mut f32),
    ) {
        for tree in [&self.statics, &self.moving] {
            tree.search(probe, layers, &mut limit, &mut visit);
        }
    }

    /// Whether any accepted shape covers a point.
    #[cold]
    pub fn covers(
        &self,
        store: &Store,
        point: DVec2,
        layers: u32,
        accept: impl Fn(u32) -> bool,
    ) -> bool {
        let mut any = false;
        self.search(&Area(Bounds::around(point.as_vec2(), Vec2::ZERO)), layers, 0.0, |item, _| {
            any = any
                || accept(item.id()) && store.shapes.placed(item).part_within(point, 0.0).is_some();
        });
        any
    }

    pub fn trim(&mut self, store: &Store) {
        self.moving.trim();
        self.statics.trim();
        self.order.trim(store.activity.moving().len());
        trim(&mut self.static_places);
        trim(&mut self.settling);
    }
}

fn fill(tree: &mut Tree, order: &[Ranked], store: &Store, level: Level, runner: &impl Runner) {
    let threads = threads_for(runner, order.len(), SHAPES_PER_THREAD);
    tree.build((level, runner, threads), order, store);
}
