//! Thins a picture's exact outlines down to a number of vertices.
//!
//! The vertex to go is always that whose loss leaves the outline nearest to the exact one. Going by
//! distance, and not by area, keeps thin parts. A vertex stays while cutting its corner would pass
//! over another, so no sides ever cross.

use alloc::{collections::BinaryHeap, vec, vec::Vec};
use core::{cmp::Reverse, ops::Range};

use glam::{DVec2, IVec2, Vec2};

use super::trace::trace;
use super::{AlphaMask, FitQuality};
use crate::shape::lattice::Area;

/// A side is held against about this many of the corners that it stands for.
const MOST_SAMPLES: usize = 32;

/// The result of [`fit_outline`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct OutlineFit {
    /// Islands and holes, in pixels from the picture's centre with y up. No two sides cross.
    pub rings: Vec<Vec<Vec2>>,
    /// How well they match the mask, by area.
    pub quality: FitQuality,
}

/// Traces the opaque pixels into rings of at most `max_vertices` vertices in all.
///
/// A ring takes three at least, so with too few the smallest holes and islands are left out. Pixels
/// that share only a corner are joined by a narrow bridge.
pub fn fit_outline(mask: &AlphaMask, max_vertices: usize) -> OutlineFit {
    let mut outline = Simplifier::new(trace(mask));
    // In rounds, as a vertex that had to stay may be free to go once others have.
    while outline.count > max_vertices {
        let count = outline.count;
        outline.thin(max_vertices.max(count - count.div_ceil(8)));
        if outline.count == count {
            outline.drop_smallest_ring();
        }
    }
    let center = mask.size().as_dvec2() / 2.0;
    let ring = |ring: &Ring| {
        let kept = outline.vertices[ring.corners.clone()].iter().filter(|it| it.is_kept);
        kept.map(|it| (it.place - center).as_vec2() * Vec2::new(1.0, -1.0)).collect()
    };
    let rings: Vec<_> = outline.rings.iter().filter(|it| it.count > 0).map(ring).collect();
    OutlineFit { quality: FitQuality::of_rings(mask, &rings), rings }
}

struct Simplifier {
    /// All corners of the exact outline, ring by ring.
    vertices: Vec<Vertex>,
    rings: Vec<Ring>,
    /// Of the vertices that are kept.
    count: usize,
}

#[derive(Clone, Copy)]
struct Vertex {
    place: DVec2,
    ring: usize,
    /// The kept vertices before and after it.
    neighbours: [usize; 2],
    is_kept: bool,
}

struct Ring {
    corners: Range<usize>,
    count: usize,
    area: f64,
    /// What leaving it out costs, as a distance.
    worth: f64,
}

impl Simplifier {
    fn new(exact: Vec<Vec<DVec2>>) -> Self {
        let (mut vertices, mut rings) = (Vec::new(), Vec::new());
        for (ring, places) in exact.iter().enumerate() {
            let (first, count) = (vertices.len(), places.len());
            vertices.extend(places.iter().enumerate().map(|(index, &place)| {
                let neighbours = [count - 1, 1].map(|step| first + (index + step) % count);
                Vertex { place, ring, neighbours, is_kept: true }
            }));
            let area =
                (0..count).map(|i| places[i].perp_dot(places[(i + 1) % count])).sum::<f64>() / 2.0;
            // A long thin island is in the way of much, but little fits into such a hole.
            let [min, max] = bounds(places.iter().copied());
            let worth = if area > 0.0 { min.distance(max) } else { libm::sqrt(-area) / 2.0 };
            rings.push(Ring { corners: first..first + count, count, area, worth });
        }
        Self { count: vertices.len(), vertices, rings }
    }

