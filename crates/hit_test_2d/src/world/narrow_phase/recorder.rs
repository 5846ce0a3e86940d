//! Writes down the pairs that a job finds.

use alloc::vec::Vec;

use crate::Contact;
use crate::bvh::Item;
use crate::math::buffers::make_room;
use crate::world::Pair;
use crate::world::colliders::bodies::Bodies;

pub(crate) struct Recorder<'a> {
    bodies: &'a Bodies,
    transient: &'a mut Vec<Pair>,
    pending: &'a mut Vec<Pair>,
    /// How many of the pairs have been told of.
    told: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(bodies: &'a Bodies, [transient, pending]: [&'a mut Vec<Pair>; 2]) -> Self {
        Self { bodies, transient, pending, told: 0 }
    }

    pub fn make_room(&mut self, more: usize) {
        make_room(self.transient, self.transient.len() + more);
    }

    #[inline(always)]
    pub fn record(&mut self, [a, b]: [&Item; 2], contact: Option<Contact>) {
        let Some(contact) = contact else { return };
        let (mut shapes, mut contact) = ([a.id(), b.id()], contact);
        if shapes[0] > shapes[1] {
            (shapes, contact) = ([b.id(), a.id()], contact.flipped());
        }
        if !contact.is_at_start() && self.bodies.are_whole(shapes) {
            return self.transient.push(Pair { bodies: shapes, shapes, contact });
        }
        let [first, second] = shapes.map(|shape| self.bodies.of(shape));
        self.pending.push(if first < second {
            Pair { bodies: [first, second], shapes, contact }
        } else {
            Pair {
                bodies: [second, first],
                shapes: [shapes[1], shapes[0]],
                contact: contact.flipped(),
            }
        });
    }

    /// How many pairs there have been since the last call.
    pub fn take_count(&mut self) -> usize {
        let found = self.transient.len() + self.pending.len();
        found - core::mem::replace(&mut self.told, found)
    }
}
