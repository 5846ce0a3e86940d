//! The shape components of one entity, as the reference's convex pieces.

use bevy::math::{DAffine2, DVec2};
use bevy::prelude::*;
use bevy_hit_test::geometry::{Geometry, Shape};
use bevy_hit_test::prelude::*;

use crate::reference::Outline;

#[derive(Clone, PartialEq)]
pub struct Shapes {
    rect: Option<OrientedRect>,
    points: HitPoints,
    polygon: HitPolygon,
    capsule: Option<HitCapsule>,
    polyline: HitPolyline,
    grid: HitGrid,
    mask: HitMask,
    /// Only for the bounds, by which the manual tells a jump.
    geometry: Geometry,
}

impl Shapes {
    /// `None` if they are empty.
    pub fn of(entity: EntityRef) -> Option<Self> {
        let mut it = Self {
            rect: entity.get().copied(),
            points: entity.get().cloned().unwrap_or_default(),
            polygon: entity.get().cloned().unwrap_or_default(),
            capsule: entity.get().copied(),
            polyline: entity.get().cloned().unwrap_or_default(),
            grid: entity.get().cloned().unwrap_or_default(),
            mask: entity.get().cloned().unwrap_or_default(),
            geometry: Geometry::default(),
        };
        let all = [
            it.points.geometry(),
            it.polygon.geometry(),
            it.polyline.geometry(),
            it.grid.geometry(),
            it.mask.geometry(),
        ];
        it.geometry = Geometry::union(
            all.into_iter().chain(it.capsule.map(|it| it.geometry())).map(Result::unwrap),
        );
        (it.rect.is_some() || !it.geometry.is_empty()).then_some(it)
    }

    pub fn outlines(&self, transform: DAffine2) -> Vec<Outline> {
        let place = |scale: Vec2, angle: f32, at: Vec2| {
            transform
                * DAffine2::from_scale_angle_translation(scale.into(), angle.into(), at.into())
        };
        let capsule = |ends: [Vec2; 2], radius: f32| {
            Outline::capsule(ends.map(DVec2::from), radius.into(), transform)
        };
        let ring = |vertices: &[Vec2]| Vec::from_iter(vertices.iter().map(|it| it.as_dvec2()));
        let places =
            |size: UVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)));

        let mut all = Outline::even_odd(&Vec::from_iter(self.polygon.rings().map(ring)), transform);
        all.extend(self.rect.map(|it| Outline::square(place(it.size / 2.0, it.angle, it.offset))));
        all.extend(self.points.points.iter().map(|it| capsule([it.position; 2], it.radius)));
        all.extend(self.capsule.map(|it| capsule([it.a, it.b], it.radius)));
        all.extend(
            self.polyline
                .vertices()
                .windows(2)
                .map(|it| capsule([it[0], it[1]], self.polyline.radius())),
        );
        let (grid, mask) = (&self.grid, &self.mask);
        for at in places(grid.size()).filter(|&at| !grid.get(at).is_empty()) {
            let corner = (at.as_vec2() - grid.size().as_vec2() / 2.0) * grid.cell_size();
            let vertices =
                grid.get(at).vertices().unwrap_or(&[Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]);
            all.extend(Outline::even_odd(&[ring(vertices)], place(grid.cell_size(), 0.0, corner)));
        }
        for at in places(mask.size()).filter(|&at| mask.get(at)) {
            let center = (at.as_vec2() + 0.5 - mask.size().as_vec2() / 2.0) * vec2(1.0, -1.0);
            all.push(Outline::square(place(
                mask.pixel_size() / 2.0,
                0.0,
                center * mask.pixel_size(),
            )));
        }
        all
    }

    /// Whether they are one piece, of a kind that the manual promises the shortest push for.
    pub fn is_convex(&self) -> bool {
        self.grid.size() + self.mask.size() == UVec2::ZERO
            && self.outlines(DAffine2::IDENTITY).len() == 1
    }

    /// The centre and size of its upright box.
    pub fn bounds(&self, transform: DAffine2) -> [DVec2; 2] {
        let shape = Shape::of(self.rect.map(|rect| rect.quad()), &self.geometry);
        let bounds = shape.at(transform.as_affine2()).bounds().unwrap();
        [bounds.center(), bounds.size()].map(DVec2::from)
    }
}
