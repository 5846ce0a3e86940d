//! Which entities take part, which have to be defined again, and when an id is done with.

use bevy::prelude::*;
use hit_test_2d::archive::{Archive, Edits};
use hit_test_2d::world::CollisionWorld;

use super::ids::{Ids, lengthen};
use crate::EndCause;

/// How much room the queue keeps between steps.
const QUEUE_KEPT: usize = 1 << 14;

#[derive(Default)]
pub(crate) struct Registry {
    pub ids: Ids,
    statuses: Vec<Status>,
    /// To be defined again in the next step.
    queued: Vec<u32>,
    /// Perhaps unused, but still needed to report this step's ends.
    leaving: Vec<u32>,
    /// The ids whose [`Member`] has changed.
    edits: Edits,
}

/// Whether an entity's shape takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Present,
    /// The collision world keeps its definition, and its moves are passed over.
    SwitchedOff,
    Invalid,
    /// Its id is given back, unless it is a body with parts.
    Gone(EndCause),
}

impl Presence {
    /// What its pairs end for, if they do.
    pub fn cause(self) -> Option<EndCause> {
        match self {
            Self::Present => None,
            Self::SwitchedOff => Some(EndCause::Disabled),
            Self::Invalid => Some(EndCause::Invalid),
            Self::Gone(cause) => Some(cause),
        }
    }
}

#[derive(Clone, Copy)]
struct Status {
    presence: Presence,
    is_queued: bool,
}

impl Status {
    const NEW: Self = Self { presence: Presence::Gone(EndCause::ShapeRemoved), is_queued: false };
}

impl Registry {
    pub fn id_or_new(&mut self, entity: Entity) -> u32 {
        self.ids.id(entity).unwrap_or_else(|| {
            let id = self.ids.add(entity);
            lengthen(&mut self.statuses, self.ids.len(), Status::NEW);
            self.edits.note(id);
            id
        })
    }

    pub fn presence(&self, id: u32) -> Presence {
        self.statuses[id as usize].presence
    }

    /// Records how defining the entity went.
    pub fn set_presence(&mut self, id: u32, presence: Presence) {
        let status = &mut self.statuses[id as usize];
        if std::mem::replace(&mut status.presence, presence) != presence {
            self.edits.note(id);
        }
        self.ids.set_stale(id, presence != Presence::Present || status.is_queued);
        if let Presence::Gone(_) = presence {
            self.leaving.push(id);
        }
    }

    pub fn queue(&mut self, id: u32) {
        if !std::mem::replace(&mut self.statuses[id as usize].is_queued, true) {
            self.queued.push(id);
            self.ids.set_stale(id, true);
        }
    }

    pub fn queue_entity(&mut self, entity: Entity) {
        let id = self.id_or_new(entity);
        self.queue(id);
    }

    /// For a shape that has moved, and could not simply be placed.
    pub fn queue_unless_switched_off(&mut self, entity: Entity) {
        let id = self.id_or_new(entity);
        if self.presence(id) != Presence::SwitchedOff {
            self.queue(id);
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
    pub fn release(&mut self, world: &mut CollisionWorld) {
        // Spawning a level queues every shape, and few steps after it do.
        self.queued.shrink_to(QUEUE_KEPT);
        while let Some(id) = self.leaving.pop() {
            let Status { presence, is_queued } = self.statuses[id as usize];
            if matches!(presence, Presence::Gone(_)) && !is_queued && !world.has_parts(id) {
                self.ids.free(id);
                self.statuses[id as usize] = Status::NEW;
                self.edits.note(id);
                _ = world.set_order(id, None);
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

/// The holder of an id in a snapshot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Member {
    pub entity: Entity,
    presence: Presence,
}

impl Member {
    /// `None` if it stays as it is.
    pub fn mapped(&self, mapper: &mut impl EntityMapper) -> Option<Self> {
        Some(Self { entity: mapper.get_mapped(self.entity), ..*self }).filter(|it| it != self)
    }
}

/// What came of restoring a registry.
pub(crate) struct Turnover {
    /// The living that held an id which has changed hands, each with that id.
    pub ousted: Vec<(u32, Entity)>,
    /// The first that took part in the snapshot, but whose entity is gone.
    pub lost: Option<Entity>,
}

impl Registry {
    pub(crate) fn save(&self, earlier: &Archive<Member>) -> Archive<Member> {
        earlier.updated(&self.edits, self.ids.len(), |id| self.member(id))
    }

    /// Whoever gains or loses an id by it is queued.
    pub(crate) fn restore(
        &mut self,
        saved: &Archive<Member>,
        is_alive: impl Fn(Entity) -> bool,
    ) -> Turnover {
        let changes: Vec<_> = (saved.outdated(&self.edits, self.ids.len()))
            .filter(|&(id, member)| self.member(id).as_ref() != member)
            .collect();
        let lost = (changes.iter().filter_map(|&(_, member)| member))
            .find(|it| it.presence == Presence::Present && !is_alive(it.entity))
            .map(|it| it.entity);
        let holder = |&(id, _): &(u32, _)| Some((id, self.ids.get(id).filter(|&it| is_alive(it))?));
        let ousted: Vec<_> = changes.iter().filter_map(holder).collect();
        let owners: Vec<_> = changes.iter().map(|&(id, it)| (id, it.map(|it| it.entity))).collect();
        self.ids.reassign(&owners, &is_alive);
        self.statuses.resize(self.ids.len(), Status::NEW);
        for (id, member) in changes {
            self.edits.note(id);
            if let Some(member) = member {
                self.statuses[id as usize].presence = member.presence;
                self.queue(id);
            } else {
                self.statuses[id as usize] = Status::NEW;
            }
        }
        self.queued.retain(|&id| self.statuses[id as usize].is_queued);
        // In the order of their ids, so that they are likely to get the same ones again.
        ousted.iter().for_each(|&(_, entity)| self.queue_entity(entity));
        Turnover { ousted, lost }
    }

    fn member(&self, id: u32) -> Option<Member> {
        Some(Member { entity: self.ids.get(id)?, presence: self.presence(id) })
    }
}
