use bevy::prelude::*;

/// Switches off the shapes on this entity and beneath it, and nothing else.
///
/// Their pairs end as [`EndCause::Disabled`](crate::EndCause::Disabled), and queries, movers and
/// picking pass them by. Unlike with Bevy's `Disabled`, the entity is still drawn, seen by systems and
/// carried by its parent. Switching builds nothing anew, so it suits each frame of an animation. A
/// shape that is switched on starts where it is, even if it is [`Swept`](crate::Swept). So switch only
/// what changes: off and on again between two steps loses that step's sweep.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// fn switch(commands: &mut Commands, fist: Entity, frame: usize) {
///     if (3..6).contains(&frame) {
///         commands.entity(fist).remove::<HitDisabled>();
///     } else {
///         commands.entity(fist).insert_if_new(HitDisabled);
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct HitDisabled;
