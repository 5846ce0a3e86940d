//! A pose as it is kept. Large worlds wait for memory, so it is without Bevy's padding.

use bevy::math::Affine3A;
use bevy::prelude::*;
use hit_test_2d::world::ReferenceFrame;

use super::Pose;

/// An entity's parent and `Transform`.
pub(super) type Place = (Option<Entity>, Transform);

pub(super) struct Kept {
    global: [f32; 12],
    magnitude: f32,
    pivot: Option<Vec2>,
    frame: Option<ReferenceFrame>,
    is_unpropagated_root: bool,
    is_cut_off: bool,
    /// If not, it had no `Transform`.
    has_place: bool,
    parent: Option<Entity>,
    local: (Vec3, [f32; 4], Vec3),
}

impl Default for Kept {
    fn default() -> Self {
        Self {
            global: Affine3A::IDENTITY.to_cols_array(),
            magnitude: 0.0,
            pivot: None,
            frame: None,
            is_unpropagated_root: false,
            is_cut_off: false,
            has_place: false,
            parent: None,
            local: default(),
        }
    }
}

impl Kept {
    #[inline(always)]
    pub fn global(&self) -> GlobalTransform {
        Affine3A::from_cols_array(&self.global).into()
    }

    #[inline(always)]
    pub fn pose(&self) -> Pose {
        let Self { magnitude, pivot, frame, is_unpropagated_root, is_cut_off, .. } = *self;
        Pose { global: self.global(), magnitude, pivot, frame, is_unpropagated_root, is_cut_off }
    }

    #[inline(always)]
    pub fn set_pose(&mut self, pose: &Pose) {
        self.global = pose.global.affine().to_cols_array();
        (self.magnitude, self.pivot, self.frame) = (pose.magnitude, pose.pivot, pose.frame);
        (self.is_unpropagated_root, self.is_cut_off) = (pose.is_unpropagated_root, pose.is_cut_off);
    }

    #[inline(always)]
    pub fn has_place(&self) -> bool {
        self.has_place
    }

    #[inline(always)]
    pub fn place(&self) -> Option<Place> {
        self.has_place.then(|| (self.parent, self.local()))
    }

    #[inline(always)]
    pub fn local(&self) -> Transform {
        let (translation, rotation, scale) = self.local;
        Transform { translation, rotation: Quat::from_array(rotation), scale }
    }

    #[inline(always)]
    pub fn set_place(&mut self, place: Option<Place>) {
        self.has_place = place.is_some();
        if let Some((parent, local)) = place {
            self.parent = parent;
            self.set_local(&local);
        }
    }

    #[inline(always)]
    pub fn set_local(&mut self, local: &Transform) {
        self.local = (local.translation, local.rotation.to_array(), local.scale);
    }
}
