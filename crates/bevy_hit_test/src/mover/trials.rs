//! Asking about a mover between steps, as the last one left it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hit_test_2d::slide::Slide;
use hit_test_2d::world::Slider;

use super::members::{Members, Membership};
use super::touching::Last;
use super::{OneWays, Touching};
use crate::affine_2d;
use crate::shapes::Compiled;
use crate::state::HitWorld;

/// It has no access to `Transform` or `HitMover`, which the caller is about to write.
#[derive(SystemParam)]
pub(crate) struct Trials<'w, 's> {
    touching: Query<'w, 's, &'static Touching>,
    membership: Membership<'w, 's>,
    pub one_ways: OneWays<'w, 's>,
}

impl Trials<'_, '_> {
    pub fn slide(&self, hits: &HitWorld, mover: Entity, wish: Vec2) -> Option<Slide> {
        self.with(hits, mover, wish, |slider, _| {
            hits.world.slide(slider, self.one_ways.by_id(hits))
        })
    }

    pub fn has_room(&self, hits: &HitWorld, mover: Entity, shape: &Compiled) -> Option<bool> {
        self.with(hits, mover, Vec2::ZERO, |slider, last| {
            let shape = shape.at(last.above * affine_2d(&last.transform.into()));
            hits.world.has_room(slider, &shape, self.one_ways.by_id(hits))
        })
    }

    fn with<T>(
        &self,
        hits: &HitWorld,
        mover: Entity,
        wish: Vec2,
        ask: impl FnOnce(&Slider, &Last) -> T,
    ) -> Option<T> {
        let touching = self.touching.get(mover).ok()?;
        let last = touching.last.as_ref().filter(|it| it.mover == mover)?;
        let (mut step, mut ids) = (touching.lead_into(last.rules.step(wish), hits), Vec::new());
        step.drops_through = false;
        let Members { all, solid } = self.membership.list(mover, hits, &mut ids);
        Some(ask(&last.rules.slider([&ids[all], &ids[solid]], &step, &[]), last))
    }
}
