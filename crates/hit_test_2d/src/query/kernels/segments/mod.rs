//! One kernel for all that is made of segments: the sides of polygons, grids and masks, the segments
//! of lines, and points, which have no length.
//!
//! The segments near a test are [`gathered`] into vectors of `f32`. A convex [`proxy`] is measured
//! against eight at a time. What is too close to call at that precision is left to the general tests.
//! Only exactly rounded operations are used, so every instruction set gives the same bits.

mod crossing;
mod depths;
mod gathered;
mod lanes;
mod nearing;
mod piece;
mod proxy;
mod source;
#[cfg(test)]
mod tests;
mod way_out;

use fearless_simd::Level;
use glam::DVec2;

use crate::query::convex::Separation;
use crate::query::convex::piece::{Overlap, Piece, Verdict};
use crate::query::frame::Stretch;
use crate::shape::Joining;
use crate::{Bounds, Part};
pub(crate) use crossing::Crossed;
use depths::{Depths, Plane};
use gathered::Gathered;
pub(crate) use nearing::{Closing, Guest, Party};
use piece::{Finding, Goal, Probe};
use proxy::{Oval, Proxy};
pub(crate) use source::Source;

/// How far a depth may be off, as a share of the largest coordinate.
const SLACK: f32 = 16.0 * f32::EPSILON;

/// In a smaller test, squares of short sides come near to underflow.
const SMALLEST: f32 = 1e-6;

/// In a larger one, sums of squares come near to overflow.
const LARGEST: f32 = 1e17;

/// How often the segments are gathered from farther around, for a long way out.
const MOST_ROUNDS: usize = 6;

/// What is the same throughout one test.
#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    pub level: Level,
    pub tolerance: f32,
}

impl Kernel {
    /// A rectangle's part has its corners.
    pub fn test_piece(self, source: &Source, piece: &Piece) -> Verdict {
        let goal = if source.joining.is_some() { Goal::Outline } else { Goal::DeepestSegment };
        self.test_piece_for(goal, source, piece)
    }

    /// The same for a convex polygon, which is `own` as a piece.
    pub fn test_convex(self, (source, own): (&Source, &Piece), piece: &Piece) -> Verdict {
        match self.test_piece_for(Goal::ConvexRing, source, piece) {
            Verdict::Hit(hit) => {
                let parts = [own.part_at(hit.point, hit.push.normal), hit.parts[1]];
                Verdict::Hit(Overlap { parts, ..hit })
            }
            verdict => verdict,
        }
    }

    fn test_piece_for(self, goal: Goal, source: &Source, piece: &Piece) -> Verdict {
        let mut proxy = Proxy::default();
        if source.is_stretched() || proxy.set(&piece.convex).is_none() {
            return Verdict::Unclear;
        }
        let mut segments = Gathered::new(source, piece.convex.center, self.level);
        self.in_growing_room(&mut segments, proxy.bounds(), |segments, room| {
            let probe = Probe::new(segments, &proxy, self.tolerance, room);
            let finding = probe.test(goal);
            let part = |point: DVec2, normal: DVec2| match piece.part.is_rect() {
                true => Part::rect(probe.corners_inside()),
                false => piece.part_at(point, -normal),
            };
            finding.verdict(segments.origin, part)
        })
    }

