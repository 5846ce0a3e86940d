//! Queries for those who use no spaces.

use glam::Vec2;

use super::{CastHit, Detector, Filter, Nearest, Space};
use crate::{Contact, Part, Shape};

/// Queries.
impl Detector {
    /// The shapes of one space, to ask about.
    #[inline]
    pub fn in_space(&self, space: u32) -> Space<'_> {
        Space { detector: self, space }
    }

    /// [`Space::at_point`] in space 0.
    pub fn at_point(
        &self,
        point: Vec2,
        filter: Filter<impl Fn(u32) -> bool>,
        visit: impl FnMut(u32, Part),
    ) {
        self.in_space(0).at_point(point, filter, visit);
    }

    /// [`Space::overlapping`] in space 0.
    pub fn overlapping(
        &self,
        shape: &Shape,
        filter: Filter<impl Fn(u32) -> bool>,
        visit: impl FnMut(u32, Contact),
    ) {
        self.in_space(0).overlapping(shape, filter, visit);
    }

    /// [`Space::cast_ray`] in space 0.
    pub fn cast_ray(
        &self,
        origin: Vec2,
        direction: Vec2,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
    ) -> Option<CastHit> {
        self.in_space(0).cast_ray(origin, direction, max_distance, filter)
    }

    /// [`Space::cast_ray_all`] in space 0.
    pub fn cast_ray_all(
        &self,
        origin: Vec2,
        direction: Vec2,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
        visit: impl FnMut(CastHit),
    ) {
        self.in_space(0).cast_ray_all(origin, direction, max_distance, filter, visit);
    }

    /// [`Space::cast_shape`] in space 0.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        direction: Vec2,
        max_distance: f32,
        filter: Filter<impl Fn(u32) -> bool>,
    ) -> Option<CastHit> {
        self.in_space(0).cast_shape(shape, direction, max_distance, filter)
    }

    /// [`Space::nearest`] in space 0.
    pub fn nearest(&self, point: Vec2, filter: Filter<impl Fn(u32) -> bool>) -> Option<Nearest> {
        self.in_space(0).nearest(point, filter)
    }
}
