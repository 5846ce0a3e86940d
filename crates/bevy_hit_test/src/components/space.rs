use bevy::prelude::*;

/// Puts the shapes on this entity and beneath it in a world of their own, such as one match of many
/// on a server.
///
/// Shapes meet only within one space, so spaces can lie on top of each other. The nearest `HitSpace`
/// counts, and without one it is 0. A query asks in space 0 unless its
/// [filter](crate::HitFilter::space) names another. Picking and debug drawing go by the camera's space.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// fn open_rooms(mut commands: Commands) {
///     for room in 1..=1000 {
///         commands.spawn((HitSpace(room), Transform::IDENTITY, children![OrientedRect::new(800.0, 40.0)]));
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct HitSpace(pub u32);
