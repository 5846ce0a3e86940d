//! What a step reports. Its order is fixed: all messages are written, then observers run for the
//! ends, and then for the starts.

mod buffer;
pub(crate) mod delivery;
mod side;

use bevy::prelude::*;
use hit_test_2d::Part;

pub(crate) use side::KeptSide;
pub use side::Side;

use crate::HitSpace;

/// Two entities overlap. A message, written in every step, once for each pair.
#[derive(Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// One of the two. Use [`between`](Self::between) to choose which.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
    /// Seen from `entity`.
    pub contact: Contact,
}

/// Two entities began to overlap in this step. Exactly one [`CollisionEnd`] will follow.
///
/// It is written as one message, and triggered as an entity event on each side. A global observer
/// therefore runs twice.
#[derive(Message, EntityEvent, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CollisionStart {
    /// One of the two. In an observer, the observed one.
    pub entity: Entity,
    /// The other.
    pub other: Entity,
    /// Seen from `entity`.
    pub contact: Contact,
}

/// Two entities ceased to overlap in this step.
///
/// It is written as one message, and triggered as an entity event on each side that still exists.
#[derive(Message, EntityEvent, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CollisionEnd {
    /// One of the two. In an observer, the observed one.
    pub entity: Entity,
    /// The other. It may no longer exist.
    pub other: Entity,
    /// Why.
    pub cause: EndCause,
}

/// Why a pair ended. If several apply, the one listed first is given, but `Separated` only if no other does.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[non_exhaustive]
pub enum EndCause {
    /// One of them was despawned.
    Despawned,
    /// One of them was disabled, or switched off with [`HitDisabled`](crate::HitDisabled).
    Disabled,
    /// One of them lost its shape, or a [`HitBody`](crate::HitBody) lost the part that was hit.
    ShapeRemoved,
    /// One's shape or transform became invalid.
    Invalid,
    /// Their layers, groups or spaces no longer let them pair.
    Filtered,
    /// They moved apart.
    Separated,
    /// Their space is [overloaded](HitTestOverload), and so are others, with too many pairs together
    /// to keep them all. The pair starts again if it is still there afterwards.
    Overloaded,
}

/// How two entities overlap, seen from the event's `entity`.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(opaque, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Unit length, from `entity` toward `other`.
    pub normal: Vec2,
    /// Moving `other` by `normal * depth` separates the two parts that hit. Of several parts, the
    /// deepest pair is reported. A convex shape is taken out of a polygon or polyline as a whole.
    pub depth: f32,
    /// A point in the world that lies in both parts.
    pub point: Vec2,
    /// The moment that this contact describes, as a fraction of the step.
    ///
    /// It is 1, the end of the step, unless a [`Swept`](crate::Swept) shape met the other on its
    /// way. Then the contact is that of the first touch, and its depth is 0. Only a new pair
    /// that began its way inside and ended outside has time 0, with the depth that it had then.
    pub time_of_impact: f32,
    /// Which of `entity`'s corners are inside the other shape, or which point, side or segment hit.
    pub part: Part,
    /// Likewise for `other`.
    pub other_part: Part,
    /// The entity whose shape was hit: `entity` itself, or a part of it if it is a
    /// [`HitBody`](crate::HitBody).
    pub shape: Entity,
    /// Likewise for `other`.
    pub other_shape: Entity,
}

impl Contact {
    #[inline]
    pub(crate) fn new(contact: &hit_test_2d::Contact, [shape, other_shape]: [Entity; 2]) -> Self {
        let hit_test_2d::Contact { normal, depth, point, time_of_impact, part, other_part, .. } =
            *contact;
        Self { normal, depth, point, time_of_impact, part, other_part, shape, other_shape }
    }

    /// The same contact, seen from the other side.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self {
            normal: -self.normal,
            part: self.other_part,
            other_part: self.part,
            shape: self.other_shape,
            other_shape: self.shape,
            ..*self
        }
    }
}

/// A step was given up in one [`HitSpace`], because more pairs overlap than
/// [`HitTestSettings::pair_limit`](crate::HitTestSettings::pair_limit) allows.
///
/// A message, written in every such step for each such space. No [`Collision`] or [`CollisionStart`] is
/// sent for that space then, and [`Collisions`](crate::Collisions) keeps its last good state, less the
/// entities that are gone. Less crowded spaces go on as usual.
#[derive(Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitTestOverload {
    /// The limit that was exceeded.
    pub limit: usize,
    /// Where in the world the crowd is thickest.
    pub place: Vec2,
    /// The space that it is in.
    pub space: HitSpace,
}

/// The plugin has dropped messages that some readers may not have heard, to bound its memory.
///
/// A message. It is written once in a pause during which steps go on, and whenever more messages of
/// a kind wait than [`HitTestSettings::pair_limit`](crate::HitTestSettings::pair_limit) allows.
/// Observers and readers that run once for each step never lose any. Others can catch up from
/// [`Collisions`](crate::Collisions).
#[derive(Message, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MessagesDropped {
    /// Which messages.
    pub kind: DroppedKind,
}

/// The kind of message that a [`MessagesDropped`] is about.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[non_exhaustive]
pub enum DroppedKind {
    /// [`CollisionStart`].
    CollisionStart,
    /// [`Collision`].
    Collision,
    /// [`CollisionEnd`].
    CollisionEnd,
    /// [`HitTestOverload`].
    HitTestOverload,
}

impl Collision {
    /// The same event, seen from the other side.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self { entity: self.other, other: self.entity, contact: self.contact.flipped() }
    }
}

impl CollisionStart {
    /// The same event, seen from the other side.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self { entity: self.other, other: self.entity, contact: self.contact.flipped() }
    }
}

impl CollisionEnd {
    /// The same event, seen from the other side.
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self { entity: self.other, other: self.entity, ..*self }
    }
}

// Methods and not a trait, so that they need no import.
macro_rules! sort_into_sides {
    ($($event:ident),*) => {$(
        impl $event {
            /// The event turned so that `entity` is a `first` and `other` is a `second`, if the
            /// pair is of those two kinds.
            ///
            /// ```
            /// # use bevy::prelude::*;
            /// # use bevy_hit_test::prelude::*;
            /// # #[derive(Component)] struct Bullet;
            /// # #[derive(Component)] struct Enemy;
            /// fn report(
            #[doc = concat!("    mut events: MessageReader<", stringify!($event), ">,")]
            ///     bullets: Query<(), With<Bullet>>,
            ///     enemies: Query<(), With<Enemy>>,
            /// ) {
            ///     for hit in events.read().filter_map(|hit| hit.between(&bullets, &enemies)) {
            ///         info!("bullet {} and enemy {}", hit.entity, hit.other);
            ///     }
            /// }
            /// ```
            pub fn between(&self, first: impl Side, second: impl Side) -> Option<Self> {
                [*self, self.flipped()].into_iter().find(|event| first.matches(event.entity) && second.matches(event.other))
            }

            /// The event turned so that `entity` is a `side`, if either of the two is.
            pub fn seen_from(&self, side: impl Side) -> Option<Self> {
                self.between(side, |_| true)
            }
        }
    )*};
}
sort_into_sides!(Collision, CollisionStart, CollisionEnd);
