use alloc::vec::Vec;

use glam::Vec2;

/// The corners of the smallest convex polygon around some points, anticlockwise.
///
/// If any point is not finite, all come back as they are, for whoever uses them to refuse.
pub fn convex_hull(points: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
    // Adding zero makes a negative zero sort as the positive one.
    let mut points: Vec<_> = points.into_iter().map(|point| point + 0.0).collect();
    if points.len() < 3 || !points.iter().all(|point| point.is_finite()) {
        return points;
    }
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = left_turns(points.iter());
    hull.extend(left_turns(points.iter().rev()));
    hull
}

/// One half of the hull, without its last corner.
fn left_turns<'a>(sorted: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut half: Vec<Vec2> = Vec::new();
    for &point in sorted {
        while let [.., a, b] = half[..]
            && (b.as_dvec2() - a.as_dvec2()).perp_dot(point.as_dvec2() - a.as_dvec2()) <= 0.0
        {
            half.pop();
        }
        half.push(point);
    }
    half.pop();
    half
}
