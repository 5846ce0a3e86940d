//! Starts and cancels drags from code.

use bevy::{
    picking::{
        hover::HoverMap,
        pointer::{PointerId, PointerLocation},
    },
    prelude::*,
};

use super::handover::{Handover, Handovers};
use super::{End, Grips};
use crate::Carried;

/// Adds dragging to `EntityCommands`.
pub trait DragCommandsExt: sealed::Sealed {
    /// Hands this [`Draggable`](crate::Draggable) to a pointer that is down, as if that had pressed
    /// it. The body keeps its distance from the pointer, and whatever that held before is cancelled.
    ///
    /// From an observer of a press, [`Grabbed`](crate::Grabbed) follows in the same frame, and
    /// otherwise in the next. A pointer that is not down, or a body that is not draggable or that
    /// another pointer holds, gets a warning and no drag.
    ///
    /// ```
    /// # use bevy::{picking::pointer::PointerId, prelude::*};
    /// # use bevy_drag_inertia::prelude::*;
    /// fn deal(commands: &mut Commands, deck: Transform, pointer: PointerId) {
    ///     commands.spawn((Draggable::default(), deck)).start_drag(pointer);
    /// }
    /// ```
    fn start_drag(&mut self, pointer: PointerId) -> &mut Self;

    /// Cancels the drag that holds or carries this body, if there is one.
    fn cancel_drag(&mut self) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::prelude::EntityCommands<'_> {}
}

impl DragCommandsExt for EntityCommands<'_> {
    fn start_drag(&mut self, pointer: PointerId) -> &mut Self {
        let body = self.id();
        self.commands().queue(move |world: &mut World| {
            let mut pointers = world.query::<(&PointerId, &PointerLocation)>();
            let found = pointers.iter(world).find(|(id, _)| **id == pointer);
            let location = found.and_then(|(_, location)| location.location.clone());
            let has_picking = world.contains_resource::<HoverMap>();
            match world.get_resource_mut::<Handovers>().filter(|_| has_picking) {
                Some(mut handovers) => handovers.0.push(Handover { body, pointer, location }),
                None => warn!(
                    "Entity {body}: cannot start a drag without `DragInertiaPlugin` and picking"
                ),
            }
        });
        self
    }

    fn cancel_drag(&mut self) -> &mut Self {
        let body = self.id();
        self.commands().queue(move |world: &mut World| {
            let leader = world.get::<Carried>(body).map_or(body, |carried| carried.by);
            if let Some(mut handovers) = world.get_resource_mut::<Handovers>() {
                handovers.0.retain(|handover| handover.body != body);
            }
            if let Some(mut grips) = world.get_resource_mut::<Grips>() {
                for grip in grips.0.iter_mut().filter(|grip| grip.body == leader) {
                    grip.end = Some(End::Cancelled);
                }
            }
        });
        self
    }
}
