//! A ray through a grid or a mask. It goes by whole rows of bits, so empty and buried cells cost little.

use glam::{DVec2, IVec2};

use super::PlacedCells;
use crate::query::ray::{CLEARANCE, Ray, RayHit};
use crate::shape::NodeId;
use crate::shape::lattice::{Area, CHUNK, Cell, Cells, Chunk, FRACTION, PixelSide, Rows};

/// In cells, how far fixed point can stray over all rows of a lattice.
const WALKING_ERROR: f64 = 1e-5;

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

/// What a walk does after a cell.
enum Next {
    GoOn,
    /// It goes no farther than this distance.
    Until(f64),
    Stop,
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
        strip.for_each_edge(cells, limit, |at, cell| match strip.entry(at, cell) {
            Entry::At(distance, outward) if distance < limit => {
                (plain, tricky, limit) = (Some((at, outward)), None, distance);
                // No later cell is near a ray that enters a solid one clear of its corners.
                if cell.is_solid() { Next::Stop } else { Next::Until(limit) }
            }
            Entry::Unclear => {
                let node = self.lattice.node_of(Area::square(at, 1));
                let hit = node.and_then(|node| among_sides(node, limit));
                (tricky, limit) = (hit.or(tricky), hit.map_or(limit, |it| it.distance));
                Next::Until(limit)
            }
            _ => Next::GoOn,
        });
        tricky.or_else(|| {
            let (at, outward) = plain?;
            let side = || PixelSide { pixel: at, way: outward.perp().as_ivec2() };
            let smooth = (self.lattice.is_mask)
                .then(|| side().smooth_normal(outward, |it| cells.is_solid(it)))
                .flatten();
            let outward = smooth.filter(|it| it.dot(way) < 0.0).unwrap_or(outward);
            let normal = self.normal_in_world(outward).normalize();
            Some(RayHit { part: self.lattice.part(at), distance: limit, normal, seam: None })
        })
    }
}

impl Strip {
    /// From where to where it is in an area.
    #[inline(always)]
    fn clip(&self, area: Area, limit: f64) -> Option<[f64; 2]> {
        let low = (area.min.as_dvec2() - self.margin - self.start) * self.per_way;
        let high = (area.max.as_dvec2() + self.margin - self.start) * self.per_way;
        let enter = low.min(high).max_element();
        let exit = low.max(high).min_element();
        let (enter, exit) =
            (if enter > 0.0 { enter } else { 0.0 }, if exit < limit { exit } else { limit });
        (enter <= exit && !area.is_empty()).then_some([enter, exit])
    }

