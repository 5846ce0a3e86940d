//! Compiles the mirror image of a shape.

use std::collections::BTreeMap;

use bevy::math::{Affine2, Vec2, vec2};
use hit_test_2d::{Geometry, Invalid, PointSet};

use super::Piece;
use super::compiled::as_geometry;
use crate::OrientedRect;

/// A mirror whose axis is this nearly upright or level counts as exactly so.
const SKEW: f32 = 1e-6;

impl Piece {
    /// A mirror keeps lengths, so radii stay as they are.
    pub(super) fn mirrored(&self, mirror: Affine2) -> Result<Geometry, Invalid> {
        let place = |point: Vec2| mirror.transform_point2(point);
        let [x, y] = [mirror.matrix2.x_axis, mirror.matrix2.y_axis];
        let flips = (x.y.abs().max(y.x.abs()) < SKEW).then(|| vec2(x.x, y.y));
        match (self, flips) {
            (&Self::Rect { size, offset, angle }, _) => {
                let rect = OrientedRect::from_size(size.into()).with_offset(offset.into());
                as_geometry(rect.with_angle(angle).quad().transformed(mirror))
            }
            (Self::Points(points), _) => {
                PointSet::new(points.iter().map(|&(at, radius)| (place(at.into()), radius)))
                    .map(Geometry::from)
            }
            (&Self::Capsule { a, b, radius }, _) => {
                Geometry::capsule(place(a.into()), place(b.into()), radius)
            }
            (Self::Polygon(polygon), _) => polygon_of(polygon.rings(), mirror),
            (Self::Polyline(line), _) => {
                let vertices: Vec<_> = line.vertices().iter().copied().map(place).collect();
                Geometry::polyline(&vertices, line.radius())
            }
            (Self::Grid(grid), Some(flips)) => grid.0.clone()?.placed(mirror.translation, flips),
            (Self::Mask(mask), Some(flips)) => {
                let (offset, pixel_size) = (place(mask.offset()), mask.pixel_size() * flips);
                mask.clone().with_offset(offset).with_pixel_size(pixel_size).geometry()
            }
            // Cells cannot be turned, but their outline can.
            (Self::Grid(grid), None) => polygon_of(outlines(&grid.geometry()?), mirror),
            (Self::Mask(mask), None) => polygon_of(outlines(&mask.geometry()?), mirror),
        }
    }
}

fn polygon_of(
    rings: impl IntoIterator<Item = impl AsRef<[Vec2]>>,
    mirror: Affine2,
) -> Result<Geometry, Invalid> {
    let place = |ring: &[Vec2]| Vec::from_iter(ring.iter().map(|&it| mirror.transform_point2(it)));
    Geometry::polygon(Vec::from_iter(rings.into_iter().map(|ring| place(ring.as_ref()))))
}

/// Joins the exposed sides end to end.
fn outlines(geometry: &Geometry) -> Vec<Vec<Vec2>> {
    let key = |point: Vec2| (point + 0.0).to_array().map(f32::to_bits);
    let mut ends = BTreeMap::<_, Vec<Vec2>>::new();
    geometry.for_each_stroke(|side| ends.entry(key(side.from)).or_default().push(side.to));
    let starts: Vec<_> = ends.keys().copied().collect();
    let ring = |mut at| {
        let next = || ends.get_mut(&at)?.pop().inspect(|&end| at = key(end));
        std::iter::from_fn(next).collect::<Vec<_>>()
    };
    starts.into_iter().map(ring).filter(|ring| !ring.is_empty()).collect()
}
