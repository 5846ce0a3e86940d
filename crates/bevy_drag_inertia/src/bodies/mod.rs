//! What the systems that move held, carried and settling bodies all work with.

pub(crate) mod formation;
pub(crate) mod holdup;
pub(crate) mod settling;
pub(crate) mod start;
pub(crate) mod unsettled;

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::fault::Warnings;
use crate::hierarchy::Hierarchy;
use crate::repair::Repair;
use crate::{
    Carried, DragBounds, DragGroup, DragPinch, DragReturn, DragSnap, DragToFront, Draggable,
    DropZone, Held, Inertia,
};
use formation::Formations;
use settling::Settlings;
use unsettled::Unsettled;

#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub time: Res<'w, Time>,
    pub real_time: Res<'w, Time<Real>>,
    pub hierarchy: Hierarchy<'w, 's>,
    pub inertias: Query<'w, 's, &'static mut Inertia>,
    pub held: Query<'w, 's, (), With<Held>>,
    pub carried: Query<'w, 's, &'static Carried>,
    pub groups: Query<'w, 's, (Entity, &'static DragGroup), With<Draggable>>,
    pub stacked: Query<'w, 's, (Entity, &'static DragToFront), With<Transform>>,
    pub zones: Query<'w, 's, &'static DropZone>,
    pub formations: ResMut<'w, Formations>,
    pub settlings: ResMut<'w, Settlings>,
    pub unsettled: ResMut<'w, Unsettled>,
    pub warnings: Local<'s, Warnings>,
    settings: Query<
        'w,
        's,
        (
            Option<&'static Draggable>,
            Option<&'static DragBounds>,
            Option<&'static DragSnap>,
            Option<&'static DragPinch>,
            Option<&'static DragReturn>,
        ),
        With<Transform>,
    >,
}

/// Usable copies of a body's components.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub draggable: Option<Draggable>,
    pub bounds: Option<DragBounds>,
    pub snap: Option<DragSnap>,
    pub pinch: Option<DragPinch>,
    pub returns: Option<DragReturn>,
}

impl Bodies<'_, '_> {
    /// `None` for a body that is despawned or disabled.
    pub fn settings(&self, body: Entity) -> Option<Settings> {
        let (draggable, bounds, snap, pinch, returns) = self.settings.get(body).ok()?;
        Some(Settings {
            draggable: draggable.map(Repair::repaired),
            bounds: bounds.copied(),
            snap: snap.map(|snap| snap.along(draggable.and_then(|draggable| draggable.axis))),
            pinch: pinch.map(Repair::repaired),
            returns: returns.map(Repair::repaired),
        })
    }

    /// Whether no virtual time has passed in this frame, for any reason.
    pub fn is_paused(&self) -> bool {
        self.time.delta().is_zero()
    }

    /// Whether both are draggable and in one group.
    pub fn are_grouped(&self, a: Entity, b: Entity) -> bool {
        self.groups.get_many([a, b]).is_ok_and(|[(_, a), (_, b)]| a == b)
    }

    /// Whether the body has an `Inertia` that slides or spins it.
    pub fn is_moving(&self, body: Entity) -> bool {
        self.inertias.get(body).is_ok_and(|inertia| !inertia.is_at_rest())
    }
}