    fn thin(&mut self, target: usize) {
        let kept = || (0..self.vertices.len()).filter(|&index| self.vertices[index].is_kept);
        let buckets =
            Buckets::new(kept().map(|index| (index, self.vertices[index].place)).collect());
        let mut queue: BinaryHeap<_> = kept().map(|index| self.ranked(index)).collect();
        while self.count > target
            && let Some(rank @ Reverse((_, index))) = queue.pop()
        {
            let Vertex { ring, neighbours: [before, after], is_kept, .. } = self.vertices[index];
            if !is_kept {
                continue;
            } else if rank != self.ranked(index) {
                // Its cost has changed. If that has fallen, it is in the queue twice.
                queue.push(self.ranked(index));
            } else if self.passes_over_another([before, index, after], &buckets) {
                continue;
            } else if self.rings[ring].count == 3 {
                self.drop_ring(ring);
            } else {
                self.vertices[index].is_kept = false;
                self.vertices[before].neighbours[1] = after;
                self.vertices[after].neighbours[0] = before;
                self.rings[ring].count -= 1;
                self.count -= 1;
                queue.extend([before, after].map(|index| self.ranked(index)));
            }
        }
    }

    /// By how far the outline would be from the exact one without it.
    fn ranked(&self, index: usize) -> Reverse<(u64, usize)> {
        let Vertex { ring, neighbours: [before, after], .. } = self.vertices[index];
        let Ring { ref corners, count, worth, .. } = self.rings[ring];
        let [from, to] = [before, after].map(|index| self.vertices[index].place);
        let span = (after + corners.len() - before) % corners.len();
        let passed = (1..span).step_by(span.div_ceil(MOST_SAMPLES));
        let passed =
            passed.map(|step| corners.start + (before - corners.start + step) % corners.len());
        let distances = passed.chain([index]).map(|index| {
            let place = self.vertices[index].place;
            let along = (place - from).dot(to - from) / from.distance_squared(to);
            from.lerp(to, along.clamp(0.0, 1.0)).distance_squared(place)
        });
        let cost = if count == 3 { worth * worth } else { distances.fold(0.0, f64::max) };
        Reverse((cost.to_bits(), index))
    }

    fn passes_over_another(&self, corner: [usize; 3], buckets: &Buckets) -> bool {
        let places = corner.map(|index| self.vertices[index].place);
        let [min, max] = bounds(places);
        buckets.within(min, max).any(|index| {
            let Vertex { place, is_kept, .. } = self.vertices[index];
            let sides =
                [0, 1, 2].map(|i| (places[(i + 1) % 3] - places[i]).perp_dot(place - places[i]));
            let is_inside = sides.iter().all(|&it| it >= 0.0) || sides.iter().all(|&it| it <= 0.0);
            is_kept && is_inside && place.clamp(min, max) == place && !corner.contains(&index)
        })
    }

    /// The smallest has no other within it.
    fn drop_smallest_ring(&mut self) {
        let kept = (0..self.rings.len()).filter(|&ring| self.rings[ring].count > 0);
        let size = |&ring: &usize| self.rings[ring].area.abs().to_bits();
        kept.min_by_key(size).into_iter().for_each(|ring| self.drop_ring(ring));
    }

    fn drop_ring(&mut self, ring: usize) {
        let ring = &mut self.rings[ring];
        self.vertices[ring.corners.clone()].iter_mut().for_each(|it| it.is_kept = false);
        self.count -= core::mem::take(&mut ring.count);
    }
}

/// Vertices by the square that they are in. There are about as many squares.
struct Buckets {
    origin: DVec2,
    side: f64,
    size: IVec2,
    lists: Vec<Vec<usize>>,
}

impl Buckets {
    fn new(vertices: Vec<(usize, DVec2)>) -> Self {
        let [origin, max] = bounds(vertices.iter().map(|&(_, place)| place));
        let side = libm::sqrt((max - origin + 1.0).element_product() / vertices.len() as f64);
        let size = Area::cell_at((max - origin) / side) + 1;
        let mut lists = vec![Vec::new(); size.element_product() as usize];
        for (index, place) in vertices {
            let square = Area::cell_at((place - origin) / side);
            lists[(square.y * size.x + square.x) as usize].push(index);
        }
        Self { origin, side, size, lists }
    }

    fn within(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = usize> {
        let area = Area::under((min - self.origin) / self.side, (max - self.origin) / self.side);
        area.cells().flat_map(|it| self.lists[(it.y * self.size.x + it.x) as usize].iter().copied())
    }
}

fn bounds(places: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let none = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    places.into_iter().fold(none, |[min, max], place| [min.min(place), max.max(place)])
}
