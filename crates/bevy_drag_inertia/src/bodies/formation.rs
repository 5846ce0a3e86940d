//! The shape of a group that one body leads, and the room that it has to move in.

use bevy::{
    ecs::entity::EntityHashMap,
    math::{DMat2, DVec2},
    prelude::*,
};

use super::holdup::Errand;
use super::start::Start;
use crate::DragBounds;
use crate::glide::Walls;
use crate::pose::{Pose, direction, turn_between};

/// Each formation by its leader, from the grab until it is put down or its throw has ended. None is empty.
#[derive(Resource, Default)]
pub(crate) struct Formations(pub EntityHashMap<Formation>);

impl Formations {
    pub fn confines<'a>(&'a self, body: Entity, own: Option<&'a DragBounds>) -> Confines<'a> {
        Confines { own, formation: self.0.get(&body) }
    }

    /// The bodies that `leader` carries.
    pub fn members(&self, leader: Entity) -> impl Iterator<Item = Entity> {
        self.0.get(&leader).into_iter().flat_map(|formation| &formation.members).map(|it| it.body)
    }

    /// `leader`, and then the bodies that it carries.
    pub fn group(&self, leader: Entity) -> impl Iterator<Item = Entity> {
        [leader].into_iter().chain(self.members(leader))
    }
}

pub(crate) struct Formation {
    pub members: Vec<Member>,
    /// The leader's axes when the members were last placed.
    axes: DMat2,
    /// How much a pinch has scaled the leader since then.
    growth: f64,
}

/// A carried body, as it was last placed.
pub(crate) struct Member {
    pub body: Entity,
    /// From the leader's origin to its own, in the world.
    pub offset: DVec2,
    axes: DMat2,
    /// In its parent's space.
    origin: Vec2,
    pub errand: Errand,
    pub bounds: Option<DragBounds>,
    pub start: Start,
    /// Whether it is beneath another of the group, which moves it already.
    pub rides: bool,
}

/// What the members have to do to catch up with their leader.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    origin: DVec2,
    turn: f64,
    growth: f64,
    /// The turn and the growth together.
    matrix: DMat2,
}

impl Formation {
    pub fn new(leader: &Pose) -> Self {
        Self { members: Vec::new(), axes: leader.axes(), growth: 1.0 }
    }

    fn lead(&self, leader: &Pose) -> Lead {
        // Flipping a card over is no turn.
        let (turn, growth) = (turn_between(self.axes, leader.axes()).unwrap_or(0.0), self.growth);
        let x_axis = direction(turn) * growth;
        Lead {
            origin: leader.origin(),
            turn,
            growth,
            matrix: DMat2::from_cols(x_axis, x_axis.perp()),
        }
    }

    /// The lead since the last call, which every member must then follow.
    pub fn take_lead(&mut self, leader: &Pose) -> Lead {
        let lead = self.lead(leader);
        (self.axes, self.growth) = (leader.axes(), 1.0);
        lead
    }

    /// Takes on a pinch of the leader, unless that would make the group too large for its bounds.
    pub fn try_pinch(
        &mut self,
        [before, after]: [&Pose; 2],
        growth: f64,
        own: Option<&DragBounds>,
    ) -> bool {
        let excess = |formation: &Self, pose| {
            let room = Confines { own, formation: Some(formation) }.shared_room(pose);
            room.map_or(0.0, |room| (room.min - room.max).max_element().max(0.0))
        };
        let (allowed, former) = (excess(self, before), self.growth);
        self.growth *= growth;
        let fits = excess(self, after) <= allowed;
        if !fits {
            self.growth = former;
        }
        fits
    }
}

impl Member {
    pub fn new(body: Entity, pose: &Pose, leader: &Pose, start: Start) -> Self {
        let (offset, axes) = (pose.origin() - leader.origin(), pose.axes());
        let (origin, errand) = (pose.local_origin(), Errand::none(pose));
        Self { body, offset, axes, origin, errand, bounds: None, start, rides: false }
    }

    pub fn is_where_it_was_left(&self, pose: &Pose) -> bool {
        pose.local_origin() == self.origin
    }

    pub fn follow(&mut self, pose: &mut Pose, lead: Lead) {
        self.offset = lead.matrix * self.offset;
        if self.rides {
            self.axes = lead.matrix * self.axes;
            return;
        }
        self.start.note_growth(lead.growth);
        pose.turn(lead.turn);
        pose.scale(lead.growth);
        pose.move_to(lead.origin + self.offset);
        (self.axes, self.origin) = (pose.axes(), pose.local_origin());
    }
}

/// The bounds of a body, and of all that it carries.
#[derive(Clone, Copy)]
pub(crate) struct Confines<'a> {
    own: Option<&'a DragBounds>,
    formation: Option<&'a Formation>,
}

impl Confines<'_> {
    /// Where the origin of a body that is turned and scaled like `pose` may go.
    pub fn walls(self, pose: &Pose) -> Option<Walls> {
        let room = self.shared_room(pose)?;
        Some(if self.formation.is_some() {
            Walls::new(room.min, room.max, room.bounce)
        } else {
            room
        })
    }

    /// Its `min` is beyond its `max` if there is none.
    fn shared_room(self, pose: &Pose) -> Option<Walls> {
        let own = self.own.map(|bounds| bounds.walls(pose.axes()));
        let Some(formation) = self.formation else { return own };
        let matrix = formation.lead(pose).matrix;
        let of_members = formation.members.iter().filter_map(|member| {
            let walls = member.bounds?.walls(matrix * member.axes);
            let offset = matrix * member.offset;
            Some(Walls { min: walls.min - offset, max: walls.max - offset, ..walls })
        });
        own.into_iter().chain(of_members).reduce(|all, one| Walls {
            min: all.min.max(one.min),
            max: all.max.min(one.max),
            ..all
        })
    }
}
