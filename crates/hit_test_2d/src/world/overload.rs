//! Decides which spaces sit a step out when there are too many pairs, so that the others go on.

use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Reverse;

use super::crowd::{TooManyPairs, locate};
use super::narrow_phase::Finder;
use super::narrow_phase::budget::Work;
use super::narrow_phase::tester::Scene;
use super::pairs::Tracker;
use super::store::Store;
use super::{CollisionWorld, Runner};

/// Each round, and each last try, may take as long as a full step. So there are few.
const MOST_ROUNDS: usize = 4;

/// The spaces that sat the last step out, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Overloads(Vec<Overload>);

#[derive(Clone, Copy, Debug)]
struct Overload {
    error: TooManyPairs,
    /// Its pairs stay as they were, unless all such together would be more than the limit.
    keeps_pairs: bool,
}

/// What is known of a space before it is searched.
#[derive(Default)]
struct Load {
    space: u32,
    /// Its places in the moving tree, and in the swept one.
    places: [Vec<u32>; 2],
    /// Its pairs of shapes, and how many of them need no test.
    pairs: usize,
    resting: usize,
}

impl CollisionWorld {
    /// For a step that has exceeded the limit.
    #[cold]
    pub(super) fn find_around_crowds(&mut self, runner: &impl Runner) {
        let (level, limit) = (self.level, self.pair_limit);
        self.finder.abandon();
        let scene = Scene { store: &self.store, broad_phase: &self.broad_phase, level };
        let others_go_on;
        (self.overloads, others_go_on) =
            Overloads::find(scene, &mut self.finder, &self.tracker, limit);
        if !others_go_on {
            return;
        }
        self.broad_phase.mute(&self.store, &|space| self.overloads.contains(space), level, runner);
        // Spaces that fit one by one may take a little more searching together.
        if !self.find(runner) {
            self.finder.abandon();
            self.broad_phase.mute(&self.store, &|_| false, level, runner);
            let scene = Scene { store: &self.store, broad_phase: &self.broad_phase, level };
            self.overloads = Overloads::of(&mut loads(scene, &self.tracker), scene, limit);
        }
    }

    #[cold]
    pub(super) fn track_around_crowds(&mut self, runner: &impl Runner) {
        let Self { store, finder, tracker, overloads, .. } = self;
        let (changed, pairs) = (store.activity.changed_count(), tracker.shape_pairs());
        let keeps_pairs = |store: &Store, id| overloads.keeps_pairs(store.colliders.space(id));
        // Pairs that are dropped must be found again, even if they rest.
        for id in 0..store.colliders.len() as u32 {
            if keeps_pairs(store, id) == Some(false) && store.colliders.is_present(id) {
                store.activity.mark_changed(id);
            }
        }
        tracker.merge(finder, store, runner, true, |pair| {
            match keeps_pairs(store, pair.shapes[0]) {
                Some(true) => store.still_make(pair),
                _ => store.activity.are_unchanged(pair.shapes),
            }
        });
        store.activity.end_step(|id| !overloads.contains(store.colliders.space(id)));
        let left_all_as_it_was = !store.motions.may_have_any()
            && (changed, pairs) == (store.activity.changed_count(), tracker.shape_pairs());
        self.is_stuck = left_all_as_it_was && tracker.ended().next().is_none();
    }
}

impl Overloads {
    /// Also returns whether any space is left.
    fn find(scene: Scene, finder: &mut Finder, tracker: &Tracker, limit: usize) -> (Self, bool) {
        let mut loads = loads(scene, tracker);
        let spaces = loads.len();
        admit(&mut loads, Work::allowed(limit, scene.broad_phase.len()), |load, allowance| {
            let pairs = allowance.pairs.checked_sub(load.resting)?;
            let work = finder.measure(scene, &load.places, Work { pairs, ..allowance })?;
            Some(Work { pairs: work.pairs + load.resting, ..work })
        });
        (Self::of(&mut loads, scene, limit), loads.len() < spaces)
    }

    fn of(loads: &mut [Load], scene: Scene, limit: usize) -> Self {
        loads.sort_by_key(|load| Reverse(load.pairs));
        let mut room = loads.first().map_or(0, |largest| largest.pairs.max(limit));
        let spaces = loads.iter().map(|load| load.space);
        let errors = locate(scene.broad_phase, scene.store, spaces, limit);
        let mut overloads: Vec<_> = (loads.iter())
            .map(|load| {
                let rest = room.checked_sub(load.pairs);
                room = rest.unwrap_or(room);
                Overload { error: errors[&load.space], keeps_pairs: rest.is_some() }
            })
            .collect();
        overloads.sort_unstable_by_key(|it| it.error.space);
        Self(overloads)
    }

    pub fn errors(&self) -> impl ExactSizeIterator<Item = TooManyPairs> {
        self.0.iter().map(|it| it.error)
    }

    #[inline]
    pub fn contains(&self, space: u32) -> bool {
        self.keeps_pairs(space).is_some()
    }

    /// `None` for a space that goes on.
    #[inline]
    fn keeps_pairs(&self, space: u32) -> Option<bool> {
        let index = self.0.binary_search_by_key(&space, |it| it.error.space).ok()?;
        Some(self.0[index].keeps_pairs)
    }
}

fn loads(Scene { store, broad_phase, .. }: Scene, tracker: &Tracker) -> Vec<Load> {
    let mut loads = BTreeMap::<u32, Load>::new();
    for (nth, tree) in [&broad_phase.moving, &broad_phase.swept].into_iter().enumerate() {
        for (place, item) in (0..).zip(tree.items()) {
            loads.entry(store.colliders.space(item.id())).or_default().places[nth].push(place);
        }
    }
    for pair in tracker.all_shape_pairs().filter(|pair| store.still_make(pair.ids())) {
        let load = loads.entry(store.colliders.space(pair.shapes[0])).or_default();
        load.pairs += 1;
        load.resting += usize::from(store.activity.are_unchanged(pair.shapes));
    }
    loads.into_iter().map(|(space, load)| Load { space, ..load }).collect()
}

/// Takes out the spaces that fit into what is `left`, the lighter ones first. `measure` gives up at
/// its allowance. Since all together did not fit, the last one is never tried.
fn admit(
    loads: &mut Vec<Load>,
    mut left: Work,
    mut measure: impl FnMut(&Load, Work) -> Option<Work>,
) {
    let mut try_each = |loads: &mut Vec<Load>, count: usize, shares: usize| {
        let (share, mut waiting, mut tried) = (left.divided(shares), loads.len(), 0);
        loads.retain(|load| {
            tried += 1;
            let allowance = if shares == 1 { left } else { share };
            let work = (tried <= count && waiting > 1).then(|| measure(load, allowance)).flatten();
            work.inspect(|&work| (left, waiting) = (left.less(work), waiting - 1)).is_none()
        });
    };
    // An equal share each, and then of what the light ones have left over.
    for _ in 0..MOST_ROUNDS {
        let waiting = loads.len();
        try_each(loads, waiting, waiting.max(1));
        if loads.len() == waiting {
            break;
        }
    }
    loads.sort_by_key(|load| load.places[0].len() + load.places[1].len());
    try_each(loads, MOST_ROUNDS, 1);
}
