//! Shapes in their own space, compiled once and shared. Each kind has a file, and is a [`Kind`].

mod capsule;
mod chain;
mod convex_hull;
mod convex_polygon;
mod few_segments;
mod grid;
mod instance;
mod invalid;
mod kind;
pub(crate) mod lattice;
mod mask;
mod part;
mod points;
mod polygon;
mod polyline;
mod small_ring;
mod untangle;

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use glam::{DAffine2, DVec2, Vec2};
use once_cell::race::OnceBox;

pub use chain::MAX_VERTICES;
pub(crate) use chain::{Chain, leaf};
pub use convex_hull::convex_hull;
pub(crate) use convex_polygon::ConvexPolygon;
pub(crate) use few_segments::{EightSegments, FewSegments, SPARE};
pub use grid::Grid;
pub(crate) use instance::Rest;
pub use instance::Shape;
pub use invalid::Invalid;
pub(crate) use kind::{Holds, Joining, Kind, Layout, Node, NodeId, Primitive, fingerprint};
pub(crate) use lattice::Lattice;
pub use lattice::{Cell, MAX_CELL_VERTICES, MAX_CELLS_A_SIDE};
pub use mask::Mask;
pub use part::Part;
pub use points::PointSet;
pub(crate) use points::{FEW_POINTS, FourPoints};
pub(crate) use small_ring::{EightSides, MOST_EIGHTS, SQUARE, SmallRing};
pub use untangle::MAX_CROSSINGS;

use crate::{Bounds, Quad};

macro_rules! kinds {
    ($($name:ident($kind:ty),)*) => {
        #[derive(Debug, PartialEq)]
        enum Contents {
            $($name($kind),)*
            /// Of two or more, none of which is a union.
            Union(Box<[Geometry]>),
        }

        $(impl From<$kind> for Geometry {
            fn from(kind: $kind) -> Self {
                let Some(bounds) = kind.bounds() else { return Self::default() };
                Self::new(bounds, kind.fingerprint(), Contents::$name(kind))
            }
        })*

        impl Compiled {
            /// Its root, unless it is a union.
            #[inline(always)]
            pub fn root(&self) -> Option<Node<'_>> {
                match &self.contents {
                    $(Contents::$name(kind) => Some(kind.node(0)),)*
                    Contents::Union(_) => None,
                }
            }

            /// `None` for a union.
            #[inline(always)]
            pub fn kind(&self) -> Option<&dyn Kind> {
                match &self.contents {
                    $(Contents::$name(kind) => Some(kind),)*
                    Contents::Union(_) => None,
                }
            }

            #[inline]
            pub fn for_each_kind<'a>(&'a self, visit: &mut impl FnMut(&'a dyn Kind)) {
                match &self.contents {
                    $(Contents::$name(kind) => visit(kind),)*
                    Contents::Union(members) => {
                        members.iter().flat_map(Geometry::compiled).for_each(|it| it.for_each_kind(visit));
                    }
                }
            }
        }
    };
}

kinds! {
    Points(points::PointSet),
    Capsule(capsule::Capsule),
    ConvexPolygon(convex_polygon::ConvexPolygon),
    Polygon(polygon::Polygon),
    Polyline(polyline::Polyline),
    Lattice(Lattice),
}

/// Any shape but a rectangle, in its own space and ready for testing. Clones share it.
///
/// ```
/// use hit_test_2d::{Geometry, Shape, contact, glam::vec2};
///
/// let corner = [(0, 0), (40, 0), (40, 10), (10, 10), (10, 40), (0, 40)];
/// let corner = Geometry::polygon([corner.map(|(x, y)| vec2(x as f32, y as f32))])?;
/// let pill = Geometry::capsule(vec2(20.0, 13.0), vec2(30.0, 13.0), 4.0)?;
///
/// let hit = contact(&Shape::from(&corner), &Shape::from(&pill)).unwrap();
/// assert_eq!((hit.normal, hit.depth, hit.part.side()), (vec2(0.0, 1.0), 1.0, Some(2)));
/// # Ok::<(), hit_test_2d::Invalid>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Geometry(Option<Arc<Compiled>>);

#[derive(Debug)]
pub(crate) struct Compiled {
    /// The same for equal geometry, and seldom for other.
    pub fingerprint: u64,
    pub bounds: Quad,
    pub class: Class,
    /// Whether it is one convex piece.
    pub is_piece: bool,
    contents: Contents,
    /// Made when first asked for.
    without_one_way_cells: OnceBox<Geometry>,
}

impl PartialEq for Compiled {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.contents == other.contents
    }
}

/// Which of the batched kernels a shape may go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Rect,
    /// One circle on its origin, which its oriented box tells all about.
    Disc,
    /// One circle elsewhere.
    Circle,
    FewPoints,
    Capsule,
    SmallConvex,
    SmallConcave,
    Other,
}

/// A line of a [`Geometry`]'s drawing: everything within `radius` of a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// One end.
    pub from: Vec2,
    /// The other, which for a circle is the same.
    pub to: Vec2,
    /// It is 0 for a bare line, such as a polygon's side.
    pub radius: f32,
    /// The part that it shows.
    pub part: Part,
}

impl Geometry {
    pub(crate) const EMPTY: &Self = &Self(None);

