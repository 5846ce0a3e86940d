//! The component that makes a body slide.

use bevy::prelude::*;

use crate::DragBounds;
use crate::glide::{Decay, Glide};
use crate::pose::flatten;
use crate::repair::{Repair, Repairs};

/// The spin at which a slowing body stops turning, in radians a second: about half a degree.
const REST_SPIN: f32 = 0.01;

/// Makes an entity slide and spin, slowing to a stop, in virtual time.
///
/// Slowing is exponential and integrated exactly, so the path does not depend on the frame rate.
/// A body at rest is not written to.
///
/// While the body is held, `velocity` and `spin` are what a release would throw it with. A
/// velocity that you write then stands until the pointer next moves or stops. A spin that you write
/// turns the body about the grabbed spot.
///
/// A velocity or spin that is not finite, or a setting that is NaN or negative, is replaced by its
/// default, with a warning.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[require(Transform)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_drag_inertia"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Inertia {
    /// World units a second along the world's axes, however the parent is turned or scaled.
    pub velocity: Vec2,
    /// Radians a second, anticlockwise in the world.
    pub spin: f32,
    /// After `t` seconds, `exp(-linear_damping * t)` of the velocity is left. At zero the body
    /// slides for ever. The default is 2.
    pub linear_damping: f32,
    /// The same for the spin. The default is 2.
    pub angular_damping: f32,
    /// The speed at which a slowing body stops, in world units a second. The default of 1 suits a
    /// world measured in pixels.
    pub rest_speed: f32,
}

impl Default for Inertia {
    fn default() -> Self {
        Self::new(Vec2::ZERO)
    }
}

impl Inertia {
    /// A body that slides at `velocity`, in world units a second, and slows at the default rate.
    pub const fn new(velocity: Vec2) -> Self {
        Self { velocity, spin: 0.0, linear_damping: 2.0, angular_damping: 2.0, rest_speed: 1.0 }
    }

    /// Sets [`spin`](Self::spin).
    #[must_use]
    pub const fn with_spin(mut self, spin: f32) -> Self {
        self.spin = spin;
        self
    }

    /// Sets [`linear_damping`](Self::linear_damping) and
    /// [`angular_damping`](Self::angular_damping).
    #[must_use]
    pub const fn with_damping(mut self, linear: f32, angular: f32) -> Self {
        self.linear_damping = linear;
        self.angular_damping = angular;
        self
    }

    /// Sets [`rest_speed`](Self::rest_speed).
    #[must_use]
    pub const fn with_rest_speed(mut self, speed: f32) -> Self {
        self.rest_speed = speed;
        self
    }

    /// Whether the body neither slides nor spins.
    pub fn is_at_rest(&self) -> bool {
        self.velocity == Vec2::ZERO && self.spin == 0.0
    }

    /// Sets the velocity and the spin to zero.
    pub const fn stop(&mut self) {
        self.velocity = Vec2::ZERO;
        self.spin = 0.0;
    }

    /// Where in the world a body that is now at `transform` will stop if it is left alone, after
    /// any bounces off `bounds` and before any [`DragSnap`](crate::DragSnap).
    ///
    /// Returns `None` if it never stops, or not at a finite place. For a spinning body with a
    /// [`body_size`](DragBounds::body_size), the bounces are estimated from its present angle.
    pub fn resting_point(
        &self,
        transform: &GlobalTransform,
        bounds: Option<&DragBounds>,
    ) -> Option<Vec2> {
        let inertia = self.repaired();
        let world = flatten(transform.affine());
        if !world.is_finite() {
            return None;
        }
        let start = Glide { position: world.translation, velocity: inertia.velocity.as_dvec2() };
        let walls = bounds.map(|bounds| bounds.walls(world.matrix2));
        let end = start.advance(inertia.linear_decay(), walls, f64::INFINITY);
        let point = end.position.as_vec2();
        (end.is_still() && point.is_finite()).then_some(point)
    }

    /// How much further the body will turn if it is left alone, in radians anticlockwise.
    ///
    /// Returns `None` if it never stops, or not after a finite angle.
    pub fn remaining_turn(&self) -> Option<f32> {
        let inertia = self.repaired();
        let angle = inertia.angular_decay().reach(inertia.spin.into());
        Some(angle as f32).filter(|angle| angle.is_finite())
    }

    pub(crate) fn linear_decay(&self) -> Decay {
        Decay::new(self.linear_damping, self.rest_speed)
    }

    pub(crate) fn angular_decay(&self) -> Decay {
        Decay::new(self.angular_damping, REST_SPIN)
    }
}

impl Repair for Inertia {
    fn repair(&mut self, repairs: &mut Repairs) {
        let default = Self::default();
        let finite = self.velocity.is_finite();
        repairs.require(finite, "velocity", "finite", &mut self.velocity, Vec2::ZERO);
        repairs.require(self.spin.is_finite(), "spin", "finite", &mut self.spin, 0.0);
        let (linear, angular) = (&mut self.linear_damping, &mut self.angular_damping);
        repairs.not_negative("linear_damping", linear, default.linear_damping);
        repairs.not_negative("angular_damping", angular, default.angular_damping);
        repairs.not_negative("rest_speed", &mut self.rest_speed, default.rest_speed);
    }
}
