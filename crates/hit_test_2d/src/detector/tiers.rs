//! Two trees: one of the shapes that changed lately, built anew in every step, and one of the rest.

use alloc::vec::Vec;

use fearless_simd::Level;

use super::Runner;
use super::runner::threads_for;
use super::store::{Store, flag};
use crate::buffers::trim;
use crate::index::{CurveOrder, Ranked, Source, Tree};

/// How many shapes one thread can place in a tree in the time it takes to wake another.
const SHAPES_PER_THREAD: usize = 4096;

#[derive(Debug, Default)]
pub(super) struct Tiers {
    pub lively: Tree,
    pub resting: Tree,
    /// Where in its tree each resting shape is, by id.
    resting_places: Vec<u32>,
    resting_count: usize,
    /// How often an unchanged shape has been sorted into the lively tree since the last settling.
    wasted: usize,
    order: CurveOrder,
    settling: Vec<u32>,
}

impl Tiers {
    pub fn len(&self) -> usize {
        self.lively.items().len() + self.resting_count
    }

    pub fn update(&mut self, store: &mut Store, level: Level, runner: &impl Runner) {
        self.resting_count -= store.woken.len();
        let vacant = self.resting.items().len() - self.resting_count;
        let listed = store.lively.len();
        store.drop_departed();

        // Settling costs a tree of all unchanged shapes. It is done once carrying them among the
        // lively has cost more than that, so no pattern of rest and movement is costly.
        let idle = store.lively.len() - store.changed_count;
        self.wasted = if idle == 0 { 0 } else { self.wasted + idle };
        let settles = self.wasted > 2 * (self.resting_count + idle) || vacant > self.resting_count;
        if settles {
            self.settle(store, level, runner);
        } else {
            for &id in &store.woken {
                self.resting.vacate(self.resting_places[id as usize] as usize);
            }
        }
        store.woken.clear();
        // Shapes only join the list between steps, and only leave it here.
        let same_shapes =
            listed == self.lively.items().len() && listed == store.lively.len() && !settles;

        let center = |id| store.hull(id).quad.center;
        if same_shapes && let Some(order) = self.order.reuse(center) {
            fill(&mut self.lively, order, store, level, runner);
        } else {
            fill(
                &mut self.lively,
                self.order.sort(level, &store.lively, center, |id| store.layers(id)),
                store,
                level,
                runner,
            );
        }
    }

    fn settle(&mut self, store: &mut Store, level: Level, runner: &impl Runner) {
        self.settling.clear();
        for (id, state) in (0..).zip(&mut store.states) {
            if *state & (flag::PRESENT | flag::CHANGED) == flag::PRESENT {
                *state = *state & !(flag::LIVELY | flag::MOVER) | flag::RESTING;
                self.settling.push(id);
            }
        }
        store.lively.retain(|&id| store.states[id as usize] & flag::LIVELY != 0);
        let center = |id| store.hull(id).quad.center;
        let order = self.order.sort(level, &self.settling, center, |id| store.layers(id));
        fill(&mut self.resting, order, store, level, runner);

        self.resting_places.resize(self.settling.last().map_or(0, |&id| id as usize + 1), 0);
        for (place, item) in (0..).zip(self.resting.items()) {
            self.resting_places[item.id() as usize] = place;
        }
        (self.resting_count, self.wasted) = (self.settling.len(), 0);
        self.settling.clear();
    }

    pub fn trim(&mut self, store: &Store) {
        self.lively.trim();
        self.resting.trim();
        self.order.trim(store.lively.len());
        trim(&mut self.resting_places);
        trim(&mut self.settling);
    }
}

fn fill(tree: &mut Tree, order: &[Ranked], store: &Store, level: Level, runner: &impl Runner) {
    let threads = threads_for(runner, order.len(), SHAPES_PER_THREAD);
    tree.build((level, runner, threads), order, store);
}
