//! The walls near a mover, and how they have changed since the last step.

use alloc::{boxed::Box, vec::Vec};
use core::cell::OnceCell;

use glam::{Affine2, DAffine2, DVec2, Vec2};

use super::course::{Course, corners, map_between, map_between_boxes, pace_at, pose_of};
use super::mover::Mover;
use crate::Bounds;
use crate::query::Placed;
use crate::query::time_of_impact::motion::Motion;

/// A wall, as it is found near the mover.
#[derive(Clone)]
pub(crate) struct Obstacle<'a> {
    pub id: u32,
    pub placed: Placed<'a>,
    /// Around its whole way.
    pub bounds: Bounds,
    /// The unit vector toward its solid side.
    pub one_way: Option<DVec2>,
    /// `None` if it is as it was.
    pub past: Option<Box<WallPast<'a>>>,
    pub role: Role,
}

/// Who gives way when a wall and a mover are brought together, from the most yielding on. Unlike a wall,
/// another mover may overlap this one from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// A mover that blocks but does not push.
    #[default]
    Blocking,
    /// A mover that could not stay out of the way of such a one, or that bears this one.
    Pushing,
    /// A mover that could not give way to such a one either. It sooner crushes this one.
    Cornered,
    Wall,
}

#[derive(Clone)]
pub(crate) struct WallPast<'a> {
    /// Takes it from where it is to where it was, and the same without any change of size.
    back: DAffine2,
    pub rigidly_back: DAffine2,
    origin: DVec2,
    /// As it was, if it has another shape now.
    former: Option<Placed<'a>>,
    /// Whether it counts as having teleported, unless the mover has come along.
    pub has_jumped: bool,
}

impl<'a> WallPast<'a> {
    /// `frames` are its transform in the last step and now.
    pub fn new(
        frames: [Affine2; 2],
        former: Option<Placed<'a>>,
        has_jumped: bool,
    ) -> Option<Box<Self>> {
        let [before, now] = frames;
        (before != now || former.is_some()).then(|| {
            let rigidly_back = Motion::between(before, now, now.translation)
                .map_or(DAffine2::IDENTITY, |it| it.sweep().transform(0.0));
            let back = map_between(now.as_daffine2(), before.as_daffine2());
            Box::new(Self {
                back,
                rigidly_back,
                origin: now.translation.into(),
                former,
                has_jumped,
            })
        })
    }

    #[inline(never)]
    pub(super) fn pace_at(&self, point: DVec2) -> Vec2 {
        let back = if self.former.is_some() { self.rigidly_back } else { self.back };
        if self.has_jumped { Vec2::ZERO } else { pace_at(point, back).as_vec2() }
    }
}

impl<'a> Obstacle<'a> {
    #[inline]
    pub fn new(id: u32, placed: Placed<'a>, bounds: Bounds) -> Self {
        Self { id, placed, bounds, one_way: None, past: None, role: Role::Wall }
    }

    /// The normal of the side that faces one way in a shape's own space.
    pub fn facing(transform: Affine2, way: Vec2) -> DVec2 {
        let (axes, way) = (transform.as_daffine2().matrix2, way.as_dvec2());
        let across = (axes * way.perp()).perp();
        (across * across.dot(axes * way).signum()).normalize_or((axes * way).normalize_or(DVec2::Y))
    }

    /// After it has gone on by an offset, which becomes part of its way.
    pub(super) fn moved(mut self, offset: DVec2) -> Self {
        if offset == DVec2::ZERO {
            return self;
        }
        let (shift, undo) = (offset.as_vec2(), DAffine2::from_translation(-offset));
        self.placed = self.placed.moved(Affine2::from_translation(shift));
        self.bounds = self.bounds.union(self.bounds.moved(shift));
        let past = self.past.get_or_insert_with(|| {
            let (back, origin) = (DAffine2::IDENTITY, DVec2::ZERO);
            Box::new(WallPast { back, rigidly_back: back, origin, former: None, has_jumped: false })
        });
        (past.back, past.rigidly_back) = (past.back * undo, past.rigidly_back * undo);
        past.origin += offset;
        self
    }

    /// As if it had been at an offset all along.
    pub(super) fn at_rest(self, offset: DVec2) -> Self {
        let placed = self.placed.moved(Affine2::from_translation(offset.as_vec2()));
        Self { placed, bounds: placed.obb.quad.bounds(), past: None, ..self }
    }

