use bevy::math::Affine2;
use hit_test_2d::Shape;

use crate::{HitPoints, OrientedRect};

/// A shape to ask a [`HitQuery`](crate::HitQuery) about. Pass an `&`[`OrientedRect`] or a
/// `&`[`HitPoints`].
#[derive(Clone, Copy, Debug)]
pub struct HitShape<'a> {
    pub(crate) rect: Option<&'a OrientedRect>,
    pub(crate) points: Option<&'a HitPoints>,
}

impl HitShape<'_> {
    /// Lends out the plain geometry, unless the points are invalid.
    pub(crate) fn with_geometry<R>(
        self,
        transform: Affine2,
        ask: impl FnOnce(&Shape) -> R,
    ) -> Option<R> {
        let points = self.points.map(HitPoints::point_set).transpose().ok()?;
        Some(ask(&Shape::new(self.rect.map(OrientedRect::quad), points.as_ref()).at(transform)))
    }
}

impl<'a> From<&'a OrientedRect> for HitShape<'a> {
    fn from(rect: &'a OrientedRect) -> Self {
        Self { rect: Some(rect), points: None }
    }
}

impl<'a> From<&'a HitPoints> for HitShape<'a> {
    fn from(points: &'a HitPoints) -> Self {
        Self { rect: None, points: Some(points) }
    }
}
