use glam::{DAffine2, DMat2, DVec2};

use crate::Contact;
use crate::query::convex::{Convex, Form};
use crate::query::tree::Branch;

/// Moving along a line while turning about a pivot, both at a steady rate.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sweep {
    /// The time at which the shape and the pivot are where they are said to be.
    pub now: f64,
    pub pivot: DVec2,
    pub velocity: DVec2,
    pub spin: f64,
}

impl Sweep {
    #[inline(always)]
    pub(crate) fn carry<'a>(&self, piece: &Convex<'a>, time: f64) -> Convex<'a> {
        let shift = self.velocity * (time - self.now);
        if self.spin == 0.0 {
            return piece.moved(shift);
        }
        piece.moved(-self.pivot).turned(self.turn(time)).moved(self.pivot + shift)
    }

    #[inline]
    pub(crate) fn turn(&self, time: f64) -> DMat2 {
        let angle = self.spin * (time - self.now);
        let (sin, cos) = if angle == 0.0 { (angle, 1.0) } else { libm::sincos(angle) };
        DMat2::from_cols(DVec2::new(cos, sin), DVec2::new(-sin, cos))
    }

    pub fn transform(&self, time: f64) -> DAffine2 {
        DAffine2::from_mat2_translation(
            self.turn(time),
            self.carry(&Convex::point(DVec2::ZERO), time).center,
        )
    }

    /// The part between two times as a path from 0 to 1, shifted by so much at either end. Also returns
    /// what takes a shape to where that ends.
    pub fn stretch(&self, [start, end]: [f64; 2], shifts: [DVec2; 2]) -> (Self, DAffine2) {
        let pose = DAffine2::from_translation(shifts[1]) * self.transform(end);
        let velocity = self.velocity * (end - start) + (shifts[1] - shifts[0]);
        let pivot = self.pivot + self.velocity * (end - self.now) + shifts[1];
        (Self { now: 1.0, pivot, velocity, spin: self.spin * (end - start) }, pose)
    }

    /// Takes a contact that was found on a reference frame at rest to where the reference frame was at that time.
    pub fn carry_contact(&self, contact: Contact) -> Contact {
        let time = f64::from(contact.time_of_impact);
        let point = self.carry(&Convex::point(contact.point.as_dvec2()), time).center;
        let normal = self.turn(time) * contact.normal.as_dvec2();
        Contact { point: point.as_vec2(), normal: normal.as_vec2(), ..contact }
    }

    /// The most that turning moves any of the piece in unit time.
    #[inline]
    pub(crate) fn swing(&self, piece: &Convex) -> f64 {
        if self.spin == 0.0 { 0.0 } else { self.spin.abs() * piece.lever(self.pivot) }
    }

    /// The same for all that is under a branch. A circle around a group does not spin on the spot.
    #[inline]
    pub(crate) fn whole_swing(&self, branch: &Branch) -> f64 {
        match branch.piece.convex.form {
            Form::Circle(radius) if branch.is_group() => {
                self.swing(&branch.piece.convex) + self.spin.abs() * radius
            }
            _ => self.swing(&branch.piece.convex),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.spin == 0.0 && self.velocity == DVec2::ZERO
    }
}
