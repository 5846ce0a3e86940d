//! The pairs of a range of bodies.
//!
//! A pair is *transient* if the last search found it and it needs no second look. Those are
//! replaced in every step. The others are *retained*: they rest, or were chosen from several pairs
//! of shapes, or checked against the last step. So a few movers among many resting pairs cost
//! little.

use alloc::{borrow::ToOwned, sync::Arc, vec::Vec};

use crate::math::buffers::trim;
use crate::order::Rank;
use crate::world::narrow_phase::findings::{Link, Runs};
use crate::world::store::Store;
use crate::world::{Ended, Pair};

/// Orders pairs of bodies.
#[inline]
fn key([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

#[derive(Debug, Default)]
pub(crate) struct Shard {
    /// To the transient pairs, in the last search's runs. In order, as is every list here.
    pub links: Vec<Link>,
    /// All of those pairs, to be read in a row. Or none, and then the links must be followed.
    pub copies: Vec<Pair>,
    /// One for each pair of bodies.
    pub retained: Vec<Pair>,
    /// Their other overlapping shapes, which may take over without being tested again.
    pub runners_up: Vec<Pair>,
    /// The tracker's clock when those two last changed.
    pub revision: u64,
    /// Whether the last search found any pending pair.
    pub had_pending: bool,
    /// The last step's starts and ends.
    pub started: Vec<Pair>,
    pub ended: Vec<Ended>,
}

/// A shard in a snapshot.
#[derive(Clone, Debug, Default)]
pub(crate) struct SavedShard {
    transient: Arc<[Pair]>,
    retained: Arc<[Pair]>,
    runners_up: Arc<[Pair]>,
    revision: u64,
}

/// What a search has brought for one shard. Each list is in order.
pub(crate) struct News<'a> {
    /// Transient in the last step and not in this one. They have parted, or were not tested.
    pub gone: &'a [Pair],
    /// Transient in this step and not in the last.
    pub arrived: &'a [Pair],
    /// Found, and to be retained if they count.
    pub pending: &'a [Pair],
}

/// Copies that a merge works from. They are not swapped in, so that each shard keeps buffers of
/// its own size.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    former: Vec<Pair>,
    runners_up: Vec<Pair>,
}

impl Scratch {
    pub fn capacity(&self) -> usize {
        self.former.capacity().max(self.runners_up.capacity())
    }
}

impl Shard {
    pub fn len(&self) -> usize {
        self.links.len() + self.retained.len() + self.runners_up.len()
    }

    #[inline(always)]
    fn transient<'a>(&'a self, index: usize, runs: &'a Runs) -> &'a Pair {
        self.copies.get(index).unwrap_or_else(|| runs.get(self.links[index]))
    }

    /// The transient and the retained pairs, in one order.
    #[inline]
    pub fn pairs<'a>(&'a self, runs: &'a Runs) -> impl ExactSizeIterator<Item = &'a Pair> {
        let (mut taken, mut retained) = (0, &self.retained[..]);
        // Over a range, so that a `Vec` is extended without a check for each.
        (0..self.links.len() + retained.len()).map(
            #[inline(always)]
            move |_| match retained {
                [pair, rest @ ..]
                    if taken == self.links.len()
                        || key(pair.bodies) < key(self.transient(taken, runs).bodies) =>
                {
                    retained = rest;
                    pair
                }
                _ => {
                    taken += 1;
                    self.transient(taken - 1, runs)
                }
            },
        )
    }

    pub fn pair<'a>(&'a self, bodies: [u32; 2], runs: &'a Runs) -> Option<&'a Pair> {
        let wanted = Link::without_place(bodies).key();
        let pair = match self.links.binary_search_by_key(&wanted, |link| link.key()) {
            Ok(index) => self.transient(index, runs),
            Err(_) => self
                .retained
                .get(self.retained.partition_point(|it| key(it.bodies) < key(bodies)))?,
        };
        (pair.bodies == bodies).then_some(pair)
    }

    pub fn save(&self, earlier: Option<&SavedShard>, runs: &Runs) -> SavedShard {
        let copy = |pairs: &[Pair]| if pairs.is_empty() { Arc::default() } else { pairs.into() };
        let (retained, runners_up) = match earlier.filter(|it| it.revision == self.revision) {
            Some(earlier) => (earlier.retained.clone(), earlier.runners_up.clone()),
            None => (copy(&self.retained), copy(&self.runners_up)),
        };
        let transient = match self.copies.len() == self.links.len() {
            true => copy(&self.copies),
            false => self.links.iter().map(|&link| *runs.get(link)).collect(),
        };
        SavedShard { transient, retained, runners_up, revision: self.revision }
    }

