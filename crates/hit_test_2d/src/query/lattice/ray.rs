//! A ray through a grid or a mask. It goes by whole rows of bits, so empty and buried cells cost little.

use glam::{DVec2, IVec2};

use super::PlacedCells;
use crate::query::ray::{CLEARANCE, Ray, RayHit};
use crate::shape::NodeId;
use crate::shape::lattice::{Area, CHUNK, Cell, Chunk, PixelSide};

/// The ray in cells, as a strip that is wide enough for all that rounding could make it meet.
#[derive(Clone, Copy)]
struct Strip {
    start: DVec2,
    way: DVec2,
    per_way: DVec2,
    margin: DVec2,
}

/// Where a ray enters what is in one cell.
enum Entry {
    /// At this distance, through a side with this outward normal in cells.
    At(f64, DVec2),
    Nowhere,
    /// It passes near a corner, or starts near a side.
    Unclear,
}

impl PlacedCells<'_> {
    /// For a ray that does not start inside. Where it passes near a corner, `among_sides` is asked
    /// for the first hit before some distance on the sides beneath a node.
    #[inline]
    pub fn cast_ray(
        &self,
        ray: &Ray,
        mut limit: f64,
        among_sides: impl Fn(NodeId, f64) -> Option<RayHit>,
    ) -> Option<RayHit> {
        let (start, way) =
            (self.to_cells.transform_point2(ray.origin), self.to_cells.matrix2 * ray.direction);
        let way = DVec2::select(way.cmpeq(DVec2::ZERO), DVec2::splat(1e-200), way);
        let strip = Strip { start, way, per_way: way.recip(), margin: CLEARANCE * self.margin };
        let (cells, mut plain, mut tricky) = (&self.lattice.cells, None, None);
        let mut try_cell = |at: IVec2, cell: &Cell, limit: f64| match strip.entry(at, cell) {
            Entry::At(distance, outward) if distance < limit => {
                (plain, tricky) = (Some((at, outward)), None);
                distance
            }
            Entry::Unclear => {
                let node = self.lattice.node_of(Area::square(at, 1));
                let hit = node.and_then(|node| among_sides(node, limit));
                tricky = hit.or(tricky);
                hit.map_or(limit, |it| it.distance)
            }
            _ => limit,
        };

        let bounds = cells.bounds();
        let chunks = Area { min: bounds.min / CHUNK, max: (bounds.max - 1) / CHUNK + 1 };
        strip.in_chunks().for_each_row(chunks, &mut limit, |y, [first, last], limit| {
            let columns =
                (0..=last - first).map(|it| if way.x < 0.0 { last - it } else { first + it });
            for corner in columns.map(|x| IVec2::new(x, y) * CHUNK) {
                if strip.clip(Area::square(corner, CHUNK), *limit).is_some() {
                    strip.for_each_edge(cells.chunk(corner), corner, limit, &mut try_cell);
                } else if (f64::from(corner.x + CHUNK / 2) - start.x) * way.x > 0.0 {
                    break;
                }
            }
        });
        tricky.or_else(|| {
            let (at, outward) = plain?;
            let side = PixelSide { pixel: at, way: outward.perp().as_ivec2() };
            let smooth = (self.lattice.is_mask)
                .then(|| side.smooth_normal(outward, |it| cells.is_solid(it)))
                .flatten();
            let outward = smooth.filter(|it| it.dot(way) < 0.0).unwrap_or(outward);
            let normal = self.normal_in_world(outward).normalize();
            Some(RayHit { part: self.lattice.part(at), distance: limit, normal, seam: None })
        })
    }
}

impl Strip {
    #[inline(always)]
    fn in_chunks(self) -> Self {
        let (Self { start, way, per_way, margin }, side) = (self, f64::from(CHUNK));
        Self {
            start: start / side,
            way: way / side,
            per_way: per_way * side,
            margin: margin / side,
        }
    }

    /// From where to where it is in an area.
    #[inline(always)]
    fn clip(&self, area: Area, limit: f64) -> Option<[f64; 2]> {
        let low = (area.min.as_dvec2() - self.margin - self.start) * self.per_way;
        let high = (area.max.as_dvec2() + self.margin - self.start) * self.per_way;
        let enter = low.min(high).max_element().max(0.0);
        let exit = low.max(high).min_element().min(limit);
        (enter <= exit && !area.is_empty()).then_some([enter, exit])
    }

