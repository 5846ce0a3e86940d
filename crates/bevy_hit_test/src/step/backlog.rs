//! Keeps the message buffers from holding on to memory.
//!
//! Bevy drops old messages only after a fixed step, so that readers in fixed schedules miss none.
//! While virtual time is paused there is no such step, and they would pile up without end.

use bevy::ecs::message::{MessageRegistry, MessageUpdateSystems, ShouldUpdateMessages};
use bevy::prelude::*;
use bevy::reflect::{GetPath, GetTypeRegistration, Typed};
use bevy::time::TimeSystems;

use crate::{Collision, CollisionEnd, CollisionStart, HitTestOverload};

/// Without a fixed step for this many frames, time counts as stopped even if it is not paused.
const STALLED_FRAMES: u32 = 64;

/// How many starts or ends wait for a reader in a fixed schedule while time is stopped.
const MOST_WAITING: usize = 4096;

/// How many steps in a row a buffer must be mostly unused before its memory is given back.
const CALM_STEPS: u32 = 32;

pub(super) fn build(app: &mut App) {
    let drop_backlog = drop_backlog.run_if(time_is_stopped);
    app.add_message::<Collision>()
        .add_message::<CollisionStart>()
        .add_message::<CollisionEnd>()
        .add_message::<HitTestOverload>()
        .add_systems(First, drop_backlog.before(MessageUpdateSystems).before(TimeSystems));
}

fn time_is_stopped(
    registry: Option<Res<MessageRegistry>>,
    time: Option<Res<Time<Virtual>>>,
    mut frames_waited: Local<u32>,
) -> bool {
    let waiting =
        registry.is_some_and(|registry| registry.should_update == ShouldUpdateMessages::Waiting);
    *frames_waited = if waiting { frames_waited.saturating_add(1) } else { 0 };
    let paused = time.is_some_and(|time| time.effective_speed() == 0.0);
    waiting && (paused || *frames_waited > STALLED_FRAMES)
}

fn drop_backlog(world: &mut World) {
    fn drop_beyond<M: Message>(world: &mut World, most: usize) {
        if let Some(mut messages) = world.get_resource_mut::<Messages<M>>()
            && messages.len() > most
        {
            messages.update();
        }
    }
    // The next step repeats these two, so nothing is lost with them.
    drop_beyond::<Collision>(world, 0);
    drop_beyond::<HitTestOverload>(world, 0);
    drop_beyond::<CollisionStart>(world, MOST_WAITING);
    drop_beyond::<CollisionEnd>(world, MOST_WAITING);
}

/// Gives back the memory of message buffers after a spike.
#[derive(Default)]
pub(super) struct Shrinker([Usage; 3]);

impl Shrinker {
    pub fn after_step(&mut self, world: &mut World) {
        self.0[0].tend::<Collision>(world);
        self.0[1].tend::<CollisionStart>(world);
        self.0[2].tend::<CollisionEnd>(world);
    }
}

#[derive(Default)]
struct Usage {
    peak: usize,
    calm_steps: u32,
}

impl Usage {
    fn tend<M: Message + FromReflect + Typed + GetTypeRegistration>(&mut self, world: &mut World) {
        let Some(mut messages) = world.get_resource_mut::<Messages<M>>() else { return };
        self.peak = self.peak.max(messages.len());
        self.calm_steps =
            if self.peak > 3 * messages.len() + 1024 { self.calm_steps + 1 } else { 0 };
        if self.calm_steps == CALM_STEPS {
            reallocate(&mut messages);
            *self = Self::default();
        }
    }
}

/// Moves the messages to new buffers under the same ids, so that readers keep their places.
fn reallocate<M: Message + FromReflect + Typed + GetTypeRegistration>(messages: &mut Messages<M>) {
    let mut fresh = Messages::<M>::default();
    // `Messages` cannot shrink, and only reflection can set where its ids start.
    let Ok(next_id) = fresh.path_mut::<usize>("message_count") else { return };
    *next_id = messages.oldest_message_count();
    fresh.clear();
    fresh.extend(messages.update_drain());
    fresh.update();
    fresh.extend(messages.drain());
    *messages = fresh;
}
