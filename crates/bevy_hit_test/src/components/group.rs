use bevy::prelude::*;

/// Keeps the shapes on this entity and beneath it from hitting each other.
///
/// Unlike the parts of a [`HitBody`](crate::HitBody), each shape reports its own pairs. So a fist is
/// heard of even while two fighters' push boxes overlap. [`HitGroups`](crate::HitGroups) tells whose fist it is.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # #[derive(Component)] struct Fist;
/// fn spawn_fighter(mut commands: Commands) {
///     let fist = (Fist, HitPoints::circle(8.0), Transform::from_xyz(30.0, 20.0, 0.0));
///     commands.spawn((HitGroup, children![OrientedRect::new(40.0, 90.0), fist]));
/// }
///
/// fn punch(mut starts: MessageReader<CollisionStart>, fists: Query<&Fist>, groups: HitGroups) {
///     for hit in starts.read().filter_map(|hit| hit.seen_from(&fists)) {
///         info!("{:?} struck {:?}", groups.of(hit.entity), groups.of(hit.other));
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform)]
pub struct HitGroup;
