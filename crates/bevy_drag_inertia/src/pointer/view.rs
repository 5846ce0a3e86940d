//! From a camera's pixels to the plane in which a body moves.

use bevy::{math::DVec2, prelude::*};

/// Motion is converted over this many pixels: enough to rise above rounding far from the origin,
/// and few enough to be local under perspective.
const PROBE: f64 = 32.0;

pub(crate) struct View<'a> {
    pub camera: &'a Camera,
    pub transform: GlobalTransform,
}

/// A point in a plane, and its normal.
pub(crate) type Plane = (Vec3, Vec3);

impl View<'_> {
    /// The world's x and y where `pixel` meets the plane, even from outside the viewport.
    pub fn point(&self, pixel: Vec2, (origin, normal): Plane) -> Option<DVec2> {
        let ray = self.camera.viewport_to_world(&self.transform, pixel).ok()?;
        let distance = (origin - ray.origin).dot(normal) / ray.direction.dot(normal);
        // Above the horizon, a perspective ray meets the plane behind the camera.
        let perspective = self.camera.clip_from_view().w_axis.w == 0.0;
        let point = ray.get_point(distance).xy();
        (point.is_finite() && !(perspective && distance < 0.0)).then(|| point.as_dvec2())
    }

    /// What a motion or velocity in pixels, at `pixel`, amounts to in the world.
    pub fn motion(&self, pixel: Vec2, pixels: DVec2, plane: Plane) -> Option<DVec2> {
        let (direction, length) = pixels.normalize_and_length();
        let half_probe = (direction * PROBE / 2.0).as_vec2();
        let span =
            self.point(pixel + half_probe, plane)? - self.point(pixel - half_probe, plane)?;
        Some(span * (length / PROBE))
    }
}
