//! The component that keeps a body inside a rectangle.

use bevy::{math::DMat2, prelude::*};

use crate::glide::Walls;
use crate::repair::{Repair, Repairs};

/// Keeps a held or sliding body inside a rectangle of the world.
///
/// By default only the body's origin is kept inside, and it stops against an edge while sliding on
/// along it. A body too large to fit is centred. A body at rest is left where it is.
///
/// An unusable value is replaced by its default, with a warning.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct DragBounds {
    /// The rectangle, in world space. An infinite edge leaves that side open, as all four are by
    /// default.
    pub rect: Rect,
    /// The full width and height of the body, centred on its origin. It turns and scales with the
    /// entity, and all four corners are kept inside. The default is zero.
    pub body_size: Vec2,
    /// The distance to keep from the edges, in world units, such as a round body's radius. A
    /// negative one lets the body stick out. The default is zero.
    pub margin: f32,
    /// The share of its speed toward an edge with which the body comes back, from 0 to 1. The
    /// default is zero.
    pub bounce: f32,
}

impl Default for DragBounds {
    fn default() -> Self {
        Self::new(Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY })
    }
}

impl DragBounds {
    /// Bounds that stop the body's origin at the edges of `rect`, in world space.
    pub const fn new(rect: Rect) -> Self {
        Self { rect, body_size: Vec2::ZERO, margin: 0.0, bounce: 0.0 }
    }

    /// Sets [`body_size`](Self::body_size).
    #[must_use]
    pub const fn with_body_size(mut self, size: Vec2) -> Self {
        self.body_size = size;
        self
    }

    /// Sets [`margin`](Self::margin).
    #[must_use]
    pub const fn with_margin(mut self, margin: f32) -> Self {
        self.margin = margin;
        self
    }

    /// Sets [`bounce`](Self::bounce).
    #[must_use]
    pub const fn with_bounce(mut self, bounce: f32) -> Self {
        self.bounce = bounce;
        self
    }

    /// Where the origin may go, for a body whose local axes are the columns of `axes`.
    pub(crate) fn walls(&self, axes: DMat2) -> Walls {
        let bounds = self.repaired();
        let half_size = bounds.body_size.as_dvec2().abs() / 2.0;
        let reach = axes.abs() * half_size + f64::from(bounds.margin);
        let min = bounds.rect.min.as_dvec2() + reach;
        let max = bounds.rect.max.as_dvec2() - reach;
        Walls::new(min, max, bounds.bounce.into())
    }
}

impl Repair for DragBounds {
    fn repair(&mut self, repairs: &mut Repairs) {
        let Rect { min, max } = self.rect;
        let ordered = min.cmple(max) & min.cmplt(Vec2::INFINITY) & max.cmpgt(Vec2::NEG_INFINITY);
        let rule = "a rectangle with `min` no greater than `max`";
        let open = Self::default().rect;
        repairs.require(ordered.all(), "rect", rule, &mut self.rect, open);

        let size = &mut self.body_size;
        repairs.require(size.is_finite(), "body_size", "finite", size, Vec2::ZERO);
        let margin = &mut self.margin;
        repairs.require(margin.is_finite(), "margin", "finite", margin, 0.0);
        let in_range = (0.0..=1.0).contains(&self.bounce);
        repairs.require(in_range, "bounce", "from 0 to 1", &mut self.bounce, 0.0);
    }
}
