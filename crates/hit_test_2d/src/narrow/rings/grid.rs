//! A concave ring among a grid's solid cells, by trying it on every exposed side that is near.

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;

use super::concave::{Crossings, crossing_point, encloses};
use super::{Ring, SLACK};
use crate::geometry::{EightSides, MOST_EIGHTS};
use crate::narrow::lattice::Borders;
use crate::narrow::outline::bulge;
use crate::narrow::piece::{Overlap, Verdict};

impl Ring<'_> {
    /// The ring must be concave. The grid comes first in an overlap.
    pub(in crate::narrow) fn test_borders(
        &self,
        borders: &Borders,
        level: Level,
        tolerance: f32,
    ) -> Verdict {
        dispatch!(level, simd => self.test_borders_with(simd, borders, tolerance))
    }

    #[inline(always)]
    fn test_borders_with<S: Simd>(&self, simd: S, borders: &Borders, tolerance: f32) -> Verdict {
        let mut room = [EightSides::default(); MOST_EIGHTS];
        let ring = self.place(simd, Vec2::ZERO, &mut room);
        let borders = borders.measured_from(self.center);
        let ways = borders.ways().map(|way| way.as_vec2());
        let lengths = ways.map(Vec2::length);
        let margin = 2.0 * tolerance + SLACK * (2.0 * self.reach + lengths[0] + lengths[1]);

        let (mut crossings, per_lengths) = (Crossings::new(simd, &ring), lengths.map(f32::recip));
        borders.for_each(
            #[inline(always)]
            |number, from, way| {
                crossings.offer(number, from.as_vec2(), ways[way], per_lengths[way])
            },
        );
        let (depth, number, column) = crossings.clearest();
        if depth <= margin {
            let mut is_apart = depth < -margin && !borders.is_solid_at(ring.start(0).into());
            // An island that lies in the ring has a bottom.
            borders.for_each(
                #[inline(always)]
                |_, from, way| is_apart &= way != 0 || !encloses(simd, &ring, from.as_vec2()),
            );
            return if is_apart { Verdict::Miss } else { Verdict::Unclear };
        }
        let ((side, part), own) = (borders.side_and_part(number), ring.side(column));
        let point = crossing_point([side, own]);
        let push = bulge::measure((&borders, &ring), [side, own], depth.into(), self.reach.into());
        if borders.is_cut_short.get() {
            return Verdict::Unclear;
        }
        Verdict::Hit(Overlap {
            push,
            point: point + self.center,
            parts: [part, self.local.parts[column]],
        })
    }
}
