//! A grid or a mask as the walls of a mover.
//!
//! The cells along the move are taken as blocks and polygons, and not by their exposed sides. What a
//! one-way cell buries is still a wall to a mover within that cell.

use glam::{DVec2, IVec2, Vec2};

use super::PlacedCells;
use super::blocks::blocks;
use crate::geometry::lattice::{Area, WINDOW};
use crate::narrow::approach::{Approach, Blocked};
use crate::narrow::common_point::common_point;
use crate::narrow::convex::{Convex, Separation};
use crate::narrow::separation::separation;

/// Something convex within some cells.
struct Obstacle {
    convex: Convex<'static>,
    cells: Area,
    /// If it is a polygon's side, the outward normal.
    face: Option<DVec2>,
    is_one_way: bool,
}

type First = Option<(Obstacle, (f64, Separation))>;

impl PlacedCells<'_> {
    /// Where a piece's move is first blocked, if before a time.
    pub fn block(&self, body: &Convex, approach: &Approach, before: f64) -> Option<Blocked> {
        let mut first = None;
        self.search(self.area_along(body, approach), body, approach, before, &mut first);
        let (obstacle, met) = first?;
        let mut blocked = approach.blocked(&obstacle.convex, body, met);
        let cell = self.cell_at(blocked.point).clamp(obstacle.cells.min, obstacle.cells.max - 1);
        blocked.part = self.lattice.part(cell);
        blocked.is_one_way |= obstacle.is_one_way;
        if self.lattice.is_mask {
            let smooth = self.smooth_normal(cell, blocked.normal);
            let smooth = smooth.filter(|it| it.dot(blocked.normal) < 1.0 - 1e-9);
            (blocked.normal, blocked.is_rough) =
                (smooth.unwrap_or(blocked.normal), smooth.is_some());
            blocked.grain = self.to_world.x_axis.length().max(self.to_world.y_axis.length());
        }
        Some(blocked)
    }

    pub fn is_clear_along(&self, body: &Convex, approach: &Approach) -> bool {
        self.lattice.cells.is_clear(self.area_along(body, approach))
    }

    pub fn has_one_way_cell_near(&self, body: &Convex) -> bool {
        let (cells, mut any) = (&self.lattice.cells, false);
        cells.for_each_polygon(self.area_under(body), |_, cell| any |= cell.is_one_way());
        any
    }

    /// The deepest overlap with a cell that is not one-way.
    pub fn deepest_solid(&self, body: &Convex) -> Option<Blocked> {
        let (area, mut deepest) =
            (self.area_under(body).within(self.lattice.cells.bounds()), None::<Blocked>);
        let corners = Area { min: IVec2::ZERO, max: (area.size() + WINDOW - 1) / WINDOW }.cells();
        for window in corners.map(|it| Area::square(area.min + it * WINDOW, WINDOW).within(area)) {
            self.for_each_obstacle(window, |Obstacle { convex, cells, face, is_one_way }| {
                let own = separation(&convex, body);
                let push = face.map_or(own, |face| Separation::along(face, &convex, body));
                if !is_one_way
                    && own.depth > self.tolerance
                    && deepest.is_none_or(|it| -it.time < push.depth)
                {
                    let point = common_point(&convex, body, own);
                    let cell = self.cell_at(point).clamp(cells.min, cells.max - 1);
                    deepest = Some(Blocked::overlapping(push, point, self.lattice.part(cell)));
                }
            });
        }
        deepest
    }

    #[inline]
    fn area_along(&self, body: &Convex, approach: &Approach) -> Area {
        let [min, max] = body.moved(approach.start).bounds_in(&self.to_cells);
        let way = self.to_cells.matrix2 * approach.motion;
        // A thin piece is thickened, and what is only touched cannot block any other.
        let margin =
            self.margin * if body.spine(2.0 * approach.depth).is_some() { 2.0 } else { -0.5 };
        let area =
            Area::under(min + way.min(DVec2::ZERO) - margin, max + way.max(DVec2::ZERO) + margin);
        area.within(self.lattice.cells.bounds())
    }

    /// Halves an area until it is a window, and tries the nearer half first.
    fn search(
        &self,
        area: Area,
        body: &Convex,
        approach: &Approach,
        before: f64,
        first: &mut First,
    ) {
        let limit = |first: &First| first.as_ref().map_or(before, |(_, (time, _))| *time);
        if area.is_empty() {
            return;
        }
        let Some(halves) = area.halves().filter(|_| area.size().max_element() > WINDOW) else {
            let up = || self.normal_in_world(DVec2::Y).normalize();
            return self.for_each_obstacle(area, |obstacle| {
                let one_way = approach.one_way.or_else(|| obstacle.is_one_way.then(up));
                let met = approach.meets(&obstacle.convex, body, one_way, || obstacle.face);
                if let Some(met) = met.filter(|&(time, _)| time < limit(first)) {
                    *first = Some((obstacle, met));
                }
            });
        };
        let [a, b] = halves.map(|half| match self.lattice.cells.is_clear(half) {
            true => (f64::INFINITY, half),
            false => (approach.reaches(&self.convex(half), body), half),
        });
        for (time, half) in if b.0 < a.0 { [b, a] } else { [a, b] } {
            if time < limit(first) {
                self.search(half, body, approach, before, first);
            }
        }
    }

    #[inline]
    fn for_each_obstacle(&self, window: Area, mut visit: impl FnMut(Obstacle)) {
        let (solid, has_polygons) = self.lattice.cells.solid_in(window);
        for cells in blocks(solid, solid).map(|block| block.moved(window.min)) {
            visit(Obstacle { convex: self.convex(cells), cells, face: None, is_one_way: false });
        }
        if !has_polygons {
            return;
        }
        let handedness = self.to_world.matrix2.determinant().signum();
        self.lattice.cells.for_each_polygon(window, |at, cell| {
            let place =
                |vertex: Vec2| self.to_world.transform_point2(at.as_dvec2() + vertex.as_dvec2());
            for [from, to] in cell.sides().map(|side| side.map(place)) {
                visit(Obstacle {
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
