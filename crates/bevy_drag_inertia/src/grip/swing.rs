//! How a body turns when it is pulled across a table by one spot.
//!
//! Friction makes the origin trail behind the spot. With `arm` from the origin to the spot, and the
//! mass at `radius` from the origin, the angle θ from the arm to the pull shrinks with the distance
//! pulled as dθ/ds = −sin θ · |arm| / (|arm|² + radius²). That depends on the path alone, so it
//! needs no time step and cannot oscillate.

use bevy::math::DVec2;

use crate::pose::angle_between;

/// The angle through which the body turns while the spot is pulled along the straight line `pull`.
pub(crate) fn turn(arm: DVec2, pull: DVec2, radius: f32) -> f64 {
    let decay = pull.length() * arm.length() * mobility(arm, radius);
    if decay == 0.0 {
        return 0.0;
    }
    let before = angle_between(arm, pull);
    // The equation is linear in ln tan(θ/2).
    let after = 2.0 * libm::atan(libm::tan(before / 2.0) * libm::exp(-decay));
    before - after
}

/// The rate at which the body turns while the spot moves at `velocity`.
pub(crate) fn spin(arm: DVec2, velocity: DVec2, radius: f32) -> f64 {
    arm.perp_dot(velocity) * mobility(arm, radius)
}

fn mobility(arm: DVec2, radius: f32) -> f64 {
    let moment = arm.length_squared() + f64::from(radius).powi(2);
    if moment > 0.0 { moment.recip() } else { 0.0 }
}
