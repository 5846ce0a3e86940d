//! The entity events. They target the body itself, and do not bubble.

use bevy::{picking::pointer::PointerId, prelude::*};

/// A pointer has taken hold of a body, which now has [`Held`](crate::Held).
///
/// It fires in the frame of the press. If the pointer only arrived in that frame, as a touch always
/// does, it waits for the next, because egui takes a frame to say that it covers the spot. A
/// sliding body is stopped at once in either case.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grabbed {
    /// The body.
    pub entity: Entity,
    /// The pointer that holds it.
    pub pointer: PointerId,
    /// The spot that was pressed, in world space.
    pub point: Vec2,
}

/// A body has been let go, and no longer has [`Held`](crate::Held).
///
/// It fires once for each [`Grabbed`], unless the body was despawned. The body starts to slide in
/// the next frame, so an observer can still change the throw in its [`Inertia`](crate::Inertia).
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Released {
    /// The body.
    pub entity: Entity,
    /// The pointer that held it last.
    pub pointer: PointerId,
    /// The throw, in world units a second. It is reported even for a body that is not thrown,
    /// because it has no `Inertia`, lands on a zone or goes back.
    pub velocity: Vec2,
    /// The throw's spin, in radians a second, anticlockwise.
    pub spin: f32,
    /// Whether the pointer passed [`Draggable::threshold`](crate::Draggable::threshold). If not,
    /// this was a click.
    pub dragged: bool,
    /// Whether the drag was cut short, so that nothing is thrown: the touch was cancelled, the
    /// window lost focus, the pointer or camera went away, the body's transform became unusable, or
    /// the app cancelled it, disabled the body, or removed its `Draggable` or `Held`.
    pub cancelled: bool,
    /// Where the body's origin was when it was grabbed, in world space.
    pub start: Vec2,
    /// Where its origin was when it was let go, before any snap or glide.
    pub end: Vec2,
    /// The zone that it landed on, for which [`Dropped`] follows.
    pub zone: Option<Entity>,
}

/// A dragged body has been let go over a [`DropZone`](crate::DropZone) that accepts it.
///
/// It fires after [`Released`], on the body and then on each that it
/// [carries](crate::DragGroup). A click or a cancelled drag drops nothing. Their `GlobalTransform`s
/// and the zone's are up to date, so an observer can reparent in place.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dropped {
    /// The body.
    pub entity: Entity,
    /// The zone.
    pub zone: Entity,
    /// The pointer that let go.
    pub pointer: PointerId,
    /// Where that was, in world space.
    pub point: Vec2,
}

/// A body with [`Inertia`](crate::Inertia) that slid, spun or was dragged is now free and still.
///
/// It fires once, whatever stopped the body. After a release with no throw, it fires in the next
/// frame, or at the end of a glide into place. A body without `Inertia` gets it only at the end of
/// a glide, as after a [`DragReturn`](crate::DragReturn).
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameToRest {
    /// The body.
    pub entity: Entity,
}

/// A command that triggers `event`, unless an earlier observer has despawned its target.
pub(crate) fn trigger_if_spawned<E>(event: E) -> impl FnOnce(&mut World) + Send + 'static
where
    E: for<'a> EntityEvent<Trigger<'a>: Default>,
{
    move |world| {
        if world.get_entity(event.event_target()).is_ok() {
            world.trigger(event);
        }
    }
}
