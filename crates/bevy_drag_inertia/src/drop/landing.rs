//! Decides where a body and its group go when its grip ends.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::bodies::formation::Member;
use crate::bodies::settling::{Place, Settling};
use crate::bodies::start::{Motion, Start};
use crate::bodies::{Bodies, Settings};
use crate::grip::targets::Landing;
use crate::pose::{Pose, direction, wrap};
use crate::{DragSnap, Inertia};

/// What a grip leaves its body with.
pub(crate) struct Parting {
    pub start: Start,
    pub dragged: bool,
    pub zone: Option<Entity>,
    pub throw: Inertia,
}

#[derive(Clone, Copy)]
enum Destination {
    /// The group stays together for as long as it slides.
    Throw,
    /// Each stays, or goes on with the glide that the grab has paused.
    Stay,
    /// Each goes to its own home.
    Home,
    /// The members keep their places around this one.
    Place(Place),
}

impl Bodies<'_, '_> {
    /// Sends a body and its group on their way, and says whether it keeps its throw.
    pub fn land(&mut self, body: Entity, parting: &Parting) -> bool {
        let (Some(settings), Ok(pose)) = (self.settings(body), self.hierarchy.pose(body)) else {
            return true;
        };
        let short = if self.inertias.contains(body) { Settling::SHORT } else { 0.0 };
        let back = settings.returns.map_or(short, |returns| returns.seconds.into());
        let destination = self.destination(body, &pose, &settings, parting);
        if let Destination::Throw = destination {
            if settings.snap.is_some() {
                self.unsettled.insert_thrown(body);
            }
            return true;
        }

        let members = self.disband(body).into_iter().filter(|member| !member.rides);
        let members = members.map(|Member { body, start, .. }| (body, start));
        for (each, start) in members.chain([(body, parting.start)]) {
            let Ok(own) = self.hierarchy.pose(each) else { continue };
            let goes_home = matches!(destination, Destination::Home);
            match destination {
                Destination::Place(place) if each == body => self.send(each, own, place, short),
                Destination::Place(place) => {
                    self.send(each, own, self.beside(&place, &pose, &own), short);
                }
                _ if goes_home || (!parting.dragged && start.motion == Motion::Settling) => {
                    let home = start.home(&own, self.hierarchy.parent(each));
                    self.send(each, own, home, back);
                    self.announce_arrival(each);
                }
                _ => {}
            }
        }
        let is_paused_glide = !parting.dragged && parting.start.motion == Motion::Settling;
        matches!(destination, Destination::Stay) && parting.zone.is_none() && !is_paused_glide
    }

    /// The zones were found before this frame's changes to the group. A newcomer goes with its leader.
    pub fn still_in_hand(&self, leader: Entity, found: &[Landing]) -> Vec<Landing> {
        let zones: EntityHashMap<_> = found.iter().map(|it| (it.body, it.zone)).collect();
        let landing =
            |body| Some(Landing { body, zone: *zones.get(&body).or(zones.get(&leader))? });
        self.formations.group(leader).filter_map(landing).collect()
    }

    /// Breaks a group up, and puts each member down on a zone of its own.
    pub fn land_members_apart(&mut self, leader: Entity, drops: &[Landing]) {
        for Member { body, start, .. } in self.disband(leader).into_iter().filter(|it| !it.rides) {
            let zone = drops.iter().find(|it| it.body == body).map(|it| it.zone);
            self.land(body, &Parting { start, dragged: true, zone, throw: default() });
        }
    }

    fn destination(
        &self,
        body: Entity,
        pose: &Pose,
        settings: &Settings,
        parting: &Parting,
    ) -> Destination {
        let Parting { start, dragged, zone, throw } = *parting;
        // A slide would wait for the pause to end, and the snap with it.
        let snaps_now = settings.snap.is_some() && self.is_paused();
        let slides =
            self.inertias.contains(body) && zone.is_none() && !throw.is_at_rest() && !snaps_now;
        match (dragged, start.motion) {
            (true, _) if zone.is_none() && settings.returns.is_some() => return Destination::Home,
            // A click moves nothing, and only pauses a glide.
            (false, Motion::Settling) => return Destination::Stay,
            _ if slides => return Destination::Throw,
            (false, Motion::Still) => return Destination::Stay,
            _ => {}
        }

        let confines = self.formations.confines(body, settings.bounds.as_ref());
        let centering = zone.filter(|&zone| self.zones.get(zone).is_ok_and(|zone| zone.centers));
        let centre =
            centering.and_then(|zone| Some((zone, self.hierarchy.locate(zone, Vec3::ZERO)?)));
        match (centre, settings.snap) {
            (Some((zone, centre)), snap) => {
                let (mut centred, draggable) = (*pose, settings.draggable.unwrap_or_default());
                centred.shift(draggable.allowed(centre - pose.origin()));
                let angles = DragSnap::angles(snap.unwrap_or_default().angle_step);
                let place = Place::snapped(&centred, &angles, confines);
                // Where an axis or the bounds keep it off the centre, it does not follow the zone.
                let follows = draggable.axis.is_none() && place.point == centred.origin();
                Destination::Place(Place { anchor: follows.then_some((zone, Vec3::ZERO)), ..place })
            }
            (None, Some(snap)) => Destination::Place(Place::snapped(pose, &snap, confines)),
            (None, None) => Destination::Stay,
        }
    }

    /// Where a member goes if its leader goes to `place`.
    fn beside(&self, place: &Place, leader: &Pose, member: &Pose) -> Place {
        let turn = wrap(place.angle - leader.angle());
        let point = place.point + direction(turn).rotate(member.origin() - leader.origin());
        let anchor = place.anchor.map(|(anchor, _)| {
            let global = self.hierarchy.global(anchor);
            let in_world = point.as_vec2().extend(global.translation().z);
            (anchor, global.affine().inverse().transform_point3(in_world))
        });
        Place { anchor, ..Place::new(point, member.angle() + turn) }
    }

    fn send(&mut self, body: Entity, pose: Pose, mut place: Place, seconds: f64) {
        self.track(&mut place);
        if seconds > 0.0 {
            let settling = Settling::new(&pose, place, seconds).after(self.errand(body));
            self.settlings.start(body, settling);
        } else if let Err(fault) = self.hierarchy.store(body, place.reached_by(pose)) {
            self.warnings.cannot_move(body, fault);
        }
    }

    /// Gives a body that is home already a glide of no length, whose end tells the app.
    fn announce_arrival(&mut self, body: Entity) {
        if !self.settlings.contains(body)
            && let Ok(pose) = self.hierarchy.pose(body)
        {
            let here = Place::new(pose.origin(), pose.angle());
            self.settlings.insert(body, Settling::new(&pose, here, 0.0));
        }
    }
}
