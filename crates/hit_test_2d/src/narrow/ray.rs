//! Rays against shapes. A ray that only grazes an outline hits it, so that none slips between two
//! flush tiles.

use glam::{DMat2, DVec2};

use super::Placed;
use super::convex::{Convex, Form, reach, side_normals};
use crate::Part;

/// The cosine of the angle below which a corner counts as sharp.
const SHARP: f64 = 0.99;

/// The stretch of a line that is inside a part, and the outward normal where it enters.
struct Span {
    enter: f64,
    exit: f64,
    normal: DVec2,
}

impl Placed<'_> {
    /// Where a ray with a unit direction first meets the shape, if nearer than `limit`: the part,
    /// the distance and the normal. From inside, that is at once and against the ray.
    pub fn cast_ray(
        &self,
        origin: DVec2,
        direction: DVec2,
        limit: f64,
    ) -> Option<(Part, f64, DVec2)> {
        let tolerance = f64::from(self.obb.tolerance);
        // A ray that starts on the outline and points away has not hit.
        let span = |part: &Convex| {
            span(part, origin, direction, tolerance).filter(|span| span.exit > tolerance)
        };
        let (distance, piece) = self.lowest_alone(limit, |part| {
            span(part).map_or(f64::INFINITY, |span| span.enter.max(0.0))
        })?;
        let entry = span(&piece.convex).filter(|span| span.enter >= -tolerance);
        Some((piece.part, distance, entry.map_or(-direction, |span| span.normal)))
    }
}

#[inline]
fn span(part: &Convex, origin: DVec2, direction: DVec2, tolerance: f64) -> Option<Span> {
    let origin = origin - part.center;
    match part.form {
        Form::Quad(axes) => quad_span(axes, origin, direction, tolerance),
        Form::Circle(radius) => circle_span(radius, origin, direction),
        Form::Ellipse(axes) => {
            let inverse = axes.inverse();
            let span = circle_span(1.0, inverse * origin, inverse * direction)?;
            Some(Span {
                normal: (inverse.transpose() * span.normal).normalize_or(-direction),
                ..span
            })
        }
    }
}

fn circle_span(radius: f64, origin: DVec2, direction: DVec2) -> Option<Span> {
    let nearest = -origin.dot(direction) / direction.length_squared();
    let room = radius * radius - (origin + direction * nearest).length_squared();
    (room >= 0.0).then(|| {
        let half = libm::sqrt(room / direction.length_squared());
        let normal = (origin + direction * (nearest - half)).normalize_or(-direction);
        Span { enter: nearest - half, exit: nearest + half, normal }
    })
}

#[inline]
fn quad_span(axes: DMat2, origin: DVec2, direction: DVec2, tolerance: f64) -> Option<Span> {
    let mut span = Span { enter: f64::NEG_INFINITY, exit: f64::INFINITY, normal: -direction };
    // Whether it hits is judged on a slightly grown quad, which closes the seams that rounding
    // opens. Where it hits is measured on the true one.
    let (mut earliest, mut latest) = (f64::NEG_INFINITY, f64::INFINITY);
    let mut leaving = false;
    // Growing the sides of a sharp corner would push its tip far out, so that is cut off.
    let [x, y] = side_normals(axes);
    let tips = (x.dot(y).abs() > SHARP).then(|| (x + y * x.dot(y).signum()).normalize().perp());
    for normal in [x, y].into_iter().chain(tips) {
        let (at, speed, reach) = (normal.dot(origin), normal.dot(direction), reach(axes, normal));
        if speed == 0.0 {
            if at.abs() > reach + tolerance {
                return None;
            }
            continue;
        }
        let per_unit = 1.0 / speed.abs();
        let (middle, half, margin) =
            (-at * speed.signum() * per_unit, reach * per_unit, tolerance * per_unit);
        if middle - half - margin > earliest {
            earliest = middle - half - margin;
            (span.enter, span.normal) = (middle - half, normal * -speed.signum());
        }
        if middle + half + margin < latest {
            latest = middle + half + margin;
            span.exit = middle + half;
        }
        leaving |= middle + half - margin <= 0.0;
    }
    // A ray that starts on the outline hits at once, unless it points away, as a ricochet does.
    let starts_inside = earliest <= 0.0;
    span.enter = span.enter.min(if starts_inside { 0.0 } else { latest });
    (earliest <= latest && !(starts_inside && leaving)).then_some(span)
}
