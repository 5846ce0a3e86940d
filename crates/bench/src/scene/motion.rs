//! Drifting, turning and bouncing, by a fixed amount a frame so that every app does the same.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use fastrand::Rng;

use super::between;

#[derive(Component, Clone, Copy)]
pub struct Motion {
    /// Units a frame.
    pub velocity: Vec2,
    /// Radians a frame.
    pub spin: f32,
    /// The piece bounces off this area's edge.
    pub arena: Rect,
}

/// The angle is kept apart from the transform. A quaternion that is multiplied every frame drifts
/// from unit length, which the peers would take for a change of scale.
#[derive(Component)]
pub struct Angle(pub f32);

impl Motion {
    pub fn random(arena: Rect, rng: &mut Rng) -> Self {
        Self {
            velocity: Vec2::new(between(-3.0, 3.0, rng), between(-3.0, 3.0, rng)),
            spin: between(-0.05, 0.05, rng),
            arena,
        }
    }
}

pub fn move_pieces(mut pieces: Query<(&mut Transform, &mut Motion, &mut Angle)>) {
    for (mut transform, mut motion, mut angle) in &mut pieces {
        let position = transform.translation.truncate();
        let next = position + motion.velocity;
        let leaves = next.cmplt(motion.arena.min) | next.cmpgt(motion.arena.max);
        motion.velocity = Vec2::select(leaves, -motion.velocity, motion.velocity);

        angle.0 += motion.spin;
        if angle.0.abs() > PI {
            angle.0 -= TAU.copysign(angle.0);
        }

        transform.translation = (position + motion.velocity).extend(0.0);
        transform.rotation = Quat::from_rotation_z(angle.0);
    }
}
