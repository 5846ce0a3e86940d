//! Which pieces of two moving kinds may meet, and how soon at the earliest.
//!
//! This is the first step of conservative advancement, taken for eight segments at a time. Few pairs
//! are left for the exact search.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch, f32x8, prelude::*};
use glam::{DVec2, Vec2};

use super::depths::Depths;
use super::gathered::{Gathered, Loaded};
use super::lanes::Vec2x8;
use super::proxy::Proxy;
use super::source::Source;
use super::{Kernel, SLACK, SMALLEST};
use crate::Bounds;
use crate::math::bits::set_bits;
use crate::query::convex::piece::Piece;
use crate::query::convex::{Convex, Separation};
use crate::query::frame::Frame;
use crate::shape::Kind;

/// With more, the trees are quicker.
const MOST_PAIRS: usize = 512;
const MOST_PAIRS_OF_PIECES: usize = 4 * MOST_PAIRS;

/// A large kind is searched in stages of this many times the guest's size, or of this many pixels.
const STAGE: f32 = 2.0;
const LEAST_PIXELS: f32 = 64.0;

/// The rest of a longer move is left to the trees.
const MOST_STAGES: u8 = 16;

/// How the host closes in on the guest, from time 0 on.
pub(crate) struct Closing {
    pub velocity: DVec2,
    /// The most that turning adds to that, anywhere.
    pub swing: f64,
    pub until: f64,
    /// They meet when they are this near.
    pub margin: f64,
}

pub(crate) struct Party<'s, 'a> {
    /// Where it is at time 0.
    pub source: Source<'s>,
    /// Where its pieces are wanted.
    pub placed: (&'a dyn Kind, &'a Frame),
}

pub(crate) enum Guest<'s, 'a> {
    Piece(Piece<'a>),
    Kind(Party<'s, 'a>),
}

struct Candidate {
    earliest: f32,
    /// Of the host and the guest.
    segments: [u16; 2],
}

impl Kernel {
    /// Visits pairs of pieces, the host's first, about in the order in which they could meet. Each visit
    /// returns the time from which none matters. The covers are the two, or around them, at time 0.
    ///
    /// `None` if the two do not suit the kernel. Some pairs may have been visited all the same.
    pub fn for_each_nearing<'a>(
        self,
        (host, host_cover): (&Party<'_, 'a>, &Convex),
        guest @ (_, cover): (&Guest<'_, 'a>, &Convex),
        closing: &Closing,
        mut limit: f64,
        mut visit: impl FnMut([Piece<'a>; 2]) -> f64,
    ) -> Option<()> {
        let mut segments = Gathered::new(&host.source, cover.center, self.level);
        let half = DVec2::AXES.map(|way| cover.extent(way).max(cover.extent(-way)) as f32);
        let pixels = host.source.lattice().filter(|it| it.is_mask).map_or(2.0, |_| LEAST_PIXELS);
        let grain = host.source.lattice().map_or(0.0, |_| pixels * host.source.frame.scale as f32);
        let stride = (2.0 * STAGE * half[0].max(half[1])).max(grain);
        let ((way, speed), until) =
            (closing.velocity.normalize_and_length(), closing.until.min(limit));
        let (swing, stride) = (closing.swing * until, f64::from(stride));
        let mut search = |times, limit: &mut f64| {
            let stage = Stage { closing, times, half: half.into() };
            stage.search((host, &mut segments), guest, limit, &mut visit)?;
            // If so, later stages would find nothing new.
            Some(segments.are_all && matches!(guest.0, Guest::Piece(_)))
        };
        if host.source.is_small() || speed * until + swing <= 2.0 * stride {
            return search([0.0, until], &mut limit).map(drop);
        } else if swing >= stride || speed == 0.0 {
            return None;
        }
        // Only while their covers are side by side.
        let reach = |way| Separation::along(way, host_cover, cover).depth + swing + closing.margin;
        let (mut start, end) = ((-reach(way) / speed).max(0.0), until.min(reach(-way) / speed));
        for _ in 0..MOST_STAGES {
            let next = (start + stride / speed).min(end);
            if start > end.min(limit) || search([start, next], &mut limit)? || next == end {
                return Some(());
            }
            start = next;
        }
        None
    }
}

/// A stretch of the move.
struct Stage<'c> {
    closing: &'c Closing,
    times: [f64; 2],
    /// Of the upright box around the guest.
    half: Vec2,
}

impl Stage<'_> {
    fn search<'a>(
        &self,
        (host, segments): (&Party<'_, 'a>, &mut Gathered),
        (guest, cover): (&Guest<'_, 'a>, &Convex),
        limit: &mut f64,
        visit: &mut impl FnMut([Piece<'a>; 2]) -> f64,
    ) -> Option<()> {
        let &Self { closing, times, half } = self;
        let [from, to] = times.map(|time| (closing.velocity * time).as_vec2());
        let rounding = SLACK * to.abs().max_element();
        let margin = (closing.swing * times[1] + 2.0 * closing.margin) as f32 + rounding;
        let swept = |bounds: Bounds, sign: f32| {
            bounds.moved(from * sign).union(bounds.moved(to * sign)).grown(margin)
        };
        segments.gather(swept(Bounds::around(Vec2::ZERO, half), -1.0))?;
        let segments = &*segments;
        if segments.len == 0 {
            return Some(());
        }
        let (mut proxy, mut pairs) = (Proxy::default(), ArrayVec::<Candidate, MOST_PAIRS>::new());
        let mut depths = Depths::default();
        let mut offer = |proxy: &Proxy, row: usize, size: f32| {
            depths.measure(segments, proxy);
            let size = Some(segments.size + size).filter(|&it| it > SMALLEST)?;
            let margin = closing.margin as f32 + SLACK * size;
            let bounds = TimeBounds { segments, proxy, depths: &depths, closing, margin };
            dispatch!(segments.level, simd => bounds.add_pairs(simd, row, &mut pairs))
        };
        let mut rows = None;
        match guest {
            Guest::Piece(_) => {
                proxy.set(cover)?;
                offer(&proxy, 0, half.max_element())?;
            }
            Guest::Kind(party) => {
                let rows = rows.insert(Gathered::new(&party.source, cover.center, segments.level));
                let near = swept(segments.bounds(), 1.0);
                // So long a box has lost its near end to rounding by the time it is in the guest's space.
                let is_exact = party.source.is_small() || rounding < half.max_element();
                is_exact.then(|| rows.gather(near))??;
                for row in (0..rows.len).filter(|&row| rows.radius(row) >= 0.0) {
                    proxy.set_segment(rows.ends(row), rows.radius(row));
                    if !near.size().is_finite() || proxy.bounds().overlaps(near) {
                        offer(&proxy, row, rows.size)?;
                    }
                }
            }
        }
        let pieces = |&Candidate { segments: [column, row], .. }: &Candidate| {
            let in_row = rows.as_ref().map_or(1, |it| it.piece_count(row.into()));
            segments.piece_count(column.into()) * in_row
        };
        if pairs.iter().map(pieces).sum::<usize>() > MOST_PAIRS_OF_PIECES {
            return None;
        }
        pairs.sort_unstable_by_key(|it| (it.earliest.abs().to_bits(), it.segments));
        for &Candidate { earliest, segments: [column, row] } in &pairs {
            if f64::from(earliest) >= *limit {
                break;
            }
            segments.for_each_piece(column.into(), host.placed, |own| match (guest, &rows) {
                (Guest::Kind(party), Some(rows)) => {
                    rows.for_each_piece(row.into(), party.placed, |other| {
                        *limit = visit([own, other])
                    });
                }
                (Guest::Piece(piece), _) => *limit = visit([own, *piece]),
                (Guest::Kind(_), None) => {}
            });
        }
        Some(())
    }
}

/// The gap along any axis gives a time before which a segment cannot meet the proxy.
struct TimeBounds<'s> {
    segments: &'s Gathered<'s>,
    proxy: &'s Proxy,
    depths: &'s Depths,
    closing: &'s Closing,
    margin: f32,
}

