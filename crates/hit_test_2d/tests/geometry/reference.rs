//! A slow and plain answer to "do these overlap?", by clipping polygons in `f64`.
//!
//! It shares no code and no method with the library.

use std::f64::consts::{PI, TAU};

use hit_test_2d::glam::{DAffine2, DVec2};

const SIDES: usize = 40;

/// A convex part, caught between two polygons. For a rectangle they are the same.
#[derive(Clone, Debug)]
pub struct Outline {
    inner: Vec<DVec2>,
    outer: Vec<DVec2>,
    min: DVec2,
    max: DVec2,
}

impl Outline {
    /// The square from -1 to 1 under a transform.
    pub fn square(transform: DAffine2) -> Self {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(DVec2::from);
        Self::new(&corners, 1.0, transform)
    }

    /// The unit circle under a transform.
    pub fn circle(transform: DAffine2) -> Self {
        let rim: Vec<_> =
            (0..SIDES).map(|i| DVec2::from_angle(TAU * i as f64 / SIDES as f64)).collect();
        Self::new(&rim, 1.0 / (PI / SIDES as f64).cos(), transform)
    }

    fn new(vertices: &[DVec2], outer_scale: f64, transform: DAffine2) -> Self {
        let placed = |scale: f64| {
            let mut polygon: Vec<_> =
                vertices.iter().map(|&v| transform.transform_point2(v * scale)).collect();
            if transform.matrix2.determinant() < 0.0 {
                polygon.reverse();
            }
            polygon
        };
        let (inner, outer) = (placed(1.0), placed(outer_scale));
        let min = outer.iter().copied().fold(DVec2::INFINITY, DVec2::min);
        let max = outer.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max);
        Self { inner, outer, min, max }
    }

    /// `None` if they are within `margin` of touching, where either answer is right.
    pub fn overlaps(&self, other: &Self, margin: f64) -> Option<bool> {
        let apart = (self.min - other.max).max(other.min - self.max).max_element() > margin
            || !survives(&self.outer, &other.outer, margin)
            || !survives(&other.outer, &self.outer, margin);
        if apart {
            return Some(false);
        }
        let deep = survives(&self.inner, &other.inner, -margin)
            || survives(&other.inner, &self.inner, -margin);
        deep.then_some(true)
    }
}

/// Whether any part of one shape overlaps any part of the other.
pub fn any_overlap(a: &[Outline], b: &[Outline], margin: f64) -> Option<bool> {
    let mut verdict = Some(false);
    for overlaps in a.iter().flat_map(|a| b.iter().map(|b| a.overlaps(b, margin))) {
        match overlaps {
            Some(true) => return Some(true),
            None => verdict = None,
            Some(false) => {}
        }
    }
    verdict
}

/// Whether anything of `subject` is left after clipping it to `window`, grown by `margin`.
fn survives(subject: &[DVec2], window: &[DVec2], margin: f64) -> bool {
    let mut left = subject.to_vec();
    let mut has_sides = false;
    for (from, to) in sides(window).filter(|(from, to)| from.distance(*to) > 1e-7) {
        has_sides = true;
        let inward = (to - from).perp().normalize();
        let height = |point: DVec2| inward.dot(point - from) + margin;
        let mut clipped = Vec::new();
        for (p, q) in sides(&left) {
            let (hp, hq) = (height(p), height(q));
            clipped.extend((hp >= 0.0).then_some(p));
            clipped.extend((hp * hq < 0.0).then(|| p.lerp(q, hp / (hp - hq))));
        }
        left = clipped;
    }
    // A point has no inside, and rules nothing out.
    if has_sides { !left.is_empty() } else { margin > 0.0 }
}

fn sides(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}
