//! Moves a local `Transform` by amounts given in the world.

use core::f64::consts::{PI, TAU};

use bevy::{
    math::{Affine3A, DAffine2, DMat2, DVec2, DVec3},
    prelude::*,
};

use crate::fault::Fault;

/// A parent whose unit square covers less of the world's plane than this share of its own area is
/// flat to within `f32` rounding, and inverting it would only magnify noise.
const MIN_FACING: f64 = 1e-6;

/// An `f32` rotation holds an angle no better than this, in radians.
pub(crate) const ANGLE_TOLERANCE: f64 = 1e-6;

/// The same direction as `angle`, from −π to π.
pub(crate) fn wrap(angle: f64) -> f64 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}

/// The unit vector at `angle`. Unlike the platform's trigonometry, `libm` is the same everywhere.
pub(crate) fn direction(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

pub(crate) fn angle_between(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}

/// The turn that best takes one pair of axes to another. `None` if they are mirror images.
pub(crate) fn turn_between(from: DMat2, to: DMat2) -> Option<f64> {
    let cos = from.x_axis.dot(to.x_axis) + from.y_axis.dot(to.y_axis);
    let sin = from.x_axis.perp_dot(to.x_axis) + from.y_axis.perp_dot(to.y_axis);
    (from.determinant() * to.determinant() >= 0.0).then(|| libm::atan2(sin, cos))
}

/// The part of `affine` that acts within the xy plane.
pub(crate) fn flatten(affine: Affine3A) -> DAffine2 {
    let [x, y, origin] = [affine.x_axis, affine.y_axis, affine.translation];
    DAffine2::from_cols(x.xy().as_dvec2(), y.xy().as_dvec2(), origin.xy().as_dvec2())
}

/// A finite `Transform` under a parent that can be inverted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    parent: Affine3A,
    parent_from_world: DMat2,
    local: Transform,
}

impl Pose {
    pub fn new(parent: Affine3A, local: Transform) -> Result<Self, Fault> {
        if !(parent * local.compute_affine()).is_finite() {
            return Err(Fault::NotFinite);
        }
        let axes = flatten(parent).matrix2;
        let area = parent.x_axis.as_dvec3().length() * parent.y_axis.as_dvec3().length();
        if axes.determinant().abs() <= MIN_FACING * area {
            return Err(Fault::CollapsedParent);
        }
        Ok(Self { parent, parent_from_world: axes.inverse(), local })
    }

    /// From the body's own plane to the world's.
    pub fn world(&self) -> DAffine2 {
        flatten(self.parent * self.local.compute_affine())
    }

    /// A point and the normal of the plane in which the origin moves when local z is left alone.
    pub fn plane(&self) -> (Vec3, Vec3) {
        let [x, y] = [self.parent.x_axis, self.parent.y_axis].map(Vec3A::normalize_or_zero);
        let origin = self.parent.transform_point3(self.local.translation);
        (origin, x.cross(y).into())
    }

    /// The origin, in the parent's space.
    pub fn local_origin(&self) -> Vec2 {
        self.local.translation.xy()
    }

    /// The origin, in the world.
    pub fn origin(&self) -> DVec2 {
        self.world().translation
    }

    /// Where the origin would be in the world, if it were there in the parent's space.
    pub fn in_world(&self, local_origin: Vec2) -> DVec2 {
        self.origin()
            + flatten(self.parent).matrix2
                * (local_origin.as_dvec2() - self.local_origin().as_dvec2())
    }

    /// The body's x and y axes, in the world.
    pub fn axes(&self) -> DMat2 {
        self.world().matrix2
    }

    /// The angle within the parent, counted the way that [`turn`](Self::turn) turns.
    pub fn angle(&self) -> f64 {
        let x_axis = self.local.rotation.as_dquat() * DVec3::X;
        angle_between(DVec2::X, x_axis.xy()) * self.parent_from_world.determinant().signum()
    }

    /// The size of the x scale.
    pub fn size(&self) -> f64 {
        self.local.scale.x.abs().into()
    }

    /// Scales the body's x and y about its origin.
    pub fn scale(&mut self, factor: f64) {
        let scale = self.local.scale;
        self.local.scale = (scale.xy().as_dvec2() * factor).as_vec2().extend(scale.z);
    }

    /// Puts the origin at `point` in the world.
    pub fn move_to(&mut self, point: DVec2) {
        self.shift(point - self.origin());
    }

    /// Moves the origin by `offset` in the world, and returns what rounding has left undone.
    pub fn shift(&mut self, offset: DVec2) -> DVec2 {
        let moved = self.local_origin().as_dvec2() + self.parent_from_world * offset;
        self.local.translation = moved.as_vec2().extend(self.local.translation.z);
        flatten(self.parent).matrix2 * (moved - self.local_origin().as_dvec2())
    }

    /// Turns the body about its origin, anticlockwise in the world even under a mirrored parent.
    pub fn turn(&mut self, angle: f64) {
        if angle != 0.0 {
            let local_angle = angle * self.parent_from_world.determinant().signum();
            let half = direction((local_angle % TAU) / 2.0).as_vec2();
            let turn = Quat::from_xyzw(0.0, 0.0, half.y, half.x);
            // Without normalising, rounding would slowly scale a body that spins for long.
            self.local.rotation = (turn * self.local.rotation).normalize();
        }
    }

    /// The transform to store, if it is still finite.
    pub fn finish(self) -> Result<Transform, Fault> {
        let finite = self.local.is_finite() && self.world().is_finite();
        finite.then_some(self.local).ok_or(Fault::OutOfRange)
    }
}
