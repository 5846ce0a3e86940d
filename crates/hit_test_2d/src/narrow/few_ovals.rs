//! Two small sets of points, of which one at least is stretched.
//!
//! The true depth of two ellipses is dear, but the depth along any one direction is cheap and no
//! less. So that along the line of centres is worked out for all pairs, four at a time, and only
//! those that could still be the deepest get the true one.

use glam::{Mat2, Vec2, Vec4};

use super::any_convex;
use super::common_point::common_point;
use super::convex::Separation;
use super::few_circles::{ESTIMATE_SLACK, FewCircles};
use super::piece::Overlap;
use crate::geometry::{FEW_POINTS, FourPoints};

const FOURS: usize = FEW_POINTS / 4;

/// Points in the world, with what their radii are stretched by.
struct Ovals {
    fours: [FourPoints; FOURS],
    len: usize,
    axes: Mat2,
}

impl Ovals {
    #[inline(always)]
    fn new(set: &FewCircles, offset: Vec2) -> Self {
        let mut fours = [FourPoints::NONE; FOURS];
        fours
            .iter_mut()
            .zip(set.fours)
            .for_each(|(placed, four)| *placed = set.place(four, offset));
        let axes = if set.are_round() { Mat2::IDENTITY } else { set.transform.matrix2 };
        Self { fours, len: set.fours.len(), axes }
    }

    /// How far an oval of radius 1 reaches along a vector, times that's length.
    #[inline(always)]
    fn reach(&self, x: Vec4, y: Vec4) -> Vec4 {
        let (first, second) = (self.axes.x_axis, self.axes.y_axis);
        let (u, v) = (x * first.x + y * first.y, x * second.x + y * second.y);
        (u * u + v * v).sqrt()
    }

    #[inline(always)]
    fn get(&self, index: usize) -> (Vec2, f32) {
        let (four, lane) = (&self.fours[index / 4], index % 4);
        (Vec2::new(four.x[lane], four.y[lane]), four.radius[lane])
    }
}

pub(super) fn overlap(a: &FewCircles, b: &FewCircles, tolerance: f32) -> Option<Overlap> {
    let offset = b.transform.translation - a.transform.translation;
    let (mine, yours) = (Ovals::new(a, Vec2::ZERO), Ovals::new(b, offset));
    let slack = ESTIMATE_SLACK * tolerance;

    // For each of my points and each four of yours, the most that their depths can be.
    let mut most = [[Vec4::ZERO; FOURS]; FEW_POINTS];
    let mut likeliest = (tolerance - slack, None);
    let rows = (0..4 * mine.len).take_while(|&row| mine.get(row).1 >= 0.0).count();
    for (row, most) in most[..rows].iter_mut().enumerate() {
        let (center, radius) = mine.get(row);
        for (column, four) in yours.fours[..yours.len].iter().enumerate() {
            let (x, y) = (four.x - center.x, four.y - center.y);
            let distance = (x * x + y * y).sqrt();
            let depth =
                (mine.reach(x, y) * radius + yours.reach(x, y) * four.radius) / distance - distance;
            // Centres that coincide give no direction, and so no bound.
            let depth = Vec4::select(distance.cmpgt(Vec4::splat(tolerance)), depth, Vec4::MAX);
            most[column] = Vec4::select(four.radius.cmpge(Vec4::ZERO), depth, Vec4::NEG_INFINITY);
            if most[column].cmpgt(Vec4::splat(likeliest.0)).any() {
                let lane = most[column].max_position();
                likeliest = (most[column][lane], Some([row, 4 * column + lane]));
            }
        }
    }

    let pieces = |[i, j]: [usize; 2]| (a.piece(i as u32), b.piece(j as u32));
    let solve = |pair| {
        let (mine, yours) = pieces(pair);
        any_convex::separation(&mine.convex, &yours.convex)
    };
    // The deepest pair's normal suits the others too, and bounds them more tightly.
    let reaches = |found: Separation| {
        let normal = found.normal.as_vec2();
        (normal, [&mine, &yours].map(|it| (it.axes.transpose() * normal).length()))
    };
    let first = likeliest.1?;
    let mut deepest = (solve(first), first);
    let (mut normal, mut reach) = reaches(deepest.0);
    for (row, most) in most[..rows].iter().enumerate() {
        for (column, most) in most[..yours.len].iter().enumerate() {
            // Ties are not worth a look, but whether there is a hit at all is.
            let to_beat = |found: Separation| {
                if found.depth > tolerance.into() {
                    found.depth as f32 + tolerance
                } else {
                    tolerance - slack
                }
            };
            if !most.cmpgt(Vec4::splat(to_beat(deepest.0))).any() {
                continue;
            }
            for (lane, pair) in (0..4).map(|lane| (lane, [row, 4 * column + lane])) {
                let ((from, my_radius), (to, your_radius)) =
                    (mine.get(pair[0]), yours.get(pair[1]));
                let along_normal =
                    my_radius * reach[0] + your_radius * reach[1] - normal.dot(to - from).abs();
                if pair != first && most[lane].min(along_normal) > to_beat(deepest.0) {
                    let found = solve(pair);
                    if found.depth > deepest.0.depth {
                        (deepest, (normal, reach)) = ((found, pair), reaches(found));
                    }
                }
            }
        }
    }
    let (push, (mine, yours)) = (deepest.0, pieces(deepest.1));
    (push.depth > tolerance.into()).then(|| Overlap {
        push,
        point: common_point(&mine.convex, &yours.convex, push),
        parts: [mine.part, yours.part],
    })
}
