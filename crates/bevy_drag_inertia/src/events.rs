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
    /// The pointer that held it.
    pub pointer: PointerId,
    /// The throw, in world units a second. It is reported even for a body without `Inertia`.
    pub velocity: Vec2,
    /// The throw's spin, in radians a second, anticlockwise.
    pub spin: f32,
    /// Whether the pointer passed [`Draggable::threshold`](crate::Draggable::threshold). If not,
    /// this was a click.
    pub dragged: bool,
    /// Whether the drag was cut short, so that nothing is thrown: the touch was cancelled, the
    /// window lost focus, the pointer or camera went away, the body's transform became unusable, or
    /// the body was disabled or lost `Draggable` or `Held`.
    pub cancelled: bool,
}

/// A body with [`Inertia`](crate::Inertia) that slid, spun or was dragged is now free and still.
///
/// It fires once, whatever stopped the body. After a release with no throw, it fires in the next
/// frame.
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
