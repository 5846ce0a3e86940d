//! What a mover does at a wall, besides sliding along it.

use bevy::prelude::*;

use super::HitMover;
use crate::{HitLayer, HitLayers};

/// Makes the movers of some layers give way to this one, in the same step and at its full pace.
///
/// Those that are walls to each other go in a row, and what stands on them goes along, until a wall stops
/// them. One with an [`up`](HitMover::up) is pushed only sideways. A member of these layers that is
/// no [`HitMover`] is a wall.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// const WALLS: u32 = 0b10;
/// const CRATES: u32 = 0b100;
///
/// fn spawn(mut commands: Commands) {
///     let (shape, mover) = (OrientedRect::new(16.0, 16.0), HitMover::new(WALLS | CRATES));
///     commands.spawn((shape, mover, Pushes::new(CRATES)));
///     commands.spawn((shape, mover, HitLayers::new(CRATES, 0), Transform::from_xyz(40.0, 0.0, 0.0)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[require(HitMover)]
#[non_exhaustive]
pub struct Pushes {
    /// One bit each. Filters play no part.
    pub layers: u32,
}

impl Pushes {
    /// The movers of these layers.
    pub fn new(layers: impl HitLayer) -> Self {
        Self { layers: layers.bits() }
    }
}

/// Every mover.
impl Default for Pushes {
    fn default() -> Self {
        Self::new(HitLayers::ALL)
    }
}

/// Lets a [`HitMover`] slip past a corner that is in its way by no more than this many world units.
///
/// It steps aside and loses none of its move: at an overhang in a jump, at a ledge's lip in a jump or a
/// dash, or at a door frame seen from above. It never slips off a floor that it lands on.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(HitMover)]
pub struct CornerSlip(pub f32);

/// Makes a [`HitMover`] bounce. The rest of its move is mirrored at each wall, as often as needed.
///
/// [`Touching::clip_velocity`](crate::Touching::clip_velocity) gives its velocity after that, with what
/// a moving wall has added. Balls that are walls to each other trade no momentum.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// #[derive(Component)]
/// struct Velocity(Vec2);
///
/// fn fly(mut balls: Query<(&mut Transform, &mut Velocity, &Touching)>, time: Res<Time>) {
///     for (mut transform, mut velocity, touching) in &mut balls {
///         velocity.0 = touching.clip_velocity(velocity.0);
///         transform.translation += (velocity.0 * time.delta_secs()).extend(0.0);
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[require(HitMover)]
#[non_exhaustive]
pub struct HitBounce {
    /// The share of its speed toward a wall that it leaves with. 1 by default. With less it comes to
    /// roll, and with more each wall is a bumper.
    pub keeps: f32,
}

impl HitBounce {
    /// One that [`keeps`](Self::keeps) this share.
    pub const fn keeping(keeps: f32) -> Self {
        Self { keeps }
    }
}

impl Default for HitBounce {
    fn default() -> Self {
        Self::keeping(1.0)
    }
}
