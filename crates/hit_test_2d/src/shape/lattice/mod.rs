//! Grids and masks: cells in rows, as a polygon whose sides are made on demand.
//!
//! A group of the tree is an area of cells, and its cover the box around those that have an exposed
//! side. So a test goes straight to the surface near it, however large or solid the rest is.

mod area;
mod block;
mod cell;
mod cells;
mod chunk;
mod contour;
mod rings;
mod runs;
mod sides;

use glam::{DAffine2, DMat2, DVec2, IVec2, UVec2, Vec2};

pub(crate) use area::{Area, FRACTION};
pub use cell::{Cell, MAX_CELL_VERTICES};
pub use cells::MAX_CELLS_A_SIDE;
pub(crate) use cells::{Cells, WINDOW, by_chunk};
pub(crate) use chunk::{CHUNK, Chunk, Rows};
pub(crate) use contour::{PixelSide, SMOOTHING};
use sides::CellSide;
pub(crate) use sides::WAYS;

use super::kind::{check, mix};
use super::{Holds, Joining, Kind, Layout, Node, NodeId, Primitive, fingerprint};
use crate::math::bits::set_bits;
use crate::{Bounds, Invalid, Part, Quad};

/// Its nodes are in cells, from the outer corner of cell (0, 0).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub cells: Cells,
    /// The middle of all cells, in the shape's own space.
    pub center: Vec2,
    /// From one cell to the next, in that space.
    pub step: Vec2,
    /// Whether the cells are pixels, whose stair steps stand for a smooth surface.
    pub is_mask: bool,
}

/// What a node's number says.
#[derive(Clone, Copy)]
enum Address {
    /// All sides of these cells.
    Area(Area),
    /// Some sides of one cell, from one rank up to another.
    Sides(IVec2, [u32; 2]),
    /// A whole side of a solid cell, by which of the [`WAYS`] it runs. A walk from side to side gives
    /// these, as they need no look at the cells around.
    Border(IVec2, usize),
}

impl Address {
    const SIDES: NodeId = 1 << 60;
    const BORDER: NodeId = 1 << 61;

    /// Four fields of 15 bits. An area's end is counted back from the limit, which makes the root 0.
    #[inline]
    fn pack(self) -> NodeId {
        let (tag, first, second) = match self {
            Self::Area(area) => (0, area.min, (MAX_CELLS_A_SIDE as i32 - area.max).as_uvec2()),
            Self::Sides(cell, ranks) => (Self::SIDES, cell, ranks.into()),
            Self::Border(cell, way) => (Self::BORDER, cell, UVec2::splat(way as u32)),
        };
        let fields = [first.x as u32, first.y as u32, second.x, second.y];
        tag | fields.into_iter().fold(0, |number, field| number << 15 | NodeId::from(field))
    }

    #[inline]
    fn unpack(number: NodeId) -> Self {
        let [x, y, a, b] = [45, 30, 15, 0].map(|shift| (number >> shift) as i32 & 0x7FFF);
        if number & Self::BORDER != 0 {
            Self::Border(IVec2::new(x, y), a as usize % 4)
        } else if number & Self::SIDES == 0 {
            Self::Area(Area {
                min: IVec2::new(x, y),
                max: MAX_CELLS_A_SIDE as i32 - IVec2::new(a, b),
            })
        } else {
            Self::Sides(IVec2::new(x, y), [a as u32, b as u32])
        }
    }

    fn of(side: &CellSide) -> NodeId {
        Self::Sides(side.cell, [side.rank, side.rank + 1]).pack()
    }
}

impl Lattice {
    pub fn new(cells: Cells, center: Vec2, step: Vec2, is_mask: bool) -> Result<Self, Invalid> {
        check(center, 0.0)?;
        check(step, 0.0)?;
        let far = center.abs() + step.abs() * cells.area().size().as_vec2() * 0.5;
        check(far, 0.0)?;
        Ok(Self { cells, center, step, is_mask })
    }

