//! Something that lands on a corner meets two faces at once. Where shapes lie flush, one of those
//! is buried in the neighbour, and the other is the surface.

use glam::DVec2;

use crate::query::convex::piece::Piece;
use crate::query::convex::{Convex, Separation};
use crate::query::outline::{Outline, Walk};

/// How many times the tolerance from a corner a hit still counts as on it.
const REACH: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    /// Just off the face that was hit. If a shape covers this, that face is buried.
    pub probe: DVec2,
    /// The outward normal of the other face.
    pub normal: DVec2,
}

impl Seam {
    /// For a mover that has come one way and now touches a piece, whose surface there faces
    /// `normal`.
    #[inline]
    pub(crate) fn at(
        outline: Option<&Outline>,
        piece: &Piece,
        normal: DVec2,
        (mover, way): (&Convex, DVec2),
        tolerance: f64,
    ) -> Option<Self> {
        let limit = REACH * tolerance;
        let mut best = Separation { normal, depth: limit };
        let try_face = |face: DVec2| {
            if face.dot(way) < 0.0 && face.dot(normal) < 1.0 - 1e-9 {
                best = best.or_shallower(Separation::along(face, &piece.convex, mover));
            }
        };
        match outline {
            Some(polygon) if polygon.has_inside() => {
                polygon.for_each_face(&polygon.side(piece.number), try_face)
            }
            Some(_) => {}
            None => piece.convex.for_each_face(try_face),
        }
        (best.depth < limit).then(|| {
            let corner = piece.convex.center + piece.convex.vertex(normal + best.normal);
            let along_face = normal.perp() * -normal.perp_dot(best.normal).signum();
            // Much farther along than off, so that the tip of a slope covers it too.
            Self { probe: corner + (normal + along_face * 8.0) * limit, normal: best.normal }
        })
    }
}
