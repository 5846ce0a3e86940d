//! Two bare outlines, by trying all pairs of sides that are near for the clearest crossing.

use fearless_simd::{Simd, dispatch, prelude::*};
use glam::{DVec2, Vec2};

use super::gathered::{Gathered, Loaded, MOST_EIGHTS};
use super::lanes::Vec2x8;
use super::source::Source;
use super::{Kernel, MOST_ROUNDS, SLACK, SMALLEST};
use crate::Bounds;
use crate::math::bits::set_bits;
use crate::query::convex::Convex;
use crate::query::kernels::best::Best;
use crate::shape::NodeId;

pub(crate) enum Crossed {
    /// At these sides, one of each, which must move this far to part.
    At([NodeId; 2], f32),
    /// They do not even graze, but one may lie within the other.
    Nowhere,
    Unclear,
}

impl Kernel {
    /// `None` if there are too many around the point.
    pub fn nearest_side(self, source: &Source, point: DVec2) -> Option<NodeId> {
        let mut segments = Gathered::new(source, point, self.level);
        // A few cells, or a few dozen pixels.
        let grain = source.lattice().map(|it| if it.is_mask { 16.0 } else { 1.5 });
        let mut room = grain.or(source.is_small().then_some(0.0))? * source.frame.scale as f32;
        for _ in 0..MOST_ROUNDS {
            segments.gather(Bounds::around(Vec2::ZERO, Vec2::splat(room)))?;
            let (distance, index) = segments.nearest(Vec2::ZERO);
            if distance <= room || segments.are_all {
                let [from, to] = (index < segments.len).then(|| segments.ends(index))?;
                let along = from.dot(from - to) / from.distance_squared(to);
                return (segments.size > SMALLEST).then(|| segments.node(index, along));
            }
            room = (1.01 * distance).min(3.0 * room);
        }
        None
    }

    /// `cover` is around the smaller of the two.
    pub fn find_crossing(self, [a, b]: [&Source; 2], cover: &Convex) -> Crossed {
        let half = Vec2::from(DVec2::AXES.map(|axis| cover.extent(axis) as f32));
        let region = Bounds::around(Vec2::ZERO, half + 8.0 * self.tolerance);
        let mut mine = Gathered::new(a, cover.center, self.level);
        let mut yours = Gathered::new(b, cover.center, self.level);
        // Most are clear of a level, which is quick to see if that goes first.
        let (first, second) =
            if a.is_small() { (&mut yours, &mut mine) } else { (&mut mine, &mut yours) };
        match first.gather(region) {
            None => return Crossed::Unclear,
            Some(()) if first.len == 0 => return Crossed::Nowhere,
            Some(()) => {}
        }
        if second.gather(region).is_none() {
            return Crossed::Unclear;
        }
        let size = mine.size + yours.size;
        let margin = 2.0 * self.tolerance + SLACK * size;
        let (depth, [row, column]) = if mine.len < yours.len {
            dispatch!(self.level, simd => clearest(simd, &mine, &yours, margin))
        } else {
            let (depth, [row, column]) =
                dispatch!(self.level, simd => clearest(simd, &yours, &mine, margin));
            (depth, [column, row])
        };
        if depth.abs() <= margin || size <= SMALLEST {
            Crossed::Unclear
        } else if depth < 0.0 {
            Crossed::Nowhere
        } else {
            let along = |own: &Gathered, index, other: &Gathered, line| {
                let [from, to] =
                    own.ends(index).map(|end| other.outward(line).dot(end - other.ends(line)[0]));
                own.node(index, from / (from - to))
            };
            Crossed::At(
                [along(&mine, row, &yours, column), along(&yours, column, &mine, row)],
                depth,
            )
        }
    }
}

/// How far the sides at the clearest crossing must move to part, and which they are. With none, that
/// is negative.
#[inline(always)]
fn clearest<S: Simd>(
    simd: S,
    rows: &Gathered,
    columns: &Gathered,
    margin: f32,
) -> (f32, [usize; 2]) {
    const ROW: usize = 8 * MOST_EIGHTS;
    let (mut clearest, bounds) = (Best::new(simd), columns.bounds().grown(margin));
    for (first, eight) in (0..).step_by(8).zip(&rows.eights) {
        let Loaded { from, to, radius, .. } = eight.load(simd);
        let is_near = from.x.max(to.x).simd_ge(bounds.min.x)
            & from.y.max(to.y).simd_ge(bounds.min.y)
            & from.x.min(to.x).simd_le(bounds.max.x)
            & from.y.min(to.y).simd_le(bounds.max.y)
            & radius.simd_ge(0.0);
        for row in set_bits(is_near.to_bitmask()).map(|lane| first + lane) {
            let ([start, end], normal) = (rows.ends(row), rows.outward(row));
            let (start, end, base) =
                (Vec2x8::splat(simd, start), Vec2x8::splat(simd, end), normal.dot(start));
            for (number, eight) in columns.eights.iter().enumerate() {
                // How far each reaches to both sides of the other's line. It is negative if it does not.
                let Loaded { from, to, radius, outward } = eight.load(simd);
                let (a, b) = (from.along(normal), to.along(normal));
                let theirs = (a.max(b) - base).min(-a.min(b) + base);
                let (a, b) = (outward.dot(start - from), outward.dot(end - from));
                let depth = theirs.min(a.max(b).min(-a.min(b))) + radius;
                clearest.offer(depth, row * ROW + 8 * number);
            }
        }
    }
    let (depth, number) = clearest.get();
    (depth, [number / ROW, number % ROW])
}
