//! How deep two convex parts overlap, or how far apart they are.

use glam::{DMat2, DVec2};

use super::convex::{Convex, FLATNESS, Form, Separation, nearest_on_segment, reach, side_normals};
use super::{curved, quad_quad};
use crate::{Quad, ROUNDING};

#[inline(always)]
pub(super) fn separation(a: &Convex, b: &Convex) -> Separation {
    let offset = b.center - a.center;
    match (a.form, b.form) {
        (Form::Circle(ra), Form::Circle(rb)) => {
            let (normal, distance) = offset.normalize_and_length();
            Separation { normal, depth: ra + rb - distance }
        }
        (Form::Quad(axes), Form::Circle(radius)) => quad_circle(axes, offset, radius),
        (Form::Circle(radius), Form::Quad(axes)) => {
            let seen_from_quad = quad_circle(axes, -offset, radius);
            Separation { normal: -seen_from_quad.normal, ..seen_from_quad }
        }
        (Form::Quad(a), Form::Quad(b)) => quad_quad(a, b, offset),
        _ => curved::separation(a, b),
    }
}

#[inline]
fn shallowest<const N: usize>(
    normals: [DVec2; N],
    offset: DVec2,
    reach: impl Fn(DVec2) -> f64,
) -> Separation {
    let mut best = Separation { normal: DVec2::X, depth: f64::INFINITY };
    for normal in normals {
        let along = normal.dot(offset);
        let depth = reach(normal) - along.abs();
        if depth < best.depth {
            best = Separation { normal: if along < 0.0 { -normal } else { normal }, depth };
        }
    }
    best
}

fn quad_quad(a: DMat2, b: DMat2, offset: DVec2) -> Separation {
    let ([ax, ay], [bx, by]) = (side_normals(a), side_normals(b));
    shallowest([ax, ay, bx, by], offset, |normal| reach(a, normal) + reach(b, normal))
}

fn quad_circle(axes: DMat2, center: DVec2, radius: f64) -> Separation {
    let normals = side_normals(axes);
    let by_sides = shallowest(normals, center, |normal| reach(axes, normal) + radius);
    if by_sides.depth >= radius {
        return by_sides;
    }
    // The centre is outside, so the nearest point is on one of the two sides that face it.
    let from_side = |normal: DVec2, across: DVec2, along: DVec2| {
        let middle = across * (normal.dot(center) * normal.dot(across)).signum();
        center - nearest_on_segment(middle, along, center)
    };
    let x = from_side(normals[0], axes.x_axis, axes.y_axis);
    let y = from_side(normals[1], axes.y_axis, axes.x_axis);
    let (normal, distance) =
        if x.length_squared() < y.length_squared() { x } else { y }.normalize_and_length();
    // Right on the outline, the direction to it is only noise.
    let size = (axes.x_axis.abs() + axes.y_axis.abs()).max_element();
    if distance <= FLATNESS * size {
        return by_sides;
    }
    Separation { normal, depth: radius - distance }
}

/// A point in both of two parts that overlap as `found`.
#[inline(always)]
pub(super) fn common_point(a: &Convex, b: &Convex, found: Separation) -> DVec2 {
    let Separation { normal, depth } = found;
    match (a.form, b.form) {
        (Form::Circle(ra), Form::Circle(rb)) => {
            let distance = ra + rb - depth;
            a.center + normal * 0.5 * ((distance - rb).max(-ra) + (distance + rb).min(ra))
        }
        // The other part's nearest point to the circle's centre.
        (Form::Circle(radius), _) => a.center + normal * (radius - depth).max(0.0),
        (_, Form::Circle(radius)) => b.center - normal * (radius - depth).max(0.0),
        (Form::Ellipse(axes), _) => nearest_to_ellipse(a.center, axes, b),
        (_, Form::Ellipse(axes)) => nearest_to_ellipse(b.center, axes, a),
        (Form::Quad(a_axes), Form::Quad(b_axes)) => {
            let narrowed = |center: DVec2, axes: DMat2| Quad {
                center: center.as_vec2(),
                half_x: axes.x_axis.as_vec2(),
                half_y: axes.y_axis.as_vec2(),
            };
            let (first, second) =
                (narrowed(DVec2::ZERO, a_axes), narrowed(b.center - a.center, b_axes));
            // They are known to meet, so rounding to `f32` must not part them.
            let slack = 2.0 * ROUNDING * (first.extents() + second.extents()).element_sum();
            let hit = quad_quad::contact(&first, &second, -slack);
            a.center + hit.map_or(DVec2::ZERO, |hit| hit.point.as_dvec2())
        }
    }
}

/// The point of `other` that is deepest in an ellipse, found where the ellipse is a circle.
fn nearest_to_ellipse(center: DVec2, axes: DMat2, other: &Convex) -> DVec2 {
    let other = other.moved(-center).mapped(axes.inverse());
    let found = separation(&Convex::point(DVec2::ZERO), &other);
    center + axes * (found.normal * (-found.depth).max(0.0))
}
