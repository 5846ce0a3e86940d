//! The nearest place that some planes leave a mover, and how large it can be there.

use glam::DVec2;

use crate::slide::hit::Hit;
use crate::slide::walls::Role;

/// A push that is deflected may take the mover this many times as far, as out of a wedge of 10°.
const LONGEST_DETOUR: f64 = 12.0;

/// Enough to find a size to the precision of `f32`.
const HALVINGS: usize = 24;

/// A mover's offset along the normal must be at least `base + reach × its scale`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: DVec2,
    pub base: f64,
    pub reach: f64,
    /// The way that it pushes by itself. A floor lifts, and does not push downhill.
    pub push: DVec2,
    pub role: Role,
    /// How far its wall moves. A mover may always go along that far.
    pub travel: f64,
    /// Where walls close on each other, one must go through the mover. That is one that moves, and of
    /// those the smallest, since a room is larger than what moves in it.
    pub firmness: f32,
    pub hit: Hit,
}

#[derive(Clone, Copy)]
enum Skin {
    Gap,
    Flush,
    /// Between walls that are exactly as far apart as it is wide, rounding needs that.
    Leeway,
}

impl Plane {
    /// Whether it is let through sooner than crush the mover.
    pub fn is_soft(&self) -> bool {
        self.hit.impact.is_one_way || self.role < Role::Cornered
    }

    /// How far short of it a mover is.
    pub fn depth(&self, offset: DVec2, scale: f64) -> f64 {
        self.base + self.reach * scale - self.normal.dot(offset)
    }

    fn lack(&self, offset: DVec2, scale: f64, skin: Skin) -> f64 {
        self.depth(offset, scale)
            + match skin {
                Skin::Gap => self.hit.gap,
                Skin::Flush => 0.0,
                Skin::Leeway => -0.7 * self.hit.leeway,
            }
    }
}

/// With a gap if there is room for one.
pub(super) fn nearest_place(planes: &[Plane], wanted: DVec2, scale: f64) -> Option<DVec2> {
    [Skin::Gap, Skin::Flush, Skin::Leeway].into_iter().find_map(|skin| {
        nearest(planes, wanted, scale, skin, farthest(planes, wanted, scale, skin))
    })
}

/// The largest scale in a range that has a place, and that place.
pub(super) fn largest_fit(
    planes: &[Plane],
    wanted: DVec2,
    [least, most]: [f64; 2],
) -> Option<(DVec2, f64)> {
    let limit = farthest(planes, wanted, most, Skin::Gap);
    utmost([least, most], |scale| nearest(planes, wanted, scale, Skin::Flush, limit))
}

/// The place that leaves it the least deep in one plane, and clear of the others.
pub(super) fn best_effort(
    planes: &mut [Plane],
    one: usize,
    wanted: DVec2,
    scale: f64,
) -> Option<DVec2> {
    let (base, depth) = (planes[one].base, planes[one].depth(wanted, scale));
    let limit = farthest(planes, wanted, scale, Skin::Gap);
    let place = utmost([base - depth.max(0.0) - limit, base], |base| {
        planes[one].base = base;
        nearest(planes, wanted, scale, Skin::Flush, limit)
    });
    place.map(|it| it.0)
}

/// The highest value in a range that has a place, if the lowest has one.
fn utmost(
    [least, mut too_high]: [f64; 2],
    mut place: impl FnMut(f64) -> Option<DVec2>,
) -> Option<(DVec2, f64)> {
    let mut best = (place(least)?, least);
    for _ in 0..HALVINGS {
        let value = best.1.midpoint(too_high);
        match place(value) {
            Some(place) => best = (place, value),
            None => too_high = value,
        }
    }
    Some(best)
}

fn farthest(planes: &[Plane], wanted: DVec2, scale: f64, skin: Skin) -> f64 {
    let farthest = |it: &Plane| LONGEST_DETOUR * it.lack(wanted, scale, skin).max(0.0) + it.travel;
    planes.iter().map(farthest).fold(0.0, f64::max)
}

/// It lies on one plane, or where two meet.
fn nearest(planes: &[Plane], wanted: DVec2, scale: f64, skin: Skin, limit: f64) -> Option<DVec2> {
    let (mut best, mut least) = (None, limit * limit);
    let mut offer = |shift: DVec2| {
        let clears = |it: &Plane| it.lack(wanted + shift, scale, skin) <= 0.05 * it.hit.leeway;
        if shift.length_squared() <= least && planes.iter().all(clears) {
            (best, least) = (Some(wanted + shift), shift.length_squared());
        }
    };
    offer(DVec2::ZERO);
    for (index, a) in planes.iter().enumerate() {
        let lack = a.lack(wanted, scale, skin);
        offer(a.push * lack / a.push.dot(a.normal));
        for b in &planes[..index] {
            let shift = a.normal.perp() * b.lack(wanted, scale, skin) - b.normal.perp() * lack;
            offer(shift / a.normal.perp_dot(b.normal));
        }
    }
    best
}