    fn new(bounds: Bounds, fingerprint: u64, contents: Contents) -> Self {
        let class = match &contents {
            Contents::Points(points) => points.class(),
            Contents::Capsule(_) => Class::Capsule,
            Contents::ConvexPolygon(polygon) if polygon.small.is_some() => Class::SmallConvex,
            Contents::Polygon(polygon) if polygon.ring.is_some() => Class::SmallConcave,
            _ => Class::Other,
        };
        let bounds = Quad::filling(bounds);
        let without_one_way_cells = OnceBox::new();
        let mut compiled = Compiled {
            fingerprint,
            bounds,
            class,
            is_piece: false,
            contents,
            without_one_way_cells,
        };
        compiled.is_piece = compiled.root().is_some_and(|it| matches!(it.holds, Holds::Piece(_)));
        Self(Some(Arc::new(compiled)))
    }

    /// All of these together. A contact names the deepest part of any of them.
    pub fn union(all: impl IntoIterator<Item = Self>) -> Self {
        let mut all = all.into_iter().filter(|it| !it.is_empty());
        let first = all.next().unwrap_or_default();
        let Some(second) = all.next() else { return first };
        let mut members = Vec::new();
        for geometry in [first, second].into_iter().chain(all) {
            match geometry.compiled().map(|it| &it.contents) {
                Some(Contents::Union(inner)) => members.extend_from_slice(inner),
                _ => members.push(geometry),
            }
        }
        let compiled = || members.iter().flat_map(Self::compiled);
        let bounds = compiled().map(|it| it.bounds.bounds()).fold(Bounds::EMPTY, Bounds::union);
        let fingerprint = compiled().fold(0, |all: u64, it| all.rotate_left(7) ^ it.fingerprint);
        Self::new(bounds, fingerprint, Contents::Union(members.into()))
    }

    /// Whether there is nothing to hit.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether both are the very same geometry in memory, or empty.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    /// Visits the lines that show it.
    pub fn for_each_stroke(&self, mut visit: impl FnMut(Stroke)) {
        let Some(compiled) = self.compiled() else { return };
        compiled.for_each_kind(&mut |kind| draw(kind, 0, &mut visit));
    }

    #[inline(always)]
    pub(crate) fn compiled(&self) -> Option<&Compiled> {
        self.0.as_deref()
    }
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        self.is_shared_with(other) || self.0 == other.0
    }
}

impl Compiled {
    /// For a grid or a union.
    pub fn without_one_way_cells(&self) -> &Geometry {
        let strip = |it: &Geometry| match it.compiled().filter(|it| it.lattice().is_some()) {
            Some(grid) => grid.without_one_way_cells().clone(),
            None => it.clone(),
        };
        self.without_one_way_cells.get_or_init(|| {
            Box::new(match &self.contents {
                Contents::Lattice(grid) => {
                    Lattice { cells: grid.cells.without_one_ways(), ..*grid }.into()
                }
                Contents::Union(members) => Geometry::union(members.iter().map(strip)),
                _ => Geometry::default(),
            })
        })
    }

    /// The centre, the way from there to one end, and the radius, if a capsule or a circle is all it is.
    #[inline(always)]
    pub fn capsule(&self) -> Option<(DVec2, Vec2, f32)> {
        match &self.contents {
            &Contents::Capsule(capsule::Capsule { ends: [from, to], radius }) => {
                Some((from.as_dvec2().midpoint(to.into()), (to - from) * 0.5, radius))
            }
            Contents::Points(points) if points.len() == 1 => {
                let FourPoints { x, y, radius } = points.fours().first()?;
                Some((Vec2::new(x.x, y.x).into(), Vec2::ZERO, radius.x))
            }
            _ => None,
        }
    }

    /// The ring, if that is all it is.
    #[inline(always)]
    pub fn small_ring(&self) -> Option<&SmallRing> {
        match &self.contents {
            Contents::ConvexPolygon(polygon) => polygon.small.as_ref(),
            Contents::Polygon(polygon) => polygon.ring.as_ref(),
            _ => None,
        }
    }

    /// The grid or mask, if that is all it is.
    #[inline(always)]
    pub fn lattice(&self) -> Option<&Lattice> {
        if let Contents::Lattice(lattice) = &self.contents { Some(lattice) } else { None }
    }

    /// The points, if that is all it is.
    #[inline(always)]
    pub fn points(&self) -> Option<&PointSet> {
        if let Contents::Points(points) = &self.contents { Some(points) } else { None }
    }
}

fn draw(kind: &dyn Kind, node: NodeId, visit: &mut impl FnMut(Stroke)) {
    let Node { primitive, holds } = kind.node(node);
    let part = match holds {
        Holds::Piece(part) => part,
        Holds::Group(halves) | Holds::Heap(_, halves) => {
            return halves.into_iter().for_each(|half| draw(kind, half, visit));
        }
    };
    let mut stroke = |[from, to]: [Vec2; 2], radius, part| visit(Stroke { from, to, radius, part });
    match primitive {
        Primitive::Disc { center, radius } => stroke([center; 2], radius, part),
        Primitive::Capsule { ends, radius } => stroke(ends, radius, part),
        Primitive::Segment(ends) => {
            let placement = kind.lattice().map_or(DAffine2::IDENTITY, Lattice::placement);
            stroke(ends.map(|end| placement.transform_point2(end).as_vec2()), 0.0, part);
        }
        Primitive::Quad(quad) => {
            let corners = quad.corners();
            (0..4).for_each(|i| stroke([corners[i], corners[(i + 1) % 4]], 0.0, part));
        }
        Primitive::Polygon(polygon) => polygon.sides().for_each(|(ends, part)| {
            stroke(ends.map(|end| (polygon.center + end).as_vec2()), 0.0, part);
        }),
    }
}
