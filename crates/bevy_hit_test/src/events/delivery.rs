//! Bounds the messages that wait for readers, and tells the app of any that have to go.
//!
//! Bevy drops a message only once every schedule has had its turn, the fixed ones too. That is left
//! alone at any rate and speed, but for two cases in which it would use up the memory: steps that go
//! on while time is paused, and very many pairs in very many steps.

use std::ops::Range;
use std::time::Duration;

use bevy::ecs::message::MessageUpdateSystems;
use bevy::prelude::*;
use bevy::time::TimeSystems;
use hit_test_2d::world::CollisionWorld;

use super::buffer::{self, Buffered, Shrinker};
use crate::{
    Collision, CollisionEnd, CollisionStart, DroppedKind, HitTestOverload, HitTestSettings,
    HitTestSystems, MessagesDropped,
};

/// How many starts or ends wait while time is paused, beyond those of the busiest step.
const MOST_WAITING_IN_PAUSE: usize = 16_384;

pub(crate) trait Reported: Buffered {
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
pub(crate) struct Delivery {
    pub starts: Channel<CollisionStart>,
    pub collisions: Channel<Collision>,
    pub ends: Channel<CollisionEnd>,
    pub overloads: Channel<HitTestOverload>,
    pub writes_collisions: bool,
}

pub(crate) fn build(app: &mut App, writes_collisions: bool) {
    let needs_tending = |delivery: Res<Delivery>| {
        delivery.starts.is_in_pause()
            || delivery.collisions.is_in_pause()
            || delivery.ends.is_in_pause()
            || delivery.overloads.is_in_pause()
    };
    let is_owing = |delivery: Res<Delivery>| {
        !(delivery.starts.set_aside.is_empty()
            && delivery.collisions.set_aside.is_empty()
            && delivery.ends.set_aside.is_empty()
            && delivery.overloads.set_aside.is_empty())
    };
    let lend = on_each_channel(Chore::Lend).in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
    let take_back =
        on_each_channel(Chore::TakeBack).in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
    let tend = on_each_channel(Chore::TendPause).run_if(needs_tending);
    let tend = tend.after(MessageUpdateSystems).after(TimeSystems);
    app.add_message::<Collision>()
        .add_message::<CollisionStart>()
        .add_message::<CollisionEnd>()
        .add_message::<HitTestOverload>()
        .add_message::<MessagesDropped>()
        .insert_resource(Delivery { writes_collisions, ..default() })
        .add_systems(First, tend.before(HitTestSystems::All))
        .add_systems(
            RunFixedMainLoop,
            (lend, take_back).distributive_run_if(is_owing).ambiguous_with_all(),
        );
}

#[derive(Clone, Copy)]
enum Chore {
    TendPause,
    Lend,
    TakeBack,
}

fn on_each_channel(chore: Chore) -> impl Fn(&mut World) {
    move |world| {
        world.try_resource_scope(|world, mut delivery: Mut<Delivery>| {
            delivery.starts.do_chore(chore, world);
            delivery.collisions.do_chore(chore, world);
            delivery.ends.do_chore(chore, world);
            delivery.overloads.do_chore(chore, world);
        });
    }
}

fn fixed_time(world: &World) -> Option<Duration> {
    world.get_resource::<Time<Fixed>>().map(Time::elapsed)
}

fn time_is_paused(world: &World) -> bool {
    world.get_resource::<Time<Virtual>>().is_some_and(|time| time.delta().is_zero())
}

/// One kind of message.
pub(crate) struct Channel<M> {
    /// The time of the last fixed step that has been noticed.
    fixed_time: Option<Duration>,
    /// The ids of the messages of running time that readers in fixed schedules have yet to hear.
    owed: Range<usize>,
    /// Those of them that a pause has dropped. They are put back only while fixed schedules run, as
    /// other readers would hear them twice.
    set_aside: Vec<M>,
    loan: Option<Loan>,
    pause: Option<Pause>,
    /// Whether too many have been dropped with no calm spell since, and the log has been told.
    is_flooded: bool,
    shrinker: Shrinker,
}

/// What has been written while time is paused.
struct Pause {
    written: usize,
    busiest_step: usize,
    is_dropping: bool,
}

/// How things were when the messages that were set aside were put back.
struct Loan {
    oldest_id: usize,
    fixed_time: Option<Duration>,
}

impl<M> Default for Channel<M> {
    fn default() -> Self {
        Self {
            fixed_time: None,
            owed: 0..0,
            set_aside: Vec::new(),
            loan: None,
            pause: None,
            is_flooded: false,
            shrinker: default(),
        }
    }
}

impl<M: Reported> Channel<M> {
    /// Writes one step's messages, which number `count`.
    pub fn send(&mut self, world: &mut World, count: usize, write: impl FnOnce(&mut Messages<M>)) {
        let fixed_time = fixed_time(world);
        let is_paused = time_is_paused(world);
        let pair_limit = world.get_resource::<HitTestSettings>().map_or(0, |it| it.pair_limit);
        let most = pair_limit.max(CollisionWorld::DEFAULT_PAIR_LIMIT);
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
                self.pause.get_or_insert(Pause { written: 0, busiest_step: 0, is_dropping: false });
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

    fn do_chore(&mut self, chore: Chore, world: &mut World) {
        match chore {
            Chore::TendPause => self.tend_pause(world),
            Chore::Lend => self.lend(world),
            Chore::TakeBack => self.take_back(world),
        }
    }

    fn lend(&mut self, world: &mut World) {
        let clocks = world.get_resource::<Time<Fixed>>().zip(world.get_resource::<Time<Virtual>>());
        let is_due =
            clocks.is_some_and(|(fixed, time)| fixed.overstep() + time.delta() >= fixed.timestep());
        let fixed_time = fixed_time(world);
        if is_due
            && !self.set_aside.is_empty()
            && let Some(mut messages) = world.get_resource_mut::<Messages<M>>()
        {
            self.loan = Some(Loan { oldest_id: messages.oldest_message_count(), fixed_time });
            buffer::rebuild(&mut messages, &self.set_aside, 0);
        }
    }

    fn take_back(&mut self, world: &mut World) {
        let Some(loan) = self.loan.take() else { return };
        if fixed_time(world) != loan.fixed_time {
            self.set_aside = Vec::new();
        }
        if let Some(mut messages) = world.get_resource_mut::<Messages<M>>() {
            buffer::rebuild(&mut messages, &[], loan.oldest_id);
        }
    }

    /// Called once a frame, so that readers that run in every frame lose nothing.
    fn tend_pause(&mut self, world: &mut World) {
        let is_paused = time_is_paused(world);
        let Some(mut messages) = world.get_resource_mut::<Messages<M>>() else { return };
        if !is_paused {
            self.pause = None;
            self.owed.start = self.owed.start.max(messages.oldest_message_count());
            return;
        }
        let is_too_long = |pause: &&mut Pause| {
            pause.written - pause.busiest_step > if M::REPEATS { 0 } else { MOST_WAITING_IN_PAUSE }
        };
        // With nothing newer, Bevy has just dropped the older ones, or nothing is piling up.
        let Some(pause) = self.pause.as_mut().filter(is_too_long) else { return };
        if buffer::newer_len(&messages) == 0 {
            return;
        }

        let is_first = !std::mem::replace(&mut pause.is_dropping, true);
        let dropped = (messages.oldest_message_count()..).zip(messages.update_drain());
        let owed = dropped.filter(|(id, _)| self.owed.contains(id)).map(|(_, message)| message);
        self.set_aside.extend(owed);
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
