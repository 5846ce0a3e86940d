//! Two concave rings, by trying all pairs of sides that are near for the clearest crossing.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{DVec2, Vec2};

use super::{Eight, Sides, Verdict, at_starts_and_ends};
use crate::math::bits::set_bits;
use crate::query::convex::piece::Overlap;
use crate::query::kernels::best::Best;
use crate::query::outline::{Side, Walk, crossing_depth};
use crate::shape::MOST_EIGHTS;
use crate::shape::NodeId;

#[inline(always)]
pub(super) fn test<S: Simd>(simd: S, [a, b]: &[Sides; 2], tolerance: f32, slack: f32) -> Verdict {
    let margin = 2.0 * tolerance + slack;
    let (per_lengths, mut crossings) = (a.per_lengths(simd), Crossings::new(simd, b));
    for row in set_bits(near(simd, a, b, margin)) {
        crossings.offer(row, a.start(row), a.way(row), per_lengths[row / 8 % MOST_EIGHTS][row % 8]);
    }
    let (depth, row, column) = crossings.clearest();
    if depth <= margin {
        let is_apart =
            depth < -margin && !encloses(simd, a, b.start(0)) && !encloses(simd, b, a.start(0));
        return if is_apart { Verdict::Miss } else { Verdict::Unclear };
    }
    let sides = [a.side(row), b.side(column)];
    Verdict::Hit(Overlap {
        push: crossing_depth::measure((a, b), sides, depth.into(), a.reach.min(b.reach).into()),
        point: sides[0].crossing_with(&sides[1]),
        parts: [a.local.parts[row], b.local.parts[column]],
    })
}

/// Finds where other sides cross those of a ring most clearly.
struct Crossings<'a, S: Simd> {
    simd: S,
    ring: &'a Sides<'a>,
    per_lengths: [[f32; 8]; MOST_EIGHTS],
    clearest: Best<S>,
}

impl<'a, S: Simd> Crossings<'a, S> {
    const ROW: usize = 8 * MOST_EIGHTS;

    #[inline(always)]
    pub fn new(simd: S, ring: &'a Sides<'a>) -> Self {
        Self { simd, ring, per_lengths: ring.per_lengths(simd), clearest: Best::new(simd) }
    }

    #[inline(always)]
    pub fn offer(&mut self, row: usize, from: Vec2, way: Vec2, per_own_length: f32) {
        for (number, (yours, per_length)) in
            self.ring.eights.iter().zip(&self.per_lengths).enumerate()
        {
            // How far each reaches to both sides of the other's line. It is negative if it does not.
            let yours = Eight::load(self.simd, yours);
            let half_sine = (yours.way_y * way.x - yours.way_x * way.y) * 0.5;
            let theirs = (yours.y - from.y) * way.x - (yours.x - from.x) * way.y;
            let mine = (half_sine.abs() - (yours.left(from) - half_sine).abs())
                * f32x8::load_array_ref(self.simd, per_length);
            let theirs = (half_sine.abs() - (theirs + half_sine).abs()) * per_own_length;
            self.clearest.offer(mine.min(theirs), row * Self::ROW + 8 * number);
        }
    }

    /// How far its sides must move to part, the row that one was offered with, and the ring's own.
    #[inline(always)]
    pub fn clearest(&self) -> (f32, usize, usize) {
        let (depth, number) = self.clearest.get();
        (depth, number / Self::ROW, number % Self::ROW)
    }
}

/// A bit for each side that comes within the circle around the other ring.
#[inline(always)]
fn near<S: Simd>(simd: S, ring: &Sides, other: &Sides, margin: f32) -> u64 {
    let (reach, mut bits) = (other.reach + margin, 0);
    for (number, eight) in ring.eights.iter().enumerate() {
        let eight = Eight::load(simd, eight);
        let (x, y) = (eight.x - other.center.x, eight.y - other.center.y);
        let along =
            (-(x * eight.way_x + y * eight.way_y) / eight.length_squared()).max(0.0).min(1.0);
        let (x, y) = (x + eight.way_x * along, y + eight.way_y * along);
        bits |= (x * x + y * y).simd_le(reach * reach).to_bitmask() << (8 * number);
    }
    bits & ring.real_lanes()
}

/// For a point that is clear of all sides.
#[inline(always)]
fn encloses<S: Simd>(simd: S, ring: &Sides, point: Vec2) -> bool {
    let (mut above, mut left) = (0, 0);
    for (number, eight) in ring.eights.iter().enumerate() {
        let eight = Eight::load(simd, eight);
        above |= eight.y.simd_gt(point.y).to_bitmask() << (8 * number);
        left |= eight.left(point).simd_gt(0.0).to_bitmask() << (8 * number);
    }
    let [above, ends_above] = at_starts_and_ends(above, ring.local);
    // The sides that pass its height on its right.
    ((above ^ ends_above) & !(left ^ ends_above)).count_ones() % 2 == 1
}

impl Sides<'_> {
    #[inline(always)]
    fn per_lengths<S: Simd>(&self, simd: S) -> [[f32; 8]; MOST_EIGHTS] {
        let mut per_lengths = [[0.0; 8]; MOST_EIGHTS];
        for (eight, per_length) in self.eights.iter().zip(&mut per_lengths) {
            Eight::load(simd, eight).length_squared().sqrt().recip().store_array(per_length);
        }
        per_lengths
    }

    #[inline(always)]
    fn real_lanes(&self) -> u64 {
        (1 << self.local.parts.len()) - 1
    }

    #[inline(always)]
    pub(super) fn side(&self, index: usize) -> Side {
        let (from, way) = (DVec2::from(self.start(index)), DVec2::from(self.way(index)));
        Side {
            number: index as NodeId,
            ends: if self.handedness < 0.0 { [from + way, from] } else { [from, from + way] },
        }
    }
}

impl Walk for Sides<'_> {
    #[inline(always)]
    fn next(&self, side: &Side, end: usize) -> Option<Side> {
        let len = self.local.parts.len();
        let index =
            side.number as usize + if (end == 1) == (self.handedness > 0.0) { 1 } else { len - 1 };
        Some(self.side(if index < len { index } else { index - len }))
    }

    #[inline(always)]
    fn has_inside(&self) -> bool {
        true
    }
}