    /// Revisions can be compared only if the saved shard `is_own`.
    pub fn restore(&mut self, saved: &SavedShard, is_own: bool, clock: u64) {
        saved.transient[..].clone_into(&mut self.copies);
        self.links.clear();
        self.links.extend(saved.transient.iter().map(|pair| Link::without_place(pair.bodies)));
        if !is_own || saved.revision != self.revision {
            saved.retained[..].clone_into(&mut self.retained);
            saved.runners_up[..].clone_into(&mut self.runners_up);
            self.revision = if is_own { saved.revision } else { clock };
        }
    }

    pub fn trim(&mut self) {
        trim(&mut self.copies);
        trim(&mut self.links);
        trim(&mut self.retained);
        trim(&mut self.runners_up);
        trim(&mut self.ended);
    }

    /// Whether all retained pairs stay. They need no look if none was found by the last search, and
    /// it is not told that it `checks_all`.
    pub fn all_stay(&self, checks_all: bool, stays: impl Fn(Ended) -> bool) -> bool {
        !(self.had_pending || checks_all)
            || self.retained.iter().chain(&self.runners_up).all(|pair| stays(pair.ids()))
    }

    /// Goes through the retained pairs and the news together, one pair of bodies at a time.
    pub fn merge(
        &mut self,
        news: News,
        store: &Store,
        stays: impl Fn(Ended) -> bool,
        scratch: &mut Scratch,
    ) {
        let News { mut gone, mut arrived, mut pending } = news;
        scratch.former.clear();
        scratch.former.append(&mut self.retained);
        scratch.runners_up.clear();
        scratch.runners_up.append(&mut self.runners_up);
        let (mut former, mut runners_up) = (&scratch.former[..], &scratch.runners_up[..]);
        let stays = |pair: &&Pair| stays(pair.ids());

        loop {
            // Pairs without news go across in whole stretches.
            let heads = [gone, arrived, pending, runners_up].map(first_key);
            let next_news = heads.into_iter().fold(u64::MAX, u64::min);
            let calm = former
                .iter()
                .take_while(|pair| key(pair.bodies) < next_news && stays(pair))
                .count();
            self.retained.extend_from_slice(former.split_off(..calm).unwrap_or_default());

            let next = next_news.min(first_key(former));
            if next == u64::MAX {
                return;
            }
            let index = self.retained.len();
            let known = take(&mut former, next).first().or(take(&mut gone, next).first());
            let others = take(&mut runners_up, next).iter().filter(stays);
            if let Some(leader) = known.filter(stays) {
                self.retained.push(*leader);
                self.runners_up.extend(others);
            } else {
                others.for_each(|pair| self.offer(index, pair, true, store));
            }
            for pair in take(&mut pending, next) {
                // A swept pair that overlapped only at the very start was reported in the last step.
                if !pair.contact.is_at_start() || known.is_none() {
                    self.offer(index, pair, known.is_some(), store);
                }
            }
            match (known, take(&mut arrived, next).first().or(self.retained.get(index))) {
                (None, Some(pair)) => self.started.push(*pair),
                (Some(pair), None) => self.ended.push(pair.ids()),
                _ => {}
            }
        }
    }

    /// Adds a pair of shapes to the pair of bodies at `index`.
    #[inline]
    fn offer(&mut self, index: usize, pair: &Pair, known: bool, store: &Store) {
        match self.retained.get_mut(index) {
            None => self.retained.push(*pair),
            Some(leader) if outranks(pair, leader, known, store) => {
                self.runners_up.push(core::mem::replace(leader, *pair));
            }
            Some(_) => self.runners_up.push(*pair),
        }
    }
}

#[inline]
fn first_key(pairs: &[Pair]) -> u64 {
    pairs.first().map_or(u64::MAX, |pair| key(pair.bodies))
}

/// Splits off the leading pairs that have this key.
#[inline]
fn take<'a>(pairs: &mut &'a [Pair], wanted: u64) -> &'a [Pair] {
    let count = pairs.iter().take_while(|pair| key(pair.bodies) == wanted).count();
    pairs.split_off(..count).unwrap_or_default()
}

/// The deepest contact speaks for two bodies, but a new pair is told by its earliest.
fn outranks(pair: &Pair, leader: &Pair, known: bool, store: &Store) -> bool {
    let by_time = pair.contact.time_of_impact.total_cmp(&leader.contact.time_of_impact);
    let by_depth = leader.contact.depth.total_cmp(&pair.contact.depth);
    let order = if known { by_depth.then(by_time) } else { by_time.then(by_depth) };
    let [a, b] = pair.bodies.map(|body| Rank::new(store.order(body), body));
    let ranks = |pair: &Pair| {
        let [first, second] = pair.shapes.map(|shape| store.rank(shape));
        if a < b { [first, second] } else { [second, first] }
    };
    order.then_with(|| ranks(pair).cmp(&ranks(leader))).is_lt()
}