impl TimeBounds<'_> {
    /// `None` if there are too many.
    #[inline(always)]
    fn add_pairs<S: Simd>(
        &self,
        simd: S,
        row: usize,
        pairs: &mut ArrayVec<Candidate, MOST_PAIRS>,
    ) -> Option<()> {
        let &Self { segments, proxy, depths, closing, margin } = self;
        let (velocity, until) = (closing.velocity.as_vec2(), closing.until.min(1e17) as f32);
        let swing = closing.swing as f32 + SLACK * velocity.abs().element_sum();
        let across = velocity.perp().normalize_or(Vec2::X);
        for (number, (eight, found)) in segments.eights.iter().zip(&depths.0).enumerate() {
            let normal = Vec2x8::load(simd, &found.normal);
            let depth = f32x8::load_array(simd, found.depth);
            let mut earliest = time(depth + margin, normal.along(velocity) + swing);
            if !earliest.simd_le(until).any_true() {
                continue;
            }
            let Loaded { from, to, radius, outward } = eight.load(simd);
            let facing = outward.along(velocity);
            for (depth, speed) in [(found.front, facing), (found.back, -facing)] {
                earliest =
                    earliest.max(time(f32x8::load_array(simd, depth) + margin, speed + swing));
            }
            for way in proxy.faces.iter().map(|it| -it.normal).chain([across, -across]) {
                let depth = from.along(way).max(to.along(way)) + radius - proxy.span(way)[0];
                let speed = f32x8::splat(simd, way.dot(velocity) + swing);
                earliest = earliest.max(time(depth + margin, speed));
            }
            for lane in set_bits((earliest.simd_le(until) & radius.simd_ge(0.0)).to_bitmask()) {
                let segments = [(8 * number + lane) as u16, row as u16];
                pairs.try_push(Candidate { earliest: earliest[lane], segments }).ok()?;
            }
        }
        Some(())
    }
}

/// How long a negative depth takes to close, at least.
#[inline(always)]
fn time<S: Simd>(depth: f32x8<S>, speed: f32x8<S>) -> f32x8<S> {
    (-depth).max(0.0) / speed.max(1e-30) * (1.0 - SLACK)
}