    /// From cells to the shape's own space.
    #[inline]
    pub fn placement(&self) -> DAffine2 {
        let step = self.step.as_dvec2();
        let corner = self.center.as_dvec2() - step * self.cells.area().center();
        DAffine2::from_mat2_translation(DMat2::from_diagonal(step), corner)
    }

    /// The cell, empty or not, that a point of the shape's own space is in.
    pub fn cell_at(&self, point: Vec2) -> Option<IVec2> {
        let at = (point.as_dvec2() - self.placement().translation) / self.step.as_dvec2();
        Some(Area::cell_at(at)).filter(|&cell| self.cells.area().holds(cell))
    }

    #[inline]
    pub fn part(&self, cell: IVec2) -> Part {
        if self.is_mask { Part::of_pixel(cell.as_uvec2()) } else { Part::of_cell(cell.as_uvec2()) }
    }

    /// The node for all sides in an area, if there are any.
    #[inline]
    pub fn node_of(&self, area: Area) -> Option<NodeId> {
        Some(self.cells.edges_in(area))
            .filter(|it| !it.is_empty())
            .map(|it| Address::Area(it).pack())
    }

    /// The node of that side of a cell which lies along a line, and runs its way.
    pub fn side_near(&self, cell: IVec2, [from, to]: [DVec2; 2]) -> NodeId {
        // Only beside a polygon is a solid cell's side shorter than the cell.
        if self.is_mask || from.distance_squared(to) > 0.999 && self.cells.is_solid(cell) {
            let way = (to - from) / (to - from).abs().max_element();
            let way = WAYS.iter().position(|it| it.as_dvec2().dot(way) > 0.9);
            return Address::Border(cell, way.unwrap_or(0)).pack();
        }
        let mut best = (f64::INFINITY, Address::Sides(cell, [0, 1]).pack());
        self.cells.for_each_side(cell, |side| {
            let off = |end: DVec2| {
                let along = (end - from).dot(to - from) / from.distance_squared(to);
                from.lerp(to, along.clamp(0.0, 1.0)).distance_squared(end)
            };
            let error = off(side.ends[0]) + off(side.ends[1]);
            if error < best.0 && side.way().dot(to - from) > 0.0 {
                best = (error, self.number_for_a_walk(&side));
            }
        });
        best.1
    }

    /// Whether another corner shares end 0 or 1 of a piece.
    pub fn is_pinched(&self, piece: NodeId, end: usize) -> bool {
        self.cells.joint(&self.side(piece), end).1 > 1
    }

    /// The outward normal of a mask's surface at a piece, where that is not the `exact` one.
    pub fn smooth_normal(&self, piece: NodeId, exact: DVec2) -> Option<DVec2> {
        let side = self.is_mask.then(|| self.side(piece))?;
        let side = PixelSide { pixel: side.cell, way: side.way().as_ivec2() };
        side.smooth_normal(exact, |pixel| self.cells.is_solid(pixel))
    }

    fn number_for_a_walk(&self, side: &CellSide) -> NodeId {
        let is_whole = |&way: &usize| CellSide::border(side.cell, way).ends == side.ends;
        match (0..4).find(is_whole).filter(|_| self.cells.is_solid(side.cell)) {
            Some(way) => Address::Border(side.cell, way).pack(),
            None => Address::of(side),
        }
    }

    #[inline]
    fn side(&self, piece: NodeId) -> CellSide {
        let (cell, rank) = match Address::unpack(piece) {
            Address::Area(area) => (self.cells.edges_in(area).min, 0),
            Address::Sides(cell, [rank, _]) => (cell, rank),
            Address::Border(cell, way) => return CellSide::border(cell, way),
        };
        self.side_and_count(cell, rank).0
    }

