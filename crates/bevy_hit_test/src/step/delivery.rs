//! Bounds the messages that wait for readers, and tells the app of any that have to go.
//!
//! Bevy drops a message only once every schedule has had its turn, the fixed ones too. That is left
//! alone at any rate and speed, but for two cases in which it would use up the memory: steps that go
//! on while time is paused, and very many pairs in very many steps.

use std::ops::Range;

use bevy::ecs::message::MessageUpdateSystems;
use bevy::prelude::*;
use bevy::time::TimeSystems;
use hit_test_2d::detector::Detector;

use super::buffer::{self, Buffered, Shrinker};
use crate::{
    Collision, CollisionEnd, CollisionStart, DroppedKind, HitTestOverload, HitTestSettings,
    HitTestSystems, MessagesDropped,
};

/// How many starts or ends wait while time is paused, beyond those of the busiest step.
const MOST_WAITING_IN_PAUSE: usize = 16_384;

pub(super) trait Reported: Buffered + Copy {
    const KIND: DroppedKind;
    /// Whether the next step says it again for as long as it holds.
    const REPEATS: bool;
}

impl Reported for Collision {
    const KIND: DroppedKind = DroppedKind::Collision;
    const REPEATS: bool = true;
}

impl Reported for HitTestOverload {
    const KIND: DroppedKind = DroppedKind::HitTestOverload;
    const REPEATS: bool = true;
}

impl Reported for CollisionStart {
    const KIND: DroppedKind = DroppedKind::CollisionStart;
    const REPEATS: bool = false;
}

impl Reported for CollisionEnd {
    const KIND: DroppedKind = DroppedKind::CollisionEnd;
    const REPEATS: bool = false;
}

#[derive(Resource, Default)]
pub(super) struct Delivery {
    pub starts: Channel<CollisionStart>,
    pub collisions: Channel<Collision>,
    pub ends: Channel<CollisionEnd>,
    pub overloads: Channel<HitTestOverload>,
    pub writes_collisions: bool,
}

pub(super) fn build(app: &mut App, writes_collisions: bool) {
    let needs_tending = |delivery: Res<Delivery>| {
        delivery.starts.is_in_pause()
            || delivery.collisions.is_in_pause()
            || delivery.ends.is_in_pause()
            || delivery.overloads.is_in_pause()
    };
    let tend = tend_pause.run_if(needs_tending).after(MessageUpdateSystems).after(TimeSystems);
    app.add_message::<Collision>()
        .add_message::<CollisionStart>()
        .add_message::<CollisionEnd>()
        .add_message::<HitTestOverload>()
        .add_message::<MessagesDropped>()
        .insert_resource(Delivery { writes_collisions, ..default() })
        .add_systems(First, tend.before(HitTestSystems::All));
}

fn tend_pause(world: &mut World) {
    world.try_resource_scope(|world, mut delivery: Mut<Delivery>| {
        delivery.starts.tend_pause(world);
        delivery.collisions.tend_pause(world);
        delivery.ends.tend_pause(world);
        delivery.overloads.tend_pause(world);
    });
}

fn time_is_paused(world: &World) -> bool {
    world.get_resource::<Time<Virtual>>().is_some_and(|time| time.delta().is_zero())
}

/// One kind of message.
pub(super) struct Channel<M> {
    /// The time of the last fixed step that has been noticed.
    fixed_time: Option<std::time::Duration>,
    /// The ids of the messages of running time that readers in fixed schedules have yet to hear.
    owed: Range<usize>,
    pause: Option<Pause<M>>,
    /// Whether too many have been dropped with no calm spell since, and the log has been told.
    is_flooded: bool,
    shrinker: Shrinker,
}

/// What has been written while time is paused.
struct Pause<M> {
    written: usize,
    busiest_step: usize,
    /// Once messages are being dropped, those of them that are owed.
    set_aside: Option<Vec<M>>,
}

impl<M> Default for Channel<M> {
    fn default() -> Self {
        Self { fixed_time: None, owed: 0..0, pause: None, is_flooded: false, shrinker: default() }
    }
}

impl<M: Reported> Channel<M> {
    /// Writes one step's messages, which number `count`.
    pub fn send(&mut self, world: &mut World, count: usize, write: impl FnOnce(&mut Messages<M>)) {
        let fixed_time = world.get_resource::<Time<Fixed>>().map(Time::elapsed);
        let is_paused = time_is_paused(world);
        let pair_limit = world.get_resource::<HitTestSettings>().map_or(0, |it| it.pair_limit);
        let most = pair_limit.max(Detector::DEFAULT_PAIR_LIMIT);
        let Some(mut messages) = world.get_resource_mut::<Messages<M>>() else { return };

        let (first, waiting) = (buffer::next_id(&messages), buffer::newer_len(&messages));
        let floods = count > 0 && waiting > 0 && waiting + count > most;
        if floods {
            messages.update();
        }
        if count > 0 {
            write(&mut messages);
        }
        if self.shrinker.after_step(&mut messages) {
            self.is_flooded = false;
        }

        if std::mem::replace(&mut self.fixed_time, fixed_time) != fixed_time {
            self.owed = first..first;
        }
        if !is_paused {
            self.owed.end = first + count;
        } else if count > 0 {
            let pause =
                self.pause.get_or_insert(Pause { written: 0, busiest_step: 0, set_aside: None });
            pause.written = pause.written.saturating_add(count);
            pause.busiest_step = pause.busiest_step.max(count);
        }

        if floods {
            world.write_message(MessagesDropped { kind: M::KIND });
            if !std::mem::replace(&mut self.is_flooded, true) {
                warn!(
                    "More than {most} `{:?}` messages wait to be read, so older ones are dropped. \
                     Readers that run once for each step lose none. Make fewer pairs, or raise \
                     `HitTestSettings::pair_limit`.",
                    M::KIND
                );
            }
        }
    }

    fn is_in_pause(&self) -> bool {
        self.pause.is_some()
    }

    /// Called once a frame, so that readers that run in every frame lose nothing.
    fn tend_pause(&mut self, world: &mut World) {
        let is_paused = time_is_paused(world);
        let Some(mut messages) = world.get_resource_mut::<Messages<M>>() else { return };
        if !is_paused {
            if let Some(owed) = self.pause.take().and_then(|pause| pause.set_aside) {
                buffer::rebuild(&mut messages, owed);
                self.owed.start = self.owed.start.max(messages.oldest_message_count());
            }
            return;
        }
        let is_too_long = |pause: &&mut Pause<M>| {
            pause.written - pause.busiest_step > if M::REPEATS { 0 } else { MOST_WAITING_IN_PAUSE }
        };
        // With nothing newer, Bevy has just dropped the older ones, or nothing is piling up.
        let Some(pause) = self.pause.as_mut().filter(is_too_long) else { return };
        if buffer::newer_len(&messages) == 0 {
            return;
        }

        let is_first = pause.set_aside.is_none();
        let dropped = (messages.oldest_message_count()..).zip(messages.update_drain());
        let owed = dropped.filter(|(id, _)| self.owed.contains(id)).map(|(_, message)| message);
        pause.set_aside.get_or_insert_default().extend(owed);
        if is_first {
            world.write_message(MessagesDropped { kind: M::KIND });
            if !M::REPEATS {
                warn!(
                    "There have been more than {MOST_WAITING_IN_PAUSE} `{:?}` messages while time \
                     is paused, so readers in fixed schedules will miss some. Pause hit testing \
                     too, with a run condition on `HitTestSystems::All`.",
                    M::KIND
                );
            }
        }
    }
}
