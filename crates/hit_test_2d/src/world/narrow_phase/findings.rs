//! What one search found. Each job writes a *run* of pairs, and links to those are what gets
//! sorted, as a link is a sixth of a pair's size.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::bvh::Item;
use crate::math::buffers::{make_room, push, resize, trim, used_len};
use crate::world::Pair;

/// A shard holds the pairs whose lower body ids agree above this many bits.
pub(crate) const SHARD_BITS: u32 = 9;

const ID_BITS: u32 = Item::ID_LIMIT.ilog2();
const PLACE_BITS: u32 = u64::BITS - SHARD_BITS - ID_BITS;

/// A run takes its places this many at a time.
const PAGE: usize = 64;

/// The most pairs that links can tell apart, with room for pages that are not full.
pub(crate) const MOST_PAIRS: usize = 1 << (PLACE_BITS - 2);

pub(crate) fn shard_of([lower, _]: [u32; 2]) -> usize {
    (lower >> SHARD_BITS) as usize
}

/// A pair's bodies, less what its shard tells, and below them its place among the [`Runs`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link(u64);

impl Link {
    #[inline]
    fn new([lower, higher]: [u32; 2], place: u32) -> Self {
        Self((u64::from(lower) << ID_BITS | u64::from(higher)) << PLACE_BITS | u64::from(place))
    }

    /// One that can be compared, but not followed.
    pub fn without_place(bodies: [u32; 2]) -> Self {
        Self::new(bodies, 0)
    }

    /// Orders the pairs of bodies of one shard.
    #[inline]
    pub fn key(self) -> u64 {
        self.0 >> PLACE_BITS
    }

    #[inline]
    pub fn bodies(self, shard: usize) -> [u32; 2] {
        let lower = (shard as u32) << SHARD_BITS | (self.key() >> ID_BITS) as u32;
        [lower, self.key() as u32 % Item::ID_LIMIT]
    }

    #[inline]
    fn place(self) -> u32 {
        self.0 as u32 % (1 << PLACE_BITS)
    }
}

/// The pairs that each job found.
#[derive(Debug, Default)]
pub(crate) struct Runs {
    runs: Vec<Run>,
    /// The run that each page of places belongs to.
    pages: Vec<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Run {
    pub pairs: Vec<Pair>,
    first_place: u32,
}

impl Runs {
    /// Forgets all pairs, and gives each job an empty run.
    pub fn open(&mut self, jobs: usize) -> &mut [Run] {
        self.runs.resize_with(jobs.max(self.runs.len()), Run::default);
        self.runs.iter_mut().for_each(|run| run.pairs.clear());
        &mut self.runs[..jobs]
    }

    /// Lets links be followed, once all jobs are done and have taken this many places.
    pub fn close(&mut self, places: u32) {
        resize(&mut self.pages, places as usize / PAGE);
        for (run, index) in self.runs.iter().zip(0..) {
            let pages = self.pages.iter_mut().skip(run.first_place as usize / PAGE);
            pages.take(run.pairs.len().div_ceil(PAGE)).for_each(|page| *page = index);
        }
    }

    pub fn len(&self) -> usize {
        self.runs.iter().map(|run| run.pairs.len()).sum()
    }

    #[inline]
    pub fn get(&self, link: Link) -> &Pair {
        let run = &self.runs[self.pages[link.place() as usize / PAGE] as usize];
        &run.pairs[(link.place() - run.first_place) as usize]
    }

    /// Replaces the contents of `to` with the linked pairs.
    pub fn copy<'a>(&self, links: &[Link], to: &'a mut Vec<Pair>) -> &'a [Pair] {
        to.clear();
        make_room(to, links.len());
        for links in links.chunks(64) {
            let mut pairs = [self.get(links[0]); 64];
            pairs.iter_mut().zip(links).for_each(|(pair, &link)| *pair = self.get(link));
            // These reads are scattered. The shorter their loop, the more are under way at once.
            to.extend(pairs[..links.len()].iter().copied());
        }
        to
    }

    pub fn trim(&mut self) {
        self.runs.truncate(used_len(&self.runs, |run| !run.pairs.is_empty()));
        self.runs.iter_mut().for_each(|run| trim(&mut run.pairs));
        trim(&mut self.runs);
        trim(&mut self.pages);
    }
}

/// Links to the pairs that one thread found, by shard.
#[derive(Debug, Default)]
pub(crate) struct Bins(Vec<Vec<Link>>);

impl Bins {
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    /// Links a finished run while it is still in the cache. It takes the next free places.
    pub fn add(&mut self, run: &mut Run, places: &AtomicU32) {
        run.first_place = places.fetch_add(run.pairs.len().next_multiple_of(PAGE) as u32, Relaxed);
        for (pair, place) in run.pairs.iter().zip(run.first_place..) {
            let shard = shard_of(pair.bodies);
            if shard >= self.0.len() {
                self.0.resize_with(shard + 1, Vec::new);
            }
            push(&mut self.0[shard], Link::new(pair.bodies, place));
        }
    }

    /// Replaces the contents of `to` with a shard's links from all threads, in order.
    pub fn collect<'a>(all: impl Iterator<Item = &'a Self>, shard: usize, to: &mut Vec<Link>) {
        to.clear();
        all.filter_map(|bins| bins.0.get(shard)).for_each(|bin| to.extend(bin));
        to.sort_unstable();
    }

    pub fn trim(&mut self) {
        self.0.truncate(used_len(&self.0, |bin| !bin.is_empty()));
        self.0.iter_mut().for_each(trim);
        trim(&mut self.0);
    }
}
