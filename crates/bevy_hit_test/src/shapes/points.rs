use bevy::prelude::*;
use hit_test_2d::{Geometry, Invalid, PointSet};

use super::{Compiler, Piece, ShapeSource};

/// A circle, or a shape made of a few points with a radius each. It has nothing to do with health.
///
/// Two such shapes hit when any two points are nearer than the sum of their radii. The points
/// follow the entity's transform, and unequal scale makes their circles ellipses. With no points,
/// it hits nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// let bullet = HitPoints::circle(4.0);
/// let domino = HitPoints::new([Vec2::ZERO, Vec2::Y * 32.0], 16.0);
/// let snowman = HitPoints::with_radii([(Vec2::ZERO, 20.0), (Vec2::Y * 28.0, 12.0)]);
/// ```
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[require(Transform)]
#[non_exhaustive]
pub struct HitPoints {
    /// A contact names a point by its index here.
    pub points: Vec<HitPoint>,
}

/// One point of a [`HitPoints`] shape.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct HitPoint {
    /// In the entity's own space.
    pub position: Vec2,
    /// How far it reaches. 0 is a true point, and less is invalid.
    pub radius: f32,
}

impl HitPoints {
    /// Points that all have the same radius.
    pub fn new(positions: impl IntoIterator<Item = Vec2>, radius: f32) -> Self {
        Self::with_radii(positions.into_iter().map(|position| (position, radius)))
    }

    /// Points that each have their own radius.
    pub fn with_radii(points: impl IntoIterator<Item = (Vec2, f32)>) -> Self {
        Self {
            points: points
                .into_iter()
                .map(|(position, radius)| HitPoint { position, radius })
                .collect(),
        }
    }

    /// One point on the entity's origin.
    pub fn circle(radius: f32) -> Self {
        Self::new([Vec2::ZERO], radius)
    }

    /// Points as read off a picture of this size that is centred on the entity: (0, 0) is its
    /// top-left corner and (1, 1) its bottom-right.
    pub fn from_fractions(
        size: Vec2,
        fractions: impl IntoIterator<Item = Vec2>,
        radius: f32,
    ) -> Self {
        let size = size.abs();
        let position = |fraction: Vec2| (fraction * size - size * 0.5) * Vec2::new(1.0, -1.0);
        Self::new(fractions.into_iter().map(position), radius)
    }

    /// The points as plain geometry, in the entity's own space.
    ///
    /// # Errors
    ///
    /// If a number is not finite or out of range, or a radius is negative.
    pub fn geometry(&self) -> Result<Geometry, Invalid> {
        PointSet::new(self.points.iter().map(|point| (point.position, point.radius)))
            .map(Geometry::from)
    }
}

impl ShapeSource for HitPoints {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
        compiler.add_points(self)
    }

    fn copy_to(&self, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Points(
            self.points.iter().map(|it| (it.position.into(), it.radius)).collect(),
        ));
    }
}
