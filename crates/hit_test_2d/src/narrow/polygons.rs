//! Two convex polygons: the separating axis is chosen four sides at a time, in `f32`.

use glam::{DMat2, Mat2, Vec2, Vec4};

use super::convex::{Convex, Separation};
use crate::geometry::ConvexPolygon;

/// How far a depth in `f32` may be off, as a share of the size.
const ESTIMATE_SLACK: f64 = 256.0 * f32::EPSILON as f64;

/// A matrix that is more than about this many times as long as wide blurs the normals beyond that.
const MOST_STRETCH: f64 = 16.0;

type Polygon<'a> = (&'a ConvexPolygon, DMat2);

/// `None` if `f32` is too coarse to choose, as when they just touch.
#[inline]
pub(super) fn separation(
    a: &Convex,
    mine: Polygon,
    b: &Convex,
    yours: Polygon,
) -> Option<Separation> {
    let size_squared = |(ring, axes): Polygon| {
        let norm = axes.x_axis.length_squared() + axes.y_axis.length_squared();
        (norm <= MOST_STRETCH * axes.determinant().abs()).then_some(norm * ring.reach * ring.reach)
    };
    let slack = ESTIMATE_SLACK * libm::sqrt(size_squared(mine)? + size_squared(yours)?);
    let offset = (b.center - a.center).as_vec2();
    let (first, second) =
        (shallowest_side(mine, yours, offset), shallowest_side(yours, mine, -offset));
    let ((estimate, index), (ring, axes), sign) = core::hint::select_unpredictable(
        second.0 < first.0,
        (second, yours, -1.0),
        (first, mine, 1.0),
    );
    let [from, to] = ring.side(index.min(ring.vertices.len() - 1));
    let normal =
        (axes * (from - to)).perp().try_normalize()? * (sign * axes.determinant().signum());
    let found = Separation::along(normal, a, b);
    ((found.depth - f64::from(estimate)).abs() < slack && found.depth.abs() > 2.0 * slack)
        .then_some(found)
}

/// The least depth across any of the first polygon's sides, and that side's index.
#[inline(always)]
fn shallowest_side(
    (ring, axes): Polygon,
    (other, other_axes): Polygon,
    offset: Vec2,
) -> (f32, usize) {
    let apply = |matrix: Mat2, x: Vec4, y: Vec4| {
        (x * matrix.x_axis.x + y * matrix.y_axis.x, x * matrix.x_axis.y + y * matrix.y_axis.y)
    };
    let (handedness, axes) = (axes.determinant().signum() as f32, axes.as_mat2());
    let to_other = other_axes.as_mat2().transpose();
    // Each lane keeps its own best.
    let (mut depths, mut indices, mut index) =
        (Vec4::INFINITY, Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 3.0));
    for four in &ring.fours {
        let ((x, y), (way_x, way_y)) =
            (apply(axes, four.x, four.y), apply(axes, four.way_x, four.way_y));
        let (normal_x, normal_y) = apply(to_other, way_y * handedness, way_x * -handedness);
        let mut lowest = Vec4::INFINITY;
        for vertices in &other.fours {
            let height = |lane: usize| normal_x * vertices.x[lane] + normal_y * vertices.y[lane];
            lowest = lowest.min(height(0).min(height(1)).min(height(2).min(height(3))));
        }
        let own = (way_y * (x - offset.x) - way_x * (y - offset.y)) * handedness;
        let depth = (own - lowest) / (way_x * way_x + way_y * way_y).sqrt();
        let is_shallower = depth.cmplt(depths);
        depths = Vec4::select(is_shallower, depth, depths);
        indices = Vec4::select(is_shallower, index, indices);
        index += 4.0;
    }
    let least = depths.min_element();
    (
        least,
        Vec4::select(depths.cmpeq(Vec4::splat(least)), indices, Vec4::INFINITY).min_element()
            as usize,
    )
}
