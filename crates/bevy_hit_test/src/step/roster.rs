//! Which entities take part, which have to be described again, and when an id is done with.

use bevy::prelude::*;
use hit_test_2d::detector::Detector;

use super::ids::Ids;
use crate::EndCause;

/// How much room the queue keeps between steps.
const QUEUE_KEPT: usize = 1 << 14;

#[derive(Default)]
pub(crate) struct Roster {
    pub ids: Ids,
    statuses: Vec<Status>,
    /// To be described again in the next step.
    queued: Vec<u32>,
    /// Perhaps unused, but still needed to report this step's ends.
    leaving: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Status {
    /// Why its shape takes no part, or `None` if it does.
    absence: Option<EndCause>,
    is_queued: bool,
}

impl Status {
    const NEW: Self = Self { absence: Some(EndCause::ShapeRemoved), is_queued: false };
}

impl Roster {
    pub fn id_or_new(&mut self, entity: Entity) -> u32 {
        let id = self.ids.id_or_new(entity);
        self.statuses.resize(self.ids.len(), Status::NEW);
        id
    }

    pub fn absence(&self, id: u32) -> Option<EndCause> {
        self.statuses[id as usize].absence
    }

    /// Records how describing the entity went.
    pub fn set_absence(&mut self, id: u32, absence: Option<EndCause>) {
        let status = &mut self.statuses[id as usize];
        status.absence = absence;
        self.ids.set_stale(id, absence.is_some() || status.is_queued);
        if absence.is_some() {
            self.leaving.push(id);
        }
    }

    pub fn queue(&mut self, id: u32) {
        if !std::mem::replace(&mut self.statuses[id as usize].is_queued, true) {
            self.queued.push(id);
            self.ids.set_stale(id, true);
        }
    }

    pub fn queue_all(&mut self) {
        self.ids.in_use().collect::<Vec<_>>().into_iter().for_each(|id| self.queue(id));
    }

    pub fn next_queued(&mut self) -> Option<u32> {
        let id = self.queued.pop()?;
        self.statuses[id as usize].is_queued = false;
        Some(id)
    }

    /// Notes that a body may have lost its last part.
    pub fn may_release(&mut self, id: u32) {
        self.leaving.push(id);
    }

    /// Frees the ids that fell out of use in this step, once its ends are known.
    pub fn release(&mut self, detector: &Detector) {
        // Spawning a level queues every shape, and few steps after it do.
        self.queued.shrink_to(QUEUE_KEPT);
        while let Some(id) = self.leaving.pop() {
            let Status { absence, is_queued } = self.statuses[id as usize];
            let has_shape = matches!(absence, None | Some(EndCause::Invalid));
            if !(has_shape || is_queued || detector.has_parts(id)) {
                self.ids.free(id);
                self.statuses[id as usize] = Status::NEW;
            }
        }
        if self.ids.shrink() {
            self.statuses.truncate(self.ids.len());
            self.statuses.shrink_to_fit();
            self.queued.shrink_to_fit();
            self.leaving.shrink_to_fit();
        }
    }
}
