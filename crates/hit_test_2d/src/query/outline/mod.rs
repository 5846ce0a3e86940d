//! Shapes whose pieces are joined end to end: polygons, polylines, grids and masks.
//!
//! A piece's own shortest way out often leads into its neighbour. The joints tell which normals are
//! those of the exposed surface, and only these are reported.

mod crossing;
pub(crate) mod crossing_depth;
mod grazing;
mod side;
mod smooth;
mod way_out;

use glam::DVec2;

use super::convex::Convex;
use super::convex::piece::{Overlap, Piece, Verdict};
use super::frame::Frame;
use super::lattice::PlacedCells;
use super::tree::{Branch, Tree, gap};
use crate::Part;
use crate::shape::lattice::SMOOTHING;
use crate::shape::{Holds, Joining, Kind, Lattice, NodeId, Primitive};
#[cfg(test)]
pub(crate) use crossing::at_every_crossing;
pub(crate) use crossing::{at_crossing, crossing, nested};
pub(crate) use crossing_depth::Walk;
pub(crate) use side::Side;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline<'t, 'a> {
    pub tree: &'t Tree<'a>,
    kind: &'a dyn Kind,
    lattice: Option<&'a Lattice>,
    frame: &'a Frame,
    /// In the world, where a polygon may have been squashed into a line.
    joining: Joining,
    is_mirrored: bool,
}

impl<'t, 'a> Outline<'t, 'a> {
    #[inline(always)]
    pub fn of(tree: &'t Tree<'a>) -> Option<Self> {
        let (kind, frame) = tree.source?;
        let joining = match kind.joining()? {
            Joining::Sides if frame.is_flat() || frame.is_thin => Joining::BareLine,
            joining => joining,
        };
        Some(Self {
            tree,
            kind,
            lattice: kind.lattice().filter(|_| joining == Joining::Sides),
            frame,
            joining,
            is_mirrored: frame.transform.matrix2.determinant() < 0.0,
        })
    }

    pub fn is_bare(&self) -> bool {
        self.joining != Joining::ThickLine
    }

    /// On a side, either answer may come.
    pub fn encloses(&self, point: DVec2) -> bool {
        self.has_inside() && self.kind.encloses(self.local(point))
    }

    /// Within a grid or a mask, the part is the cell that a point is in, and not the nearest side's.
    pub fn cell_holding(&self, point: DVec2) -> Option<Part> {
        let lattice = self.lattice?;
        lattice.cells.holding(self.local(point)).map(|cell| lattice.part(cell))
    }

    /// Like [`Self::encloses`], but not in a one-way cell.
    pub fn is_solid_at(&self, point: DVec2) -> bool {
        let Some(Lattice { cells, .. }) = self.lattice else { return self.encloses(point) };
        cells.holding(self.local(point)).is_some_and(|at| !cells.cell(at).is_one_way())
    }

    fn local(&self, point: DVec2) -> DVec2 {
        self.frame.transform.inverse().transform_point2(point)
    }

    /// Whether a point is inside, and farther than the tolerance from every side.
    pub fn holds(&self, point: DVec2, tolerance: f64) -> bool {
        self.encloses(point)
            && !self.tree.comes_within(&Tree::probe(Convex::point(point)), tolerance)
    }

