//! Exponential slowing and bounces, solved exactly so that the step size does not matter.
//!
//! The work is in `f64`, in which no product of a few finite `f32`s overflows.

use bevy::math::DVec2;

/// A step ends early after this many bounces, which bounds the work for an absurd speed.
const MAX_BOUNCES: usize = 1024;

/// The lowest speed at which a body stops. An exponential never reaches zero by itself.
const MIN_REST_SPEED: f64 = 1e-6;

/// How a speed or a spin dies away.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decay {
    damping: f64,
    rest_speed: f64,
}

impl Decay {
    pub fn new(damping: f32, rest_speed: f32) -> Self {
        Self { damping: damping.into(), rest_speed: f64::from(rest_speed).max(MIN_REST_SPEED) }
    }

    /// The decay for a body that was left at speed `before` and is found at `now`. One that the app
    /// is gently speeding up must not be stopped in every step, or it would never get going.
    pub fn sparing_a_push(mut self, before: f32, now: f32) -> Self {
        if now > before && f64::from(now) <= 2.0 * self.rest_speed {
            self.rest_speed = MIN_REST_SPEED;
        }
        self
    }

    /// The distance covered in `seconds`, which may be infinite, and the speed that is left. Both
    /// have the sign of `speed`.
    pub fn advance(self, speed: f64, seconds: f64) -> (f64, f64) {
        if speed == 0.0 || seconds == 0.0 {
            return (0.0, speed);
        }
        if self.damping == 0.0 {
            return (speed * seconds, speed);
        }
        // The distance is always the speed lost, over the damping.
        let lost = -speed * libm::expm1(-self.damping * seconds);
        let spare = (speed.abs() - self.rest_speed).max(0.0);
        if lost.abs() < spare {
            (lost / self.damping, speed - lost)
        } else {
            (spare.copysign(speed) / self.damping, 0.0)
        }
    }

    /// The distance that is left to cover, which is infinite without damping.
    pub fn reach(self, speed: f64) -> f64 {
        self.advance(speed, f64::INFINITY).0
    }

    /// The time taken to cover a `distance` that is within reach, and the speed that is left.
    fn cover(self, speed: f64, distance: f64) -> (f64, f64) {
        if self.damping == 0.0 {
            return (distance / speed, speed);
        }
        let lost = (self.damping * distance).min(speed);
        (-libm::log1p(-lost / speed) / self.damping, speed - lost)
    }
}

/// The upright box in which a body's origin must stay.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walls {
    pub min: DVec2,
    pub max: DVec2,
    pub bounce: f64,
}

impl Walls {
    pub const OPEN: Self = Self { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY, bounce: 0.0 };

    /// Where `min` is beyond `max`, only the point between them is left.
    pub fn new(min: DVec2, max: DVec2, bounce: f64) -> Self {
        let (fits, centre) = (min.cmple(max), min.midpoint(max));
        Self {
            min: DVec2::select(fits, min, centre),
            max: DVec2::select(fits, max, centre),
            bounce,
        }
    }

    pub fn confine(&self, position: DVec2) -> DVec2 {
        position.max(self.min).min(self.max)
    }

    /// The axis of the first wall in `direction`, and the distance to it.
    fn first_ahead(&self, position: DVec2, direction: DVec2) -> (usize, f64) {
        let ahead = DVec2::select(direction.cmpgt(DVec2::ZERO), self.max, self.min);
        let parallel = direction.cmpeq(DVec2::ZERO);
        let distances = DVec2::select(parallel, DVec2::INFINITY, (ahead - position) / direction);
        let axis = usize::from(distances.y < distances.x);
        (axis, distances[axis])
    }

    /// What a wall multiplies the velocity along `axis` by.
    fn rebound(&self, axis: usize) -> f64 {
        let has_room = self.min[axis] < self.max[axis];
        if has_room { -self.bounce } else { 0.0 }
    }
}

/// A point sliding through the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glide {
    pub position: DVec2,
    pub velocity: DVec2,
}

impl Glide {
    pub fn is_still(&self) -> bool {
        self.velocity == DVec2::ZERO
    }

    /// The state after `seconds`, which may be infinite.
    pub fn advance(mut self, decay: Decay, walls: Option<Walls>, mut seconds: f64) -> Self {
        if let Some(walls) = walls {
            self.position = walls.confine(self.position);
        }
        for _ in 0..MAX_BOUNCES {
            let (direction, speed) = self.velocity.normalize_and_length();
            if speed == 0.0 {
                self.velocity = DVec2::ZERO;
                break;
            }
            let (distance, final_speed) = decay.advance(speed, seconds);
            let hit = walls
                .map(|walls| (walls, walls.first_ahead(self.position, direction)))
                .filter(|(_, (_, to_wall))| *to_wall < distance);
            let Some((walls, (axis, to_wall))) = hit else {
                self.position += direction * distance;
                self.velocity *= final_speed / speed;
                break;
            };
            let (taken, speed_at_wall) = decay.cover(speed, to_wall);
            seconds = (seconds - taken).max(0.0);
            self.position = walls.confine(self.position + direction * to_wall);
            self.velocity *= speed_at_wall / speed;
            self.velocity[axis] *= walls.rebound(axis);
        }
        self
    }
}
