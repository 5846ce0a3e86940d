//! Takes each settling body a step nearer to its place.

use bevy::prelude::*;

use crate::CameToRest;
use crate::bodies::Bodies;
use crate::bodies::settling::Settling;
use crate::events::trigger_if_spawned;
use crate::fault::Fault;
use crate::grip::{Grip, Grips};

pub(crate) fn settle_bodies(grips: Res<Grips>, mut bodies: Bodies) {
    bodies.warnings.start_run();
    for (entity, mut settling) in core::mem::take(&mut bodies.settlings.0) {
        // One that is being grabbed waits, for the grip to learn where it was going.
        let is_grabbed = |grip: &Grip| grip.body == entity || bodies.are_grouped(grip.body, entity);
        let goes_on = grips.0.iter().any(is_grabbed)
            || bodies.advance(entity, &mut settling).unwrap_or_else(|fault| {
                bodies.warnings.cannot_move(entity, fault);
                false
            });
        if goes_on {
            bodies.settlings.0.insert(entity, settling);
        } else if bodies.inertias.contains(entity) {
            bodies.unsettled.insert(entity);
        } else {
            bodies.commands.queue(trigger_if_spawned(CameToRest { entity }));
        }
    }
}

impl Bodies<'_, '_> {
    fn advance(&mut self, body: Entity, settling: &mut Settling) -> Result<bool, Fault> {
        let is_pushed = self.inertias.get(body).is_ok_and(|it| it.velocity != Vec2::ZERO);
        if is_pushed || self.settings(body).is_none() {
            return Ok(false);
        }
        self.track(&mut settling.place);
        let mut pose = self.hierarchy.pose(body)?;
        let is_held_up = self.has_only_fallen_short(body, settling.errand);
        // An inventory pauses the game, and its items must still go home.
        let seconds = if self.is_paused() { self.real_time.delta() } else { self.time.delta() };
        let goes_on = settling.advance(&mut pose, seconds.as_secs_f64(), is_held_up);
        self.hierarchy.store(body, pose)?;
        settling.errand = self.errand(body);
        Ok(goes_on)
    }
}
