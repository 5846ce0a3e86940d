//! The first touch of two moving shapes.

use glam::DVec2;

use super::sweep::Sweep;
use super::swept_pair::{FirstTouch, Meeting, SweptPair};
use crate::Contact;
use crate::query::box_reject::BoxReject;
use crate::query::families::overlap;
use crate::query::kernels::best_level;
use crate::query::kernels::segments::Kernel;
use crate::query::outline::Outline;
use crate::query::placed::Placed;
use crate::query::tree::Tree;

/// A move that points into a side by less than this angle runs along it, but for rounding.
const SLIDING: f64 = 1e-5;

impl Placed<'_> {
    /// The first touch that leads to an overlap between time 0 and 1. Shapes that overlap from the
    /// start give a time of exactly 0, unless they part and meet anew.
    pub fn first_touch(
        &self,
        sweep: &Sweep,
        other: &Self,
        other_sweep: &Sweep,
    ) -> Option<FirstTouch> {
        let first_that = |counts: &dyn Fn(&SweptPair, &Meeting) -> bool| {
            self.first_meeting(other, [sweep, other_sweep], counts)
        };
        let at = |time: f64| {
            [(self, sweep), (other, other_sweep)]
                .map(|(placed, sweep)| placed.moved(sweep.transform(time).as_affine2()))
        };
        if self.is_convex() && other.is_convex() {
            return first_that(&|_, _| true);
        }
        // One may start wholly within the other, and never meet a side.
        let [a, b] = at(0.0);
        let inside = (!BoxReject::new(&a.obb, &b.obb).are_apart()).then(|| a.contact(&b)).flatten();
        let first = inside.map(at_once).or_else(|| first_that(&|_, _| true))?;
        if first.time > 0.0 {
            return Some(first);
        }
        // They began overlapping. But a grid is many walls, so they may part and meet anew.
        let were_apart = |time| matches!(at(time), [a, b] if !a.overlaps(&b));
        first_that(&|pair, meeting| pair.just_before(meeting).is_some_and(were_apart))
            .or(Some(first))
    }

    /// Whether any of their pieces meet between time 0 and 1. One may lie within the other all the same.
    pub fn meets(&self, other: &Self, sweeps: [&Sweep; 2]) -> bool {
        self.first_meeting(other, sweeps, &|_, _| true).is_some()
    }

    fn first_meeting(
        &self,
        other: &Self,
        sweeps: [&Sweep; 2],
        counts: &dyn Fn(&SweptPair, &Meeting) -> bool,
    ) -> Option<FirstTouch> {
        let (tolerance, mut first, mut limit) = (self.sweep_tolerance(other), None, f64::INFINITY);
        self.for_each_tree_pair(other, |a, b| {
            let pair = SweptPair::new([a, b], sweeps, tolerance, 1.0);
            if let Some((time, touch)) = pair.first(limit, |meeting| counts(&pair, meeting)) {
                (first, limit) = (Some(touch), time);
            }
        });
        first
    }

    /// Like [`Self::first_touch`], for a move along a unit vector toward a shape at rest, where time
    /// is distance. An overlap at the start counts only if the move deepens it, so nothing gets
    /// stuck.
    pub fn first_obstacle(&self, direction: DVec2, other: &Self, until: f64) -> Option<FirstTouch> {
        let (sweep, rest) = (Sweep { velocity: direction, ..Sweep::default() }, Sweep::default());
        let tolerance = self.sweep_tolerance(other);
        let (mut first, mut limit) = (None, f64::INFINITY);
        self.for_each_tree_pair(other, |a, b| {
            let has_outline = is_outline(a) || is_outline(b);
            if has_outline
                && limit > 0.0
                && let Some(inside) =
                    overlap(a, b, Kernel { level: best_level(), tolerance: tolerance as f32 }, None)
                && inside.push.normal.dot(direction) > SLIDING
            {
                return (first, limit) = (Some(at_once(inside.contact())), 0.0);
            }
            let pair = SweptPair::new([a, b], [&sweep, &rest], tolerance, until);
            let found = pair.first(limit, |meeting| {
                // From within an outline, sides are also met on the way along or out.
                let deepens = meeting.push.normal.dot(direction) > SLIDING
                    && pair.is_head_on(meeting, direction, 0.5 * SLIDING);
                if meeting.time > 0.0 {
                    deepens || !has_outline
                } else {
                    deepens && meeting.is_exposed
                }
            });
            if let Some((time, touch)) = found {
                (first, limit) = (Some(touch), time);
            }
        });
        first
    }

    /// A shape that jumps far away takes on the rounding of that place, which could exceed the
    /// thickness of what it passed. So the tolerance is kept to a small share of the sizes.
    fn sweep_tolerance(&self, other: &Self) -> f64 {
        let sizes = (self.obb.quad.extents() + other.obb.quad.extents()).element_sum();
        let calmer = self.obb.tolerance.min(other.obb.tolerance);
        f64::from(self.tolerance(other).min((2.0 * calmer).max(1e-3 * sizes)))
    }
}

fn is_outline(tree: &Tree) -> bool {
    Outline::of(tree).is_some()
}

fn at_once(contact: Contact) -> FirstTouch {
    FirstTouch { time: 0.0, contact: Contact { time_of_impact: 0.0, ..contact }, seam: None }
}
