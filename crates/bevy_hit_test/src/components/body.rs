use bevy::prelude::*;

/// Makes the shapes on this entity and beneath it act as one.
///
/// The parts never hit each other. Events, queries and picking name the body, once for each pair
/// of bodies, and [`Contact::shape`](crate::Contact::shape) tells which part was hit. A part
/// belongs to its nearest `HitBody`, and takes that one's [`HitLayers`](crate::HitLayers) and
/// [`Swept`](crate::Swept) unless it has its own. For shapes that each report their own pairs, use a
/// [`HitGroup`](crate::HitGroup).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// # let mut world = World::new();
/// # let mut commands = world.commands();
/// commands.spawn((
///     HitBody,
///     children![
///         OrientedRect::new(20.0, 80.0),
///         (OrientedRect::new(90.0, 15.0), Transform::from_xyz(0.0, -10.0, 0.0)),
///     ],
/// ));
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[require(Transform)]
pub struct HitBody;
