use serde::{Deserialize, Serialize};

use crate::{HitGrid, HitMask, HitPolygon, HitPolyline};

/// A copy of one shape component. It is stored, so variants are only ever added at the end.
// Public only because `ShapeSource` is. Other crates cannot name it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Rect {
        size: [f32; 2],
        offset: [f32; 2],
        angle: f32,
    },
    /// Each with its radius.
    Points(Vec<([f32; 2], f32)>),
    Capsule {
        a: [f32; 2],
        b: [f32; 2],
        radius: f32,
    },
    Polygon(HitPolygon),
    Polyline(HitPolyline),
    Grid(HitGrid),
    Mask(HitMask),
}
