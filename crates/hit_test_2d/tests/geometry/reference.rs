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
        Self::convex(&corners, transform)
    }

    /// The vertices go anticlockwise.
    pub fn convex(vertices: &[DVec2], transform: DAffine2) -> Self {
        Self::new([vertices.to_vec(), vertices.to_vec()], transform)
    }

    /// The unit circle under a transform.
    pub fn circle(transform: DAffine2) -> Self {
        Self::capsule([DVec2::ZERO; 2], 1.0, transform)
    }

    pub fn capsule([from, to]: [DVec2; 2], radius: f64, transform: DAffine2) -> Self {
        let first = (from - to).perp().normalize_or(DVec2::X);
        let rim = |radius: f64| {
            let half = |center: DVec2, first: DVec2| {
                let turns =
                    (0..=SIDES / 2).map(|i| DVec2::from_angle(TAU * i as f64 / SIDES as f64));
                turns.map(move |turn| center + turn.rotate(first) * radius)
            };
            half(to, first).chain(half(from, -first)).collect()
        };
        Self::new([radius, radius / (PI / SIDES as f64).cos()].map(rim), transform)
    }

    /// What rings enclose an odd number of times, cut into upright strips at every vertex and
    /// crossing.
    pub fn even_odd(rings: &[Vec<DVec2>], transform: DAffine2) -> Vec<Self> {
        let all: Vec<_> = rings.iter().flat_map(|ring| sides(ring)).collect();
        let crossings = all.iter().flat_map(|&(a, b)| {
            let along = all.iter().map(move |&(c, d)| {
                [d - c, b - a].map(|way| (c - a).perp_dot(way) / (b - a).perp_dot(d - c))
            });
            along
                .filter(|both| both.iter().all(|it| (0.0..=1.0).contains(it)))
                .map(move |[t, _]| a.lerp(b, t).x)
        });
        let mut cuts: Vec<_> = all.iter().map(|side| side.0.x).chain(crossings).collect();
        cuts.sort_by(f64::total_cmp);
        let mut pieces = Vec::new();
        for strip in cuts.windows(2).filter(|strip| strip[1] - strip[0] > 1e-6) {
            let middle = strip[0].midpoint(strip[1]);
            let across = all.iter().filter(|(a, b)| (a.x < middle) != (b.x < middle));
            let mut across: Vec<_> = across
                .map(|&(a, b)| [strip[0], strip[1]].map(|x| a.lerp(b, (x - a.x) / (b.x - a.x))))
                .collect();
            let height = |[left, right]: &[DVec2; 2]| left.y + right.y;
            across.sort_by(|a, b| height(a).total_cmp(&height(b)));
            let filled = across.chunks(2).filter(|pair| height(&pair[1]) - height(&pair[0]) > 1e-6);
            pieces.extend(filled.map(|pair| {
                Self::convex(&[pair[0][0], pair[0][1], pair[1][1], pair[1][0]], transform)
            }));
        }
        pieces
    }

    fn new(polygons: [Vec<DVec2>; 2], transform: DAffine2) -> Self {
        let [inner, outer] = polygons.map(|mut polygon| {
            polygon.iter_mut().for_each(|vertex| *vertex = transform.transform_point2(*vertex));
            if transform.matrix2.determinant() < 0.0 {
                polygon.reverse();
            }
            polygon
        });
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
            || survives(&other.inner, &self.inner, -margin)
            || sides(&self.inner)
                .any(|mine| sides(&other.inner).any(|yours| cross(mine, yours, margin)));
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

/// Whether each has its ends on both sides of the other, by more than `margin`.
fn cross(a: (DVec2, DVec2), b: (DVec2, DVec2), margin: f64) -> bool {
    [(a, b), (b, a)].into_iter().all(|((from, to), (p, q))| {
        let [p, q] = [p, q].map(|point| (to - from).normalize_or_zero().perp_dot(point - from));
        p.min(q) < -margin && p.max(q) > margin
    })
}

fn sides(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}
