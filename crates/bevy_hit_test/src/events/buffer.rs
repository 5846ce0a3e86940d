//! What Bevy's `Messages` cannot do: give memory back, and take messages back in.

use std::iter::repeat_n;

use bevy::prelude::*;
use bevy::reflect::{GetPath, GetTypeRegistration, Typed};

/// How many steps in a row a buffer must be mostly unused before its memory is given back.
const CALM_STEPS: u32 = 32;

/// For how many steps a buffer is watched before it is fitted to what it holds.
const FITTING_STEPS: u32 = 16;

/// Fewer messages than this take too little memory to care about.
const FEWEST_FITTED: usize = 1024;

pub(crate) trait Buffered:
    Message + Copy + FromReflect + Typed + GetTypeRegistration
{
}

impl<M: Message + Copy + FromReflect + Typed + GetTypeRegistration> Buffered for M {}

pub(crate) fn next_id<M: Message>(messages: &Messages<M>) -> usize {
    messages.oldest_message_count() + messages.len()
}

/// How many have been written since older ones were last dropped.
pub(crate) fn newer_len<M: Message>(messages: &Messages<M>) -> usize {
    messages.iter_current_update_messages().len()
}

/// Moves the messages to new buffers under the same ids, so that readers keep their places. The
/// `earlier` ones get the ids before those, so only readers that have fallen behind hear them.
/// Those before the id `first_kept` are dropped.
pub(crate) fn rebuild<M: Buffered>(messages: &mut Messages<M>, earlier: &[M], first_kept: usize) {
    rebuild_in(Messages::default(), messages, earlier, first_kept);
}

/// `rebuilt` is empty.
fn rebuild_in<M: Buffered>(
    mut rebuilt: Messages<M>,
    messages: &mut Messages<M>,
    earlier: &[M],
    first_kept: usize,
) {
    let older = messages.len() - newer_len(messages);
    let dropped = first_kept.saturating_sub(messages.oldest_message_count()).min(older);
    // Only reflection can set where ids start. The test below fails if Bevy takes that away.
    let Ok(next_id) = rebuilt.path_mut::<usize>("message_count") else { return };
    *next_id = (messages.oldest_message_count() + dropped).saturating_sub(earlier.len());
    rebuilt.clear();
    rebuilt.extend(earlier.iter().copied());
    rebuilt.extend(messages.update_drain().skip(dropped));
    rebuilt.update();
    rebuilt.extend(messages.drain());
    *messages = rebuilt;
}

/// Empty buffers with room for this many each. Only writing to one can make it so.
fn with_room<M: Buffered>(room: usize, any: M) -> Messages<M> {
    let mut messages = Messages::default();
    for _ in 0..2 {
        messages.update();
        messages.write_batch(repeat_n(any, room));
    }
    messages.clear();
    messages
}

/// Keeps buffers about as large as they need be, and gives back their memory after a spike.
#[derive(Default)]
pub(crate) struct Shrinker {
    peak: usize,
    calm_steps: u32,
    fitter: Fitter,
}

impl Shrinker {
    /// Returns whether it did.
    pub fn after_step<M: Buffered>(&mut self, messages: &mut Mut<Messages<M>>) -> bool {
        self.fitter.after_step(messages);
        self.peak = self.peak.max(messages.len());
        let is_calm = self.peak > 3 * messages.len() + 1024;
        self.calm_steps = if is_calm { self.calm_steps + 1 } else { 0 };
        let shrinks = self.calm_steps == CALM_STEPS;
        if shrinks {
            rebuild(messages, &[], 0);
            *self = Self::default();
        }
        shrinks
    }
}

/// Left alone, a buffer doubles and stays so. Those that are always well filled are much of all memory.
#[derive(Default)]
struct Fitter {
    /// How many each has been given room for.
    room: usize,
    /// The fewest and the most that the newer one has held in the latest steps, which are this many.
    held: [usize; 2],
    steps: u32,
}

impl Fitter {
    fn after_step<M: Buffered>(&mut self, messages: &mut Mut<Messages<M>>) {
        let (now, [fewest, most]) = (newer_len(messages), self.held);
        self.held = if self.steps == 0 { [now; 2] } else { [fewest.min(now), most.max(now)] };
        self.steps = (self.steps + 1) % FITTING_STEPS;
        let [fewest, most] = self.held;
        let is_steady = self.steps == 0 && fewest > FEWEST_FITTED.max(most / 4);
        if is_steady
            && !(most..most + most / 4).contains(&self.room)
            && let Some(any) = { messages.iter_current_update_messages().next().copied() }
        {
            self.room = most + most / 16;
            rebuild_in(with_room(self.room, any), messages, &[], 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Message, Reflect, Clone, Copy)]
    struct Number(u32);

    #[test]
    fn a_rebuilt_buffer_keeps_each_readers_place() {
        let mut messages = Messages::default();
        let [mut behind, mut current] = [(); 2].map(|()| messages.get_cursor());
        for number in 0..6 {
            current.clear(&messages);
            messages.update();
            messages.write(Number(number));
        }
        rebuild(&mut messages, &[Number(0), Number(1)], 0);
        assert!(behind.read(&messages).map(|it| it.0).eq([0, 1, 4, 5]));
        assert!(current.read(&messages).map(|it| it.0).eq([5]));
        assert_eq!(newer_len(&messages), 1);
    }
}
