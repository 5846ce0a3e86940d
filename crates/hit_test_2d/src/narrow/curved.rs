//! Separation where an ellipse is involved, which has no closed form.
//!
//! The parts overlap when the offset between their centres lies in the sum of their forms. A
//! polygon inside that sum is refined where it comes nearest to the offset, until it is as near as
//! the sum's own outline.

use glam::DVec2;

use super::convex::{Convex, Separation, nearest_on_segment};

/// Each refinement halves an arc and quarters its error, so few are needed. The cap is reached
/// only when the centres nearly coincide and many directions are almost equally good.
const MOST_VERTICES: usize = 64;

/// The error at which to stop, as a share of the size. Well below the tolerance for `f32`.
const PRECISION: f64 = 1e-8;

pub(super) fn separation(a: &Convex, b: &Convex) -> Separation {
    let offset = b.center - a.center;
    let support = |direction| a.support(direction) + b.support(direction);
    let mut polygon = [DVec2::ZERO; MOST_VERTICES];
    polygon[..4].copy_from_slice(&[DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(support));
    let good_enough = PRECISION * (polygon[0].x + polygon[1].y);

    let mut best = Separation { normal: DVec2::X, depth: f64::INFINITY };
    for len in 4..MOST_VERTICES {
        // The true depth is at least the polygon's, and at most that along any one direction.
        let at_least = polygon_separation(&polygon[..len], offset, good_enough);
        let vertex = support(at_least.normal);
        let depth = at_least.normal.dot(vertex - offset);
        if depth < best.depth {
            best = Separation { normal: at_least.normal, depth };
        }
        if best.depth - at_least.depth <= good_enough {
            break;
        }
        let beyond = |edge: &Edge| edge.normal.dot(vertex - edge.from);
        let replaced = edges(&polygon[..len]).max_by(|p, q| beyond(p).total_cmp(&beyond(q)));
        let at = replaced.map_or(len, |edge| edge.index + 1);
        polygon.copy_within(at..len, at + 1);
        polygon[at] = vertex;
    }
    best
}

struct Edge {
    index: usize,
    from: DVec2,
    to: DVec2,
    normal: DVec2,
}

/// The edges of an anticlockwise polygon, but for those too short to have a direction.
fn edges(polygon: &[DVec2]) -> impl Iterator<Item = Edge> {
    polygon.iter().enumerate().filter_map(|(index, &from)| {
        let to = *polygon.get(index + 1).unwrap_or(&polygon[0]);
        let long_enough = from.distance_squared(to) > 1e-22 * from.length_squared();
        long_enough.then(|| Edge {
            index,
            from,
            to,
            normal: (from - to).perp().normalize_or(DVec2::X),
        })
    })
}

fn polygon_separation(polygon: &[DVec2], point: DVec2, negligible: f64) -> Separation {
    let by_edges = edges(polygon)
        .map(|edge| Separation { normal: edge.normal, depth: edge.normal.dot(edge.from - point) })
        .min_by(|p, q| p.depth.total_cmp(&q.depth))
        .unwrap_or(Separation { normal: DVec2::X, depth: 0.0 });
    if by_edges.depth > negligible {
        return by_edges;
    }
    let (normal, distance) = edges(polygon)
        .map(|edge| {
            point
                - nearest_on_segment(
                    edge.from.midpoint(edge.to),
                    (edge.to - edge.from) * 0.5,
                    point,
                )
        })
        .min_by(|p, q| p.length_squared().total_cmp(&q.length_squared()))
        .unwrap_or(point - polygon[0])
        .normalize_and_length();
    if distance > negligible { Separation { normal, depth: -distance } } else { by_edges }
}