    /// Visits its rows in an area in order, each with its first and last column there. A visit may
    /// lower the limit.
    #[inline(always)]
    fn for_each_row(
        &self,
        area: Area,
        limit: &mut f64,
        mut visit: impl FnMut(i32, [i32; 2], &mut f64),
    ) {
        let Some([enter, exit]) = self.clip(area, *limit) else { return };
        let Self { start, way, per_way, margin } = *self;
        let step = if way.y < 0.0 { -1 } else { 1 };
        let first = start.y + way.y * enter - margin.y * f64::from(step);
        let mut y = Area::cell_at(DVec2::splat(first)).y.clamp(area.min.y, area.max.y - 1);
        let half = (0.5 + margin.y) * f64::from(step);
        while (area.min.y..area.max.y).contains(&y) {
            let middle = f64::from(y) + 0.5 - start.y;
            let (from, to) = ((middle - half) * per_way.y, (middle + half) * per_way.y);
            let exit = if *limit < exit { *limit } else { exit };
            if from > exit {
                break;
            }
            let times =
                DVec2::new(from, to).clamp(DVec2::splat(enter.min(exit)), DVec2::splat(exit));
            let ends = start.x + way.x * times;
            let ends = DVec2::new(ends.min_element() - margin.x, ends.max_element() + margin.x);
            let columns =
                Area::cell_at(ends).clamp(IVec2::splat(area.min.x), IVec2::splat(area.max.x - 1));
            visit(y, columns.into(), limit);
            y += step;
        }
    }

    /// Visits the cells of a chunk that have an exposed side on its way. Each visit returns the limit.
    #[inline(always)]
    fn for_each_edge(
        &self,
        chunk: &Chunk,
        corner: IVec2,
        limit: &mut f64,
        visit: &mut impl FnMut(IVec2, &Cell, f64) -> f64,
    ) {
        let own = Self { start: self.start - corner.as_dvec2(), ..*self };
        own.for_each_row(chunk.edge_bounds(), limit, |y, [first, last], limit| {
            let mut bits = chunk.edges[y as usize] & u64::MAX << first & u64::MAX >> (63 - last);
            while bits != 0 {
                let x = if self.way.x < 0.0 { bits.ilog2() } else { bits.trailing_zeros() };
                let near = f64::from(x) + 0.5 - (0.5 + self.margin.x).copysign(self.way.x);
                if (near - own.start.x) * self.per_way.x > *limit {
                    break;
                }
                let at = IVec2::new(x as i32, y);
                *limit = visit(corner + at, chunk.cell(at), *limit);
                bits ^= 1 << x;
            }
        });
    }

    /// A buried side may be given, but then the ray has entered another cell before.
    #[inline]
    fn entry(&self, at: IVec2, cell: &Cell) -> Entry {
        let start = self.start - at.as_dvec2();
        let aside = self.way.perp().abs().dot(self.margin);
        if cell.is_solid() {
            let entries =
                (DVec2::splat(0.5) - DVec2::splat(0.5).copysign(self.way) - start) * self.per_way;
            let axis = usize::from(entries.y > entries.x);
            let along = start[1 - axis] + self.way[1 - axis] * entries[axis];
            let is_clear = (0.5 - (along - 0.5).abs()) * self.way[axis].abs() > aside
                && entries[axis] * self.way[axis].abs() > self.margin[axis];
            let outward = DVec2::AXES[axis] * -self.way[axis].signum();
            return if is_clear { Entry::At(entries[axis], outward) } else { Entry::Unclear };
        }
        let mut first = Entry::Nowhere;
        for [from, to] in cell.sides().map(|side| side.map(|end| end.as_dvec2() - start)) {
            let (left, right) = (self.way.perp_dot(from), self.way.perp_dot(to));
            let outward = (from - to).perp();
            if left.min(right) > aside || left.max(right) < -aside {
                continue;
            } else if left.abs().min(right.abs()) <= aside
                || from.dot(outward).abs() <= outward.abs().dot(self.margin)
            {
                return Entry::Unclear;
            }
            let distance = from.dot(outward) / self.way.dot(outward);
            let is_sooner = !matches!(first, Entry::At(known, _) if known <= distance);
            if self.way.dot(outward) < 0.0 && distance > 0.0 && is_sooner {
                first = Entry::At(distance, outward);
            }
        }
        first
    }
}
