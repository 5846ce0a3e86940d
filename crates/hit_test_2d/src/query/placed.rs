//! A whole shape, ready for exact tests.

use glam::{Affine2, DVec2, UVec2};

use super::convex::any_convex;
use super::convex::piece::Piece;
use super::convex::separation::separation;
use super::convex::{Convex, Separation};
use super::frame::{Frame, Stretch};
use super::kernels::capsules::Capsule;
use super::kernels::few_circles::FewCircles;
use super::kernels::small_polygons::SmallPolygon;
use super::lattice::{PlacedCells, cells_under};
use super::outline::Outline;
use super::time_of_impact::motion::Motion;
use super::tree::{Branch, Tree, gap};
use crate::math::obb::Obb;
use crate::shape::Rest;
use crate::shape::{Class, Holds, Kind, Node, SQUARE};
use crate::{Corner, Corners, Part, Quad, Shape};

/// A valid, non-empty shape, with its box in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub obb: Obb,
    shape: Shape<'a>,
}

/// The place on a shape that is nearest to a point, or for one inside, its way out.
struct Foot {
    /// Negative inside.
    gap: f64,
    part: Part,
    /// Unit length, and for a point outside, toward the shape.
    toward: DVec2,
}

impl<'a> Placed<'a> {
    pub fn of(shape: &Shape<'a>) -> Option<Self> {
        Some(Self::new(*shape, shape.obb()?))
    }

    #[inline(always)]
    pub fn new(shape: Shape<'a>, obb: Obb) -> Self {
        Self { obb, shape }
    }

    /// A lone rectangle.
    #[inline(always)]
    pub fn filling(obb: Obb) -> Self {
        Self::new(obb.quad.into(), obb)
    }

    #[inline(always)]
    pub fn tolerance(&self, other: &Self) -> f32 {
        self.obb.tolerance + other.obb.tolerance
    }

    pub fn moved(&self, by: Affine2) -> Self {
        let obb = Obb { quad: self.obb.quad.transformed(by), ..self.obb };
        Self::new(self.shape.at(by * self.shape.transform), obb)
    }

    /// The same for equal geometry, and seldom for any other. A rectangle plays no part.
    pub fn fingerprint(&self) -> u64 {
        match self.shape.rest {
            Some(Rest::Compiled(compiled)) => compiled.fingerprint,
            Some(Rest::Points(points)) => points.fingerprint(),
            None => 0,
        }
    }

    pub fn is_convex(&self) -> bool {
        match self.shape.rest {
            None => true,
            Some(Rest::Compiled(compiled)) => self.shape.quad.is_none() && compiled.is_piece,
            Some(Rest::Points(_)) => false,
        }
    }

    #[inline(always)]
    pub(crate) fn is_rect(&self) -> bool {
        self.shape.rest.is_none()
    }

    #[inline(always)]
    pub(crate) fn class(&self) -> Class {
        self.shape.class()
    }

    /// Its one kind and that's frame, unless it is a rectangle or a union.
    #[inline(always)]
    pub(crate) fn sole_kind(&self) -> Option<(&'a dyn Kind, Frame)> {
        match self.shape.rest.filter(|_| self.shape.quad.is_none())? {
            Rest::Points(points) => Some((points, self.frame())),
            Rest::Compiled(compiled) => {
                let frame = self.frame();
                Some((compiled.kind()?, compiled.lattice().map_or(frame, |it| frame.of_cells(it))))
            }
        }
    }

