//! Where one entity is, and how it came there.

use bevy::math::Affine3A;
use bevy::prelude::*;
use hit_test_2d::world::{Placement, ReferenceFrame};

use crate::{OrientedRect, affine_2d};

/// The component that tells where a root entity is in the plugin's schedule.
pub(crate) trait PoseSource: Component {
    /// Whether Bevy has already applied the ancestors' transforms.
    const IS_GLOBAL: bool;

    fn of_root(&self) -> GlobalTransform;
}

impl PoseSource for GlobalTransform {
    const IS_GLOBAL: bool = true;

    #[inline(always)]
    fn of_root(&self) -> GlobalTransform {
        *self
    }
}

impl PoseSource for Transform {
    const IS_GLOBAL: bool = false;

    #[inline(always)]
    fn of_root(&self) -> GlobalTransform {
        compose(None, *self)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pose {
    pub global: GlobalTransform,
    /// The largest coordinate of the entity or any ancestor.
    pub magnitude: f32,
    /// The origin of the nearest entity that has itself turned in this step, or else of the outermost
    /// that has moved. A sword that is carried along or thrust swings about its bearer.
    pub pivot: Option<Vec2>,
    /// The nearest of it and its ancestors that has moved, as the collision world knows it.
    pub frame: Option<ReferenceFrame>,
    /// Whether it is a root that Bevy has never placed, as when it was spawned disabled.
    pub is_unpropagated_root: bool,
    /// Whether Bevy's propagation stops short of it, at an ancestor without a transform.
    pub(super) is_cut_off: bool,
}

/// As Bevy does it, but inlined.
#[inline(always)]
pub(crate) fn compose(parent: Option<&GlobalTransform>, local: Transform) -> GlobalTransform {
    let local =
        Affine3A::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
    parent.map_or(local, |parent| parent.affine() * local).into()
}

impl Pose {
    pub(super) const ORIGIN: Self = Self {
        global: GlobalTransform::IDENTITY,
        magnitude: 0.0,
        pivot: None,
        frame: None,
        is_unpropagated_root: false,
        is_cut_off: false,
    };

    /// At a place that counts toward the largest coordinate.
    #[inline(always)]
    pub(super) fn reaching(self, global: GlobalTransform) -> Self {
        let own = global.translation().xy().abs().max_element();
        let magnitude = if own > self.magnitude { own } else { self.magnitude };
        Self { global, magnitude, ..self }
    }

    pub fn at(self, global: GlobalTransform) -> Self {
        Self { global, ..self }
    }

    #[inline]
    pub fn placement(&self, rect: Option<&OrientedRect>) -> Placement {
        let mut placement = Placement::new(rect.map(OrientedRect::quad), affine_2d(&self.global));
        placement.magnitude = self.magnitude;
        placement.pivot = self.pivot.unwrap_or(placement.pivot);
        placement
    }
}
