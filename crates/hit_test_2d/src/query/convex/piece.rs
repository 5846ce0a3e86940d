//! One convex piece of a shape, and how two of them overlap.

use glam::DVec2;

use super::common_point::common_point;
use super::separation::separation;
use super::{Convex, Form, Separation};
use crate::shape::NodeId;
use crate::{Contact, Corner, Corners, Part};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub convex: Convex<'a>,
    pub part: Part,
    /// Its node in its [`Kind`](crate::shape::Kind).
    pub number: NodeId,
}

/// A [`Contact`] in `f64`, of shapes at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overlap {
    pub push: Separation,
    pub point: DVec2,
    pub parts: [Part; 2],
}

/// What a kernel finds. It leaves to the general tests what it is too coarse or too simple for.
pub(crate) enum Verdict {
    Hit(Overlap),
    Miss,
    Unclear,
}

impl Verdict {
    #[inline(always)]
    pub fn flipped(self) -> Self {
        if let Self::Hit(overlap) = self { Self::Hit(overlap.flipped()) } else { self }
    }

    #[inline(always)]
    pub fn or_else(self, general: impl FnOnce() -> Option<Overlap>) -> Option<Overlap> {
        match self {
            Self::Hit(overlap) => Some(overlap),
            Self::Miss => None,
            Self::Unclear => general(),
        }
    }
}

impl Piece<'_> {
    /// The part at a point where the surface faces `outward`. A convex polygon has several.
    #[inline(always)]
    pub fn part_at(&self, point: DVec2, outward: DVec2) -> Part {
        let Form::Polygon { ring, axes } = self.convex.form else { return self.part };
        let way = axes.transpose() * outward;
        let way = (way / way.abs().max_element()).as_vec2();
        ring.part_facing(way, || axes.inverse() * (point - self.convex.center))
    }

    #[inline(always)]
    pub fn overlap(&self, other: &Self, tolerance: f64) -> Option<Overlap> {
        let push = separation(&self.convex, &other.convex);
        (push.depth > tolerance).then(|| {
            let point = common_point(&self.convex, &other.convex, push);
            let parts = [self.part_at(point, push.normal), other.part_at(point, -push.normal)];
            Overlap { push, point, parts }
        })
    }
}

impl Overlap {
    pub fn flipped(self) -> Self {
        Self { push: self.push.flipped(), parts: [self.parts[1], self.parts[0]], ..self }
    }

    /// Keeps the first of the deepest.
    pub fn keep_deepest(deepest: &mut Option<Self>, found: Option<Self>) {
        if found.is_some_and(|it| deepest.is_none_or(|deepest| it.push.depth > deepest.push.depth))
        {
            *deepest = found;
        }
    }

    #[inline(always)]
    pub fn contact(self) -> Contact {
        Contact {
            normal: self.push.normal.as_vec2(),
            depth: self.push.depth as f32,
            point: self.point.as_vec2(),
            time_of_impact: 1.0,
            part: self.parts[0],
            other_part: self.parts[1],
        }
    }
}

/// The corners of a rectangle that are more than `margin` inside `other`, which lies `outward` of it.
pub(crate) fn corners_inside(own: &Convex, other: &Convex, outward: DVec2, margin: f64) -> Corners {
    // Most do not even reach as far as the other begins, which is far quicker to see.
    let begins = other.center + other.support(-outward);
    let is_inside = |&corner: &Corner| {
        let point = own.corner(corner);
        outward.dot(point - begins) > -2.0 * margin.abs()
            && separation(other, &Convex::point(point)).depth > margin
    };
    Corner::ALL.into_iter().filter(is_inside).collect()
}
