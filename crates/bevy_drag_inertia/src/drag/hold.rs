//! Moves one held body for one frame.

use core::mem;

use bevy::{math::DVec2, prelude::*};

use crate::bodies::holdup::{Errand, LEAST_HOLDUP, reachable};
use crate::bodies::{Bodies, Settings};
use crate::fault::Fault;
use crate::grip::follow::{Follower, Hand};
use crate::grip::twist::{self, Twist};
use crate::grip::{Caught, Grip};
use crate::pointer::finger::Finger;
use crate::pointer::throw::limit_speed;
use crate::pointer::view::View;
use crate::pose::Pose;
use crate::repair::Repair;
use crate::{DragPinch, Draggable, Inertia};

/// Two fingers seldom lift in one frame. For this many real seconds after the first, the throw
/// stays that of both.
const PARTING: f64 = 0.1;

/// Fingers that are fewer logical pixels apart than this have no direction to speak of.
const MIN_SPAN: f32 = 4.0;

impl Bodies<'_, '_> {
    /// Moves the grip's body and its group, and says whether that has grown. `held` is every body
    /// that has a grip.
    pub fn hold(
        &mut self,
        grip: &mut Grip,
        view: &View,
        settings: &Settings,
        held: &[Entity],
    ) -> Result<bool, Fault> {
        let body = grip.body;
        let mut pose = self.hierarchy.pose(body)?;
        let mut inertia = self.inertias.get(body).unwrap_or(&grip.throw).repaired();
        let caught = match &mut grip.caught {
            Some(caught) => caught,
            none => {
                let (pixel, hit) = (grip.finger.followed, grip.hit_position);
                let follower = Follower::catch(&pose, &mut inertia, view, pixel, hit);
                let follower = follower.ok_or(Fault::NoCamera)?;
                let start = self.interrupt(body, &pose);
                self.disband(body);
                none.insert(Caught {
                    start,
                    follower,
                    errand: Errand::none(&pose),
                    twist: None,
                    parted_at: None,
                })
            }
        };
        let has_grown = self.gather(body, &pose, held);
        let least = view.motion(
            grip.finger.position,
            DVec2::X * LEAST_HOLDUP,
            caught.follower.plane(&pose),
        );
        let holdups = self.holdups(body, caught.errand, least.map_or(f64::INFINITY, DVec2::length));
        let (formation, bounds) = (self.formations.0.get_mut(&body), settings.bounds.as_ref());

        let mut draggable = settings.draggable.unwrap_or_default();
        if formation.is_some() || grip.second.is_some() {
            draggable.swing = None;
        }
        caught.follower.spin_in_place(&mut pose, &mut inertia, self.time.delta_secs_f64());
        let Finger { position, ref tracker, .. } = grip.finger;
        let mut hand = Hand { view, position, velocity: tracker.velocity(), spin: 0.0 };
        if let Some(second) = &grip.second {
            let inert = DragPinch::default().without_turning().without_scaling();
            let rules = (&draggable, &settings.pinch.unwrap_or(inert), &inertia);
            let before = pose;
            let growth = pinch(caught, &mut pose, &mut hand, [&grip.finger, second], rules);
            if formation
                .is_none_or(|formation| formation.try_pinch([&before, &pose], growth, bounds))
            {
                caught.start.note_growth(growth);
            } else {
                pose = before;
            }
        }

        let Caught { follower, parted_at, .. } = caught;
        let confines = self.formations.confines(body, bounds);
        follower.pull(&mut pose, &hand, &draggable);
        follower.confine(&mut pose, &inertia, confines);
        if let Some(snap) = settings.snap.filter(|snap| snap.while_held) {
            follower.snap(&mut pose, &snap, confines);
        }
        if parted_at.is_none_or(|then| grip.frame.end - then > PARTING) {
            follower.aim(&pose, &mut inertia, &hand, &draggable);
        }

        let (wished, is_last_frame) = (pose.origin(), grip.end.is_some());
        let reached = reachable(&holdups, wished);
        grip.is_held_up = reached != wished;
        // A lone body is simply sent on, and whatever holds it up does so again.
        let waits = grip.is_held_up && (is_last_frame || self.formations.0.contains_key(&body));
        if waits {
            pose.move_to(reached);
        }
        self.hierarchy.store(body, pose)?;
        self.carry(body);
        if waits && !is_last_frame {
            self.press_on(&holdups, [reached, wished])?;
        }
        caught.errand = self.errand(body);
        self.note_errands(body);
        grip.throw = inertia.repaired();
        if let Ok(mut component) = self.inertias.get_mut(body) {
            component.set_if_neq(grip.throw);
        }
        move_on(grip, &pose, view);
        Ok(has_grown)
    }
}

/// Turns and scales the body by two fingers, and makes `hand` the point between them. Returns the
/// factor by which the body grew.
fn pinch(
    caught: &mut Caught,
    pose: &mut Pose,
    hand: &mut Hand,
    fingers: [&Finger; 2],
    (draggable, pinch, inertia): (&Draggable, &DragPinch, &Inertia),
) -> f64 {
    let (view, plane) = (hand.view, caught.follower.plane(pose));
    let span_of = |[from, to]: [Vec2; 2]| {
        let span = view.point(to, plane)? - view.point(from, plane)?;
        (from.distance(to) >= MIN_SPAN && span != DVec2::ZERO).then_some(span)
    };
    let twist = caught.twist.get_or_insert_with(|| {
        let [from, to] = fingers.map(|finger| finger.followed);
        caught.follower.change_spot(pose, view, from.midpoint(to));
        caught.parted_at = None;
        Twist::new(span_of([from, to]))
    });

    let [from, to] = fingers.map(|finger| finger.position);
    let [first, second] = fingers.map(|finger| finger.tracker.velocity());
    (hand.position, hand.velocity) = (from.midpoint(to), first.midpoint(second));
    let Some(span) = span_of([from, to]) else { return 1.0 };
    if twist.strain(span) * f64::from(from.distance(to)) > draggable.threshold.into() {
        caught.follower.start_dragging();
    }
    if !caught.follower.is_dragging() {
        return 1.0;
    }
    let growth = twist.follow(pose, span, pinch);
    let apart = limit_speed(second - first, draggable.min_throw_speed, draggable.max_throw_speed);
    let apart = view.motion(hand.position, apart, plane).unwrap_or_default();
    hand.spin = twist::spin(span, apart, pose, pinch, inertia);
    growth
}

/// Notes that the fingers have been followed. If one of two has lifted, the other takes over.
fn move_on(grip: &mut Grip, pose: &Pose, view: &View) {
    grip.fingers_mut().for_each(|finger| finger.followed = finger.position);
    let first_lifted = grip.finger.lifted;
    if let Some(caught) = &mut grip.caught
        && let Some(mut second) = grip.second.take_if(|second| second.lifted != first_lifted)
    {
        if first_lifted {
            mem::swap(&mut grip.finger, &mut second);
        }
        caught.follower.change_spot(pose, view, grip.finger.position);
        (caught.twist, caught.parted_at) = (None, Some(grip.frame.end));
    }
}
