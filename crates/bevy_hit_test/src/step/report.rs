//! Turns the collision world's findings into messages and entity events.

use std::any::TypeId;

use bevy::prelude::*;
use hit_test_2d::world::{Ended, Pair, TooManyPairs};

use crate::events::delivery::{Channel, Delivery};
use crate::state::HitWorld;
use crate::{Collision, CollisionEnd, CollisionStart, EndCause, HitSpace, HitTestOverload};

/// The events that have observers. Those may use and change anything, so they run from copies.
#[derive(Default)]
pub(super) struct Outbox {
    starts: Vec<CollisionStart>,
    ends: Vec<CollisionEnd>,
}

/// The component that stands in for a despawn, if there is one.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub(crate) struct DespawnMarker(Option<TypeId>);

impl DespawnMarker {
    pub fn of<C: Component>() -> Self {
        Self(Some(TypeId::of::<C>()))
    }
}

fn is_despawned(world: &World, entity: Entity) -> bool {
    let marker = world.get_resource::<DespawnMarker>().and_then(|it| it.0);
    let is_marked = |it: EntityRef| marker.is_some_and(|marker| it.contains_type_id(marker));
    world.get_entity(entity).map_or(true, is_marked)
}

pub(super) fn report(world: &mut World, mut outbox: Local<Outbox>) {
    world.try_resource_scope(|world, hits: Mut<HitWorld>| {
        let hits = hits.into_inner();
        if std::mem::take(&mut hits.unreported) {
            hits.timings.lap();
            world.try_resource_scope(|world, mut delivery: Mut<Delivery>| {
                write_messages(world, hits, &mut delivery, &mut outbox);
            });
            hits.registry.release(&mut hits.world);
            hits.timings.report = hits.timings.lap();
        }
    });
    trigger(world, &mut outbox.ends, CollisionEnd::flipped);
    trigger(world, &mut outbox.starts, CollisionStart::flipped);
}

fn write_messages(
    world: &mut World,
    hits: &HitWorld,
    delivery: &mut Delivery,
    outbox: &mut Outbox,
) {
    let collision_world = &hits.world;
    hits.registry.ids.warm(match delivery.writes_collisions {
        true => collision_world.counts().pairs,
        false => collision_world.started().count(),
    });
    if collision_world.may_have_orders() {
        let ends = collision_world.ended().map(|it| (end(world, hits, it), it.bodies, it.shapes));
        outbox.ends = hits.in_order(ends, CollisionEnd::flipped);
    } else {
        outbox.ends.extend(collision_world.ended().map(|ended| end(world, hits, ended)));
    }
    delivery
        .ends
        .send(world, outbox.ends.len(), |messages| messages.extend(outbox.ends.iter().copied()));

    let starts = || {
        hits.collisions(collision_world.started())
            .map(|Collision { entity, other, contact }| CollisionStart { entity, other, contact })
    };
    delivery.starts.send(world, collision_world.started().count(), |messages| {
        starts().for_each(|start| _ = messages.write(start));
    });
    if is_observed::<CollisionStart>(world) {
        outbox.starts.extend(starts());
    }
    if !is_observed::<CollisionEnd>(world) {
        outbox.ends.clear();
    }

    if delivery.writes_collisions {
        write_collisions(world, hits, &mut delivery.collisions);
    }
    delivery.overloads.send(world, collision_world.overloads().len(), |messages| {
        messages.extend(collision_world.overloads().map(
            |TooManyPairs { limit, place, space, .. }| HitTestOverload {
                limit,
                place,
                space: HitSpace(space),
            },
        ));
    });
}

fn write_collisions(world: &mut World, hits: &HitWorld, channel: &mut Channel<Collision>) {
    let collision_world = &hits.world;
    if collision_world.overloads().len() == 0 && !collision_world.may_have_orders() {
        channel.send(world, collision_world.counts().pairs, |messages| {
            for batch in collision_world.pairs() {
                messages.write_batch(batch.map(|pair| hits.collision(pair)));
            }
        });
    } else {
        let is_tested =
            |pair: &&Pair| !collision_world.is_overloaded(collision_world.space(pair.shapes[0]));
        let pairs = || collision_world.pairs().flatten().filter(is_tested);
        channel.send(world, pairs().count(), |messages| messages.extend(hits.collisions(pairs())));
    }
}

fn is_observed<E: Event>(world: &World) -> bool {
    let observers = world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key));
    observers
        .is_some_and(|all| !all.global_observers().is_empty() || !all.entity_observers().is_empty())
}

fn trigger<E>(world: &mut World, events: &mut Vec<E>, flipped: fn(&E) -> E)
where
    E: for<'a> EntityEvent<Trigger<'a>: Default> + Copy,
{
    if events.capacity() > 4 * events.len() + 4096 {
        events.shrink_to_fit();
    }
    for event in events.drain(..).flat_map(|event| [event, flipped(&event)]) {
        if !is_despawned(world, event.event_target()) {
            world.trigger(event);
            // What an observer despawned must not hear the events that follow.
            world.flush();
        }
    }
}

#[inline]
fn end(world: &World, hits: &HitWorld, ended: &Ended) -> CollisionEnd {
    let [entity, other] = ended.bodies.map(|id| hits.registry.ids.entity(id));
    let cause = if hits.only_moves { EndCause::Separated } else { cause(world, hits, ended) };
    CollisionEnd { entity, other, cause }
}

fn cause(world: &World, hits: &HitWorld, ended: &Ended) -> EndCause {
    let HitWorld { world: collision_world, registry, .. } = hits;
    let cause_on = |side: usize| {
        let (body, shape) = (ended.bodies[side], ended.shapes[side]);
        let absence = registry.presence(shape).cause().map(|cause| match cause {
            EndCause::Disabled if is_despawned(world, registry.ids.entity(shape)) => {
                EndCause::Despawned
            }
            cause => cause,
        });
        if body != shape && is_despawned(world, registry.ids.entity(body)) {
            Some(EndCause::Despawned)
        } else if body != shape && absence == Some(EndCause::Despawned) {
            Some(EndCause::ShapeRemoved)
        } else {
            absence.or((collision_world.body(shape) != body || !collision_world.contains(shape))
                .then_some(EndCause::ShapeRemoved))
        }
    };
    let [a, b] = ended.shapes;
    let otherwise = if !collision_world.may_pair(a, b) {
        EndCause::Filtered
    } else if collision_world.is_overloaded(collision_world.space(a)) {
        EndCause::Overloaded
    } else {
        EndCause::Separated
    };
    [cause_on(0), cause_on(1)].into_iter().flatten().fold(otherwise, EndCause::min)
}
