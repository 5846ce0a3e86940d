//! How two fingers turn and scale a body.

use bevy::math::DVec2;

use crate::pose::{Pose, angle_between};
use crate::{DragPinch, Inertia};

/// A pinch in progress. A span runs from the first finger to the second, in the world.
pub(crate) struct Twist {
    /// The span that the body last followed, once the fingers have been far enough apart.
    span: Option<DVec2>,
    /// What the limits have held back. The fingers undo it first, so that they meet the same spots
    /// again.
    spare_turn: f64,
    spare_scale: f64,
}

impl Twist {
    pub fn new(span: Option<DVec2>) -> Self {
        Self { span, spare_turn: 0.0, spare_scale: 1.0 }
    }

    /// How much `span` differs from the one last followed, as a share of its own length.
    pub fn strain(&mut self, span: DVec2) -> f64 {
        self.span.get_or_insert(span).distance(span) / span.length()
    }

    /// Turns and scales the body about its origin as the span has, and returns the factor.
    pub fn follow(&mut self, pose: &mut Pose, span: DVec2, pinch: &DragPinch) -> f64 {
        let Some(before) = self.span.replace(span).filter(|&before| before != span) else {
            return 1.0;
        };
        if pinch.turns {
            let angle = pose.angle();
            let wanted = angle + self.spare_turn + angle_between(before, span);
            let allowed = limit(wanted, angle, pinch.angle_limits);
            self.spare_turn = wanted - allowed;
            pose.turn(allowed - angle);
        }
        let size = pose.size();
        if !pinch.scales || size == 0.0 {
            return 1.0;
        }
        let wanted = size * self.spare_scale * span.length() / before.length();
        let allowed = limit(wanted, size, pinch.scale_limits);
        self.spare_scale = wanted / allowed;
        pose.scale(allowed / size);
        allowed / size
    }
}

/// The spin of a span whose far end moves at `velocity`, cut down to die away within the limits.
pub(crate) fn spin(
    span: DVec2,
    velocity: DVec2,
    pose: &Pose,
    pinch: &DragPinch,
    inertia: &Inertia,
) -> f64 {
    if !pinch.turns {
        return 0.0;
    }
    let spin = span.perp_dot(velocity) / span.length_squared();
    if pinch.angle_limits.is_none() {
        return spin;
    }
    // A spin turns the body by no more than itself over the damping.
    let (angle, damping) = (pose.angle(), f64::from(inertia.angular_damping.min(f32::MAX)));
    let room = limit(f64::INFINITY.copysign(spin), angle, pinch.angle_limits) - angle;
    spin.abs().min(room.abs() * damping).copysign(spin)
}

/// `wanted`, within limits that are widened to take in the value `now`.
fn limit(wanted: f64, now: f64, limits: Option<(f32, f32)>) -> f64 {
    limits.map_or(wanted, |(min, max)| wanted.max(now.min(min.into())).min(now.max(max.into())))
}
