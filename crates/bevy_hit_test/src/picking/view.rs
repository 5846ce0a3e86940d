//! A pointer's ray, and where it meets the plane of an entity.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::picking::backend::ray::{RayId, RayMap};
use bevy::prelude::*;

use crate::HitSpace;
use crate::hierarchy::{Inheritance, Memo};

/// A plane that faces the z axis by less than this is a line in x and y, so its shape says nothing
/// of how far up it reaches. It counts as flat.
const EDGE_ON: f32 = 1e-4;

/// One pointer's ray through one camera.
pub(super) struct View<'a> {
    pub id: RayId,
    pub order: isize,
    pub layers: &'a RenderLayers,
    pub space: HitSpace,
    /// On the near plane.
    pub origin: Vec3,
    /// One unit of depth along the ray. An orthographic camera counts in its own units, as Bevy's
    /// sprite backend does, so that the two backends' hits sort together.
    pub step: Vec3,
    pub max_depth: f32,
    /// In world units. In perspective there is none, and it is about as great as the depth.
    pub height: Option<f32>,
}

/// Where a ray crosses the plane of an entity.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub position: Vec3,
    /// That of the entity's own z if the ray reaches it, as sprites are drawn in that order.
    pub depth: f32,
}

impl View<'_> {
    /// `None` if that is outside the view.
    pub fn crossing(&self, transform: &GlobalTransform) -> Option<Crossing> {
        let (affine, origin) = (transform.affine(), transform.translation());
        let depth_of = |normal: Vec3| {
            let depth = (origin - self.origin).dot(normal) / self.step.dot(normal);
            (depth.is_finite() && (0.0..=self.max_depth).contains(&depth)).then_some(depth)
        };
        let normal = Vec3::from(affine.x_axis.cross(affine.y_axis)).normalize_or(Vec3::Z);
        let is_tilted = normal.xy() != Vec2::ZERO && normal.z.abs() > EDGE_ON;
        if is_tilted && self.step.xy() != Vec2::ZERO {
            let depth = depth_of(normal)?;
            let position = self.origin + self.step * depth;
            return Some(Crossing { position, depth: depth_of(Vec3::Z).unwrap_or(depth) });
        }
        let depth = depth_of(Vec3::Z)?;
        Some(Crossing { position: (self.origin + self.step * depth).with_z(origin.z), depth })
    }
}

#[derive(SystemParam)]
pub(super) struct Views<'w, 's> {
    rays: Res<'w, RayMap>,
    inheritance: Inheritance<'w, 's>,
    cameras: Query<
        'w,
        's,
        (
            &'static Camera,
            &'static GlobalTransform,
            Option<&'static Projection>,
            Option<&'static RenderLayers>,
        ),
    >,
}

impl Views<'_, '_> {
    pub fn iter(&self) -> impl Iterator<Item = View<'_>> {
        self.rays.iter().filter_map(|(&id, _)| self.get(id))
    }

    pub fn get(&self, id: RayId) -> Option<View<'_>> {
        let ray = self.rays.map.get(&id)?;
        let (camera, transform, projection, layers) = self.cameras.get(id.camera).ok()?;
        let mut view = View {
            id,
            order: camera.order,
            layers: layers.unwrap_or_default(),
            space: self.inheritance.of(id.camera, &mut Memo::default()).space,
            origin: ray.origin,
            step: *ray.direction,
            max_depth: f32::INFINITY,
            height: None,
        };
        if let Some(Projection::Orthographic(projection)) = projection {
            let scale = transform.scale().abs();
            view.step *= scale.z;
            view.max_depth = projection.far - projection.near;
            view.height = Some(projection.area.height().abs() * scale.y);
        }
        Some(view)
    }
}
