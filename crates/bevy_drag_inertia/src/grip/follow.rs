//! Keeps the grabbed spot under the pointer, and works out what a release would throw.
//!
//! Each step starts from the body's present pose, so whatever the app did to it since the last one
//! is built upon.

use bevy::{math::DVec2, prelude::*};

use super::swing;
use crate::bodies::formation::Confines;
use crate::pointer::throw::limit_speed;
use crate::pointer::view::{Plane, View};
use crate::pose::{ANGLE_TOLERANCE, Pose};
use crate::{DragSnap, Draggable, Inertia};

/// What the pointer, or the point between two, is doing, in logical pixels.
pub(crate) struct Hand<'a> {
    pub view: &'a View<'a>,
    pub position: Vec2,
    pub velocity: DVec2,
    /// How fast two fingers turn the body, in radians a second.
    pub spin: f64,
}

pub(crate) struct Follower {
    /// The grabbed spot, in the body's own plane.
    spot: DVec2,
    /// How far the pressed surface is above the origin, as on a mesh seen in perspective.
    height: f32,
    /// Where the press was, in the world.
    pub pressed_point: DVec2,
    /// Where the spot was last sent, in the world.
    pub target: DVec2,
    /// Whether the threshold has been passed.
    dragging: bool,
    /// The hand's position, velocity and spin when the throw was last worked out.
    last_hand: (Vec2, DVec2, f64),
    /// The share of the inertia's spin that comes from the hand. The rest is the app's.
    hand_spin: f32,
    /// The turn that snapping has held back, so that small ones add up.
    unsnapped: f64,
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
        let caught = *inertia;
        inertia.stop();
        Some(Self {
            spot: spot_at(pose, pressed_point),
            height,
            pressed_point,
            target: pressed_point,
            dragging: false,
            last_hand: (pixel, DVec2::ZERO, 0.0),
            hand_spin: 0.0,
            unsnapped: 0.0,
            caught,
        })
    }

    /// Holds the spot under `pixel` from now on, without moving the body.
    pub fn change_spot(&mut self, pose: &Pose, view: &View, pixel: Vec2) {
        if let Some(point) = view.point(pixel, self.plane(pose)) {
            (self.spot, self.target) = (spot_at(pose, point), point);
        }
    }

    pub fn is_dragging(&self) -> bool {
        self.dragging
    }

    /// Passes the threshold, though the spot may not have moved.
    pub fn start_dragging(&mut self) {
        self.dragging = true;
    }

    /// The plane in which the grabbed spot moves.
    pub fn plane(&self, pose: &Pose) -> Plane {
        raised_plane(pose, self.height)
    }

    /// Turns the body about the grabbed spot by the spin that the app gave it.
    pub fn spin_in_place(&self, pose: &mut Pose, inertia: &mut Inertia, seconds: f64) {
        let own_spin = inertia.spin - self.hand_spin;
        if own_spin != 0.0 {
            let (angle, left) = inertia.angular_decay().advance(own_spin.into(), seconds);
            self.pivot(pose, angle);
            inertia.spin = self.hand_spin + left as f32;
        }
    }

    /// Brings the grabbed spot under the pointer, as far as the settings allow.
    pub fn pull(&mut self, pose: &mut Pose, hand: &Hand, draggable: &Draggable) {
        let plane = self.plane(pose);
        let Some(target) = hand.view.point(hand.position, plane) else {
            return;
        };
        let pull = target - self.target;
        if !self.is_dragging() {
            // Measured in the world, so that a camera moving under a still pointer counts too.
            let pixel = hand.view.motion(hand.position, DVec2::X, plane);
            let threshold = pixel.unwrap_or_default().length() * f64::from(draggable.threshold);
            if pull.length() <= threshold {
                return;
            }
        }
        (self.target, self.dragging) = (target, true);

        if let Some(radius) = draggable.swing {
            pose.turn(swing::turn(self.arm(pose), draggable.allowed(pull), radius));
        }
        let spot = pose.world().transform_point2(self.spot);
        pose.shift(draggable.allowed(target - spot));
    }

    /// Moves the body into its bounds, unless it is only being clicked.
    pub fn confine(&self, pose: &mut Pose, inertia: &Inertia, confines: Confines) {
        if (self.is_dragging() || inertia.spin != 0.0)
            && let Some(walls) = confines.walls(pose)
        {
            pose.move_to(walls.confine(pose.origin()));
        }
    }

    /// Turns a dragged body to the nearest angle, and moves it to the nearest point.
    pub fn snap(&mut self, pose: &mut Pose, snap: &DragSnap, confines: Confines) {
        if !self.is_dragging() {
            return;
        }
        let turn = self.unsnapped + snap.turn_from(pose.angle() + self.unsnapped);
        if turn.abs() > ANGLE_TOLERANCE {
            self.pivot(pose, turn);
            self.unsnapped -= turn;
        }
        let walls = confines.walls(pose);
        let inside = walls.map_or(pose.origin(), |walls| walls.confine(pose.origin()));
        pose.move_to(snap.nearest_point(inside, walls));
    }

    /// Puts the throw in `inertia` when the pointer moves or stops. Between those, what the app
    /// wrote there stands.
    pub fn aim(&mut self, pose: &Pose, inertia: &mut Inertia, hand: &Hand, draggable: &Draggable) {
        if !self.is_dragging() || self.last_hand == (hand.position, hand.velocity, hand.spin) {
            return;
        }
        self.last_hand = (hand.position, hand.velocity, hand.spin);

        let (min, max) = (draggable.min_throw_speed, draggable.max_throw_speed);
        let pixels = limit_speed(hand.velocity, min, max);
        let plane = self.plane(pose);
        let of_spot = hand.view.motion(hand.position, pixels, plane);
        let of_spot = draggable.allowed(of_spot.unwrap_or_default());
        let arm = self.arm(pose);
        let spin = draggable.swing.map_or(hand.spin, |radius| swing::spin(arm, of_spot, radius));
        let of_origin = draggable.allowed(of_spot - arm.perp() * spin);

        inertia.velocity = of_origin.as_vec2();
        inertia.spin = (inertia.spin - self.hand_spin) + spin as f32;
        self.hand_spin = spin as f32;
    }

    /// Turns the body about the grabbed spot.
    fn pivot(&self, pose: &mut Pose, angle: f64) {
        let arm = self.arm(pose);
        pose.turn(angle);
        pose.shift(arm - self.arm(pose));
    }

    /// From the origin to the grabbed spot, in the world.
    fn arm(&self, pose: &Pose) -> DVec2 {
        pose.world().matrix2 * self.spot
    }
}

/// A point of the world, in the body's own plane. A body with zero scale has none but its origin.
fn spot_at(pose: &Pose, point: DVec2) -> DVec2 {
    let world = pose.world();
    if world.matrix2.determinant() == 0.0 {
        DVec2::ZERO
    } else {
        world.matrix2.inverse() * (point - world.translation)
    }
}

fn raised_plane(pose: &Pose, height: f32) -> Plane {
    let (origin, normal) = pose.plane();
    (origin + Vec3::Z * height, normal)
}
