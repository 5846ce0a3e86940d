//! The stretch of a line that is inside a convex piece. A line that only grazes it is, so that no
//! ray slips between two flush tiles.

use glam::{DMat2, DVec2};

use super::{Convex, Form, reach, side_normals};

/// The cosine of the angle below which a corner counts as sharp.
const SHARP: f64 = 0.99;

#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub enter: f64,
    pub exit: f64,
    /// Outward, where it enters.
    pub normal: DVec2,
}

#[inline]
pub(crate) fn span(
    piece: &Convex,
    origin: DVec2,
    direction: DVec2,
    tolerance: f64,
) -> Option<Span> {
    let from_center = origin - piece.center;
    let stretched = |half: DVec2, axes: DMat2| {
        let inverse = axes.inverse();
        let span = capsule_span(inverse * half, 1.0, inverse * from_center, inverse * direction)?;
        Some(Span { normal: (inverse.transpose() * span.normal).normalize_or(-direction), ..span })
    };
    match piece.form {
        Form::Quad(axes) => quad_span(axes, from_center, direction, tolerance),
        Form::Circle(radius) => circle_span(radius, from_center, direction),
        Form::Capsule { half, radius } => capsule_span(half, radius, from_center, direction),
        Form::Ellipse(axes) => stretched(DVec2::ZERO, axes),
        Form::Stadium { half, axes } => stretched(half, axes),
        Form::Polygon { .. } => Clip::of(piece, from_center, direction, tolerance).span(),
    }
}

/// A distance along a ray before which it meets nothing in a cover.
#[inline]
pub(crate) fn cover_entry(
    cover: &Convex,
    origin: DVec2,
    direction: DVec2,
    tolerance: f64,
) -> Option<f64> {
    if let Form::Quad(_) | Form::Polygon { .. } = cover.form {
        let Clip { earliest, latest, .. } =
            Clip::of(cover, origin - cover.center, direction, 2.0 * tolerance);
        return (earliest.max(0.0) <= latest).then_some(earliest);
    }
    span(cover, origin, direction, tolerance)
        .filter(|span| span.exit > tolerance)
        .map(|span| span.enter)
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

pub(crate) fn capsule_span(
    half: DVec2,
    radius: f64,
    origin: DVec2,
    direction: DVec2,
) -> Option<Span> {
    let Some(across) = half.perp().try_normalize() else {
        return circle_span(radius, origin, direction);
    };
    let ends = [origin - half, origin + half].map(|origin| circle_span(radius, origin, direction));
    let flanks = [across, -across].map(|normal| {
        let along = (radius - normal.dot(origin)) / normal.dot(direction);
        let is_on_flank = (origin + direction * along).dot(half).abs() <= half.length_squared();
        is_on_flank.then_some(Span { enter: along, exit: along, normal })
    });
    ends.into_iter()
        .chain(flanks)
        .flatten()
        .reduce(|a, b| Span { exit: a.exit.max(b.exit), ..if b.enter < a.enter { b } else { a } })
}

#[inline]
fn quad_span(axes: DMat2, origin: DVec2, direction: DVec2, tolerance: f64) -> Option<Span> {
    let mut clip = Clip::new(direction, tolerance);
    // Growing the sides of a sharp corner would push its tip far out, so that is cut off.
    let [x, y] = side_normals(axes);
    let tips = (x.dot(y).abs() > SHARP).then(|| (x + y * x.dot(y).signum()).normalize().perp());
    for normal in [x, y].into_iter().chain(tips) {
        clip.between(normal, normal.dot(origin), reach(axes, normal));
    }
    clip.span()
}

/// Whether a ray hits is judged on a slightly grown polygon, which closes the seams that rounding
/// opens. Where it hits is measured on the true one.
struct Clip {
    direction: DVec2,
    tolerance: f64,
    span: Span,
    /// The span on the grown polygon.
    earliest: f64,
    latest: f64,
    is_leaving: bool,
}

impl Clip {
    #[inline(always)]
    fn new(direction: DVec2, tolerance: f64) -> Self {
        let span = Span { enter: f64::NEG_INFINITY, exit: f64::INFINITY, normal: -direction };
        Self {
            direction,
            tolerance,
            span,
            earliest: span.enter,
            latest: span.exit,
            is_leaving: false,
        }
    }

    fn of(piece: &Convex, origin: DVec2, direction: DVec2, tolerance: f64) -> Self {
        let mut clip = Self::new(direction, tolerance);
        let range = |normal: DVec2| {
            let [low, high] = [-normal, normal].map(|way| normal.dot(piece.vertex(way)));
            (normal.dot(origin) - low.midpoint(high), (high - low) * 0.5)
        };
        // This rules out most rays, and those that pass the tip of a sharp corner.
        let (at, reach) = range(direction.perp());
        if at.abs() > reach + tolerance {
            return Self { latest: f64::NEG_INFINITY, earliest: f64::INFINITY, ..clip };
        }
        piece
            .for_each_face(|normal| clip.behind(normal, normal.dot(piece.vertex(normal) - origin)));
        clip
    }

    /// Keeps what is within `reach` of a line, from which the ray starts `at` along the normal.
    #[inline(always)]
    fn between(&mut self, normal: DVec2, at: f64, reach: f64) {
        let speed = normal.dot(self.direction);
        if speed == 0.0 {
            return self.behind(normal, reach - at.abs());
        }
        let per_unit = 1.0 / speed.abs();
        let (middle, half, margin) =
            (-at * speed.signum() * per_unit, reach * per_unit, self.tolerance * per_unit);
        self.enter(middle - half, margin, normal * -speed.signum());
        self.exit(middle + half, margin);
    }

    /// Keeps what is behind a side, as the ray's start is by `depth`.
    #[inline(always)]
    fn behind(&mut self, normal: DVec2, depth: f64) {
        let speed = normal.dot(self.direction);
        if speed < 0.0 {
            self.enter(depth / speed, self.tolerance / -speed, normal);
        } else if speed > 0.0 {
            self.exit(depth / speed, self.tolerance / speed);
        } else if depth < -self.tolerance {
            (self.earliest, self.latest) = (f64::INFINITY, f64::NEG_INFINITY);
        }
    }

    #[inline(always)]
    fn enter(&mut self, distance: f64, margin: f64, normal: DVec2) {
        if distance - margin > self.earliest {
            (self.earliest, self.span.enter, self.span.normal) =
                (distance - margin, distance, normal);
        }
    }

    #[inline(always)]
    fn exit(&mut self, distance: f64, margin: f64) {
        if distance + margin < self.latest {
            (self.latest, self.span.exit) = (distance + margin, distance);
        }
        self.is_leaving |= distance - margin <= 0.0;
    }

    /// A ray that starts on the outline hits at once, unless it points away, as a ricochet does.
    #[inline(always)]
    fn span(&self) -> Option<Span> {
        let starts_inside = self.earliest <= 0.0;
        let enter = self.span.enter.min(if starts_inside { 0.0 } else { self.latest });
        (self.earliest <= self.latest && !(starts_inside && self.is_leaving))
            .then_some(Span { enter, ..self.span })
    }
}
