use bevy::prelude::*;
use hit_test_2d::{Geometry, Invalid};

use super::{Compiler, Piece, ShapeSource};

/// Everything within a radius of a segment: a pill. It suits characters, limbs and blades.
///
/// Unequal scale stretches its round ends too, as it would those of a sprite.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// let hero = HitCapsule::upright(8.0, 20.0); // 16 wide and 36 tall
/// let sword = HitCapsule::between(Vec2::ZERO, Vec2::new(60.0, 10.0), 3.0);
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[require(Transform)]
#[non_exhaustive]
pub struct HitCapsule {
    /// The centre of one end, in the entity's own space.
    pub a: Vec2,
    /// The centre of the other.
    pub b: Vec2,
    /// How far it reaches. 0 leaves a bare segment, and less is invalid.
    pub radius: f32,
}

impl HitCapsule {
    /// With the centres of its ends at `a` and `b`.
    pub const fn between(a: Vec2, b: Vec2, radius: f32) -> Self {
        Self { a, b, radius }
    }

    /// Centred on the entity, along its y axis. As for Bevy's `Capsule2d`, `length` is that of the
    /// straight part.
    pub const fn upright(radius: f32, length: f32) -> Self {
        Self::between(Vec2::new(0.0, -0.5 * length), Vec2::new(0.0, 0.5 * length), radius)
    }

    /// The capsule as plain geometry, in the entity's own space.
    ///
    /// # Errors
    ///
    /// If a number is not finite or out of range, or the radius is negative.
    pub fn geometry(&self) -> Result<Geometry, Invalid> {
        Geometry::capsule(self.a, self.b, self.radius)
    }
}

impl ShapeSource for HitCapsule {
    fn add_to(&self, compiler: &mut Compiler) -> Result<(), Invalid> {
        compiler.add_capsule(self)
    }

    fn copy_to(&self, pieces: &mut Vec<Piece>) {
        pieces.push(Piece::Capsule { a: self.a.into(), b: self.b.into(), radius: self.radius });
    }
}
