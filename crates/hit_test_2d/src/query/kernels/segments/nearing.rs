//! Which pieces of two moving kinds may meet, and how soon at the earliest.
//!
//! This is the first step of conservative advancement, taken for eight segments at a time. Few pairs
//! are left for the exact search.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch, f32x8, prelude::*};
use glam::{DVec2, Vec2};

use super::depths::Depths;
use super::gathered::Gathered;
use super::lanes::Vec2x8;
use super::proxy::Proxy;
use super::source::Source;
use super::{Kernel, LARGEST, SLACK, SMALLEST};
use crate::Bounds;
use crate::math::bits::set_bits;
use crate::query::convex::Convex;
use crate::query::convex::piece::Piece;
use crate::query::frame::Frame;
use crate::shape::Kind;

/// With more, the trees are quicker.
const MOST_PAIRS: usize = 512;
const MOST_PAIRS_OF_PIECES: usize = 4 * MOST_PAIRS;

/// A large kind is searched this way only for a move of up to this many times the guest's size.
const LONGEST_MOVE: f32 = 4.0;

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
    /// Visits pairs of pieces, the host's first, in the order in which they could meet. Each visit
    /// returns the time from which none matters. `cover` is the guest, or around it, at time 0.
    ///
    /// `None`, with none visited, if the two do not suit the kernel.
    pub fn for_each_nearing<'a>(
        self,
        host: &Party<'_, 'a>,
        (guest, cover): (&Guest<'_, 'a>, &Convex),
        closing: &Closing,
        mut limit: f64,
        mut visit: impl FnMut([Piece<'a>; 2]) -> f64,
    ) -> Option<()> {
        let until = closing.until.min(limit);
        let half =
            Vec2::from(DVec2::AXES.map(|way| cover.extent(way).max(cover.extent(-way)) as f32));
        let (shift, swing) = ((closing.velocity * until).as_vec2(), (closing.swing * until) as f32);
        let is_short = shift.abs().max_element() + swing <= 2.0 * LONGEST_MOVE * half.max_element();
        let margin = swing + 2.0 * closing.margin as f32;
        let swept = |bounds: Bounds, by: Vec2| bounds.union(bounds.moved(by)).grown(margin);

        let mut segments = Gathered::new(&host.source, cover.center, self.level);
        let region = swept(Bounds::around(Vec2::ZERO, half), -shift);
        (is_short || host.source.is_small()).then(|| segments.gather(region))??;
        if segments.len == 0 {
            return Some(());
        }
        let (mut proxy, mut pairs) = (Proxy::default(), ArrayVec::<Candidate, MOST_PAIRS>::new());
        let mut depths = Depths::default();
        let mut offer = |proxy: &Proxy, row: usize, size: f32| {
            depths.measure(&segments, proxy);
            let size = Some(segments.size + size).filter(|&it| it > SMALLEST)?;
            let margin = closing.margin as f32 + SLACK * size;
            dispatch!(self.level, simd => add_pairs(simd, &depths, closing, margin, row, &mut pairs))
        };
        let mut rows = None;
        match guest {
            Guest::Piece(_) => {
                proxy.set(cover)?;
                offer(&proxy, 0, half.max_element())?;
            }
            Guest::Kind(party) => {
                let rows = rows.insert(Gathered::new(&party.source, cover.center, self.level));
                let near = swept(segments.bounds(), shift);
                (is_short || party.source.is_small()).then(|| rows.gather(near))??;
                for row in (0..rows.len).filter(|&row| rows.radius(row) >= 0.0) {
                    proxy.set_segment(rows.ends(row), rows.radius(row));
                    if !is_short || proxy.bounds().overlaps(near) {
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
        pairs.sort_unstable_by_key(|it| (it.earliest.to_bits(), it.segments));
        for &Candidate { earliest, segments: [column, row] } in &pairs {
            if f64::from(earliest) >= limit {
                break;
            }
            segments.for_each_piece(column.into(), host.placed, |own| match (guest, &rows) {
                (Guest::Kind(party), Some(rows)) => {
                    rows.for_each_piece(row.into(), party.placed, |other| {
                        limit = visit([own, other])
                    });
                }
                (Guest::Piece(piece), _) => limit = visit([own, *piece]),
                (Guest::Kind(_), None) => {}
            });
        }
        Some(())
    }
}

/// `None` if there are too many.
#[inline(always)]
fn add_pairs<S: Simd>(
    simd: S,
    depths: &Depths,
    closing: &Closing,
    margin: f32,
    row: usize,
    pairs: &mut ArrayVec<Candidate, MOST_PAIRS>,
) -> Option<()> {
    let (velocity, until) = (closing.velocity.as_vec2(), closing.until.min(1e18) as f32);
    let swing = closing.swing as f32 + SLACK * velocity.abs().element_sum();
    for (first, eight) in (0..).step_by(8).zip(&depths.0) {
        let gap = (-f32x8::load_array(simd, eight.depth) - margin).max(0.0);
        let speed = (Vec2x8::load(simd, &eight.normal).along(velocity) + swing).max(1e-18);
        for lane in set_bits(gap.simd_le((speed * until).min(LARGEST)).to_bitmask()) {
            let earliest = gap[lane] / speed[lane] * (1.0 - SLACK);
            pairs
                .try_push(Candidate { earliest, segments: [(first + lane) as u16, row as u16] })
                .ok()?;
        }
    }
    Some(())
}
