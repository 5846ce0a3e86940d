//! Which shapes have changed, and so which tree of the broad phase each belongs in.

use alloc::vec::Vec;

use crate::math::buffers::{push, resize, trim, used_len};

/// One shape's state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct State(u8);

impl State {
    /// Its pairs must be tested again.
    const CHANGED: u8 = 1;
    /// It is in [`Activity::moving`].
    const MOVING: u8 = 1 << 1;
    /// It is in the static tree.
    const STATIC: u8 = 1 << 2;
    /// It had also changed at the last search that was not given up.
    const STEADY: u8 = 1 << 3;
    /// It has left, and is only waiting for its pairs to end.
    const GONE: u8 = 1 << 4;

    #[inline(always)]
    pub fn is_changed(self) -> bool {
        self.0 & Self::CHANGED != 0
    }

    /// Whether a change to it needs no more than [`Marks::mark`].
    #[inline(always)]
    pub fn keeps_moving(self) -> bool {
        self.0 & (Self::STEADY | Self::GONE) == Self::STEADY
    }
}

/// What one thread has done to the states that it was lent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub any: bool,
    newly_changed: usize,
}

impl Marks {
    #[inline(always)]
    pub fn mark(&mut self, state: &mut State) {
        self.any = true;
        self.newly_changed += usize::from(!state.is_changed());
        state.0 |= State::CHANGED;
    }
}

#[derive(Debug, Default)]
pub(crate) struct Activity {
    states: Vec<State>,
    /// The shapes that have changed lately.
    moving: Vec<u32>,
    /// The shapes that were static, and have changed.
    woken: Vec<u32>,
    /// The shapes that have left since the last step.
    departed: Vec<u32>,
    changed_count: usize,
    /// Whether any shape has changed that had not at the last search.
    has_newcomers: bool,
    /// Whether any shape has been marked since the last step, even one that was changed already.
    has_news: bool,
}

impl Activity {
    pub fn make_room(&mut self, ids: usize) {
        resize(&mut self.states, ids);
    }

    pub fn moving(&self) -> &[u32] {
        &self.moving
    }

    #[inline]
    pub fn is_moving(&self, id: u32) -> bool {
        self.states.get(id as usize).is_some_and(|it| it.0 & State::MOVING != 0)
    }

    pub fn changed_count(&self) -> usize {
        self.changed_count
    }

    /// The shapes whose pairs must be tested again. Some that have left may come twice.
    pub fn changed(&self) -> impl Iterator<Item = u32> {
        self.moving.iter().chain(&self.departed).copied().filter(|&id| self.is_changed(id))
    }

    pub fn has_newcomers(&self) -> bool {
        self.has_newcomers
    }

    pub fn has_news(&self) -> bool {
        self.has_news
    }

    #[inline(always)]
    pub fn is_changed(&self, id: u32) -> bool {
        self.states[id as usize].is_changed()
    }

    #[inline]
    pub fn are_unchanged(&self, [a, b]: [u32; 2]) -> bool {
        !(self.is_changed(a) | self.is_changed(b))
    }

    #[inline(always)]
    pub fn mark_changed(&mut self, id: u32) {
        let State(state) = self.states[id as usize];
        self.states[id as usize].0 =
            state & !(State::STATIC | State::GONE) | State::MOVING | State::CHANGED;
        self.has_news = true;
        self.changed_count += usize::from(state & State::CHANGED == 0);
        if state & State::STEADY == 0 {
            self.has_newcomers = true;
            if state & State::MOVING == 0 {
                push(&mut self.moving, id);
            }
            if state & State::STATIC != 0 {
                self.woken.push(id);
            }
        }
    }

    pub fn mark_gone(&mut self, id: u32) {
        self.mark_changed(id);
        self.states[id as usize].0 |= State::GONE;
        self.departed.push(id);
    }

    /// Lends out the states, with the list of moving shapes.
    pub fn mark_many<M>(&mut self, mark: impl FnOnce(&mut [State], &[u32]) -> M)
    where
        M: Iterator<Item = Marks>,
    {
        for Marks { any, newly_changed } in mark(&mut self.states, &self.moving) {
            self.has_news |= any;
            self.changed_count += newly_changed;
        }
    }

    pub fn take_woken(&mut self) -> impl ExactSizeIterator<Item = u32> {
        self.woken.drain(..)
    }

    /// Leaves only present shapes among the moving ones, and in the count of changed ones.
    pub fn drop_departed(&mut self) {
        if self.departed.is_empty() {
            return;
        }
        self.moving.retain(|&id| {
            let State(state) = &mut self.states[id as usize];
            let is_gone = *state & State::GONE != 0;
            if is_gone {
                *state &= !(State::MOVING | State::STEADY);
                self.changed_count -= 1;
            }
            !is_gone
        });
    }

    /// Makes every unchanged shape static, and lists them.
    pub fn settle(&mut self, statics: &mut Vec<u32>) {
        for (id, State(state)) in (0..).zip(&mut self.states) {
            if *state != 0 && *state & State::CHANGED == 0 {
                *state = State::STATIC;
                statics.push(id);
            }
        }
        self.moving.retain(|&id| self.states[id as usize].is_changed());
    }

    /// The changed shapes remain so unless their pairs were tested.
    pub fn end_step(&mut self, was_tested: impl Fn(u32) -> bool) {
        self.forget_departed();
        (self.changed_count, self.has_news) = (0, false);
        for &id in &self.moving {
            let state = &mut self.states[id as usize];
            if was_tested(id) {
                state.0 = State::MOVING | if state.is_changed() { State::STEADY } else { 0 };
            }
            self.changed_count += usize::from(state.is_changed());
        }
        // The pairs of untested shapes are retained, so the next step must look at all.
        self.has_newcomers = self.changed_count > 0;
    }

    /// For when the pairs have been replaced, and the index is up to date.
    pub fn start_over(&mut self) {
        self.forget_departed();
        self.has_newcomers = true;
    }

    fn forget_departed(&mut self) {
        for id in self.departed.drain(..) {
            if self.states[id as usize].0 & State::GONE != 0 {
                self.states[id as usize] = State::default();
            }
        }
    }

    pub fn trim(&mut self, ids: usize) {
        self.states.truncate(ids);
        trim(&mut self.states);
        [&mut self.moving, &mut self.woken, &mut self.departed].into_iter().for_each(trim);
    }

    /// No id from this one on has a state.
    pub fn used_len(&self) -> usize {
        used_len(&self.states, |&state| state != State::default())
    }
}
