//! Cuts a figure into the cells that it covers.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_hit_test::HitCell;

use super::Figure;

/// A figure that spans more is cheaper as a polygon.
const MOST_CELLS: f64 = 256.0;

/// Vertices are rounded to this many steps a pixel, so that those of neighbouring tiles meet exactly.
const STEPS: f64 = 1024.0;

/// With the corner of cell (0, 0) on the figure's origin. `None` if cells cannot hold it.
pub(super) fn cut(figure: &Figure, cell_size: Vec2) -> Option<Vec<(IVec2, HitCell)>> {
    let in_cells = |it: Vec2| (it.as_dvec2() * STEPS).round() / STEPS / cell_size.as_dvec2();
    let ring: Vec<_> = figure.vertices().into_iter().map(in_cells).collect();
    let min = ring.iter().copied().reduce(DVec2::min).unwrap_or_default().floor();
    let max = ring.iter().copied().reduce(DVec2::max).unwrap_or_default().ceil();
    let is_near = ring.iter().all(|it| it.abs().cmple(DVec2::splat(MOST_CELLS)).all());
    if !figure.is_closed() || !is_near || (max - min).element_product() > MOST_CELLS {
        return None;
    }
    let (min, max, mut cells) = (min.as_ivec2(), max.as_ivec2(), Vec::new());
    for at in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| ivec2(x, y))) {
        let mut part: Vec<_> = ring.iter().map(|it| it - at.as_dvec2()).collect();
        for (way, limit) in [(DVec2::X, 1.0), (DVec2::Y, 1.0), (-DVec2::X, 0.0), (-DVec2::Y, 0.0)] {
            part = clipped(&part, |it| it.dot(way) - limit);
        }
        let cell = HitCell::polygon(part.iter().map(|it| it.as_vec2())).ok()?;
        cells.extend((!cell.is_empty()).then_some((at, cell)));
    }
    Some(cells)
}

/// The part that is not beyond a line. What joins its islands has no area.
fn clipped(ring: &[DVec2], beyond: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let [a, b] = [from, to].map(&beyond);
        kept.extend((a <= 0.0).then_some(from));
        kept.extend((a * b < 0.0).then(|| from.lerp(to, a / (a - b))));
    }
    kept
}