    /// Visits the cells on its way that have an exposed side, in order.
    #[inline(always)]
    fn for_each_edge(
        &self,
        cells: &Cells,
        limit: f64,
        mut visit: impl FnMut(IVec2, &Cell) -> Next,
    ) {
        let Some([enter, exit]) = self.clip(cells.bounds(), limit) else { return };
        // It is walked in a mirror that makes it run right and up. There, cell `n` is `n ^ flip`.
        let flip = IVec2::select(self.way.cmplt(DVec2::ZERO), IVec2::NEG_ONE, IVec2::ZERO);
        let (start, way) = (self.start * DVec2::ONE.copysign(self.way), self.way.abs());
        let margin = self.margin + WALKING_ERROR;
        let last_before = |distance: f64| Area::cell_at(start + way * distance + margin);
        let (first, mut last) = (Area::cell_at(start + way * enter - margin), last_before(exit));
        let mut row = Row::new(first, start, way.x * self.per_way.y.abs(), margin);

        let [beyond, before] = if flip.x == 0 { [&FROM, &UP_TO] } else { [&UP_TO, &FROM] };
        let edges = |chunk: &Chunk, at: IVec2, last_column: i32| {
            let index = |mirrored: i32, flip: i32| ((mirrored ^ flip) & (CHUNK - 1)) as usize;
            chunk.edges[index(at.y, flip.y)]
                & beyond[index(at.x, flip.x)]
                & before[index(last_column, flip.x)]
        };
        let (mut corner, mut chunk) = (first & -CHUNK, cells.chunk(first ^ flip));
        while row.y <= last.y {
            // Most rows lie in the chunk at hand, and have nothing.
            let end = (corner + (CHUNK - 1)).min(last);
            let mut at = IVec2::new(row.first_column().max(first.x), row.y);
            while at.x >= corner.x
                && at.y < end.y
                && row.last_column() <= end.x
                && edges(chunk, at, row.last_column()) == 0
            {
                row.advance(1);
                at = IVec2::new(row.first_column().max(first.x), row.y);
            }
            let last_column = row.last_column();
            while at.x <= last_column.min(last.x) {
                if ((at.x ^ corner.x) | (at.y ^ corner.y)) & -CHUNK != 0 {
                    (corner, chunk) = (at & -CHUNK, cells.chunk(at ^ flip));
                    if chunk.edge_bounds().is_empty() && row.first_column() >= corner.x {
                        row.pass_over(corner + CHUNK);
                    }
                }
                let end = last_column.min(last.x).min(at.x | (CHUNK - 1));
                let mut bits = edges(chunk, at, end);
                while bits != 0 {
                    let x = if flip.x == 0 { bits.trailing_zeros() } else { bits.ilog2() };
                    let cell = (at ^ flip).with_x((at.x ^ flip.x) & -CHUNK | x as i32);
                    match visit(cell, chunk.cell(cell & (CHUNK - 1))) {
                        Next::GoOn => {}
                        Next::Until(limit) => last = last.min(last_before(limit)),
                        Next::Stop => return,
                    }
                    bits ^= 1 << x;
                    if cell.x ^ flip.x >= last.x {
                        break;
                    }
                }
                at.x = end + 1;
            }
            row.advance(1);
        }
    }

    /// A buried side may be given, but then the ray has entered another cell before.
    #[inline(never)]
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
        for [from, to] in cell.sides() {
            let (from, to) = (from.as_dvec2() - start, to.as_dvec2() - start);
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

/// Where a strip that runs right and up lies in one row. Columns are in [fixed point](Area::fixed).
struct Row {
    y: i32,
    enters: i64,
    leaves: i64,
    /// How far it goes on in each row, and how far it is in two at once.
    slope: i64,
    overlap: i64,
}

impl Row {
    #[inline(always)]
    fn new(first: IVec2, start: DVec2, slope: f64, margin: DVec2) -> Self {
        // A strip that is all but level has left any lattice within this many columns.
        let within_range = |it: f64| Area::fixed(if it < 65536.0 { it } else { 65536.0 });
        let leaves = start.x + (f64::from(first.y + 1) + margin.y - start.y) * slope + margin.x;
        Self {
            y: first.y,
            enters: i64::from(first.x) << FRACTION,
            leaves: within_range(leaves),
            slope: within_range(slope),
            overlap: Area::fixed(2.0 * (margin.y * slope + margin.x)),
        }
    }

    #[inline(always)]
    fn first_column(&self) -> i32 {
        (self.enters >> FRACTION) as i32
    }

    #[inline(always)]
    fn last_column(&self) -> i32 {
        (self.leaves >> FRACTION) as i32
    }

    #[inline(always)]
    fn advance(&mut self, rows: i32) {
        self.leaves += self.slope * i64::from(rows);
        (self.y, self.enters) = (self.y + rows, self.leaves - self.slope - self.overlap);
    }

    /// Goes on to the last row in which it stays below and left of a place.
    #[inline]
    fn pass_over(&mut self, end: IVec2) {
        let room = (i64::from(end.x) << FRACTION) - 1 - self.leaves;
        self.advance((room / self.slope.max(1)).clamp(0, (end.y - 1 - self.y).into()) as i32);
    }
}

/// For each column, the bits of a row from there on, and those up to there. A shift is slower.
static FROM: Rows = bits_beside(false);
static UP_TO: Rows = bits_beside(true);

const fn bits_beside(lower: bool) -> Rows {
    let (mut rows, mut x) = ([0; _], 0);
    while x < CHUNK as usize {
        rows[x] = if lower { u64::MAX >> (63 - x) } else { u64::MAX << x };
        x += 1;
    }
    rows
}
