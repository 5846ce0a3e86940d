//! The first touch of two moving shapes.
//!
//! Two parts cannot meet before the gap along their separating direction has closed, so time is
//! advanced by that much, again and again. Without turning, this takes a few steps however long
//! the way is.

use glam::{DMat2, DVec2};

use super::placed::Piece;
use super::separation::{common_point, separation};
use super::{Convex, Placed};
use crate::{Contact, Corner, Part};

/// Bounds the work for parts that turn while almost touching.
const MOST_STEPS: u32 = 4096;

/// A move that points into a side by less than this angle runs along it, but for rounding.
const SLIDING: f64 = 1e-5;

/// Moving along a line while turning about a pivot, both at a steady rate.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Path {
    /// The time at which the shape and the pivot are where they are said to be.
    pub now: f64,
    pub pivot: DVec2,
    pub velocity: DVec2,
    pub spin: f64,
}

impl Path {
    #[inline]
    fn carry(&self, part: &Convex, time: f64) -> Convex {
        let elapsed = time - self.now;
        if self.spin == 0.0 {
            return part.moved(self.velocity * elapsed);
        }
        let (sin, cos) = libm::sincos(self.spin * elapsed);
        let turn = DMat2::from_cols(DVec2::new(cos, sin), DVec2::new(-sin, cos));
        part.moved(-self.pivot).mapped(turn).moved(self.pivot + self.velocity * elapsed)
    }

    /// Takes a contact that was found on a carrier at rest to where the carrier was at that time.
    pub fn carry_contact(&self, contact: Contact) -> Contact {
        let time = f64::from(contact.time_of_impact);
        let point = self.carry(&Convex::point(contact.point.as_dvec2()), time).center;
        let (sin, cos) = libm::sincos(self.spin * (time - self.now));
        let normal = DVec2::new(cos, sin).rotate(contact.normal.as_dvec2());
        Contact { point: point.as_vec2(), normal: normal.as_vec2(), ..contact }
    }

    /// The most that turning moves any of the part in unit time.
    #[inline]
    fn swing(&self, part: &Convex) -> f64 {
        if self.spin == 0.0 { 0.0 } else { self.spin.abs() * part.lever(self.pivot) }
    }
}

impl Placed<'_> {
    /// The contact at the first touch that leads to an overlap between time 0 and 1. Only shapes
    /// that overlap from the start give a time of exactly 0.
    pub fn first_touch(&self, path: &Path, other: &Self, other_path: &Path) -> Option<Contact> {
        let sweep =
            Sweep { paths: [path, other_path], tolerance: self.sweep_tolerance(other), until: 1.0 };
        let found = self.lowest(other, f64::INFINITY, |a, b| sweep.first_overlap(a, b))?;
        Some(sweep.touch(found.mine, found.yours, found.score).1)
    }

    /// Like [`Self::first_touch`], for a move along a unit vector toward a shape at rest, with the distance. Parts that
    /// overlap from the start count only if the move takes them deeper, so nothing gets stuck.
    pub fn first_obstacle(
        &self,
        direction: DVec2,
        other: &Self,
        until: f64,
    ) -> Option<(f64, Contact)> {
        let (path, rest) = (Path { velocity: direction, ..Path::default() }, Path::default());
        let sweep = Sweep { paths: [&path, &rest], tolerance: self.sweep_tolerance(other), until };
        let (mut first, mut limit) = (None, f64::INFINITY);
        self.search(
            other,
            limit,
            |a, b| sweep.first_overlap(a, b),
            |found| {
                let deepens = || {
                    separation(&found.mine.convex, &found.yours.convex).normal.dot(direction)
                        > SLIDING
                };
                if found.score > 0.0 || deepens() {
                    limit = first.insert(found).score;
                }
                limit
            },
        );
        first.map(|found| sweep.touch(found.mine, found.yours, found.score))
    }

    /// A shape that jumps far away takes on the rounding of that place, which could exceed the
    /// thickness of what it passed. So the tolerance is kept to a small share of the sizes.
    fn sweep_tolerance(&self, other: &Self) -> f64 {
        let sizes = (self.obb.quad.extents() + other.obb.quad.extents()).element_sum();
        let calmer = self.obb.tolerance.min(other.obb.tolerance);
        f64::from(self.tolerance(other).min((2.0 * calmer).max(1e-3 * sizes)))
    }
}

struct Sweep<'a> {
    paths: [&'a Path; 2],
    tolerance: f64,
    until: f64,
}

impl Sweep<'_> {
    /// When two parts first overlap by more than the tolerance, or infinity.
    fn first_overlap(&self, a: &Convex, b: &Convex) -> f64 {
        let [path_a, path_b] = self.paths;
        let approach = path_a.velocity - path_b.velocity;
        let swing = path_a.swing(a) + path_b.swing(b);
        let mut time = 0.0;
        for step in 0..MOST_STEPS {
            let found = separation(&path_a.carry(a, time), &path_b.carry(b, time));
            if found.depth > self.tolerance {
                return time;
            }
            // Aim a little past the tolerance, and further as the steps run out. These shares of
            // the swing add up to the whole of it within the allowed steps.
            let impatience = f64::from(step) / f64::from(MOST_STEPS);
            let target = 1.5 * self.tolerance + swing * impatience * impatience / 256.0;
            let closing = approach.dot(found.normal) + swing;
            let earliest = time + (self.tolerance - found.depth) / closing;
            if !(closing > 0.0 && earliest < self.until) {
                break;
            }
            time = (time + (target - found.depth) / closing).min(self.until);
        }
        f64::INFINITY
    }

    fn touch(&self, mine: Piece, yours: Piece, overlap_time: f64) -> (f64, Contact) {
        let [path_a, path_b] = self.paths;
        let (a, b) =
            (path_a.carry(&mine.convex, overlap_time), path_b.carry(&yours.convex, overlap_time));
        let found = separation(&a, &b);
        let (mut time, mut depth, mut margin) = (0.0, found.depth, self.tolerance);
        if overlap_time > 0.0 {
            // Go back from the slight overlap to the touch.
            let swing = path_a.swing(&mine.convex) + path_b.swing(&yours.convex);
            let closing = (path_a.velocity - path_b.velocity).dot(found.normal) + swing;
            let since_touch = if closing > 0.0 { found.depth / closing } else { 0.0 };
            time = (overlap_time - since_touch).max(f64::from(f32::MIN_POSITIVE));
            (depth, margin) = (0.0, -self.tolerance);
        }
        let contact = Contact {
            normal: found.normal.as_vec2(),
            depth: depth as f32,
            point: common_point(&a, &b, found).as_vec2(),
            time_of_impact: time as f32,
            part: with_corners(mine.part, &a, &b, margin),
            other_part: with_corners(yours.part, &b, &a, margin),
        };
        (time, contact)
    }
}

/// Names the corners of a rectangle that are more than `margin` inside `other`.
fn with_corners(part: Part, own: &Convex, other: &Convex, margin: f64) -> Part {
    if !part.is_rect() {
        return part;
    }
    let is_inside =
        |&corner: &Corner| separation(other, &Convex::point(own.corner(corner))).depth > margin;
    Part::rect(Corner::ALL.into_iter().filter(is_inside).collect())
}