    /// For a small kind of points or thick segments. Of these, that which reaches in farthest counts.
    pub fn test_pieces(self, source: &Source, others: &Source) -> Verdict {
        let origin = others.frame.transform.transform_point2(others.layout.center().into());
        let mut segments = Gathered::new(source, origin, self.level);
        let mut pieces = Gathered::new(others, origin, self.level);
        if source.is_stretched() || !others.is_small() || pieces.gather(Bounds::EMPTY).is_none() {
            return Verdict::Unclear;
        }
        let oval = match others.frame.stretch {
            Stretch::Circle => None,
            _ => match Oval::new(others.frame.transform.matrix2) {
                Some((oval, _)) if source.is_bare() => Some(oval),
                _ => return Verdict::Unclear,
            },
        };
        let are_lines = [source, others].iter().all(|it| it.joining == Some(Joining::ThickLine));
        let goal = if are_lines { Goal::DeepestSegment } else { Goal::Outline };
        let mut proxy = Proxy::default();
        self.in_growing_room(&mut segments, pieces.bounds(), |segments, room| {
            let Some(index) = self.farthest_in(segments, (&pieces, oval), &mut proxy) else {
                return Ok(Verdict::Unclear);
            };
            proxy.set_segment(pieces.ends(index), pieces.radius(index));
            proxy.stretch(oval);
            let finding = Probe::new(segments, &proxy, self.tolerance, room).test(goal);
            finding.verdict(origin, |_, _| pieces.part(index, 0.5))
        })
    }

    /// `None` if a piece with no width is too close to call.
    fn farthest_in(
        self,
        segments: &Gathered,
        (pieces, oval): (&Gathered, Option<Oval>),
        proxy: &mut Proxy,
    ) -> Option<usize> {
        let (mut best, mut depths) = ((f32::NEG_INFINITY, 0), Depths::default());
        let margin = 4.0 * self.tolerance + 2.0 * SLACK * (segments.size + pieces.size);
        let mut is_unclear = false;
        for index in (0..pieces.len).filter(|&index| pieces.radius(index) >= 0.0) {
            let (ends @ [from, to], radius) = (pieces.ends(index), pieces.radius(index));
            let own = if from == to && oval.is_none() {
                radius - segments.nearest(from).0
            } else {
                proxy.set_segment(ends, radius);
                proxy.stretch(oval);
                depths.measure(segments, proxy).0
            };
            let buried = 2.0 * radius * oval.map_or(1.0, |it| it.roundness) - own;
            let is_buried = buried > own.max(best.0) && segments.encloses(from.midpoint(to));
            let depth = if is_buried { buried } else { own };
            is_unclear |= radius < margin && own.abs() < margin;
            best = core::hint::select_unpredictable(depth > best.0, (depth, index), best);
        }
        (!is_unclear || best.0 > margin).then_some(best.1)
    }

    /// Gathers the segments around a box until `test` has all that it needs. It gets how far around.
    #[inline(always)]
    fn in_growing_room(
        self,
        segments: &mut Gathered,
        bounds: Bounds,
        mut test: impl FnMut(&Gathered, f32) -> Result<Verdict, f32>,
    ) -> Verdict {
        let (size, margin) = (bounds.size().max_element(), 8.0 * self.tolerance);
        // What has no size goes by that of the cells.
        let cell = segments.source.lattice().map_or(0.0, |_| segments.source.frame.scale as f32);
        let mut room = 0.25 * size + margin;
        for _ in 0..MOST_ROUNDS {
            if segments.gather(bounds.grown(room + margin)).is_none() {
                break;
            }
            match test(segments, if segments.are_all { f32::INFINITY } else { room }) {
                Ok(verdict) => return verdict,
                Err(needed) if needed < LARGEST => room = 1.5 * needed,
                // No side is in sight.
                Err(_) => room = 3.0 * room + cell,
            }
        }
        Verdict::Unclear
    }
}

impl Finding {
    /// `part` gives the proxy's own, at a point and for a normal. The error is the room that is needed.
    #[inline(always)]
    fn verdict(
        self,
        origin: DVec2,
        part: impl FnOnce(DVec2, DVec2) -> Part,
    ) -> Result<Verdict, f32> {
        match self {
            Self::Hit { push: Plane { normal, depth }, point, part: own } => {
                let push = Separation { normal: normal.into(), depth: depth.into() };
                let point = origin + DVec2::from(point);
                Ok(Verdict::Hit(Overlap { push, point, parts: [own, part(point, push.normal)] }))
            }
            Self::Miss => Ok(Verdict::Miss),
            Self::Unclear => Ok(Verdict::Unclear),
            Self::NeedsRoom(room) => Err(room),
        }
    }
}
