//! Keeps the grabbed spot under the pointer, and works out what a release would throw.
//!
//! Each step starts from the body's present pose, so whatever the app did to it since the last one
//! is built upon.

use bevy::{math::DVec2, prelude::*};

use crate::{
    DragBounds, Draggable, Inertia,
    pose::Pose,
    swing,
    throw::limit_speed,
    view::{Plane, View},
};

/// What the pointer is doing, in logical pixels.
pub(crate) struct Hand<'a> {
    pub view: View<'a>,
    pub position: Vec2,
    pub velocity: DVec2,
}

pub(crate) struct Follower {
    /// The grabbed spot, in the body's own plane.
    spot: DVec2,
    /// How far the pressed surface is above the origin, as on a mesh seen in perspective.
    height: f32,
    /// Where the press was, in the world.
    pub pressed_point: DVec2,
    /// Where the spot was last sent, in the world, once the threshold is passed.
    target: Option<DVec2>,
    /// The pointer's position and velocity when the throw was last worked out.
    last_hand: (Vec2, DVec2),
    /// The share of the inertia's spin that comes from swinging. The rest is the app's.
    swing_spin: f32,
    /// The inertia that the body had when it was caught.
    pub caught: Inertia,
}

impl Follower {
    /// Takes hold of the spot under `pixel` and stops the body, if the view has a point there.
    pub fn catch(
        pose: &Pose,
        inertia: &mut Inertia,
        view: &View,
        pixel: Vec2,
        hit_position: Option<Vec3>,
    ) -> Option<Self> {
        let (origin, normal) = pose.plane();
        let height = hit_position
            .map(|hit| (hit - origin).dot(normal) / normal.z)
            .filter(|height| height.is_finite())
            .unwrap_or_default();
        let pressed_point = view.point(pixel, raised_plane(pose, height))?;
        let world = pose.world();
        // A body with zero scale has no spot but its origin.
        let spot = if world.matrix2.determinant() == 0.0 {
            DVec2::ZERO
        } else {
            world.matrix2.inverse() * (pressed_point - world.translation)
        };
        let caught = *inertia;
        inertia.stop();
        Some(Self {
            spot,
            height,
            pressed_point,
            target: None,
            last_hand: (pixel, DVec2::ZERO),
            swing_spin: 0.0,
            caught,
        })
    }

    pub fn is_dragging(&self) -> bool {
        self.target.is_some()
    }

    /// Turns the body about the grabbed spot by the spin that the app gave it.
    pub fn spin_in_place(&self, pose: &mut Pose, inertia: &mut Inertia, seconds: f64) {
        let own_spin = inertia.spin - self.swing_spin;
        if own_spin != 0.0 {
            let (angle, left) = inertia.angular_decay().advance(own_spin.into(), seconds);
            let arm = self.arm(pose);
            pose.turn(angle);
            pose.shift(arm - self.arm(pose));
            inertia.spin = self.swing_spin + left as f32;
        }
    }

    /// Brings the grabbed spot under the pointer, as far as the settings allow.
    pub fn pull(&mut self, pose: &mut Pose, hand: &Hand, draggable: &Draggable) {
        let plane = raised_plane(pose, self.height);
        let Some(target) = hand.view.point(hand.position, plane) else {
            return;
        };
        let pull = target - self.target.unwrap_or(self.pressed_point);
        if !self.is_dragging() {
            // Measured in the world, so that a camera moving under a still pointer counts too.
            let pixel = hand.view.motion(hand.position, DVec2::X, plane);
            let threshold = pixel.unwrap_or_default().length() * f64::from(draggable.threshold);
            if pull.length() <= threshold {
                return;
            }
        }
        self.target = Some(target);

        if let Some(radius) = draggable.swing {
            pose.turn(swing::turn(self.arm(pose), draggable.allowed(pull), radius));
        }
        let spot = pose.world().transform_point2(self.spot);
        pose.shift(draggable.allowed(target - spot));
    }

    /// Moves the body into `bounds`, unless it is only being clicked.
    pub fn confine(&self, pose: &mut Pose, inertia: &Inertia, bounds: &DragBounds) {
        if self.is_dragging() || inertia.spin != 0.0 {
            let world = pose.world();
            let inside = bounds.walls(world.matrix2).confine(world.translation);
            pose.shift(inside - world.translation);
        }
    }

    /// Puts the throw in `inertia` when the pointer moves or stops. Between those, what the app
    /// wrote there stands.
    pub fn aim(&mut self, pose: &Pose, inertia: &mut Inertia, hand: &Hand, draggable: &Draggable) {
        if !self.is_dragging() || self.last_hand == (hand.position, hand.velocity) {
            return;
        }
        self.last_hand = (hand.position, hand.velocity);

        let (min, max) = (draggable.min_throw_speed, draggable.max_throw_speed);
        let pixels = limit_speed(hand.velocity, min, max);
        let plane = raised_plane(pose, self.height);
        let of_spot = hand.view.motion(hand.position, pixels, plane);
        let of_spot = draggable.allowed(of_spot.unwrap_or_default());
        let arm = self.arm(pose);
        let spin = draggable.swing.map_or(0.0, |radius| swing::spin(arm, of_spot, radius));
        let of_origin = draggable.allowed(of_spot - arm.perp() * spin);

        inertia.velocity = of_origin.as_vec2();
        inertia.spin = (inertia.spin - self.swing_spin) + spin as f32;
        self.swing_spin = spin as f32;
    }

    /// From the origin to the grabbed spot, in the world.
    fn arm(&self, pose: &Pose) -> DVec2 {
        pose.world().matrix2 * self.spot
    }
}

fn raised_plane(pose: &Pose, height: f32) -> Plane {
    let (origin, normal) = pose.plane();
    (origin + Vec3::Z * height, normal)
}
