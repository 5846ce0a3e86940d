//! What a collider is and where, for one that is more than its box.

use glam::{Affine2, Vec2};

use crate::{Geometry, Quad};

#[derive(Clone, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Collider {
    pub geometry: Geometry,
    pub pose: PackedPose,
    /// The upright box around it, in its own space. This copy spares each move a scattered read of
    /// the geometry.
    center: Vec2,
    half_size: Vec2,
}

impl Collider {
    #[inline(always)]
    pub fn local_box(&self) -> Quad {
        let Vec2 { x, y } = self.half_size;
        Quad { center: self.center, half_x: Vec2::new(x, 0.0), half_y: Vec2::new(0.0, y) }
    }

    pub fn set_local_box(&mut self, Quad { center, half_x, half_y }: Quad) {
        (self.center, self.half_size) = (center, Vec2::new(half_x.x, half_y.y));
    }
}

/// An `Affine2` without its padding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PackedPose(pub [Vec2; 3]);

impl PackedPose {
    #[inline(always)]
    pub fn new(pose: Affine2) -> Self {
        Self([pose.translation, pose.matrix2.x_axis, pose.matrix2.y_axis])
    }

    #[inline(always)]
    pub fn get(&self) -> Affine2 {
        let [translation, x_axis, y_axis] = self.0;
        Affine2::from_cols(x_axis, y_axis, translation)
    }

    /// Returns whether that is a change.
    #[inline(always)]
    pub fn replace(&mut self, pose: Affine2) -> bool {
        let changes = *self != Self::new(pose);
        // Not always, as a snapshot would miss a zero that only changes its sign.
        if changes {
            *self = Self::new(pose);
        }
        changes
    }
}