    #[inline]
    fn side_and_count(&self, cell: IVec2, rank: u32) -> (CellSide, u32) {
        let (mut found, mut count) = (CellSide { cell, rank, ends: [cell.as_dvec2(); 2] }, 0);
        self.cells.for_each_side(cell, |side| {
            count += 1;
            if side.rank == rank {
                found = side;
            }
        });
        (found, count)
    }
}

impl Kind for Lattice {
    fn bounds(&self) -> Option<Bounds> {
        let area = self.cells.bounds();
        let corners =
            [area.min, area.max].map(|it| self.placement().transform_point2(it.as_dvec2()));
        let has_area = !area.is_empty() && self.step.cmpne(Vec2::ZERO).all();
        has_area.then(|| Bounds::of(corners.map(|corner| corner.as_vec2())))
    }

    fn node(&self, index: NodeId) -> Node<'_> {
        let group = |area: Area, halves: [Address; 2]| Node {
            primitive: Primitive::Quad(
                Quad::new(area.size().as_vec2()).moved(area.center().as_vec2()),
            ),
            holds: Holds::Group(halves.map(Address::pack)),
        };
        let piece = |side: CellSide| Node {
            primitive: Primitive::Segment(side.ends),
            holds: Holds::Piece(self.part(side.cell)),
        };
        let (cell, [first, end]) = match Address::unpack(index) {
            Address::Sides(cell, ranks) => (cell, ranks),
            Address::Border(cell, way) => return piece(CellSide::border(cell, way)),
            Address::Area(area) => {
                let area = self.cells.edges_in(area);
                match area.halves() {
                    Some(halves) => return group(area, halves.map(Address::Area)),
                    None => (area.min, [0, u32::MAX]),
                }
            }
        };
        let (side, count) = self.side_and_count(cell, first);
        let (end, middle) = (end.min(count), first.midpoint(end.min(count)));
        if middle > first {
            let halves = [[first, middle], [middle, end]];
            return group(Area::square(cell, 1), halves.map(|ranks| Address::Sides(cell, ranks)));
        }
        piece(side)
    }

    fn fingerprint(&self) -> u64 {
        let numbers = [self.center, self.step].into_iter().flat_map(|it| it.to_array());
        mix(self.cells.fingerprint(), fingerprint(numbers))
    }

    fn layout(&self) -> Option<(Layout<'_>, Option<Joining>)> {
        Some((Layout::Cells(self), self.joining()))
    }

    fn joining(&self) -> Option<Joining> {
        Some(Joining::Sides)
    }

    fn joint(&self, piece: NodeId, end: usize) -> Option<(NodeId, DVec2)> {
        if let Address::Border(cell, way) = Address::unpack(piece)
            && let Some((cell, way)) = self.cells.next_border(cell, way, end)
        {
            return Some((
                Address::Border(cell, way).pack(),
                CellSide::border(cell, way).ends[end],
            ));
        }
        let next = self.cells.joint(&self.side(piece), end).0?;
        Some((self.number_for_a_walk(&next), next.ends[end]))
    }

    fn encloses(&self, point: DVec2) -> bool {
        self.cells.holding(point).is_some()
    }

    /// Holes are left out: if one lies in another
    /// shape and crosses nothing, so does its island, or else that shape lies in the island.
    fn for_each_outline(&self, region: Bounds, visit: &mut dyn FnMut(NodeId)) {
        let area = Area::under(region.min.into(), region.max.into());
        for (corner, chunk, own) in self.cells.chunks_with_edges(area) {
            for y in own.rows() {
                for x in set_bits(chunk.island_starts(y) & own.columns()) {
                    let cell = corner + IVec2::new(x as i32, y as i32);
                    self.cells.for_each_side(cell, |side| {
                        if side.rank == 0 || !chunk.is_solid(cell) {
                            visit(self.number_for_a_walk(&side));
                        }
                    });
                }
            }
        }
    }

    fn lattice(&self) -> Option<&Lattice> {
        Some(self)
    }
}
