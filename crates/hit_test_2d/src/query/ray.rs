//! Rays against shapes.

use glam::DVec2;

use super::convex::Convex;
use super::convex::piece::Piece;
use super::convex::span::{cover_entry, span};
use super::lattice::PlacedCells;
use super::outline::{Outline, Side, Walk};
use super::placed::Placed;
use super::time_of_impact::seam::Seam;
use super::tree::{Branch, Tree, gap};
use crate::Part;

/// A kernel passes on a ray that comes within this many times the tolerance of a corner.
pub(crate) const CLEARANCE: f64 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RayHit {
    pub part: Part,
    pub distance: f64,
    pub normal: DVec2,
    pub seam: Option<Seam>,
}

impl Placed<'_> {
    /// Where a ray with a unit direction first meets the shape, if nearer than `limit`. From
    /// inside, that is at once and against the ray.
    pub fn cast_ray(&self, origin: DVec2, direction: DVec2, limit: f64) -> Option<RayHit> {
        let ray = Ray { origin, direction, tolerance: self.obb.tolerance.into() };
        if let Some(cells) = self.cells(ray.tolerance) {
            return self.cast_through_cells(&cells, &ray, limit);
        }
        if let Some(piece) = self.lone_piece() {
            return ray.hit(None, &piece, limit);
        }
        self.small_polygon().and_then(|it| it.cast_ray(&ray)).map_or_else(
            || self.cast_through_trees(&ray, limit),
            |hit| hit.filter(|it| it.distance < limit),
        )
    }

    #[inline]
    fn cast_through_cells(&self, cells: &PlacedCells, ray: &Ray, limit: f64) -> Option<RayHit> {
        let with_tree = |cast: &dyn Fn(&Tree) -> Option<RayHit>| {
            let mut found = None;
            self.for_each_tree(|tree| found = cast(tree));
            found
        };
        let from_inside = match cells.plain_part_at(ray.origin) {
            _ if limit <= 0.0 => return None,
            Some(part) => part.map(|part| ray.at_once(part)),
            None => with_tree(&|tree| ray.start_within(tree)),
        };
        from_inside.or_else(|| {
            cells.cast_ray(ray, limit, |node, limit| {
                with_tree(&|tree| ray.enter(&tree.beneath(node), limit))
            })
        })
    }

    pub(crate) fn cast_through_trees(&self, ray: &Ray, limit: f64) -> Option<RayHit> {
        let mut first = None::<RayHit>;
        self.for_each_tree(|tree| {
            first = ray.cast(tree, first.map_or(limit, |hit| hit.distance)).or(first)
        });
        first
    }
}

pub(crate) struct Ray {
    pub origin: DVec2,
    pub direction: DVec2,
    pub tolerance: f64,
}

impl Ray {
    #[inline]
    fn cast(&self, tree: &Tree, limit: f64) -> Option<RayHit> {
        (limit > 0.0).then(|| self.start_within(tree)).flatten().or_else(|| self.enter(tree, limit))
    }

    /// The hit if it starts within an outline.
    fn start_within(&self, tree: &Tree) -> Option<RayHit> {
        let around = Outline::of(tree).filter(|it| it.holds(self.origin, self.tolerance))?;
        let nearest = || tree.lowest(&Tree::probe(Convex::point(self.origin)), f64::INFINITY, gap);
        Some(self.at_once(around.cell_holding(self.origin).or_else(|| Some(nearest()?.mine.part))?))
    }

    fn at_once(&self, part: Part) -> RayHit {
        RayHit { part, distance: 0.0, normal: -self.direction, seam: None }
    }

    fn enter(&self, tree: &Tree, limit: f64) -> Option<RayHit> {
        let (&Self { origin, direction, tolerance }, outline) = (self, Outline::of(tree));
        let entry = |branch: &Branch| {
            let distance = if branch.is_group() {
                cover_entry(&branch.piece.convex, origin, direction, tolerance)
            } else {
                self.entry(outline.as_ref(), &branch.piece).map(|(distance, _)| distance)
            };
            distance.map_or(f64::INFINITY, |distance| distance.max(0.0))
        };
        let mut first = None;
        tree.search_alone(limit, entry, |distance, piece| first.insert((distance, piece)).0);
        self.hit(outline.as_ref(), &first?.1, limit)
    }

    #[inline(always)]
    fn hit(&self, outline: Option<&Outline>, piece: &Piece, limit: f64) -> Option<RayHit> {
        let Self { origin, direction, tolerance } = *self;
        let (entry, normal) =
            self.entry(outline, piece).filter(|(entry, _)| entry.max(0.0) < limit)?;
        let (distance, is_on_surface) = (entry.max(0.0), entry >= -tolerance);
        let (point, normal) =
            (origin + direction * distance, if is_on_surface { normal } else { -direction });
        let seam = is_on_surface.then(|| {
            Seam::at(outline, piece, normal, (&Convex::point(point), direction), tolerance)
        });
        let smooth = outline.and_then(|it| it.smooth_normal(&it.side(piece.number), normal));
        let normal = smooth.filter(|smooth| smooth.dot(direction) < 0.0).unwrap_or(normal);
        Some(RayHit { part: piece.part_at(point, normal), distance, normal, seam: seam.flatten() })
    }

    /// The distance to a piece, which is negative from inside, and the normal there.
    #[inline]
    fn entry(&self, outline: Option<&Outline>, piece: &Piece) -> Option<(f64, DVec2)> {
        if let Some(polygon) = outline.filter(|it| it.has_inside()) {
            return self.side_entry(polygon, &polygon.side(piece.number));
        }
        // A ray that starts on the outline and points away has not hit.
        let span = span(&piece.convex, self.origin, self.direction, self.tolerance)
            .filter(|span| span.exit > self.tolerance)?;
        let buried = outline
            .map(|line| (line, line.side(piece.number)))
            .filter(|(line, side)| !line.exposes(side, span.normal, self.tolerance));
        let face =
            buried.map(|(_, side)| side.outward() * -side.outward().dot(self.direction).signum());
        Some((span.enter, face.unwrap_or(span.normal)))
    }

    /// A polygon is entered only through the outer face of a side.
    fn side_entry(&self, polygon: &Outline, side: &Side) -> Option<(f64, DVec2)> {
        let Self { origin, direction, tolerance } = *self;
        let range = |way: DVec2| {
            let [from, to] = side.ends.map(|end| way.dot(end - origin));
            (from.min(to), from.max(to))
        };
        let ((right, left), (near, far), normal) =
            (range(direction.perp()), range(direction), side.outward());
        let (speed, height) = (-normal.dot(direction), normal.dot(origin - side.ends[0]));
        // From a corner that juts out, it may pass behind one side's line and still leave.
        let leaves_corner = |end: usize| {
            side.ends[end].distance(origin) <= tolerance
                && polygon.next(side, end).is_some_and(|next| {
                    side.bend(&next, end) > 0.0 && next.outward().dot(direction) > 0.0
                })
        };
        let misses =
            speed <= 0.0 || right > tolerance || left < -tolerance || height.min(far) < -tolerance;
        (!misses && !leaves_corner(0) && !leaves_corner(1))
            .then(|| ((height / speed).min(far).max(near).max(0.0), normal))
    }
}
