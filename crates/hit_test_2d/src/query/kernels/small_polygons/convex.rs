//! Two convex rings, by separating axes.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{DVec2, Vec2};

use super::{Eight, Sides, Verdict};
use crate::query::convex::Separation;
use crate::query::convex::piece::Overlap;
use crate::query::kernels::best::Best;
use crate::{Corners, Part};

#[inline(always)]
pub(super) fn test<S: Simd>(
    simd: S,
    pair @ [a, b]: &[Sides; 2],
    tolerance: f32,
    slack: f32,
) -> Verdict {
    // The two rings' sides are numbered in one row.
    const SECOND: usize = 64;
    let mut widest = Best::new(simd);
    offer_gaps(simd, a, b, &mut widest, 0);
    offer_gaps(simd, b, a, &mut widest, SECOND);
    let (gap, number) = widest.get();
    if -gap < tolerance - slack {
        return Verdict::Miss;
    } else if -gap < tolerance + slack {
        return Verdict::Unclear;
    }
    let (owner, index) = (number / SECOND, number % SECOND);
    let (host, guest) = (&pair[owner], &pair[1 - owner]);
    let outward = -host.way(index).perp().normalize_or(Vec2::X) * host.handedness;

    // The guest's deepest vertex, and its side that most nearly faces the host's.
    let (mut deepest, mut facing) = (Best::new(simd), Best::new(simd));
    for (number, eight) in guest.eights.iter().enumerate() {
        let eight = Eight::load(simd, eight);
        deepest.offer(eight.x * -outward.x - eight.y * outward.y, 8 * number);
        let sine = (eight.way_x * outward.y - eight.way_y * outward.x) * guest.handedness;
        facing.offer(sine * sine.abs() / eight.length_squared(), 8 * number);
    }
    let (vertex, side) = (guest.start(deepest.get().1), facing.get().1);
    let point =
        if holds(simd, host, vertex) { Some(vertex) } else { common_point(simd, guest, host) };
    let Some(point) = point else { return Verdict::Unclear };

    let push = Separation { normal: DVec2::from(outward), depth: f64::from(-gap) };
    let parts =
        [part(simd, (host, index), guest, tolerance), part(simd, (guest, side), host, tolerance)];
    let overlap = Overlap { push, point: point.into(), parts };
    Verdict::Hit(core::hint::select_unpredictable(owner == 0, overlap, overlap.flipped()))
}

/// A side's part. That of a rectangle has its corners that are in the other.
#[inline(always)]
fn part<S: Simd>(simd: S, (ring, side): (&Sides, usize), other: &Sides, tolerance: f32) -> Part {
    let part = ring.local.parts[side];
    if !part.is_rect() {
        return part;
    }
    let mut inside = 0b1111;
    for eight in other.eights {
        let eight = Eight::load(simd, eight);
        let least = eight.length_squared().sqrt() * tolerance;
        for corner in 0..4 {
            let is_inside = (eight.left(ring.start(corner)) * other.handedness).simd_gt(least);
            inside &= !(u8::from(!is_inside.all_true()) << corner);
        }
    }
    Part::rect(Corners(inside))
}

/// How far the guest is beyond each of the host's sides.
#[inline(always)]
fn offer_gaps<S: Simd>(simd: S, host: &Sides, guest: &Sides, widest: &mut Best<S>, first: usize) {
    for (number, eight) in host.eights.iter().enumerate() {
        let eight = Eight::load(simd, eight);
        let (normal_x, normal_y) = (eight.way_y * host.handedness, eight.way_x * -host.handedness);
        // Two chains of minima overlap in the processor.
        let mut lowest = [f32x8::splat(simd, f32::INFINITY); 2];
        for vertices in guest.eights {
            for lane in 0..8 {
                lowest[lane % 2] =
                    lowest[lane % 2].min(normal_x * vertices.x[lane] + normal_y * vertices.y[lane]);
            }
        }
        let gap = lowest[0].min(lowest[1]) - (normal_x * eight.x + normal_y * eight.y);
        widest.offer(gap / eight.length_squared().sqrt(), first + 8 * number);
    }
}

#[inline(always)]
fn holds<S: Simd>(simd: S, ring: &Sides, point: Vec2) -> bool {
    let mut is_inside = true;
    for eight in ring.eights {
        is_inside &=
            (Eight::load(simd, eight).left(point) * ring.handedness).simd_ge(0.0).all_true();
    }
    is_inside
}

/// The middle of the longest share of a side that is within the other ring.
#[inline(always)]
fn common_point<S: Simd>(simd: S, ring: &Sides, window: &Sides) -> Option<Vec2> {
    for eight in ring.eights {
        let sides = Eight::load(simd, eight);
        let (mut enter, mut exit) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        for index in 0..window.local.parts.len() {
            let (from, way) = (window.start(index), window.way(index) * window.handedness);
            let inside = (sides.y - from.y) * way.x - (sides.x - from.x) * way.y;
            let rate = sides.way_y * way.x - sides.way_x * way.y;
            // Along a parallel side this is infinite, which rules out all or nothing, or else NaN.
            let at = -inside / rate.simd_eq(0.0).select(rate.abs(), rate);
            enter = (rate.simd_ge(0.0) & at.simd_gt(enter)).select(at, enter);
            exit = (rate.simd_lt(0.0) & at.simd_lt(exit)).select(at, exit);
        }
        let mut longest = Best::new(simd);
        longest.offer(exit - enter, 0);
        if let (0.0.., lane @ ..8) = longest.get() {
            let along = 0.5 * (enter.to_array()[lane] + exit.to_array()[lane]);
            return Some(
                Vec2::new(eight.x[lane], eight.y[lane])
                    + Vec2::new(eight.way_x[lane], eight.way_y[lane]) * along,
            );
        }
    }
    None
}
