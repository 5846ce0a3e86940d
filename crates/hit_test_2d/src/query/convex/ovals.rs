//! Two ellipses, or an ellipse and a circle.
//!
//! The depth along a direction has few dips. Newton's method runs down into them from four starts
//! at once, in `f32`, and the lowest is then polished in `f64`.

use glam::{DMat2, DVec2, Vec4};

use super::{Convex, Form, Separation};

/// An ellipse that is more than about this many times as long as wide has dips too narrow to find.
const MOST_STRETCH: f64 = 3.0;

const STEPS: usize = 3;
const POLISHES: usize = 4;

/// In radians. It keeps each start in its own dip.
const LONGEST_STEP: f32 = 0.4;

/// A step this short leaves an error of about its square.
const LAST_STEP: f64 = 1e-4;

/// Its reach along a unit vector is the root of `xx·x² + 2·xy·x·y + yy·y²`.
#[derive(Clone, Copy)]
struct Oval {
    xx: f64,
    xy: f64,
    yy: f64,
    area_squared: f64,
}

impl Oval {
    #[inline(always)]
    fn of(piece: &Convex) -> Option<Self> {
        let DMat2 { x_axis: x, y_axis: y } = match piece.form {
            Form::Circle(radius) => DMat2::from_diagonal(DVec2::splat(radius)),
            Form::Ellipse(axes) => axes,
            _ => return None,
        };
        let (diagonal, area) = (x * x + y * y, x.perp_dot(y));
        let is_fair = diagonal.element_sum() <= (MOST_STRETCH + 1.0 / MOST_STRETCH) * area.abs();
        is_fair.then_some(Self {
            xx: diagonal.x,
            xy: x.x * x.y + y.x * y.y,
            yy: diagonal.y,
            area_squared: area * area,
        })
    }
}

/// `None` if they are other pieces, or this does not settle.
#[inline]
pub(crate) fn separation(a: &Convex, b: &Convex) -> Option<Separation> {
    let (ovals, offset) = ([Oval::of(a)?, Oval::of(b)?], b.center - a.center);
    let mut normal = rough_normal(ovals, offset);
    for _ in 0..POLISHES {
        let (mut slope, mut curvature_radius) = (-normal.perp_dot(offset), 0.0);
        let mut depth = -normal.dot(offset);
        for oval in ovals {
            let pulled = DVec2::new(
                oval.xx * normal.x + oval.xy * normal.y,
                oval.xy * normal.x + oval.yy * normal.y,
            );
            let reach_squared = normal.dot(pulled).max(f64::MIN_POSITIVE);
            let per_reach = 1.0 / libm::sqrt(reach_squared);
            depth += reach_squared * per_reach;
            slope += normal.perp_dot(pulled) * per_reach;
            curvature_radius += oval.area_squared * per_reach * per_reach * per_reach;
        }
        let step = Some(slope / (depth - curvature_radius))
            .filter(|step| curvature_radius > depth && step.abs() < 0.2)?;
        depth += 0.5 * slope * step;
        // A turn by about that angle, with no square root.
        let half = 0.25 * step * step;
        normal = (normal * (1.0 - half) + normal.perp() * step) * (1.0 / (1.0 + half));
        if step.abs() < LAST_STEP {
            // A dip across the line of centres has a twin on the other side, which may be lower.
            let along = normal.dot(offset);
            return (along > 0.0 && along * along > 0.1 * offset.length_squared())
                .then_some(Separation { normal, depth });
        }
    }
    None
}

#[inline(always)]
fn rough_normal(ovals: [Oval; 2], offset: DVec2) -> DVec2 {
    // With sizes near 1, nothing overflows.
    let per_area =
        1.0 / (ovals[0].xx + ovals[1].xx + offset.length_squared()).max(f64::MIN_POSITIVE);
    let ovals = ovals.map(|it| {
        [it.xx, it.xy, it.yy, it.area_squared * per_area].map(|it| (it * per_area) as f32)
    });
    let (toward, offset) =
        (offset.normalize_or(DVec2::X).as_vec2(), (offset * libm::sqrt(per_area)).as_vec2());

    // The other half of the directions lead toward the first piece, and are no better.
    let (cos, sin) = (
        Vec4::new(0.92388, 0.92388, 0.38268, 0.38268),
        Vec4::new(0.38268, -0.38268, 0.92388, -0.92388),
    );
    let (mut x, mut y) = (cos * toward.x - sin * toward.y, cos * toward.y + sin * toward.x);
    let mut depth = Vec4::ZERO;
    for _ in 0..STEPS {
        let (mut slope, mut curvature_radius) = (y * offset.x - x * offset.y, Vec4::ZERO);
        depth = -(x * offset.x + y * offset.y);
        for [xx, xy, yy, area_squared] in ovals {
            let (pulled_x, pulled_y) = (x * xx + y * xy, x * xy + y * yy);
            let reach_squared = (x * pulled_x + y * pulled_y).max(Vec4::splat(1e-20));
            let per_reach = 1.0 / reach_squared.sqrt();
            depth += reach_squared * per_reach;
            slope += (x * pulled_y - y * pulled_x) * per_reach;
            curvature_radius += area_squared * per_reach * per_reach * per_reach;
        }
        let bend =
            (curvature_radius - depth).max(slope.abs() / LONGEST_STEP).max(Vec4::splat(1e-20));
        let step = -slope / bend;
        depth += 0.5 * slope * step;
        let half = 0.25 * step * step;
        let per_length = 1.0 / (1.0 + half);
        (x, y) = (
            (x * (1.0 - half) - y * step) * per_length,
            (y * (1.0 - half) + x * step) * per_length,
        );
    }
    let lane =
        depth.cmpeq(Vec4::splat(depth.min_element())).bitmask().trailing_zeros() as usize % 4;
    DVec2::new(x[lane].into(), y[lane].into()).normalize_or(DVec2::X)
}
