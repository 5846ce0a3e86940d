//! The smallest turned rectangle around the opaque pixels.

use alloc::vec::Vec;

use glam::{DVec2, Vec2};

use super::AlphaMask;

/// A turned rectangle must beat the best so far by this share of its area, so that rounding never
/// decides a tie and an upright picture stays upright.
const TIE: f64 = 1e-9;

/// A rectangle around the opaque pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FittedRect {
    /// Its centre, from the picture's centre with y up.
    pub center: Vec2,
    /// Full width and height, before turning.
    pub size: Vec2,
    /// Radians anticlockwise about its centre, at most an eighth of a turn either way.
    pub angle: f32,
}

/// The convex outline of a mask's opaque pixels, each taken as a whole square.
///
/// It is far smaller than the mask, and gives the smallest rectangle at any stretch.
///
/// ```
/// use glam::Vec2;
/// use hit_test_2d::fit::{AlphaMask, Hull};
///
/// let mask = AlphaMask::from_fn(100, 100, |x, y| x < 30 && y < 10)?;
/// let rect = Hull::new(&mask).smallest_rect(Vec2::ONE).unwrap();
/// assert_eq!(rect.size, Vec2::new(30.0, 10.0));
/// assert_eq!(rect.center, Vec2::new(-35.0, 45.0));
/// # Ok::<(), hit_test_2d::fit::MaskError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Hull {
    /// In order around the outline, from the picture's centre with y up.
    corners: Vec<DVec2>,
}

impl Hull {
    /// Finds the outline of `mask`.
    pub fn new(mask: &AlphaMask) -> Self {
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for y in 0..mask.size().y {
            let Some(extent) = mask.row_extent(y) else {
                continue;
            };
            for edge in [y, y + 1] {
                extend_side(&mut left, DVec2::new(extent.start.into(), edge.into()), -1.0);
                extend_side(&mut right, DVec2::new(extent.end.into(), edge.into()), 1.0);
            }
        }
        let center = mask.size().as_dvec2() / 2.0;
        let corners = left.iter().chain(right.iter().rev());
        let corners = corners.map(|corner| (corner - center) * DVec2::new(1.0, -1.0));
        Self { corners: corners.collect() }
    }

    /// The rectangle of least area around the opaque pixels, when each is drawn `pixel_size` large.
    ///
    /// A negative size mirrors. Gives `None` if no pixel is opaque or the result is not finite.
    pub fn smallest_rect(&self, pixel_size: Vec2) -> Option<FittedRect> {
        if self.corners.is_empty() || !pixel_size.is_finite() {
            return None;
        }
        let scale = pixel_size.as_dvec2();
        let mut best = self.bounds_along(DVec2::X, scale);
        // The smallest rectangle lies along one of the hull's edges.
        for (from, to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let edge = (to - from) * scale;
            if edge.x == 0.0 || edge.y == 0.0 {
                continue;
            }
            let axis = nearest_to_x_axis(edge) / libm::sqrt(edge.length_squared());
            let bounds = self.bounds_along(axis, scale);
            if bounds.area() < best.area() * (1.0 - TIE) {
                best = bounds;
            }
        }
        let rect = FittedRect {
            center: best.axis.rotate((best.min + best.max) / 2.0).as_vec2(),
            size: (best.max - best.min).as_vec2(),
            angle: libm::atan2(best.axis.y, best.axis.x) as f32,
        };
        (rect.center.is_finite() && rect.size.is_finite()).then_some(rect)
    }

    fn bounds_along(&self, axis: DVec2, scale: DVec2) -> Extent {
        let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for corner in &self.corners {
            let corner = corner * scale;
            let along = DVec2::new(axis.dot(corner), axis.perp_dot(corner));
            (min, max) = (min.min(along), max.max(along));
        }
        Extent { axis, min, max }
    }
}

/// A box in the frame whose x axis is `axis`.
struct Extent {
    axis: DVec2,
    min: DVec2,
    max: DVec2,
}

impl Extent {
    fn area(&self) -> f64 {
        (self.max - self.min).element_product()
    }
}

/// Adds the next corner down one side of the hull, and drops those it leaves inside.
///
/// `outward` is -1 for the left side and 1 for the right. Whole numbers keep the turns exact.
fn extend_side(side: &mut Vec<DVec2>, corner: DVec2, outward: f64) {
    if let Some(last) = side.last()
        && last.y == corner.y
    {
        if (corner.x - last.x) * outward <= 0.0 {
            return;
        }
        side.pop();
    }
    while let [.., before, last] = side[..]
        && (last - before).perp_dot(corner - last) * outward <= 0.0
    {
        side.pop();
    }
    side.push(corner);
}

/// Turns `edge` by quarter turns until it points most nearly along +x.
fn nearest_to_x_axis(edge: DVec2) -> DVec2 {
    let level = if edge.x.abs() >= edge.y.abs() { edge } else { edge.perp() };
    if level.x < 0.0 { -level } else { level }
}
