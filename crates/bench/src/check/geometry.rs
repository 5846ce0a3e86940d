//! Signed gaps between shapes, in `f64` and with no thought for speed.

use bevy::{math::DVec2, prelude::*};

use crate::scene::{Role, Shape};

/// A shape in the world. Scenes scale nothing.
#[derive(Clone)]
pub struct Placed {
    pub role: Role,
    pub center: DVec2,
    shape: Shape,
    x_axis: DVec2,
    moves: bool,
}

/// A rectangle grown by a radius. A circle is one with no size, and so both are one case.
struct Part {
    center: DVec2,
    x_axis: DVec2,
    half_size: DVec2,
    radius: f64,
}

impl Placed {
    pub fn new(shape: &Shape, role: Role, transform: &GlobalTransform, moves: bool) -> Self {
        Self {
            role,
            center: transform.translation().truncate().as_dvec2(),
            shape: shape.clone(),
            x_axis: transform.affine().x_axis.truncate().as_dvec2().normalize(),
            moves,
        }
    }

    /// A rectangle that is no piece of a scene. With no size it is a point.
    pub fn rectangle(center: Vec2, angle: f32, size: Vec2) -> Self {
        Self {
            role: Role::Plain,
            center: center.as_dvec2(),
            shape: Shape::Rectangle { size },
            x_axis: DVec2::from_angle(angle.into()),
            moves: false,
        }
    }

    pub fn shifted(&self, offset: DVec2) -> Self {
        Self { center: self.center + offset, ..self.clone() }
    }

    /// The distance between the shapes, or minus the depth of their deepest overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        self.least_over_parts(other, Part::gap)
    }

    /// Like [`gap`](Self::gap), for all the ground that this shape covers in moving by `travel`.
    /// It is for rectangles only, and may understate a positive gap near a corner.
    pub fn gap_along(&self, travel: DVec2, other: &Self) -> f64 {
        self.least_over_parts(other, |a, b| a.separation(travel, b))
    }

    /// How far the shape extends from its centre.
    pub fn reach(&self) -> f64 {
        f64::from(match &self.shape {
            Shape::Rectangle { size } => size.length() / 2.0,
            Shape::Circles { centers, radius } => {
                centers.iter().map(|at| at.length()).fold(0.0, f32::max) + radius
            }
        })
    }

    /// How far an error of one radian in a moving shape's angle can shift its edge.
    pub fn swing(&self) -> f64 {
        if self.moves { self.reach() } else { 0.0 }
    }

    /// The largest coordinate involved, which sets the size of rounding errors.
    pub fn magnitude(&self) -> f64 {
        self.center.abs().max_element() + self.reach()
    }

    fn least_over_parts(&self, other: &Self, measure: impl Fn(&Part, &Part) -> f64) -> f64 {
        let mut least = f64::INFINITY;
        let other_parts = other.parts();
        for a in &self.parts() {
            for b in &other_parts {
                least = least.min(measure(a, b));
            }
        }
        least
    }

    fn parts(&self) -> Vec<Part> {
        let part = |offset: Vec2, size: Vec2, radius: f32| Part {
            center: self.center + self.x_axis.rotate(offset.as_dvec2()),
            x_axis: self.x_axis,
            half_size: size.as_dvec2() / 2.0,
            radius: radius.into(),
        };
        match &self.shape {
            Shape::Rectangle { size } => vec![part(Vec2::ZERO, *size, 0.0)],
            Shape::Circles { centers, radius } => {
                let circle = |&center| part(center, Vec2::ZERO, *radius);
                centers.iter().map(circle).collect()
            }
        }
    }
}

impl Part {
    fn gap(&self, other: &Self) -> f64 {
        let mut gap = self.separation(DVec2::ZERO, other);
        if gap > 0.0 {
            // Rectangles that are apart are nearest at a corner of one of them.
            gap = self.nearest_corner(other).min(other.nearest_corner(self));
        }
        gap - self.radius - other.radius
    }

    /// The widest gap between the rectangles' shadows on any axis that could separate them.
    fn separation(&self, travel: DVec2, other: &Self) -> f64 {
        let offset = other.center - (self.center + travel / 2.0);
        let gap_on = |axis: DVec2| {
            let shadows = self.half_shadow(axis) + other.half_shadow(axis);
            offset.dot(axis).abs() - shadows - travel.dot(axis).abs() / 2.0
        };
        [self.x_axis, self.x_axis.perp(), other.x_axis, other.x_axis.perp()]
            .into_iter()
            .chain(travel.perp().try_normalize())
            .map(gap_on)
            .fold(f64::NEG_INFINITY, f64::max)
    }

    fn half_shadow(&self, axis: DVec2) -> f64 {
        self.to_local(axis).abs().dot(self.half_size)
    }

    /// The distance from this rectangle to the nearest corner of the other.
    fn nearest_corner(&self, other: &Self) -> f64 {
        let distance = |signs: (f64, f64)| {
            let corner = other.center + other.x_axis.rotate(other.half_size * DVec2::from(signs));
            let outside = self.to_local(corner - self.center).abs() - self.half_size;
            outside.max(DVec2::ZERO).length()
        };
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .into_iter()
            .map(distance)
            .fold(f64::INFINITY, f64::min)
    }

    fn to_local(&self, vector: DVec2) -> DVec2 {
        DVec2::new(vector.dot(self.x_axis), vector.dot(self.x_axis.perp()))
    }
}
