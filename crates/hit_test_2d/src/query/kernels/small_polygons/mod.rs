//! Small polygons, eight sides at a time and in `f32`.
//!
//! These kernels decide only what is clear at that precision, and leave the rest to the general
//! tests. Only exactly rounded operations are used, so every instruction set gives the same bits.

mod concave;
mod convex;
mod ray;
mod round;

use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use glam::{Affine2, DVec2, Mat2, Vec2};

use crate::query::convex::piece::{Overlap, Verdict};
use crate::shape::{EightSides, MOST_EIGHTS, SmallRing};

/// How far a depth may be off, as a share of the size.
const SLACK: f32 = 64.0 * f32::EPSILON;

/// A transform that is more uneven than this blurs the sides' directions beyond that.
const MOST_STRETCH: f32 = 8.0;

/// Products of lengths below this underflow.
const SMALLEST: f32 = 1e-6;

/// The square of a shorter one underflows, and its normal is lost.
const SHORTEST_SIDE: f32 = 1e-15;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SmallPolygon<'a> {
    local: &'a SmallRing,
    axes: Mat2,
    center: DVec2,
    /// How far it reaches from its centre, at most.
    pub(crate) reach: f32,
}

impl<'a> SmallPolygon<'a> {
    #[inline(always)]
    pub(crate) fn new(local: &'a SmallRing, transform: Affine2) -> Option<Self> {
        let (x, y) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
        let scale = 0.5 * ((x - y.perp()).length() + (x + y.perp()).length());
        let (center, reach) =
            (transform.as_daffine2().transform_point2(local.center.into()), scale * local.reach);
        let is_fair = scale * scale < MOST_STRETCH * x.perp_dot(y).abs()
            && reach > SMALLEST
            && scale * local.shortest_side > SHORTEST_SIDE;
        is_fair.then_some(Self { local, axes: transform.matrix2, center, reach })
    }

    #[inline(always)]
    pub(crate) fn test(&self, other: &Self, level: Level, tolerance: f32) -> Verdict {
        let (offset, reach) = ((other.center - self.center).as_vec2(), self.reach + other.reach);
        let slack = SLACK * reach;
        if offset.length_squared() > (reach + slack) * (reach + slack) {
            return Verdict::Miss;
        }
        // With the count known, the commonest polygons stay in registers.
        if self.local.is_convex && self.local.eights.len() + other.local.eights.len() == 2 {
            dispatch!(level, simd => self.test_with::<_, 1>(simd, other, offset, tolerance, slack))
        } else {
            dispatch!(level, simd => self.test_with::<_, MOST_EIGHTS>(simd, other, offset, tolerance, slack))
        }
    }

    #[inline(always)]
    fn test_with<S: Simd, const N: usize>(
        &self,
        simd: S,
        other: &Self,
        offset: Vec2,
        tolerance: f32,
        slack: f32,
    ) -> Verdict {
        let mut sides = [[EightSides::default(); N]; 2];
        let [mine, yours] = &mut sides;
        let pair = [self.place(simd, Vec2::ZERO, mine), other.place(simd, offset, yours)];
        let verdict = if N == 1 || self.local.is_convex {
            convex::test(simd, &pair, tolerance, slack)
        } else {
            concave::test(simd, &pair, tolerance, slack)
        };
        match verdict {
            Verdict::Hit(overlap) => {
                Verdict::Hit(Overlap { point: overlap.point + self.center, ..overlap })
            }
            verdict => verdict,
        }
    }

    #[inline(always)]
    fn place<S: Simd, const N: usize>(
        &self,
        simd: S,
        center: Vec2,
        room: &'a mut [EightSides; N],
    ) -> Sides<'a> {
        let (x_axis, y_axis) = (self.axes.x_axis, self.axes.y_axis);
        for (placed, local) in room.iter_mut().zip(&*self.local.eights) {
            let Eight { x, y, way_x, way_y } = Eight::load(simd, local);
            (x * x_axis.x + y * y_axis.x + center.x).store_array(&mut placed.x);
            (x * x_axis.y + y * y_axis.y + center.y).store_array(&mut placed.y);
            (way_x * x_axis.x + way_y * y_axis.x).store_array(&mut placed.way_x);
            (way_x * x_axis.y + way_y * y_axis.y).store_array(&mut placed.way_y);
        }
        let eights = &room[..self.local.eights.len().clamp(1, N)];
        Sides {
            eights,
            local: self.local,
            handedness: x_axis.perp_dot(y_axis).signum(),
            center,
            reach: self.reach,
        }
    }
}

/// From a bit for each lane's vertex, one for the start of each of a ring's sides and one for its end.
#[inline(always)]
fn at_starts_and_ends(vertices: u64, ring: &SmallRing) -> [u64; 2] {
    let len = ring.parts.len();
    let starts = vertices & ((1 << len) - 1);
    [starts, starts >> 1 | (starts & 1) << (len - 1)]
}

/// A ring in the world, measured from the first one's centre.
struct Sides<'a> {
    eights: &'a [EightSides],
    local: &'a SmallRing,
    /// It is -1 if the ring is mirrored, and so goes clockwise.
    handedness: f32,
    center: Vec2,
    reach: f32,
}

impl Sides<'_> {
    #[inline(always)]
    fn start(&self, index: usize) -> Vec2 {
        let eight = &self.eights[index / 8];
        Vec2::new(eight.x[index % 8], eight.y[index % 8])
    }

    #[inline(always)]
    fn way(&self, index: usize) -> Vec2 {
        let eight = &self.eights[index / 8];
        Vec2::new(eight.way_x[index % 8], eight.way_y[index % 8])
    }
}

#[derive(Clone, Copy)]
struct Eight<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
    way_x: f32x8<S>,
    way_y: f32x8<S>,
}

impl<S: Simd> Eight<S> {
    #[inline(always)]
    fn load(simd: S, sides: &EightSides) -> Self {
        Self {
            x: f32x8::load_array_ref(simd, &sides.x),
            y: f32x8::load_array_ref(simd, &sides.y),
            way_x: f32x8::load_array_ref(simd, &sides.way_x),
            way_y: f32x8::load_array_ref(simd, &sides.way_y),
        }
    }

    /// How far a point is to the left of each side, times that's length.
    #[inline(always)]
    fn left(&self, point: Vec2) -> f32x8<S> {
        self.way_y * (self.x - point.x) - self.way_x * (self.y - point.y)
    }

    #[inline(always)]
    fn length_squared(&self) -> f32x8<S> {
        self.way_x * self.way_x + self.way_y * self.way_y
    }
}
