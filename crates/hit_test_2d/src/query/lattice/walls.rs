//! A grid or a mask as the walls of a mover.
//!
//! The cells along the move are taken as blocks and polygons, and not by their exposed sides. What a
//! one-way cell buries is still a wall to a mover within that cell.

use glam::{DVec2, Vec2};

use super::PlacedCells;
use super::blocks::blocks;
use crate::Part;
use crate::query::convex::separation::separation;
use crate::query::convex::{Convex, Separation};
use crate::query::time_of_impact::mover_cast::{Impact, MoverCast};
use crate::shape::lattice::{Area, WINDOW};

/// Something convex within some cells.
struct CellPiece {
    convex: Convex<'static>,
    cells: Area,
    /// If it is a polygon's side, the outward normal.
    face: Option<DVec2>,
    is_one_way: bool,
}

type First = Option<(CellPiece, (f64, Separation))>;

impl PlacedCells<'_> {
    /// Where a piece's move is first blocked, if before a time.
    pub fn block(&self, body: &Convex, cast: &MoverCast, before: f64) -> Option<(Impact, Part)> {
        let mut first = None;
        self.search(self.area_along(body, cast), body, cast, before, &mut first);
        first.map(|(obstacle, met)| self.impact_on(&obstacle, body, cast, met))
    }

    /// Takes each cell of a grid by itself. A mask's pixels are passed over.
    pub fn for_each_blocking_cell(
        &self,
        body: &Convex,
        cast: &MoverCast,
        visit: &mut impl FnMut(Impact, Part),
    ) {
        if self.lattice.is_mask {
            return;
        }
        let edges = self.lattice.cells.edges_in(self.area_along(body, cast));
        for cell in edges.cells() {
            self.for_each_obstacle(Area::square(cell, 1), |obstacle| {
                if let Some(met) = self.meets(&obstacle, body, cast) {
                    let (impact, part) = self.impact_on(&obstacle, body, cast, met);
                    visit(impact, part);
                }
            });
        }
    }

    /// Whether a piece is in no cell deeper than the tolerance. It may fail to see that.
    #[inline]
    pub fn is_plainly_clear_of(&self, body: &Convex) -> bool {
        let under = self.area_under(body);
        if under.size().max_element() > WINDOW {
            return self.is_blank(under);
        }
        let (cells, mut is_clear) = (&self.lattice.cells, true);
        let (solid, has_polygons) = cells.solid_in(under);
        if solid == 0 && !has_polygons {
            return true;
        }
        self.for_each_obstacle(under, |it| {
            is_clear = is_clear && separation(&it.convex, body).depth <= self.tolerance;
        });
        // Something thin can lie right between two cells, and anything within a polygon.
        is_clear
            && body.spine(2.0 * self.tolerance).is_none()
            && !(has_polygons
                && cells.holding(self.to_cells.transform_point2(body.center)).is_some())
    }

    pub fn is_clear_along(&self, body: &Convex, cast: &MoverCast) -> bool {
        self.lattice.cells.is_clear(self.area_along(body, cast))
    }

    #[inline]
    fn meets(
        &self,
        obstacle: &CellPiece,
        body: &Convex,
        cast: &MoverCast,
    ) -> Option<(f64, Separation)> {
        let up = || self.normal_in_world(DVec2::Y).normalize();
        let one_way = cast.one_way.or_else(|| obstacle.is_one_way.then(up));
        cast.meets(&obstacle.convex, body, one_way, || obstacle.face)
    }

    fn impact_on(
        &self,
        obstacle: &CellPiece,
        body: &Convex,
        cast: &MoverCast,
        met: (f64, Separation),
    ) -> (Impact, Part) {
        let mut impact = cast.impact(&obstacle.convex, body, met);
        let cell = self.cell_at(impact.point).clamp(obstacle.cells.min, obstacle.cells.max - 1);
        impact.is_one_way |= obstacle.is_one_way;
        if self.lattice.is_mask {
            let smooth = self.smooth_normal(cell, impact.normal);
            impact.smooth = smooth.filter(|it| it.dot(impact.normal) < 1.0 - 1e-9);
            impact.grain = self.to_world.x_axis.length().max(self.to_world.y_axis.length());
        }
        (impact, self.lattice.part(cell))
    }

    #[inline]
    fn area_along(&self, body: &Convex, cast: &MoverCast) -> Area {
        let [min, max] = cast.place(body, 0.0).bounds_in(&self.to_cells);
        let [end_min, end_max] = match cast.warp {
            Some(_) => cast.place(body, 1.0).bounds_in(&self.to_cells),
            None => [min, max].map(|it| it + self.to_cells.matrix2 * cast.motion),
        };
        // A thin piece is thickened, and what is only touched cannot block any other.
        let margin = self.margin * if cast.is_thin(body) { 2.0 } else { -0.5 };
        let area = Area::under(min.min(end_min) - margin, max.max(end_max) + margin);
        area.within(self.lattice.cells.bounds())
    }

    /// Halves an area until it is a window, and tries the nearer half first.
    fn search(&self, area: Area, body: &Convex, cast: &MoverCast, before: f64, first: &mut First) {
        let limit = |first: &First| first.as_ref().map_or(before, |(_, (time, _))| *time);
        if area.is_empty() {
            return;
        }
        let Some(halves) = area.halves().filter(|_| area.size().max_element() > WINDOW) else {
            return self.for_each_obstacle(area, |obstacle| {
                let met = self.meets(&obstacle, body, cast);
                if let Some(met) = met.filter(|&(time, _)| time < limit(first)) {
                    *first = Some((obstacle, met));
                }
            });
        };
        let [a, b] = halves.map(|half| match self.lattice.cells.is_clear(half) {
            true => (f64::INFINITY, half),
            false => (cast.reaches(&self.convex(half), body), half),
        });
        for (time, half) in if b.0 < a.0 { [b, a] } else { [a, b] } {
            if time < limit(first) {
                self.search(half, body, cast, before, first);
            }
        }
    }

    #[inline]
    fn for_each_obstacle(&self, window: Area, mut visit: impl FnMut(CellPiece)) {
        let (solid, has_polygons) = self.lattice.cells.solid_in(window);
        for cells in blocks(solid, solid).map(|block| block.moved(window.min)) {
            visit(CellPiece { convex: self.convex(cells), cells, face: None, is_one_way: false });
        }
        if !has_polygons {
            return;
        }
        let handedness = self.to_world.matrix2.determinant().signum();
        self.lattice.cells.for_each_polygon(window, |at, cell| {
            let place =
                |vertex: Vec2| self.to_world.transform_point2(at.as_dvec2() + vertex.as_dvec2());
            for [from, to] in cell.sides().map(|side| side.map(place)) {
                visit(CellPiece {
                    convex: Convex::parallelogram(
                        from.midpoint(to),
                        (to - from) * 0.5,
                        DVec2::ZERO,
                    ),
                    cells: Area::square(at, 1),
                    face: Some((from - to).perp().normalize() * handedness),
                    is_one_way: cell.is_one_way(),
                });
            }
        });
    }
}
