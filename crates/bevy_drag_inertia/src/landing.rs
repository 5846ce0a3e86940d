//! Decides where a body goes when its grip ends.

use bevy::{math::DVec2, prelude::*};

use crate::{
    DragSnap, Inertia,
    bodies::{Bodies, Settings},
    homing::{Homing, Place},
    pose::{Pose, direction, wrap},
};

/// How a body was found when it was grabbed.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    /// In the world.
    pub origin: DVec2,
    /// Where it belongs: where it was, or where it was gliding to.
    home: Place,
    motion: Motion,
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Still,
    Sliding,
    Homing,
}

/// What a grip leaves its body with.
pub(crate) struct Parting {
    pub start: Start,
    pub dragged: bool,
    pub zone: Option<Entity>,
    pub throw: Inertia,
}

impl Bodies<'_, '_> {
    /// Notes what a body is doing as it is grabbed, and ends its glide.
    pub fn interrupt(&mut self, body: Entity, pose: &Pose) -> Start {
        let origin = pose.origin();
        let parent = self.hierarchy.ancestors(body).next();
        let anchor = parent.map(|parent| (parent, self.hierarchy.local(body).translation));
        let here = Place { point: origin, angle: pose.angle(), anchor };

        let leader = self.carried.get(body).map_or(body, |carried| carried.by);
        let (home, motion) = match self.homings.get(leader) {
            Some(homing) if leader == body => (homing.place, Motion::Homing),
            Some(Homing { place, left_at, .. }) => {
                let turn = wrap(place.angle - left_at.angle());
                let point = place.point + direction(turn).rotate(origin - left_at.origin());
                (Place { point, angle: here.angle + turn, anchor: None }, Motion::Homing)
            }
            None if self.is_moving(leader) => (here, Motion::Sliding),
            None => (here, Motion::Still),
        };
        self.homings.stop(body);
        Start { origin, home, motion }
    }

    /// Sends a body on its way, and says whether it keeps its throw.
    pub fn land(&mut self, body: Entity, parting: &Parting) -> bool {
        let (Some(settings), Ok(mut pose)) = (self.settings(body), self.hierarchy.pose(body))
        else {
            return true;
        };
        let Some((mut place, seconds)) = self.destination(body, &pose, &settings, parting) else {
            if settings.snap.is_some() && !parting.throw.is_at_rest() {
                self.unsettled.insert_thrown(body);
            }
            return parting.zone.is_none();
        };
        self.track(&mut place);
        if seconds > 0.0 {
            self.homings.start(body, Homing::new(&pose, place, seconds));
        } else {
            place.approach(&mut pose, 1.0);
            match self.hierarchy.store(body, pose) {
                Ok(_) => self.carry(body),
                Err(fault) => self.warnings.cannot_move(body, fault),
            }
        }
        false
    }

    /// Where the body is to glide, and in how many seconds. `None` leaves it to its inertia.
    fn destination(
        &self,
        body: Entity,
        pose: &Pose,
        settings: &Settings,
        parting: &Parting,
    ) -> Option<(Place, f64)> {
        let Parting { start, dragged, zone, throw } = *parting;
        let has_inertia = self.inertias.contains(body);
        let short = if has_inertia { Homing::SHORT } else { 0.0 };
        let back = settings.returns.map(|returns| f64::from(returns.seconds));
        match (dragged, start.motion) {
            // A click moves nothing, and only pauses a glide.
            (false, Motion::Still) => return None,
            (false, Motion::Homing) => return Some((start.home, back.unwrap_or(short))),
            (true, _) if zone.is_none() && back.is_some() => return Some((start.home, back?)),
            _ => {}
        }

        let confines = self.convoys.confines(body, settings.bounds.as_ref());
        let snap = settings.snap.unwrap_or_default();
        let centering = zone.filter(|&zone| self.zones.get(zone).is_ok_and(|zone| zone.centers));
        if let Some(zone) = centering
            && let Some(centre) = self.hierarchy.locate(zone, Vec3::ZERO)
        {
            let mut centred = *pose;
            centred.move_to(centre);
            let mut place = Place::snapped(&centred, &DragSnap::angles(snap.angle_step), confines);
            // Where the bounds keep it off the centre, it does not follow the zone either.
            place.anchor = (place.point == centred.origin()).then_some((zone, Vec3::ZERO));
            return Some((place, short));
        }
        let slides = has_inertia && zone.is_none() && !throw.is_at_rest();
        (settings.snap.is_some() && !slides).then(|| (Place::snapped(pose, &snap, confines), short))
    }
}
