use bevy::prelude::*;
use hit_test_2d::{Invalid, Quad};

use super::{Compiler, Piece, ShapeSource};

/// A rectangle that turns, scales and mirrors with its entity.
///
/// It lies where a sprite of the same size would be drawn. Several shape components on one entity
/// are their union.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// let painting = OrientedRect::new(120.0, 80.0);
/// let blade = OrientedRect::new(200.0, 20.0).with_offset(Vec2::X * 100.0);
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[require(Transform)]
#[non_exhaustive]
pub struct OrientedRect {
    /// The full width and height. A negative one counts as its magnitude, and zero leaves a
    /// segment or a point.
    pub size: Vec2,
    /// Where the centre is, in the entity's own space.
    pub offset: Vec2,
    /// How far it is turned anticlockwise about its centre, in radians.
    pub angle: f32,
}

impl OrientedRect {
    /// A rectangle of this full width and height, centred on the entity.
    pub const fn new(width: f32, height: f32) -> Self {
        Self::from_size(Vec2::new(width, height))
    }

    /// A rectangle of this full size, centred on the entity.
    pub const fn from_size(size: Vec2) -> Self {
        Self { size, offset: Vec2::ZERO, angle: 0.0 }
    }

    /// With its centre at `offset`.
    #[must_use]
    pub const fn with_offset(self, offset: Vec2) -> Self {
        Self { offset, ..self }
    }

    /// Turned anticlockwise about its centre, in radians.
    #[must_use]
    pub const fn with_angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// The rectangle as plain geometry, in the entity's own space.
    #[inline(always)]
    pub fn quad(&self) -> Quad {
        Quad { center: self.offset, ..Quad::new(self.size).turned(self.angle) }
    }

    /// The rectangle as plain geometry, in the world.
    pub fn world_quad(&self, transform: &GlobalTransform) -> Quad {
        self.quad().transformed(crate::affine_2d(transform))
    }
}

impl ShapeSource for OrientedRect {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
        compiler.add_rect(self.quad())
    }

    fn copy_to(&self, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Rect {
            size: self.size.into(),
            offset: self.offset.into(),
            angle: self.angle,
        });
    }
}