    /// If it is a grid or a mask that suits their kernels.
    pub fn cells(&self, tolerance: f64) -> Option<PlacedCells<'a>> {
        PlacedCells::new(self.lattice?, self.frame.transform, tolerance)
    }

    /// The overlap with that of another kind's pieces which reaches in farthest. A `kernel` may
    /// settle a piece.
    pub fn overlap_with_pieces(
        &self,
        other: &Tree<'a>,
        tolerance: f64,
        kernel: impl Fn(&Piece<'a>) -> Verdict,
    ) -> Option<Overlap> {
        let overlap =
            |piece: &Piece<'a>| kernel(piece).or_else(|| way_out::overlap(self, piece, tolerance));
        if !other.root.is_group() {
            return overlap(&other.root.piece);
        }
        let cells = self.cells(tolerance);
        let may_meet = |Branch { piece, .. }: &Branch<'a>| match &cells {
            Some(cells) => !cells.is_clear_of(&piece.convex),
            None => {
                self.encloses(piece.convex.center)
                    || self.tree.comes_within(&Tree::lone(*piece), tolerance)
            }
        };
        let (mut farthest, mut found) = (f64::NEG_INFINITY, None);
        other.for_each_piece(
            |branch| !branch.is_group() || may_meet(branch),
            |piece| {
                if let Some(reach) = self.reach_of(&piece, tolerance).filter(|&it| it > farthest)
                    && let Some(overlap) = overlap(&piece)
                {
                    (farthest, found) = (reach, Some(overlap));
                }
            },
        );
        found
    }

    /// How far a round piece reaches in. `None` if it is clear.
    fn reach_of(&self, piece: &Piece<'a>, tolerance: f64) -> Option<f64> {
        let is_buried = self.encloses(piece.convex.center);
        let limit = if is_buried { f64::INFINITY } else { 4.0 * tolerance };
        let own = -self.tree.lowest(&Tree::lone(*piece), limit, gap)?.score;
        let width = 2.0 * piece.convex.rounding().least();
        Some(if is_buried { own.max(width - own) } else { own })
    }

    #[inline]
    pub fn side(&self, number: NodeId) -> Side {
        let ends = match self.kind.node(number).primitive {
            Primitive::Capsule { ends, .. } => ends.map(DVec2::from),
            Primitive::Segment(ends) => ends,
            _ => Default::default(),
        };
        let [from, to] = ends.map(|end| self.frame.transform.transform_point2(end));
        Side { number, ends: if self.is_mirrored { [to, from] } else { [from, to] } }
    }

    fn part(&self, side: &Side) -> Part {
        match self.kind.node(side.number).holds {
            Holds::Piece(part) | Holds::Heap(part, _) => part,
            Holds::Group(_) => Part::of_side(0),
        }
    }

    /// Whether the surface faces this way anywhere on a side, its ends included.
    pub fn exposes(&self, side: &Side, normal: DVec2, tolerance: f64) -> bool {
        let rise = side.way().dot(normal);
        if rise.abs() <= tolerance {
            return !self.has_inside() || side.way().perp_dot(normal) < 0.0;
        }
        let end = usize::from(rise > 0.0);
        self.next(side, end).is_none_or(|next| {
            let is_outward = || {
                side.bend(&next, end) >= 0.0 && normal.dot(side.outward() + next.outward()) > 0.0
            };
            normal.dot(next.ends[end] - side.ends[end]) <= tolerance
                && (!self.has_inside() || is_outward())
        })
    }

    /// The outward unit normals of a side, and of its neighbours around a corner that juts out.
    pub fn for_each_face(&self, side: &Side, mut visit: impl FnMut(DVec2)) {
        for &sign in self.facings() {
            visit(side.outward() * sign);
            for end in [0, 1] {
                if let Some(next) =
                    self.next(side, end).filter(|next| side.bend(next, end) * sign > 0.0)
                {
                    visit(next.outward() * sign);
                }
            }
        }
    }

    /// A strip of the inside along a side. Unlike the side, it can overlap a point or a parallel
    /// line.
    pub fn lining(&self, side: &Side, width: f64) -> Convex<'static> {
        let (along, length) = side.way().normalize_and_length();
        // At a sharp corner it stops short, so as not to stick out of the next side. Where the
        // inside goes on, so does the lining, or a point could slip in right at the joint.
        let [start, end] = [0, 1].map(|end| {
            self.next(side, end).map_or(0.0, |next| {
                let (bend, ahead) = (side.bend(&next, end), side.way().dot(next.way()));
                if bend <= 0.0 {
                    -0.5 * width
                } else if ahead > 0.0 {
                    -0.5 * width * ahead / (length * next.way().length())
                } else {
                    (-width * ahead / bend).min(length * 0.5)
                }
            })
        });
        let inward = along.perp() * width * 0.5;
        let center = side.middle() + along * (start - end) * 0.5 + inward;
        let half = (length - start - end) * 0.5;
        Convex::parallelogram(center, along * half, if half > 0.0 { inward } else { DVec2::ZERO })
    }

    /// A small square that closes the way between two cells that share only a corner, if a side
    /// ends at one. It is nearer to this side's outside than to that of the sides behind.
    pub fn plug(&self, side: &Side, end: usize, width: f64) -> Option<Convex<'static>> {
        self.lattice.filter(|it| it.is_pinched(side.number, self.own_end(end)))?;
        let (back, out) = ((side.middle() - side.ends[end]).normalize_or_zero(), side.outward());
        let center = side.ends[end] + (back + out) * 0.25 * width;
        Some(Convex::parallelogram(center, back * width, out * width))
    }

    /// The kind's own number for an end of a side.
    #[inline]
    fn own_end(&self, end: usize) -> usize {
        end ^ usize::from(self.is_mirrored)
    }
}

impl Walk for Outline<'_, '_> {
    #[inline]
    fn next(&self, side: &Side, end: usize) -> Option<Side> {
        let (number, far) = self.kind.joint(side.number, self.own_end(end))?;
        let mut ends = [side.ends[end]; 2];
        ends[end] = self.frame.transform.transform_point2(far);
        Some(Side { number, ends })
    }

    fn has_inside(&self) -> bool {
        self.joining == Joining::Sides
    }

    fn heading(&self, side: &Side) -> DVec2 {
        self.smooth_normal(side, side.outward()).map_or(side.way(), DVec2::perp)
    }

    fn patience(&self) -> i32 {
        if self.lattice.is_some_and(|it| it.is_mask) { SMOOTHING } else { 1 }
    }
}