    /// The shape, if that is all it is.
    #[inline(always)]
    pub(crate) fn few_circles(&self) -> Option<FewCircles<'a>> {
        let points = self.shape.rest.filter(|_| self.shape.quad.is_none())?.points()?;
        FewCircles::new(points, self.shape.transform, &self.obb)
    }

    /// The shape, if that is all it is, and its ends stay round.
    #[inline(always)]
    pub(crate) fn capsule(&self) -> Option<Capsule> {
        let (None, Some(Rest::Compiled(compiled))) = (self.shape.quad, self.shape.rest) else {
            return None;
        };
        let (center, half, radius) = compiled.capsule()?;
        let Frame { transform, stretch: Stretch::Circle, scale, .. } = self.frame() else {
            return None;
        };
        Some(Capsule {
            center: transform.transform_point2(center),
            half: self.shape.transform.matrix2 * half,
            radius: radius * scale as f32,
            part: if compiled.class == Class::Capsule { Part::CAPSULE } else { Part::of_point(0) },
        })
    }

    /// The shape, if that is all it is.
    #[inline(always)]
    pub(crate) fn small_polygon(&self) -> Option<SmallPolygon<'a>> {
        match (self.shape.quad, self.shape.rest) {
            (_, None) => SmallPolygon::new(&SQUARE, Motion::pose_of(&self.obb.quad)),
            (None, Some(Rest::Compiled(compiled))) => {
                SmallPolygon::new(compiled.small_ring()?, self.shape.transform)
            }
            _ => None,
        }
    }

    /// The grid or mask, if that is all it is and it suits the kernels.
    #[inline(always)]
    pub(crate) fn cells(&self, tolerance: f64) -> Option<PlacedCells<'a>> {
        let (None, Some(Rest::Compiled(compiled))) = (self.shape.quad, self.shape.rest) else {
            return None;
        };
        let lattice = compiled.lattice()?;
        let to_world = self.shape.transform.as_daffine2() * lattice.placement();
        PlacedCells::new(lattice, to_world, tolerance)
    }

    pub fn has_one_way_cells(&self) -> bool {
        let mut any = false;
        self.shape.rest.into_iter().for_each(|rest| {
            rest.for_each_kind(|kind| {
                any |= kind.lattice().is_some_and(|it| it.cells.has_one_way_cells())
            });
        });
        any
    }

    /// Returns whether anything is left.
    #[inline(never)]
    pub fn drop_one_way_cells(&mut self) -> bool {
        let Some(Rest::Compiled(compiled)) = self.shape.rest.filter(|_| self.has_one_way_cells())
        else {
            return true;
        };
        let rest =
            Shape::of(self.shape.quad, compiled.without_one_way_cells()).at(self.shape.transform);
        let Some(obb) = rest.obb() else { return false };
        *self = Self::new(rest, Obb { tolerance: self.obb.tolerance, ..obb });
        true
    }

    /// Visits the cells of its grids that another shape overlaps.
    pub fn for_each_cell_under(&self, other: &Shape, visit: &mut impl FnMut(UVec2)) {
        let Some(rest) = self.shape.rest else { return };
        rest.for_each_kind(|kind| {
            let grid = kind.lattice().filter(|it| !it.is_mask);
            grid.into_iter()
                .flat_map(|it| cells_under(it, self.shape.transform, other))
                .for_each(&mut *visit);
        });
    }

    /// The shape, if that is all it is.
    #[inline(always)]
    pub(crate) fn lone_piece(&self) -> Option<Piece<'a>> {
        self.lone_piece_in(|| self.frame())
    }

    #[inline(always)]
    pub(crate) fn lone_piece_in(&self, frame: impl FnOnce() -> Frame) -> Option<Piece<'a>> {
        match (self.shape.quad, self.shape.rest) {
            (_, None) => Some(rect_piece(&self.obb.quad)),
            (None, Some(Rest::Compiled(compiled))) if compiled.is_piece => match compiled.root()? {
                Node { primitive, holds: Holds::Piece(part) } => {
                    Some(Piece { convex: frame().place(primitive), part, number: 0 })
                }
                _ => None,
            },
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn for_each_tree(&self, mut visit: impl FnMut(&Tree)) {
        if let Some(quad) = self.quad() {
            visit(&Tree::lone(rect_piece(&quad)));
        }
        if let Some(rest) = self.shape.rest {
            let frame = self.frame();
            rest.for_each_kind(|kind| {
                let Some(lattice) = kind.lattice() else { return visit(&Tree::new(kind, &frame)) };
                let frame = frame.of_cells(lattice);
                let tree = Tree::new(kind, &frame);
                // Shrunk to a point, all its sides would lie on each other, and their cover stands for them.
                let part = || lattice.part(lattice.cells.first_edge());
                let is_point = self.obb.quad.extents().max_element() <= self.obb.tolerance;
                visit(&if is_point {
                    Tree::lone(Piece { part: part(), ..tree.root.piece })
                } else {
                    tree
                });
            });
        }
    }

    #[inline(always)]
    pub(crate) fn for_each_tree_pair(
        &self,
        other: &Self,
        mut visit: impl for<'t> FnMut(&Tree<'t>, &Tree<'t>),
    ) {
        self.for_each_tree(|mine| other.for_each_tree(|yours| visit(mine, yours)));
    }

    /// Visits every pair of pieces that overlap.
    pub fn for_each_overlap(&self, other: &Self, mut visit: impl FnMut(Part, Part)) {
        let limit = -f64::from(self.tolerance(other));
        self.for_each_tree_pair(other, |mine, yours| {
            mine.with_heaps_open().search(&yours.with_heaps_open(), limit, gap, |found| {
                visit(found.mine.part, found.yours.part);
                limit
            });
        });
    }

    pub fn distance(&self, other: &Self) -> f64 {
        let mut least = if self.overlaps(other) { return 0.0 } else { f64::INFINITY };
        self.for_each_tree_pair(other, |mine, yours| {
            let true_gap = |a: &Branch, b: &Branch, _| {
                -any_convex::separation(&a.piece.convex, &b.piece.convex).depth
            };
            least = mine.lowest(yours, least, true_gap).map_or(least, |found| found.score);
        });
        least.max(0.0)
    }

    /// The part that `point` is deepest inside of, if any.
    #[inline]
    pub fn part_at(&self, point: DVec2) -> Option<Part> {
        self.part_within(point, -f64::from(self.obb.tolerance))
    }

    /// Whether `point` is inside, or as good as on the outline.
    #[inline]
    pub fn reaches(&self, point: DVec2) -> bool {
        self.part_within(point, self.obb.tolerance.into()).is_some()
    }

    /// The part that it is deepest inside of, if that is deeper than `-limit`.
    #[inline]
    pub fn part_within(&self, point: DVec2, limit: f64) -> Option<Part> {
        // Half of the points in an upright box miss the turned one, which takes no square root to see.
        let Quad { center, half_x, half_y } = self.obb.quad;
        let (offset, x, y) = (point - center.as_dvec2(), half_x.as_dvec2(), half_y.as_dvec2());
        let beyond =
            |axis: DVec2| offset.perp_dot(axis).abs() - limit.max(0.0) * axis.abs().element_sum();
        if beyond(x).max(beyond(y)) > x.perp_dot(y).abs() {
            return None;
        }
        let cells = self.cells(limit.abs());
        match cells.and_then(|cells| cells.plain_part_at(point)) {
            // From an empty cell it may still reach the next.
            Some(None) if limit > 0.0 && cells.is_some_and(|it| !it.is_blank_around(point)) => {
                self.foot(point, limit).map(|foot| foot.part)
            }
            Some(part) => part,
            None => self.foot(point, limit).map(|foot| foot.part),
        }
    }

    /// The part nearest to `point` if that is nearer than `limit`, with the distance to it and
    /// its nearest point. Inside, these are 0 and the point itself.
    pub fn nearest(&self, point: DVec2, limit: f64) -> Option<(Part, f64, DVec2)> {
        let Foot { gap, part, toward } = self.foot(point, limit)?;
        Some((part, gap.max(0.0), point + toward * gap.max(0.0)))
    }

    #[inline(always)]
    fn foot(&self, point: DVec2, mut limit: f64) -> Option<Foot> {
        let probe = Some(Convex::point(point)).filter(|_| point.is_finite())?;
        if let Some(piece) = self.lone_piece() {
            let Separation { normal, depth } = separation(&piece.convex, &probe);
            return (-depth < limit).then(|| Foot {
                gap: -depth,
                part: piece.part_at(point, normal),
                toward: -normal,
            });
        }
        let (probe, mut best) = (Tree::probe(probe), None);
        self.for_each_tree(|tree| {
            let around = Outline::of(tree).filter(|outline| outline.encloses(point));
            let (sign, reach) = if around.is_some() { (-1.0, f64::INFINITY) } else { (1.0, limit) };
            if let Some(found) =
                tree.lowest(&probe, reach, gap).filter(|it| it.score * sign < limit)
            {
                limit = found.score * sign;
                let toward = separation(&probe.root.piece.convex, &found.mine.convex).normal;
                let cell = around.and_then(|outline| outline.cell_holding(point));
                let part = cell.unwrap_or_else(|| found.mine.part_at(point, -toward));
                best = Some(Foot { gap: limit, part, toward });
            }
        });
        best
    }

    /// Names the corners of its rectangle that are inside `other`, if that is the part.
    #[inline(always)]
    pub(crate) fn with_corners_inside(&self, part: Part, other: &Self) -> Part {
        if part.is_rect() { Part::rect(self.corners_inside(other)) } else { part }
    }

    fn corners_inside(&self, other: &Self) -> Corners {
        let Some(quad) = self.quad() else { return Corners::default() };
        let (bounds, limit) = (other.obb.quad.bounds(), -f64::from(self.tolerance(other)));
        let is_inside = |&corner: &Corner| {
            let point = quad.corner(corner);
            (bounds.min.cmple(point) & point.cmple(bounds.max)).all()
                && other.foot(point.as_dvec2(), limit).is_some()
        };
        Corner::ALL.into_iter().filter(is_inside).collect()
    }

    #[inline(always)]
    fn quad(&self) -> Option<Quad> {
        let Shape { quad, transform, .. } = self.shape;
        if self.is_rect() {
            Some(self.obb.quad)
        } else {
            quad.map(|quad| quad.transformed(transform))
        }
    }

    #[inline(always)]
    fn frame(&self) -> Frame {
        Frame::new(self.shape.transform, &self.obb)
    }
}

#[inline(always)]
fn rect_piece(quad: &Quad) -> Piece<'static> {
    Piece { convex: Convex::quad(quad), part: Part::rect(Corners::default()), number: 0 }
}
