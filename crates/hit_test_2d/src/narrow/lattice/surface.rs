//! A convex piece that dips into a smooth stretch of a mask. Corners, hollows and what is buried
//! are left unclear.

use glam::{DVec2, IVec2};

use super::PlacedCells;
use crate::bits::set_bits;
use crate::geometry::lattice::{Area, PixelSide, WAYS};
use crate::narrow::common_point::common_point;
use crate::narrow::convex::{Convex, Separation};
use crate::narrow::piece::{Overlap, Piece, Verdict};
use crate::narrow::separation::{separation, to_leave};

/// How often a body that has cleared some pixels may land on others.
const MOST_ROUNDS: usize = 4;

/// A body that is wider than this many pixels passes by most of the edge pixels in its box.
const WIDEST: i32 = 256;

impl PlacedCells<'_> {
    pub(super) fn test_surface(&self, piece: &Piece, under: Area) -> Verdict {
        if under.within(self.lattice.cells.bounds()).size().max_element() > WIDEST {
            return Verdict::Unclear;
        }
        let body = &piece.convex;
        let (mut deepest, mut sum) = (None::<(IVec2, Convex, Separation)>, IVec2::ZERO);
        for (pixel, square) in self.edge_pixels(under) {
            let own = separation(&square, body);
            if own.depth > self.tolerance {
                sum += self.exposed_sides(pixel).map(|side| -side.way.perp()).sum::<IVec2>();
                deepest =
                    deepest.filter(|it| it.2.depth >= own.depth).or(Some((pixel, square, own)));
            }
        }
        let Some((pixel, square, own)) = deepest else {
            return if self.holds_center(body) { Verdict::Unclear } else { Verdict::Miss };
        };
        let normal = self.smooth_normal(pixel, self.normal_in_world(sum.as_dvec2()));
        // Getting out of the deepest pixel alone is the least that any way out takes.
        let limit = 1.5 * (own.depth + libm::sqrt(self.pixel_area()));
        let Some(push) = normal.and_then(|normal| self.way_out(body, normal, limit)) else {
            return Verdict::Unclear;
        };
        let point = common_point(&square, body, own);
        let parts = [self.lattice.part(pixel), piece.part_at(point, -push.normal)];
        Verdict::Hit(Overlap { push, point, parts })
    }

    /// The surface's unit normal at an edge pixel. `None` where the `guess` is as good.
    pub(super) fn smooth_normal(&self, pixel: IVec2, guess: DVec2) -> Option<DVec2> {
        let guess = self.to_world.matrix2.transpose() * guess;
        let facing = |side: &PixelSide| guess.dot(-side.way.perp().as_dvec2());
        let side = self.exposed_sides(pixel).max_by(|a, b| facing(a).total_cmp(&facing(b)))?;
        let normal = side.smooth_normal(guess, |pixel| self.lattice.cells.is_solid(pixel))?;
        self.normal_in_world(normal).try_normalize()
    }

    #[inline]
    pub(super) fn normal_in_world(&self, normal: DVec2) -> DVec2 {
        self.to_cells.matrix2.transpose() * normal
    }

    fn way_out(&self, body: &Convex, normal: DVec2, limit: f64) -> Option<Separation> {
        let mut depth = 0.0;
        for _ in 0..MOST_ROUNDS {
            let moved = body.moved(normal * depth);
            let pixels = self.edge_pixels(self.area_under(&moved));
            let more = pixels
                .map(|(_, it)| to_leave(&it, &moved, normal, self.tolerance))
                .fold(0.0, f64::max);
            if more == 0.0 {
                return (!self.holds_center(&moved)).then_some(Separation { normal, depth });
            }
            depth = Some(depth + more).filter(|&depth| depth <= limit)?;
        }
        None
    }

    fn holds_center(&self, body: &Convex) -> bool {
        self.lattice.cells.is_solid(self.cell_at(body.center))
    }

    #[inline]
    fn edge_pixels(&self, area: Area) -> impl Iterator<Item = (IVec2, Convex<'static>)> {
        let pixels = self.lattice.cells.chunks_with_edges(area).flat_map(|(corner, chunk, own)| {
            let row = move |y: usize| {
                set_bits(chunk.edges[y] & own.columns())
                    .map(move |x| corner + IVec2::new(x as i32, y as i32))
            };
            own.rows().flat_map(row)
        });
        pixels.map(|pixel| (pixel, self.convex(Area::square(pixel, 1))))
    }

    #[inline]
    fn exposed_sides(&self, pixel: IVec2) -> impl Iterator<Item = PixelSide> {
        let sides = WAYS.into_iter().map(move |way| PixelSide { pixel, way });
        sides.filter(|side| !self.lattice.cells.is_solid(side.pixel - side.way.perp()))
    }
}
