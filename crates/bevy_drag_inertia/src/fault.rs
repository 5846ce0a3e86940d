//! Warnings about bad input, given once however long it lasts.

use core::{fmt, mem};

use bevy::{platform::collections::HashSet, prelude::*};

/// Why a body cannot be moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    NotFinite,
    CollapsedParent,
    OutOfRange,
    NoCamera,
}

impl Fault {
    fn cause(self) -> &'static str {
        match self {
            Self::NotFinite => "its `Transform` or an ancestor's has a NaN or an infinity",
            Self::CollapsedParent => "an ancestor has zero scale or is seen edge-on",
            Self::OutOfRange => "its `Transform` would no longer be finite",
            Self::NoCamera => "the camera that picked it is gone or has no usable view",
        }
    }
}

/// What one system warned about in this run and the last. Remembering no more than that keeps
/// despawned entities from piling up, and warns afresh about a fault that comes back.
#[derive(Default)]
pub(crate) struct Warnings {
    previous: HashSet<(Entity, &'static str)>,
    current: HashSet<(Entity, &'static str)>,
}

impl Warnings {
    pub fn start_run(&mut self) {
        mem::swap(&mut self.previous, &mut self.current);
        self.current.clear();
    }

    /// Warns unless `entity` already had a warning about `topic`.
    pub fn warn(&mut self, entity: Entity, topic: &'static str, message: fmt::Arguments) {
        if self.current.insert((entity, topic)) && !self.previous.contains(&(entity, topic)) {
            warn!("Entity {entity}: {message}");
        }
    }

    pub fn cannot_move(&mut self, entity: Entity, fault: Fault) {
        let cause = fault.cause();
        self.warn(entity, cause, format_args!("cannot move, because {cause}"));
    }
}
