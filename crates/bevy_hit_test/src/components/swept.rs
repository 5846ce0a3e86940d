use bevy::prelude::*;

/// Tests an entity along its whole way since the last step, so that it never passes through.
///
/// The way is a line, with a turn by the shorter arc about the entity's origin. It is taken from
/// the transforms alone, the ancestors' too. A child that has kept its own rotation
/// turns about the nearest ancestor that has turned, and a flip takes no time. Shapes that one
/// ancestor carries are swept as seen from it, so its move never makes them hit each other.
///
/// A pair that begins on the way carries the contact of its first touch,
/// with a [`time_of_impact`](crate::Contact::time_of_impact). A new or newly enabled entity starts
/// where it is.
///
/// Shapes without `Swept` are followed along their own way when they meet a swept one, unless they
/// jumped farther than their own length, and far more than their pace so far. That is taken for a
/// teleport.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hit_test::prelude::*;
/// fn wrap_around(mut bullets: Query<(&mut Transform, &mut Swept)>) {
///     for (mut transform, mut swept) in &mut bullets {
///         if transform.translation.x > 640.0 {
///             transform.translation.x -= 1280.0;
///             swept.teleport();
///         }
///     }
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hit_test"]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[require(Transform)]
pub struct Swept {
    /// Where the next way begins, if not where the last one ended.
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    pub(crate) restart: Option<Restart>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Restart {
    AtDestination,
    At(Transform),
}

impl Swept {
    /// For a new entity that moves before its first step: its way begins at `transform`, such as
    /// the muzzle of a gun.
    pub fn starting_at(transform: Transform) -> Self {
        Self { restart: Some(Restart::At(transform)) }
    }

    /// Marks the move in this step as a jump: the entity and everything beneath it are tested only
    /// where they arrive.
    pub fn teleport(&mut self) {
        self.restart = Some(Restart::AtDestination);
    }

    /// The next way begins at this `Transform`, in the parent's space as of the last step, and not
    /// where that step saw the entity.
    ///
    /// It suits a shot that comes out of a portal and flies on in the same step.
    pub fn restart_from(&mut self, transform: Transform) {
        self.restart = Some(Restart::At(transform));
    }

    /// Whether its next way begins elsewhere than its last one ended.
    pub(crate) fn is_teleporting(&self) -> bool {
        self.restart.is_some()
    }
}
