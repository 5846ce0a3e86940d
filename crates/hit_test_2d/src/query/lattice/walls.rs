//! A grid or a mask as the walls of a mover.
//!
//! The cells along the move are taken as blocks and polygons, and not by their exposed sides. What a
//! one-way cell buries is still a wall to a mover within that cell.

use glam::DVec2;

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
    /// If it is a polygon's side, a normal that points outward.
    face: Option<DVec2>,
    is_one_way: bool,
}

/// In cells, the corners of a box around all that can be met.
type Reach = [DVec2; 2];

type First = Option<(CellPiece, (f64, Separation))>;

impl PlacedCells<'_> {
    /// Where a piece's move is first blocked, if before a time.
    pub fn block(&self, body: &Convex, cast: &MoverCast, before: f64) -> Option<(Impact, Part)> {
        let mut first = None;
        let reach = self.reach_along(body, cast);
        self.search((self.area_of(reach), reach), body, cast, before, &mut first);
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
        let reach = self.reach_along(body, cast);
        let edges = self.lattice.cells.edges_in(self.area_of(reach));
        for cell in edges.cells() {
            self.for_each_obstacle(Area::square(cell, 1), reach, |obstacle| {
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
        let reach @ [min, max] = body.bounds_in(&self.to_cells);
        let under = Area::under(min, max);
        if under.size().max_element() > WINDOW {
            return self.is_blank(under);
        }
        let (cells, mut is_clear) = (&self.lattice.cells, true);
        let (solid, has_polygons) = cells.solid_in(under);
        if solid == 0 && !has_polygons {
            return true;
        }
        self.for_each_obstacle(under, reach, |it| {
            is_clear = is_clear && separation(&it.convex, body).depth <= self.tolerance;
        });
        // Something thin can lie right between two cells, and anything within a polygon.
        is_clear
            && body.spine(2.0 * self.tolerance).is_none()
            && !(has_polygons
                && cells.holding(self.to_cells.transform_point2(body.center)).is_some())
    }

    pub fn is_clear_along(&self, body: &Convex, cast: &MoverCast) -> bool {
        self.lattice.cells.is_clear(self.area_of(self.reach_along(body, cast)))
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
    fn reach_along(&self, body: &Convex, cast: &MoverCast) -> Reach {
        let [min, max] = cast.place(body, 0.0).bounds_in(&self.to_cells);
        let [end_min, end_max] = match cast.warp {
            Some(_) => cast.place(body, 1.0).bounds_in(&self.to_cells),
            None => {
                let motion = self.to_cells.matrix2 * cast.motion;
                [min + motion, max + motion]
            }
        };
        // A thin piece is thickened, and what is only touched cannot block any other.
        let margin = self.margin * if cast.is_thin(body) { 2.0 } else { -0.5 };
        [min.min(end_min) - margin, max.max(end_max) + margin]
    }

    #[inline]
    fn area_of(&self, [min, max]: Reach) -> Area {
        Area::under(min, max).within(self.lattice.cells.bounds())
    }

    /// Halves an area until it is a window, and tries the nearer half first.
    fn search(
        &self,
        (area, reach): (Area, Reach),
        body: &Convex,
        cast: &MoverCast,
        before: f64,
        first: &mut First,
    ) {
        let limit = |first: &First| first.as_ref().map_or(before, |(_, (time, _))| *time);
        if area.is_empty() {
            return;
        }
        let Some(halves) = area.halves().filter(|_| area.size().max_element() > WINDOW) else {
            return self.for_each_obstacle(area, reach, |obstacle| {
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
                self.search((half, reach), body, cast, before, first);
            }
        }
    }

    #[inline]
    fn for_each_obstacle(&self, window: Area, [min, max]: Reach, mut visit: impl FnMut(CellPiece)) {
        let (solid, has_polygons) = self.lattice.cells.solid_in(window);
        for cells in blocks(solid, solid).map(|block| block.moved(window.min)) {
            visit(CellPiece { convex: self.convex(cells), cells, face: None, is_one_way: false });
        }
        if !has_polygons {
            return;
        }
        let handedness = self.to_world.matrix2.determinant().signum();
        self.lattice.cells.for_each_polygon(window, |at, cell| {
            for [from, to] in cell.sides() {
                let (from, to) = (at.as_dvec2() + from.as_dvec2(), at.as_dvec2() + to.as_dvec2());
                if (from.min(to).cmpgt(max) | from.max(to).cmplt(min)).any() {
                    continue;
                }
                let (from, to) =
                    (self.to_world.transform_point2(from), self.to_world.transform_point2(to));
                visit(CellPiece {
                    convex: Convex::parallelogram(
                        from.midpoint(to),
                        (to - from) * 0.5,
                        DVec2::ZERO,
                    ),
                    cells: Area::square(at, 1),
                    face: Some((from - to).perp() * handedness),
                    is_one_way: cell.is_one_way(),
                });
            }
        });
    }
}
