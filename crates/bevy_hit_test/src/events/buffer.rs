//! What Bevy's `Messages` cannot do: give memory back, and take messages back in.

use bevy::prelude::*;
use bevy::reflect::{GetPath, GetTypeRegistration, Typed};

/// How many steps in a row a buffer must be mostly unused before its memory is given back.
const CALM_STEPS: u32 = 32;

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
    let older = messages.len() - newer_len(messages);
    let dropped = first_kept.saturating_sub(messages.oldest_message_count()).min(older);
    let mut rebuilt = Messages::<M>::default();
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

/// Gives back the memory of a buffer after a spike.
#[derive(Default)]
pub(crate) struct Shrinker {
    peak: usize,
    calm_steps: u32,
}

impl Shrinker {
    /// Returns whether it did.
    pub fn after_step<M: Buffered>(&mut self, messages: &mut Mut<Messages<M>>) -> bool {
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
