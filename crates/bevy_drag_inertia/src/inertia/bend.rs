//! Bends a throw so that it ends on a grid.
//!
//! Each step makes up the same share of the miss as it covers of the way that is left. That keeps
//! no state, so the app may change the throw at any time, and the miss is gone as the body stops.

use bevy::math::{DVec2, Vec2};

use crate::bodies::settling::Settling;
use crate::glide::{Decay, Glide, Walls};
use crate::pose::Pose;
use crate::{DragSnap, Inertia};

/// What to add to one step of a slide.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bend {
    pub shift: DVec2,
    pub turn: f64,
}

impl Bend {
    /// Also stops a slide or a spin that is shorter than its miss, which would only creep.
    pub fn plan(
        pose: &Pose,
        inertia: &mut Inertia,
        snap: &DragSnap,
        walls: Option<Walls>,
        seconds: f64,
    ) -> Self {
        let (velocity, spin) = (inertia.velocity.as_dvec2(), f64::from(inertia.spin));
        let (linear, angular) = (inertia.linear_decay(), inertia.angular_decay());

        // What never stops has no end to aim at.
        let mut miss = Self::default();
        if linear.reach(velocity.length()).is_finite() {
            let start = Glide { position: pose.origin(), velocity };
            let end = start.advance(linear, walls, f64::INFINITY).position;
            miss.shift = snap.nearest_point(end, walls) - end;
        }
        if angular.reach(spin).is_finite() {
            miss.turn = snap.turn_from(pose.angle() + angular.reach(spin));
        }

        let of_slide = progress(linear, velocity.length(), miss.shift.length(), seconds);
        let of_spin = progress(angular, spin.abs(), miss.turn.abs(), seconds);
        if of_slide.is_none() && miss.shift != DVec2::ZERO {
            inertia.velocity = Vec2::ZERO;
        }
        if of_spin.is_none() && miss.turn != 0.0 {
            inertia.spin = 0.0;
        }
        // While only one of them goes on, the other closes in at about the pace of a short glide.
        let idle =
            if inertia.is_at_rest() { 0.0 } else { -libm::expm1(-2.0 * seconds / Settling::SHORT) };
        Self {
            shift: miss.shift * of_slide.unwrap_or(idle),
            turn: miss.turn * of_spin.unwrap_or(idle),
        }
    }
}

/// The share of the way left that a step covers, if that way is longer than `miss`.
fn progress(decay: Decay, speed: f64, miss: f64, seconds: f64) -> Option<f64> {
    let left = decay.reach(speed);
    (left > miss).then(|| decay.advance(speed, seconds).0 / left)
}
