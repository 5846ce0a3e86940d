//! A kind whose pieces are all segments, in the world.

use glam::{DVec2, IVec2, UVec2, Vec2};

use super::gathered::Gathered;
use crate::Part;
use crate::query::convex::piece::Piece;
use crate::query::frame::{Frame, Stretch};
use crate::shape::lattice::{Area, PixelSide};
use crate::shape::{FourPoints, Joining, Kind, Lattice, Layout, NodeId, Primitive, leaf};

#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub kind: &'a dyn Kind,
    pub frame: &'a Frame,
    pub layout: Layout<'a>,
    /// `None` for points.
    pub joining: Option<Joining>,
}

impl<'a> Source<'a> {
    /// `None` if the frame squashes it.
    #[inline(always)]
    pub fn new(kind: &'a dyn Kind, frame: &'a Frame) -> Option<Self> {
        let (layout, joining) = kind.layout()?;
        let is_squashed = frame.is_flat() || frame.is_thin && joining == Some(Joining::Sides);
        (!is_squashed).then_some(Self { kind, frame, layout, joining })
    }

    /// Whether its segments have ovals around them. Then a gathered radius is the longest of one.
    #[inline(always)]
    pub fn is_stretched(&self) -> bool {
        !self.is_bare() && self.frame.stretch != Stretch::Circle
    }

    #[inline(always)]
    pub fn has_inside(&self) -> bool {
        self.joining == Some(Joining::Sides)
    }

    #[inline(always)]
    pub fn is_bare(&self) -> bool {
        self.has_inside() || self.joining == Some(Joining::BareLine)
    }

    /// Whether all its segments are gathered, wherever they are wanted.
    #[inline(always)]
    pub fn is_small(&self) -> bool {
        matches!(self.layout, Layout::Points(_) | Layout::Few(_))
    }

    /// How much longer than the shortest a way out may be, to keep a mask's smooth normal.
    #[inline(always)]
    pub fn grain(&self) -> f32 {
        if self.lattice().is_some_and(|it| it.is_mask) {
            1.5 * self.frame.scale as f32
        } else {
            0.0
        }
    }

    #[inline(always)]
    pub fn lattice(&self) -> Option<&'a Lattice> {
        if let Layout::Cells(lattice) = self.layout { Some(lattice) } else { None }
    }
}

impl Gathered<'_> {
    /// On a side, either answer may come.
    #[inline]
    pub fn encloses(&self, point: Vec2) -> bool {
        match self.source.layout {
            _ if !self.source.has_inside() => false,
            Layout::Few(_) => self.is_crossed_oddly(point),
            Layout::Cells(lattice) => lattice.cells.holding(self.local(point)).is_some(),
            _ => self.source.kind.encloses(self.local(point)),
        }
    }

    /// The part at a share of the way along a segment.
    #[inline]
    pub fn part(&self, index: usize, along: f32) -> Part {
        match self.source.layout {
            Layout::Points(_) => Part::of_point(index as u32),
            Layout::Few(few) => few.parts[index],
            Layout::Chain(chain) => chain.segments()[self.tags[index][0] as usize].part,
            Layout::Cells(lattice) => lattice.part(self.cell(index, along)),
        }
    }

    /// The same, as the number of the kind's node.
    pub fn node(&self, index: usize, along: f32) -> NodeId {
        match self.source.layout {
            Layout::Cells(lattice) => {
                let [from, to] = self.ends(index).map(|end| self.local(end));
                let ends = if self.is_mirrored() { [to, from] } else { [from, to] };
                lattice.side_near(self.cell(index, along), ends)
            }
            Layout::Chain(_) => leaf(self.tags[index][0]),
            _ => leaf(index as u32),
        }
    }

    /// How many of the kind's pieces a segment stands for.
    #[inline]
    pub fn piece_count(&self, index: usize) -> usize {
        let steps = |_| (self.cell(index, 0.0) - self.cell(index, 1.0)).abs().element_sum();
        1 + self.source.lattice().map_or(0, steps) as usize
    }

    /// Visits the kind's pieces that a segment stands for, in another frame of it.
    #[inline]
    pub fn for_each_piece<'k>(
        &self,
        index: usize,
        (kind, frame): (&'k dyn Kind, &Frame),
        mut visit: impl FnMut(Piece<'k>),
    ) {
        if let Layout::Points(fours) = self.source.layout {
            let (FourPoints { x, y, radius }, lane) = (&fours[index / 4], index % 4);
            let disc =
                Primitive::Disc { center: Vec2::new(x[lane], y[lane]), radius: radius[lane] };
            return visit(Piece {
                convex: frame.place(disc),
                part: self.part(index, 0.0),
                number: 0,
            });
        }
        let count = self.piece_count(index);
        for along in (0..count).map(|it| (it as f32 + 0.5) / count as f32) {
            let number = self.node(index, along);
            let convex = frame.place(kind.node(number).primitive);
            visit(Piece { convex, part: self.part(index, along), number });
        }
    }

    /// Within a grid or a mask, the part is the cell that a point is in.
    pub fn part_holding(&self, point: Vec2) -> Option<Part> {
        Some(self.source.lattice()?.part(Area::cell_at(self.local(point))))
    }

    /// The unit normal of a mask's surface at a side, where that is not the `exact` one.
    #[inline]
    pub fn smooth_normal(&self, index: usize, along: f32, exact: Vec2) -> Option<Vec2> {
        let lattice = self.source.lattice().filter(|it| it.is_mask)?;
        let rows = self.source.frame.transform.matrix2.transpose();
        let face = rows * self.outward(index).as_dvec2();
        let axis = face.abs().max_position();
        let way = (IVec2::AXES[axis] * if face[axis] < 0.0 { -1 } else { 1 }).perp();
        let side = PixelSide { pixel: self.cell(index, along), way };
        let smooth =
            side.smooth_normal(rows * exact.as_dvec2(), |it| lattice.cells.is_solid(it))?;
        Some((rows.inverse() * smooth).try_normalize()?.as_vec2())
    }

    fn cell(&self, index: usize, along: f32) -> IVec2 {
        let [first, last] = self.tags[index].map(|it| UVec2::new(it & 0xFFFF, it >> 16).as_ivec2());
        let along = if self.is_mirrored() { 1.0 - along } else { along };
        let steps = (last - first).abs().element_sum();
        first + (last - first).signum() * ((along * (steps + 1) as f32) as i32).clamp(0, steps)
    }

    #[inline(always)]
    fn local(&self, point: Vec2) -> DVec2 {
        self.to_local.transform_point2(point.into())
    }
}
