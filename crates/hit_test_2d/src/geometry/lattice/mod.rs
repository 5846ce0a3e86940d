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
mod sides;

use glam::{DAffine2, DMat2, DVec2, IVec2, Vec2};

pub(crate) use area::Area;
pub use cell::{Cell, MAX_CELL_VERTICES};
pub use cells::MAX_CELLS_A_SIDE;
pub(crate) use cells::{Cells, WINDOW, by_chunk};
pub(crate) use chunk::{CHUNK, Chunk, Rows};
pub(crate) use contour::{PixelSide, SMOOTHING};
use sides::CellSide;
pub(crate) use sides::WAYS;

use super::kind::{check, mix};
use super::{Holds, Joining, Kind, Node, NodeId, Primitive, fingerprint};
use crate::bits::set_bits;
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
}

impl Address {
    const SIDES: NodeId = 1 << 60;

    /// Four fields of 15 bits. An area's end is counted back from the limit, which makes the root 0.
    #[inline]
    fn pack(self) -> NodeId {
        let (tag, first, second) = match self {
            Self::Area(area) => (0, area.min, (MAX_CELLS_A_SIDE as i32 - area.max).as_uvec2()),
            Self::Sides(cell, ranks) => (Self::SIDES, cell, ranks.into()),
        };
        let fields = [first.x as u32, first.y as u32, second.x, second.y];
        tag | fields.into_iter().fold(0, |number, field| number << 15 | NodeId::from(field))
    }

    #[inline]
    fn unpack(number: NodeId) -> Self {
        let [x, y, a, b] = [45, 30, 15, 0].map(|shift| (number >> shift) as i32 & 0x7FFF);
        if number & Self::SIDES == 0 {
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

    fn side(&self, piece: NodeId) -> CellSide {
        let (cell, rank) = match Address::unpack(piece) {
            Address::Area(area) => (self.cells.edges_in(area).min, 0),
            Address::Sides(cell, [rank, _]) => (cell, rank),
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
        let (cell, [first, end]) = match Address::unpack(index) {
            Address::Sides(cell, ranks) => (cell, ranks),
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
        Node { primitive: Primitive::Segment(side.ends), holds: Holds::Piece(self.part(cell)) }
    }

    fn fingerprint(&self) -> u64 {
        let numbers = [self.center, self.step].into_iter().flat_map(|it| it.to_array());
        mix(self.cells.fingerprint(), fingerprint(numbers))
    }

    fn joining(&self) -> Option<Joining> {
        Some(Joining::Sides)
    }

    fn joint(&self, piece: NodeId, end: usize) -> Option<(NodeId, DVec2)> {
        self.cells.joint(&self.side(piece), end).0.map(|next| (Address::of(&next), next.ends[end]))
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
                            visit(Address::of(&side));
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
