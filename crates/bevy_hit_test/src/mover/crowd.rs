use bevy::prelude::*;

use super::Touching;
use super::touching::remove_if_unused;
use crate::{HitLayer, HitLayers};

/// Keeps an entity softly apart from the members of some layers. Write its `Transform` however you like.
///
/// A crowd that presses on comes to rest without trembling, and flows on when there is room. With a
/// [`HitMover`](crate::HitMover), walls have the last word. Filters play no part, so leave the crowd out of
/// its own filters and it costs no events.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// const PLAYER: u32 = 0b1;
/// const ENEMIES: u32 = 0b10;
///
/// fn spawn(mut commands: Commands) {
///     let layers = HitLayers::new(ENEMIES, PLAYER);
///     commands.spawn_batch(vec![(HitPoints::circle(8.0), layers, HitCrowd::new(ENEMIES)); 30]);
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[require(Transform, Touching)]
#[component(on_remove = remove_if_unused)]
#[non_exhaustive]
pub struct HitCrowd {
    /// The layers whose members it keeps apart from, one bit each. If one of those does not keep apart
    /// from it in turn, it gives way alone.
    pub layers: u32,
    /// In the world. With it, it gives way only along this line, as fighters do.
    pub axis: Option<Dir2>,
    /// Of two, the lighter gives way more, in proportion. 1 by default.
    pub weight: f32,
}

impl HitCrowd {
    /// Apart from the members of these layers.
    pub fn new(layers: impl HitLayer) -> Self {
        Self { layers: layers.bits(), axis: None, weight: 1.0 }
    }

    /// With this [`axis`](Self::axis).
    #[must_use]
    pub const fn along(self, axis: Dir2) -> Self {
        Self { axis: Some(axis), ..self }
    }

    /// With this [`weight`](Self::weight).
    #[must_use]
    pub const fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }
}

/// Apart from every shape.
impl Default for HitCrowd {
    fn default() -> Self {
        Self::new(HitLayers::ALL)
    }
}
