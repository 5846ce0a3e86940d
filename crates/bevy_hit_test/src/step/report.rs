//! Turns the detector's findings into messages and entity events.

use bevy::prelude::*;
use hit_test_2d::detector::Ended;

use super::HitWorld;
use super::backlog::Shrinker;
use crate::{Collision, CollisionEnd, CollisionStart, EndCause};

/// The events that have observers. Those may use and change anything, so they run from copies.
#[derive(Default)]
pub(super) struct Outbox {
    starts: Vec<CollisionStart>,
    ends: Vec<CollisionEnd>,
}

pub(super) fn report(world: &mut World, mut outbox: Local<Outbox>, mut shrinker: Local<Shrinker>) {
    let Outbox { starts, ends } = &mut *outbox;
    world.try_resource_scope(|world, hits: Mut<HitWorld>| {
        let hits = hits.into_inner();
        if !std::mem::take(&mut hits.unreported) {
            return;
        }
        hits.timings.lap();
        hits.slots.warm(hits.detector.counts().pairs);
        write(world, ends, hits.detector.ended(), |world, ended| end(world, hits, ended));
        write(world, starts, hits.detector.started(), |_, pair| {
            let Collision { entity, other, contact } = hits.collision(pair);
            CollisionStart { entity, other, contact }
        });
        if let Some(overload) = hits.overload {
            world.write_message(overload);
        } else if let Some(mut messages) = world.get_resource_mut::<Messages<Collision>>() {
            for batch in hits.detector.pairs() {
                messages.write_batch(batch.map(|pair| hits.collision(pair)));
            }
        }
        hits.slots.release();
        hits.timings.report = hits.timings.lap();
    });
    shrinker.after_step(world);
    trigger(world, ends, CollisionEnd::flipped);
    trigger(world, starts, CollisionStart::flipped);
}

/// Writes a message for each change, and a copy if anything observes that kind of event.
fn write<C, E: Message + Event + Copy>(
    world: &mut World,
    copies: &mut Vec<E>,
    changes: impl Iterator<Item = C>,
    event: impl Fn(&World, C) -> E,
) {
    let mut changes = changes.peekable();
    if changes.peek().is_none() {
        return;
    }
    let observers = world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key));
    let observed = observers.is_some_and(|all| {
        !all.global_observers().is_empty() || !all.entity_observers().is_empty()
    });
    world.try_resource_scope(|world, messages: Mut<Messages<E>>| {
        let messages = messages.into_inner();
        changes.map(|change| event(world, change)).for_each(|event| {
            messages.write(event);
            if observed {
                copies.push(event);
            }
        });
    });
}

fn trigger<E>(world: &mut World, events: &mut Vec<E>, flipped: fn(&E) -> E)
where
    E: for<'a> EntityEvent<Trigger<'a>: Default> + Copy,
{
    if events.capacity() > 4 * events.len() + 4096 {
        events.shrink_to_fit();
    }
    for event in events.drain(..).flat_map(|event| [event, flipped(&event)]) {
        if world.entities().contains_spawned(event.event_target()) {
            world.trigger(event);
            // What an observer despawned must not hear the events that follow.
            world.flush();
        }
    }
}

#[inline]
fn end(world: &World, hits: &HitWorld, ended: &Ended) -> CollisionEnd {
    let [entity, other] = ended.bodies.map(|id| hits.slots.entity(id));
    let cause = if hits.only_moves { EndCause::Separated } else { cause(world, hits, ended) };
    CollisionEnd { entity, other, cause }
}

fn cause(world: &World, hits: &HitWorld, ended: &Ended) -> EndCause {
    let HitWorld { detector, slots, .. } = hits;
    let cause_on = |side: usize| {
        let (body, shape) = (ended.bodies[side], ended.shapes[side]);
        let absence = slots.get(shape).absence;
        if body != shape && !world.entities().contains_spawned(slots.entity(body)) {
            Some(EndCause::Despawned)
        } else if body != shape && absence == Some(EndCause::Despawned) {
            Some(EndCause::ShapeRemoved)
        } else {
            absence.or((slots.body(shape) != body || !detector.contains(shape))
                .then_some(EndCause::ShapeRemoved))
        }
    };
    let [a, b] = ended.shapes.map(|shape| detector.layers(shape));
    let otherwise = if a.pairs_with(b) { EndCause::Separated } else { EndCause::Filtered };
    [cause_on(0), cause_on(1)].into_iter().flatten().fold(otherwise, EndCause::min)
}