    /// What it was before a new shape or a flip, where it is now.
    pub(super) fn unedited(&self) -> Option<Placed<'a>> {
        let past = self.past.as_ref().filter(|it| !it.has_jumped)?;
        let is_mirrored = past.back.matrix2.determinant() < 0.0;
        let former =
            past.former.or_else(|| is_mirrored.then(|| self.placed.moved(past.back.as_affine2())));
        Some(former?.moved(past.rigidly_back.inverse().as_affine2()))
    }

    /// Its way as seen by a mover that its parent has `carried`. `None` if it is at rest then.
    pub(super) fn course(&self, carried: Option<&DAffine2>, mover: &Mover) -> Option<Course> {
        if self.past.is_none() && carried.is_none() {
            return None;
        }
        let carry = carried.copied().unwrap_or_default();
        let back = self.past.as_ref().and_then(|past| self.back(past, carry, mover));
        let back = back.unwrap_or_else(|| match carry.matrix2.determinant() > 0.0 {
            true => carry,
            false => DAffine2::from_translation(drift(carry, mover)),
        });
        // What has come along with the mover has only been rounded otherwise.
        let noise = carried.map_or(0.0, |_| 2.0 * mover.tolerance(&self.placed));
        let moves = |point: DVec2| back.transform_point2(point).distance(point) > noise;
        corners(pose_of(&mover.cover))
            .into_iter()
            .any(moves)
            .then(|| Course::new(back, mover.anchor))
    }

    fn back(&self, past: &WallPast, carry: DAffine2, mover: &Mover) -> Option<DAffine2> {
        let now = pose_of(&self.placed.obb.quad);
        let back = carry * if past.former.is_some() { past.rigidly_back } else { past.back };
        let is_mirrored = back.matrix2.determinant() <= 0.0;
        // One convex shape grows into the next. Any other is taken to have had its new shape all along.
        let back = match past.former {
            Some(former) if former.is_convex() && self.placed.is_convex() => {
                map_between_boxes(now, carry * pose_of(&former.obb.quad)).0
            }
            _ if is_mirrored
                && self.placed.is_convex()
                && past.back.matrix2.determinant() < 0.0 =>
            {
                map_between_boxes(now, back * now).0
            }
            _ if is_mirrored => {
                let own = past.back.transform_point2(past.origin) - past.origin;
                DAffine2::from_translation(own + drift(carry, mover))
            }
            _ => back,
        };
        let length = f64::from(2.0 * self.placed.obb.quad.extents().max_element());
        let has_come_along =
            back.transform_point2(now.translation).distance(now.translation) <= length;
        (!past.has_jumped || has_come_along && carry != DAffine2::IDENTITY).then_some(back)
    }
}

/// How far a mover has been carried.
fn drift(carry: DAffine2, mover: &Mover) -> DVec2 {
    mover.anchor - carry.inverse().transform_point2(mover.anchor)
}

/// Visits at least the walls that are in a region, or have passed through it.
pub(crate) type WallSearch<'s, 'a> = &'s dyn Fn(Bounds, &mut dyn FnMut(Obstacle<'a>));

/// Most casts of a step stay within one small region, whose walls are found once.
pub(super) struct Walls<'s, 'a> {
    search: WallSearch<'s, 'a>,
    region: Bounds,
    /// The first is apart, since a level is often one wall.
    near: OnceCell<(Option<Obstacle<'a>>, Vec<Obstacle<'a>>)>,
}

impl<'s, 'a> Walls<'s, 'a> {
    pub fn new(search: WallSearch<'s, 'a>, region: Bounds) -> Self {
        Self { search, region, near: OnceCell::new() }
    }

    /// For work that stays within another region.
    pub fn keep_to(&mut self, region: Bounds) {
        *self = Self::new(self.search, region);
    }

    #[inline]
    pub fn for_each(&self, region: Bounds, mut visit: impl FnMut(&Obstacle<'a>)) {
        // What else a search offers depends on the index, and results must not.
        let mut offer = |wall: &Obstacle<'a>| {
            if wall.bounds.overlaps(region) {
                visit(wall);
            }
        };
        if self.region.union(region) == self.region {
            let (first, others) = self.near.get_or_init(|| {
                let (mut first, mut others) = (None, Vec::new());
                (self.search)(self.region, &mut |wall| match first {
                    _ if wall.past.is_none() && wall.placed.is_blank_in(self.region) => {}
                    None => first = Some(wall),
                    Some(_) => others.push(wall),
                });
                (first, others)
            });
            first.iter().chain(others).for_each(offer);
        } else {
            (self.search)(region, &mut |wall| offer(&wall));
        }
    }

    pub fn any(&self, region: Bounds, test: impl Fn(&Obstacle<'a>) -> bool) -> bool {
        let mut any = false;
        self.for_each(region, |wall| any = any || test(wall));
        any
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Quad, Shape};

    #[test]
    fn walls_that_a_search_offers_needlessly_are_left_out() {
        let square = |x: u32| Quad::new(Vec2::ONE).moved(Vec2::X * 10.0 * x as f32);
        let offer_all = |_, visit: &mut dyn FnMut(Obstacle<'static>)| {
            for id in 0..3 {
                let placed = Placed::of(&Shape::new(Some(square(id)), None)).unwrap();
                visit(Obstacle::new(id, placed, square(id).bounds()));
            }
        };
        let walls = Walls::new(&offer_all, square(0).bounds());
        for id in 0..3 {
            let mut found = Vec::new();
            walls.for_each(square(id).bounds(), |wall| found.push(wall.id));
            assert_eq!(found, [id]);
        }
    }
}
