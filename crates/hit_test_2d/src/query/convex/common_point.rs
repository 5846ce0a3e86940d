//! A point in both of two convex pieces that overlap.

use glam::{DMat2, DVec2};

use super::separation::Capsules;
use super::{Convex, Form, Separation};
use crate::query::kernels::quad_quad;
use crate::{Quad, ROUNDING};

/// Each step halves an arc at least, so only rounding can use them all.
const MOST_STEPS: usize = 48;

#[inline(always)]
pub(crate) fn common_point(a: &Convex, b: &Convex, found: Separation) -> DVec2 {
    let Separation { normal, depth } = found;
    match (a.form, b.form) {
        (Form::Circle(ra), Form::Circle(rb)) => a.center + between_circles([ra, rb], found),
        // The other piece's nearest point to the circle's centre.
        (Form::Circle(radius), _) => a.center + normal * (radius - depth).max(0.0),
        (_, Form::Circle(radius)) => b.center - normal * (radius - depth).max(0.0),
        (Form::Quad(_), Form::Capsule { half, radius })
            if depth < radius && half.dot(normal).abs() > 1e-6 * half.abs().element_sum() =>
        {
            b.center + b.vertex(-normal) - normal * (radius - depth)
        }
        (Form::Quad(mine), Form::Quad(yours)) if !is_sliver(mine) && !is_sliver(yours) => {
            a.center + of_quads(mine, yours, b.center - a.center)
        }
        (Form::Ellipse(_), Form::Ellipse(_)) => {
            // The circles that roll inside them meet as the ellipses do, if they are large enough.
            let radii = [a.rounding().tightest(), b.rounding().tightest()];
            let within = || a.support(normal) - normal * radii[0] + between_circles(radii, found);
            a.center + if depth <= radii[0] + radii[1] { within() } else { of_any(a, b, normal) }
        }
        _ => {
            a.center
                + Capsules::of(a, b)
                    .map_or_else(|| of_any(a, b, normal), |it| of_capsules(&it, found))
        }
    }
}

#[inline(always)]
fn of_capsules(Capsules { radii, nearest, .. }: &Capsules, found: Separation) -> DVec2 {
    nearest[0]
        + between_circles(
            *radii,
            Separation { depth: found.depth.min(radii[0] + radii[1]), ..found },
        )
}

#[inline(always)]
fn between_circles([ra, rb]: [f64; 2], found: Separation) -> DVec2 {
    let distance = ra + rb - found.depth;
    found.normal * 0.5 * ((distance - rb).max(-ra) + (distance + rb).min(ra))
}

/// Whether its sides are so nearly in one line that `f32` cannot tell where it ends.
#[inline(always)]
fn is_sliver(DMat2 { x_axis: x, y_axis: y }: DMat2) -> bool {
    x.perp_dot(y).abs() < 1e-3 * x.dot(y).abs()
}

fn of_quads(mine: DMat2, yours: DMat2, offset: DVec2) -> DVec2 {
    let narrowed = |center: DVec2, axes: DMat2| Quad {
        center: center.as_vec2(),
        half_x: axes.x_axis.as_vec2(),
        half_y: axes.y_axis.as_vec2(),
    };
    let (first, second) = (narrowed(DVec2::ZERO, mine), narrowed(offset, yours));
    // They are known to meet, so rounding to `f32` must not part them.
    let slack = 2.0 * ROUNDING * (first.extents() + second.extents()).element_sum();
    quad_quad::contact(&first, &second, -slack).map_or(DVec2::ZERO, |hit| hit.point.as_dvec2())
}

/// Finds three pairs of points, one of each piece, whose differences surround the origin, as GJK
/// does. The weights that cancel the differences mix either piece's points into the same point.
fn of_any(a: &Convex, b: &Convex, normal: DVec2) -> DVec2 {
    let offset = b.center - a.center;
    let farthest = |direction: DVec2| {
        let mine = a.support(direction);
        (mine, mine - b.support(-direction) - offset)
    };
    let mut p = farthest(normal);
    let mut q = farthest((-p.1).normalize_or(-normal));
    for _ in 0..MOST_STEPS {
        if p.1.perp_dot(q.1) < 0.0 {
            (p, q) = (q, p);
        }
        let Some(toward_origin) = (q.1 - p.1).perp().try_normalize() else { break };
        let r = farthest(toward_origin);
        let weights = [q.1.perp_dot(r.1), r.1.perp_dot(p.1), p.1.perp_dot(q.1)];
        let sum = weights[0] + weights[1] + weights[2];
        if sum <= 0.0 || toward_origin.dot(r.1) < 0.0 {
            break;
        } else if weights[0] < 0.0 {
            p = r;
        } else if weights[1] < 0.0 {
            q = r;
        } else {
            return (p.0 * weights[0] + q.0 * weights[1] + r.0 * weights[2]) / sum;
        }
    }
    let along = p.1.dot(p.1 - q.1) / p.1.distance_squared(q.1).max(f64::MIN_POSITIVE);
    p.0.lerp(q.0, along.clamp(0.0, 1.0))
}
