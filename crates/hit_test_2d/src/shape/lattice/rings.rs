//! Joins and intersects the polygons of cells, in shares of a cell.

use alloc::vec::Vec;

use glam::{Vec2, vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

/// Vertices are rounded to this many steps a cell. Flipping them is then exact, and neighbours that
/// are meant to meet do.
pub(super) const STEPS: f32 = (1 << 20) as f32;

pub(super) const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// Each ring has the inside on its left.
pub(super) fn overlay(rings: [&[Vec2]; 2], rule: OverlayRule) -> Vec<Vec<Vec2>> {
    let steps = |share: f32| libm::roundf(share * STEPS) as i32;
    let [a, b] = rings
        .map(|ring| Vec::from_iter(ring.iter().map(|it| IntPoint::new(steps(it.x), steps(it.y)))));
    let shapes = Overlay::from_subj_and_clip(&a, &b).overlay(rule, FillRule::EvenOdd);
    let in_shares = |ring: &Vec<IntPoint<i32>>| {
        ring.iter().map(|it| vec2(it.x as f32, it.y as f32) / STEPS).collect()
    };
    shapes.iter().flatten().map(in_shares).collect()
}

/// One ring that encloses what several do. It goes to each and back by the same line, which has no area.
pub(super) fn as_one(rings: Vec<Vec<Vec2>>) -> Vec<Vec2> {
    let join = |mut all: Vec<Vec2>, ring: Vec<Vec2>| {
        all.push(all[0]);
        all.extend(ring.iter().chain(ring.first()));
        all
    };
    rings.into_iter().reduce(join).unwrap_or_default()
}

/// A point inside some rings, near the middle of a long side. `None` if none is on average wider than
/// the `margin`.
pub(super) fn point_within(rings: &[Vec<Vec2>], margin: f32) -> Option<Vec2> {
    rings.iter().find_map(|ring| {
        let area = |[from, to]: [Vec2; 2]| 0.5 * (from - ring[0]).perp_dot(to - ring[0]);
        let area: f32 = sides(ring).map(area).sum();
        let [from, to] =
            sides(ring).max_by_key(|[from, to]| from.distance_squared(*to).to_bits())?;
        let ((along, length), middle) = ((to - from).normalize_and_length(), from.midpoint(to));
        // It may be far thinner there than on average.
        let others = rings.iter().flat_map(|it| sides(it)).filter(|&it| it != [from, to]);
        let crossings = others.filter_map(|side| {
            let [a, b] =
                side.map(|end| vec2(along.dot(end - middle), along.perp_dot(end - middle)));
            (a.x * b.x <= 0.0).then(|| a.y + (b.y - a.y) * a.x / (a.x - b.x))
        });
        let width = crossings.filter(|&it| it > -4.0 / STEPS).fold(area / length, f32::min);
        (area > margin * length).then(|| middle + along.perp() * (0.5 * width.max(0.0)))
    })
}

fn sides(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}
